//! Runs the execution tests with every mix of operands on every target, in an optimised build.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::project_root;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the tests whose names contain one of these
    #[arg(default_values = ["floats::", "integers::", "library::", "tables::"])]
    tests: Vec<String>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["test", "--profile", "checked", "--package", "rewave-db", "--test", "execution"]);
    cargo.arg("--").args(&options.tests).env("REWAVE_EVERY_MIX", "1").current_dir(project_root());
    ensure!(cargo.status()?.success(), "an operation fails with some mix of operands");
    Ok(())
}

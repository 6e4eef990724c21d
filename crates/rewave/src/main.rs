//! The `rewave` command.

mod commands;

use std::process::ExitCode;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use clap::Parser;

#[derive(Parser)]
#[command(version, about)]
enum Command {
    /// Run kernels in the simulator
    Run {
        /// A code object
        input: Utf8PathBuf,
        #[command(flatten)]
        options: commands::run::Options,
    },
}

fn main() -> ExitCode {
    execute(Command::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn execute(command: Command) -> Result<ExitCode> {
    let Command::Run { input, options } = command;
    let code_object = std::fs::read(&input).with_context(|| format!("cannot read {input}"))?;
    commands::run::run(&code_object, input.as_str(), &options)
}

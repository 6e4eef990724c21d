//! The HTML report in a real browser, by the tests of `crates/rewave/page`.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use rewave_tools::{find_program, process};

use crate::{build_rewave, project_root};

pub(super) fn check() -> Result<String> {
    let chromium = find_program("chromium").context("chromium is not on PATH")?;
    let rewave = build_rewave("checked")?;
    let package = project_root().join("crates/rewave/page");
    let npm = |arguments: &[&str]| {
        let mut command = Command::new("npm");
        command.args(arguments).current_dir(&package);
        command.env("REWAVE", &rewave).env("CHROMIUM", &chromium);
        let output = process::run(&mut command, b"").context("cannot run npm")?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        ensure!(output.status.success(), "npm {} failed:\n{stdout}{}", arguments[0], output.stderr);
        Ok(())
    };
    npm(&["ci", "--ignore-scripts"])?;
    npm(&["test"])?;
    Ok("labels, links, history, the keyboard, the charts and a narrow window work in Chromium"
        .into())
}

//! Runs a tool that may crash or hang.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;
use wait_timeout::ChildExt;

const TIMEOUT: Duration = Duration::from_secs(60);

pub(super) struct Finished {
    /// `None` after a signal or the timeout.
    pub(super) code: Option<i32>,
    pub(super) stdout: String,
    pub(super) stderr: String,
    program: String,
}

impl Finished {
    pub(super) fn succeeded(self) -> Result<String> {
        if self.code != Some(0) {
            bail!("{} failed: {}", self.program, self.complaint());
        }
        Ok(self.stdout)
    }

    /// The first error, or a panic's place and message.
    pub(super) fn complaint(&self) -> String {
        let lines = || self.stderr.lines();
        let error = lines().find(|line| line.to_lowercase().contains("error")).map(str::to_owned);
        let mut panic = lines().skip_while(|line| !line.contains("panicked at"));
        let panic = panic.next().zip(panic.next()).map(|(place, what)| format!("{place} {what}"));
        let first = lines().next().unwrap_or("killed by a signal or the timeout");
        panic.or(error).unwrap_or_else(|| first.to_owned())
    }
}

/// Output goes through files, so that a full pipe cannot stall the child.
pub(super) fn execute(command: &mut Command, folder: &Path) -> Result<Finished> {
    let program = command.get_program().to_string_lossy().into_owned();
    let (stdout, stderr) = (NamedTempFile::new()?, NamedTempFile::new()?);
    command.current_dir(folder).stdin(Stdio::null());
    command.stdout(stdout.reopen()?).stderr(stderr.reopen()?);
    let mut child = command.spawn().with_context(|| format!("cannot run {program}"))?;
    if child.wait_timeout(TIMEOUT)?.is_none() {
        child.kill()?;
    }
    let code = child.wait()?.code();
    Ok(Finished {
        code,
        stdout: fs::read_to_string(stdout)?,
        stderr: fs::read_to_string(stderr)?,
        program,
    })
}

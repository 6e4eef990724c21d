//! Runs a tool that may crash or hang.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rewave_tools::process::Process;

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

pub(super) fn execute(command: &mut Command, folder: &Path) -> Result<Finished> {
    let program = command.get_program().to_string_lossy().into_owned();
    let started = Instant::now();
    let mut process = Process::start(command.current_dir(folder), b"")?;
    while started.elapsed() < TIMEOUT {
        if let Some(output) = process.wait_briefly()? {
            let stdout = String::from_utf8(output.stdout)?;
            return Ok(Finished {
                code: output.status.code(),
                stdout,
                stderr: output.stderr,
                program,
            });
        }
    }
    Ok(Finished { code: None, stdout: String::new(), stderr: String::new(), program })
}

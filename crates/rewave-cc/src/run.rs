//! Runs one of the driver's jobs.

use rewave_tools::{jobs::Job, process::Output};

use crate::reason::{Failure, Reason};

/// An error is left for the compiler to report, so that its words and status are its own.
pub(crate) fn run(job: &Job) -> Result<Output, Failure> {
    let output = job.output()?;
    if output.status.success() { Ok(output) } else { Err(Reason::CompilerError.into()) }
}

//! Why a command is not carried out here.

use std::io;

use rewave_tools::process::CannotRun;

/// Why a command goes to the compiler as it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    #[error("it does not compile with -c")]
    NoObject,
    /// With the flag's name, and never its value.
    #[error("it has {0}")]
    Flag(String),
    #[error("it is not one HIP file for the host and AMD devices")]
    OtherJobs,
    #[error("an argument is not Unicode")]
    NotUnicode,
    #[error("a response file cannot be read")]
    ResponseFile,
    #[error("the compiler writes to standard output")]
    PrintsOutput,
    #[error("the compiler reports an error")]
    CompilerError,
    #[error("a program or temporary file could not be used")]
    System,
}

impl Reason {
    pub(crate) fn flag(word: &str) -> Reason {
        let is_plain = |it: char| it.is_ascii_alphanumeric() || "-_#".contains(it);
        let name = word.split(|it| !is_plain(it)).next().unwrap_or_default();
        Reason::Flag(if name.starts_with('-') {
            name.chars().take(40).collect()
        } else {
            "another input".into()
        })
    }
}

#[derive(Clone, Debug)]
pub enum Failure {
    PassOn(Reason),
    /// The native engine cannot compile it, with the diagnostics that say why.
    Refused(String),
}

impl From<Reason> for Failure {
    fn from(reason: Reason) -> Self {
        Failure::PassOn(reason)
    }
}

impl From<io::Error> for Failure {
    fn from(_: io::Error) -> Self {
        Reason::System.into()
    }
}

impl From<CannotRun> for Failure {
    fn from(_: CannotRun) -> Self {
        Reason::System.into()
    }
}

//! Faults of the command line that clap cannot see for itself.

use std::fmt::Display;

/// An error that ends the command with the status of wrong usage.
pub(crate) fn usage_error(message: impl Display) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{message}\n")).into()
}

//! Why a change is refused, or a question has no answer.

use std::ops::Range;

use thiserror::Error;

/// The module changed before the answer was ready. Drop the snapshot and take a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("the module changed before the answer was ready")]
#[non_exhaustive]
pub struct Cancelled;

/// A range that is backwards, reaches past the text or splits a character.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("bytes {0:?} are not a run of whole characters in the text")]
pub struct BadRange(pub(crate) Range<usize>);

/// Why [`Host::set_function`](crate::Host::set_function) changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum BadFunction {
    /// The text is not one `define` with a name.
    #[error("the text is not the definition of exactly one function")]
    NotOneDefinition,
    /// The file is assembly or a binary.
    #[error("the file is not IR")]
    NotIr,
}

/// Why a binary cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{0}")]
pub struct BinaryError(pub(crate) String);

/// Why there is no output.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The module changed meanwhile.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// [`Snapshot::diagnostics`](crate::Snapshot::diagnostics) has the errors.
    #[error("the module has errors")]
    HasErrors,
    /// The module cannot be written in this form, for the reason given.
    #[error("{0}")]
    Unwritable(String),
}

/// Why a function cannot be shown.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum DumpError {
    /// The module defines no function of this name in IR.
    #[error("the IR defines no function `{0}`")]
    NoSuchFunction(String),
    /// An error, which is among the diagnostics, stops it before this stage.
    #[error("an error stops the function before this stage")]
    NotReached,
    /// The module changed first.
    #[error("{}", Cancelled)]
    Cancelled,
}

impl From<Cancelled> for DumpError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

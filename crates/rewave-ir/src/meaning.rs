//! What becomes of everything that IR says beside its instructions: it is honoured, it is known to
//! be a hint, or it is refused. `docs/ir.md` says the same for users.

mod attributes;
mod denormals;
mod metadata;

pub(crate) use self::{
    attributes::{check_attributes, check_declared, function_keyword, parameter_keyword},
    metadata::check_attachment,
};
pub use self::{
    denormals::{Denormal, DenormalMode},
    metadata::{check_module_flag, check_named_metadata},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// A back end reads it, or always does what it asks.
    Honoured,
    /// A promise, a permission, a word to an optimiser, or something for another architecture.
    /// Code that disregards it is right.
    Hint,
    /// It asks for something that is not done.
    Refused,
}

/// The error is the message.
type Checked = Result<(), String>;

fn refuse(what: impl std::fmt::Display) -> Checked {
    Err(format!("{what} is not supported"))
}

//! What is defined in a module.

use std::ops::Range;

/// A top-level item of IR, or a function of assembly.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Definition {
    /// Which names it is among.
    pub namespace: Namespace,
    /// Without its sigil or quotes.
    pub name: String,
    /// In bytes. A function of assembly runs from its label to the next function's.
    pub range: Range<usize>,
}

/// The kinds of top-level name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Namespace {
    /// Functions, variables and aliases: `@f`.
    Symbol,
    /// `%t`
    Type,
    /// `$c`
    Comdat,
    /// `#0`
    AttributeGroup,
    /// `!0` and `!name`
    Metadata,
}

/// A parameter or an instruction's result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueFacts {
    /// In LLVM's syntax, with named types written out.
    pub ty: String,
    /// Whether rewave's back end finds it equal in all active lanes. `None` if the back end cannot
    /// compile the function, or has no code for the value.
    pub is_uniform: Option<bool>,
}

/// What a function takes. For a parameter with `byref` or `byval`, it describes the value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// In LLVM's syntax, with named types written out.
    pub ty: String,
    /// The alignment in bytes that a pointer is promised to have.
    pub align: Option<u32>,
}

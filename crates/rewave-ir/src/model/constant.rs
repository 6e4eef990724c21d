//! Constants and metadata.

use smol_str::SmolStr;

use crate::{Global, Instruction, ScopeList, Value};

/// A constant. Its type is that of the [`ValueData`](crate::ValueData) around it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// An integer of at most 64 bits, zero-extended.
    Int(u64),
    /// An integer of more than 64 bits: all its words, lowest first, zero-extended.
    WideInt(Box<[u64]>),
    /// The bits of a number in its own format (16 of them for `half`).
    Float(u64),
    /// The pointer whose bits are all zero, in every address space.
    Null,
    /// `zeroinitializer` of a vector, array or struct. Scalars use the variants above.
    Zero,
    Undef,
    Poison,
    /// The members of a vector, array or struct, each a constant.
    Aggregate(Box<[Value]>),
    /// A vector with this constant in every element.
    Splat(Value),
    /// An array of `i8`.
    Bytes(Box<[u8]>),
    /// The address of a function or variable.
    Global(Global),
    /// A constant expression. Its operands are constants.
    Expression(Box<Instruction>),
    /// An argument of type `metadata`.
    Metadata(Box<Metadata>),
}

/// Metadata, by content.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    String(SmolStr),
    /// An integer, sign-extended (`i1 true` is 1).
    Int(i128),
    /// The bits of a number, widened to `f64`.
    Float(u64),
    /// `undef` or `poison`, which stands for its type. Holds the type as IR spells it.
    Type(SmolStr),
    Tuple(Box<[Metadata]>),
    /// The argument of `llvm.experimental.noalias.scope.decl`.
    Scopes(ScopeList),
    /// Anything that code does not depend on, such as debug information.
    Other,
}

impl Metadata {
    /// A tuple's members; empty for anything else.
    pub fn items(&self) -> &[Metadata] {
        match self {
            Self::Tuple(items) => items,
            _ => &[],
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i128> {
        match *self {
            Self::Int(value) => Some(value),
            _ => None,
        }
    }
}

/// The values `start..end` of an integer of at most 64 bits, zero-extended. It wraps around if
/// `end <= start`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntRange {
    pub start: u64,
    pub end: u64,
}

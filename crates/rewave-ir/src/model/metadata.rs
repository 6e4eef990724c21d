//! Metadata: any node by its content, and the nodes of aliasing and loops with types of their own.
//!
//! The latter are numbered in order of first mention in their function, so the module's `!N` leave
//! no trace. Two have one number if LLVM would take them for one: by content, unless distinct.

use la_arena::Idx;
use smol_str::SmolStr;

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

pub type AliasDomain = Idx<AliasDomainData>;
pub type AliasScope = Idx<AliasScopeData>;
pub type ScopeList = Idx<Box<[AliasScope]>>;
pub type TbaaType = Idx<TbaaTypeData>;
pub type TbaaTag = Idx<TbaaTagData>;
/// Branches that have the same one are the back edges of one loop.
pub type LoopId = Idx<Box<[LoopProperty]>>;

/// A domain is nothing but its identity. Its name, like a scope's, is only a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AliasDomainData;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AliasScopeData {
    pub domain: AliasDomain,
}

/// A type of the source language. A scalar's one field is its parent, and a root has none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TbaaTypeData {
    pub name: SmolStr,
    /// Each with its offset in bytes.
    pub fields: Box<[(TbaaType, u64)]>,
}

/// An access to the `access` that lies `offset` bytes into a `base`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TbaaTagData {
    pub base: TbaaType,
    pub access: TbaaType,
    pub offset: u64,
    /// Whether nothing ever writes there.
    pub is_constant: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LoopProperty {
    MustProgress,
    Unroll(Unroll),
    /// Any other that has at most a number, by its whole name.
    Other(SmolStr, Option<u64>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unroll {
    Disable,
    Enable,
    Full,
    Count(u64),
    /// Only if the trip count is a constant.
    NotAtRunTime,
}

impl LoopProperty {
    pub(crate) fn new(name: &str, number: Option<u64>) -> Self {
        match (name.strip_prefix("llvm.loop."), number) {
            (Some("mustprogress"), None) => Self::MustProgress,
            (Some("unroll.disable"), None) => Self::Unroll(Unroll::Disable),
            (Some("unroll.enable"), None) => Self::Unroll(Unroll::Enable),
            (Some("unroll.full"), None) => Self::Unroll(Unroll::Full),
            (Some("unroll.count"), Some(count)) => Self::Unroll(Unroll::Count(count)),
            (Some("unroll.runtime.disable"), None) => Self::Unroll(Unroll::NotAtRunTime),
            _ => Self::Other(name.into(), number),
        }
    }

    /// What [`Self::new`] takes.
    pub(crate) fn spelling(&self) -> (&str, Option<u64>) {
        match *self {
            Self::MustProgress => ("llvm.loop.mustprogress", None),
            Self::Unroll(Unroll::Disable) => ("llvm.loop.unroll.disable", None),
            Self::Unroll(Unroll::Enable) => ("llvm.loop.unroll.enable", None),
            Self::Unroll(Unroll::Full) => ("llvm.loop.unroll.full", None),
            Self::Unroll(Unroll::Count(count)) => ("llvm.loop.unroll.count", Some(count)),
            Self::Unroll(Unroll::NotAtRunTime) => ("llvm.loop.unroll.runtime.disable", None),
            Self::Other(ref name, number) => (name, number),
        }
    }
}

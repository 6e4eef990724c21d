//! What metadata promises about accesses and loops. Code that disregards all of it is right.
//!
//! Nodes are numbered in order of first mention in their function, so the module's `!N` leave no
//! trace. Two nodes have one number if LLVM would take them for one: by content, unless distinct.

use la_arena::{Arena, Idx};
use smol_str::SmolStr;

use crate::Value;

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

/// One attachment of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Annotation {
    /// `!tbaa`
    Tbaa(TbaaTag),
    /// `!alias.scope`: the scopes that its accesses are in.
    Scopes(ScopeList),
    /// `!noalias`: the scopes whose accesses its own do not meet.
    NoAlias(ScopeList),
    /// `!llvm.loop`
    Loop(LoopId),
}

/// A function's annotations, with the nodes that they lead to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Annotations {
    pub domains: Arena<AliasDomainData>,
    pub scopes: Arena<AliasScopeData>,
    pub scope_lists: Arena<Box<[AliasScope]>>,
    pub tbaa_types: Arena<TbaaTypeData>,
    pub tbaa_tags: Arena<TbaaTagData>,
    pub loops: Arena<Box<[LoopProperty]>>,
    /// Sorted.
    pub(crate) attached: Vec<(Value, Annotation)>,
}

impl Annotations {
    pub fn of(&self, instruction: Value) -> impl Iterator<Item = Annotation> {
        let first = self.attached.partition_point(|&(value, _)| value < instruction);
        let own = self.attached[first..].iter().take_while(move |entry| entry.0 == instruction);
        own.map(|&(_, annotation)| annotation)
    }
}

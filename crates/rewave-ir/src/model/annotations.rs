//! What metadata promises about accesses and loops. Code that disregards all of it is right.

use la_arena::Arena;

use crate::{
    AliasDomainData, AliasScope, AliasScopeData, LoopId, LoopProperty, ScopeList, TbaaTag,
    TbaaTagData, TbaaTypeData, Value,
};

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

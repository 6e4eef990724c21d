//! Reads alias scopes, TBAA and loop metadata, each node once for a function.
//!
//! All of it is a hint, so an attachment that leads to a missing node, to one of another shape or
//! past the function's budget is dropped whole and is no error.

use std::hash::Hash;

use la_arena::{Arena, Idx};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{
    scope::ModuleScope,
    tuples::{Node, Operand, Tuple, TupleReader},
};
use crate::{
    AliasDomain, AliasDomainData, AliasScope, AliasScopeData, Annotation, Annotations, LoopId,
    LoopProperty, ScopeList, TbaaTag, TbaaTagData, TbaaType, TbaaTypeData, Value, limits,
};

/// For a node of which every operand counts.
const ALL: usize = usize::MAX;

/// What each node has turned out to be. `None` also while it is being read, which ends a cycle.
type Memo<'a, T> = FxHashMap<Node<'a>, Option<T>>;

#[derive(Default)]
struct Memos<'a> {
    domains: Memo<'a, AliasDomain>,
    scopes: Memo<'a, AliasScope>,
    scope_lists: Memo<'a, ScopeList>,
    tbaa_types: Memo<'a, TbaaType>,
    tbaa_tags: Memo<'a, TbaaTag>,
    loops: Memo<'a, LoopId>,
    loop_properties: Memo<'a, LoopProperty>,
}

/// The nodes that are known by their content.
#[derive(Default)]
struct Uniqued {
    domains: FxHashMap<SmolStr, AliasDomain>,
    scopes: FxHashMap<(SmolStr, AliasDomain), AliasScope>,
    scope_lists: FxHashMap<Box<[AliasScope]>, ScopeList>,
    tbaa_types: FxHashMap<TbaaTypeData, TbaaType>,
    tbaa_tags: FxHashMap<TbaaTagData, TbaaTag>,
}

pub(super) struct AnnotationReader<'a> {
    pub(super) tuples: TupleReader<'a>,
    annotations: Annotations,
    memos: Memos<'a>,
    uniqued: Uniqued,
    depth: u32,
    has_lost_declaration: bool,
}

impl<'a> AnnotationReader<'a> {
    pub(super) fn new(scope: &'a dyn ModuleScope) -> Self {
        Self {
            tuples: TupleReader::new(scope),
            annotations: Annotations::default(),
            memos: Memos::default(),
            uniqued: Uniqued::default(),
            depth: 0,
            has_lost_declaration: false,
        }
    }

    pub(super) fn attach(&mut self, instruction: Value, annotation: Annotation) {
        self.annotations.attached.push((instruction, annotation));
    }

    pub(super) fn finish(mut self) -> Annotations {
        // A scope that is declared in a loop holds for one iteration. Without its declaration, it
        // would seem to hold for all.
        if self.has_lost_declaration {
            self.annotations.attached.retain(|(_, annotation)| {
                !matches!(annotation, Annotation::Scopes(_) | Annotation::NoAlias(_))
            });
        }
        // A value that is used before its definition has an earlier number than its place.
        self.annotations.attached.sort_unstable();
        self.annotations.attached.shrink_to_fit();
        self.annotations
    }

    /// The argument of `llvm.experimental.noalias.scope.decl`.
    pub(super) fn declared_scopes(&mut self, node: Node<'a>) -> Option<ScopeList> {
        let list = self.scope_list(node);
        self.has_lost_declaration |= list.is_none();
        list
    }

    /// `!{scope, ..}`
    pub(super) fn scope_list(&mut self, node: Node<'a>) -> Option<ScopeList> {
        self.once(
            node,
            ALL,
            |memos| &mut memos.scope_lists,
            |this, tuple| {
                let scope = |operand: &Operand<'a>| match *operand {
                    Operand::Node(scope) => this.alias_scope(scope),
                    _ => None,
                };
                let scopes = tuple.operands.iter().map(scope).collect::<Option<_>>()?;
                Some(intern(
                    &mut this.annotations.scope_lists,
                    &mut this.uniqued.scope_lists,
                    scopes,
                ))
            },
        )
    }

    /// `!{itself or a name, domain, comment}`
    fn alias_scope(&mut self, node: Node<'a>) -> Option<AliasScope> {
        self.once(
            node,
            2,
            |memos| &mut memos.scopes,
            |this, tuple| {
                let [identity, Operand::Node(domain), ..] = tuple.operands[..] else { return None };
                let domain = this.domain(domain)?;
                let mut add = || this.annotations.scopes.alloc(AliasScopeData { domain });
                match identity {
                    _ if tuple.is_distinct => Some(add()),
                    Operand::String(name) => Some(
                        *this
                            .uniqued
                            .scopes
                            .entry((name.name().into(), domain))
                            .or_insert_with(add),
                    ),
                    _ => None,
                }
            },
        )
    }

    /// `!{itself or a name, comment}`
    fn domain(&mut self, node: Node<'a>) -> Option<AliasDomain> {
        self.once(
            node,
            1,
            |memos| &mut memos.domains,
            |this, tuple| {
                let mut add = || this.annotations.domains.alloc(AliasDomainData);
                match tuple.operands.first()? {
                    _ if tuple.is_distinct => Some(add()),
                    Operand::String(name) => {
                        Some(*this.uniqued.domains.entry(name.name().into()).or_insert_with(add))
                    }
                    _ => None,
                }
            },
        )
    }

    /// `!{base, access, offset, whether it is constant}`
    pub(super) fn tbaa_tag(&mut self, node: Node<'a>) -> Option<TbaaTag> {
        self.once(
            node,
            ALL,
            |memos| &mut memos.tbaa_tags,
            |this, tuple| {
                use Operand::{Int, Node};
                let [Node(base), Node(access), Int(offset), ref rest @ ..] = tuple.operands[..]
                else {
                    return None;
                };
                let base = this.tbaa_type(base)?;
                let access = this.tbaa_type(access)?;
                let tag =
                    TbaaTagData { base, access, offset, is_constant: matches!(rest, [Int(1)]) };
                Some(intern(&mut this.annotations.tbaa_tags, &mut this.uniqued.tbaa_tags, tag))
            },
        )
    }

    /// `!{name, field, offset, ..}`
    fn tbaa_type(&mut self, node: Node<'a>) -> Option<TbaaType> {
        self.once(
            node,
            ALL,
            |memos| &mut memos.tbaa_types,
            |this, tuple| {
                let [Operand::String(name), ref fields @ ..] = tuple.operands[..] else {
                    return None;
                };
                let field = |pair: &[Operand<'a>]| match *pair {
                    [Operand::Node(ty), Operand::Int(offset)] => {
                        Some((this.tbaa_type(ty)?, offset))
                    }
                    [Operand::Node(parent)] if fields.len() == 1 => {
                        Some((this.tbaa_type(parent)?, 0))
                    }
                    _ => None,
                };
                let fields = fields.chunks(2).map(field).collect::<Option<_>>()?;
                let ty = TbaaTypeData { name: name.name().into(), fields };
                Some(intern(&mut this.annotations.tbaa_types, &mut this.uniqued.tbaa_types, ty))
            },
        )
    }

    /// `!{itself, property or debug location, ..}`
    pub(super) fn loop_id(&mut self, node: Node<'a>) -> Option<LoopId> {
        self.once(
            node,
            ALL,
            |memos| &mut memos.loops,
            |this, tuple| {
                let (_, rest) = tuple.operands.split_first()?;
                // Each property holds without the others, so one that cannot be read goes alone.
                let property = |operand: &Operand<'a>| match *operand {
                    Operand::Node(property) => this.loop_property(property),
                    _ => None,
                };
                let properties = rest.iter().filter_map(property).collect();
                Some(this.annotations.loops.alloc(properties))
            },
        )
    }

    /// `!{name, number}`
    fn loop_property(&mut self, node: Node<'a>) -> Option<LoopProperty> {
        self.once(
            node,
            ALL,
            |memos| &mut memos.loop_properties,
            |_, tuple| match tuple.operands[..] {
                [Operand::String(name)] => Some(LoopProperty::new(&name.name(), None)),
                [Operand::String(name), Operand::Int(number)] => {
                    Some(LoopProperty::new(&name.name(), Some(number)))
                }
                _ => None,
            },
        )
    }

    /// Reads a node's first `operands`, unless its memo has the answer. All recursion passes through
    /// here.
    fn once<T: Clone>(
        &mut self,
        node: Node<'a>,
        operands: usize,
        memo: impl for<'m> Fn(&'m mut Memos<'a>) -> &'m mut Memo<'a, T>,
        read: impl FnOnce(&mut Self, &Tuple<'a>) -> Option<T>,
    ) -> Option<T> {
        if let Some(known) = memo(&mut self.memos).get(&node) {
            return known.clone();
        }
        if self.depth == limits::NESTING {
            return None;
        }
        memo(&mut self.memos).insert(node, None);
        let tuple = self.tuples.read(node, operands)?;
        self.depth += 1;
        let result = read(self, &tuple);
        self.depth -= 1;
        memo(&mut self.memos).insert(node, result.clone());
        result
    }
}

fn intern<T: Clone + Eq + Hash>(
    arena: &mut Arena<T>,
    known: &mut FxHashMap<T, Idx<T>>,
    content: T,
) -> Idx<T> {
    *known.entry(content).or_insert_with_key(|content| arena.alloc(content.clone()))
}

//! Reads alias scopes, TBAA and loop metadata, each node once for a function.
//!
//! All of it is a hint, so an attachment that leads to a missing node, or to one of another shape,
//! is dropped whole and is no error.

use std::hash::Hash;

use la_arena::{Arena, Idx};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::scope::ModuleScope;
use crate::{
    AliasDomain, AliasDomainData, AliasScope, AliasScopeData, Annotation, Annotations, LoopId,
    LoopProperty, ScopeList, TbaaTag, TbaaTagData, TbaaType, TbaaTypeData, Value,
    lexer::{Kind, Lexer, Token},
    limits,
};

/// A mention of a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node<'a> {
    Numbered(u32),
    /// The text of one that is written in place.
    Inline(&'a str),
}

#[derive(Clone, Copy)]
enum Operand<'a> {
    Node(Node<'a>),
    String(Token<'a>),
    Int(u64),
}

/// A node's operands. Those that are nodes have not been read.
struct Tuple<'a> {
    /// Whether it is marked so, or starts by naming itself.
    is_distinct: bool,
    operands: SmallVec<[Operand<'a>; 8]>,
}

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
    scope: &'a dyn ModuleScope,
    annotations: Annotations,
    memos: Memos<'a>,
    uniqued: Uniqued,
    depth: u32,
}

impl<'a> AnnotationReader<'a> {
    pub(super) fn new(scope: &'a dyn ModuleScope) -> Self {
        Self {
            scope,
            annotations: Annotations::default(),
            memos: Memos::default(),
            uniqued: Uniqued::default(),
            depth: 0,
        }
    }

    pub(super) fn attach(&mut self, instruction: Value, annotation: Annotation) {
        self.annotations.attached.push((instruction, annotation));
    }

    pub(super) fn finish(mut self) -> Annotations {
        // A value that is used before its definition has an earlier number than its place.
        self.annotations.attached.sort_unstable();
        self.annotations.attached.shrink_to_fit();
        self.annotations
    }

    /// `!{scope, ..}`
    pub(super) fn scope_list(&mut self, node: Node<'a>) -> Option<ScopeList> {
        self.once(
            node,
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

    /// Reads a node, unless its memo has the answer. All recursion passes through here.
    fn once<T: Clone>(
        &mut self,
        node: Node<'a>,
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
        let tuple = self.tuple(node)?;
        self.depth += 1;
        let result = read(self, &tuple);
        self.depth -= 1;
        memo(&mut self.memos).insert(node, result.clone());
        result
    }

    fn tuple(&self, node: Node<'a>) -> Option<Tuple<'a>> {
        let mut lexer = match node {
            Node::Inline(text) => Lexer::at(text, 0),
            Node::Numbered(id) => {
                let mut lexer = Lexer::at(self.scope.metadata_definition(id)?, 0);
                let _name_and_equals = [lexer.next(), lexer.next()];
                lexer
            }
        };
        let mut token = lexer.next();
        let is_marked = token.is_word("distinct");
        if is_marked {
            token = lexer.next();
        }
        if token.kind != Kind::Punctuation(b'!') || lexer.next().kind != Kind::Punctuation(b'{') {
            return None;
        }
        let mut operands = SmallVec::new();
        loop {
            let token = lexer.next();
            match token.kind {
                Kind::Punctuation(b'}') => break,
                Kind::Punctuation(b',') => {}
                _ => operands.push(operand(&mut lexer, token)?),
            }
        }
        let names_itself = matches!(operands.first(), Some(&Operand::Node(first)) if first == node);
        Some(Tuple { is_distinct: is_marked || names_itself, operands })
    }
}

/// The operand that starts with `first`, which has just been read.
fn operand<'a>(lexer: &mut Lexer<'a>, first: Token<'a>) -> Option<Operand<'a>> {
    match first.kind {
        Kind::Metadata if first.is_quoted() => Some(Operand::String(first)),
        Kind::Metadata => Some(Operand::Node(Node::Numbered(first.number()?.try_into().ok()?))),
        Kind::Word if first.text.starts_with('i') => match lexer.next() {
            token if token.is_word("true") => Some(Operand::Int(1)),
            token if token.is_word("false") => Some(Operand::Int(0)),
            token => token.number().map(Operand::Int),
        },
        Kind::Punctuation(b'!') => {
            let mut open = 0u32;
            loop {
                match lexer.next().kind {
                    Kind::Punctuation(b'{') => open += 1,
                    Kind::Punctuation(b'}') if open <= 1 => break,
                    Kind::Punctuation(b'}') => open -= 1,
                    Kind::End => return None,
                    _ => {}
                }
            }
            Some(Operand::Node(Node::Inline(&lexer.text[first.start as usize..lexer.position])))
        }
        _ => None,
    }
}

fn intern<T: Clone + Eq + Hash>(
    arena: &mut Arena<T>,
    known: &mut FxHashMap<T, Idx<T>>,
    content: T,
) -> Idx<T> {
    *known.entry(content).or_insert_with_key(|content| arena.alloc(content.clone()))
}

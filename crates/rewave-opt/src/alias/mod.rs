//! Alias analysis: whether two accesses can touch the same byte.
//!
//! It follows LLVM's model, in which each lane is a thread: a lane sees what another wrote only after
//! it has synchronised, and [`clobbered`] says which instructions do that. Accesses at constant
//! distances from one address are left to the caller, which knows better which addresses are equal.

mod effects;
mod scopes;
mod tbaa;

use rewave_graph::Table;
use rewave_ir::{
    Annotation, CastOp, Constant, Function, Global, Instruction, ParameterFlags, ScopeList,
    SymbolFacts, TbaaTag, Value, ValueKind,
};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

pub use self::effects::{Memories, clobbered};

/// How far back through casts and `getelementptr`s a pointer is followed.
const LOOK_BACK: usize = 12;

/// What a pointer is based on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Object {
    Alloca(Value),
    /// A variable in LDS that has a size.
    Lds(Global),
    /// Any other symbol. Two may be one object: an alias and its target, or two arrays in dynamic LDS.
    Symbol,
    /// A `noalias` parameter.
    Restricted(Value),
    /// Any other parameter.
    Parameter,
    Unknown,
}

impl Object {
    fn is_apart_from(self, other: Object) -> bool {
        use Object::*;
        match (self, other) {
            (Unknown, _) | (_, Unknown) => false,
            // A caller can pass a variable's address, but not that of an alloca yet to be made.
            (Parameter, Lds(_) | Symbol) | (Lds(_) | Symbol, Parameter) => false,
            _ => self != other,
        }
    }
}

/// What is known of the bytes that a load or store touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    memories: Memories,
    object: Object,
    tag: Option<TbaaTag>,
    scopes: Option<ScopeList>,
    noalias: Option<ScopeList>,
}

impl Location {
    /// The same bytes at another time, when they may hold another type.
    pub fn untyped(self) -> Location {
        Location { tag: None, ..self }
    }

    pub fn has_type_of(&self, other: &Location) -> bool {
        self.tag == other.tag
    }
}

pub struct AliasAnalysis<'a> {
    function: &'a Function,
    symbols: Table<Global, Object>,
    /// For each alloca that lies in the bytes of another, that one.
    hosts: FxHashMap<Value, Value>,
}

impl<'a> AliasAnalysis<'a> {
    pub fn new(function: &'a Function, symbol: impl Fn(&str) -> Option<SymbolFacts>) -> Self {
        let object = |(global, name): (Global, &SmolStr)| match symbol(name)
            .as_ref()
            .and_then(SymbolFacts::variable)
        {
            Some(variable) if variable.is_lds() && variable.size > 0 => Object::Lds(global),
            _ => Object::Symbol,
        };
        let symbols = function.globals.iter().map(object).collect();
        Self { function, symbols, hosts: FxHashMap::default() }
    }

    /// Makes an alloca one object with the one whose bytes it is given. Though they are never alive
    /// together, a load of the dead one is allowed, and must not stand for a load of the other.
    pub fn share_bytes(&mut self, alloca: Value, host: Value) {
        self.hosts.insert(alloca, host);
    }

    /// `None` unless the instruction is a load or a store of at least `bytes`. A back end may widen
    /// an access, and what it promises of its own bytes need not hold for their neighbours.
    pub fn location(&self, instruction: Value, bytes: u32) -> Option<Location> {
        let (pointer, data) = match *self.function.instruction(instruction)? {
            Instruction::Load { pointer, .. } => (pointer, instruction),
            Instruction::Store { pointer, value, .. } => (pointer, value),
            _ => return None,
        };
        if self.function.types.store_size(self.function.ty(data)) < bytes.into() {
            return None;
        }
        let (object, memories) = self.trace(pointer);
        let mut location = Location { memories, object, tag: None, scopes: None, noalias: None };
        // Scopes would set apart allocas that have the same bytes.
        let may_be_shared = !self.hosts.is_empty() && memories.contains(Memories::PRIVATE);
        for annotation in self.function.annotations.of(instruction) {
            match annotation {
                Annotation::Tbaa(tag) => location.tag = Some(tag),
                Annotation::Scopes(_) | Annotation::NoAlias(_) if may_be_shared => {}
                Annotation::Scopes(list) => location.scopes = Some(list),
                Annotation::NoAlias(list) => location.noalias = Some(list),
                Annotation::Loop(_) => {}
            }
        }
        Some(location)
    }

    /// It holds for two accesses with no back edge between them, of which at least one writes.
    pub fn may_alias(&self, a: &Location, b: &Location) -> bool {
        let annotations = &self.function.annotations;
        let is_excluded = |inside: &Location, outside: &Location| {
            let lists = inside.scopes.zip(outside.noalias);
            lists.is_some_and(|(scopes, noalias)| scopes::exclude(annotations, scopes, noalias))
        };
        a.memories.intersects(b.memories)
            && !a.object.is_apart_from(b.object)
            && !is_excluded(a, b)
            && !is_excluded(b, a)
            && a.tag.zip(b.tag).is_none_or(|(a, b)| tbaa::may_alias(annotations, a, b))
    }

    fn trace(&self, mut pointer: Value) -> (Object, Memories) {
        let function = self.function;
        let mut memories = Memories::of(function, pointer);
        for _ in 0..LOOK_BACK {
            pointer = match function.definition(pointer) {
                Some(&Instruction::GetElementPtr { base, .. }) => base,
                Some(&Instruction::Cast { op: CastOp::AddrSpaceCast, value, .. }) => value,
                _ => break,
            };
            if memories.is_all() {
                memories = Memories::of(function, pointer);
            }
        }
        (self.object(pointer), memories)
    }

    fn object(&self, pointer: Value) -> Object {
        match self.function[pointer].kind {
            ValueKind::Instruction(Instruction::Alloca { .. }) => {
                Object::Alloca(self.hosts.get(&pointer).copied().unwrap_or(pointer))
            }
            ValueKind::Constant(Constant::Global(global)) => self.symbols[global],
            ValueKind::Parameter(index) => {
                let flags = self.function.signature.parameters[index as usize].attributes.flags;
                if flags.contains(ParameterFlags::NOALIAS) {
                    Object::Restricted(pointer)
                } else {
                    Object::Parameter
                }
            }
            _ => Object::Unknown,
        }
    }
}

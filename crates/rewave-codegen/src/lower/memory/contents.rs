//! The pass `share-loads`: remembers what memory is known to hold, so that a load of bytes that were
//! just loaded or stored takes their value instead.
//!
//! It runs while the low IR is built. So equal addresses are equal values by then, and what is
//! computed from a shared load is shared too. It is sound because a fact is dropped at every
//! instruction that may write its bytes or synchronise, on every path to the load.

use rewave_graph::Dominators;
use rewave_ir as ir;
use rewave_opt::alias::{AliasAnalysis, Location, Memories, clobbered};
use smallvec::SmallVec;

use super::Place;
use crate::{
    index::{Groups, Table},
    lir::{Builder, Space, Ty, Value},
    lower::Parts,
};

/// The most dwords that are remembered. It bounds the registers that sharing ties up, and its time.
const CAPACITY: usize = 64;
/// A fact reaches another block only if fewer than this many nodes have been made since its last use.
const REACH: u32 = 400;
/// The most blocks that may lie between a block and the dominator whose facts it inherits.
const MOST_BETWEEN: usize = 8;

/// Some bytes of memory.
#[derive(Clone, Copy)]
pub(super) struct Span {
    space: Space,
    base: Value,
    offset: i64,
    bytes: u32,
}

impl Span {
    pub(super) fn new(b: &mut Builder, place: Place, bytes: u32) -> Span {
        let Place { space, base, offset, .. } = b.peel_offset(place);
        let offset = if b.ty(base) == Ty::B32 { i64::from(offset as i32) } else { offset };
        Span { space, base, offset, bytes }
    }

    pub(super) fn with_bytes(self, bytes: u32) -> Span {
        Span { bytes, ..self }
    }

    /// How far past this one's start another starts, if that is known.
    fn distance_to(self, other: Span) -> Option<i64> {
        let is_comparable = self.base == other.base && self.space == other.space;
        is_comparable.then(|| other.offset.wrapping_sub(self.offset))
    }

    /// The spans of the dwords of its image.
    fn dwords(self) -> impl Iterator<Item = Span> {
        (0..self.bytes).step_by(4).map(move |start| Span {
            offset: self.offset.wrapping_add(start.into()),
            bytes: (self.bytes - start).min(4),
            ..self
        })
    }
}

/// Up to four bytes of memory, which equal the low bytes of a value.
#[derive(Clone, Copy)]
struct Fact {
    span: Span,
    location: Option<Location>,
    value: Value,
    /// It has outlived a store only by their types. The bytes may have been reused for the store's, so
    /// it holds only for a load of its own.
    rests_on_type: bool,
    /// The number of nodes when it was last used.
    used_at: u32,
}

pub(in crate::lower) struct Contents<'a> {
    function: &'a ir::Function,
    aliases: AliasAnalysis<'a>,
    /// The one that was used last is last.
    facts: Vec<Fact>,
    /// The facts at the end of those dominators of this block that have any, the nearest last.
    above: Vec<(ir::Block, Vec<Fact>)>,
    /// The instruction that is being lowered, and the rest of its block.
    ahead: &'a [ir::Value],
    /// These two are filled in when they are first needed.
    predecessors: Option<Groups<ir::Block, ir::Block>>,
    clobbered_in: Table<ir::Block, Option<Memories>>,
}

impl<'a> Contents<'a> {
    pub(in crate::lower) fn new(function: &'a ir::Function, aliases: AliasAnalysis<'a>) -> Self {
        Contents {
            function,
            aliases,
            facts: Vec::new(),
            above: Vec::new(),
            ahead: &[],
            predecessors: None,
            clobbered_in: Table::filled(None, function.blocks.len()),
        }
    }

    /// Blocks must come in a preorder of the dominator tree.
    pub(in crate::lower) fn enter(
        &mut self,
        b: &Builder,
        dominators: &Dominators<ir::Block>,
        block: ir::Block,
    ) {
        self.ahead = &self.function[block].instructions;
        while self.above.pop_if(|(above, _)| !dominators.dominates(*above, block)).is_some() {}
        let Some((above, facts)) = self.above.last() else { return };
        let above = *above;
        if above != dominators.immediate(block) {
            return;
        }
        let now = b.function.nodes.len() as u32;
        self.facts.extend(facts.iter().filter(|fact| now - fact.used_at < REACH));
        if !self.facts.is_empty() {
            let memories = self.clobbered_between(above, block);
            self.forget(memories);
        }
    }

    /// Follows each instruction, once it has been lowered.
    pub(in crate::lower) fn step(&mut self, value: ir::Value, instruction: &ir::Instruction) {
        debug_assert_eq!(self.ahead[0], value);
        self.ahead = &self.ahead[1..];
        // A plain store has dropped just what it may overwrite.
        let is_plain_store = matches!(*instruction, ir::Instruction::Store { access, atomic, .. }
            if super::is_plain(access, atomic));
        if !self.facts.is_empty() && !is_plain_store {
            self.forget(clobbered(self.function, value, instruction));
        }
    }

    pub(in crate::lower) fn leave(&mut self, block: ir::Block) {
        if !self.facts.is_empty() {
            self.above.push((block, std::mem::take(&mut self.facts)));
        }
    }

    /// The instructions after this one in its block.
    pub(super) fn following(&self) -> &'a [ir::Value] {
        &self.ahead[1..]
    }

    /// The image of a span, if all of it is known.
    pub(super) fn recall(&mut self, b: &mut Builder, span: Span) -> Option<Parts> {
        let has_type = |fact: &Fact| {
            let loaded = self.aliases.location(self.ahead[0], span.bytes);
            loaded.zip(fact.location).is_some_and(|(loaded, known)| loaded.has_type_of(&known))
        };
        let mut image = Parts::new();
        for dword in span.dwords() {
            let (index, skipped) = self.facts.iter().enumerate().find_map(|(index, fact)| {
                let skipped = fact.span.distance_to(dword)?;
                let spare = i64::from(fact.span.bytes) - i64::from(dword.bytes);
                let holds =
                    (0..=spare).contains(&skipped) && (!fact.rests_on_type || has_type(fact));
                holds.then_some((index, skipped as u32))
            })?;
            let fact = self.facts.remove(index);
            self.facts.push(Fact { used_at: b.function.nodes.len() as u32, ..fact });
            image.push(b.lshr(fact.value, 8 * skipped));
        }
        Some(image)
    }

    /// Follows a plain load.
    pub(super) fn loaded(&mut self, b: &Builder, span: Span, image: &[Value]) {
        // The range that it promises becomes part of its value, and another load may not promise it.
        let load = self.function.instruction(self.ahead[0]);
        if !matches!(load, Some(ir::Instruction::Load { range: Some(_), .. })) {
            self.remember(b, span, self.aliases.location(self.ahead[0], span.bytes), image);
        }
    }

    fn remember(&mut self, b: &Builder, span: Span, location: Option<Location>, image: &[Value]) {
        let used_at = b.function.nodes.len() as u32;
        let fact = |(span, &value)| Fact { span, location, value, rests_on_type: false, used_at };
        self.facts.extend(span.dwords().zip(image).take(CAPACITY).map(fact));
        self.facts.drain(..self.facts.len().saturating_sub(CAPACITY));
    }

    /// Follows a plain store.
    pub(super) fn stored(&mut self, b: &Builder, span: Span, image: &[Value]) {
        let location = self.aliases.location(self.ahead[0], span.bytes);
        self.facts.retain_mut(|fact| match span.distance_to(fact.span) {
            Some(distance) => {
                distance >= span.bytes.into() || distance <= -i64::from(fact.span.bytes)
            }
            None if !span.space.memories().intersects(fact.span.space.memories()) => true,
            None => {
                let Some((stored, known)) = location.zip(fact.location) else { return false };
                if !self.aliases.may_alias(&stored.untyped(), &known) {
                    return true;
                }
                fact.rests_on_type = true;
                !self.aliases.may_alias(&stored, &known)
            }
        });
        self.remember(b, span, location, image);
    }

    fn forget(&mut self, memories: Memories) {
        if !memories.is_empty() {
            self.facts.retain(|fact| !fact.span.space.memories().intersects(memories));
        }
    }

    /// What may change on the way from the end of a dominator to the start of a block.
    fn clobbered_between(&mut self, above: ir::Block, block: ir::Block) -> Memories {
        let function = self.function;
        let predecessors = self.predecessors.get_or_insert_with(|| predecessors(function));
        let mut found = SmallVec::<[ir::Block; MOST_BETWEEN + 1]>::from_slice(&[block]);
        let mut visited = 0;
        while let Some(&next) = found.get(visited) {
            visited += 1;
            if predecessors[next].len() > MOST_BETWEEN {
                return Memories::all();
            }
            for &from in &predecessors[next] {
                // Nothing is carried into a loop, where it would hold a register throughout.
                if from == block || found.len() > MOST_BETWEEN {
                    return Memories::all();
                }
                if from != above && !found.contains(&from) {
                    found.push(from);
                }
            }
        }
        let clobbered_in = |&between: &ir::Block| {
            *self.clobbered_in[between].get_or_insert_with(|| {
                let instructions = function.instructions(between);
                instructions.map(|(value, it)| clobbered(function, value, it)).collect()
            })
        };
        found[1..].iter().map(clobbered_in).collect()
    }
}

fn predecessors(function: &ir::Function) -> Groups<ir::Block, ir::Block> {
    let mut edges = Vec::new();
    for &from in &function.layout {
        edges.extend(function.terminator(from).successors().into_iter().map(|to| (to, from)));
    }
    Groups::new(function.blocks.len(), &edges)
}

//! What a block does to memory, in order, and which of that may change places.

use std::cell::OnceCell;

use rewave_isa::Flags;
use rewave_opt::alias::{AliasAnalysis, Location, Memories};

use crate::lir::{Access, Block, Function, Node, Op, Stability, Value, Values};

/// An access is not moved past more nodes than this, which bounds the registers that it ties up.
pub(super) const REACH: u32 = 96;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Load,
    Store,
}

/// A load or store that is neither volatile nor atomic.
#[derive(Clone, Copy)]
pub(super) struct Plain {
    pub(super) address: Value,
    pub(super) access: Access,
}

impl Plain {
    pub(super) fn end(&self) -> i32 {
        self.access.offset + i32::from(self.access.bytes) + i32::from(self.access.gap)
    }

    pub(super) fn has_address_of(&self, other: &Plain) -> bool {
        self.address == other.address && self.access.space == other.access.space
    }

    /// Whether they differ only in which bytes they touch.
    fn is_like(&self, other: &Plain) -> bool {
        let Access { offset, bytes, align, .. } = self.access;
        self.address == other.address
            && self.access == Access { offset, bytes, align, ..other.access }
    }
}

/// A node that touches memory or orders it. Whatever is more than a read counts as a store.
pub(super) struct Event {
    pub(super) value: Value,
    pub(super) position: u32,
    pub(super) direction: Direction,
    /// Empty for a load of what never changes.
    pub(super) memories: Memories,
    pub(super) plain: Option<Plain>,
    /// The instruction that it was made for.
    origin: Option<rewave_ir::Value>,
    location: OnceCell<Option<Location>>,
    /// For a pair in LDS, what is to be added to its address, if that has been chosen.
    pub(super) displacement: Option<i32>,
    /// New nodes, which go before its position.
    pub(super) added: Values,
}

impl Event {
    fn of(node: &Node, value: Value, position: u32) -> Option<Event> {
        use Direction::*;
        // A buffer's resource can describe the stack.
        const BUFFERS: Memories = Memories::GLOBAL.union(Memories::PRIVATE);
        let (direction, memories, access) = match node.op {
            Op::Load(access) if access.stability == Stability::Invariant && !access.ordered => {
                (Load, Memories::empty(), Some(access))
            }
            Op::Load(access) if !access.ordered => (Load, access.space.memories(), Some(access)),
            Op::Store(access) if !access.ordered => (Store, access.space.memories(), Some(access)),
            Op::Buffer(_, access) if !access.is_ordered => (Load, BUFFERS, None),
            Op::Buffer(opcode, _) if !opcode.is(Flags::ATOMIC) => (Store, BUFFERS, None),
            Op::Wait(_) | Op::CacheControl(..) => (Store, Memories::SHARED, None),
            Op::AssumeUniform => return None,
            op if op.has_effect() => (Store, Memories::all(), None),
            _ => return None,
        };
        Some(Event {
            value,
            position,
            direction,
            memories,
            plain: access.map(|access| Plain { address: node.args[0], access }),
            origin: node.origin,
            location: OnceCell::new(),
            displacement: None,
            added: Values::new(),
        })
    }

    /// Makes it stand for an access that does the work of several.
    pub(super) fn widen(&mut self, value: Value, plain: Plain) {
        self.value = value;
        self.plain = Some(plain);
        self.location = OnceCell::from(None);
    }

    /// Says that another access does its work.
    pub(super) fn retire(&mut self) {
        self.plain = None;
        self.memories = Memories::empty();
    }
}

/// An event that is a plain access, by its index.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) index: usize,
    pub(super) plain: Plain,
}

pub(super) struct Events<'a> {
    aliases: &'a AliasAnalysis<'a>,
    pub(super) list: Vec<Event>,
}

impl<'a> Events<'a> {
    pub(super) fn new(aliases: &'a AliasAnalysis<'a>) -> Self {
        Events { aliases, list: Vec::new() }
    }

    pub(super) fn survey(&mut self, function: &Function, block: Block) {
        let event = |(position, &value)| Event::of(&function.nodes[value], value, position);
        self.list.clear();
        self.list.extend((0..).zip(&function.blocks[block].body).filter_map(event));
    }

    /// The event that a pass takes at this step, if it is a plain access. Others will move to this
    /// anchor, so loads are taken from the first on and stores from the last.
    pub(super) fn anchor(&self, step: usize, direction: Direction) -> Option<Member> {
        let index = if direction == Direction::Load { step } else { self.list.len() - 1 - step };
        let event = &self.list[index];
        if event.direction != direction {
            return None;
        }
        Some(Member { index, plain: event.plain? })
    }

    /// The accesses like the anchor that come at later steps and within reach, the nearest first.
    pub(super) fn neighbours(&self, anchor: Member) -> impl Iterator<Item = Member> {
        let Event { direction, position, memories, .. } = self.list[anchor.index];
        let stride = if direction == Direction::Load { 1 } else { -1 };
        let mut index = anchor.index;
        std::iter::from_fn(move || {
            loop {
                index = index.checked_add_signed(stride)?;
                let event = self.list.get(index)?;
                if event.position.abs_diff(position) > REACH {
                    return None;
                }
                match &event.plain {
                    Some(plain) if plain.is_like(&anchor.plain) && event.direction == direction => {
                        return Some(Member { index, plain: *plain });
                    }
                    None if event.direction == Direction::Store
                        && event.memories.intersects(memories) =>
                    {
                        return None;
                    }
                    _ => {}
                }
            }
        })
    }

    /// Whether an access can go to the anchor without passing one that it depends on, or that
    /// depends on it.
    pub(super) fn can_move(&self, member: Member, anchor: Member) -> bool {
        let between = member.index.min(anchor.index) + 1..member.index.max(anchor.index);
        let moved = &self.list[member.index];
        !self.list[between].iter().any(|other| self.conflict(moved, other))
    }

    /// Whether their order matters.
    pub(super) fn conflict(&self, a: &Event, b: &Event) -> bool {
        self.conflict_as(a, b, |location| location)
    }

    /// Whether `b` may touch the bytes of `a`, whatever type those hold by then.
    pub(super) fn touches_bytes(&self, a: &Event, b: &Event) -> bool {
        self.conflict_as(a, b, Location::untyped)
    }

    fn conflict_as(&self, a: &Event, b: &Event, view: fn(Location) -> Location) -> bool {
        let common = a.memories & b.memories;
        if common.is_empty() || a.direction == Direction::Load && b.direction == Direction::Load {
            return false;
        }
        let (Some(x), Some(y)) = (&a.plain, &b.plain) else { return true };
        if x.has_address_of(y) {
            return x.access.offset < y.end() && y.access.offset < x.end();
        }
        // Distinct allocas may use one part of the stack in turn, and nothing marks the turns here.
        if common.contains(Memories::PRIVATE) {
            return true;
        }
        let locations = self.location(a).zip(self.location(b));
        locations.is_none_or(|(a, b)| self.aliases.may_alias(&view(a), &b))
    }

    fn location(&self, event: &Event) -> Option<Location> {
        let find = || self.aliases.location(event.origin?, event.plain?.access.bytes.into());
        *event.location.get_or_init(find)
    }

    pub(super) fn insert_added(&self, function: &mut Function, block: Block) {
        let mut pending = self.list.iter().filter(|event| !event.added.is_empty()).peekable();
        if pending.peek().is_none() {
            return;
        }
        let body = &mut function.blocks[block].body;
        for (position, value) in (0..).zip(std::mem::take(body)) {
            if let Some(event) = pending.next_if(|event| event.position == position) {
                body.extend_from_slice(&event.added);
            }
            body.push(value);
        }
    }
}

//! Replaces several accesses, sorted by offset, by one at the place of their anchor.

use super::events::{Events, Member, Plain};
use crate::lir::{Access, Function, IntOp, Op, Ty, Value, Values};

pub(super) fn join_loads(
    function: &mut Function,
    events: &mut Events,
    anchor: Member,
    members: &[Member],
    access: Access,
) {
    let address = anchor.plain.address;
    let wide = function.add_node(Op::Load(access), Ty::Dwords(access.bytes / 4), &[address]);
    function.nodes[wide].origin = function.nodes[events.list[members[0].index].value].origin;
    let dword = |index| function.add_node(Op::Extract(index), Ty::B32, &[wide]);
    let dwords: Values = (0..access.bytes / 4).map(dword).collect();
    for member in members {
        // A pair in LDS leaves out what lies between its halves. A scalar load fetches that too.
        let start = (member.plain.access.offset - access.offset - i32::from(access.gap)).max(0);
        let own = &dwords[start as usize / 4..][..usize::from(member.plain.access.bytes / 4)];
        let node = &mut function.nodes[events.list[member.index].value];
        node.op = if own.len() == 1 { Op::Copy } else { Op::Pack };
        node.args = Values::from_slice(own);
    }
    let event = &mut events.list[anchor.index];
    event.added.insert_many(0, [wide].into_iter().chain(dwords));
    event.widen(wide, Plain { address, access });
    for member in members.iter().filter(|it| it.index != anchor.index) {
        events.list[member.index].retire();
    }
}

pub(super) fn join_stores(
    function: &mut Function,
    events: &mut Events,
    anchor: Member,
    members: &[Member],
    access: Access,
) {
    let address = anchor.plain.address;
    let data = |member: &Member| function.nodes[events.list[member.index].value].args[1];
    let pieces: Values = members.iter().map(data).collect();
    let mut assembler = Assembler { function, added: &mut events.list[anchor.index].added };
    let mut args = Values::from_slice(&[address]);
    if access.gap > 0 {
        args.extend(pieces);
    } else {
        args.push(assembler.concatenate(members, &pieces));
    }
    for member in members.iter().filter(|it| it.index != anchor.index) {
        let event = &mut events.list[member.index];
        // Without its effect it is dead code.
        function.nodes[event.value].op = Op::Undef;
        event.retire();
    }
    let event = &mut events.list[anchor.index];
    let node = &mut function.nodes[event.value];
    node.op = Op::Store(access);
    node.args = args;
    event.widen(event.value, Plain { address, access });
}

/// Makes the data of a wide store.
struct Assembler<'a> {
    function: &'a mut Function,
    added: &'a mut Values,
}

impl Assembler<'_> {
    fn add(&mut self, op: Op, ty: Ty, args: &[Value]) -> Value {
        let value = self.function.add_node(op, ty, args);
        self.added.push(value);
        value
    }

    fn constant(&mut self, bits: u64) -> Value {
        self.function.add_node(Op::Const(bits), Ty::B32, &[])
    }

    fn concatenate(&mut self, stores: &[Member], pieces: &[Value]) -> Value {
        let mut dwords = Values::new();
        let mut low_half = None;
        for (store, &data) in stores.iter().zip(pieces) {
            match (store.plain.access.bytes, self.function.nodes[data].op) {
                (2, _) => match low_half.take() {
                    Some(low) => dwords.push(self.join_halves(low, data)),
                    None => low_half = Some(data),
                },
                (4, _) => dwords.push(data),
                (_, Op::Pack) => dwords.extend_from_slice(&self.function.nodes[data].args),
                (bytes, _) => dwords.extend(
                    (0..bytes / 4).map(|index| self.add(Op::Extract(index), Ty::B32, &[data])),
                ),
            }
        }
        match *dwords {
            [only] => only,
            _ => self.add(Op::Pack, Ty::Dwords(dwords.len() as u8), &dwords),
        }
    }

    /// The dword that is made of the low halves of two.
    fn join_halves(&mut self, mut low: Value, high: Value) -> Value {
        const HALF: u64 = 0xffff;
        if self.function.as_immediate(high, IntOp::LShr) == Some((low, 16)) {
            return low;
        }
        if let Some(low) = self.function.constant(low)
            && let Some(high) = self.function.constant(high)
        {
            return self.constant((high & HALF) << 16 | low & HALF);
        }
        if !self.function.nodes[low].known.fits_unsigned(16) {
            low = self.with_constant(IntOp::And, low, HALF, |bits| bits & HALF);
        }
        let high = self.with_constant(IntOp::Shl, high, 16, |bits| (bits & HALF) << 16);
        // A constant goes second, where selection looks for it.
        let args = if self.function.constant(high).is_some() { [low, high] } else { [high, low] };
        self.add(Op::Int(IntOp::Or), Ty::B32, &args)
    }

    fn with_constant(&mut self, op: IntOp, lhs: Value, rhs: u64, fold: fn(u64) -> u64) -> Value {
        if let Some(bits) = self.function.constant(lhs) {
            return self.constant(fold(bits));
        }
        let rhs = self.constant(rhs);
        self.add(Op::Int(op), Ty::B32, &[lhs, rhs])
    }
}

//! Whom a function calls. An address is followed from `s_getpc_b64` through sums, the global offset
//! table, moves and spills to the call that uses it.

use std::collections::{BTreeMap, BTreeSet};

use rewave_isa::convention::RETURN_ADDRESS;
use rewave_isa::{Flags, Opcode::*, Operand, Reg};
use rewave_object::image::{Image, Relocation, Section, relocation};

use super::{Span, frame::Slot};
use crate::flow::{Flow, Step, constant};

/// More halves of addresses than this are not followed at once. A call that is lost so counts as one
/// through a pointer.
const MOST_FOLLOWED: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Destination {
    Address(u64),
    /// By the index of its symbol.
    Undefined(usize),
}

impl Destination {
    pub(super) fn address(&self) -> Option<u64> {
        match *self {
            Destination::Address(address) => Some(address),
            Destination::Undefined(_) => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Calls {
    pub(super) direct: BTreeSet<Destination>,
    pub(super) has_indirect: bool,
    /// Addresses that go elsewhere than to a call.
    pub(super) escaped: BTreeSet<Destination>,
}

/// What the low half of a register pair holds. High halves are not followed.
#[derive(Clone, Copy, PartialEq)]
enum Pointer {
    Counter(u64),
    To(Destination),
    /// To a slot of the global offset table.
    ToSlot(Destination),
}

/// A register's number, or a stack slot's offset after them; and a lane.
type Holder = (i32, u32);
type State = BTreeMap<Holder, Pointer>;

fn holder(operand: Operand) -> Option<Holder> {
    Some((operand.reg()?.first.into(), 0))
}

/// `table` is the global offset table of a linked image.
pub(super) fn find(image: &Image, table: Option<&Section>, span: &Span, flow: &Flow) -> Calls {
    let mut search =
        Search { image, table, span, calls: Calls::default(), formed: BTreeSet::new() };
    let mut states: Vec<Option<State>> = vec![None; flow.blocks.len()];
    let mut pending = BTreeSet::new();
    if !states.is_empty() && flow.steps.iter().any(|step| step.inst.opcode == s_getpc_b64) {
        states[0] = Some(State::new());
        pending.insert(0);
    }
    while let Some(block) = pending.pop_first() {
        let mut state = states[block].clone().unwrap_or_default();
        search.run(&flow.steps[flow.blocks[block].steps.clone()], &mut state);
        for &next in &flow.blocks[block].successors {
            let before = states[next].as_ref().map(State::len);
            let merged = states[next].get_or_insert_with(|| state.clone());
            merged.retain(|holder, pointer| state.get(holder) == Some(pointer));
            pending.extend((before != Some(merged.len())).then_some(next));
        }
    }
    // Only what holds on every path counts.
    search.calls = Calls::default();
    for (block, state) in flow.blocks.iter().zip(states) {
        search.run(&flow.steps[block.steps.clone()], &mut state.unwrap_or_default());
    }
    let Search { mut calls, formed, .. } = search;
    let is_lost = |to: &Destination| calls.has_indirect || !calls.direct.contains(to);
    let lost: Vec<_> = formed.into_iter().filter(is_lost).collect();
    calls.escaped.extend(lost);
    calls
}

struct Search<'a> {
    image: &'a Image,
    table: Option<&'a Section>,
    span: &'a Span,
    calls: Calls,
    formed: BTreeSet<Destination>,
}

impl Search<'_> {
    fn run(&mut self, steps: &[Step], state: &mut State) {
        for step in steps {
            self.note_call(step, state);
            if state.is_empty() && step.inst.opcode != s_getpc_b64 {
                continue;
            }
            let results = self.results(step, state);
            if results.is_empty() && !step.inst.opcode.is(Flags::CALL | Flags::NO_FALLTHROUGH) {
                for number in step.inst.read().filter(|reg| reg.is_scalar()).flat_map(Reg::range) {
                    if let Some(&Pointer::To(to)) = state.get(&(number as i32, 0)) {
                        self.calls.escaped.insert(to);
                    }
                }
            }
            forget_overwritten(step, state);
            state.extend(results.into_iter().take(MOST_FOLLOWED.saturating_sub(state.len())));
        }
    }

    /// An instruction's offset in its section, and its address.
    fn place(&self, step: &Step) -> (u64, u64) {
        let offset = self.span.range.start as u64 + u64::from(step.offset);
        (offset, self.image.sections[self.span.section].address.wrapping_add(offset))
    }

    fn relocation(&self, offset: u64) -> Option<&Relocation> {
        self.image.sections[self.span.section].relocation_at(offset)
    }

    fn destination(&self, relocation: &Relocation, excess: i64) -> Destination {
        match self.image.destination(relocation) {
            Some(address) => Destination::Address(address.wrapping_sub(excess as u64)),
            None => Destination::Undefined(relocation.symbol.unwrap_or_default()),
        }
    }

    fn note_call(&mut self, step: &Step, state: &State) {
        let (inst, (offset, address)) = (&step.inst, self.place(step));
        if step.target.is_some() {
            return;
        }
        if let Some(distance) = inst.branch_distance() {
            let near = Destination::Address(address.wrapping_add_signed(i64::from(distance) + 4));
            let is_end =
                i64::from(step.offset) + 4 + i64::from(distance) == self.span.range.len() as i64;
            match self.relocation(offset) {
                Some(relocation) => _ = self.calls.direct.insert(self.destination(relocation, 0)),
                // LLVM branches to a function's end for code that is never reached.
                None if is_end && !inst.opcode.is(Flags::CALL) => {}
                None => _ = self.calls.direct.insert(near),
            }
        } else if inst.opcode == s_add_pc_i64 {
            self.calls.has_indirect = true;
        } else if let (s_swappc_b64 | s_setpc_b64, Some(&pair)) =
            (inst.opcode, inst.operands.last())
        {
            match holder(pair).and_then(|holder| state.get(&holder)) {
                Some(&Pointer::To(to)) => _ = self.calls.direct.insert(to),
                _ if inst.opcode == s_setpc_b64 && pair.reg() == Some(RETURN_ADDRESS) => {}
                _ => self.calls.has_indirect = true,
            }
        }
    }

    /// Where an instruction puts pointers.
    fn results(&mut self, step: &Step, state: &State) -> Vec<(Holder, Pointer)> {
        let inst = &step.inst;
        let copy = |from: i32, to: i32, dwords: u8| {
            let held = state.range((from, 0)..(from + i32::from(dwords), 0));
            held.map(|(&(at, lane), &pointer)| ((at - from + to, lane), pointer)).collect()
        };
        if let Some((data, slot)) = stack_slot(step) {
            return match inst.opcode.is(Flags::STORE) {
                true => copy(data.first.into(), slot, data.dwords),
                false => copy(slot, data.first.into(), data.dwords),
            };
        }
        let held = |operand: Operand| state.get(&holder(operand)?).copied();
        let Some(written) = inst.written().next() else { return Vec::new() };
        let mut lane = Some(0);
        let to = i32::from(written.first);
        let pointer = match (inst.opcode, inst.sources()) {
            (s_getpc_b64, _) => Some(Pointer::Counter(self.place(step).1.wrapping_add(4))),
            (s_add_u32 | s_add_u64, &[base, distance]) => match (held(base), constant(distance)) {
                (Some(Pointer::Counter(counter)), Some(distance)) => {
                    self.sum(step, counter, distance)
                }
                _ => None,
            },
            (s_load_dwordx2, &[base, Operand::Off]) if inst.modifiers.offset == 0 => {
                match held(base) {
                    Some(Pointer::ToSlot(to)) => Some(Pointer::To(to)),
                    _ => None,
                }
            }
            (s_mov_b32 | s_mov_b64, &[Operand::Reg(from)]) => {
                return copy(from.first.into(), to, written.dwords);
            }
            (v_mov_b32 | v_accvgpr_read_b32 | v_accvgpr_write_b32, &[Operand::Reg(from)])
                if from.is_vector() =>
            {
                return copy(from.first.into(), to, 1);
            }
            (v_writelane_b32, &[from, index]) => {
                lane = constant(index);
                held(from)
            }
            (v_readlane_b32, &[Operand::Reg(from), index]) => {
                constant(index).and_then(|lane| state.get(&(from.first.into(), lane)).copied())
            }
            _ => None,
        };
        if let Some(Pointer::To(to)) = pointer {
            self.formed.insert(to);
        }
        lane.zip(pointer).map(|(lane, pointer)| ((to, lane), pointer)).into_iter().collect()
    }

    fn sum(&self, step: &Step, counter: u64, distance: u32) -> Option<Pointer> {
        let (offset, address) = self.place(step);
        if let Some(each) = self.relocation(offset + 4) {
            let to = self.destination(each, address.wrapping_add(4).wrapping_sub(counter) as i64);
            let is_slot = matches!(each.kind, relocation::GOT32 | relocation::GOT32_LO);
            return Some(if is_slot { Pointer::ToSlot(to) } else { Pointer::To(to) });
        }
        let sum = counter.wrapping_add_signed((distance as i32).into());
        let start = address.wrapping_sub(step.offset.into());
        if (1..self.span.range.len() as u64).contains(&sum.wrapping_sub(start)) {
            // A long branch.
            return None;
        }
        Some(match self.table.and_then(|it| it.relocation_at(sum.wrapping_sub(it.address))) {
            Some(slot) => Pointer::ToSlot(self.destination(slot, 0)),
            None => Pointer::To(Destination::Address(sum)),
        })
    }
}

/// The data of an access to a fixed place in the frame, and that place as a holder.
fn stack_slot(step: &Step) -> Option<(Reg, i32)> {
    /// Leaves room for negative offsets.
    const FIRST_SLOT: i32 = 1 << 16;
    Slot::of(&step.inst).map(|slot| (slot.data, FIRST_SLOT + slot.offset / 4))
}

/// Calls end nothing: code does not read what a callee has overwritten.
fn forget_overwritten(step: &Step, state: &mut State) {
    let inst = &step.inst;
    if let (v_writelane_b32, &[Operand::Reg(reg), _, index]) = (inst.opcode, &inst.operands[..])
        && let Some(lane) = constant(index)
    {
        state.remove(&(reg.first.into(), lane));
        return;
    }
    let stored = stack_slot(step).filter(|_| inst.opcode.is(Flags::STORE));
    let written = inst.written().map(|reg| (reg, reg.first.into()));
    for (reg, first) in written.chain(stored) {
        state
            .extract_if((first, 0)..(first + i32::from(reg.dwords), 0), |_, _| true)
            .for_each(drop);
    }
}

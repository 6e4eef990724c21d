//! Clauses: runs of memory instructions that the hardware takes as one.

use rewave_isa::{Flags, Format, Reg};

use super::{Block, Item, Padding};

/// The most instructions that every RDNA processor takes in one `s_clause`.
const LONGEST: u8 = 32;

#[derive(Clone, Copy, Default, PartialEq)]
struct Registers([u64; Reg::COUNT / 64]);

impl Registers {
    fn extend(&mut self, regs: impl Iterator<Item = Reg>) {
        for number in regs.flat_map(Reg::range).filter(|&number| number < Reg::COUNT) {
            self.0[number / 64] |= 1 << (number % 64);
        }
    }

    fn intersects(&self, other: &Registers) -> bool {
        self.0.iter().zip(other.0).any(|(a, b)| a & b != 0)
    }
}

#[derive(Default)]
struct Clause {
    is_scalar: bool,
    read: Registers,
    written: Registers,
}

/// Asks RDNA not to let another wave come between loads of one kind, which keeps their cache lines.
pub(super) fn announce(blocks: &[Block], padding: &mut [Vec<Padding>]) {
    let kind = |item: &Item| match item {
        Item::Inst(inst) if inst.opcode.is(Flags::LOAD) && !inst.opcode.is(Flags::ATOMIC) => {
            let kinds = [Format::Smem, Format::Global, Format::Mubuf];
            Some(inst.opcode.format()).filter(|format| kinds.contains(format))
        }
        _ => None,
    };
    for (block, padding) in blocks.iter().zip(padding) {
        let mut first = 0;
        for (index, item) in block.iter().enumerate().skip(1) {
            let goes_on = kind(item).is_some_and(|it| Some(it) == kind(&block[first]))
                && padding[index] == Padding::NONE
                && padding[first].clause + 1 < LONGEST;
            if goes_on { padding[first].clause += 1 } else { first = index }
        }
    }
}

/// After a page fault, a clause is replayed from its start. This breaks those in which that would
/// repeat a store or read a register that the clause has overwritten. A branch ends a clause, so
/// only the layout order matters.
pub(super) fn break_unsafe(blocks: &[Block], padding: &mut [Vec<Padding>]) {
    let mut open: Option<Clause> = None;
    for (item, padding) in blocks.iter().flatten().zip(padding.iter_mut().flatten()) {
        if *padding != Padding::NONE || matches!(item, Item::Branch(..)) {
            open = None;
        }
        let Some(inst) = item.inst() else { continue };
        let is_scalar = inst.opcode.format() == Format::Smem;
        if !is_scalar && !inst.opcode.format().is_vmem() {
            open = None;
            continue;
        }
        let add_to = |mut clause: Clause| {
            clause.read.extend(inst.read());
            clause.written.extend(inst.written());
            Clause { is_scalar, ..clause }
        };
        let before = open.take().filter(|clause| clause.is_scalar == is_scalar).unwrap_or_default();
        let has_load = before.written != Registers::default();
        let mut clause = add_to(before);
        let stores = inst.opcode.is(Flags::STORE | Flags::ATOMIC | Flags::LOADS_TO_LDS)
            || inst.modifiers.lds;
        if has_load && (stores || clause.written.intersects(&clause.read)) {
            padding.wait_states = 1;
            clause = add_to(Clause::default());
        }
        open = Some(clause);
    }
}

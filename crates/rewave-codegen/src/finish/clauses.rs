//! Clauses: runs of memory instructions that the hardware takes as one.

use rewave_isa::{Flags, Format, Inst};

use super::{
    item::{Block, Item},
    padding::Padding,
    registers::Registers,
};

/// The most instructions that every RDNA processor takes in one `s_clause`.
const LONGEST: u8 = 32;

#[derive(Default)]
struct Clause {
    is_scalar: bool,
    read: Registers,
    written: Registers,
}

impl Clause {
    fn new(is_scalar: bool) -> Clause {
        Clause { is_scalar, ..Clause::default() }
    }

    fn add(&mut self, inst: &Inst) {
        self.read.extend(inst.read());
        self.written.extend(inst.written());
    }
}

/// Asks RDNA not to let another wave come between loads of one kind, which keeps their cache lines.
pub(super) fn announce(blocks: &[Block], padding: &mut [Vec<Padding>]) {
    for (block, padding) in blocks.iter().zip(padding) {
        let mut first = 0;
        for (index, item) in block.iter().enumerate().skip(1) {
            let goes_on = load_kind(item)
                .is_some_and(|kind| Some(kind) == load_kind(&block[first]))
                && padding[index] == Padding::NONE
                && padding[first].clause + 1 < LONGEST;
            if goes_on {
                padding[first].clause += 1;
            } else {
                first = index;
            }
        }
    }
}

/// The format of a load that gains by being in a clause.
fn load_kind(item: &Item) -> Option<Format> {
    let Item::Inst(Inst { opcode, .. }) = item else { return None };
    let is_load = opcode.is(Flags::LOAD) && !opcode.is(Flags::ATOMIC);
    match opcode.format() {
        format @ (Format::Smem | Format::Global | Format::Mubuf) if is_load => Some(format),
        _ => None,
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
        let mut clause = match open {
            Some(clause) if clause.is_scalar == is_scalar => clause,
            _ => Clause::new(is_scalar),
        };
        // Until something has been loaded, a replay starts from what the instructions first saw.
        let has_load = clause.written != Registers::default();
        clause.add(inst);
        let stores = inst.opcode.is(Flags::STORE | Flags::ATOMIC | Flags::LOADS_TO_LDS)
            || inst.modifiers.lds;
        if has_load && (stores || clause.written.intersects(&clause.read)) {
            padding.wait_states = 1;
            clause = Clause::new(is_scalar);
            clause.add(inst);
        }
        open = Some(clause);
    }
}

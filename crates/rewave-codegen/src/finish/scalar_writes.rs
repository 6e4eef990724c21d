//! GFX12's SGPR hazards. Once vector arithmetic has read either register of an aligned pair, later
//! writes to the pair are no longer interlocked, and whatever reads one must wait for it.

use rewave_isa::{Flags, Format, Inst, Opcode, Reg, depctr};

use super::dataflow::{self, Debts};
use super::dependencies::{bits, leaves};
use super::{Block, Item, Padding, immediate};

const VCC: u128 = 3 << Reg::VCC.first;
const EVEN: u128 = u128::MAX / 3;

/// Sets of SGPRs and `vcc`, a bit each.
#[derive(Clone, Copy, Default, PartialEq)]
struct Writes {
    /// The pairs that vector arithmetic may have read.
    exposed: u128,
    by_scalar: u128,
    by_vector: u128,
}

impl Debts for Writes {
    fn join(&mut self, other: &Writes) -> bool {
        let before = *self;
        self.exposed |= other.exposed;
        self.by_scalar |= other.by_scalar;
        self.by_vector |= other.by_vector;
        *self != before
    }
}

pub(super) fn settle(is_kernel: bool, blocks: &[Block], padding: &mut [Vec<Padding>]) {
    let unknown = Writes { exposed: u128::MAX, ..Writes::default() };
    let on_entry = if is_kernel { Writes::default() } else { unknown };
    dataflow::solve(blocks, padding, on_entry, |writes, items, padding| {
        writes.wait(padding.depctr);
        let inst = items[0].inst();
        padding.depctr &= match (&items[0], inst) {
            (Item::Branch(opcode, _), _) => writes.needed(implied(*opcode), false),
            (_, Some(inst)) if leaves(inst) => writes.needed(u128::MAX, true),
            (_, Some(inst)) => match inst.opcode.format() {
                format if format.is_salu() => writes.needed(read_by(inst), false),
                format if format.is_valu() => writes.needed(read_by(inst), true),
                _ => depctr::NONE,
            },
            _ => depctr::NONE,
        };
        writes.wait(padding.depctr);
        match inst {
            Some(inst) if inst.opcode.is(Flags::CALL) => *writes = unknown,
            Some(inst) => writes.issue(inst),
            None => {}
        }
    });
}

fn implied(opcode: Opcode) -> u128 {
    if opcode.is(Flags::READS_VCC) { VCC } else { 0 }
}

/// The halves of `vcc` count as one.
fn set_of(regs: impl Iterator<Item = Reg>) -> u128 {
    let set = regs.filter(|reg| reg.is_scalar()).fold(0, |set, reg| set | bits(reg));
    if set & VCC == 0 { set } else { set | VCC }
}

fn read_by(inst: &Inst) -> u128 {
    set_of(inst.read()) | implied(inst.opcode)
}

impl Writes {
    /// The operand of the `s_wait_alu` that lets these registers be read.
    fn needed(&self, read: u128, is_vector: bool) -> u16 {
        let by_vector = if is_vector { self.by_vector } else { 0 };
        [
            (self.by_scalar, depctr::SA_SDST),
            (by_vector & !VCC, depctr::VA_SDST),
            (by_vector & VCC, depctr::VA_VCC),
        ]
        .into_iter()
        .filter(|(written, _)| written & read != 0)
        .fold(depctr::NONE, |fields, (_, field)| fields & field)
    }

    fn wait(&mut self, fields: u16) {
        let covers = |field: u16| fields & depctr::NONE & !field == 0;
        if covers(depctr::SA_SDST) {
            self.by_scalar = 0;
        }
        if covers(depctr::VA_SDST) {
            self.by_vector &= VCC;
        }
        if covers(depctr::VA_VCC) {
            self.by_vector &= !VCC;
        }
    }

    fn issue(&mut self, inst: &Inst) {
        let format = inst.opcode.format();
        if inst.opcode == Opcode::s_waitcnt_depctr {
            self.wait(immediate(inst));
        } else if format == Format::Smem || format.is_buffer() {
            // These wait for every write by themselves.
            (self.by_scalar, self.by_vector) = (0, 0);
        } else if format.is_valu() {
            let read = read_by(inst);
            self.exposed |= ((read | read >> 1) & EVEN) * 3;
            self.by_vector |= set_of(inst.written()) & self.exposed;
        } else if format.is_salu() {
            // Scalar arithmetic does wait for vector results: all those in SGPRs, or that in `vcc`.
            let read = read_by(inst) & self.exposed;
            for (group, field) in [(!VCC, depctr::VA_SDST), (VCC, depctr::VA_VCC)] {
                self.wait(if read & group != 0 { field } else { depctr::NONE });
            }
            self.by_scalar |= set_of(inst.written()) & self.exposed;
        }
    }
}

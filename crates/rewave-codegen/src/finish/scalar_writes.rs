//! GFX12's SGPR hazards. Once vector arithmetic has read either register of an aligned pair, later
//! writes to the pair are no longer interlocked, and whatever reads one must wait for it.

use rewave_isa::{Flags, Format, Inst, Opcode, Reg, depctr};

use super::{
    dataflow::{self, Lattice},
    dependencies::sgpr_bits,
    item::{Block, Item, immediate, leaves_function},
    padding::Padding,
};

const VCC: u128 = 3 << Reg::VCC.first;
/// The first register of every pair.
const EVEN: u128 = u128::MAX / 3;

/// Sets of SGPRs and `vcc`, a bit each.
#[derive(Clone, Copy, Default, PartialEq)]
struct Writes {
    /// The pairs that vector arithmetic may have read.
    exposed: u128,
    /// The exposed registers that have been written since the last wait, by each unit.
    by_scalar: u128,
    by_vector: u128,
}

impl Lattice for Writes {
    fn join(&mut self, other: &Writes) -> bool {
        let before = *self;
        self.exposed |= other.exposed;
        self.by_scalar |= other.by_scalar;
        self.by_vector |= other.by_vector;
        *self != before
    }
}

pub(super) fn insert(is_kernel: bool, blocks: &[Block], padding: &mut [Vec<Padding>]) {
    // Another function may have read anything, but has waited for its own writes.
    let unknown = Writes { exposed: u128::MAX, ..Writes::default() };
    let on_entry = if is_kernel { Writes::default() } else { unknown };
    dataflow::solve(blocks, padding, on_entry, |writes, items, padding| {
        // A wait that is there already may be enough.
        writes.wait(padding.depctr);
        padding.depctr &= writes.needed_before(&items[0]);
        writes.wait(padding.depctr);
        match items[0].inst() {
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
    let set = regs.filter(|reg| reg.is_scalar()).fold(0, |set, reg| set | sgpr_bits(reg));
    if set & VCC == 0 { set } else { set | VCC }
}

fn read_by(inst: &Inst) -> u128 {
    set_of(inst.read()) | implied(inst.opcode)
}

/// The operand of the `s_wait_alu` that waits for vector arithmetic to write these registers.
fn vector_results(registers: u128) -> u16 {
    let mut fields = depctr::NONE;
    if registers & !VCC != 0 {
        fields &= depctr::VA_SDST;
    }
    if registers & VCC != 0 {
        fields &= depctr::VA_VCC;
    }
    fields
}

impl Writes {
    fn needed_before(&self, item: &Item) -> u16 {
        if let Item::Branch(opcode, _) = *item {
            return self.needed(implied(opcode), false);
        }
        let Some(inst) = item.inst() else { return depctr::NONE };
        match inst.opcode.format() {
            _ if leaves_function(inst) => self.needed(u128::MAX, true),
            format if format.is_salu() => self.needed(read_by(inst), false),
            format if format.is_valu() => self.needed(read_by(inst), true),
            _ => depctr::NONE,
        }
    }

    /// The operand of the `s_wait_alu` that lets these registers be read.
    fn needed(&self, read: u128, is_vector: bool) -> u16 {
        let mut fields = depctr::NONE;
        if self.by_scalar & read != 0 {
            fields &= depctr::SA_SDST;
        }
        if is_vector {
            fields &= vector_results(self.by_vector & read);
        }
        fields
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
            self.by_scalar = 0;
            self.by_vector = 0;
        } else if format.is_valu() {
            let read = read_by(inst);
            let pairs = (read | read >> 1) & EVEN;
            self.exposed |= pairs | pairs << 1;
            self.by_vector |= set_of(inst.written()) & self.exposed;
        } else if format.is_salu() {
            // Scalar arithmetic does wait for vector results: all those in SGPRs, or that in `vcc`.
            self.wait(vector_results(read_by(inst) & self.exposed));
            self.by_scalar |= set_of(inst.written()) & self.exposed;
        }
    }
}

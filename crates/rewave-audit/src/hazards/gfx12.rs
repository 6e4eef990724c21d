//! The hazards of RDNA 4.

use rewave_isa::{Flags, Format, Opcode, Reg};

use super::depctr::Depctr;
use crate::{
    class::Class as C,
    code::Code,
    dataflow::{State, solve},
    finding::Finding,
    op::{Op, Part},
    rule::Hazard::*,
};

/// A bit for each aligned pair of SGPRs that a VALU may have read. Writes to those are no longer
/// interlocked.
#[derive(Clone, Default)]
struct Exposed(u64);

impl Exposed {
    const ALL: Exposed = Exposed(u64::MAX);

    fn bit(reg: Reg) -> u64 {
        1 << (reg.first / 2)
    }
}

impl State for Exposed {
    fn join(&mut self, other: &Exposed) -> bool {
        let is_new = other.0 & !self.0 != 0;
        self.0 |= other.0;
        is_new
    }
}

/// SGPRs, and the whole of VCC for either half.
fn affected(parts: &[Part]) -> impl Iterator<Item = Reg> {
    let regs =
        parts.iter().map(|part| if part.reg.overlaps(Reg::VCC) { Reg::VCC } else { part.reg });
    regs.filter(|&reg| reg.is_sgpr() || reg == Reg::VCC)
}

pub(super) fn sgpr_writes(code: &Code<'_>, findings: &mut Vec<Finding>) {
    let entry = if code.is_callee() { Exposed::ALL } else { Exposed::default() };
    for (writer, reg) in
        solve(code, entry, |exposed, op, writes| note_exposed_writes(code, exposed, op, writes))
    {
        check_uses(code, &code.ops[writer], reg, findings);
    }
}

/// Whether a run of `ds_nop` that clears the record ends here. It takes one for every eight lanes.
fn clears_record(code: &Code<'_>, op: &Op<'_>) -> bool {
    let length = code.target.wave_size() as usize / 8;
    let run = code.ops[..=op.index].iter().rev().take(length);
    run.filter(|op| op.opcode() == Opcode::ds_nop).count() == length
}

fn note_exposed_writes(
    code: &Code<'_>,
    exposed: &mut Exposed,
    op: &Op<'_>,
    writes: &mut Vec<(usize, Reg)>,
) {
    match op.opcode() {
        Opcode::ds_nop if clears_record(code, op) => *exposed = Exposed::default(),
        Opcode::s_trap if op.is(C::LEAVES) => *exposed = Exposed::default(),
        // A call takes long enough for its return address.
        _ if op.is(C::LEAVES) => *exposed = Exposed::ALL,
        _ if op.is(C::SALU | C::VALU) => {
            for reg in affected(&op.reads).filter(|_| op.is(C::VALU)) {
                exposed.0 |= Exposed::bit(reg);
            }
            let at_risk = affected(&op.writes).filter(|&reg| exposed.0 & Exposed::bit(reg) != 0);
            writes.extend(at_risk.map(|reg| (op.index, reg)));
        }
        _ => {}
    }
}

fn check_uses(code: &Code<'_>, writer: &Op<'_>, reg: Reg, findings: &mut Vec<Finding>) {
    let counter = Depctr::of_write(writer, reg);
    code.follow(writer, (), |op, ()| {
        let mut reads = affected(&op.reads);
        // An SALU does wait for the VALU's writes, all of them.
        let is_interlocked = op.is(C::SALU)
            && affected(&op.reads).any(|read| Depctr::of_vector_write(read) == counter);
        let format = op.opcode().format();
        let flushes = op.is(C::SMEM) || format.is_buffer() || format == Format::Image;
        if is_interlocked || flushes || counter.is_drained_by(op) {
            return None;
        }
        // The other side of a call or a return cannot know of the write.
        let hands_over = op.opcode().is(Flags::CALL) || code.is_exit(op);
        if hands_over || op.is(C::SALU | C::VALU) && reads.any(|read| read.overlaps(reg)) {
            let cure = format!("s_wait_alu {}", counter.operand());
            findings.push(Finding::between(SgprWrite, writer, op).cured_by(&cure));
            return None;
        }
        let is_replaced = affected(&op.writes).any(|written| written == reg);
        (!is_replaced).then_some(())
    });
}

//! The hazards of RDNA 3. Wait states cure none of them.

use rewave_isa::{Operand, OperandType, Reg, is_inline_constant};

use super::{
    depctr::Depctr,
    pair::{Gap::*, Pair, pair},
};
use crate::{
    class::Class as C,
    code::Code,
    finding::Finding,
    op::{Op, meet},
    rule::Hazard::*,
};

/// RDNA 4 has it too.
pub(super) const WMMA_RESULT: Pair =
    pair(WmmaResult, C::WMMA, C::WMMA, Valus(1)).when(multiplies_result);

pub(super) fn multiplies_result(first: &Op<'_>, second: &Op<'_>) -> bool {
    second.factors().any(|factor| first.writes(factor))
}

/// Memory instructions wait for all vector results.
fn drains_results(op: &Op<'_>) -> bool {
    op.is(C::LANE_MEMORY | C::CACHE) || Depctr::VaVdst.is_drained_by(op)
}

pub(super) fn trans_results(code: &Code<'_>, findings: &mut Vec<Finding>) {
    const MOST_VALUS: u8 = 5;
    const MOST_TRANSCENDENTALS: u8 = 1;
    for first in code.each(C::TRANS) {
        code.follow(first, (0, 0), |op, (valus, transcendentals)| {
            if op.is(C::VALU) && first.feeds(op, Reg::is_vector) {
                findings.push(Finding::between(TransResult, first, op));
                return None;
            }
            let valus = valus + u8::from(op.is(C::VALU));
            let transcendentals = transcendentals + u8::from(op.is(C::TRANS));
            let is_near = valus <= MOST_VALUS && transcendentals <= MOST_TRANSCENDENTALS;
            (is_near && !drains_results(op)).then_some((valus, transcendentals))
        });
    }
}

/// The VALUs since one whose result may be forwarded.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Trail {
    valus: [u32; Trail::LONGEST],
    len: usize,
    /// How many of them came before the first change to EXEC.
    change: Option<usize>,
}

impl Trail {
    /// VALUs between the two writes, and between the second and the read.
    const BETWEEN_WRITES: usize = 2;
    const BEFORE_READ: usize = 4;
    const LONGEST: usize = Trail::BETWEEN_WRITES + 1 + Trail::BEFORE_READ;

    fn then(mut self, op: &Op<'_>) -> Option<Trail> {
        if op.is(C::VALU) {
            *self.valus.get_mut(self.len)? = op.index as u32;
            self.len += 1;
        } else if op.is(C::SALU) && op.writes(Reg::EXEC) {
            self.change.get_or_insert(self.len);
        }
        let can_conflict = self.change.is_some() || self.len <= Trail::BETWEEN_WRITES;
        (can_conflict && !drains_results(op)).then_some(self)
    }

    fn is_split_for(&self, code: &Code<'_>, first: &Op<'_>, reader: &Op<'_>) -> bool {
        let Some(change) = self.change else { return false };
        let since = || self.valus[..self.len].iter().map(|&index| &code.ops[index as usize]);
        let Some(newest) = since().rposition(|it| it.feeds(reader, Reg::is_vector)) else {
            return false;
        };
        let is_near =
            newest <= Trail::BETWEEN_WRITES && self.len - newest <= Trail::BEFORE_READ + 1;
        let mut sources = reader.reads.iter().filter(|part| part.reg.is_vector());
        let reads_first = sources.any(|&source| {
            meet(&[source], &first.writes) && !since().any(|it| meet(&[source], &it.writes))
        });
        newest >= change && is_near && reads_first
    }
}

/// A wide wave runs as two halves, and only one of them may get a forwarded result.
pub(super) fn partial_forwarding(code: &Code<'_>, findings: &mut Vec<Finding>) {
    if code.target.wave_size() != 64 {
        return;
    }
    for first in code.each(C::VALU) {
        code.follow(first, Trail::default(), |op, trail| {
            if op.is(C::VALU) && trail.is_split_for(code, first, op) {
                findings.push(Finding::between(PartialForwarding, first, op));
                return None;
            }
            trail.then(op)
        });
    }
}

/// A wide wave reads the second half of a mask late.
pub(super) fn mask_writes(code: &Code<'_>, findings: &mut Vec<Finding>) {
    if code.target.wave_size() != 64 {
        return;
    }
    for user in code.each(C::TAKES_MASK) {
        let Some(mask) = user.mask().filter(|&it| it.is_sgpr() || it == Reg::VCC) else { continue };
        if user.writes(mask) {
            continue;
        }
        code.follow(user, (), |op, ()| {
            if op.is(C::VALU) && has_scalar_source(op) {
                return None;
            }
            let Some(written) = op.writes.iter().find(|part| part.reg.overlaps(mask)) else {
                return Some(());
            };
            if op.is(C::SALU | C::VALU) {
                check_reads(code, op, written.reg, findings);
            }
            None
        });
    }
}

/// Such a VALU takes the port that the mask was read through.
fn has_scalar_source(op: &Op<'_>) -> bool {
    let types = op.opcode().info().operands.iter().map(|about| about.ty);
    let is_literal = |(operand, ty): (&Operand, OperandType)| match *operand {
        Operand::Const(bits) => !is_inline_constant(bits, ty),
        operand => matches!(operand, Operand::Literal(_)),
    };
    op.reads.iter().any(|part| part.reg.is_scalar())
        || op.inst.operands.iter().zip(types).any(is_literal)
}

fn check_reads(code: &Code<'_>, writer: &Op<'_>, reg: Reg, findings: &mut Vec<Finding>) {
    let counter = Depctr::of_write(writer, reg);
    code.follow(writer, (), |op, ()| {
        if !op.reads(reg) {
            return (!counter.is_drained_by(op)).then_some(());
        }
        let cure = format!("s_waitcnt_depctr {}", counter.operand());
        findings.push(Finding::between(MaskWrite, writer, op).cured_by(&cure));
        None
    });
}

//! The hazards of RDNA 1, of which RDNA 2 keeps one.

use rewave_isa::{Flags, Format, Opcode, Reg};

use super::{
    depctr::Depctr,
    pair::{Gap::*, Pair, pair},
};
use crate::{class::Class as C, code::Code, finding::Finding, op::Op, rule::Hazard::*};

pub(super) const COMMON: &[Pair] =
    &[pair(AtomicToDenormMode, C::FLOAT_ATOMIC, C::DENORM_MODE, WaitStates(3))
        .until(|op| op.is(C::VALU) || waits_for_memory(op))];

pub(super) const RDNA1: &[Pair] = &[
    pair(VmemToScalarWrite, C::LANE_MEMORY, C::SALU.union(C::SMEM), Unbounded)
        .when(overwrites_source_or_exec)
        .until(|op| op.is(C::VALU) || waits_for_all(op) || Depctr::VmVsrc.is_drained_by(op)),
    pair(SmemToVectorWrite, C::SMEM, C::SCALAR_RESULT, Unbounded)
        .when(|load, op| op.feeds(load, Reg::is_scalar))
        .until(settles_scalar_memory),
    pair(ExecReadToCmpx, C::SALU.union(C::LANE_MEMORY), C::EXEC_RESULT, Unbounded)
        .when(|first, _| first.is(C::LANE_MEMORY) || first.reads(Reg::EXEC))
        .until(|op| op.is(C::SCALAR_RESULT) || Depctr::SaSdst.is_drained_by(op)),
    pair(ImageToBuffer, C::LONG_IMAGE, C::VMEM, WaitStates(1))
        .when(|_, op| op.opcode().format().is_buffer() && op.inst.modifiers.offset & 6 != 0),
];

/// RDNA 3 and 4 have it too. The sequencer drops a `v_nop`.
pub(super) const CMPX_TO_PERMLANE: Pair =
    pair(CmpxToPermlane, C::EXEC_RESULT, C::PERMLANE, Unbounded)
        .until(|op| op.is(C::VALU) && op.opcode() != Opcode::v_nop);

/// As in LLVM, the EXEC that `s_and_saveexec` and its kin write does not count.
fn overwrites_source_or_exec(access: &Op<'_>, op: &Op<'_>) -> bool {
    op.inst.written().any(|reg| reg.overlaps(Reg::EXEC) || access.reads(reg))
}

fn waits_for_memory(op: &Op<'_>) -> bool {
    use Opcode::*;
    matches!(
        op.opcode(),
        s_waitcnt | s_waitcnt_vscnt | s_waitcnt_vmcnt | s_waitcnt_expcnt | s_waitcnt_lgkmcnt
    )
}

fn waits_for_all(op: &Op<'_>) -> bool {
    op.opcode() == Opcode::s_waitcnt && op.immediate() == 0
}

/// Scalar arithmetic either breaks the chain, or has had to wait for the load.
fn settles_scalar_memory(op: &Op<'_>) -> bool {
    const LGKMCNT: u16 = 63 << 8;
    match op.opcode() {
        Opcode::s_waitcnt => op.immediate() & LGKMCNT == 0,
        Opcode::s_waitcnt_lgkmcnt => op.immediate() == 0,
        opcode => op.is(C::SALU) && opcode.format() != Format::Sopp && !waits_for_memory(op),
    }
}

pub(super) fn lds_branch_vmem(code: &Code<'_>, findings: &mut Vec<Finding>) {
    if !code.has(C::LDS) {
        return;
    }
    for first in code.each(C::LDS | C::VMEM) {
        let other = if first.is(C::LDS) { C::VMEM } else { C::LDS };
        code.follow(first, false, |op, has_branched| {
            if has_branched && op.is(other) {
                findings.push(Finding::between(LdsBranchVmem, first, op));
            }
            let drains_stores = op.opcode() == Opcode::s_waitcnt_vscnt && op.immediate() == 0;
            let is_settled = drains_stores || op.is(C::LANE_MEMORY | C::CACHE);
            (!is_settled).then_some(has_branched || op.opcode().is(Flags::BRANCH))
        });
    }
}

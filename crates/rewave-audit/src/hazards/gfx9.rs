//! The pairs that Vega and CDNA need wait states between.

use rewave_isa::{Dpp, Erratum, Field, Operand, Reg};

use super::pair::{Gap::*, Pair, pair};
use crate::{
    class::{Class as C, stored},
    op::{Op, meet},
    rule::Hazard::*,
};

/// The id of the hardware register TRAPSTS.
const TRAP_STATUS: u16 = 3;

pub(super) const COMMON: &[Pair] = &[
    pair(SgprToVmem, C::SCALAR_RESULT, C::VECTOR_MEMORY, WaitStates(5))
        .when(|first, second| first.is(C::EXEC_RESULT) || feeds_scalar(first, second)),
    pair(LaneSelect, C::SCALAR_RESULT, C::LANE_ACCESS, WaitStates(4))
        .when(|first, second| first.writes(second.operand(2))),
    pair(DivFmas, C::SCALAR_RESULT, C::DIV_FMAS, WaitStates(4))
        .when(|first, _| first.writes(Reg::VCC)),
    pair(ExecToLanes, C::EXEC_RESULT, C::DPP, WaitStates(5)),
    pair(VgprToLanes, C::VECTOR, C::DPP, WaitStates(2)).when(feeds_dpp),
    // LLVM pads a buffer load to LDS too. AMD's table leaves it out, and so do AMD's own kernels.
    pair(M0, C::SETS_M0, C::TAKES_M0, WaitStates(1))
        .when(|_, op| !(op.opcode().format().is_buffer() && op.is(C::LOAD_TO_LDS))),
    pair(Setreg, C::SETREG, C::SETREG.union(C::GETREG), WaitStates(2))
        .when(|first, second| hardware_register(first) == hardware_register(second)),
    pair(Setreg, C::SETREG, C::RFE, WaitStates(1))
        .when(|first, _| hardware_register(first) == TRAP_STATUS),
    pair(StaleVccz, C::HALF_VCC, C::VCC_BRANCH, Unbounded).until(|op| op.writes(Reg::VCC)),
];

pub(super) const BEFORE_CDNA3: &[Pair] =
    &[pair(StoreData, C::WIDE_STORE, C::VALU, WaitStates(1)).when(overwrites_prompt_data)];

/// There AGPRs are a file apart, which only the matrix core reaches.
pub(super) const CDNA1: &[Pair] = &[
    pair(MfmaSource, C::EXEC_RESULT, C::MFMA.union(C::AGPR_WRITE), WaitStates(4)),
    pair(MfmaSource, C::VALU, C::MFMA.union(C::AGPR_WRITE), WaitStates(2))
        .when(|first, second| first.feeds(second, Reg::is_vgpr)),
    pair(AgprWrite, C::AGPR_WRITE, C::MFMA, WaitStates(1)).when(feeds_vector),
    pair(AgprWrite, C::AGPR_WRITE, C::MFMA.union(C::AGPR_READ), WaitStates(3))
        .when(|first, second| first.writes(second.operand(1)) || first.writes(second.operand(2))),
    pair(MatrixToMemory, C::AGPR_READ, C::LANE_MEMORY, WaitStates(2)).when(feeds_vector),
];

pub(super) const FROM_CDNA2: &[Pair] = &[
    pair(MfmaSource, C::EXEC_RESULT, C::MFMA, WaitStates(4)),
    pair(MfmaSource, C::VALU, C::MFMA, WaitStates(2))
        .when(|first, second| !first.is(C::MFMA) && feeds_vector(first, second)),
    pair(DoubleMfma, C::DOUBLE_MFMA, C::DOUBLE_FMA, WaitStates(2)),
    pair(DotResult, C::DOT, C::VECTOR, WaitStates(3)).when(breaks_dot_chain),
];

pub(super) const FROM_CDNA3: &[Pair] = &[
    pair(SgprToValu, C::SCALAR_RESULT, C::VALU, WaitStates(2)).when(feeds_constant),
    pair(SgprToMask, C::SCALAR_RESULT, C::TAKES_MASK, WaitStates(2))
        .when(|first, op| !op.is(C::DIV_FMAS) && first.writes(op.mask())),
    pair(ExecToLanes, C::EXEC_RESULT, C::LANE_ACCESS, WaitStates(4)),
    pair(VgprToLanes, C::VALU, C::READ_LANE, WaitStates(1)).when(feeds_vector),
    pair(TransResult, C::TRANS, C::VALU, WaitStates(1))
        .when(|first, second| !second.is(C::TRANS) && feeds_vector(first, second)),
    pair(PartialWrite, C::PARTIAL_WRITE, C::VALU, WaitStates(1)).when(uses_vector_result),
    pair(StoreData, C::WIDE_STORE, C::VALU, WaitStates(2)).when(overwrites_prompt_data),
    pair(StoreData, C::WIDE_STORE, C::VALU, WaitStates(1))
        .when(|store, op| has_offset_register(store) && op.writes(stored(store.inst)))
        .reported_as(Erratum::BufferStoreData),
];

pub(super) const CDNA4: &[Pair] = &[
    pair(ExecToLanes, C::EXEC_RESULT, C::PERMLANE, WaitStates(4)),
    pair(VgprToLanes, C::VALU, C::PERMLANE, WaitStates(2)).when(feeds_vector),
];

fn feeds_scalar(first: &Op<'_>, second: &Op<'_>) -> bool {
    first.feeds(second, Reg::is_scalar)
}

/// As the same value for every lane, and not as a mask.
fn feeds_constant(first: &Op<'_>, second: &Op<'_>) -> bool {
    let sources = second.inst.sources().iter().zip(second.opcode().info().sources());
    let constants = sources.filter(|(_, about)| about.field != Field::MaskSrc);
    constants
        .filter_map(|(operand, _)| operand.reg())
        .any(|reg| reg.is_scalar() && first.writes(reg))
}

/// Only the first source crosses lanes. The destination counts where a lane may keep its old value.
fn feeds_dpp(first: &Op<'_>, second: &Op<'_>) -> bool {
    const LAST_QUAD_PERM: u16 = 0xff;
    let dpp = second.inst.modifiers.dpp;
    let has_every_source =
        dpp.bound_ctrl || dpp.ctrl <= LAST_QUAD_PERM || Dpp::ROW_NEWBCAST.contains(&dpp.ctrl);
    let writes_every_lane = has_every_source && dpp.row_mask & dpp.bank_mask == 0xf;
    let kept = second.operand(0).filter(|reg| reg.is_vector() && !writes_every_lane);
    first.writes(second.field(Field::Src0).and_then(Operand::reg)) || first.writes(kept)
}

fn feeds_vector(first: &Op<'_>, second: &Op<'_>) -> bool {
    first.feeds(second, Reg::is_vector)
}

/// Reads or overwrites it.
fn uses_vector_result(first: &Op<'_>, second: &Op<'_>) -> bool {
    let mut results = first.writes.iter().filter(|part| part.reg.is_vector());
    results.any(|&result| meet(&[result], &second.reads) || meet(&[result], &second.writes))
}

/// Only the same opcode may accumulate on a dot product at once.
fn breaks_dot_chain(dot: &Op<'_>, op: &Op<'_>) -> bool {
    if dot.opcode() != op.opcode() {
        return uses_vector_result(dot, op);
    }
    dot.writes(op.operand(1)) || dot.writes(op.operand(2))
}

/// A buffer store with an SGPR offset issues a cycle later than the others.
fn overwrites_prompt_data(store: &Op<'_>, op: &Op<'_>) -> bool {
    !has_offset_register(store) && op.writes(stored(store.inst))
}

fn has_offset_register(store: &Op<'_>) -> bool {
    matches!(store.field(Field::Soffset), Some(Operand::Reg(_)))
}

fn hardware_register(op: &Op<'_>) -> u16 {
    op.immediate() & 63
}

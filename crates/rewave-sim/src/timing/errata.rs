//! The errata that an instruction meets all by itself. Those between two instructions are with the
//! hazards, and those that depend on an address are raised as it is accessed.

use rewave_isa::{Encoding, Erratum, Inst, Opcode, Operand, Reg, Target};

use super::{Concern, immediate};
use crate::usage::Usage;

pub(super) fn met_by(target: Target, inst: &Inst, usage: &Usage) -> Option<Concern> {
    use Opcode::*;
    let modifiers = &inst.modifiers;
    let (erratum, what) = match inst.opcode {
        _ if inst.halves().is_some_and(|halves| share_parity(&halves)) => {
            (Erratum::DualSourceParity, "both halves read VGPRs of one parity in the same place")
        }
        v_pk_add_f32 | v_pk_mul_f32 if modifiers.op_sel & 3 == 2 => {
            (Erratum::PackedF32OpSel, "the low lane takes the high half of only the second source")
        }
        v_pk_fma_f32 if modifiers.op_sel & 6 != 0 => {
            (Erratum::PackedF32OpSel, "the low lane takes the high half of a later source")
        }
        v_cvt_f32_fp8 | v_cvt_f32_bf8 if inst.encoding != Encoding::Sdwa => {
            (Erratum::Fp8Vop1, "an 8-bit float is converted without SDWA")
        }
        v_mad_u64_u32 | v_mad_i64_i32 if overwrites_source(usage) => {
            (Erratum::Mad64Overlap, "a 64-bit multiply-add overwrites one of its sources")
        }
        s_trap if immediate(inst, 0) as u8 == 2 => {
            (Erratum::IgnoredTrap, "a trap does nothing, and no abort message follows it")
        }
        s_clause if immediate(inst, 0) & 63 >= 32 => {
            (Erratum::LongClause, "a clause has more than 32 instructions")
        }
        opcode
            if opcode.name().starts_with("scratch_")
                && modifiers.offset < 0
                && usage.reads.iter().any(|reg| reg.is_sgpr()) =>
        {
            (Erratum::NegativeScratchOffset, "a scratch access adds a negative constant to an SGPR")
        }
        _ => return None,
    };
    target.has_erratum(erratum).then(|| Concern::erratum(erratum, what))
}

fn share_parity([first, second]: &[Inst; 2]) -> bool {
    let parity = |operand: &Operand| Some(operand.reg().filter(|it| it.is_vgpr())?.index() % 2);
    let places = first.operands[1..].iter().zip(&second.operands[1..]);
    places.take(2).any(|(a, b)| parity(a).is_some() && parity(a) == parity(b))
}

/// LLVM lets the result overlap the addend's upper half when only the lower one matters.
fn overwrites_source(usage: &Usage) -> bool {
    usage.reads.iter().any(|read| read.dword(0).overlaps(usage.writes[0]))
}

/// A register that the wave must have, or a 64-bit shift reads the wrong amount.
pub(super) fn shift_neighbour(target: Target, inst: &Inst) -> Option<Reg> {
    use Opcode::*;
    if !matches!(inst.opcode, v_lshlrev_b64 | v_lshrrev_b64 | v_ashrrev_i64)
        || !target.has_erratum(Erratum::Shift64Amount)
    {
        return None;
    }
    let amount = inst.operands[1].reg()?;
    let ends_block = amount.is_vgpr() && amount.index() % 8 == 7;
    ends_block.then(|| amount.dword(1))
}

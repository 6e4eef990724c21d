//! Issues two neighbouring vector instructions as one, where the target has that and their registers
//! allow it.

use rewave_isa::{Encoding, Erratum, Format, Inst, Opcode, Operand, Target, encode, shrink};

/// The two as one, if they can be.
pub(super) fn pair(target: Target, first: &Inst, second: &Inst) -> Option<Inst> {
    // The encoding leaves out the low bit of the second destination, as the opposite of the first's.
    if parity(first)? == parity(second)? || first.feeds(second) || second.feeds(first) {
        return None;
    }
    let mut halves = [first.clone(), second.clone()];
    for half in &mut halves {
        shrink(target, half);
    }
    join(target, &mut halves).or_else(|| {
        // Each place reads each bank of VGPRs once, so the other order of sources may do.
        let is_commuted = halves.iter_mut().any(commute);
        if is_commuted { join(target, &mut halves) } else { None }
    })
}

/// Swaps the sources if they are both VGPRs and their order does not matter. Says whether it did.
fn commute(inst: &mut Inst) -> bool {
    use Opcode::*;
    let commutes =
        matches!(inst.opcode, v_mul_f32 | v_add_f32 | v_fmac_f32 | v_add_u32 | v_and_b32);
    let is_vgpr = |operand: &Operand| operand.reg().is_some_and(|reg| reg.is_vgpr());
    let can_swap = commutes && inst.sources().iter().all(is_vgpr);
    if can_swap {
        inst.operands.swap(1, 2);
    }
    can_swap
}

fn join(target: Target, halves: &mut [Inst; 2]) -> Option<Inst> {
    if sources_clash(target, halves) {
        return None;
    }
    let joined = |halves: &[Inst; 2]| Inst::dual(halves).filter(|it| encode(target, it).is_ok());
    joined(halves).or_else(|| {
        // Some operations can only be the second half.
        halves.reverse();
        joined(halves)
    })
}

/// That of the destination, if the instruction might be half of a pair.
fn parity(inst: &Inst) -> Option<u16> {
    let may_be_short = matches!(inst.opcode.format(), Format::Vop1 | Format::Vop2 | Format::Vop3);
    if !may_be_short || matches!(inst.encoding, Encoding::Dual(_)) {
        return None;
    }
    Some(inst.operands.first()?.reg()?.first % 2)
}

/// Whether two sources in the same place rule out a pair that could be encoded.
fn sources_clash(target: Target, [first, second]: &[Inst; 2]) -> bool {
    let are_moves = [first, second].iter().all(|half| half.opcode == Opcode::v_mov_b32);
    let clash = |(a, b): (&Operand, &Operand)| match (a.reg(), b.reg()) {
        (Some(a), Some(b)) if a.is_vgpr() && b.is_vgpr() => {
            if target.has_erratum(Erratum::DualSourceParity) {
                a.index() % 2 == b.index() % 2
            } else {
                // GFX12 can read one VGPR for both, but LLVM 22's assembler would refuse our text.
                a == b && !are_moves
            }
        }
        _ => false,
    };
    first.sources().iter().zip(second.sources()).any(clash)
}

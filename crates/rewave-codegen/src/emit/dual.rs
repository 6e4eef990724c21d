//! Issues two vector instructions as one, where the target has that and their registers allow it.

use rewave_isa::{Encoding, Erratum, Inst, Opcode, Operand, Target, encode, shrink};

use super::reorder::can_pass;
use crate::finish::Item;

pub(super) struct Pairing {
    /// The index of the earlier instruction.
    pub(super) partner: usize,
    pub(super) both: Inst,
    /// Whether the pair takes the place of the earlier instruction, rather than that of the later.
    pub(super) is_early: bool,
}

/// The nearest partner for the last item, of those that can be brought together with it.
pub(super) fn find(target: Target, items: &[Item]) -> Option<Pairing> {
    let (Item::Inst(second), earlier) = items.split_last()? else { return None };
    let own_parity = parity_as_half(second)?;
    earlier.iter().enumerate().rev().find_map(|(partner, item)| {
        let Item::Inst(first) = item else { return None };
        // The encoding leaves out the low bit of the second destination, as the opposite of the first's.
        if parity_as_half(first)? == own_parity || !may_fit(target, first, second) {
            return None;
        }
        let passes = |inst| earlier[partner + 1..].iter().all(|item| can_pass(inst, item));
        // Going down makes nothing wait longer for a load.
        let is_early = !passes(first);
        if is_early && !passes(second) {
            return None;
        }
        Some(Pairing { partner, both: pair(target, first, second)?, is_early })
    })
}

/// A quick test that the first two sources lie in other banks, in one of their orders.
fn may_fit(target: Target, first: &Inst, second: &Inst) -> bool {
    let banks = if target.has_erratum(Erratum::DualSourceParity) { 2 } else { 4 };
    let bank = |inst: &Inst, index: usize| {
        Some(inst.operands.get(index)?.reg().filter(|reg| reg.is_vgpr())?.index() % banks)
    };
    let clash = |a, b| bank(first, a).is_some() && bank(first, a) == bank(second, b);
    let are_moves = [first, second].iter().all(|half| half.opcode == Opcode::v_mov_b32);
    are_moves || !(clash(1, 1) || clash(2, 2)) || !(clash(1, 2) || clash(2, 1))
}

/// The two as one, if they can be.
fn pair(target: Target, first: &Inst, second: &Inst) -> Option<Inst> {
    if first.feeds(second) || second.feeds(first) {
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
fn parity_as_half(inst: &Inst) -> Option<u16> {
    use Opcode::*;
    let is_arithmetic = matches!(inst.opcode, v_fma_f32 | v_fmac_f32 | v_fmaak_f32 | v_fmamk_f32)
        || matches!(
            inst.opcode,
            v_mul_f32 | v_mul_legacy_f32 | v_add_f32 | v_sub_f32 | v_subrev_f32
        )
        || matches!(inst.opcode, v_min_f32 | v_max_f32 | v_dot2c_f32_f16 | v_add_u32);
    let moves_bits = matches!(inst.opcode, v_mov_b32 | v_cndmask_b32 | v_lshlrev_b32 | v_and_b32);
    if !(is_arithmetic || moves_bits) || !matches!(inst.encoding, Encoding::Base | Encoding::E64) {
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

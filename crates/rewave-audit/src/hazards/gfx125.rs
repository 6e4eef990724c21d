//! On gfx1250, transcendentals and matrix products run beside the VALUs that follow them.

use rewave_isa::Flags;

use super::{
    gfx11::multiplies_result,
    pair::{Gap::*, Pair, pair},
};
use crate::{
    class::Class as C,
    code::Code,
    finding::Finding,
    op::{Op, meet},
    rule::Hazard::*,
};

pub(super) const TRANS: &[Pair] = &[
    pair(TransResult, C::TRANS, C::VALU, Valus(1))
        .when(|first, second| !second.is(C::TRANS) && first.feeds(second, |_| true)),
    pair(TransSource, C::TRANS, C::VALU, Valus(1))
        .when(|first, second| !second.is(C::TRANS) && meet(&first.reads, &second.writes)),
];

/// The VALUs that issue while a product runs. Where releases of LLVM differ, the fewest.
fn shadow(wmma: &Op<'_>) -> u8 {
    const FP4: u8 = 4;
    let name = wmma.opcode().name();
    let modifiers = &wmma.inst.modifiers;
    let has_only_fp4 = wmma.opcode().has_formats() && [modifiers.cbsz, modifiers.blgp] == [FP4; 2];
    let dense = match () {
        _ if name.ends_with("x4_f32") => 0,
        _ if name.ends_with("_iu8") => 8,
        _ if has_only_fp4 || name.ends_with("_f4") => 1,
        _ if name.contains("x64_") && name.ends_with('8') => 1,
        _ => 4,
    };
    if wmma.opcode().is(Flags::TIED) { dense / 2 } else { dense }
}

pub(super) fn products(code: &Code<'_>, findings: &mut Vec<Finding>) {
    for wmma in code.each(C::WMMA) {
        let shadow = shadow(wmma);
        code.follow(wmma, 0, |op, valus| {
            let (rule, needed) = match op.is(C::WMMA) {
                true if multiplies_result(wmma, op) => (WmmaResult, shadow + 1),
                false if op.is(C::VALU) && disturbs(wmma, op) => (WmmaOperand, shadow),
                _ => (WmmaOperand, 0),
            };
            if valus < needed {
                findings.push(Finding::between(rule, wmma, op).with_valus(valus, needed));
                return None;
            }
            Some(valus + u8::from(op.is(C::VALU))).filter(|&valus| valus <= shadow)
        });
    }
}

fn disturbs(wmma: &Op<'_>, op: &Op<'_>) -> bool {
    meet(&wmma.writes, &op.reads)
        || meet(&wmma.writes, &op.writes)
        || wmma.factors().any(|factor| op.writes(factor))
}

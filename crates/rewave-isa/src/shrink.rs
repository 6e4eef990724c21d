//! Choosing an instruction's shortest encoding.

use crate::constant::{is_inline_constant, narrow};
use crate::{Encoding, Field, Format, Inst, Opcode, Operand, OperandType, Reg, Target};

/// Rewrites an instruction into the shortest one with the same effect. That is also the form with
/// room for a literal, if there is one. An [`Operand::Literal`] stays a literal.
pub fn shrink(target: Target, inst: &mut Inst) {
    let info = inst.opcode.info();
    let may_shrink = inst.encoding == Encoding::E64
        || matches!(
            info.format,
            Format::Sop1 | Format::Sop2 | Format::Sopc | Format::Vop1 | Format::Vop3
        );
    if !may_shrink || inst.operands.len() != info.operands.len() || !inst.modifiers.is_none() {
        return;
    }
    match inst.opcode {
        Opcode::s_mov_b32 | Opcode::v_mov_b32 => shrink_move(inst),
        Opcode::s_add_i32 => shrink_update(inst, Opcode::s_addk_i32),
        Opcode::s_mul_i32 => shrink_update(inst, Opcode::s_mulk_i32),
        Opcode::v_fma_f32 => shrink_fma(target, inst, Opcode::v_fmac_f32),
        Opcode::v_fma_f64 => shrink_fma(target, inst, Opcode::v_fmac_f64),
        _ if info.format == Format::Sopc && target.forms(Opcode::s_cmpk_eq_i32).is_some() => {
            shrink_compare(inst)
        }
        _ => {}
    }
    if inst.encoding == Encoding::E64 {
        shrink_e64(target, inst);
    }
}

/// Whether an instruction with no modifiers, a literal as this source and VGPRs as the others
/// shrinks to a short encoding, whichever registers it is given.
pub(crate) fn shrinks_around_literal(target: Target, opcode: Opcode, source: usize) -> bool {
    if opcode == Opcode::v_fma_f32 {
        return target.forms(Opcode::v_fmaak_f32).is_some();
    }
    let info = opcode.info();
    let short = if source == 0 { Some(opcode) } else { info.commuted };
    // A mask would have to be `vcc`, and the register of a half below 128.
    matches!(info.format, Format::Vop1 | Format::Vop2)
        && info.operands.iter().all(|it| !matches!(it.field, Field::MaskDst | Field::MaskSrc))
        && target.half_mask(opcode) == 0
        && short.is_some_and(|short| has_short_encoding(target, short))
}

fn has_short_encoding(target: Target, opcode: Opcode) -> bool {
    target.forms(opcode).is_some_and(|forms| forms.has(Encoding::Base))
}

fn is_vgpr(operand: Operand) -> bool {
    operand.reg().is_some_and(Reg::is_vgpr)
}

/// A scalar register that the seven bits of a destination field can name.
fn is_writable(operand: Operand) -> bool {
    operand.reg().is_some_and(|reg| reg.first < Reg::SHARED_BASE.first)
}

/// The value of a 32-bit constant that is not inline.
fn literal(operand: Operand) -> Option<u32> {
    match operand {
        Operand::Const(bits) if !is_inline_constant(bits, OperandType::B32) => {
            narrow(bits, 32).map(|bits| bits as u32)
        }
        _ => None,
    }
}

fn signed_short(value: u32) -> Option<Operand> {
    i16::try_from(value as i32).ok().map(|short| Operand::Const(u64::from(short as u16)))
}

fn shrink_move(inst: &mut Inst) {
    let Some(value) = literal(inst.operands[1])
        .filter(|_| matches!(inst.encoding, Encoding::Base | Encoding::E64))
    else {
        return;
    };
    let inline = |value: u32| {
        is_inline_constant(value.into(), OperandType::B32).then_some(Operand::Const(value.into()))
    };
    let choices = match inst.opcode {
        // `s_not_b32` would write SCC.
        Opcode::s_mov_b32 => [
            (Opcode::s_movk_i32, signed_short(value)),
            (Opcode::s_brev_b32, inline(value.reverse_bits())),
        ],
        _ => [
            (Opcode::v_not_b32, inline(!value)),
            (Opcode::v_bfrev_b32, inline(value.reverse_bits())),
        ],
    };
    if let Some((opcode, Some(source))) = choices.into_iter().find(|(_, source)| source.is_some()) {
        (inst.opcode, inst.operands[1]) = (opcode, source);
    }
}

fn shrink_update(inst: &mut Inst, short: Opcode) {
    let [dst, a, b] = inst.operands[..] else { return };
    let other = if a == dst {
        b
    } else if b == dst {
        a
    } else {
        return;
    };
    if let Some(constant) = literal(other).and_then(signed_short) {
        *inst = Inst::new(short, [dst, constant]);
    }
}

fn shrink_compare(inst: &mut Inst) {
    use Opcode::*;
    let (opcode, register, value) = match (&inst.operands[..], inst.opcode.info().commuted) {
        (&[a, b], _) if is_writable(a) => (inst.opcode, a, literal(b)),
        (&[a, b], Some(twin)) if is_writable(b) => (twin, b, literal(a)),
        _ => return,
    };
    let Some(value) = value else { return };
    let (signed, unsigned) = match opcode {
        s_cmp_eq_i32 | s_cmp_eq_u32 => (Some(s_cmpk_eq_i32), Some(s_cmpk_eq_u32)),
        s_cmp_lg_i32 | s_cmp_lg_u32 => (Some(s_cmpk_lg_i32), Some(s_cmpk_lg_u32)),
        s_cmp_gt_i32 => (Some(s_cmpk_gt_i32), None),
        s_cmp_ge_i32 => (Some(s_cmpk_ge_i32), None),
        s_cmp_lt_i32 => (Some(s_cmpk_lt_i32), None),
        s_cmp_le_i32 => (Some(s_cmpk_le_i32), None),
        s_cmp_gt_u32 => (None, Some(s_cmpk_gt_u32)),
        s_cmp_ge_u32 => (None, Some(s_cmpk_ge_u32)),
        s_cmp_lt_u32 => (None, Some(s_cmpk_lt_u32)),
        s_cmp_le_u32 => (None, Some(s_cmpk_le_u32)),
        _ => return,
    };
    let unsigned_short = (value <= 0xffff).then_some(Operand::Const(value.into()));
    if let Some((short, constant)) =
        signed.zip(signed_short(value)).or(unsigned.zip(unsigned_short))
    {
        *inst = Inst::new(short, [register, constant]);
    }
}

fn shrink_fma(target: Target, inst: &mut Inst, accumulate: Opcode) {
    let [dst, a, b, c] = inst.operands[..] else { return };
    let (a, b) = if is_vgpr(b) { (a, b) } else { (b, a) };
    let takes_constant =
        inst.opcode == Opcode::v_fma_f32 && target.forms(Opcode::v_fmaak_f32).is_some();
    if !is_vgpr(b) {
        return;
    }
    if c == dst && target.forms(accumulate).is_some() {
        *inst = Inst::new(accumulate, [dst, a, b]);
    } else if takes_constant && literal(c).is_some() {
        *inst = Inst::new(Opcode::v_fmaak_f32, [dst, a, b, c]);
    } else if takes_constant && literal(a).is_some() && is_vgpr(c) {
        *inst = Inst::new(Opcode::v_fmamk_f32, [dst, b, a, c]);
    }
}

fn shrink_e64(target: Target, inst: &mut Inst) {
    let info = inst.opcode.info();
    let has_short = |opcode| has_short_encoding(target, opcode);
    if !has_short(inst.opcode) {
        return;
    }
    let mask = || if target.implies_exec(inst.opcode) { target.exec() } else { target.vcc() };
    let halves = target.half_mask(inst.opcode);
    let mut second_source = None;
    for (index, (operand, about)) in inst.operands.iter().zip(info.operands).enumerate() {
        match about.field {
            Field::MaskDst | Field::MaskSrc if operand.reg() != Some(mask()) => return,
            // A short encoding spends the top bit of the register's number on the half.
            _ if halves != 0
                && halves & info.op_sel_of(index) != 0
                && operand.reg().is_some_and(|reg| reg.is_vgpr() && reg.index() >= 128) =>
            {
                return;
            }
            Field::Src1 if !is_vgpr(*operand) => second_source = Some(index),
            _ => {}
        }
    }
    if let Some(index) = second_source {
        match info.commuted {
            Some(twin) if is_vgpr(inst.operands[index - 1]) && has_short(twin) => {
                inst.opcode = twin;
                inst.operands.swap(index - 1, index);
            }
            _ => return,
        }
    }
    inst.encoding = Encoding::Base;
}

//! What fits an instruction's fields and still means nothing, or nothing reliable, to the hardware.

use super::EncodeError;
use super::layout::Shape;
use crate::target::{Family, Features};
use crate::{
    Dpp, Encoding, Field, Flags, Format, Forms, Inst, Modifiers, Omod, Opcode, Operand, Reg, Sdwa,
    Target, is_inline_constant,
};

pub(super) fn modifiers_apply(shape: Shape, inst: &Inst) -> bool {
    let Shape { target, forms, .. } = shape;
    let (info, m) = (inst.opcode.info(), &inst.modifiers);
    match info.format {
        _ if m.sc1 && target.family() == Family::Gfx11 && inst.opcode.is(Flags::ATOMIC) => false,
        // Only these of GFX12's hints have a name.
        _ if m.temporal_hint() == 7
            && target.family() == Family::Gfx12
            && inst.opcode.is(Flags::LOAD) =>
        {
            false
        }
        _ if m.sc1 && target.family() == Family::Gfx12 && inst.opcode.is(Flags::ATOMIC) => {
            !m.sc0 && m.scope >= 2
        }
        Format::Smem => !m.sc0 || inst.opcode.is(Flags::LOAD | Flags::STORE | Flags::ATOMIC),
        // Only the synchronisation instructions remain of the global data share.
        Format::Ds => {
            m.gds == inst.opcode.is(Flags::GWS) && (inst.opcode != Opcode::ds_nop || m.offset == 0)
        }
        Format::Mubuf if info.operands.is_empty() => {
            target.has(Features::SCOPED_CACHE_POLICY)
                && *m == Modifiers { sc0: m.sc0, sc1: m.sc1, ..Modifiers::default() }
        }
        Format::Mubuf if m.lds && info.operands[0].dwords > 1 => {
            target.forms(Opcode::global_load_lds_dwordx4).is_some()
        }
        Format::Vop3p if inst.opcode.has_formats() => m.abid == 0,
        format if format.is_valu() => {
            let signs_apply =
                (m.neg | m.neg_hi) & !forms.neg_mask() == 0 && m.abs & !forms.abs_mask() == 0;
            let is_integer_product = inst.opcode.is(Flags::WMMA) && forms.contains(Forms::CLAMP);
            signs_apply
                && (m.neg_hi == 0 || !is_integer_product || target.family() == Family::Gfx11)
                && vector_modifiers_apply(target, inst, forms)
                && (!inst.encoding.is_dpp() || m.dpp.is_valid(target))
        }
        _ => true,
    }
}

fn vector_modifiers_apply(target: Target, inst: &Inst, forms: Forms) -> bool {
    let (info, m) = (inst.opcode.info(), &inst.modifiers);
    let omod_applies = m.omod == Omod::None || forms.contains(Forms::OMOD);
    match inst.encoding {
        Encoding::Sdwa => {
            let only_selects_sources =
                m.sdwa == Sdwa { src_sel: m.sdwa.src_sel, ..Sdwa::default() };
            m.sdwa.sext & forms.neg_mask() == 0
                && (m.omod == Omod::None || info.operands[0].ty.is_float())
                && (only_selects_sources
                    || inst.opcode.has_dst_sel()
                    || info.format == Format::Vopc)
        }
        Encoding::Dpp => {
            let is_wide = info.operands.iter().any(|operand| {
                matches!(operand.field, Field::Vdst | Field::Src0) && operand.dwords > 1
            });
            !is_wide || Dpp::ROW_NEWBCAST.contains(&m.dpp.ctrl)
        }
        _ => {
            let mask = |bits: &[u8]| bits.iter().fold(0, |mask, bit| mask | 1 << bit);
            let selectable = match forms.half_mask() {
                _ if let Some((_, bits)) = target.selector(inst.opcode) => mask(bits),
                0 if forms.contains(Forms::OP_SEL) || inst.opcode.permutes_rows() => {
                    mask(inst.opcode.op_sel_bits())
                }
                halves => halves,
            };
            m.op_sel & !selectable == 0
                && (!m.clamp || forms.contains(Forms::CLAMP))
                && (m.blgp == 0 || !inst.opcode.is(Flags::TIED))
                && omod_applies
        }
    }
}

#[inline(always)]
pub(super) fn operand_applies(shape: Shape, inst: &Inst, index: usize) -> bool {
    shape.target.family() == Family::Gfx9 || rdna_operand_applies(shape, inst, index)
}

fn rdna_operand_applies(shape: Shape, inst: &Inst, index: usize) -> bool {
    use Opcode::*;
    let half = shape.forms.half_mask() & inst.opcode.info().op_sel_of(index);
    let operand = inst.operands[index];
    match (inst.opcode, operand) {
        _ if inst.modifiers.op_sel & half != 0 => operand.reg().is_some_and(|reg| {
            reg.is_vgpr() || shape.format == Format::Vop3 && inst.opcode != v_cndmask_b16
        }),
        (
            s_waitcnt_vscnt | s_waitcnt_vmcnt | s_waitcnt_expcnt | s_waitcnt_lgkmcnt,
            Operand::Reg(reg),
        ) => reg.is_null(),
        (s_barrier_signal | s_barrier_signal_isfirst, Operand::Reg(reg)) => reg == Reg::M0,
        (_, Operand::Reg(reg)) if index == 0 && inst.opcode.is(Flags::TRANS) => {
            !reg.overlaps(Reg::EXEC)
        }
        // The amount has become a 16-bit operand.
        (v_alignbit_b32 | v_alignbyte_b32, Operand::Const(bits)) if half != 0 => bits < 0x8000,
        (v_alignbit_b32 | v_alignbyte_b32, Operand::Literal(bits)) if half != 0 => bits < 0x8000,
        (v_cmp_class_f16 | v_cmpx_class_f16, Operand::Const(bits)) if index == 2 => {
            bits < 0x400 || matches!(bits as i32, -16..0)
        }
        (v_cmp_class_f16 | v_cmpx_class_f16, Operand::Literal(bits)) if index == 2 => bits < 0x400,
        // Here an inline constant fills both halves, unlike anywhere else.
        (v_pk_fmac_f16, Operand::Literal(_)) => false,
        (v_pk_fmac_f16, Operand::Const(bits)) => bits == 0,
        _ => true,
    }
}

pub(super) fn check_vector_sources(
    target: Target,
    inst: &Inst,
    has_literal: bool,
) -> Result<(), EncodeError> {
    let sources = inst.sources();
    if inst.opcode.is(Flags::MFMA)
        && let (Some(result), Some(accumulator)) = (inst.operands[0].reg(), sources[2].reg())
        && !inst.opcode.is(Flags::TIED)
        && result.dwords > 4
        && result != accumulator
        && result.overlaps(accumulator)
    {
        return Err(EncodeError::PartialOverlap(3));
    }
    if inst.encoding == Encoding::E64Dpp
        && (target.family() == Family::Gfx11 || inst.opcode.format() == Format::Vop3p)
        && inst
            .opcode
            .info()
            .position(Field::Src1)
            .is_some_and(|at| !inst.operands[at].reg().is_some_and(Reg::is_vgpr))
    {
        return Err(EncodeError::WrongKind(inst.definitions().len() + 1));
    }
    let needs_vgpr = match inst.opcode {
        Opcode::v_cvt_scalef32_sr_pk_fp4_f32 => Some(1),
        Opcode::v_dot4_f32_fp8_fp8
        | Opcode::v_dot4_f32_fp8_bf8
        | Opcode::v_dot4_f32_bf8_fp8
        | Opcode::v_dot4_f32_bf8_bf8 => inst.encoding.is_dpp().then_some(3),
        _ => None,
    };
    if let Some(at) = needs_vgpr.filter(|&at| !inst.operands[at].reg().is_some_and(Reg::is_vgpr)) {
        return Err(EncodeError::WrongKind(at));
    }
    let reads_vcc = inst.opcode.is(Flags::READS_VCC);
    // A literal takes a place on the bus for each width at which it is read.
    let is_literal_of = |wide: bool| {
        sources.iter().zip(inst.opcode.info().sources()).any(|(source, about)| {
            (about.ty.bits() == 64) == wide
                && matches!(*source, Operand::Const(bits) if !is_inline_constant(bits, about.ty))
        })
    };
    let is_read_twice = has_literal && is_literal_of(true) && is_literal_of(false);
    let mut reads = u32::from(has_literal) + u32::from(is_read_twice) + u32::from(reads_vcc);
    for (index, source) in sources.iter().enumerate() {
        if let Operand::Reg(reg) = *source
            && reg.is_scalar()
        {
            let is_free = reg.is_null()
                || reads_vcc && reg == target.vcc()
                || inst.opcode == Opcode::v_writelane_b32 && index == 1 && reg == Reg::M0;
            reads += u32::from(!is_free && !sources[..index].contains(source));
        }
    }
    let is_wide_shift = matches!(
        inst.opcode,
        Opcode::v_lshlrev_b64 | Opcode::v_lshrrev_b64 | Opcode::v_ashrrev_i64
    );
    if reads > if is_wide_shift { 1 } else { target.limits().constant_bus } {
        Err(EncodeError::ConstantBus)
    } else {
        Ok(())
    }
}

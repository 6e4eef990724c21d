//! What fits an instruction's fields and still means nothing, or nothing reliable, to the hardware.

use super::EncodeError;
use super::bus::ConstantBus;
use super::layout::Shape;
use crate::target::{Family, Features};
use crate::{
    Accepts, Dpp, Encoding, Extra, Field, Flags, Format, Forms, Inst, Modifiers, Omod, Opcode,
    Operand, OperandInfo, Reg, Sdwa, Target, is_inline_constant,
};

pub(super) fn modifiers_apply(shape: Shape, inst: &Inst) -> bool {
    let Shape { target, forms, .. } = shape;
    let info = inst.opcode.info();
    let m = &inst.modifiers;
    match info.format {
        // No load has a hint with this number.
        _ if m.temporal_hint() == 7
            && target.has_temporal_hints()
            && inst.opcode.is(Flags::LOAD) =>
        {
            false
        }
        _ if m.sc0 && !target.returns_from(inst.opcode) => false,
        _ if m.extras.has(Extra::ScaleOffset) && !scales_offset(target, inst) => false,
        _ if m.extras.has(Extra::Nv) && !target.has(Features::SCALED_OFFSETS) => false,
        Format::Global if info.operands.is_empty() => {
            *m == Modifiers { scope: m.scope, ..Modifiers::default() }
        }
        _ if m.sc1 && !target.has(Features::THIRD_CACHE_BIT) => false,
        _ if m.sc1 && inst.opcode.is(Flags::ATOMIC) => match target.family() {
            Family::Gfx9 => true,
            // The bit is `dlc`, which atomics lack.
            Family::Gfx10 | Family::Gfx11 => false,
            // The bit asks for a cascade, which returns nothing and needs the device's scope.
            Family::Gfx12 => !m.sc0 && m.scope >= 2,
        },
        Format::Smem => {
            m.temporal_hint() | m.scope == 0
                || inst.opcode.is(Flags::LOAD | Flags::STORE | Flags::ATOMIC)
        }
        Format::Ds => {
            use Opcode::*;
            let is_local = matches!(inst.opcode, ds_nop | ds_permute_b32 | ds_bpermute_b32);
            let has_choice = target.has(Features::GDS) && !is_local;
            let gds_applies = if inst.opcode.is(Flags::GWS) { m.gds } else { has_choice || !m.gds };
            gds_applies && (inst.opcode != ds_nop || m.offset == 0)
        }
        Format::Mubuf if info.operands.is_empty() => {
            target.has(Features::SCOPED_CACHE_POLICY)
                && *m == Modifiers { sc0: m.sc0, sc1: m.sc1, ..Modifiers::default() }
        }
        Format::Mubuf if m.lds && info.operands[0].dwords > 1 => {
            target.forms(Opcode::global_load_lds_dwordx4).is_some()
        }
        Format::Mubuf if m.extras.has(Extra::Tfe) => !m.lds && inst.opcode.is(Flags::LOAD),
        Format::Image => image_modifiers_apply(inst),
        // The attribute is no source, and has no halves.
        Format::Vop3 if inst.opcode == Opcode::v_interp_p2_f16 && m.op_sel & 2 != 0 => false,
        Format::Vop3p if inst.opcode.has_formats() => m.abid == 0 && (m.neg | m.neg_hi) & 3 == 0,
        format if format.is_valu() => {
            let signs_apply =
                (m.neg | m.neg_hi) & !forms.neg_mask() == 0 && m.abs & !forms.abs_mask() == 0;
            let is_integer_product = inst.opcode.is(Flags::WMMA) && forms.contains(Forms::CLAMP);
            signs_apply
                && (m.neg_hi == 0 || !is_integer_product || target.integer_wmma_takes_neg_hi())
                && vector_modifiers_apply(target, inst, forms)
                && (!inst.encoding.is_dpp() || m.dpp.is_valid(target))
        }
        _ => true,
    }
}

fn image_modifiers_apply(inst: &Inst) -> bool {
    let m = &inst.modifiers;
    let name = inst.opcode.name();
    let has = |extra| m.extras.has(extra);
    let channels = m.extras.get(Extra::Dmask);
    if inst.opcode.traces_ray() {
        let has_policy = m.temporal_hint() | m.scope != 0;
        return !has_policy
            && ![Extra::Dim, Extra::D16, Extra::Tfe, Extra::Lwe].into_iter().any(has);
    }
    let converts =
        !inst.opcode.is(Flags::ATOMIC) && !name.contains("_pck") && !name.contains("_get_");
    let channels_apply = match name {
        _ if name.contains("gather4") => channels.count_ones() == 1,
        _ if name.contains("cmpswap") => matches!(channels, 3 | 15),
        _ if inst.opcode.is(Flags::ATOMIC) => matches!(channels, 1 | 3),
        _ => true,
    };
    channels_apply && (converts || !has(Extra::D16))
}

/// Whether an access has an offset in a register that the hardware can multiply by its size.
fn scales_offset(target: Target, inst: &Inst) -> bool {
    let info = inst.opcode.info();
    let has = |field| info.position(field).is_some_and(|at| inst.operands[at] != Operand::Off);
    let has_offset = match info.format {
        Format::Smem => info.operands[1].dwords == 2 && inst.opcode.is(Flags::LOAD),
        Format::Scratch => has(Field::Addr),
        _ => has(Field::Addr) && has(Field::Saddr),
    };
    has_offset && target.has(Features::SCALED_OFFSETS)
}

/// Whether it runs on the unit for 64-bit arithmetic, which has few patterns of DPP.
fn runs_on_wide_unit(opcode: Opcode) -> bool {
    use Opcode::*;
    let is_wide = |it: &OperandInfo| matches!(it.field, Field::Vdst | Field::Src0) && it.dwords > 1;
    matches!(opcode, v_mul_lo_u32 | v_mul_hi_u32 | v_mul_hi_i32 | v_mad_u32)
        || opcode.info().operands.iter().any(is_wide)
}

fn vector_modifiers_apply(target: Target, inst: &Inst, forms: Forms) -> bool {
    let info = inst.opcode.info();
    let m = &inst.modifiers;
    let omod_applies = m.omod == Omod::None || forms.contains(Forms::OMOD);
    let is_wide = inst.encoding.is_dpp() && runs_on_wide_unit(inst.opcode);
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
        Encoding::Dpp | Encoding::E64Dpp if is_wide && !Dpp::ROW_NEWBCAST.contains(&m.dpp.ctrl) => {
            false
        }
        Encoding::Dpp => true,
        _ => {
            let mask = |bits: &[u8]| bits.iter().fold(0, |mask, bit| mask | 1 << bit);
            let selectable = match forms.half_mask() {
                _ if let Some((_, bits)) = target.selector(inst.opcode) => {
                    mask(bits) | forms.half_mask()
                }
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
    match shape.family {
        _ if inst.operands[index].reg().is_some_and(|reg| reg.first == Reg::LDS_DIRECT.first) => {
            reads_lds_directly(shape, index)
        }
        Family::Gfx9 => true,
        Family::Gfx10 | Family::Gfx11 | Family::Gfx12 => rdna_operand_applies(shape, inst, index),
    }
}

/// Only the first source of vector arithmetic can, and not where the sources change places.
#[cold]
fn reads_lds_directly(shape: Shape, index: usize) -> bool {
    let operand = shape.opcode.info().operands[index];
    shape.format.is_valu()
        && (operand.field, operand.dwords) == (Field::Src0, 1)
        && shape.encoding != Encoding::Sdwa
        && !shape.opcode.name().contains("rev_")
}

fn rdna_operand_applies(shape: Shape, inst: &Inst, index: usize) -> bool {
    use Opcode::*;
    let half = shape.forms.half_mask() & inst.opcode.info().op_sel_of(index);
    let operand = inst.operands[index];
    match (inst.opcode, operand) {
        _ if inst.modifiers.op_sel & half != 0 => operand.reg().is_some_and(|reg| {
            // Only `op_sel` can name the half of a scalar, and a selector takes its place.
            let has_op_sel =
                shape.format == Format::Vop3 && shape.target.selector(inst.opcode).is_none();
            reg.is_vgpr() || has_op_sel && inst.opcode != v_cndmask_b16
        }),
        (
            s_waitcnt_vscnt | s_waitcnt_vmcnt | s_waitcnt_expcnt | s_waitcnt_lgkmcnt,
            Operand::Reg(reg),
        ) => reg.is_null(),
        (opcode, Operand::Reg(reg))
            if names_barrier(opcode) && index + 1 == inst.operands.len() =>
        {
            reg == Reg::M0
        }
        (_, Operand::Reg(reg)) if index == 0 && inst.opcode.is(Flags::TRANS) => {
            !reg.overlaps(Reg::EXEC)
        }
        (_, Operand::Const(bits)) => rdna_constant_applies(shape, index, bits),
        (v_pk_fmac_f16, Operand::Literal(_)) => false,
        (v_cmp_class_f16 | v_cmpx_class_f16, Operand::Literal(bits)) if index == 2 => bits < 0x400,
        (_, Operand::Literal(bits)) => rdna_constant_applies(shape, index, bits.into()),
        _ => true,
    }
}

/// Whether [`operand_applies`] may refuse a numbered SGPR.
pub(super) fn takes_only_special_registers(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, s_waitcnt_vscnt | s_waitcnt_vmcnt | s_waitcnt_expcnt | s_waitcnt_lgkmcnt)
        || names_barrier(opcode)
}

fn names_barrier(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, s_barrier_signal | s_barrier_signal_isfirst | s_barrier_init | s_barrier_join)
        || matches!(opcode, s_get_barrier_state | s_wakeup_barrier)
}

/// Whether the operand with this index can be a constant with these bits, if it can be any.
pub(super) fn constant_applies(shape: Shape, index: usize, bits: u64) -> bool {
    match shape.family {
        Family::Gfx9 => true,
        Family::Gfx10 | Family::Gfx11 | Family::Gfx12 => rdna_constant_applies(shape, index, bits),
    }
}

fn rdna_constant_applies(shape: Shape, index: usize, bits: u64) -> bool {
    use Opcode::*;
    let is_half = || shape.forms.half_mask() & shape.opcode.info().op_sel_of(index) != 0;
    match shape.opcode {
        // The amount has become a 16-bit operand.
        v_alignbit_b32 | v_alignbyte_b32 if is_half() => bits < 0x8000,
        v_cmp_class_f16 | v_cmpx_class_f16 if index == 2 => {
            bits < 0x400 || matches!(bits as i32, -16..0)
        }
        s_buffer_prefetch_data if index == 1 => bits < 1 << 23,
        // Here an inline constant fills both halves, unlike anywhere else.
        v_pk_fmac_f16 if shape.target.has(Features::REGISTER_HALVES) => bits == 0,
        _ => true,
    }
}

/// What the source that is the operand with this index may be.
pub(super) fn accepts_source(shape: Shape, index: usize) -> Accepts {
    let operand = &shape.opcode.info().operands[index];
    if needs_vgpr(shape, operand.field) { Accepts::VGPR } else { shape.accepts(operand) }
}

/// Whether a source must be a VGPR, though the opcode accepts others in general.
#[inline]
fn needs_vgpr(shape: Shape, field: Field) -> bool {
    use Opcode::*;
    let Shape { target, opcode, encoding, .. } = shape;
    match (opcode, field) {
        (v_cvt_scalef32_sr_pk_fp4_f32, Field::Src0) => true,
        (_, Field::Src1) if encoding == Encoding::Base => {
            matches!(shape.format, Format::Vop2 | Format::Vopc)
        }
        _ if encoding != Encoding::E64Dpp => false,
        (_, Field::Src1) => {
            !target.has(Features::SCALAR_DPP_SOURCE) || opcode.format() == Format::Vop3p
        }
        (
            v_dot4_f32_fp8_fp8 | v_dot4_f32_fp8_bf8 | v_dot4_f32_bf8_fp8 | v_dot4_f32_bf8_bf8,
            Field::Src2,
        ) => true,
        _ => false,
    }
}

pub(super) fn check_vector_sources(
    shape: Shape,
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
    let info = inst.opcode.info();
    let mut bus = ConstantBus::new(shape.target, inst.opcode);
    let mut fits = true;
    for (index, (&source, about)) in sources.iter().zip(info.sources()).enumerate() {
        if source.reg().is_some_and(Reg::is_vgpr) {
            continue;
        }
        if needs_vgpr(shape, about.field) {
            return Err(EncodeError::WrongKind(usize::from(info.definitions) + index));
        }
        fits &= match source {
            Operand::Reg(reg) if reg.is_scalar() => {
                let is_free = reg.is_null()
                    || inst.opcode.is(Flags::READS_VCC) && reg == shape.target.vcc()
                    || inst.opcode == Opcode::v_writelane_b32 && index == 1 && reg == Reg::M0;
                is_free || bus.read_register(reg)
            }
            Operand::Const(bits) if has_literal => {
                let is_inline = about.field != Field::Imm32 && is_inline_constant(bits, about.ty);
                is_inline || bus.read_literal(about.ty)
            }
            Operand::Literal(_) | Operand::WideLiteral(_) => bus.read_literal(about.ty),
            _ => true,
        };
    }
    if fits { Ok(()) } else { Err(EncodeError::ConstantBus) }
}

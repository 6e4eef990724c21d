//! One instruction of every form that a target has, from which the checks of encodings start.

use anyhow::Result;
use fastrand::Rng;
use rewave_isa::target::Features;
use rewave_isa::{
    Accepts, Dpp, Encoding, Extra, Field, Flags, Format, Inst, Opcode, Operand, OperandInfo,
    OperandType, Reg, Target, VgprList, encode, parse,
};

use crate::processors;

pub(super) fn of(target: Target, random: &mut Rng) -> Result<Vec<Inst>> {
    use Encoding::*;
    let mut forms = Vec::new();
    for opcode in processors::opcodes_to_check(target, random) {
        for encoding in [Base, E64, Sdwa, Dpp, E64Dpp] {
            if target.forms(opcode).is_some_and(|forms| forms.has(encoding)) {
                forms.push(plain(target, opcode, encoding));
            }
        }
    }
    let with_dpp8 = |inst: &Inst| {
        let mut inst = inst.clone();
        inst.modifiers.dpp = rewave_isa::Dpp { lanes: Some([1, 2, 3]), ..Default::default() };
        encode(target, &inst).is_ok().then_some(inst)
    };
    forms.extend(forms.iter().filter_map(with_dpp8).collect::<Vec<_>>());
    for text in duals(target) {
        forms.push(parse(target, &text)?.inst);
    }
    Ok(forms)
}

fn duals(target: Target) -> Vec<String> {
    if !target.has_dual_issue() || target.wave_size() != 32 {
        return Vec::new();
    }
    let mut firsts = vec![
        "fmac_f32 v0, v4, v5",
        "mov_b32 v0, v4",
        "cndmask_b32 v0, v4, v5",
        "mul_dx9_zero_f32 v0, v4, v5",
    ];
    let mut seconds = vec!["mov_b32 v1, s0", "add_nc_u32 v1, 7, v3"];
    let literals =
        ["add_nc_u32 v1, 0x99, v3", "fmamk_f32 v1, v2, 0x99, v3", "fmaak_f32 v1, v2, v3, 0x99"];
    let pairs = |firsts: &[&str], seconds: &[&str]| -> Vec<String> {
        let with =
            |first| seconds.iter().map(move |second| format!("v_dual_{first} :: v_dual_{second}"));
        firsts.iter().flat_map(with).collect()
    };
    let with_literals = pairs(&firsts, &literals);
    if target.has(Features::LONG_DUALS) {
        firsts.extend([
            "fma_f32 v0, -v4, v5, v6",
            "fma_f64 v[8:9], v[4:5], v[4:5], -v[4:5]",
            "cndmask_b32 v0, v4, v5, s9",
        ]);
        seconds.extend([
            "bitop2_b32 v1, v2, v3 bitop3:9",
            "max_i32 v1, v2, v3",
            "fma_f32 v1, v2, -v3, v7",
        ]);
    } else {
        seconds.extend(["dot2acc_f32_f16 v1, v2, v3", "dot2acc_f32_bf16 v1, v2, v3"]);
    }
    [with_literals, pairs(&firsts, &seconds)].concat()
}

/// The form with a different register in each place.
fn plain(target: Target, opcode: Opcode, encoding: Encoding) -> Inst {
    let operands = opcode.info().operands.iter().zip(1..);
    let operands = operands.map(|(operand, place)| plain_operand(target, opcode, operand, place));
    let mut inst = Inst { encoding, ..Inst::new(opcode, operands) };
    if encoding.is_dpp() {
        inst.modifiers.dpp.ctrl = *Dpp::ROW_NEWBCAST.start();
        if !inst.modifiers.dpp.is_valid(target) {
            inst.modifiers.dpp.ctrl = 0;
        }
    }
    inst.modifiers.gds = opcode.is(Flags::GWS);
    if opcode.format() == Format::Image { with_image_widths(target, inst) } else { inst }
}

fn plain_operand(target: Target, opcode: Opcode, operand: &OperandInfo, place: u16) -> Operand {
    match operand.field {
        Field::MaskDst if opcode.is(Flags::WRITES_EXEC) && target.cmpx_writes_only_exec() => {
            target.exec().into()
        }
        Field::MaskDst | Field::MaskSrc => target.vcc().into(),
        Field::Saddr if operand.accepts.contains(Accepts::OFF) => Operand::Off,
        Field::Sdst if opcode.name().starts_with("s_waitcnt") => Reg::null(1).into(),
        Field::Src0 if opcode.name().contains("_barrier") => Reg::M0.into(),
        Field::Addr if opcode.format().is_buffer() => Operand::Off,
        Field::Src1 if opcode == Opcode::v_writelane_b32 => Operand::Const(1),
        Field::Imm32 if operand.ty == OperandType::F64 => Operand::WideLiteral(0x4008 << 48),
        Field::Vdst | Field::Src2
            if opcode.is(Flags::MFMA) && !target.has(Features::INTERCHANGEABLE_AGPRS) =>
        {
            Reg::agpr(32 * place, operand.dwords).into()
        }
        Field::Vdst if !target.returns_from(opcode) => Operand::Off,
        _ if operand.accepts.contains(Accepts::VGPR) => Reg::vgpr(
            if opcode.format() == Format::Vop3p || operand.dwords > 16 { 32 } else { 16 } * place,
            target.operand_dwords(opcode, operand),
        )
        .into(),
        _ if operand.accepts.contains(Accepts::AGPR) => {
            Reg::agpr(32 * place, operand.dwords).into()
        }
        _ if operand.accepts.contains(Accepts::SCALAR) => {
            Reg::sgpr(16 * place, operand.dwords).into()
        }
        _ => Operand::Const(1),
    }
}

/// With the narrowest data and address that it takes.
fn with_image_widths(target: Target, mut inst: Inst) -> Inst {
    let channels = if inst.opcode.name().contains("cmpswap") { 3 } else { 1 };
    inst.modifiers.extras.set(Extra::Dmask, channels * u8::from(!inst.opcode.traces_ray()));
    if inst.opcode == Opcode::image_msaa_load {
        inst.modifiers.extras.set(Extra::Dim, 6);
    }
    let address = Reg::vgpr(32, inst.image_address_dwords(target));
    inst.operands[0] = Reg::vgpr(16, inst.image_data_dwords(target)).into();
    inst.operands[1] = address.into();
    if encode(target, &inst).is_err() {
        inst.operands[1] =
            VgprList::from_tuples([address]).map_or(Operand::Off, Operand::Scattered);
    }
    inst
}

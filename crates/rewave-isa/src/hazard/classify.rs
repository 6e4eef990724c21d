//! Which hazards an instruction leaves, and how it uses each register.

use arrayvec::ArrayVec;

use super::{Cause, Hazard, Product, Uses};
use crate::{
    Encoding, Field, Flags, Format, Inst, MAX_OPERANDS, Opcode, Operand, OperandType, Reg,
    SdwaSelect,
};

/// Each operand, and up to three implicit uses.
pub type Touches = ArrayVec<(Reg, Uses), { MAX_OPERANDS + 3 }>;

/// State that is no register borrows numbers that no register has.
const MATRIX_UNIT: Reg = Reg::new(191, 1);
const FIRST_HARDWARE_REGISTER: u16 = 192;
const MODE: Reg = Reg::new(FIRST_HARDWARE_REGISTER + 1, 1);
const TRAP_STATUS: Reg = Reg::new(FIRST_HARDWARE_REGISTER + 3, 1);

fn hardware_register(inst: &Inst) -> Option<Reg> {
    match inst.operands.get(inst.opcode.info().position(Field::Imm16)?)? {
        Operand::Const(bits) => Some(Reg::new(FIRST_HARDWARE_REGISTER + (bits & 63) as u16, 1)),
        _ => None,
    }
}

/// The register that a matrix operation or a dot product adds to.
fn accumulator_index(inst: &Inst) -> usize {
    if inst.opcode.is(Flags::TIED) { 0 } else { 3 }
}

fn writes_part(inst: &Inst) -> bool {
    let m = &inst.modifiers;
    match inst.opcode {
        Opcode::v_fma_mixlo_f16 | Opcode::v_fma_mixhi_f16 => true,
        Opcode::v_cvt_sr_fp8_f32 | Opcode::v_cvt_sr_bf8_f32 => m.op_sel >> 2 != 0,
        Opcode::v_cvt_scalef32_sr_fp8_f32
        | Opcode::v_cvt_scalef32_sr_fp8_f16
        | Opcode::v_cvt_scalef32_sr_fp8_bf16
        | Opcode::v_cvt_scalef32_sr_bf8_f32
        | Opcode::v_cvt_scalef32_sr_bf8_f16
        | Opcode::v_cvt_scalef32_sr_bf8_bf16 => m.op_sel >> 2 != 0,
        opcode
            if opcode.is(Flags::TIED)
                && opcode.format() == Format::Vop3
                && opcode.name().contains("pk_fp4_") =>
        {
            true
        }
        Opcode::v_accvgpr_read_b32 | Opcode::v_accvgpr_write_b32 => false,
        // These write the whole register, but LLVM 22 pads after them, so that is what has been run most.
        opcode if opcode.format() == Format::Vop3p => m.op_sel_hi & 1 != 0 || opcode.is(Flags::DOT),
        _ => m.op_sel & 8 != 0 || m.sdwa.dst_sel != SdwaSelect::Dword,
    }
}

fn agpr_move(opcode: Opcode) -> Option<Cause> {
    match opcode {
        Opcode::v_accvgpr_write_b32 => Some(Cause::AgprWrite),
        Opcode::v_accvgpr_read_b32 => Some(Cause::AgprRead),
        _ => None,
    }
}

fn is_float_atomic(opcode: Opcode) -> bool {
    opcode.is(Flags::ATOMIC) && opcode.name().contains("_f")
}

pub fn hazards_left_by(inst: &Inst, mut leave: impl FnMut(Hazard)) {
    let mut leave = |cause, reg| leave(Hazard { cause, reg });
    let opcode = inst.opcode;
    let format = inst.opcode.format();
    if opcode.is(Flags::MFMA) {
        inst.written().for_each(|reg| leave(Cause::MatrixWrite(Product::of(inst)), reg));
        if let Some(Operand::Reg(reg)) = inst.operands.get(accumulator_index(inst)) {
            leave(Cause::MatrixAccumulator(opcode), *reg);
        }
        if opcode.info().operands[0].ty == OperandType::F64 {
            leave(Cause::DoubleMatrixIssue, MATRIX_UNIT);
        }
    } else if format.is_valu() {
        for reg in inst.written() {
            if reg.is_scalar() {
                leave(Cause::ValuScalarWrite, reg);
                continue;
            }
            leave(
                if opcode.is(Flags::DOT) {
                    Cause::DotWrite(opcode)
                } else {
                    Cause::ValuVectorWrite
                },
                reg,
            );
            if opcode.is(Flags::TRANS) {
                leave(Cause::TransWrite, reg);
            }
            if writes_part(inst) {
                leave(Cause::PartialWrite, reg);
            }
            if let Some(cause) = agpr_move(opcode) {
                leave(cause, reg);
                leave(Cause::AgprMoveIssue, MATRIX_UNIT);
            }
        }
        if opcode.is(Flags::WRITES_EXEC) {
            leave(Cause::ValuScalarWrite, Reg::EXEC);
        }
    } else if format.is_salu() {
        if opcode.is(Flags::WRITES_M0) || inst.written().any(|reg| reg == Reg::M0) {
            leave(Cause::SaluM0Write, Reg::M0);
        }
        if matches!(opcode, Opcode::s_setreg_b32 | Opcode::s_setreg_imm32_b32) {
            hardware_register(inst)
                .into_iter()
                .for_each(|reg| leave(Cause::HardwareRegisterWrite, reg));
        }
    } else if format != Format::Smem {
        inst.written().for_each(|reg| leave(Cause::LoadVectorWrite, reg));
        if format.is_vmem() && is_float_atomic(opcode) {
            leave(Cause::FloatAtomic, MODE);
        }
        if format.is_vmem() && opcode.is(Flags::STORE | Flags::ATOMIC) {
            let data = opcode
                .info()
                .position(Field::Data0)
                .and_then(|index| inst.operands.get(index)?.reg());
            let is_delayed =
                format.is_buffer() && matches!(inst.operands.last(), Some(Operand::Reg(_)));
            if let Some(data) = data.filter(|data| data.dwords > 2) {
                leave(
                    if is_delayed { Cause::DelayedStoreData } else { Cause::WideStoreData },
                    data,
                );
            }
        }
    }
}

/// At least the uses that [`touches`] finds, at a fraction of its cost.
#[inline]
pub fn possible_uses(inst: &Inst) -> Uses {
    use Opcode::*;
    match inst.opcode {
        v_readlane_b32
        | v_readfirstlane_b32
        | v_writelane_b32
        | v_permlane16_swap_b32
        | v_permlane32_swap_b32
        | v_fma_f64
        | v_fmac_f64
        | v_accvgpr_write_b32
        | s_denorm_mode
        | s_getreg_b32
        | s_setreg_b32
        | s_setreg_imm32_b32
        | s_rfe_b64
        | s_rfe_restore_b64 => Uses::all(),
        opcode if opcode.is(Flags::MFMA | Flags::DOT | Flags::READS_VCC | Flags::READS_M0) => {
            Uses::all()
        }
        opcode if opcode.format().is_salu() => Uses::empty(),
        opcode if opcode.format().is_valu() && !inst.encoding.is_dpp() => {
            let reads = Uses::VALU_READ | Uses::NON_TRANS_READ | Uses::PLAIN_READ;
            reads | Uses::VALU_WRITE | Uses::PLAIN_WRITE
        }
        _ => Uses::all(),
    }
}

/// The uses that some hazard may care about.
pub fn touches(inst: &Inst) -> Touches {
    let mut touches = Touches::new();
    let opcode = inst.opcode;
    let format = inst.opcode.format();
    if format.is_valu() {
        vector_touches(inst, &mut touches);
    } else if format.is_vmem() || format == Format::Ds {
        let scalar = if format == Format::Ds { Uses::empty() } else { Uses::VMEM_SCALAR };
        touches.extend(
            inst.read().map(|reg| (reg, if reg.is_scalar() { scalar } else { Uses::MEMORY_READ })),
        );
        touches.extend(inst.written().map(|reg| (reg, Uses::LOAD_WRITE)));
        touches.push((Reg::EXEC, scalar));
        touches.push((MATRIX_UNIT, Uses::MEMORY_ISSUE));
    } else if matches!(
        opcode,
        Opcode::s_getreg_b32 | Opcode::s_setreg_b32 | Opcode::s_setreg_imm32_b32
    ) {
        touches.extend(hardware_register(inst).map(|reg| (reg, Uses::HARDWARE_REGISTER)));
    } else if matches!(opcode, Opcode::s_rfe_b64 | Opcode::s_rfe_restore_b64) {
        touches.push((TRAP_STATUS, Uses::RETURN_FROM_TRAP));
    } else if opcode == Opcode::s_denorm_mode {
        touches.push((MODE, Uses::DENORMAL_MODE));
    }
    if opcode.is(Flags::READS_M0) || inst.modifiers.lds || inst.modifiers.gds {
        touches.push((
            Reg::M0,
            if format.is_vmem() { Uses::MESSAGE_M0 | Uses::VMEM_SCALAR } else { Uses::MESSAGE_M0 },
        ));
    }
    debug_assert!(touches.iter().all(|&(_, uses)| possible_uses(inst).contains(uses)), "{inst:?}");
    touches
}

fn vector_touches(inst: &Inst, touches: &mut Touches) {
    let opcode = inst.opcode;
    let when = |condition: bool, uses: Uses| if condition { uses } else { Uses::empty() };
    let is_matrix = opcode.is(Flags::MFMA);
    let is_dpp = inst.encoding == Encoding::Dpp;
    let is_lane = matches!(
        opcode,
        Opcode::v_readlane_b32 | Opcode::v_readfirstlane_b32 | Opcode::v_writelane_b32
    );
    let is_swap = matches!(opcode, Opcode::v_permlane16_swap_b32 | Opcode::v_permlane32_swap_b32);
    let fills_agpr = opcode == Opcode::v_accvgpr_write_b32;
    let read = Uses::VALU_READ
        | when(fills_agpr, Uses::AGPR_SOURCE)
        | when(is_swap, Uses::SWAP_READ)
        | when(!opcode.is(Flags::TRANS), Uses::NON_TRANS_READ)
        | when(!is_matrix, Uses::PLAIN_READ);
    let write = Uses::VALU_WRITE | when(!is_matrix, Uses::PLAIN_WRITE);
    let reads_destination = is_dpp || inst.reads_destination();
    let definitions = inst.definitions().len();
    for (index, operand) in inst.operands.iter().enumerate() {
        let Operand::Reg(reg) = *operand else { continue };
        let mut uses = when(index < definitions, write);
        if index >= definitions || reads_destination && reg.is_vector() {
            let accumulates = index == accumulator_index(inst);
            uses |= read
                | when(is_dpp, Uses::DPP_READ)
                | when(is_lane && index == 1, Uses::LANE_READ)
                | when(is_lane && index == 2, Uses::LANE_SELECT)
                | when(accumulates && opcode.is(Flags::DOT), Uses::DOT_ACCUMULATOR)
                | when(
                    is_matrix,
                    if accumulates { Uses::MATRIX_ACCUMULATOR } else { Uses::MATRIX_FACTOR },
                );
        }
        touches.push((reg, uses));
    }
    if is_lane || is_swap || is_dpp || is_matrix || fills_agpr {
        touches.push((
            Reg::EXEC,
            when(is_lane || is_swap, Uses::LANE_EXEC)
                | when(is_dpp, Uses::DPP_EXEC)
                | when(is_matrix, Uses::MATRIX_EXEC)
                | when(fills_agpr, Uses::AGPR_SOURCE),
        ));
    }
    if opcode.is(Flags::READS_VCC) {
        touches.push((Reg::VCC, Uses::DIV_FMAS_VCC));
    }
    if matches!(opcode, Opcode::v_fma_f64 | Opcode::v_fmac_f64) {
        touches.push((MATRIX_UNIT, Uses::DOUBLE_FMA));
    }
}

//! The classes of instructions that the rules speak of.

use std::sync::LazyLock;

use rewave_isa::{Encoding, Field, Flags, Format, Inst, Opcode, Operand, Reg, SdwaSelect};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Class: u64 {
        /// Scalar arithmetic and program control.
        const SALU = 1 << 0;
        /// Vector arithmetic, with lane access and matrix operations.
        const VALU = 1 << 1;
        const SMEM = 1 << 2;
        const LDS = 1 << 3;
        /// Global, scratch, buffer and image accesses.
        const VMEM = 1 << 4;
        /// An access that may go to any memory.
        const FLAT = 1 << 5;
        /// Maintenance of the vector caches.
        const CACHE = 1 << 6;

        const MFMA = 1 << 7;
        const DOUBLE_MFMA = 1 << 8;
        const WMMA = 1 << 9;
        const DOT = 1 << 10;
        const TRANS = 1 << 11;
        const DOUBLE_FMA = 1 << 12;
        const DIV_FMAS = 1 << 13;
        const DPP = 1 << 14;
        const READ_LANE = 1 << 15;
        const WRITE_LANE = 1 << 16;
        const PERMLANE = 1 << 17;
        const AGPR_READ = 1 << 18;
        const AGPR_WRITE = 1 << 19;
        /// Selects or carries in by a lane mask.
        const TAKES_MASK = 1 << 20;
        /// A VALU whose result is moved within its register.
        const PARTIAL_WRITE = 1 << 21;
        /// A VALU that writes an SGPR, VCC or EXEC.
        const SCALAR_RESULT = 1 << 22;
        /// A VALU that writes EXEC.
        const EXEC_RESULT = 1 << 23;

        /// Its data has more than 64 bits, and is read in the cycles after it issues.
        const WIDE_STORE = 1 << 24;
        const SCALAR_STORE = 1 << 25;
        const FLOAT_ATOMIC = 1 << 26;
        const LOAD_TO_LDS = 1 << 27;
        /// An access whose data is the low half of a register.
        const LOW_DATA = 1 << 28;
        const HIGH_DATA = 1 << 29;

        /// An SALU that writes M0.
        const SETS_M0 = 1 << 30;
        /// Reads M0 with no interlock.
        const TAKES_M0 = 1 << 31;
        /// Writes one half of VCC.
        const HALF_VCC = 1 << 32;
        const SETREG = 1 << 33;
        const GETREG = 1 << 34;
        const RFE = 1 << 35;
        const DENORM_MODE = 1 << 36;
        const VCC_BRANCH = 1 << 37;
        const END = 1 << 38;
        /// A call, or a trap that ends the wave. Nothing that is pending before it is so after it.
        const LEAVES = 1 << 39;
        /// Gets an answer from outside the wave, as scalar memory does.
        const MESSAGE = 1 << 40;
        /// An image access whose list of addresses makes it 16 bytes long or more.
        const LONG_IMAGE = 1 << 41;

        const VECTOR_MEMORY = Self::VMEM.bits() | Self::FLAT.bits();
        /// Every access that has an address for each lane.
        const LANE_MEMORY = Self::VECTOR_MEMORY.bits() | Self::LDS.bits();
        const VECTOR = Self::LANE_MEMORY.bits() | Self::VALU.bits();
        const LANE_ACCESS = Self::READ_LANE.bits() | Self::WRITE_LANE.bits();
    }
}

/// The number that makes the HSA trap handler end the dispatch.
const ABORT_TRAP: u64 = 2;

static BY_OPCODE: LazyLock<Box<[Class]>> =
    LazyLock::new(|| Opcode::ALL.iter().map(|&opcode| unit(opcode) | role(opcode)).collect());

impl Class {
    pub(crate) fn of(inst: &Inst) -> Class {
        let mut class = BY_OPCODE[inst.opcode as usize];
        if class.contains(Class::VALU) {
            class.set(Class::DPP, inst.encoding.is_dpp());
            class.set(Class::PARTIAL_WRITE, writes_part(inst));
            if let Encoding::Dual(second) = inst.encoding {
                class |= BY_OPCODE[second as usize];
            }
        } else if class.intersects(Class::LANE_MEMORY) {
            let is_wide = stored(inst).is_some_and(|data| data.dwords > 2);
            class.set(Class::WIDE_STORE, is_wide && !class.contains(Class::LDS));
            class |= when(inst.modifiers.lds, Class::LOAD_TO_LDS | Class::TAKES_M0);
            class |= when(inst.modifiers.gds, Class::TAKES_M0);
            class |= when(inst.operands.iter().any(is_long_list), Class::LONG_IMAGE);
        }
        class | when(aborts(inst), Class::LEAVES)
    }

    /// What an instruction of this class becomes by writing a scalar register.
    pub(crate) fn writing(self, reg: Reg) -> Class {
        let mut class = self | when(reg.dwords == 1 && reg.overlaps(Reg::VCC), Class::HALF_VCC);
        if self.contains(Class::VALU) {
            class |= Class::SCALAR_RESULT | when(reg.overlaps(Reg::EXEC), Class::EXEC_RESULT);
        }
        class | when(self.contains(Class::SALU) && reg == Reg::M0, Class::SETS_M0)
    }
}

pub(crate) fn aborts(inst: &Inst) -> bool {
    inst.opcode == Opcode::s_trap
        && matches!(inst.operands[0], Operand::Const(number) if number & 0xff == ABORT_TRAP)
}

/// The data of a store or an atomic.
pub(crate) fn stored(inst: &Inst) -> Option<Reg> {
    if !inst.opcode.is(Flags::STORE | Flags::ATOMIC) {
        return None;
    }
    inst.operands.get(inst.opcode.info().position(Field::Data0)?)?.reg()
}

/// The first address is in the instruction proper, and a further dword holds four.
fn is_long_list(operand: &Operand) -> bool {
    matches!(operand, Operand::Scattered(_)) && operand.registers().count() > 5
}

fn when(condition: bool, class: Class) -> Class {
    if condition { class } else { Class::empty() }
}

fn unit(opcode: Opcode) -> Class {
    match opcode.format() {
        Format::Smem => Class::SMEM,
        Format::Ds => Class::LDS,
        Format::Flat => Class::FLAT,
        // Their counters are not followed.
        Format::Export | Format::Ldsdir | Format::Tensor => Class::empty(),
        format if format.is_salu() => Class::SALU,
        format if format.is_valu() => Class::VALU,
        _ if opcode.info().operands.is_empty() => Class::CACHE,
        _ => Class::VMEM,
    }
}

fn role(opcode: Opcode) -> Class {
    use Opcode::*;
    let name = opcode.name();
    let unit = unit(opcode);
    let starts = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let ends = |ends: &[&str]| ends.iter().any(|end| name.ends_with(end));
    let is_float = ends(&["_f16", "_bf16", "_f32", "_f64"]) || name.contains("atomic_f");
    let is_narrow = ends(&["_d16", "_d16_x", "_byte", "_short", "_b8", "_b16"]);
    let moves_data = unit.intersects(Class::LANE_MEMORY) && opcode.is(Flags::LOAD | Flags::STORE);
    let is_half = opcode.is(Flags::STORE | Flags::TIED);
    let is_float_atomic = is_float && opcode.is(Flags::ATOMIC);
    let takes_m0 = opcode.is(Flags::READS_M0) && !opcode.is(Flags::WRITES_M0);

    let own = match opcode {
        v_readlane_b32 | v_readfirstlane_b32 => Class::READ_LANE,
        v_writelane_b32 => Class::WRITE_LANE,
        v_accvgpr_read_b32 => Class::AGPR_READ,
        v_accvgpr_write_b32 => Class::AGPR_WRITE,
        v_fma_f64 | v_fmac_f64 => Class::DOUBLE_FMA,
        v_div_fmas_f32 | v_div_fmas_f64 => Class::DIV_FMAS | Class::TAKES_MASK,
        s_setreg_b32 | s_setreg_imm32_b32 => Class::SETREG,
        s_getreg_b32 => Class::GETREG,
        s_rfe_b64 | s_rfe_restore_b64 => Class::RFE,
        s_denorm_mode => Class::DENORM_MODE,
        s_cbranch_vccz | s_cbranch_vccnz => Class::VCC_BRANCH,
        s_sendmsg_rtn_b32 | s_sendmsg_rtn_b64 | s_get_barrier_state => Class::MESSAGE,
        s_endpgm => Class::END,
        _ => Class::empty(),
    };
    own | when(opcode.is(Flags::MFMA), Class::MFMA)
        | when(starts(&["v_mfma_f64"]), Class::DOUBLE_MFMA)
        | when(opcode.is(Flags::WMMA), Class::WMMA)
        | when(opcode.is(Flags::DOT), Class::DOT)
        | when(opcode.is(Flags::TRANS), Class::TRANS)
        | when(starts(&["v_permlane"]), Class::PERMLANE)
        | when(opcode.info().position(Field::MaskSrc).is_some(), Class::TAKES_MASK)
        | when(unit == Class::SMEM && opcode.is(Flags::STORE), Class::SCALAR_STORE)
        | when(unit.intersects(Class::VECTOR_MEMORY) && is_float_atomic, Class::FLOAT_ATOMIC)
        | when(opcode.is(Flags::LOADS_TO_LDS), Class::LOAD_TO_LDS)
        | when(moves_data && is_half && is_narrow, Class::LOW_DATA)
        | when(moves_data && name.contains("_d16_hi"), Class::HIGH_DATA)
        | when(takes_m0 && unit != Class::VALU, Class::TAKES_M0)
        | when(opcode.is(Flags::CALL), Class::LEAVES)
}

fn writes_part(inst: &Inst) -> bool {
    let modifiers = &inst.modifiers;
    match inst.opcode {
        _ if inst.encoding == Encoding::Sdwa => modifiers.sdwa.dst_sel != SdwaSelect::Dword,
        Opcode::v_fma_mixhi_f16 => true,
        // Its result is not moved, and LLVM 22 pads only where the first source is a half.
        Opcode::v_fma_mixlo_f16 => modifiers.op_sel_hi & 1 != 0,
        opcode if opcode.format() != Format::Vop3 || !opcode.is(Flags::TIED) => {
            modifiers.op_sel & 0b1000 != 0
        }
        opcode if opcode.name().contains("pk_fp4_") => true,
        // These choose a byte, with two bits.
        opcode if opcode.name().contains("_sr_") && opcode.name().contains("8_") => {
            modifiers.op_sel & 0b1100 != 0
        }
        _ => modifiers.op_sel & 0b1000 != 0,
    }
}

//! The numbers by which an instruction names its scalar operands, and the widths of its vector ones.

use crate::target::Features;
use crate::{Extra, Field, Flags, Format, Inst, Operand, OperandInfo, Reg, Target};

/// Source codes that say that the operand is in the next dword.
pub(super) const SDWA_CODE: u32 = 249;
pub(super) const DPP_CODE: u32 = 250;
/// Without `fi`, and with it.
pub(super) const DPP8_CODES: [u32; 2] = [233, 234];
pub(super) const WIDE_LITERAL_CODE: u32 = 254;
pub(super) const LITERAL_CODE: u32 = 255;
/// The saddr of a scratch access in GFX10 that has no VGPR either.
pub(super) const NO_ADDRESS_CODE: u32 = 127;

/// The code of a scalar register that is absent.
pub(super) fn off_code(target: Target) -> u32 {
    let [_, null] = target.m0_and_null_codes();
    null
}

/// The scalar registers whose code is not their flat number.
const RENUMBERED: [(Reg, u32); 13] = [
    (Reg::FLAT_SCRATCH, 102),
    (Reg::XNACK_MASK, 104),
    (Reg::SHARED_BASE.dword(0), 235),
    (Reg::SHARED_LIMIT.dword(0), 236),
    (Reg::PRIVATE_BASE.dword(0), 237),
    (Reg::PRIVATE_LIMIT.dword(0), 238),
    (Reg::POPS_EXITING_WAVE_ID, 239),
    (Reg::VCCZ, 251),
    (Reg::EXECZ, 252),
    (Reg::SCC, 253),
    (Reg::FLAT_SCRATCH_BASE_LO, 230),
    (Reg::FLAT_SCRATCH_BASE_HI, 231),
    (Reg::LDS_DIRECT, 254),
];

/// The code of a scalar register or tuple, if the hardware has it.
pub(super) fn scalar_code(target: Target, reg: Reg) -> Option<u32> {
    let first = u32::from(reg.first);
    let end = reg.range().end;
    let has_null = target.has_null_register();
    let [m0, null] = target.m0_and_null_codes();
    let sgprs = target.limits().addressable_sgprs;
    let limit = match first {
        _ if first < sgprs => sgprs as usize,
        124 => return (reg == Reg::M0).then_some(m0),
        _ if reg.is_null() => return (has_null && reg.dwords <= 2).then_some(null),
        106..108 => 108,
        108..124 => 124,
        126..128 => 128,
        _ => {
            let &(named, code) =
                RENUMBERED.iter().find(|(named, _)| named.overlaps(reg.dword(0)))?;
            let exists = match code {
                102 | 104 => target.allocates_flat_scratch(),
                230 | 231 => target.has(Features::GLOBAL_SCRATCH_BASE),
                254 => target.has_status_sources() && !target.has(Features::UNIFIED_AGPRS),
                235..=238 | 253 => true,
                _ => target.has_status_sources(),
            };
            let fits = exists && end <= named.range().start + 2;
            return fits.then_some(code + first - u32::from(named.first));
        }
    };
    (end <= limit).then_some(first)
}

pub(super) fn scalar_register(target: Target, code: u32, dwords: u8) -> Option<Reg> {
    let has_null = target.has_null_register();
    let [m0, null] = target.m0_and_null_codes();
    let first = match code {
        _ if code == null && has_null => Reg::null(dwords).first,
        _ if code == m0 => Reg::M0.first,
        102..106 if has_null => code as u16,
        0..102 | 106..128 => code as u16,
        _ => {
            let covers = |&&(named, first): &&(Reg, u32)| {
                (first..first + u32::from(named.dwords)).contains(&code)
            };
            let &(named, first) = RENUMBERED.iter().find(covers)?;
            named.first + (code - first) as u16
        }
    };
    Some(Reg::new(first, dwords)).filter(|&reg| scalar_code(target, reg).is_some())
}

/// How wide a vector memory operand is, given the rest of its instruction; 0 if it is `Off`.
pub(super) fn vector_dwords(
    target: Target,
    inst: &Inst,
    operand: &OperandInfo,
    has_saddr: bool,
) -> u8 {
    let modifiers = &inst.modifiers;
    match (operand.field, inst.opcode.format()) {
        (Field::Addr, Format::Global) if has_saddr => 1,
        (Field::Addr, Format::Scratch) if !target.has(Features::ARCHITECTED_FLAT_SCRATCH) => {
            u8::from(!has_saddr)
        }
        (Field::Addr, Format::Mubuf | Format::Mtbuf) => {
            u8::from(modifiers.offen) + u8::from(modifiers.idxen)
        }
        (Field::Data0, Format::Mubuf) if modifiers.lds => 0,
        (Field::Data0, Format::Mubuf) => operand.dwords + modifiers.extras.get(Extra::Tfe),
        (Field::Data0, Format::Image) => inst.image_data_dwords(target),
        (Field::Vdst, Format::Flat | Format::Global)
            if inst.opcode.is(Flags::ATOMIC) && !modifiers.sc0 =>
        {
            0
        }
        _ => operand.dwords,
    }
}

pub(super) fn has_saddr(inst: &Inst) -> bool {
    inst.operands.last() != Some(&Operand::Off)
}

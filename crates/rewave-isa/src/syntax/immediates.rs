//! The symbolic spellings of immediate fields: `vmcnt(0)`, `hwreg(...)`, `swizzle(...)` and such.

use std::fmt;

use super::operand::{call, integer};
use crate::target::{Family, Features};
use crate::{Opcode, Target, Waitcnt, depctr};

const HARDWARE_REGISTERS: [(&str, u32); 17] = [
    ("HW_REG_MODE", 1),
    ("HW_REG_STATUS", 2),
    ("HW_REG_TRAPSTS", 3),
    ("HW_REG_HW_ID", 4),
    ("HW_REG_GPR_ALLOC", 5),
    ("HW_REG_LDS_ALLOC", 6),
    ("HW_REG_IB_STS", 7),
    ("HW_REG_SH_MEM_BASES", 15),
    ("HW_REG_TBA_LO", 16),
    ("HW_REG_TBA_HI", 17),
    ("HW_REG_TMA_LO", 18),
    ("HW_REG_TMA_HI", 19),
    ("HW_REG_XCC_ID", 20),
    ("HW_REG_SQ_PERF_SNAPSHOT_DATA", 21),
    ("HW_REG_SQ_PERF_SNAPSHOT_DATA1", 22),
    ("HW_REG_SQ_PERF_SNAPSHOT_PC_LO", 23),
    ("HW_REG_SQ_PERF_SNAPSHOT_PC_HI", 24),
];

const GFX10_HARDWARE_REGISTERS: [(&str, u32); 7] = [
    ("HW_REG_FLAT_SCR_LO", 20),
    ("HW_REG_FLAT_SCR_HI", 21),
    ("HW_REG_XNACK_MASK", 22),
    ("HW_REG_HW_ID1", 23),
    ("HW_REG_HW_ID2", 24),
    ("HW_REG_POPS_PACKER", 25),
    ("HW_REG_SHADER_CYCLES", 29),
];

const GFX11_HARDWARE_REGISTERS: [(&str, u32); 8] = [
    ("HW_REG_PERF_SNAPSHOT_PC_LO", 18),
    ("HW_REG_PERF_SNAPSHOT_PC_HI", 19),
    ("HW_REG_PERF_SNAPSHOT_DATA", 27),
    ("HW_REG_FLAT_SCR_LO", 20),
    ("HW_REG_FLAT_SCR_HI", 21),
    ("HW_REG_HW_ID1", 23),
    ("HW_REG_HW_ID2", 24),
    ("HW_REG_SHADER_CYCLES", 29),
];

const GFX12_HARDWARE_REGISTERS: [(&str, u32); 23] = [
    ("HW_REG_WAVE_MODE", 1),
    ("HW_REG_WAVE_STATUS", 2),
    ("HW_REG_WAVE_STATE_PRIV", 4),
    ("HW_REG_WAVE_GPR_ALLOC", 5),
    ("HW_REG_WAVE_LDS_ALLOC", 6),
    ("HW_REG_IB_STS", 7),
    ("HW_REG_PERF_SNAPSHOT_DATA", 10),
    ("HW_REG_PERF_SNAPSHOT_PC_LO", 11),
    ("HW_REG_PERF_SNAPSHOT_PC_HI", 12),
    ("HW_REG_PERF_SNAPSHOT_DATA1", 15),
    ("HW_REG_PERF_SNAPSHOT_DATA2", 16),
    ("HW_REG_WAVE_EXCP_FLAG_PRIV", 17),
    ("HW_REG_WAVE_EXCP_FLAG_USER", 18),
    ("HW_REG_WAVE_TRAP_CTRL", 19),
    ("HW_REG_WAVE_SCRATCH_BASE_LO", 20),
    ("HW_REG_WAVE_SCRATCH_BASE_HI", 21),
    ("HW_REG_WAVE_HW_ID1", 23),
    ("HW_REG_WAVE_HW_ID2", 24),
    ("HW_REG_WAVE_SCHED_MODE", 26),
    ("HW_REG_SHADER_CYCLES_LO", 29),
    ("HW_REG_SHADER_CYCLES_HI", 30),
    ("HW_REG_WAVE_DVGPR_ALLOC_LO", 31),
    ("HW_REG_WAVE_DVGPR_ALLOC_HI", 32),
];

const GFX1250_HARDWARE_REGISTERS: [(&str, u32); 3] =
    [("HW_REG_IB_STS2", 28), ("HW_REG_XNACK_STATE_PRIV", 33), ("HW_REG_XNACK_MASK", 34)];

fn hardware_registers(target: Target) -> Vec<(&'static str, u32)> {
    let older = HARDWARE_REGISTERS.into_iter();
    match target.family() {
        Family::Gfx9 => {
            older.filter(|&(_, id)| id < 20 || target.has(Features::CDNA3_ARITHMETIC)).collect()
        }
        Family::Gfx10 => {
            let known = older.filter(|&(_, id)| id != 4 && id < 20).chain(GFX10_HARDWARE_REGISTERS);
            let absent = if target.has(Features::SHADER_CYCLES) { 22 } else { 29 };
            known.filter(|&(_, id)| id != absent).collect()
        }
        Family::Gfx11 => {
            older.filter(|&(_, id)| id != 4 && id < 16).chain(GFX11_HARDWARE_REGISTERS).collect()
        }
        Family::Gfx12 if target.has(Features::VGPR_BANKS) => {
            GFX12_HARDWARE_REGISTERS.into_iter().chain(GFX1250_HARDWARE_REGISTERS).collect()
        }
        Family::Gfx12 => GFX12_HARDWARE_REGISTERS.into(),
    }
}

const DELAYS: [&str; 12] = [
    "NO_DEP",
    "VALU_DEP_1",
    "VALU_DEP_2",
    "VALU_DEP_3",
    "VALU_DEP_4",
    "TRANS32_DEP_1",
    "TRANS32_DEP_2",
    "TRANS32_DEP_3",
    "FMA_ACCUM_CYCLE_1",
    "SALU_CYCLE_1",
    "SALU_CYCLE_2",
    "SALU_CYCLE_3",
];
const SKIPS: [&str; 6] = ["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"];

/// A field's name, lowest bit and width, and the names of its values if they have some.
type Subfield = (&'static str, u32, u32, &'static [&'static str]);

const DEPENDENCY_COUNTERS: [Subfield; 7] = [
    ("depctr_hold_cnt", 7, 1, &[]),
    ("depctr_sa_sdst", 0, 1, &[]),
    ("depctr_va_vdst", 12, 4, &[]),
    ("depctr_va_sdst", 9, 3, &[]),
    ("depctr_va_ssrc", 8, 1, &[]),
    ("depctr_va_vcc", 1, 1, &[]),
    ("depctr_vm_vsrc", 2, 3, &[]),
];

/// For an operand that is written as a list of fields: its value with none given, and the fields.
pub(super) fn subfields(target: Target, opcode: Opcode) -> Option<(u16, &'static [Subfield])> {
    match opcode {
        Opcode::s_delay_alu => Some((
            0,
            &[("instid0", 0, 4, &DELAYS), ("instskip", 4, 3, &SKIPS), ("instid1", 7, 4, &DELAYS)],
        )),
        Opcode::s_waitcnt_depctr if target.has(Features::HOLD_COUNTER) => {
            Some((depctr::NONE, &DEPENDENCY_COUNTERS))
        }
        Opcode::s_waitcnt_depctr => Some((depctr::NONE & !0x80, &DEPENDENCY_COUNTERS[1..])),
        _ => None,
    }
}

/// Sets the field that a word such as `instskip(NEXT)` names.
pub(super) fn parse_subfield(fields: &[Subfield], word: &str, bits: u16) -> Option<u16> {
    fields.iter().find_map(|&(name, low, width, names)| {
        let text = call(word, name)?;
        let named = names.iter().position(|known| *known == text).map(|value| value as u32);
        let value = named.or_else(|| argument(text, &[], 1 << width))?;
        Some(bits & !(((1 << width) - 1) << low) | (value as u16) << low)
    })
}

/// `None` if the fields cannot spell these bits.
fn spell_subfields(target: Target, opcode: Opcode, bits: u16) -> Option<String> {
    let (default, fields) = subfields(target, opcode)?;
    let mut words = Vec::new();
    let mut unspelled = bits ^ default;
    for &(name, low, width, names) in fields {
        let mask = ((1 << width) - 1) << low;
        let value = (bits & mask) >> low;
        if unspelled & mask != 0 {
            words.push(if names.is_empty() {
                format!("{name}({value})")
            } else {
                format!("{name}({})", names.get(usize::from(value))?)
            });
        }
        unspelled &= !mask;
    }
    (unspelled == 0 && bits != default).then(|| words.join(if default == 0 { " | " } else { " " }))
}

/// Messages, and the operations of those that have some.
const MESSAGES: [(&str, u32); 27] = [
    ("MSG_HS_TESSFACTOR", 2),
    ("MSG_RTN_SAVE_WAVE", 132),
    ("MSG_RTN_GET_TBA", 133),
    ("MSG_RTN_GET_TBA_TO_PC", 134),
    ("MSG_DEALLOC_VGPRS", 3),
    ("MSG_RTN_GET_DOORBELL", 128),
    ("MSG_RTN_GET_DDID", 129),
    ("MSG_RTN_GET_TMA", 130),
    ("MSG_RTN_GET_REALTIME", 131),
    ("MSG_INTERRUPT", 1),
    ("MSG_GS", 2),
    ("MSG_GS_DONE", 3),
    ("MSG_SAVEWAVE", 4),
    ("MSG_STALL_WAVE_GEN", 5),
    ("MSG_HALT_WAVES", 6),
    ("MSG_ORDERED_PS_DONE", 7),
    ("MSG_EARLY_PRIM_DEALLOC", 8),
    ("MSG_GS_ALLOC_REQ", 9),
    ("MSG_GET_DOORBELL", 10),
    ("MSG_SYSMSG", 15),
    ("GS_OP_NOP", 0),
    ("GS_OP_CUT", 1),
    ("GS_OP_EMIT", 2),
    ("GS_OP_EMIT_CUT", 3),
    ("SYSMSG_OP_ECC_ERR_INTERRUPT", 1),
    ("SYSMSG_OP_REG_RD", 2),
    ("SYSMSG_OP_TTRACE_PC", 4),
];

const INDEXED_OPERANDS: [&str; 4] = ["SRC0", "SRC1", "SRC2", "DST"];

pub(super) fn print(
    f: &mut fmt::Formatter<'_>,
    target: Target,
    opcode: Opcode,
    bits: u16,
) -> fmt::Result {
    if let Some(text) = spell_subfields(target, opcode, bits) {
        return f.write_str(&text);
    }
    match opcode {
        Opcode::s_waitcnt => {
            let wait = Waitcnt::from_bits(target, bits);
            if wait == Waitcnt::NONE || wait.to_bits(target) != bits {
                return write!(f, "{bits:#x}");
            }
            let counters = [("vmcnt", wait.vm), ("expcnt", wait.exp), ("lgkmcnt", wait.lgkm)];
            let mut waited = counters.iter().filter(|&&(_, count)| count != u8::MAX).enumerate();
            waited.try_for_each(|(i, (name, count))| {
                write!(f, "{}{name}({count})", if i > 0 { " " } else { "" })
            })
        }
        Opcode::s_getreg_b32 | Opcode::s_setreg_b32 | Opcode::s_setreg_imm32_b32 => {
            let id = u32::from(bits & 63);
            let offset = bits >> 6 & 31;
            let size = (bits >> 11) + 1;
            match hardware_registers(target).iter().find(|&&(_, known)| known == id) {
                Some((name, _)) => write!(f, "hwreg({name}, {offset}, {size})"),
                None => write!(f, "hwreg({id}, {offset}, {size})"),
            }
        }
        _ if bits <= 64 || opcode.is(crate::Flags::BRANCH) => write!(f, "{bits}"),
        _ => write!(f, "{bits:#x}"),
    }
}

/// An argument given by name or as a number below `limit`.
pub(super) fn argument(text: &str, names: &[(&str, u32)], limit: u32) -> Option<u32> {
    let named = names.iter().find(|(name, _)| *name == text).map(|&(_, value)| value);
    named.or_else(|| u32::try_from(integer(text)?).ok()).filter(|&value| value < limit)
}

fn arguments(list: &str) -> Vec<&str> {
    list.split(',').map(str::trim).filter(|argument| !argument.is_empty()).collect()
}

/// `hwreg(...)`, `sendmsg(...)` or `gpr_idx(...)`.
pub(super) fn parse(target: Target, text: &str) -> Option<u32> {
    if let Some(list) = call(text, "hwreg") {
        let (id, offset, size) = match arguments(list)[..] {
            [id] => (id, "0", "32"),
            [id, offset, size] => (id, offset, size),
            _ => return None,
        };
        let size = argument(size, &[], 33)?.checked_sub(1)?;
        // Before LLVM 22, GFX12's names had no `WAVE_`.
        let names = [id, &id.replace("HW_REG_", "HW_REG_WAVE_")];
        return Some(
            names.iter().find_map(|id| argument(id, &hardware_registers(target), 64))?
                | argument(offset, &[], 32)? << 6
                | size << 11,
        );
    }
    if let Some(list) = call(text, "sendmsg") {
        let given = Some(arguments(list)).filter(|given| (1..=3).contains(&given.len()))?;
        let mut fields = given.iter().zip([(0, 256), (4, 8), (8, 4)]);
        return fields.try_fold(0, |bits, (text, (shift, limit))| {
            Some(bits | argument(text, &MESSAGES, limit)? << shift)
        });
    }
    let modes = arguments(call(text, "gpr_idx")?);
    modes.iter().try_fold(0, |bits, mode| {
        Some(bits | 1 << INDEXED_OPERANDS.iter().position(|known| known == mode)?)
    })
}

/// Adds a counter such as `vmcnt(1)` to a wait.
pub(super) fn parse_counter(target: Target, text: &str, wait: &mut Waitcnt) -> Option<()> {
    let (name, count) = text.strip_suffix(')')?.split_once('(')?;
    let (name, saturates) =
        name.trim().strip_suffix("_sat").map_or((name.trim(), false), |name| (name, true));
    let limits = Waitcnt::limits(target);
    let (field, limit) = match name {
        "vmcnt" => (&mut wait.vm, limits.vm),
        "expcnt" => (&mut wait.exp, limits.exp),
        "lgkmcnt" => (&mut wait.lgkm, limits.lgkm),
        _ => return None,
    };
    let count =
        argument(count.trim(), &[], if saturates { u32::MAX } else { u32::from(limit) + 1 })?;
    *field = count.min(limit.into()) as u8;
    Some(())
}

/// The offset of `ds_swizzle_b32`.
pub(super) fn parse_swizzle(text: &str) -> Option<u32> {
    let number = |text: &str, limit| argument(text, &[], limit);
    let group = |text: &str| number(text, 33).filter(|size| size.is_power_of_two());
    let bitmask = |and: u32, or: u32, xor: u32| and | or << 5 | xor << 10;
    match arguments(call(text, "swizzle")?)[..] {
        ["QUAD_PERM", a, b, c, d] => Some(0x8000 | quad_perm([a, b, c, d])?),
        ["SWAP", size] => Some(bitmask(31, 0, group(size).filter(|&size| size < 32)?)),
        ["REVERSE", size] => Some(bitmask(31, 0, group(size)? - 1)),
        ["BROADCAST", size, lane] => {
            Some(bitmask(32 - group(size)?, number(lane, group(size)?)?, 0))
        }
        ["FFT", pattern] => Some(0xe000 | number(pattern, 32)?),
        ["ROTATE", direction, size] => {
            Some(0xc000 | number(direction, 2)? << 10 | number(size, 32)? << 5)
        }
        ["BITMASK_PERM", mask] => {
            let mask = mask.strip_prefix('"')?.strip_suffix('"').filter(|mask| mask.len() == 5)?;
            mask.bytes().try_fold(0, |bits, letter| {
                let bit = match letter {
                    b'0' => 0,
                    b'1' => bitmask(0, 1, 0),
                    b'p' => bitmask(1, 0, 0),
                    b'i' => bitmask(1, 0, 1),
                    _ => return None,
                };
                Some(bits << 1 | bit)
            })
        }
        _ => None,
    }
}

fn quad_perm(lanes: [&str; 4]) -> Option<u32> {
    lanes.iter().rev().try_fold(0, |bits, lane| Some(bits << 2 | argument(lane, &[], 4)?))
}

pub(super) fn bracketed(text: &str) -> Option<Vec<&str>> {
    Some(arguments(text.strip_prefix('[')?.strip_suffix(']')?))
}

/// The eight lanes of `dpp8:[...]`.
pub(super) fn parse_lanes(text: &str) -> Option<[u8; 3]> {
    let lanes: [&str; 8] = bracketed(text)?.try_into().ok()?;
    let bits =
        lanes.iter().rev().try_fold(0, |bits, lane| Some(bits << 3 | argument(lane, &[], 8)?))?;
    bits.to_le_bytes().first_chunk().copied()
}

pub(super) fn parse_quad_perm(text: &str) -> Option<u32> {
    quad_perm(bracketed(text)?.try_into().ok()?)
}

/// A list such as `[0,1,1]`, whose entries set the given bits of `mask`.
pub(super) fn parse_bit_list(text: &str, bits: &[u8], mask: u8) -> Option<u8> {
    let entries = bracketed(text)?;
    let fits = entries.iter().skip(bits.len()).all(|entry| *entry == "0");
    let set = |mask: u8, (entry, bit): (&&str, &u8)| {
        Some(mask & !(1 << bit) | (argument(entry, &[], 2)? as u8) << bit)
    };
    entries.iter().zip(bits).try_fold(mask, set).filter(|_| fits)
}

//! Data that moves between lanes, and the few instructions that do not fit a function of one lane.

use rewave_isa::{Dpp, Inst, Opcode};

use super::integer::masked_differences;
use super::operation::Lanes;
use crate::exec::{Behaviour, Unit, Usage, register};
use crate::wave::{LANES, lanes_of};

pub(super) fn behaviour(inst: &Inst) -> Option<Behaviour> {
    use Opcode::*;
    if matches!(inst.opcode, v_nop | v_clrexcp) {
        return Usage::new(Unit::Valu, inst, 0).does(|_, _| {});
    }
    let (dst, a) = (register(inst, 0)?, *inst.operands.get(1)?);
    let usage = Usage::new(Unit::Valu, inst, 1);
    match inst.opcode {
        v_readfirstlane_b32 => usage.does(move |wave, _| {
            let lane = lanes_of(wave.exec()).next().unwrap_or(0);
            wave.set_scalar(dst, wave.value(a, lane));
        }),
        v_readlane_b32 => usage.does(move |wave, inst| {
            let lane = wave.uniform(inst.operands[2]) as usize % LANES;
            wave.set_scalar(dst, wave.value(a, lane));
        }),
        v_writelane_b32 => usage.does(move |wave, inst| {
            let lane = wave.uniform(inst.operands[2]) as usize % LANES;
            wave.set_lane(dst, lane, wave.uniform(a));
        }),
        v_swap_b32 => {
            let other = a.reg()?;
            usage.reading(dst).writing(other).does(move |wave, _| {
                for lane in lanes_of(wave.exec()) {
                    let old = wave.value(dst.into(), lane);
                    wave.set_lane(dst, lane, wave.value(a, lane));
                    wave.set_lane(other, lane, old);
                }
            })
        }
        v_mqsad_u32_u8 => {
            let sums = register(inst, 3)?;
            usage.does(move |wave, inst| {
                for lane in lanes_of(wave.exec()) {
                    let (bytes, reference) =
                        (wave.value(a, lane), wave.value(inst.operands[2], lane));
                    for n in 0..4 {
                        let added = masked_differences((bytes >> (8 * n)) as u32, reference as u32);
                        let sum = wave.value(sums.dword(n).into(), lane) + added as u64;
                        let limit = if inst.modifiers.clamp { u32::MAX.into() } else { u64::MAX };
                        wave.set_lane(dst.dword(n), lane, sum.min(limit));
                    }
                }
            })
        }
        _ => None,
    }
}

/// Applies a DPP pattern to the first source, and gives the lanes that write their result.
pub(super) fn share(dpp: Dpp, exec: u64, values: &mut Lanes) -> u64 {
    let (original, mut written) = (*values, 0);
    for lane in lanes_of(exec) {
        let source = source_lane(dpp.ctrl.into(), lane).filter(|source| exec >> source & 1 != 0);
        values[lane] = source.map_or(0, |source| original[source]);
        let enabled = dpp.row_mask >> (lane / 16) & dpp.bank_mask >> (lane / 4 % 4) & 1 != 0;
        written |= u64::from(enabled && (source.is_some() || dpp.bound_ctrl)) << lane;
    }
    written
}

fn source_lane(pattern: usize, lane: usize) -> Option<usize> {
    let (row, place, amount) = (lane & !15, lane & 15, pattern & 15);
    match pattern {
        0x000..=0x0ff => Some(lane & !3 | pattern >> (2 * (lane & 3)) & 3), // quad_perm
        0x101..=0x10f => (place + amount < 16).then_some(lane + amount),    // row_shl
        0x111..=0x11f => place.checked_sub(amount).map(|place| row | place), // row_shr
        0x121..=0x12f => Some(row | (place + 16 - amount) & 15),            // row_ror
        0x130 => (lane + 1 < LANES).then_some(lane + 1),                    // wave_shl
        0x134 => Some((lane + 1) % LANES),                                  // wave_rol
        0x138 => lane.checked_sub(1),                                       // wave_shr
        0x13c => Some((lane + LANES - 1) % LANES),                          // wave_ror
        0x140 => Some(lane ^ 15),                                           // row_mirror
        0x141 => Some(lane ^ 7),                                            // row_half_mirror
        0x142 => row.checked_sub(1),                                        // row_bcast:15
        0x143 => (lane >= 32).then_some(31),                                // row_bcast:31
        0x150..=0x15f => Some(row | amount),                                // row_newbcast
        _ => None,
    }
}

//! Data that moves between lanes, and the few instructions that do not fit a function of one lane.

use rewave_isa::{Dpp, Inst, Opcode, Operand};

use super::integer::masked_differences;
use crate::exec::{Behaviour, Unit, Usage, register};
use crate::wave::{LANES, Row, Wave, lanes_of};

pub(super) fn behaviour(inst: &Inst) -> Option<Behaviour> {
    use Opcode::*;
    if matches!(inst.opcode, v_nop | v_clrexcp) {
        return Usage::new(Unit::Valu, inst, 0).does(|_, _| {});
    }
    let dst = register(inst, 0)?;
    let a = *inst.operands.get(1)?;
    let usage = Usage::new(Unit::Valu, inst, 1);
    match inst.opcode {
        v_readfirstlane_b32 => usage.does(move |wave, _| {
            let lane = lanes_of(wave.exec()).next().unwrap_or(0);
            wave.set_scalar(dst, wave.value(a, lane));
        }),
        v_readlane_b32 => usage.does(move |wave, inst| {
            let lane = wave.uniform(inst.operands[2]) as usize % wave.lanes;
            wave.set_scalar(dst, wave.value(a, lane));
        }),
        v_writelane_b32 => usage.does(move |wave, inst| {
            let lane = wave.uniform(inst.operands[2]) as usize % wave.lanes;
            wave.set_lane(dst, lane, wave.uniform(a));
        }),
        v_permlane64_b32 => usage.does(move |wave, _| {
            if wave.lanes == LANES {
                let old = low_dwords(wave, a);
                let lanes = lanes_of(wave.exec());
                let row = &mut wave.rows_mut(dst)[0];
                lanes.for_each(|lane| row[lane] = old[lane ^ 32]);
            }
        }),
        opcode if opcode.permutes_rows() => usage.reading(dst).does(move |wave, inst| {
            let exec = wave.exec();
            let old = low_dwords(wave, a);
            let selectors: Row = match inst.operands[2..] {
                [low, high] => {
                    let nibbles = wave.uniform(high) << 32 | wave.uniform(low);
                    std::array::from_fn(|lane| (nibbles >> (lane % 16 * 4)) as u32)
                }
                _ => low_dwords(wave, inst.operands[2]),
            };
            let other_row =
                if matches!(opcode, v_permlanex16_b32 | v_permlanex16_var_b32) { 16 } else { 0 };
            let [fetches_inactive, writes_zero] =
                [1, 2].map(|bit| inst.modifiers.op_sel & bit != 0);
            let row = &mut wave.rows_mut(dst)[0];
            for lane in lanes_of(exec) {
                let source = lane & !15 ^ other_row | selectors[lane] as usize & 15;
                if fetches_inactive || exec >> source & 1 != 0 {
                    row[lane] = old[source];
                } else if writes_zero {
                    row[lane] = 0;
                }
            }
        }),
        // The odd rows or the upper half of the first change places with the rest of the second.
        v_permlane16_swap_b32 | v_permlane32_swap_b32 => {
            let other = a.reg()?;
            let step = if inst.opcode == v_permlane16_swap_b32 { 16 } else { 32 };
            usage.reading(dst).writing(other).does(move |wave, inst| {
                let Dpp { fetch_inactive, bound_ctrl, .. } = inst.modifiers.dpp;
                let exec = wave.exec();
                let first = wave.rows(dst)[0];
                let second = wave.rows(other)[0];
                for lane in lanes_of(exec) {
                    let (to, from) =
                        if lane & step != 0 { (dst, &second) } else { (other, &first) };
                    if fetch_inactive || exec >> (lane ^ step) & 1 != 0 {
                        wave.set_lane(to, lane, from[lane ^ step].into());
                    } else if bound_ctrl {
                        wave.set_lane(to, lane, 0);
                    }
                }
            })
        }
        v_swap_b16 => {
            let halves = [(dst, 8), (a.reg()?, 1)]
                .map(|(reg, bit)| (reg, if inst.modifiers.op_sel & bit != 0 { 16 } else { 0 }));
            usage.reading(dst).writing(halves[1].0).does(move |wave, _| {
                for lane in lanes_of(wave.exec()) {
                    let old =
                        halves.map(|(reg, shift)| wave.value(reg.into(), lane) >> shift & 0xffff);
                    for ((reg, shift), new) in halves.into_iter().zip([old[1], old[0]]) {
                        wave.set_lane(
                            reg,
                            lane,
                            wave.value(reg.into(), lane) & !(0xffff << shift) | new << shift,
                        );
                    }
                }
            })
        }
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
                    let bytes = wave.value(a, lane);
                    let reference = wave.value(inst.operands[2], lane);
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

fn low_dwords(wave: &Wave, operand: Operand) -> Row {
    match operand.reg() {
        Some(reg) if reg.is_vector() => wave.rows(reg)[0],
        _ => [wave.uniform(operand) as u32; LANES],
    }
}

//! `ds_*`.

use arrayvec::ArrayVec;
use rewave_isa::{Inst, Opcode, Operand, Reg, Target};

use super::lanes::{Places, values};
use super::{Atomic, Shape, Transfer};
use crate::exec::bits::ones;
use crate::exec::{Behaviour, Unit, Usage, register};
use crate::fault::Cause;
use crate::sanitizer::Kind;
use crate::wave::{LANES, Row, lanes_of};

pub(in crate::exec) fn behaviour(target: Target, inst: &Inst, name: &str) -> Option<Behaviour> {
    use Opcode::*;
    let offset = inst.modifiers.offset as usize;
    let reach = if target.permutes_halves_apart() { 32 } else { target.wave_size() as usize };
    let selected = move |lane: usize, address: u32| {
        lane / reach * reach + (address as usize + offset) / 4 % reach
    };
    match inst.opcode {
        _ if inst.modifiers.gds => None,
        ds_nop => Usage::new(Unit::Lds, inst, 0).does(|_, _| {}),
        ds_append => counter(inst, u32::wrapping_add),
        ds_consume => counter(inst, u32::wrapping_sub),
        ds_permute_b32 => exchange(inst, move |lane, address| (lane, selected(lane, address))),
        ds_bpermute_b32 | ds_bpermute_fi_b32 => {
            exchange(inst, move |lane, address| (selected(lane, address), lane))
        }
        ds_swizzle_b32 => exchange(inst, move |lane, _| (swizzled(offset, lane), lane)),
        ds_read_b64_tr_b16 => transposed(inst, 16),
        ds_read_b64_tr_b8 => transposed(inst, 8),
        ds_read_b64_tr_b4 => transposed(inst, 4),
        _ => access(target, inst, name),
    }
}

/// Loads, stores and atomics, at one address or at two.
fn access(target: Target, inst: &Inst, name: &str) -> Option<Behaviour> {
    let by_lane = name.contains("_addtid");
    let returns = name.starts_with("read") || name.contains("_rtn");
    let name = name.replace("_rtn", "").replace("_addtid", "");
    let (stem, ty) = if ["pk_", "cond_", "sub_clamp"].iter().any(|it| name.starts_with(it)) {
        name.rsplit_once('_')
    } else {
        name.split_once('_')
    }?;
    let (stem, pair_stride) = match (stem.strip_suffix("2st64"), stem.strip_suffix('2')) {
        (Some(stem), _) => (stem, Some(64)),
        (_, Some(single)) if stem != "condxchg32" => (single, Some(1)),
        _ => (stem, None),
    };

    let result = register(inst, 0).filter(|_| returns);
    let address = if by_lane { Operand::Off } else { *inst.operands.get(usize::from(returns))? };
    let data = |n: usize| register(inst, usize::from(returns) + usize::from(!by_lane) + n);
    let transfer = |result: Option<Reg>, operands: [Option<Reg>; 2]| {
        Some(match stem {
            "read" => Transfer::Load(Shape::parse(target, ty)?, result?),
            "write" => Transfer::Store(Shape::parse(target, ty)?, operands[0]?),
            _ => Transfer::Atomic { atomic: Atomic::of_lds(stem, ty)?, operands, result },
        })
    };
    let mut parts: ArrayVec<(u32, Transfer), 2> = ArrayVec::new();
    let offsets = [inst.modifiers.offset as u32, inst.modifiers.offset1.into()];
    match pair_stride {
        None => parts.push((offsets[0], transfer(result, [data(0), data(1)])?)),
        Some(stride) => {
            for n in 0..2 {
                let half = |reg: Reg| Reg::new(reg.dword(n * reg.dwords / 2).first, reg.dwords / 2);
                let part = transfer(result.map(half), [data(n.into()), None])?;
                parts.push((offsets[usize::from(n)] * stride * part.bytes() as u32, part));
            }
        }
    }

    let usage = Usage::new(Unit::Lds, inst, returns.into()).reading(by_lane.then_some(Reg::M0));
    let usage = usage.storing(inst.operands.last().and_then(|it| it.reg()).filter(|_| !returns));
    usage.fallible(move |machine, _| {
        let bases = match by_lane {
            true => {
                std::array::from_fn(|lane| u64::from(machine.wave.m0() & 0xffff) + 4 * lane as u64)
            }
            false => values(machine.wave, address),
        };
        parts.iter().try_for_each(|&(offset, part)| {
            machine.transfer(&places(machine.wave.exec(), &bases, offset), part, Kind::Read)
        })
    })
}

fn places(exec: u64, bases: &[u64; LANES], offset: u32) -> Places {
    let addresses = bases.map(|base| (base as u32).wrapping_add(offset).into());
    Places { lds: exec, ..Places::at(addresses) }
}

/// Each 16 lanes load a matrix with rows of 16 elements, and each lane receives a column.
fn transposed(inst: &Inst, bits: usize) -> Option<Behaviour> {
    let dst = register(inst, 0)?;
    let address = *inst.operands.get(1)?;
    let offset = inst.modifiers.offset;
    let load = Transfer::Load(Shape::whole(8), dst);
    Usage::new(Unit::Lds, inst, 1).fallible(move |machine, _| {
        if machine.wave.exec() != u64::MAX {
            return Err(Cause::Unsupported("a transposing load with inactive lanes").into());
        }
        let places = places(u64::MAX, &values(machine.wave, address), offset as u32);
        machine.transfer(&places, load, Kind::Read)?;
        let loaded = values(machine.wave, dst.into());
        let per_lane = 64 / bits;
        for lane in 0..LANES {
            let element = |row: usize| {
                let at = 16 * row + lane % 16;
                loaded[lane / 16 * 16 + at / per_lane] >> (at % per_lane * bits) & ones(bits as u32)
            };
            machine.wave.set_lane(
                dst,
                lane,
                (0..per_lane).map(|row| element(row) << (row * bits)).sum(),
            );
        }
        Ok(())
    })
}

/// Moves a counter by the number of active lanes, and gives them all its old value.
fn counter(inst: &Inst, step: fn(u32, u32) -> u32) -> Option<Behaviour> {
    let dst = register(inst, 0)?;
    Usage::new(Unit::Lds, inst, 1).reading(Reg::M0).fallible(move |machine, inst| {
        let exec = machine.wave.exec();
        let address = (machine.wave.m0() & 0xffff) + inst.modifiers.offset as u32;
        let old = machine.modify_counter(address, |old| step(old, exec.count_ones()))?;
        lanes_of(exec).for_each(|lane| machine.wave.set_lane(dst, lane, old.into()));
        Ok(())
    })
}

/// Each active lane names a route, from one lane to another. An inactive lane supplies zero.
fn exchange(
    inst: &Inst,
    route: impl Fn(usize, u32) -> (usize, usize) + Send + Sync + 'static,
) -> Option<Behaviour> {
    let dst = register(inst, 0)?;
    let address = *inst.operands.get(1)?;
    let data = *inst.operands.last()?;
    Usage::new(Unit::Lds, inst, 1).does(move |wave, inst| {
        let (exec, mut received): (_, Row) = (wave.exec(), [0; LANES]);
        for lane in lanes_of(exec) {
            let (from, to) = route(lane, wave.value(address, lane) as u32);
            if exec >> from & 1 != 0 || inst.opcode == Opcode::ds_bpermute_fi_b32 {
                received[to] = wave.value(data, from) as u32;
            }
        }
        lanes_of(exec).for_each(|lane| wave.set_lane(dst, lane, received[lane].into()));
    })
}

/// The lane that `ds_swizzle_b32` reads. Patterns stay within 32 lanes.
fn swizzled(pattern: usize, lane: usize) -> usize {
    let mask = pattern & 31;
    let middle = pattern >> 5 & 31;
    let top = pattern >> 10 & 31;
    let source = match pattern {
        0xe000.. => {
            usize::from((lane as u8).reverse_bits() >> 3) >> mask.count_ones() | lane & mask
        }
        0xc000.. => lane & mask | (lane + if top & 1 == 0 { middle } else { 32 - middle }) & !mask,
        0x8000.. => lane & !3 | pattern >> (2 * (lane & 3)) & 3,
        _ => (lane & mask | middle) ^ top,
    };
    lane & 32 | source & 31
}

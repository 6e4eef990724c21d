//! `flat_*`, `global_*` and `scratch_*`.

use rewave_isa::{Erratum, Inst, Operand, Reg, Target};

use super::Transfer;
use super::lanes::{Places, values};
use super::ordering::global_kind;
use crate::exec::bits::signed;
use crate::exec::{Behaviour, Unit, Usage, register};
use crate::fault::{Cause, Stop};
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::wave::{LANES, Wave, lanes_of};

/// From the active lanes, the vector addresses, the scalar address and the constant offset.
type Locate = fn(u64, [u64; LANES], u64, i64) -> Places;

pub(in crate::exec) fn behaviour(
    target: Target,
    inst: &Inst,
    family: &str,
    name: &str,
) -> Option<Behaviour> {
    if inst.operands.is_empty() {
        return Usage::new(Unit::Cache, inst, 0).does(|_, _| {});
    }
    let (unit, locate): (_, Locate) = match family {
        "flat" => (Unit::Flat, through_apertures),
        "global" => (Unit::Vmem, |global, vectors, scalar, offset| {
            let base = scalar.wrapping_add_signed(offset);
            Places { global, ..Places::at(vectors.map(|vector| base.wrapping_add(vector))) }
        }),
        "scratch" if target.has_signed_scratch_addresses() => {
            (Unit::Vmem, |scratch, vectors, scalar, offset| {
                let address = |vector| (signed(vector, 32) + signed(scalar, 32) + offset) as u64;
                Places { scratch, ..Places::at(vectors.map(address)) }
            })
        }
        // The registers are unsigned and their sum does not wrap, so neither may be negative.
        "scratch" => (Unit::Vmem, |scratch, vectors, scalar, offset| {
            let address = |vector: u64| (vector + scalar).wrapping_add_signed(offset);
            Places { scratch, ..Places::at(vectors.map(address)) }
        }),
        _ => return None,
    };
    let definitions = usize::from(!name.starts_with("store") && !name.starts_with("load_lds"));
    let result = register(inst, 0).filter(|_| definitions == 1);
    let data = register(inst, definitions + 1).filter(|_| !name.starts_with("load"));
    let vector = *inst.operands.get(definitions)?;
    let scalar = if unit == Unit::Flat { Operand::Off } else { *inst.operands.last()? };
    let offset = inst.modifiers.offset;
    let transfer = Transfer::parse(target, name, result, data, offset)?;

    let may_carry = family == "scratch"
        && [vector, scalar].iter().all(|operand| operand.reg().is_some())
        && target.has_erratum(Erratum::ScratchSwizzleCarry);

    let usage = Usage::new(unit, inst, definitions).storing(data).reading(transfer.implied_read());
    let kind = global_kind(target, inst, transfer);
    usage.fallible(move |machine, _| {
        let exec = machine.wave.exec();
        let vectors = values(machine.wave, vector);
        let scalar = machine.wave.uniform(scalar);
        let low_bits = scalar.wrapping_add_signed(offset.into()) % 4;
        if may_carry && lanes_of(exec).any(|lane| vectors[lane] % 4 + low_bits >= 4) {
            let what = "a scratch address carries out of its two low bits";
            machine.concerns.raise_erratum(Erratum::ScratchSwizzleCarry, what);
        }
        let places = locate(exec, vectors, scalar, offset.into());
        check_scratch(machine.wave, &places, transfer)?;
        machine.transfer(&places, transfer, kind)
    })
}

/// The hardware chooses the memory before it adds the offset.
fn through_apertures(exec: u64, vectors: [u64; LANES], _: u64, offset: i64) -> Places {
    let mut places = Places::at(vectors);
    for lane in lanes_of(exec) {
        let low = vectors[lane] as u32;
        let (mask, address) = match (vectors[lane] >> 32) as u32 {
            SHARED_APERTURE => (&mut places.lds, low.wrapping_add(offset as u32).into()),
            PRIVATE_APERTURE => (&mut places.scratch, u64::from(low).wrapping_add_signed(offset)),
            _ => (&mut places.global, vectors[lane].wrapping_add_signed(offset)),
        };
        *mask |= 1 << lane;
        places.addresses[lane] = address;
    }
    places
}

fn check_scratch(wave: &Wave, places: &Places, transfer: Transfer) -> Result<(), Stop> {
    let Some(lane) = lanes_of(places.scratch).next() else { return Ok(()) };
    let cause = match transfer {
        _ if wave.scalar(Reg::FLAT_SCRATCH) != wave.scratch.base => {
            Cause::ScratchNotSetUp("a flat_scratch")
        }
        Transfer::Atomic { atomic, .. } if atomic.bytes > 4 => {
            Cause::Unsupported("64-bit atomics on scratch, which the hardware drops")
        }
        _ => return Ok(()),
    };
    Err(cause.in_lane(lane))
}

//! `flat_*`, `global_*` and `scratch_*`.

use rewave_isa::{Erratum, Inst, Operand, Target};

use super::{Address, Transfer};
use crate::exec::bits::signed;
use crate::exec::{Behaviour, Unit, Usage, register};
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::wave::lanes_of;

pub(in crate::exec) fn behaviour(
    target: Target,
    inst: &Inst,
    family: &str,
    name: &str,
) -> Option<Behaviour> {
    if inst.operands.is_empty() {
        return Usage::new(Unit::Cache, inst, 0).does(|_, _| {});
    }
    // From the vector address, the scalar address and the constant offset.
    let (unit, locate): (_, fn(u64, u64, i32) -> Address) = match family {
        "flat" => (Unit::Flat, through_apertures),
        "global" => (Unit::Vmem, |vector, scalar, offset| {
            Address::Global(scalar.wrapping_add(vector).wrapping_add_signed(offset.into()))
        }),
        "scratch" if target.has_signed_scratch_addresses() => {
            (Unit::Vmem, |vector, scalar, offset| {
                Address::Scratch(signed(vector, 32) + signed(scalar, 32) + i64::from(offset))
            })
        }
        // The registers are unsigned and their sum does not wrap, so neither may be negative.
        "scratch" => (Unit::Vmem, |vector, scalar, offset| {
            Address::Scratch((vector + scalar) as i64 + i64::from(offset))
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
    usage.fallible(move |machine, _| {
        let scalar = machine.wave.uniform(scalar);
        lanes_of(machine.wave.exec()).try_for_each(|lane| {
            let vector = machine.wave.value(vector, lane);
            if may_carry && vector % 4 + scalar.wrapping_add_signed(offset.into()) % 4 >= 4 {
                let what = "a scratch address carries out of its two low bits";
                machine.concerns.raise_erratum(Erratum::ScratchSwizzleCarry, what);
            }
            let place = locate(vector, scalar, offset);
            machine.transfer(lane, Some(place), transfer)
        })
    })
}

/// The hardware chooses the memory before it adds the offset.
fn through_apertures(address: u64, _: u64, offset: i32) -> Address {
    match (address >> 32) as u32 {
        SHARED_APERTURE => Address::Lds((address as u32).wrapping_add_signed(offset)),
        PRIVATE_APERTURE => Address::Scratch(i64::from(address as u32) + i64::from(offset)),
        _ => Address::Global(address.wrapping_add_signed(offset.into())),
    }
}

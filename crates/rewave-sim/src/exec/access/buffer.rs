//! Untyped `buffer_*` accesses through linear resources and the private segment buffer.

use rewave_isa::{Inst, Reg, Target};

use super::Transfer;
use super::lanes::{Places, values};
use super::ordering::global_kind;
use crate::exec::bits::ones;
use crate::exec::{Behaviour, Unit, Usage, register};
use crate::fault::Cause;
use crate::memory::SCRATCH_BASE;
use crate::wave::{Wave, lanes_of};

/// A buffer's 128-bit descriptor.
pub(super) struct Resource {
    pub(super) base: u64,
    pub(super) stride: u64,
    /// Bytes, or elements if there is a stride.
    pub(super) records: u64,
    is_swizzled: bool,
}

impl Resource {
    pub(super) fn read(wave: &Wave, reg: Reg) -> Resource {
        let low = wave.scalar(reg);
        let high = wave.scalar(Reg::new(reg.first + 2, 2));
        let adds_lane = high >> (32 + 23) & 1 != 0;
        Resource {
            base: low & ones(48),
            stride: low >> 48 & ones(14),
            records: high & ones(32),
            is_swizzled: low >> 63 != 0 || adds_lane,
        }
    }
}

pub(in crate::exec) fn behaviour(target: Target, inst: &Inst, name: &str) -> Option<Behaviour> {
    if matches!(name, "inv" | "wbl2" | "invl2" | "wbinvl1" | "wbinvl1_vol" | "gl0_inv" | "gl1_inv")
    {
        return Usage::new(Unit::Cache, inst, 0).does(|_, _| {});
    }
    let &[_, address, resource, scalar_offset] = &inst.operands[..] else { return None };
    let first = register(inst, 0);
    let resource = resource.reg()?;
    let modifiers = inst.modifiers;
    let is_load = name.starts_with("load");
    let data = first.filter(|_| !is_load);
    let result = first.filter(|_| is_load || name.starts_with("atomic") && modifiers.sc0);
    let transfer = Transfer::parse(target, name, result, data, modifiers.offset)?;
    let returned = data.and(result).map(|reg| Reg::new(reg.first, transfer.bytes() as u8 / 4));

    let usage = Usage::new(Unit::Vmem, inst, is_load.into()).storing(data).writing(returned);
    let kind = global_kind(target, inst, transfer);
    let len = transfer.bytes() as u64;
    // The range is checked for each dword of a load or a store.
    let checked =
        if matches!(transfer, Transfer::Load(..) | Transfer::Store(..)) { len.min(4) } else { len };
    usage.reading(transfer.implied_read()).fallible(move |machine, _| {
        let Resource { base, stride, records, is_swizzled } =
            Resource::read(machine.wave, resource);
        let base = base + machine.wave.uniform(scalar_offset);
        let frame = if is_swizzled { Some(frame(machine.wave, base)?) } else { None };
        let mut places = Places::at(values(machine.wave, address));
        for lane in lanes_of(machine.wave.exec()) {
            let fields = places.addresses[lane];
            let (index, offset) =
                if modifiers.idxen { (fields & ones(32), fields >> 32) } else { (0, fields) };
            let offset = (offset as u32).wrapping_add_signed(modifiers.offset);
            if let Some(frame) = frame {
                places.addresses[lane] = (frame + i64::from(offset as i32)) as u64;
                places.scratch |= 1 << lane;
                continue;
            }
            places.addresses[lane] = base + index * stride + u64::from(offset);
            let room = match stride != 0 && modifiers.idxen {
                true if index < records => len,
                true => 0,
                false => (records * stride.max(1)).saturating_sub(offset.into()),
            };
            if room >= len {
                places.global |= 1 << lane;
            } else if room >= checked {
                places.partial.push((lane, (room - room % checked) as usize));
            }
        }
        machine.transfer(&places, transfer, kind)
    })
}

/// Where in each lane's scratch a swizzled access starts, from its base and its scalar offset.
fn frame(wave: &Wave, base: u64) -> Result<i64, Cause> {
    if base.abs_diff(SCRATCH_BASE) >> 36 != 0 {
        return Err(Cause::Unsupported("accesses to swizzled buffers other than scratch"));
    }
    match base.checked_sub(wave.scratch.base) {
        Some(offset) if offset.is_multiple_of(4 * wave.lanes as u64) => {
            Ok(offset as i64 / wave.lanes as i64)
        }
        _ => Err(Cause::ScratchNotSetUp("a buffer or an offset")),
    }
}

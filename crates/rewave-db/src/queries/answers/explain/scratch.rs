//! What fills the stack: arrays, spills, frames and cycles.

use std::cmp::Reverse;

use rewave_isa::Flags;
use rewave_resources::recover::Slot;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{places::Places, profile::Profile};
use crate::{
    database::Db,
    inputs::Item,
    model::{Cycle, Frame, RegisterCap, SpillSite, Spills, StackArray},
    queries::{
        code::{code, native::info, recovered},
        resources::{local::usage, reached::Reached},
        source::{function_body, function_target},
    },
};

pub(super) fn frame(db: &dyn Db, function: Item) -> Option<Frame> {
    let (code, foreign) = (usage(db, function).and(code(db, function))?, recovered(db, function));
    let is_known = foreign.is_none_or(|it| it.is_frame_known);
    if is_known && code.frame_bytes == 0 && !code.has_dyn_sized_stack {
        return None;
    }
    let spill_bytes = match foreign.is_none_or(|it| it.are_spills_known) {
        true if code.vgpr_spills + code.sgpr_spills == 0 => Some(0),
        true => Profile::new(db, function).map(|it| spilled_bytes(&it).min(code.frame_bytes)),
        false => None,
    };

    let frame = info(db, function).map(|info| &info.frame);
    let mut objects = frame.map(|it| it.objects.to_vec()).unwrap_or_default();
    objects.extend(frame.filter(|_| foreign.is_some()).iter().flat_map(|it| &it.promoted));
    objects.sort_by_key(|object| Reverse(object.size));
    // llc moves small arrays to registers, so only those that the frame has room for are named.
    let mut room = u64::from(code.frame_bytes - spill_bytes.unwrap_or(0));
    objects.retain(|it| {
        room.checked_sub(it.size).map(|left| room = left).is_some() || foreign.is_none()
    });
    let places = std::cell::LazyCell::new(|| Places::of(db, function));
    let array = |object: &rewave_codegen::FrameObject| {
        let place = places.value(object.alloca);
        StackArray {
            name: places.name(&place).unwrap_or("an unnamed array".into()),
            bytes: object.size,
            place,
        }
    };
    Some(Frame {
        function: function.name(db).to_string(),
        bytes: is_known.then_some(code.frame_bytes),
        is_dynamic: code.has_dyn_sized_stack,
        arrays: objects.iter().map(array).collect(),
        spill_bytes,
    })
}

/// The distinct dwords of the stack that spill code stores to.
fn spilled_bytes(profile: &Profile<'_>) -> u32 {
    let mut dwords = FxHashSet::default();
    for (step, _) in profile.flow.steps.iter().zip(&profile.reloads).filter(|it| it.1.is_some()) {
        if let Some(slot) = Slot::of(&step.inst).filter(|_| step.inst.opcode.is(Flags::STORE)) {
            dwords.extend(
                (0..slot.data.dwords).map(|it| (slot.base, slot.offset + 4 * i32::from(it))),
            );
        }
    }
    4 * dwords.len() as u32
}

pub(super) fn spills(db: &dyn Db, function: Item) -> Option<Spills> {
    let (code, is_known) =
        (code(db, function)?, recovered(db, function).is_none_or(|it| it.are_spills_known));
    (!is_known || code.vgpr_spills > 0 || code.sgpr_spills > 0).then_some(())?;
    let profile = Profile::new(db, function)?;
    let (mut sites, mut indices) = (Vec::new(), FxHashMap::default());
    for (index, is_reload) in
        profile.reloads.iter().enumerate().filter_map(|(n, it)| Some((n, (*it)?)))
    {
        let (place, loop_depth) = (profile.place(index), profile.depths[index].into());
        let site = *indices.entry((place.line_key(), loop_depth)).or_insert_with(|| {
            sites.push(SpillSite { place, loop_depth, stores: 0, reloads: 0 });
            sites.len() - 1
        });
        *(if is_reload { &mut sites[site].reloads } else { &mut sites[site].stores }) += 1;
    }
    sites.sort_by_key(|site| Reverse((site.loop_depth, site.stores + site.reloads)));
    Some(Spills {
        function: function.name(db).to_string(),
        vgprs: is_known.then_some(code.vgpr_spills),
        sgprs: is_known.then_some(code.sgpr_spills),
        cap: cap(db, function),
        sites,
    })
}

fn cap(db: &dyn Db, function: Item) -> Option<RegisterCap> {
    let (target, usage) = (function_target(db, function)?, usage(db, function)?);
    let budget = usage.budget.vgprs + usage.budget.agprs;
    let (size, is_default) = match (info(db, function), function_body(db, function)) {
        (Some(info), Some(ir)) => {
            (info.workgroup_size.1, !ir.attributes.has("amdgpu-flat-work-group-size"))
        }
        _ => {
            // A binary has no attributes, so its workgroup is blamed only if the code fills that cap.
            let demand = recovered(db, function)?.declared.as_ref()?.demand;
            (demand.vector_registers >= budget).then_some(())?;
            (demand.workgroup_size.1, demand.workgroup_size.1 == target.limits().max_workgroup_size)
        }
    };
    let is_by_workgroup = budget == target.vector_budget(target.min_waves_for_workgroup(size))
        && budget < target.vector_budget(1);
    Some(RegisterCap {
        vector_registers: budget,
        workgroup_size: is_by_workgroup.then_some(size),
        is_default: is_by_workgroup && is_default,
    })
}

pub(super) fn cycles(db: &dyn Db, reached: &Reached) -> Vec<Cycle> {
    let cycle = |members: Vec<Item>| {
        let frames = members.iter().filter_map(|&member| Some(code(db, member)?.frame_bytes));
        let functions = members.iter().map(|member| member.name(db).to_string()).collect();
        Cycle { functions, bytes_per_level: frames.fold(0, u32::saturating_add) }
    };
    reached.cycles(db).into_iter().map(cycle).collect()
}

//! What fills the stack: arrays, spills, frames and cycles.

use std::cmp::Reverse;

use rewave_isa::Flags;
use rewave_resources::recover::Slot;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    lookups::{Alloca, Program, Source, SpillCode, WorkgroupBound},
    profile::Profile,
};
use crate::model::{Cycle, Frame, RegisterCap, SpillSite, Spills, StackArray};

/// `None` if the function has no code that can be decoded, or is known to have no frame.
pub(super) fn frame<P: Source>(program: &P, function: P::Function) -> Option<Frame> {
    program.usage(function)?;
    let code = program.code(function)?;
    let recovered = program.recovered(function);
    let is_known = recovered.is_none_or(|it| it.is_frame_known);
    if is_known && code.frame_bytes == 0 && !code.has_dyn_sized_stack {
        return None;
    }
    let spill_bytes = if recovered.is_some_and(|it| !it.are_spills_known) {
        None
    } else if code.vgpr_spills == 0 && code.sgpr_spills == 0 {
        Some(0)
    } else {
        let profile = Profile::new(program, function);
        profile.map(|profile| spilled_bytes(&profile).min(code.frame_bytes))
    };

    let mut allocas = program.allocas(function);
    allocas.sort_by_key(|alloca| (alloca.host.is_some(), Reverse(alloca.bytes)));
    if recovered.is_some() {
        // llc moves small arrays to registers, so only those that the frame has room for are named.
        keep_those_that_fit(&mut allocas, code.frame_bytes - spill_bytes.unwrap_or(0));
    }
    Some(Frame {
        function: program.name(function).to_owned(),
        bytes: is_known.then_some(code.frame_bytes),
        is_dynamic: code.has_dyn_sized_stack,
        arrays: arrays(program, function, &allocas),
        spill_bytes,
    })
}

fn keep_those_that_fit(allocas: &mut Vec<Alloca>, bytes: u32) {
    let mut room = u64::from(bytes);
    allocas.retain(|alloca| {
        let fits = alloca.bytes <= room;
        if fits {
            room -= alloca.bytes;
        }
        fits
    });
}

fn arrays<P: Source>(program: &P, function: P::Function, allocas: &[Alloca]) -> Vec<StackArray> {
    // A function with no IR has no places to ask for.
    if allocas.is_empty() {
        return Vec::new();
    }
    let places = program.places(function);
    let name = |place: &_| places.name(place).unwrap_or_else(|| "an unnamed array".into());
    let array = |alloca: &Alloca| {
        let place = places.value(alloca.value);
        let inside = alloca.host.map(|host| name(&places.value(host)));
        StackArray { name: name(&place), bytes: alloca.bytes, place, inside }
    };
    allocas.iter().map(array).collect()
}

/// The distinct dwords of the stack that spill code stores to.
fn spilled_bytes(profile: &Profile<'_>) -> u32 {
    let mut dwords = FxHashSet::default();
    for (step, spill_code) in profile.flow.steps.iter().zip(&profile.spill_code) {
        if spill_code.is_some()
            && step.inst.opcode.is(Flags::STORE)
            && let Some(slot) = Slot::of(&step.inst)
        {
            for dword in 0..slot.data.dwords {
                dwords.insert((slot.base, slot.offset + 4 * i32::from(dword)));
            }
        }
    }
    4 * dwords.len() as u32
}

/// `None` if the function has no code, or is known not to spill.
pub(super) fn spills<P: Source>(program: &P, function: P::Function) -> Option<Spills> {
    let code = program.code(function)?;
    let is_known = program.recovered(function).is_none_or(|it| it.are_spills_known);
    if is_known && code.vgpr_spills == 0 && code.sgpr_spills == 0 {
        return None;
    }
    let profile = Profile::new(program, function)?;
    Some(Spills {
        function: program.name(function).to_owned(),
        vgprs: is_known.then_some(code.vgpr_spills),
        sgprs: is_known.then_some(code.sgpr_spills),
        cap: cap(program, function),
        sites: spill_sites(&profile),
    })
}

fn spill_sites(profile: &Profile<'_>) -> Vec<SpillSite> {
    let mut sites = Vec::new();
    let mut indices = FxHashMap::default();
    for (instruction, spill_code) in profile.spill_code.iter().enumerate() {
        let Some(spill_code) = spill_code else { continue };
        let place = profile.place(instruction);
        let loop_depth = profile.loop_depths[instruction].into();
        let index = *indices.entry((place.line_key(), loop_depth)).or_insert_with(|| {
            sites.push(SpillSite { place, loop_depth, stores: 0, reloads: 0 });
            sites.len() - 1
        });
        match spill_code {
            SpillCode::Store => sites[index].stores += 1,
            SpillCode::Reload => sites[index].reloads += 1,
        }
    }
    sites.sort_by_key(|site| Reverse((site.loop_depth, site.stores + site.reloads)));
    sites
}

fn cap<P: Source>(program: &P, function: P::Function) -> Option<RegisterCap> {
    let target = program.function_target(function)?;
    let budget = program.usage(function)?.budget;
    let vector_registers = budget.vgprs + budget.agprs;
    let bound = match program.workgroup_bound(function) {
        Some(bound) => bound,
        None => {
            // A binary has no attributes, so its workgroup is blamed only if the code fills that cap.
            let demand = program.recovered(function)?.declared.as_ref()?.demand;
            if demand.vector_registers < vector_registers {
                return None;
            }
            let (_, size) = demand.workgroup_size;
            WorkgroupBound { size, is_default: size == target.limits().max_workgroup_size }
        }
    };
    let left_by_workgroup = target.vector_budget(target.min_waves_for_workgroup(bound.size));
    // A workgroup that leaves a wave all that the hardware has caps nothing.
    let is_by_workgroup =
        vector_registers == left_by_workgroup && left_by_workgroup < target.vector_budget(1);
    Some(RegisterCap {
        vector_registers,
        workgroup_size: is_by_workgroup.then_some(bound.size),
        is_default: is_by_workgroup && bound.is_default,
    })
}

pub(super) fn cycle<P: Program>(program: &P, members: &[P::Function]) -> Cycle {
    let frames = members.iter().filter_map(|&member| Some(program.code(member)?.frame_bytes));
    Cycle {
        functions: members.iter().map(|&member| program.name(member).to_owned()).collect(),
        bytes_per_level: frames.fold(0, u32::saturating_add),
    }
}

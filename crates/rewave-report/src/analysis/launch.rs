//! What limits a kernel's occupancy, what the next wave costs, and why a launch cannot start.

use rewave_isa::Target;
use rewave_resources::Demand;

use super::{
    lookups::{Launch, Program, Totals},
    reached::Reached,
};
use crate::model::{Limiter, NextWave, Occupancy, WhatIf};

/// The launch of a kernel that rewave did not generate. `workgroup_size` is the range that its IR
/// allows, if it has IR.
pub fn foreign_launch<P: Program>(
    program: &P,
    kernel: P::Function,
    workgroup_size: impl FnOnce() -> Option<(u32, u32)>,
) -> Option<Launch> {
    let declared = program.recovered(kernel)?.declared.as_ref()?;
    let mut launch = Launch { demand: declared.demand, has_dynamic_lds: declared.has_dynamic_lds };
    // IR tells more than the metadata does.
    if let Some(size) = workgroup_size() {
        launch.demand.workgroup_size = size;
        let variables = Reached::by(program, kernel).lds_uses();
        launch.has_dynamic_lds |= variables.iter().any(|variable| variable.bytes.is_none());
    }
    Some(launch)
}

/// `None` unless it is a kernel with code.
pub fn occupancy<P: Totals>(
    program: &P,
    kernel: P::Function,
    what_if: WhatIf,
) -> Option<Occupancy> {
    let compiled = program.launch(kernel)?.demand;
    let target = program.target()?.with_cu_mode(compiled.cu_mode);
    let demand = Demand {
        workgroup_size: what_if.workgroup_size.map_or(compiled.workgroup_size, |size| (size, size)),
        lds_bytes: compiled.lds_bytes.saturating_add(what_if.dynamic_lds.unwrap_or(0)),
        ..compiled
    };
    let (waves, limiter) = waves(target, demand);
    let rebuilt = Demand { most_waves: most_waves_if_rebuilt(target, compiled), ..demand };

    let mut obstacle = obstacle(target, demand);
    let (_, size) = demand.workgroup_size;
    let (_, largest) = compiled.workgroup_size;
    if obstacle.is_none() && size > largest {
        obstacle = Some(format!("it was compiled for workgroups of at most {largest}"));
    }
    Some(Occupancy {
        waves,
        most_waves: target.limits().max_waves,
        limiter,
        workgroup_size: demand.workgroup_size.into(),
        vector_registers: demand.vector_registers,
        scalar_registers: demand.scalar_registers,
        lds_bytes: demand.lds_bytes,
        next_wave: next_wave(target, rebuilt, waves + 1),
        obstacle,
    })
}

/// Waves per SIMD, and what keeps them from being more.
pub(super) fn waves(target: Target, demand: Demand) -> (u32, Limiter) {
    use rewave_resources::Limiter as Found;
    let (waves, found) = demand.occupancy(target);
    let limiter = match found {
        Some(Found::Vgpr) => Limiter::Vgpr,
        Some(Found::Sgpr) => Limiter::Sgpr,
        Some(Found::Lds) => Limiter::Lds,
        Some(Found::Workgroup) => Limiter::Workgroup,
        Some(Found::Attribute) => Limiter::Attribute,
        None => Limiter::None,
    };
    (waves, limiter)
}

/// A descriptor is padded to the waves that its other demands allow. Such a limit goes when they
/// are shed, and only a lower one was asked for.
fn most_waves_if_rebuilt(target: Target, compiled: Demand) -> u32 {
    let by_shape = target.waves_for_workgroup(compiled.workgroup_size, compiled.lds_bytes);
    let by_registers = target.waves_for_vgprs(compiled.vector_registers);
    let is_implied = compiled.most_waves >= by_shape.min(by_registers);
    if is_implied { target.limits().max_waves } else { compiled.most_waves }
}

/// What must be shed to reach `waves`. `None` if no shedding reaches it.
fn next_wave(target: Target, demand: Demand, waves: u32) -> Option<NextWave> {
    let limits = target.limits();
    if waves > demand.most_waves.min(limits.max_waves) {
        return None;
    }
    let granules = 0..=limits.lds_bytes / limits.lds_granule;
    let mut amounts = granules.rev().map(|count| count * limits.lds_granule);
    let lds_budget =
        amounts.find(|&bytes| target.waves_for_workgroup(demand.workgroup_size, bytes) >= waves)?;
    let shed = NextWave {
        vector_registers: demand.vector_registers.saturating_sub(target.vector_budget(waves)),
        scalar_registers: demand.scalar_registers.saturating_sub(target.total_sgpr_budget(waves)),
        lds_bytes: demand.lds_bytes.saturating_sub(lds_budget),
    };
    let is_any = shed.vector_registers > 0 || shed.scalar_registers > 0 || shed.lds_bytes > 0;
    is_any.then_some(shed)
}

/// Why the largest workgroup cannot start, if it cannot.
pub(super) fn obstacle(target: Target, demand: Demand) -> Option<String> {
    let target = target.with_cu_mode(demand.cu_mode);
    let limits = target.limits();
    let (_, size) = demand.workgroup_size;
    if size > limits.max_workgroup_size {
        let most = limits.max_workgroup_size;
        return Some(format!("a workgroup has at most {most} work-items, not {size}"));
    }
    let needed = demand.vector_registers;
    let allowed = target.vector_budget(target.min_waves_for_workgroup(size));
    if needed > allowed {
        return Some(format!(
            "it takes {needed} vector registers, and a workgroup of {size} leaves it {allowed}"
        ));
    }
    if demand.lds_bytes > limits.lds_bytes {
        let needed = demand.lds_bytes;
        let processor = target.name();
        let most = limits.lds_bytes;
        return Some(format!("it takes {needed} bytes of LDS, and {processor} has {most}"));
    }
    None
}

//! What limits a kernel's occupancy, and what the next wave costs.

use rewave_isa::Target;
use rewave_resources::Demand;

use crate::{
    database::Db,
    inputs::Item,
    model::{NextWave, Occupancy, WhatIf},
    queries::{
        answers::report::published_limiter,
        resources::launch::{launch, launch_obstacle},
        source::target,
    },
};

pub(crate) fn occupancy(db: &dyn Db, kernel: Item, what_if: WhatIf) -> Option<Occupancy> {
    let compiled = launch(db, kernel)?.demand;
    let target = target(db)?.with_cu_mode(compiled.cu_mode);
    let launch = Demand {
        workgroup_size: what_if.workgroup_size.map_or(compiled.workgroup_size, |size| (size, size)),
        lds_bytes: compiled.lds_bytes.saturating_add(what_if.dynamic_lds.unwrap_or(0)),
        ..compiled
    };
    // A descriptor is padded to the waves that its other demands allow. That limit goes with them.
    let most_waves = target.limits().max_waves;
    let by_shape = target.waves_for_workgroup(compiled.workgroup_size, compiled.lds_bytes);
    let is_implied =
        compiled.most_waves >= by_shape.min(target.waves_for_vgprs(compiled.vector_registers));
    let rebuilt =
        Demand { most_waves: if is_implied { most_waves } else { launch.most_waves }, ..launch };

    let (waves, limiter) = launch.occupancy(target);
    let (size, largest) = (launch.workgroup_size.1, compiled.workgroup_size.1);
    let too_large = || format!("it was compiled for workgroups of at most {largest}");
    Some(Occupancy {
        waves,
        most_waves,
        limiter: published_limiter(limiter),
        workgroup_size: launch.workgroup_size.into(),
        vector_registers: launch.vector_registers,
        scalar_registers: launch.scalar_registers,
        lds_bytes: launch.lds_bytes,
        next_wave: next_wave(target, rebuilt, waves + 1),
        obstacle: launch_obstacle(target, launch).or((size > largest).then(too_large)),
    })
}

fn next_wave(target: Target, demand: Demand, waves: u32) -> Option<NextWave> {
    let limits = target.limits();
    (waves <= demand.most_waves.min(limits.max_waves)).then_some(())?;
    let mut amounts =
        (0..=limits.lds_bytes / limits.lds_granule).rev().map(|it| it * limits.lds_granule);
    let lds =
        amounts.find(|&bytes| target.waves_for_workgroup(demand.workgroup_size, bytes) >= waves)?;
    let sgprs = target.total_sgpr_budget(waves);
    let shed = NextWave {
        vector_registers: demand.vector_registers.saturating_sub(target.vector_budget(waves)),
        scalar_registers: demand.scalar_registers.saturating_sub(sgprs),
        lds_bytes: demand.lds_bytes.saturating_sub(lds),
    };
    (shed.vector_registers | shed.scalar_registers | shed.lds_bytes > 0).then_some(shed)
}

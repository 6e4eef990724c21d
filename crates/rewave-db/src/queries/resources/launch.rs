//! What a launch of a kernel takes from the hardware, whoever compiled it.

use rewave_isa::Target;
use rewave_object::write::HiddenArguments;
use rewave_resources::{Demand, recover::Declared};

use super::{
    interface::kernel_interface,
    kernels::descriptor,
    reached::{Reached, lds_uses},
};
use crate::{
    database::Db,
    inputs::Item,
    queries::{
        code::{native::info, recovered},
        source::producer,
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Launch {
    /// What its occupancy depends on.
    pub(crate) demand: Demand,
    /// Whether the launch can add LDS.
    pub(crate) has_dynamic_lds: bool,
}

/// `None` unless it is a kernel with code.
#[salsa::tracked(returns(copy))]
pub(crate) fn launch(db: &dyn Db, kernel: Item) -> Option<Launch> {
    if !producer(db).is_foreign() {
        let hidden = kernel_interface(db, kernel)?.hidden;
        return Some(Launch {
            demand: Demand::of(descriptor(db, kernel)?),
            has_dynamic_lds: hidden.contains(HiddenArguments::DYNAMIC_LDS_SIZE),
        });
    }
    let Declared { demand, has_dynamic_lds, .. } = *recovered(db, kernel)?.declared.as_ref()?;
    let mut launch = Launch { demand, has_dynamic_lds };
    // IR, where there is any, tells more than the metadata does.
    if let Some(info) = info(db, kernel) {
        launch.demand.workgroup_size = info.workgroup_size;
        let variables = lds_uses(db, &Reached::by(db, kernel));
        launch.has_dynamic_lds |= variables.iter().any(|variable| variable.bytes.is_none());
    }
    Some(launch)
}

/// Why the largest workgroup cannot start.
pub(crate) fn launch_obstacle(target: Target, demand: Demand) -> Option<String> {
    let Demand { vector_registers: needed, workgroup_size: (_, size), lds_bytes, .. } = demand;
    let target = target.with_cu_mode(demand.cu_mode);
    let limits = target.limits();
    let allowed = target.vector_budget(target.min_waves_for_workgroup(size));
    Some(if size > limits.max_workgroup_size {
        format!("a workgroup has at most {} work-items, not {size}", limits.max_workgroup_size)
    } else if needed > allowed {
        format!("it takes {needed} vector registers, and a workgroup of {size} leaves it {allowed}")
    } else if lds_bytes > limits.lds_bytes {
        format!("it takes {lds_bytes} bytes of LDS, and {} has {}", target.name(), limits.lds_bytes)
    } else {
        return None;
    })
}

//! The report, one function at a time.

use std::sync::Arc;

use rewave_object::write::HiddenArguments;
use rewave_resources::Demand;

use super::{
    calls::{callees, maxima, reach, spills},
    code::{code, usage},
    foreign,
    interface::kernel_interface,
    kernels::{descriptor, is_kernel, reached_lds},
    settings::target,
};
use crate::{
    FunctionKind, FunctionReport, LdsStep, Limiter, Maxima, Report, Resources, Target,
    database::{Db, Item},
    ledger::Reports,
};

pub(crate) fn report(db: &dyn Db, functions: Reports) -> Report {
    Report {
        target: target(db).map(Target),
        generator: foreign::generator(db),
        maxima: maxima(db).map(|rewave_resources::Maxima { num_vgpr, num_agpr, numbered_sgpr }| {
            Maxima { num_vgpr, num_agpr, numbered_sgpr }
        }),
        functions,
    }
}

#[salsa::tracked]
pub(crate) fn function_report(db: &dyn Db, function: Item) -> Arc<FunctionReport> {
    let kind = if is_kernel(db, function) { FunctionKind::Kernel } else { FunctionKind::Function };
    let mut report =
        FunctionReport { name: function.name(db).to_string(), kind, ..Default::default() };
    let (Some(code), Some(local)) = (code(db, function), usage(db, function)) else {
        foreign::complete(db, function, &mut report);
        return Arc::new(report);
    };
    let reach = reach(db, function);
    report.callees =
        callees(db, function).direct.iter().map(|each| each.name(db).to_string()).collect();
    report.local = Some(published(&local.resources));
    report.resources = Some(published(&reach.resources));
    report.unknown_callees = reach.unknown_callees.iter().map(ToString::to_string).collect();
    [report.vgpr_spills, report.sgpr_spills] = spills(db, function).map(Some);
    report.code_bytes = Some(code.bytes.len() as u32);
    if foreign::is_foreign(db) {
        foreign::complete(db, function, &mut report);
    } else if kind == FunctionKind::Kernel {
        add_launch(db, function, &mut report);
    } else {
        let sizes = || reached_lds(db, function).map(|variable| variable.size);
        report.lds_bytes = Some(sizes().sum::<u64>().try_into().unwrap_or(u32::MAX));
        report.dynamic_lds = Some(sizes().any(|size| size == 0));
    }
    Arc::new(report)
}

/// What a kernel's occupancy depends on, and whether the launch can add LDS.
pub(crate) fn demand(db: &dyn Db, kernel: Item) -> Option<(Demand, bool)> {
    if foreign::is_foreign(db) {
        return foreign::demand(db, kernel);
    }
    let hidden = kernel_interface(db, kernel)?.hidden;
    Some((Demand::of(descriptor(db, kernel)?), hidden.contains(HiddenArguments::DYNAMIC_LDS_SIZE)))
}

pub(crate) fn published_limiter(limiter: Option<rewave_resources::Limiter>) -> Limiter {
    use rewave_resources::Limiter as Found;
    match limiter {
        Some(Found::Vgpr) => Limiter::Vgpr,
        Some(Found::Sgpr) => Limiter::Sgpr,
        Some(Found::Lds) => Limiter::Lds,
        Some(Found::Workgroup) => Limiter::Workgroup,
        Some(Found::Attribute) => Limiter::Attribute,
        None => Limiter::None,
    }
}

pub(super) fn add_launch(db: &dyn Db, kernel: Item, report: &mut FunctionReport) -> Option<()> {
    let (target, (demand, is_dynamic)) = (target(db)?, demand(db, kernel)?);
    let (occupancy, limiter) = demand.occupancy(target);
    report.lds_bytes = Some(demand.lds_bytes);
    report.dynamic_lds = Some(is_dynamic);
    report.occupancy = Some(occupancy);
    report.limiter = Some(published_limiter(limiter));
    if is_dynamic {
        let steps = demand.launch_lds_steps(target).into_iter();
        report.occupancy_by_launch_lds =
            steps.map(|(occupancy, up_to_bytes)| LdsStep { occupancy, up_to_bytes }).collect();
    }
    Some(())
}

pub(super) fn published(resources: &rewave_resources::Resources) -> Resources {
    Resources {
        num_vgpr: resources.num_vgpr,
        num_agpr: resources.num_agpr,
        numbered_sgpr: resources.numbered_sgpr,
        private_seg_size: resources.private_seg_size,
        is_stack_known: true,
        uses_vcc: resources.uses_vcc,
        uses_flat_scratch: resources.uses_flat_scratch,
        has_dyn_sized_stack: resources.has_dyn_sized_stack,
        has_recursion: resources.has_recursion,
        has_indirect_call: resources.has_indirect_call,
    }
}

//! The report, a page of functions at a time.

use std::sync::Arc;

use rewave_resources::recover::Recovered;

use crate::{
    database::Db,
    inputs::Item,
    model::{
        FunctionKind, FunctionReport, LdsStep, Limiter, Maxima, Pages, Report, ReportPage,
        Resources, Target,
    },
    queries::{
        code::recovered,
        resources::{
            foreign::{defects, unknowns},
            kernels::reached_lds,
            launch::launch,
            local::{Spills, Summary, page_summaries},
            reach::reach,
            totals::{maxima, spill_totals, spills},
        },
        source::{Page, producer, symbol_pages, target},
    },
};

/// The resource usage of every function.
#[salsa::tracked]
pub fn report(db: &dyn Db) -> Report {
    let pages = symbol_pages(db).iter().map(|&page| page_report(db, page).clone());
    Report {
        target: target(db).map(Target),
        generator: producer(db).generator(),
        maxima: maxima(db).map(|rewave_resources::Maxima { num_vgpr, num_agpr, numbered_sgpr }| {
            Maxima { num_vgpr, num_agpr, numbered_sgpr }
        }),
        functions: Pages::new(pages.collect()),
    }
}

/// One function's part of the report. It changes only when one of its figures does.
#[salsa::tracked]
pub fn function_report(db: &dyn Db, function: Item) -> FunctionReport {
    with_spills(figures(db, &Summary::of(db, function)), spills(db, function))
}

/// Spill totals depend on every body, so they are added last, where they cost one check a page.
#[salsa::tracked]
fn page_report<'db>(db: &'db dyn Db, page: Page<'db>) -> ReportPage {
    let totals = spill_totals(db);
    let complete = |(function, figures): &(Item, Arc<FunctionReport>)| match totals.get(function) {
        Some(&spills) => Arc::new(with_spills((**figures).clone(), spills)),
        None => figures.clone(),
    };
    page_figures(db, page).iter().map(complete).collect()
}

#[salsa::tracked(returns(deref))]
pub(crate) fn page_figures<'db>(
    db: &'db dyn Db,
    page: Page<'db>,
) -> Box<[(Item, Arc<FunctionReport>)]> {
    let summaries = page_summaries(db, page).iter();
    summaries.map(|summary| (summary.function, Arc::new(figures(db, summary)))).collect()
}

fn with_spills(mut report: FunctionReport, spills: Spills) -> FunctionReport {
    report.vgpr_spills = report.vgpr_spills.and(Some(spills.vgprs));
    report.sgpr_spills = report.sgpr_spills.and(Some(spills.sgprs));
    report
}

/// A function's report, with zero for each count of spills that is known.
fn figures(db: &dyn Db, summary: &Summary) -> FunctionReport {
    let function = summary.function;
    let mut report = FunctionReport {
        name: function.name(db).to_string(),
        kind: if summary.is_kernel { FunctionKind::Kernel } else { FunctionKind::Function },
        ..FunctionReport::default()
    };
    let Some(node) = &summary.node else { return report };
    report.code_bytes = Some(summary.code_bytes);
    if let Ok(local) = &node.usage {
        let reach = reach(db, function);
        let direct = node.callees.iter().filter(|&&callee| callee != db.indirect());
        report.callees = direct.map(|callee| callee.name(db).to_string()).collect();
        report.local = Some(published(&local.resources));
        report.resources = Some(published(&reach.resources));
        report.unknown_callees = reach.unknown_callees.iter().map(ToString::to_string).collect();
        report.vgpr_spills = Some(0);
        report.sgpr_spills = Some(0);
    }
    if let Some(recovered) = recovered(db, function) {
        add_foreign(db, summary, recovered, &mut report);
    } else if !summary.is_kernel {
        let sizes = || reached_lds(db, function).map(|variable| variable.size);
        report.lds_bytes = Some(sizes().sum::<u64>().try_into().unwrap_or(u32::MAX));
        report.dynamic_lds = Some(sizes().any(|size| size == 0));
    }
    if summary.is_kernel {
        add_launch(db, function, &mut report);
    }
    report
}

/// Takes a report of what a function reaches, and adds what it declares and what is not known.
fn add_foreign(db: &dyn Db, summary: &Summary, recovered: &Recovered, report: &mut FunctionReport) {
    let function = summary.function;
    let unknowns = unknowns(db, function);
    if let Some(local) = &mut report.local {
        local.is_stack_known = recovered.is_frame_known;
    }
    if let Some(resources) = &mut report.resources {
        resources.is_stack_known = !unknowns.stack;
    }
    if unknowns.spills {
        report.vgpr_spills = None;
        report.sgpr_spills = None;
    }
    let Some(declared) = &recovered.declared else { return };
    let reached = summary.usage().map(|_| reach(db, function).resources).unwrap_or_default();
    // A descriptor has one bit for both kinds of unbounded stack, so the code tells which it is.
    let has_recursion = declared.has_dynamic_stack && reached.has_recursion;
    report.reached = report.resources.replace(published(&rewave_resources::Resources {
        num_vgpr: declared.vgprs,
        num_agpr: declared.agprs,
        numbered_sgpr: declared.sgprs,
        private_seg_size: declared.stack_bytes,
        has_recursion,
        has_dyn_sized_stack: declared.has_dynamic_stack
            && (reached.has_dyn_sized_stack || !has_recursion),
        ..reached
    }));
    report.defects = defects(db, function).to_vec();
}

fn add_launch(db: &dyn Db, kernel: Item, report: &mut FunctionReport) {
    let (Some(target), Some(launch)) = (target(db), launch(db, kernel)) else { return };
    let (occupancy, limiter) = launch.demand.occupancy(target);
    report.lds_bytes = Some(launch.demand.lds_bytes);
    report.dynamic_lds = Some(launch.has_dynamic_lds);
    report.occupancy = Some(occupancy);
    report.limiter = Some(published_limiter(limiter));
    if launch.has_dynamic_lds {
        let steps = launch.demand.launch_lds_steps(target).into_iter();
        report.occupancy_by_launch_lds =
            steps.map(|(occupancy, up_to_bytes)| LdsStep { occupancy, up_to_bytes }).collect();
    }
}

pub(super) fn published_limiter(limiter: Option<rewave_resources::Limiter>) -> Limiter {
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

fn published(resources: &rewave_resources::Resources) -> Resources {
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

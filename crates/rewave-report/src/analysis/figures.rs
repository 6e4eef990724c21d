//! A function's report from its usage, and a module's from its functions'.

use std::sync::Arc;

use rewave_resources::{
    LocalUsage,
    recover::{Declared, Recovered},
};

use super::{launch, lookups::Totals};
use crate::model::{
    Defect, FunctionKind, FunctionReport, Generator, Hints, LdsStep, Maxima, Pages, Report,
    Resources, Target,
};

/// Neighbouring functions of a report. Reports that share one are compared without looking into it.
pub type ReportPage = Arc<[Arc<FunctionReport>]>;

pub fn report(
    target: Option<rewave_isa::Target>,
    generator: Generator,
    maxima: Option<rewave_resources::Maxima>,
    pages: Arc<[ReportPage]>,
) -> Report {
    let maxima = maxima.map(|it| Maxima {
        num_vgpr: it.num_vgpr,
        num_agpr: it.num_agpr,
        numbered_sgpr: it.numbered_sgpr,
    });
    Report { target: target.map(Target), generator, maxima, functions: Pages::new(pages) }
}

/// Takes the hints of each function, in the report's order.
pub fn with_hints(report: &Report, hints: impl Iterator<Item = Option<Hints>>) -> Report {
    let pairs = report.functions().zip(hints);
    let functions = pairs.map(|(function, hints)| FunctionReport { hints, ..function.clone() });
    Report { functions: functions.collect(), ..report.clone() }
}

/// Takes further defects of each function, in the report's order.
pub fn with_defects<'a>(report: &Report, defects: impl Iterator<Item = &'a [Defect]>) -> Report {
    let functions = report.functions().zip(defects).map(|(function, defects)| FunctionReport {
        defects: [&function.defects, defects].concat(),
        ..function.clone()
    });
    Report { functions: functions.collect(), ..report.clone() }
}

/// What is known of a function's own code. It is given rather than looked up, so that a caller that
/// has it for a whole page of functions depends on nothing more for each.
pub struct OwnCode<'a, F> {
    pub bytes: u32,
    /// `None` if it cannot be decoded.
    pub usage: Option<&'a LocalUsage>,
    pub callees: &'a [F],
}

/// A function's report, with zero for each count of spills that is known. [`with_spills`] sets those.
pub fn function_report<P: Totals>(
    program: &P,
    function: P::Function,
    is_kernel: bool,
    code: Option<OwnCode<'_, P::Function>>,
) -> FunctionReport {
    let mut report = FunctionReport {
        name: program.name(function).to_owned(),
        kind: if is_kernel { FunctionKind::Kernel } else { FunctionKind::Function },
        ..FunctionReport::default()
    };
    let Some(code) = code else { return report };
    report.code_bytes = Some(code.bytes);
    if let Some(usage) = code.usage {
        let reach = program.reach(function);
        let direct = code.callees.iter().filter(|&&callee| callee != program.indirect());
        report.callees = direct.map(|&callee| program.name(callee).to_owned()).collect();
        report.local = Some(published(&usage.resources));
        report.resources = Some(published(&reach.resources));
        report.unknown_callees = reach.unknown_callees.iter().map(ToString::to_string).collect();
        report.vgpr_spills = Some(0);
        report.sgpr_spills = Some(0);
    }
    if let Some(recovered) = program.recovered(function) {
        add_foreign(program, function, recovered, &mut report);
    } else if !is_kernel {
        add_reached_lds(program, function, &mut report);
    }
    if is_kernel {
        add_launch(program, function, &mut report);
    }
    report
}

/// Sets the counts of spills, unless they are not known.
pub fn with_spills(mut report: FunctionReport, vgprs: u32, sgprs: u32) -> FunctionReport {
    report.vgpr_spills = report.vgpr_spills.and(Some(vgprs));
    report.sgpr_spills = report.sgpr_spills.and(Some(sgprs));
    report
}

/// Takes a report of what a function reaches, and adds what it declares and what is not known.
fn add_foreign<P: Totals>(
    program: &P,
    function: P::Function,
    recovered: &Recovered,
    report: &mut FunctionReport,
) {
    let unknowns = program.unknowns(function);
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
    if let Some(declared) = &recovered.declared {
        report.reached = report.resources;
        report.resources = Some(declared_resources(declared, report.reached));
        report.defects = program.defects(function).to_vec();
    }
    report.defects.extend_from_slice(program.audit_defects(function));
}

/// The flags that a descriptor lacks are those of the code, if that can be decoded.
fn declared_resources(declared: &Declared, reached: Option<Resources>) -> Resources {
    let reached = reached.unwrap_or_else(|| published(&rewave_resources::Resources::default()));
    // A descriptor has one bit for both kinds of unbounded stack, so the code tells which it is.
    let has_recursion = declared.has_dynamic_stack && reached.has_recursion;
    let has_dyn_sized_stack =
        declared.has_dynamic_stack && (reached.has_dyn_sized_stack || !has_recursion);
    Resources {
        num_vgpr: declared.vgprs,
        num_agpr: declared.agprs,
        numbered_sgpr: declared.sgprs,
        private_seg_size: declared.stack_bytes,
        is_stack_known: true,
        has_recursion,
        has_dyn_sized_stack,
        ..reached
    }
}

/// Only a kernel lays its LDS out, so this is a sum with no padding.
fn add_reached_lds<P: Totals>(program: &P, function: P::Function, report: &mut FunctionReport) {
    let mut bytes = 0_u64;
    let mut is_dynamic = false;
    for size in program.reached_lds(function) {
        bytes = bytes.saturating_add(size);
        is_dynamic |= size == 0;
    }
    report.lds_bytes = Some(bytes.try_into().unwrap_or(u32::MAX));
    report.dynamic_lds = Some(is_dynamic);
}

fn add_launch<P: Totals>(program: &P, kernel: P::Function, report: &mut FunctionReport) {
    let Some((target, launch)) = program.target().zip(program.launch(kernel)) else { return };
    let (occupancy, limiter) = launch::waves(target, launch.demand);
    report.lds_bytes = Some(launch.demand.lds_bytes);
    report.dynamic_lds = Some(launch.has_dynamic_lds);
    report.occupancy = Some(occupancy);
    report.limiter = Some(limiter);
    if launch.has_dynamic_lds {
        let steps = launch.demand.launch_lds_steps(target).into_iter();
        report.occupancy_by_launch_lds =
            steps.map(|(occupancy, up_to_bytes)| LdsStep { occupancy, up_to_bytes }).collect();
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

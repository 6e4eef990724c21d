//! Whether a kernel of ours can be launched with all that it reaches.

use rewave_isa::Target;
use rewave_object::write::Descriptor;
use rewave_resources::{Demand, Resources};
use rustc_hash::FxHashSet;

use super::finding::Finding;
use crate::{
    database::Db,
    inputs::Item,
    model::DiagnosticCode::{CannotLaunch, MissedOccupancy, UnknownCallee},
    queries::{
        resources::{graph::callees, kernels::descriptor, local::usage, reach::reach},
        source::{function_target, is_defined},
    },
};

/// They are about the kernel as a whole, so their offsets are zero.
#[salsa::tracked(returns(deref))]
pub(super) fn launch_findings(db: &dyn Db, kernel: Item) -> Vec<Finding> {
    let (Some(descriptor), Some(target)) = (descriptor(db, kernel), function_target(db, kernel))
    else {
        return Vec::new();
    };
    let limits = target.limits();
    let mut found = Vec::new();
    for (what, needed, limit) in [
        ("stack for each lane", reach(db, kernel).least_stack, limits.max_frame_bytes),
        ("LDS", descriptor.lds_bytes, limits.lds_bytes),
    ] {
        if needed > limit {
            let processor = target.name();
            let message =
                format!("this kernel needs {needed} bytes of {what}, and {processor} has {limit}");
            found.push(Finding::error(CannotLaunch, 0, message));
        }
    }
    found.extend(check_registers(db, kernel, target, descriptor));
    found.extend(check_unknown_callees(db, kernel));
    found
}

fn check_registers(
    db: &dyn Db,
    kernel: Item,
    target: Target,
    descriptor: &Descriptor,
) -> Option<Finding> {
    let needed = descriptor.vgpr_count;
    let (_, size) = descriptor.setup.workgroup_size;
    let allowed = target.vector_budget(target.min_waves_for_workgroup(size));
    if needed > allowed {
        let blame = blame(db, kernel, target, allowed);
        let message = format!(
            "this kernel needs {needed} vector registers, \
             but its workgroup of {size} leaves it {allowed}: {blame}"
        );
        return Some(Finding::error(CannotLaunch, 0, message));
    }
    let (wanted, _) = descriptor.setup.waves_per_eu;
    if needed > target.vector_budget(wanted) {
        let (waves, _) = Demand::of(descriptor).occupancy(target);
        let blame = blame(db, kernel, target, target.vector_budget(wanted));
        let message =
            format!("this kernel asks for {wanted} waves per SIMD and gets {waves}: {blame}");
        return Some(Finding::warning(MissedOccupancy, 0, message));
    }
    None
}

fn check_unknown_callees(db: &dyn Db, kernel: Item) -> Option<Finding> {
    // Those that the module defines have errors of their own.
    let unknown = &reach(db, kernel).unknown_callees;
    let name = unknown.iter().find(|name| !is_defined(db, db.symbol(name)))?;
    let callee = if name == db.indirect().name(db) {
        "a call through a pointer".to_owned()
    } else {
        format!("`@{name}`")
    };
    let message = format!(
        "this kernel reaches {callee}, whose code is not in the input; \
         it is assumed to use its caller's whole register budget and a dynamic stack"
    );
    Some(Finding::warning(UnknownCallee, 0, message))
}

/// Names the functions that take a kernel past `allowed` vector registers.
fn blame(db: &dyn Db, kernel: Item, target: Target, allowed: u32) -> String {
    let vgprs = culprit(db, kernel, "VGPRs", |resources| resources.num_vgpr);
    if target.total_vgprs(reach(db, kernel).resources.num_vgpr, 0) > allowed {
        return vgprs;
    }
    let agprs = culprit(db, kernel, "AGPRs", |resources| resources.num_agpr);
    format!("{vgprs} and {agprs}")
}

/// Follows the calls that carry a kernel's count of one register file to where it comes from.
fn culprit(db: &dyn Db, kernel: Item, file: &str, count: fn(&Resources) -> u32) -> String {
    let most = count(&reach(db, kernel).resources);
    let mut worklist = vec![kernel];
    let mut seen = FxHashSet::default();
    let mut last_known = kernel;
    while let Some(node) = worklist.pop() {
        match usage(db, node) {
            Some(usage) if count(&usage.resources) == most => {
                return format!("`@{}` uses {most} {file}", node.name(db));
            }
            Some(_) => last_known = node,
            None => {}
        }
        for &callee in callees(db, node) {
            if seen.insert(callee) && count(&reach(db, callee).resources) == most {
                worklist.push(callee);
            }
        }
    }
    format!("`@{}` calls unknown code that may use {most} {file}", last_known.name(db))
}

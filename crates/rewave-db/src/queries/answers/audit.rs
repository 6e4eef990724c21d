//! The audit of each function's machine code.

use rewave_audit::{Audit, Entry, Finding, Rule, Wait};
use rewave_isa::descriptor::KernelDescriptor;
use rewave_report::analysis;
use rewave_resources::Flow;
use rustc_hash::FxHashSet;

use crate::{
    database::Db,
    inputs::Item,
    model::Defect,
    queries::{
        code::{code, recovered},
        resources::{graph::callees, kernels::descriptor},
        source::{Scope, function_target, functions, is_kernel, target},
    },
};

/// Of the function alone. Empty if it has no code that can be decoded.
#[salsa::tracked]
pub(crate) fn audit(db: &dyn Db, function: Item) -> Audit {
    let run = || {
        let target = target(db)?;
        let bytes = &code(db, function)?.bytes;
        let entry = match kernel_descriptor(db, function) {
            Some(descriptor) => Entry::of_kernel(target, &descriptor),
            None => Entry::Call,
        };
        db.stopwatch().time("audit", || {
            let flow = Flow::new(target, bytes).ok()?;
            Some(rewave_audit::audit(target, &flow, entry))
        })
    };
    run().unwrap_or_default()
}

fn kernel_descriptor(db: &dyn Db, function: Item) -> Option<KernelDescriptor> {
    match recovered(db, function) {
        Some(recovered) => Some(recovered.declared.as_ref()?.descriptor),
        None if is_kernel(db, function) => {
            let bytes = descriptor(db, function)?.to_bytes(function_target(db, function)?);
            Some(KernelDescriptor::parse(&bytes))
        }
        None => None,
    }
}

/// The audit's findings, but for a missing wait on entry that no caller in the module relies on.
pub(crate) fn audit_findings(db: &dyn Db, function: Item) -> Vec<Finding> {
    let matters = |finding: &&Finding| {
        finding.rule != Rule::Wait(Wait::Entry) || entered_with_loads(db).contains(&function)
    };
    audit(db, function).findings.iter().filter(matters).cloned().collect()
}

/// The functions that may be called while a load is pending.
#[salsa::tracked]
fn entered_with_loads(db: &dyn Db) -> FxHashSet<Item> {
    let callers = functions(db).iter().filter(|&&it| audit(db, it).leaves_loads_to_callees);
    let mut entered: FxHashSet<_> = callers.flat_map(|&it| callees(db, it)).copied().collect();
    if entered.contains(&db.indirect()) {
        entered.extend(callees(db, db.indirect()));
    }
    entered
}

/// One for each rule that the function breaks.
#[salsa::tracked(returns(deref))]
pub(crate) fn audit_defects(db: &dyn Db, function: Item) -> Vec<Defect> {
    analysis::findings_by_rule(&Scope(db), function, &audit_findings(db, function))
}

//! What is said of a function's figures, beside the compiler's own diagnostics.

use std::sync::Arc;

use rewave_db::{FunctionKind, FunctionReport};

/// Gives a sentence for each budget that a function breaks.
pub type Budgets = Arc<dyn Fn(&FunctionReport) -> Vec<String> + Send + Sync>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Error,
    Warning,
    Note,
}

pub(crate) struct Remark {
    pub(crate) level: Level,
    pub(crate) message: String,
}

pub(crate) fn remarks_on(function: &FunctionReport, budgets: Option<&Budgets>) -> Vec<Remark> {
    let mut remarks = Vec::new();
    let mut remark = |level, message| remarks.push(Remark { level, message });
    for message in budgets.map(|budgets| budgets(function)).unwrap_or_default() {
        remark(Level::Error, message);
    }
    let is_kernel = function.kind == FunctionKind::Kernel;
    let callees = if function.callees.is_empty() { "" } else { ", counting callees" };
    if let Some(count @ 1..) = function.vgpr_spills {
        let level = if is_kernel { Level::Warning } else { Level::Note };
        remark(level, format!("VGPRs spilled: {count}{callees}"));
    }
    // A spilled SGPR only takes a lane of a VGPR.
    if let Some(count @ 1..) = function.sgpr_spills {
        remark(Level::Note, format!("SGPRs spilled: {count}{callees}"));
    }
    if is_kernel && function.resources.is_some_and(|it| it.has_recursion) {
        let message = "this kernel reaches recursion, so its stack has no fixed size";
        remark(Level::Warning, message.into());
    }
    remarks
}

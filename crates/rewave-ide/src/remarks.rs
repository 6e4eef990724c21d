//! What is said of a function's figures, beside the compiler's own diagnostics.

use rewave_db::{DiagnosticCode, FunctionKind, FunctionReport};
use rewave_report::check::{Config, broken_budgets};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    Compiler(DiagnosticCode),
    Budget,
    VgprSpills,
    SgprSpills,
    Recursion,
}

pub(crate) struct Remark {
    pub(crate) level: Level,
    pub(crate) topic: Topic,
    /// Of the remarks on one topic, the heavier matter more.
    pub(crate) weight: u32,
    pub(crate) message: String,
}

pub(crate) fn remarks_on(function: &FunctionReport, config: Option<&Config>) -> Vec<Remark> {
    let mut remarks = Vec::new();
    let mut remark = |level, topic, weight, message| {
        remarks.push(Remark { level, topic, weight, message });
    };
    for message in config.map(|config| broken_budgets(config, function)).unwrap_or_default() {
        remark(Level::Error, Topic::Budget, 0, message);
    }
    let is_kernel = function.kind == FunctionKind::Kernel;
    let callees = if function.callees.is_empty() { "" } else { ", counting callees" };
    if let Some(count @ 1..) = function.vgpr_spills {
        let level = if is_kernel { Level::Warning } else { Level::Note };
        remark(level, Topic::VgprSpills, count, format!("VGPRs spilled: {count}{callees}"));
    }
    // A spilled SGPR only takes a lane of a VGPR.
    if let Some(count @ 1..) = function.sgpr_spills {
        remark(Level::Note, Topic::SgprSpills, count, format!("SGPRs spilled: {count}{callees}"));
    }
    if is_kernel && function.resources.is_some_and(|it| it.has_recursion) {
        let message = "this kernel reaches recursion, so its stack has no fixed size";
        remark(Level::Warning, Topic::Recursion, 0, message.into());
    }
    remarks
}

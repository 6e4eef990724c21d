//! What the editor remembers between edits. It is updated only for the functions that changed.

use std::collections::BTreeMap;

use rewave_db::{FunctionKind, FunctionReport, Report};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Budgets, Figures, Level};

#[derive(Default)]
pub(crate) struct History {
    last: Option<Report>,
    budgets: Option<Budgets>,
    /// The functions that have errors.
    broken: FxHashSet<String>,
    /// The last figures of those, and of their callers, whose own would only be guesses meanwhile.
    held: FxHashMap<String, Figures>,
    /// The figures from before the last edit that moved any.
    moved: FxHashMap<String, Figures>,
    pub(crate) remarks: BTreeMap<String, Vec<(Level, String)>>,
}

impl History {
    pub(crate) fn set_budgets(&mut self, budgets: Option<Budgets>) {
        (self.budgets, self.last) = (budgets, None);
        self.remarks.clear();
    }

    pub(crate) fn observe(&mut self, report: Report) {
        let last = self.last.replace(report.clone());
        let changes: Vec<_> = match &last {
            Some(last) => {
                report.changes_since(last).iter().map(|it| (it.name, it.before, it.after)).collect()
            }
            None => report.functions().map(|it| (&*it.name, None, Some(it))).collect(),
        };
        for &(name, _, after) in &changes {
            match after.is_some_and(|after| after.resources.is_none()) {
                true => self.broken.insert(name.into()),
                false => self.broken.remove(name),
            };
        }
        let mut moved = FxHashMap::default();
        for (name, before, after) in changes {
            let before = self.held.remove(name).or(before.and_then(Figures::of));
            if after.is_some_and(|after| self.is_spoilt(after)) {
                self.held.extend(before.map(|before| (name.into(), before)));
                continue;
            }
            let now = after.and_then(Figures::of);
            moved.extend(
                before.filter(|_| now.is_some() && now != before).map(|it| (name.into(), it)),
            );
            match after.map(|after| self.remarks_on(after)).filter(|it| !it.is_empty()) {
                Some(remarks) => self.remarks.insert(name.into(), remarks),
                None => self.remarks.remove(name),
            };
        }
        // One broken function can have held the figures of the whole module.
        self.held.shrink_to_fit();
        if !moved.is_empty() {
            self.moved = moved;
        }
    }

    fn is_spoilt(&self, function: &FunctionReport) -> bool {
        function.resources.is_none()
            || function.unknown_callees.iter().any(|it| self.broken.contains(it))
    }

    /// A function's figures, and how they last moved.
    pub(crate) fn line(&self, function: &FunctionReport) -> Option<String> {
        if let Some(held) = self.held.get(&function.name) {
            return Some(format!("{} (before the errors)", held.line(None)));
        }
        let line = Figures::of(function)?.line(self.moved.get(&function.name));
        let is_assumed = !function.unknown_callees.is_empty();
        Some(if is_assumed { format!("{line} (assumed for unknown callees)") } else { line })
    }

    fn remarks_on(&self, function: &FunctionReport) -> Vec<(Level, String)> {
        let broken = self.budgets.iter().flat_map(|budgets| budgets(function));
        let mut remarks: Vec<_> = broken.map(|message| (Level::Error, message)).collect();
        let is_kernel = function.kind == FunctionKind::Kernel;
        // A spilled SGPR only takes a lane of a VGPR.
        for (count, file, level) in [
            (function.vgpr_spills, "VGPRs", if is_kernel { Level::Warning } else { Level::Note }),
            (function.sgpr_spills, "SGPRs", Level::Note),
        ] {
            let callees = if function.callees.is_empty() { "" } else { ", counting callees" };
            let count = count.filter(|&count| count > 0);
            remarks.extend(count.map(|count| (level, format!("{file} spilled: {count}{callees}"))));
        }
        if is_kernel && function.resources.is_some_and(|it| it.has_recursion) {
            let message = "this kernel reaches recursion, so its stack has no fixed size";
            remarks.push((Level::Warning, message.into()));
        }
        remarks
    }
}

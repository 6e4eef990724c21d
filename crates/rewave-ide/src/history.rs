//! What the editor remembers between edits. It is updated only for the functions that changed.

use std::{collections::BTreeMap, sync::Arc};

use rewave_db::{FunctionReport, Generator, Report};
use rewave_report::check::Config;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    figures::{BEFORE_ERRORS, FigureRow, Standing},
    remarks::{Remark, remarks_on},
};

#[derive(Default)]
pub(crate) struct History {
    last: Option<Report>,
    /// Whose figures are remembered.
    generator: Option<Generator>,
    config: Option<Arc<Config>>,
    /// The functions that have errors.
    broken: FxHashSet<String>,
    /// The last figures of those, and of their callers, whose own would only be guesses meanwhile.
    held: FxHashMap<String, FigureRow>,
    /// The figures from before the last edit that moved any.
    moved: FxHashMap<String, FigureRow>,
    /// Whether more of that edit's figures are to come.
    is_still_moving: bool,
    /// The last figures of the functions that are being compiled.
    awaited: FxHashMap<String, FigureRow>,
    remarks: BTreeMap<String, Vec<Remark>>,
}

impl History {
    pub(crate) fn set_config(&mut self, config: Config) {
        self.config = Some(Arc::new(config));
        // The next report is then taken as new throughout.
        self.last = None;
        self.remarks.clear();
    }

    pub(crate) fn config(&self) -> Option<Arc<Config>> {
        self.config.clone()
    }

    /// A partial report lacks functions that will be in a later one of the same edit.
    pub(crate) fn observe(&mut self, report: Report, is_partial: bool) {
        // One engine's figures must not pass for the other's, behind an arrow or during errors.
        let generator = Some(report.generator());
        if self.generator != generator {
            *self = Self { generator, config: self.config.take(), ..Self::default() };
        }
        let last = self.last.replace(report.clone());
        let changes: Vec<_> = match &last {
            Some(last) => {
                report.changes_since(last).iter().map(|it| (it.name, it.before, it.after)).collect()
            }
            None => report.functions().map(|it| (&*it.name, None, Some(it))).collect(),
        };
        for &(name, _, after) in &changes {
            if after.is_some_and(|after| after.resources.is_none()) {
                self.broken.insert(name.into());
            } else {
                self.broken.remove(name);
            }
        }
        let mut moved = FxHashMap::default();
        for (name, before, after) in changes {
            let kept = self.held.remove(name).or_else(|| self.awaited.remove(name));
            let before = kept.or(before.and_then(FigureRow::of));
            if after.is_none() && is_partial {
                self.awaited.extend(before.map(|before| (name.into(), before)));
            }
            if after.is_some_and(|after| self.is_spoilt(after)) {
                self.held.extend(before.map(|before| (name.into(), before)));
                continue;
            }
            if let Some(before) = before
                && after.and_then(FigureRow::of).is_some_and(|now| now != before)
            {
                moved.insert(name.into(), before);
            }
            let remarks =
                after.map(|it| remarks_on(it, self.config.as_deref())).unwrap_or_default();
            if remarks.is_empty() {
                self.remarks.remove(name);
            } else {
                self.remarks.insert(name.into(), remarks);
            }
        }
        // One broken function can have held the figures of the whole module.
        self.held.shrink_to_fit();
        let has_moved = !moved.is_empty();
        if has_moved && !self.is_still_moving {
            self.moved.clear();
        }
        self.moved.extend(moved);
        self.is_still_moving = is_partial && (self.is_still_moving || has_moved);
        if !is_partial {
            self.awaited = FxHashMap::default();
        }
    }

    fn is_spoilt(&self, function: &FunctionReport) -> bool {
        function.resources.is_none()
            || function.unknown_callees.iter().any(|it| self.broken.contains(it))
    }

    /// `None` if it has errors, and had no figures before them.
    pub(crate) fn standing(&self, function: &FunctionReport) -> Option<Standing> {
        if let Some(&now) = self.held.get(&function.name) {
            return Some(Standing { now, before: None, caveat: Some(BEFORE_ERRORS) });
        }
        let is_assumed = !function.unknown_callees.is_empty();
        Some(Standing {
            now: FigureRow::of(function)?,
            before: self.moved.get(&function.name).copied(),
            caveat: is_assumed.then_some("assumed for unknown callees"),
        })
    }

    /// Each with its function's name.
    pub(crate) fn remarks(&self) -> impl Iterator<Item = (&str, &Remark)> {
        self.remarks.iter().flat_map(|(name, all)| all.iter().map(move |it| (name.as_str(), it)))
    }
}

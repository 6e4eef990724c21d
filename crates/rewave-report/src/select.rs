//! Picks functions out of reports: by name, and the worst.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    check::Rule,
    figures::Figures,
    model::{FunctionKind, FunctionReport, Report},
    print::names::Pattern,
    saved::Described,
};

/// A function, with the report that has it.
pub type Entry<'a> = (&'a Described, &'a FunctionReport);

/// The same report with only these functions.
pub fn only<'a>(
    described: &Described,
    functions: impl IntoIterator<Item = &'a FunctionReport>,
) -> Described {
    let functions = functions.into_iter().cloned().collect();
    Described { report: Report { functions, ..described.report }, ..described.clone() }
}

/// The functions that any pattern matches, and all that their direct calls lead to.
pub fn named(described: &Described, patterns: &[Pattern]) -> Described {
    let functions = described.report.functions();
    let by_name: FxHashMap<_, _> = functions.clone().map(|it| (it.name.as_str(), it)).collect();
    let is_named = |name: &&str| patterns.iter().any(|pattern| pattern.matches(name));
    let mut pending: Vec<_> = by_name.keys().copied().filter(is_named).collect();
    let mut kept = FxHashSet::default();
    while let Some(name) = pending.pop() {
        if let Some(function) = by_name.get(name)
            && kept.insert(name)
        {
            pending.extend(function.callees.iter().map(String::as_str));
        }
    }
    only(described, functions.filter(|it| kept.contains(it.name.as_str())))
}

pub fn kernels(all: &[Described]) -> Vec<Entry<'_>> {
    let entries = all.iter().flat_map(|each| each.report.functions().map(move |it| (each, it)));
    entries.filter(|(_, function)| function.kind == FunctionKind::Kernel).collect()
}

/// At most `count` kernels, the worst first.
pub fn worst(all: &[Described], count: usize, by: Rule) -> Vec<Entry<'_>> {
    let mut kernels = kernels(all);
    kernels.sort_by_cached_key(|&entry| Reverse(Badness::of(entry, by)));
    kernels.truncate(count);
    kernels
}

/// The greater, the worse.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Badness([u32; 5]);

impl Badness {
    /// By one rule's figure, and between equals by those that cost most. An unknown figure is not bad.
    pub fn of((described, function): Entry<'_>, by: Rule) -> Badness {
        let figures = Figures::of(function, described.launch_of(function));
        let most_waves = described.report.target.map_or(1, |it| it.0.limits().max_waves);
        let measure = |rule: Rule| match rule.figure(&figures) {
            // Targets differ in how many waves they hold, so it is the share that is lost that compares.
            Some(waves) if rule == Rule::Occupancy => {
                1000 * most_waves.saturating_sub(waves.value) / most_waves
            }
            figure => figure.map_or(0, |it| it.value),
        };
        Badness([by, Rule::Occupancy, Rule::Spills, Rule::Scratch, Rule::Vgprs].map(measure))
    }
}

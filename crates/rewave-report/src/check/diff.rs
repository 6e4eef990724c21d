//! How each function's figures differ between two reports.

use rustc_hash::FxHashMap;

use super::rule::Rule;
use crate::{figures::Figures, model::FunctionReport, saved::Described};

/// One function in two reports. If only one has it, both sides have that one's figures.
pub struct Difference<'a> {
    /// In the newer report, if that has it.
    pub function: &'a FunctionReport,
    pub change: Change,
    pub before: Figures,
    pub after: Figures,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Added,
    Removed,
    Same,
    Better,
    Worse,
    /// It is better in one figure and worse in another, or only what is known of it differs.
    Changed,
}

impl Change {
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Same => "same",
            Self::Better => "better",
            Self::Worse => "worse",
            Self::Changed => "changed",
        }
    }

    fn between(before: &Figures, after: &Figures) -> Change {
        let mut is_same = true;
        let mut is_worse = false;
        let mut is_better = false;
        for rule in Rule::MEASURED {
            let old = rule.figure(before);
            let new = rule.figure(after);
            is_same &= old == new;
            if let Some((old, new)) = old.zip(new) {
                is_worse |= rule.is_worse(new, old);
                is_better |= rule.is_worse(old, new);
            }
        }
        match (is_worse, is_better) {
            (true, false) => Self::Worse,
            (false, true) => Self::Better,
            _ if is_same => Self::Same,
            _ => Self::Changed,
        }
    }
}

/// Every function of the newer report in its order, and then those that went.
pub fn differences<'a>(old: &'a Described, new: &'a Described) -> Vec<Difference<'a>> {
    let mut unmatched: FxHashMap<_, _> = old.report.functions().map(|it| (&it.name, it)).collect();
    let mut differences = Vec::new();
    for function in new.report.functions() {
        let after = Figures::comparable(function, new.launch_of(function));
        let Some(older) = unmatched.remove(&function.name) else {
            differences.push(Difference { function, change: Change::Added, before: after, after });
            continue;
        };
        let before = Figures::comparable(older, old.launch_of(older));
        let change = Change::between(&before, &after);
        differences.push(Difference { function, change, before, after });
    }
    for function in old.report.functions().filter(|it| unmatched.contains_key(&it.name)) {
        let before = Figures::comparable(function, old.launch_of(function));
        differences.push(Difference { function, change: Change::Removed, before, after: before });
    }
    differences
}

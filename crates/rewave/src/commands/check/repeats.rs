//! Folds the audit's findings, of which one library can have thousands that read alike.

use std::collections::{BTreeSet, HashMap};

use super::checked::{Checked, Finding};
use crate::text::counted;

/// Of the functions that break one rule with one outcome, so many are shown.
const MOST_SHOWN: usize = 3;

/// The functions that are left out.
pub(super) struct Repeats<'a> {
    pub(super) first: &'a Finding,
    rule: &'static str,
    functions: usize,
    targets: BTreeSet<&'a str>,
}

impl Repeats<'_> {
    pub(super) fn sentence(&self) -> String {
        let targets = Vec::from_iter(self.targets.iter().copied()).join(", ");
        let functions = counted(self.functions, "more function");
        format!("`{}` is broken in {functions}, on {targets}. `--name '*'` lists all", self.rule)
    }
}

/// Takes the repeats out of `found`.
pub(super) fn fold<'a>(found: &mut Vec<(&'a Checked, &'a Finding)>) -> Vec<Repeats<'a>> {
    let mut shown = HashMap::<_, usize>::new();
    let mut all: Vec<Repeats<'a>> = Vec::new();
    found.retain(|&(checked, finding)| {
        let Some(rule) = finding.violation.audited.map(|rule| rule.name()) else { return true };
        let count = shown.entry((rule, finding.outcome())).or_default();
        *count += 1;
        if *count <= MOST_SHOWN {
            return true;
        }
        let is_alike =
            |it: &Repeats<'_>| (it.rule, it.first.outcome()) == (rule, finding.outcome());
        let index = all.iter().position(is_alike).unwrap_or_else(|| {
            all.push(Repeats { first: finding, rule, functions: 0, targets: BTreeSet::new() });
            all.len() - 1
        });
        all[index].functions += 1;
        all[index].targets.insert(&checked.target);
        false
    });
    all
}

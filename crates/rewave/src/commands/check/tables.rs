//! The tables that sum up a check. The first row of each holds its headings.

use std::collections::{BTreeMap, BTreeSet};

use rewave_report::{print::Row, summary::by_target};

use super::checked::Checked;

/// A column for each target. The rows are the rules that a function breaks on any, and the result.
pub(super) fn side_by_side(all: &[Checked]) -> Vec<Row> {
    let mut broken = BTreeMap::new();
    for (column, checked) in all.iter().enumerate() {
        for each in checked.findings.iter().filter(|it| !it.violation.only_warns) {
            let violation = &each.violation;
            let rule = violation.audited.map_or(violation.rule.name(), |rule| rule.name());
            let label = format!("{}: {rule}", each.label);
            let cells = broken.entry(label).or_insert_with(|| vec!["-".to_owned(); all.len()]);
            cells[column] = each.outcome().into();
        }
    }
    let mut rows = vec![Row::new(all.iter().map(|it| &it.target), "Target")];
    rows.extend(broken.into_iter().map(|(label, cells)| Row { cells, label }));
    rows.push(Row::new(all.iter().map(|it| result(it.failures())), "Result"));
    rows
}

/// A row for each target, with a column for each rule that fails on any.
pub(super) fn summed_up(all: &[Checked]) -> Vec<Row> {
    let rules: BTreeSet<_> = all.iter().flat_map(failed_rules).collect();
    let headings = ["Files", "Kernels", "Failures"].into_iter().chain(rules.iter().copied());
    let mut rows = vec![Row::new(headings.chain(["Waived", "Result"]), "Target")];
    for (target, group) in by_target(all, |it| it.target.clone()) {
        let sum =
            |count: &dyn Fn(&Checked) -> usize| group.iter().map(|it| count(it)).sum::<usize>();
        let failures = sum(&Checked::failures);
        let mut counts = vec![group.len(), sum(&|it| it.kernels), failures];
        counts.extend(
            rules.iter().map(|rule| sum(&|it| failed_rules(it).filter(|it| it == rule).count())),
        );
        counts.push(sum(&Checked::waived));
        let cells = counts.iter().map(usize::to_string).chain([result(failures).into()]);
        rows.push(Row::new(cells, target));
    }
    rows
}

fn failed_rules(checked: &Checked) -> impl Iterator<Item = &'static str> {
    checked.findings.iter().filter(|it| it.fails()).map(|it| it.violation.rule.name())
}

pub(super) fn result(failures: usize) -> &'static str {
    if failures == 0 { "passed" } else { "failed" }
}

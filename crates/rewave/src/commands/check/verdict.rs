//! All that a check has to say, in no format yet.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
};

use rewave_report::{
    check::Rule,
    print::{
        Row,
        names::{printable, some_of},
    },
};

use super::{
    baselines::Baselines,
    checked::{Checked, Finding, Gate},
    repeats::{Repeats, fold},
    tables::{result, side_by_side, summed_up},
};
use crate::{
    survey::{Inputs, Survey},
    text::{common, counted, merged, origins},
};

pub(super) struct Verdict {
    /// The faults of the inputs, which standard error has had.
    pub(super) errors: Vec<Line>,
    pub(super) findings: Vec<Line>,
    /// How many findings `--worst` leaves out.
    pub(super) hidden: usize,
    pub(super) warnings: Vec<String>,
    /// It may be empty.
    pub(super) table: Vec<Row>,
    pub(super) summary: String,
    pub(super) has_failed: bool,
}

pub(super) struct Line {
    pub(super) outcome: &'static str,
    pub(super) rule: &'static str,
    pub(super) message: String,
    pub(super) place: Option<(String, usize)>,
}

impl Line {
    fn of_repeats(repeats: &Repeats<'_>) -> Line {
        let (outcome, rule) = (repeats.first.outcome(), repeats.first.violation.rule.name());
        Line { outcome, rule, message: repeats.sentence(), place: None }
    }

    fn of_input(message: String, place: Option<(String, usize)>) -> Line {
        Line { outcome: "failed", rule: "input", message, place }
    }
}

/// What must be named to tell one subject from the others.
#[derive(Clone, Copy)]
struct Scope {
    files: bool,
    targets: bool,
}

impl Scope {
    fn name(self, checked: &Checked) -> String {
        let Checked { file, target, .. } = checked;
        if self.files { format!("{file} on {target}") } else { target.clone() }
    }

    fn sentence(self, checked: &Checked, message: &str) -> String {
        match (self.files, self.targets) {
            (true, _) => format!("in {}, {message}", self.name(checked)),
            (_, true) => format!("on {}, {message}", self.name(checked)),
            _ => message.to_owned(),
        }
    }

    fn line(self, checked: &Checked, finding: &Finding) -> Line {
        let violation = &finding.violation;
        let reason = violation.waiver.as_ref().map(|reason| format!(" [waived: {reason}]"));
        Line {
            outcome: finding.outcome(),
            rule: violation.rule.name(),
            message: self.sentence(checked, &violation.message) + &reason.unwrap_or_default(),
            place: finding.place.clone().or_else(|| Some((checked.file.clone(), 1))),
        }
    }
}

impl Verdict {
    pub(super) fn new(inputs: &Inputs, gate: &Gate<'_>, survey: &Survey<Checked>) -> Verdict {
        let (all, selection) = (&survey.answers[..], gate.selection);
        let scope = Scope {
            files: inputs.are_several(),
            targets: inputs.first.has_several_targets() || all.len() > 1,
        };
        let mut errors: Vec<_> =
            survey.failures.iter().map(|it| Line::of_input(it.clone(), None)).collect();
        for checked in all {
            for error in &checked.errors {
                let place = Some((checked.file.clone(), error.location.line));
                errors.push(Line::of_input(scope.sentence(checked, &error.message), place));
            }
        }

        let gaps = gaps(inputs, gate, survey);
        let failures =
            survey.failures.len() + gaps.len() + all.iter().map(Checked::failures).sum::<usize>();
        let mut found: Vec<_> =
            all.iter().flat_map(|each| each.findings.iter().map(move |it| (each, it))).collect();
        let shown = selection.most_shown();
        let hidden = if selection.summary { 0 } else { found.len().saturating_sub(shown) };
        if selection.worst.is_some() {
            rank(&mut found);
        }
        // Whoever chooses what to see gets all of it.
        let is_chosen = shown != usize::MAX || selection.has_names();
        let repeats = if is_chosen { Vec::new() } else { fold(&mut found) };
        let found =
            found.into_iter().take(shown).map(|(checked, finding)| scope.line(checked, finding));
        let gaps = gaps.into_iter().map(|gap| Line::of_input(gap, None));
        let findings = gaps.chain(found).chain(repeats.iter().map(Line::of_repeats)).collect();

        let is_side_by_side = !scope.files
            && inputs.first.mcpu.len() > 1
            && !selection.summary
            && selection.worst.is_none();
        let table = match is_side_by_side {
            true => side_by_side(all),
            false if all.is_empty() || !(scope.files || scope.targets || selection.summary) => {
                Vec::new()
            }
            false => summed_up(all),
        };
        // Side by side, each column has the same kernels.
        let kernels = all.iter().map(|it| it.kernels);
        let kernels = if is_side_by_side { kernels.fold(0, usize::max) } else { kernels.sum() };
        let waived: usize = all.iter().map(Checked::waived).sum();
        let summary = format!(
            "{}: {}. Kernels: {kernels}, failures: {failures}, waived: {waived}.",
            result(failures),
            extent(inputs, all),
        );
        let warnings = warnings(inputs, gate, survey, scope);
        Verdict { errors, findings, hidden, warnings, table, summary, has_failed: failures > 0 }
    }
}

/// What was checked.
fn extent(inputs: &Inputs, all: &[Checked]) -> String {
    let files: HashSet<_> = all.iter().map(|it| &it.file).collect();
    let name = if inputs.are_several() {
        counted(files.len(), "file")
    } else {
        inputs.first.name().into()
    };
    if all.is_empty() {
        name
    } else {
        format!("{name} ({})", origins(all.iter().map(|it| it.generator)))
    }
}

/// Failures before the rest, and unsafe code before budgets. The rules take turns, each from its worst.
fn rank(found: &mut Vec<(&Checked, &Finding)>) {
    found.sort_by_key(|(_, finding)| Reverse(finding.badness));
    let mut turns = HashMap::<_, usize>::new();
    let mut key = |finding: &Finding| {
        let rule = finding.violation.rule;
        let turn = turns.entry((finding.fails(), rule.name())).or_default();
        *turn += 1;
        (!finding.fails(), Rule::MEASURED.contains(&rule), *turn)
    };
    let mut keyed: Vec<_> = found.drain(..).map(|each| (key(each.1), each)).collect();
    keyed.sort_by_key(|&(key, _)| key);
    found.extend(keyed.into_iter().map(|(_, each)| each));
}

/// What was asked for and not checked. A gate that passed over it would pass whatever the code.
fn gaps(inputs: &Inputs, gate: &Gate<'_>, survey: &Survey<Checked>) -> Vec<String> {
    let all = &survey.answers;
    let mut gaps = survey.absences.clone();
    gaps.extend(common(all.iter().map(|it| &it.misses[..])));
    let is_empty = all.iter().all(|it| it.functions == 0);
    if is_empty
        && inputs.are_several()
        && gaps.is_empty()
        && survey.failures.is_empty()
        && !survey.has_errors
    {
        gaps.push("the inputs hold no code that rewave can check".into());
    }
    if gate.baselines.is_some() && !is_empty && all.iter().all(|it| it.baseline.is_none()) {
        gaps.push("the baseline has a report for none of the files".into());
    }
    gaps
}

fn warnings(
    inputs: &Inputs,
    gate: &Gate<'_>,
    survey: &Survey<Checked>,
    scope: Scope,
) -> Vec<String> {
    let all = &survey.answers;
    let mut warnings = survey.warnings.clone();
    let mut on_code = merged(all.iter().map(|it| (scope.name(it), it.warnings.clone())).collect());
    let hidden = on_code.len().saturating_sub(gate.selection.most_shown());
    on_code.truncate(on_code.len() - hidden);
    warnings.extend(on_code);
    if hidden > 0 {
        warnings.push(format!("{} not shown", counted(hidden, "warning")));
    }
    if let Some(baselines) = gate.baselines.as_ref().filter(|_| scope.files) {
        warnings.extend(unpaired(baselines, all));
    }
    // A list leaves out targets on purpose, and a failure may hide some.
    let is_whole = inputs.first.wants_all_targets() || scope.files && inputs.first.mcpu.is_empty();
    if let Some(baselines) = &gate.baselines
        && is_whole
        && survey.failures.is_empty()
    {
        warnings.extend(lost_targets(baselines, all));
    }
    // With `--name`, most of a configuration is idle.
    if !gate.selection.has_names() {
        let mut by_config = BTreeMap::<_, Vec<_>>::new();
        for checked in all {
            by_config.entry(&checked.config).or_default().push(&checked.idle[..]);
        }
        let has_several = by_config.len() > 1;
        for (path, lists) in by_config {
            let of = path.as_ref().filter(|_| has_several).map(|path| format!("{path}: "));
            let idle = common(lists.into_iter()).into_iter();
            warnings.extend(idle.map(|it| of.clone().unwrap_or_default() + &it));
        }
    }
    warnings
}

/// The targets that a file has in the baseline, and has no longer.
fn lost_targets(baselines: &Baselines, all: &[Checked]) -> Vec<String> {
    let used: HashSet<_> = all.iter().filter_map(|it| it.baseline).collect();
    let file_of = |index: usize| &baselines.reports[index].file;
    let successors: HashMap<_, _> =
        all.iter().filter_map(|it| Some((file_of(it.baseline?), &it.file))).collect();
    let mut lost = BTreeMap::<_, Vec<_>>::new();
    for (index, report) in baselines.reports.iter().enumerate() {
        if let Some(file) = successors.get(&report.file)
            && !used.contains(&index)
        {
            lost.entry(file).or_default().push(report.target());
        }
    }
    let warning = |(file, targets): (_, Vec<_>)| {
        format!("{file} has no code for {}, which the baseline has", targets.join(", "))
    };
    lost.into_iter().map(warning).collect()
}

/// The files that only the inputs have, and those that only the baseline has.
fn unpaired(baselines: &Baselines, all: &[Checked]) -> Vec<String> {
    let new = all.iter().filter(|it| it.baseline.is_none()).map(|it| &it.file).collect();
    let file_of = |index: usize| baselines.reports[index].file.as_ref();
    let paired: HashSet<_> = all.iter().filter_map(|it| file_of(it.baseline?)).collect();
    let saved = baselines.reports.iter().filter_map(|it| it.file.as_ref());
    let gone = saved.filter(|file| !paired.contains(file)).collect();
    let warning = |(lead, files): (&str, BTreeSet<&String>)| {
        (!files.is_empty())
            .then(|| format!("{lead} {}", some_of(&Vec::from_iter(files), &printable)))
    };
    let both = [("the baseline lacks", new), ("nothing was held to the baseline's", gone)];
    both.into_iter().filter_map(warning).collect()
}

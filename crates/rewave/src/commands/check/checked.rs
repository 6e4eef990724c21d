//! Judges one file's code for one target.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use anyhow::Result;
use rewave_db::{Diagnostic, DiagnosticCode, FunctionReport, Generator, Severity, WhatIf};
use rewave_report::{
    check::{Rule, Violation, judge},
    print::names::{readable, respell},
    saved::Described,
    select::Badness,
};

use super::{
    baselines::Baselines,
    configs::{ConfigPath, Configs},
};
use crate::{selection::Selection, survey::Subject};

/// GitHub shows no more annotations than this for a job, and each place costs a look at the code.
const MOST_PLACES: usize = 50;

/// What every subject is held to.
pub(super) struct Gate<'a> {
    pub(super) configs: Configs,
    pub(super) baselines: Option<Baselines>,
    pub(super) selection: &'a Selection,
    pub(super) finds_places: bool,
}

/// What a subject comes to.
pub(super) struct Checked {
    pub(super) file: String,
    pub(super) target: String,
    pub(super) generator: Generator,
    pub(super) kernels: usize,
    pub(super) functions: usize,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) findings: Vec<Finding>,
    pub(super) warnings: Vec<String>,
    pub(super) config: ConfigPath,
    /// Warnings that count only if they hold for every subject of that configuration.
    pub(super) idle: Vec<String>,
    /// Failures that count only if they hold for every subject.
    pub(super) misses: Vec<String>,
    /// Which of the baseline's reports it was held to.
    pub(super) baseline: Option<usize>,
}

pub(super) struct Finding {
    pub(super) violation: Violation,
    /// Of its function.
    pub(super) label: String,
    pub(super) badness: Badness,
    /// A file and a line, for an annotation.
    pub(super) place: Option<(String, usize)>,
}

impl Finding {
    pub(super) fn fails(&self) -> bool {
        self.violation.fails()
    }

    pub(super) fn outcome(&self) -> &'static str {
        match self.violation.waiver {
            Some(_) => "waived",
            None if self.fails() => "failed",
            None => "warning",
        }
    }
}

impl Checked {
    pub(super) fn failures(&self) -> usize {
        self.errors.len() + self.findings.iter().filter(|it| it.fails()).count()
    }

    pub(super) fn waived(&self) -> usize {
        self.findings.iter().filter(|it| it.violation.waiver.is_some()).count()
    }
}

impl Gate<'_> {
    pub(super) fn check(&self, subject: &mut Subject<'_>) -> Result<Checked> {
        let described = self.selection.narrow(&subject.described, &mut subject.diagnostics);
        let restated = take_restated(&described, &mut subject.diagnostics);
        let subject = &*subject;
        let (config_path, config) = self.configs.of(&subject.input.path)?;
        let index = self.baselines.as_ref().map(|it| it.find(subject)).transpose()?.flatten();
        let baseline = self.baselines.as_ref().zip(index).map(|(it, index)| &it.reports[index]);
        let spell = |symbol: &str| match self.selection.full_names {
            true => readable(symbol),
            false => subject.label(symbol),
        };
        let explain = |kernel: &str| -> Result<_> {
            let home = subject.home(kernel)?;
            Ok(home.snapshot.why(home.name, WhatIf::default())?)
        };
        let verdicts = judge(&described, &config, baseline, &spell, explain)?;

        let by_name: HashMap<_, _> =
            described.report.functions().map(|it| (&it.name, it)).collect();
        let mut findings = Vec::new();
        for mut violation in verdicts.violations {
            // Only the diagnostic says where the code stops making sense.
            if let (Rule::Undecodable, Some(cause)) =
                (violation.rule, restated.get(&violation.symbol))
            {
                violation.message = respell(cause, &spell);
            }
            let function = by_name.get(&violation.symbol);
            let badness = function.map(|it| Badness::of((&described, it), violation.rule));
            findings.push(Finding {
                label: spell(&violation.symbol),
                badness: badness.unwrap_or_default(),
                place: function.and_then(|it| audited_line(subject, it, &violation)),
                violation,
            });
        }
        if self.finds_places {
            self.place(subject, &mut findings)?;
        }
        let errors = subject.diagnostics.iter().filter(|it| it.severity == Severity::Error);
        Ok(Checked {
            file: subject.input.name().into(),
            target: described.target(),
            generator: described.report.generator(),
            kernels: verdicts.kernels,
            functions: described.report.functions().len(),
            errors: errors.cloned().collect(),
            findings,
            warnings: verdicts.warnings,
            config: config_path,
            idle: verdicts.idle,
            misses: self.selection.misses(&described),
            baseline: index,
        })
    }

    /// Places the findings that are shown first.
    fn place(&self, subject: &Subject<'_>, findings: &mut [Finding]) -> Result<()> {
        let mut order = Vec::from_iter(0..findings.len());
        order.retain(|&index| findings[index].place.is_none());
        let has_ranks = self.selection.worst.is_some();
        order.sort_by_key(|&it| {
            (!findings[it].fails(), Reverse(has_ranks.then_some(findings[it].badness)))
        });
        order.truncate(MOST_PLACES);
        order.sort_unstable();
        for index in order {
            findings[index].place = Some(first_line(subject, &findings[index].violation.symbol)?);
        }
        Ok(())
    }
}

/// Takes out the warnings that a finding says again, and gives those on undecodable code by function.
fn take_restated(
    described: &Described,
    diagnostics: &mut Vec<Diagnostic>,
) -> HashMap<String, String> {
    use DiagnosticCode::{Erratum, Hazard, Wait};
    let defects = described.report.functions().flat_map(|it| &it.defects);
    let messages: HashSet<_> = defects.map(|defect| &defect.message).collect();
    let is_restated = |it: &Diagnostic| {
        matches!(it.code, Wait | Hazard | Erratum) || messages.contains(&it.message)
    };
    diagnostics.retain(|it| it.severity == Severity::Error || !is_restated(it));
    let is_binary = described.report.generator() == Generator::Binary;
    let undecodable =
        diagnostics.extract_if(.., |it| is_binary && it.code == DiagnosticCode::UndecodableCode);
    undecodable.filter_map(|it| Some((it.symbol?, it.message))).collect()
}

/// The line of the instruction that the audit has found at fault.
fn audited_line(
    subject: &Subject<'_>,
    function: &FunctionReport,
    violation: &Violation,
) -> Option<(String, usize)> {
    let rule = violation.audited?.name();
    let defect = function.defects.iter().find(|it| it.rule.as_deref() == Some(rule))?;
    let place = &defect.instruction.as_ref()?.place;
    // The line that it was inlined from may be in a header that is not the project's.
    let in_source = place.source.last().map(|it| (it.file.clone(), it.line as usize));
    in_source.or_else(|| Some((subject.input.name().into(), place.line?)))
}

/// A function's first line, in the source if there is debug information.
fn first_line(subject: &Subject<'_>, symbol: &str) -> Result<(String, usize)> {
    let home = subject.home(symbol)?;
    let listing = home.snapshot.listing(home.name)?;
    let places = listing.iter().flat_map(|it| &it.instructions).map(|it| &it.place);
    // The last line of a place is the function's own, whatever was inlined there.
    if let Some(line) = places.clone().find_map(|place| place.source.last()) {
        return Ok((line.file.clone(), line.line as usize));
    }
    let first_line = places.filter_map(|place| place.line).min();
    Ok((subject.input.name().into(), first_line.unwrap_or(1)))
}

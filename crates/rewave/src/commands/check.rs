//! `rewave check`: a gate for budgets, regressions and unsafe binaries.

use std::{
    collections::BTreeMap,
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};
use rewave_db::{Diagnostic, Severity, Snapshot, WhatIf};
use rewave_report::{
    check::{Config, Verdicts, Violation, judge},
    print::{
        Row, columns,
        names::{printable, readable},
        table::origin,
    },
    saved::Described,
};
use rewave_tools::Footprint;

use crate::{
    config,
    input::Input,
    markup::{Format, annotation, markdown},
    reports,
    text::merged,
};

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    input: Input,
    /// Budgets and waivers [default: the nearest rewave.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<Utf8PathBuf>,
    /// A saved JSON report; a kernel that is worse than there fails
    #[arg(long, value_name = "REPORT")]
    baseline: Option<Utf8PathBuf>,
    /// How to show the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

/// What one target comes to.
struct Checked {
    target: String,
    engine: &'static str,
    errors: Vec<Diagnostic>,
    verdicts: Verdicts,
    /// For annotations, the file and line of each violation.
    places: Vec<(String, usize)>,
}

impl Checked {
    fn waived(&self) -> usize {
        self.verdicts.violations.iter().filter(|it| it.waiver.is_some()).count()
    }

    fn failures(&self) -> usize {
        self.errors.len() + self.verdicts.violations.len() - self.waived()
    }
}

pub(crate) fn check(options: &Options) -> Result<ExitCode> {
    let input = &options.input;
    let config = config::load(options.config.as_deref(), &input.path, &mut Footprint::default())?;
    let baselines = options.baseline.as_deref().map(read_baselines).transpose()?;
    let all = input.on_each_target(|snapshot, _| {
        check_target(options, &config, baselines.as_deref(), snapshot)
    })?;

    let warnings = warnings(&all);
    let failures: usize = all.iter().map(Checked::failures).sum();
    let summary = format!(
        "{}: {} ({}). Kernels: {}, failures: {failures}, waived: {}.",
        if failures == 0 { "passed" } else { "failed" },
        input.name(),
        all[0].engine,
        all.iter().map(|it| it.verdicts.kernels).fold(0, usize::max),
        all.iter().map(Checked::waived).sum::<usize>(),
    );
    let mut out = BufWriter::new(io::stdout().lock());
    let written = match options.format {
        Format::Text => write_text(&mut out, &all, &warnings, &summary),
        Format::Markdown => write_markdown(&mut out, &all, &warnings, &summary),
        Format::Github => write_annotations(&mut out, &all, &warnings, input)
            .and_then(|()| writeln!(out, "{}", printable(&summary))),
    };
    // A reader that has gone away must not turn a failure into a pass.
    if failures > 0 {
        _ = out.flush();
        return Ok(ExitCode::FAILURE);
    }
    written.and_then(|()| out.flush())?;
    Ok(ExitCode::SUCCESS)
}

fn read_baselines(path: &Utf8Path) -> Result<Vec<Described>> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {path}"))?;
    reports::read_saved(bytes, path.as_str())
}

fn check_target(
    options: &Options,
    config: &Config,
    baselines: Option<&[Described]>,
    snapshot: &Snapshot,
) -> Result<Checked> {
    let input = &options.input;
    let described = reports::describe(input, snapshot, snapshot.audited_report()?)?;
    let target = described.target();
    let baseline = baselines.map(|all| baseline_for(all, &target, input)).transpose()?;
    let explain = |kernel: &str| snapshot.why(kernel, WhatIf::default());
    let mut verdicts = judge(&described, config, baseline, &readable, explain)?;
    let mut errors = snapshot.diagnostics()?;
    errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
    if input.has_several_targets() {
        let violations = verdicts.violations.iter_mut().map(|it| &mut it.message);
        for message in violations.chain(errors.iter_mut().map(|it| &mut it.message)) {
            *message = format!("on {target}, {message}");
        }
    }
    let mut places = Vec::new();
    if matches!(options.format, Format::Github) {
        for violation in &verdicts.violations {
            places.push(place(input, snapshot, &violation.symbol)?);
        }
    }
    let engine = origin(described.report.generator());
    Ok(Checked { target, engine, errors, verdicts, places })
}

/// One report serves one target whatever it was made for, with a warning.
fn baseline_for<'a>(all: &'a [Described], target: &str, input: &Input) -> Result<&'a Described> {
    let matching: Vec<_> = all.iter().filter(|it| it.target() == target).collect();
    match (&matching[..], all) {
        (&[only], _) => Ok(only),
        ([], [only]) if !input.has_several_targets() => Ok(only),
        _ => bail!("the baseline has {} reports for {target}, and must have one", matching.len()),
    }
}

fn warnings(all: &[Checked]) -> Vec<String> {
    let by_target = all.iter().map(|it| (it.target.clone(), it.verdicts.warnings.clone()));
    let mut warnings = merged(by_target.collect());
    // A waiver that any target needs is needed.
    let is_idle = |waiver: &&String| all.iter().all(|it| it.verdicts.idle.contains(waiver));
    warnings.extend(all[0].verdicts.idle.iter().filter(is_idle).cloned());
    warnings
}

/// A function's first line, in the source if there is debug information.
fn place(input: &Input, snapshot: &Snapshot, symbol: &str) -> Result<(String, usize)> {
    let listing = snapshot.listing(symbol)?;
    let places = listing.iter().flat_map(|it| &it.instructions).map(|it| &it.place);
    // The last line of a place is the function's own, whatever was inlined there.
    if let Some(line) = places.clone().find_map(|place| place.source.last()) {
        return Ok((line.file.clone(), line.line as usize));
    }
    let first_line = places.filter_map(|place| place.line).min();
    Ok((input.name().into(), first_line.unwrap_or(1)))
}

/// A column for each target. The rows are the rules that a function breaks on any, and the result.
fn side_by_side(all: &[Checked]) -> Vec<Row> {
    let mut broken = BTreeMap::new();
    for (column, checked) in all.iter().enumerate() {
        for each in &checked.verdicts.violations {
            let label = format!("{}: {}", readable(&each.symbol), each.rule.name());
            let cells = broken.entry(label).or_insert_with(|| vec!["-".to_owned(); all.len()]);
            cells[column] = outcome(each).into();
        }
    }
    let result = |it: &Checked| if it.failures() == 0 { "passed" } else { "failed" };
    let mut rows = vec![Row::new(all.iter().map(|it| &it.target), "Target")];
    rows.extend(broken.into_iter().map(|(label, cells)| Row { cells, label }));
    rows.push(Row::new(all.iter().map(result), "Result"));
    rows
}

/// With the reason, if it is waived.
fn worded(violation: &Violation) -> String {
    let reason = violation.waiver.as_ref().map(|reason| format!(" [waived: {reason}]"));
    format!("{}{}", violation.message, reason.unwrap_or_default())
}

fn outcome(violation: &Violation) -> &'static str {
    if violation.waiver.is_some() { "waived" } else { "failed" }
}

fn write_text(
    out: &mut impl Write,
    all: &[Checked],
    warnings: &[String],
    summary: &str,
) -> io::Result<()> {
    for each in all.iter().flat_map(|it| &it.verdicts.violations) {
        writeln!(out, "{} {}: {}", outcome(each), each.rule.name(), printable(&worded(each)))?;
    }
    warnings.iter().try_for_each(|it| writeln!(out, "warning: {}", printable(it)))?;
    if all.len() > 1 {
        write!(out, "{}", columns(&side_by_side(all)))?;
    }
    writeln!(out, "{}", printable(summary))
}

fn write_markdown(
    out: &mut impl Write,
    all: &[Checked],
    warnings: &[String],
    summary: &str,
) -> io::Result<()> {
    writeln!(out, "**rewave check** {}", markdown(summary))?;
    if all.len() > 1 {
        writeln!(out)?;
        for (index, Row { cells, label }) in side_by_side(all).iter().enumerate() {
            writeln!(out, "| {} | {} |", markdown(label), cells.join(" | "))?;
            if index == 0 {
                writeln!(out, "|{}", "---|".repeat(1 + all.len()))?;
            }
        }
    }
    let mut rows = Vec::new();
    let mut add = |outcome: &str, rule: &str, text: &str| {
        rows.push(format!("| {outcome} | {rule} | {} |", markdown(text)));
    };
    for error in all.iter().flat_map(|it| &it.errors) {
        add("failed", "input", &format!("line {}: {}", error.location.line, error.message));
    }
    for violation in all.iter().flat_map(|it| &it.verdicts.violations) {
        add(outcome(violation), violation.rule.name(), &worded(violation));
    }
    for warning in warnings {
        add("warning", "", warning);
    }
    if !rows.is_empty() {
        writeln!(out, "\n| Result | Rule | Finding |\n|---|---|---|")?;
    }
    rows.iter().try_for_each(|row| writeln!(out, "{row}"))
}

fn write_annotations(
    out: &mut impl Write,
    all: &[Checked],
    warnings: &[String],
    input: &Input,
) -> io::Result<()> {
    for error in all.iter().flat_map(|it| &it.errors) {
        let place = Some((input.name(), error.location.line));
        writeln!(out, "{}", annotation("error", place, "input", &error.message))?;
    }
    for checked in all {
        for (each, (file, line)) in checked.verdicts.violations.iter().zip(&checked.places) {
            let level = if each.waiver.is_some() { "notice" } else { "error" };
            let place = Some((file.as_str(), *line));
            writeln!(out, "{}", annotation(level, place, each.rule.name(), &worded(each)))?;
        }
    }
    for warning in warnings {
        writeln!(out, "{}", annotation("warning", None, "configuration", warning))?;
    }
    Ok(())
}

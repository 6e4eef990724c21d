//! `rewave check`: a gate for budgets, regressions and unsafe binaries.

pub(crate) mod config;
pub(crate) mod verdicts;

use std::{
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use rewave_db::{Diagnostic, Severity, Snapshot};

use self::{
    config::Config,
    verdicts::{Verdicts, Violation},
};
use super::report::origin;
use crate::{
    figures::Figures,
    input::Input,
    markup::{Format, annotation, markdown},
    text::printable,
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

pub(crate) fn check(options: &Options) -> Result<ExitCode> {
    let input = &options.input;
    let config = Config::load(options.config.as_deref(), &input.path)?;
    let baseline = options.baseline.as_ref().map(|path| {
        let json = std::fs::read(path).with_context(|| format!("cannot read {path}"))?;
        Figures::parse(&json, path.as_str())
    });
    let baseline = baseline.transpose()?;
    let (snapshot, _) = input.analyse()?;
    let mut errors = snapshot.diagnostics()?;
    errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
    let verdicts = verdicts::judge(&snapshot, &config, baseline.as_ref())?;

    let waived = verdicts.violations.iter().filter(|it| it.waiver.is_some()).count();
    let failures = errors.len() + verdicts.violations.len() - waived;
    let summary = format!(
        "{}: {} ({}). Kernels: {}, failures: {failures}, waived: {waived}.",
        if failures == 0 { "passed" } else { "failed" },
        input.name(),
        origin(snapshot.report()?.generator()),
        verdicts.kernels,
    );
    let mut out = BufWriter::new(io::stdout().lock());
    let written = match options.format {
        Format::Text => write_text(&mut out, &verdicts, &summary),
        Format::Markdown => write_markdown(&mut out, &verdicts, &errors, &summary),
        Format::Github => write_annotations(&mut out, &verdicts, &errors, input, &snapshot)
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

/// With the reason, if it is waived.
fn worded(violation: &Violation) -> String {
    let reason = violation.waiver.as_ref().map(|reason| format!(" [waived: {reason}]"));
    format!("{}{}", violation.message, reason.unwrap_or_default())
}

fn outcome(violation: &Violation) -> &'static str {
    if violation.waiver.is_some() { "waived" } else { "failed" }
}

fn write_text(out: &mut impl Write, verdicts: &Verdicts, summary: &str) -> io::Result<()> {
    for each in &verdicts.violations {
        writeln!(out, "{} {}: {}", outcome(each), each.rule.name(), printable(&worded(each)))?;
    }
    verdicts.warnings.iter().try_for_each(|it| writeln!(out, "warning: {}", printable(it)))?;
    writeln!(out, "{}", printable(summary))
}

fn write_markdown(
    out: &mut impl Write,
    verdicts: &Verdicts,
    errors: &[Diagnostic],
    summary: &str,
) -> io::Result<()> {
    writeln!(out, "**rewave check** {}", markdown(summary))?;
    let errors = errors
        .iter()
        .map(|it| ("failed", "input", format!("line {}: {}", it.location.line, it.message)));
    let violations = verdicts.violations.iter().map(|it| (outcome(it), it.rule.name(), worded(it)));
    let warnings = verdicts.warnings.iter().map(|warning| ("warning", "", warning.clone()));
    for (index, (outcome, rule, text)) in errors.chain(violations).chain(warnings).enumerate() {
        if index == 0 {
            writeln!(out, "\n| Result | Rule | Finding |\n|---|---|---|")?;
        }
        writeln!(out, "| {outcome} | {rule} | {} |", markdown(&text))?;
    }
    Ok(())
}

fn write_annotations(
    out: &mut impl Write,
    verdicts: &Verdicts,
    errors: &[Diagnostic],
    input: &Input,
    snapshot: &Snapshot,
) -> io::Result<()> {
    for error in errors {
        let place = Some((input.name(), error.location.line));
        writeln!(out, "{}", annotation("error", place, "input", &error.message))?;
    }
    for each in &verdicts.violations {
        // The function's first line, in the source if there is debug information.
        let listing = snapshot.listing(&each.symbol).map_err(io::Error::other)?;
        let places = listing.iter().flat_map(|it| &it.instructions).map(|it| &it.place);
        let in_source = places.clone().find_map(|it| it.source.last());
        let in_input = || (input.name(), places.filter_map(|it| it.line).min().unwrap_or(1));
        let place = in_source.map_or_else(in_input, |it| (it.file.as_str(), it.line as usize));
        let level = if each.waiver.is_some() { "notice" } else { "error" };
        writeln!(out, "{}", annotation(level, Some(place), each.rule.name(), &worded(each)))?;
    }
    let mut warnings = verdicts.warnings.iter();
    warnings
        .try_for_each(|it| writeln!(out, "{}", annotation("warning", None, "configuration", it)))
}

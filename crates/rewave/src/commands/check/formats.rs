//! A verdict as text, as Markdown and as GitHub's annotations.

use std::io::{self, Write};

use rewave_report::print::{Row, columns, names::printable};

use super::verdict::{Line, Verdict};
use crate::{
    markup::{Format, annotation, markdown},
    text::counted,
};

pub(super) fn write(out: &mut impl Write, format: Format, verdict: &Verdict) -> io::Result<()> {
    match format {
        Format::Text => write_text(out, verdict),
        Format::Markdown => write_markdown(out, verdict),
        Format::Github => write_annotations(out, verdict),
    }
}

fn note_on_hidden(verdict: &Verdict) -> Option<String> {
    (verdict.hidden > 0).then(|| format!("and {}", counted(verdict.hidden, "more finding")))
}

fn write_text(out: &mut impl Write, verdict: &Verdict) -> io::Result<()> {
    for Line { outcome, rule, message, .. } in &verdict.findings {
        writeln!(out, "{outcome} {rule}: {}", printable(message))?;
    }
    note_on_hidden(verdict).iter().try_for_each(|note| writeln!(out, "{note}"))?;
    verdict.warnings.iter().try_for_each(|it| writeln!(out, "warning: {}", printable(it)))?;
    write!(out, "{}", columns(&verdict.table))?;
    writeln!(out, "{}", printable(&verdict.summary))
}

fn write_markdown(out: &mut impl Write, verdict: &Verdict) -> io::Result<()> {
    writeln!(out, "**rewave check** {}", markdown(&verdict.summary))?;
    for (index, Row { cells, label }) in verdict.table.iter().enumerate() {
        let row = format!("| {} | {} |", markdown(label), cells.join(" | "));
        match index {
            0 => writeln!(out, "\n{row}\n|{}", "---|".repeat(1 + cells.len()))?,
            _ => writeln!(out, "{row}")?,
        }
    }
    let mut rows = Vec::new();
    let mut add = |outcome: &str, rule: &str, text: &str| {
        rows.push(format!("| {outcome} | {rule} | {} |", markdown(text)));
    };
    for Line { outcome, rule, message, place } in &verdict.errors {
        let line = place.as_ref().map(|(_, line)| format!("line {line}: "));
        add(outcome, rule, &(line.unwrap_or_default() + message));
    }
    verdict.findings.iter().for_each(|it| add(it.outcome, it.rule, &it.message));
    note_on_hidden(verdict).iter().for_each(|note| add("", "", note));
    verdict.warnings.iter().for_each(|warning| add("warning", "", warning));
    if !rows.is_empty() {
        writeln!(out, "\n| Result | Rule | Finding |\n|---|---|---|")?;
    }
    rows.iter().try_for_each(|row| writeln!(out, "{row}"))
}

fn write_annotations(out: &mut impl Write, verdict: &Verdict) -> io::Result<()> {
    for Line { outcome, rule, message, place } in verdict.errors.iter().chain(&verdict.findings) {
        let level = match *outcome {
            "failed" => "error",
            "warning" => "warning",
            _ => "notice",
        };
        let place = place.as_ref().map(|(file, line)| (file.as_str(), *line));
        writeln!(out, "{}", annotation(level, place, rule, message))?;
    }
    note_on_hidden(verdict).iter().try_for_each(|note| writeln!(out, "{note}"))?;
    for warning in &verdict.warnings {
        writeln!(out, "{}", annotation("warning", None, "configuration", warning))?;
    }
    writeln!(out, "{}", printable(&verdict.summary))
}

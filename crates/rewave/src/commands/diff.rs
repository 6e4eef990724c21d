//! `rewave diff`: the figures of two inputs or saved reports, side by side.

use std::{
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use anyhow::{Result, bail};
use camino::Utf8PathBuf;
use rewave_db::FunctionKind;
use rewave_report::{
    check::{Change, Difference, Rule, differences},
    figures::shown,
    print::{
        Row, columns,
        names::{printable, readable},
    },
    saved::Described,
};

use crate::{
    input::{Content, Input},
    markup::{Format, annotation, markdown},
    reports,
    usage::usage_error,
};

/// In the order of [`Rule::MEASURED`].
const HEADINGS: [&str; 7] = ["VGPR", "AGPR", "SGPR", "Stack", "LDS", "Spills", "Waves"];

#[derive(clap::Args)]
#[command(mut_arg("path", |arg| arg.index(1).value_name("OLD").help("Any input of `report`, or a JSON report")))]
pub(crate) struct Options {
    #[command(flatten)]
    old: Input,
    /// The same, to compare with it
    #[arg(index = 2)]
    new: Utf8PathBuf,
    /// List the functions that are unchanged too
    #[arg(long)]
    all: bool,
    /// How to show the differences
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub(crate) fn diff(options: &Options) -> Result<ExitCode> {
    let mut new = options.old.clone();
    new.path = options.new.clone();
    if options.old.is_standard_input() && new.is_standard_input() {
        return Err(usage_error("only one side can be standard input"));
    }
    let (before, was_sound) = read(&options.old)?;
    let (after, is_sound) = read(&new)?;
    let mut differences = differences(&before, &after);
    let same = differences.iter().filter(|it| it.change == Change::Same).count();
    let summary = format!(
        "{} ({}) -> {} ({}). Changed: {}, unchanged: {same}.",
        options.old.name(),
        before.provenance(),
        new.name(),
        after.provenance(),
        differences.len() - same
    );
    differences.retain(|it| options.all || it.change != Change::Same);

    let mut out = BufWriter::new(io::stdout().lock());
    match options.format {
        Format::Text => write_text(&mut out, &summary, &differences)?,
        Format::Markdown => write_markdown(&mut out, &summary, &differences)?,
        Format::Github => write_annotations(&mut out, &summary, &differences)?,
    }
    out.flush()?;
    Ok(if was_sound && is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Also says whether the input is free of errors.
fn read(input: &Input) -> Result<(Described, bool)> {
    let (snapshot, is_sound) = match input.open()? {
        Content::Text(bytes) if reports::is_saved(&bytes) => {
            let Ok([saved]) = <[_; 1]>::try_from(reports::read_saved(bytes, input.name())?) else {
                bail!("{} does not hold exactly one report", input.name());
            };
            return Ok((saved, true));
        }
        content => input.analyse_content(content)?,
    };
    Ok((reports::describe(input, &snapshot, snapshot.report()?)?, is_sound))
}

fn cells(difference: &Difference<'_>) -> [String; HEADINGS.len()] {
    let is_kernel = difference.function.kind == FunctionKind::Kernel;
    Rule::MEASURED.map(|rule| {
        let old = rule.figure(&difference.before);
        let new = rule.figure(&difference.after);
        if old != new {
            format!("{} -> {}", shown(old), shown(new))
        } else if new.is_none() && !is_kernel && matches!(rule, Rule::Occupancy | Rule::Lds) {
            // It does not apply, which is not to say that it is unknown.
            "-".into()
        } else {
            shown(new)
        }
    })
}

fn write_text(
    out: &mut impl Write,
    summary: &str,
    differences: &[Difference<'_>],
) -> io::Result<()> {
    writeln!(out, "{}", printable(summary))?;
    if differences.is_empty() {
        return Ok(());
    }
    let label = |change: &str, name: &str| format!("{change:7}  {name}");
    let mut rows = vec![Row::new(HEADINGS, label("Change", "Function"))];
    for each in differences {
        rows.push(Row::new(cells(each), label(each.change.name(), &readable(&each.function.name))));
    }
    write!(out, "\n{}", columns(&rows))
}

fn write_markdown(
    out: &mut impl Write,
    summary: &str,
    differences: &[Difference<'_>],
) -> io::Result<()> {
    writeln!(out, "**rewave diff** {}", markdown(summary))?;
    if !differences.is_empty() {
        let rule = "--:|".repeat(HEADINGS.len());
        writeln!(out, "\n| Function | Change | {} |\n|---|---|{rule}", HEADINGS.join(" | "))?;
    }
    for each in differences {
        let name = markdown(&format!("`{}`", readable(&each.function.name)));
        writeln!(out, "| {name} | {} | {} |", each.change.name(), cells(each).join(" | "))?;
    }
    Ok(())
}

fn write_annotations(
    out: &mut impl Write,
    summary: &str,
    differences: &[Difference<'_>],
) -> io::Result<()> {
    for each in differences {
        let cells = HEADINGS.iter().zip(cells(each));
        let figures: Vec<_> = cells.map(|(heading, cell)| format!("{heading} {cell}")).collect();
        let message = format!("{}: {}", readable(&each.function.name), figures.join(", "));
        let level = if each.change == Change::Worse { "warning" } else { "notice" };
        writeln!(out, "{}", annotation(level, None, each.change.name(), &message))?;
    }
    writeln!(out, "compared {}", printable(summary))
}

//! `rewave diff`: the figures of two inputs or saved reports, side by side.

use std::{
    collections::HashMap,
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use anyhow::Result;
use camino::Utf8PathBuf;

use crate::{
    figures::{Described, Figure, Figures, Function, Rule},
    input::Input,
    markup::{Format, annotation, markdown},
    text::{printable, readable, write_columns},
    usage::usage_error,
};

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

struct Row {
    name: String,
    change: &'static str,
    cells: [String; HEADINGS.len()],
}

pub(crate) fn diff(options: &Options) -> Result<ExitCode> {
    let mut new = options.old.clone();
    new.path = options.new.clone();
    if options.old.is_standard_input() && new.is_standard_input() {
        return Err(usage_error("only one side can be standard input"));
    }
    let ((before, was_sound), (after, is_sound)) = (read(&options.old)?, read(&new)?);
    let mut old: HashMap<_, _> = before.functions.iter().map(|it| (&it.name, it)).collect();
    let mut rows: Vec<_> =
        after.functions.iter().map(|it| row(old.remove(&it.name), Some(it))).collect();
    rows.extend(
        before
            .functions
            .iter()
            .filter(|it| old.contains_key(&it.name))
            .map(|it| row(Some(it), None)),
    );
    let same = rows.iter().filter(|row| row.change == "same").count();
    let summary = format!(
        "{} ({}) -> {} ({}). Changed: {}, unchanged: {same}.",
        options.old.name(),
        before.origin(),
        new.name(),
        after.origin(),
        rows.len() - same
    );
    rows.retain(|row| options.all || row.change != "same");

    let mut out = BufWriter::new(io::stdout().lock());
    match options.format {
        Format::Text => write_text(&mut out, &summary, &rows)?,
        Format::Markdown => write_markdown(&mut out, &summary, &rows)?,
        Format::Github => write_annotations(&mut out, &summary, &rows)?,
    }
    out.flush()?;
    Ok(if was_sound && is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn read(input: &Input) -> Result<(Figures, bool)> {
    let bytes = input.read()?;
    if Figures::is_saved(&bytes) {
        return Ok((Figures::parse(bytes, input.name())?, true));
    }
    let (snapshot, is_sound) = input.analyse_bytes(bytes)?;
    Ok((Figures::of(&Described::new(input, &snapshot, snapshot.report()?)?)?, is_sound))
}

fn row(old: Option<&Function>, new: Option<&Function>) -> Row {
    let either = new.or(old).expect("a function is on one side");
    let pairs =
        Rule::MEASURED.map(|rule| (rule, old.unwrap_or(either).figure(rule), either.figure(rule)));
    let is_worse = pairs.iter().any(|&(rule, old, new)| rule.is_worse(new, old));
    let is_better = pairs.iter().any(|&(rule, old, new)| rule.is_worse(old, new));
    let change = match (old, new, is_worse, is_better) {
        (None, ..) => "added",
        (_, None, ..) => "removed",
        (.., true, false) => "worse",
        (.., false, true) => "better",
        _ if pairs.iter().all(|(_, old, new)| old == new) => "same",
        _ => "changed",
    };
    let cell = |(rule, old, new): (Rule, Figure, Figure)| match new {
        _ if old != new => format!("{old} -> {new}"),
        Figure::Unknown if !either.is_kernel() && matches!(rule, Rule::Occupancy | Rule::Lds) => {
            "-".into()
        }
        _ => new.to_string(),
    };
    Row { name: readable(&either.name), change, cells: pairs.map(cell) }
}

fn write_text(out: &mut impl Write, summary: &str, rows: &[Row]) -> io::Result<()> {
    writeln!(out, "{}", printable(summary))?;
    if rows.is_empty() {
        return Ok(());
    }
    let heading =
        Row { name: "Function".into(), change: "Change", cells: HEADINGS.map(Into::into) };
    let columns = |row: &Row| (row.cells.to_vec(), format!("{:7}  {}", row.change, row.name));
    writeln!(out)?;
    write_columns(out, &Vec::from_iter([&heading].into_iter().chain(rows).map(columns)))
}

fn write_markdown(out: &mut impl Write, summary: &str, rows: &[Row]) -> io::Result<()> {
    writeln!(out, "**rewave diff** {}", markdown(summary))?;
    if !rows.is_empty() {
        let rule = "--:|".repeat(HEADINGS.len());
        writeln!(out, "\n| Function | Change | {} |\n|---|---|{rule}", HEADINGS.join(" | "))?;
    }
    rows.iter().try_for_each(|Row { name, change, cells }| {
        writeln!(out, "| {} | {change} | {} |", markdown(&format!("`{name}`")), cells.join(" | "))
    })
}

fn write_annotations(out: &mut impl Write, summary: &str, rows: &[Row]) -> io::Result<()> {
    for Row { name, change, cells } in rows {
        let figures: Vec<_> =
            HEADINGS.iter().zip(cells).map(|(it, cell)| format!("{it} {cell}")).collect();
        let level = if *change == "worse" { "warning" } else { "notice" };
        writeln!(
            out,
            "{}",
            annotation(level, None, change, &format!("{name}: {}", figures.join(", ")))
        )?;
    }
    writeln!(out, "compared {}", printable(summary))
}

//! `rewave report`: the resource usage of every kernel and function.

mod html;

use std::{
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use anyhow::Result;
use rewave_db::{FunctionKind, FunctionReport, Generator, Limiter, Report, Resources};

use crate::{
    input::Input,
    text::{printable, readable, some_of},
};

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    input: Input,
    /// How to show the report
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    /// One page that needs no other file
    Html,
}

/// Reports on the sound functions even if others have errors.
pub(crate) fn report(options: &Options) -> Result<ExitCode> {
    let (snapshot, is_sound) = options.input.analyse()?;
    let report = snapshot.report_with_hints()?;
    let mut out = BufWriter::new(io::stdout().lock());
    match options.format {
        Format::Table => write_tables(&mut out, &report)?,
        Format::Html => html::write(&mut out, &options.input, &snapshot, &report)?,
        Format::Json => {
            serde_json::to_writer_pretty(&mut out, &report).map_err(io::Error::from)?;
            writeln!(out)?;
        }
    }
    out.flush()?;
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

const HEADINGS: [&str; 9] =
    ["VGPR", "AGPR", "SGPR", "Stack", "LDS", "Spills V/S", "Code", "Waves", "Limiter"];
/// The columns that apply to callable functions too.
const COMMON_COLUMNS: usize = 7;
/// Of those that cause a hint.
const SHOWN_ACCESSES: usize = 2;

/// Whose code the figures describe.
pub(crate) fn origin(generator: Generator) -> &'static str {
    match generator {
        Generator::Native => "native engine",
        Generator::Llvm => "llvm engine",
        Generator::Assembly => "the input's assembly",
        _ => "the input's machine code",
    }
}

fn write_tables(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let Some(target) = report.target() else { return Ok(()) };
    writeln!(
        out,
        "{target}, {}. Figures include callees; sizes are in bytes.",
        origin(report.generator())
    )?;
    if report.functions().len() == 0 {
        writeln!(out, "The module defines no function.")?;
    }
    for (kind, heading, columns) in [
        (FunctionKind::Kernel, "Kernel", HEADINGS.len()),
        (FunctionKind::Function, "Function", COMMON_COLUMNS),
    ] {
        let functions = report.functions().filter(|function| function.kind == kind);
        let mut rows = vec![(HEADINGS.map(String::from), heading.to_owned())];
        rows.extend(functions.map(|function| (cells(function), readable(&function.name))));
        if rows.len() == 1 {
            continue;
        }
        let width = |column: usize| rows.iter().map(|(cells, _)| cells[column].len()).max();
        let widths: Vec<_> = (0..columns).filter_map(width).collect();
        writeln!(out)?;
        // Names come last, so that a long one leaves the figures in line.
        for (cells, name) in &rows {
            cells
                .iter()
                .zip(&widths)
                .try_for_each(|(cell, width)| write!(out, "{cell:>width$}  "))?;
            writeln!(out, "{name}")?;
        }
    }
    let mut notes = report.functions().flat_map(notes).peekable();
    if notes.peek().is_some() {
        writeln!(out)?;
    }
    notes.try_for_each(|note| writeln!(out, "{note}"))
}

fn cells(function: &FunctionReport) -> [String; HEADINGS.len()] {
    let Some(resources) = function.resources else { return HEADINGS.map(|_| "?".to_owned()) };
    let marked = |before: &str, figure: Option<u32>, after: &str| {
        figure.map_or_else(String::new, |figure| format!("{before}{figure}{after}"))
    };
    let mark = |condition, mark| if condition { mark } else { "" };
    // What a kernel declares is exact, whatever it calls.
    let is_bound = !function.unknown_callees.is_empty() && function.reached.is_none();
    let registers = |count| marked(mark(is_bound, "<="), Some(count), "");
    let has_open_stack =
        resources.has_dyn_sized_stack || resources.has_recursion || !resources.is_stack_known;
    let has_open_lds = function.dynamic_lds == Some(true);
    let waves = match (is_bound, has_open_lds) {
        (true, true) => "~",
        (true, false) => ">=",
        (false, _) => mark(has_open_lds, "<="),
    };
    [
        registers(resources.num_vgpr),
        registers(resources.num_agpr),
        registers(resources.numbered_sgpr),
        marked("", Some(resources.private_seg_size), mark(has_open_stack, "+")),
        marked("", function.lds_bytes, mark(has_open_lds, "+")),
        function
            .vgpr_spills
            .zip(function.sgpr_spills)
            .map_or("?".into(), |(v, s)| format!("{v}/{s}")),
        marked("", function.code_bytes, ""),
        marked(waves, function.occupancy, ""),
        match function.limiter {
            Some(Limiter::Vgpr) => "VGPRs",
            Some(Limiter::Sgpr) => "SGPRs",
            Some(Limiter::Lds) => "LDS",
            Some(Limiter::Workgroup) => "workgroup",
            Some(Limiter::Attribute) => "attribute",
            _ => "-",
        }
        .to_owned(),
    ]
}

/// Says why a kernel's figures are marked.
fn notes(function: &FunctionReport) -> impl Iterator<Item = String> {
    let mut notes = Vec::new();
    if let (FunctionKind::Kernel, Some(resources)) = (function.kind, function.resources) {
        // Beside AGPRs, VGPRs are declared in fours.
        let figures = |it: Resources| (it.num_vgpr.div_ceil(4), it.num_agpr, it.private_seg_size);
        if let Some(it) = function.reached.filter(|&reached| figures(reached) != figures(resources))
            && function.unknown_callees.is_empty()
        {
            let (vgprs, agprs, stack) = (it.num_vgpr, it.num_agpr, it.private_seg_size);
            let least = if it.is_stack_known { "" } else { "at least " };
            notes.push(format!(
                "the table has what it declares; its code reaches {vgprs} VGPRs, {agprs} AGPRs \
                 and {least}{stack} bytes of stack"
            ));
        }
        if function.reached.is_some() && !function.unknown_callees.is_empty() {
            let callees = some_of(&function.unknown_callees);
            notes.push(format!(
                "what it declares may not cover {callees}, for which there is no code"
            ));
        } else if !function.unknown_callees.is_empty() {
            notes.push(format!(
                "the figures are bounds, as there is no code for {}; such a callee is assumed to \
                 use its caller's whole register budget and a dynamic stack",
                some_of(&function.unknown_callees)
            ));
        }
        if resources.has_recursion {
            notes.push("it recurses, so its stack has no bound".to_owned());
        } else if resources.has_dyn_sized_stack && function.unknown_callees.is_empty() {
            let cause = if resources.has_indirect_call {
                "calls through pointers"
            } else {
                "allocates at run time"
            };
            notes.push(format!("it {cause}, so it asks for a dynamic stack"));
        }
        let steps = function.occupancy_by_launch_lds.iter();
        let steps: Vec<_> =
            steps.map(|step| format!("{} up to {}", step.occupancy, step.up_to_bytes)).collect();
        if !steps.is_empty() {
            notes.push(format!(
                "its waves depend on the LDS that the launch adds: {} bytes",
                steps.join(", ")
            ));
        }
    }
    let hints = function.hints.iter().filter(|_| function.kind == FunctionKind::Kernel);
    let hints = hints.flat_map(|hints| hints.lines(&readable)).take(1 + SHOWN_ACCESSES);
    let lines = notes.into_iter().map(|note| note + ".").chain(hints);
    lines.map(|line| match line.starts_with(' ') {
        true => printable(&line),
        false => format!("{}: {}", readable(&function.name), printable(&line)),
    })
}

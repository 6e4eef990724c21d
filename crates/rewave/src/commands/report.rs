//! `rewave report`: the resource usage of every kernel and function.

mod folder;
mod html;
mod targets;

use std::{
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use anyhow::Result;
use rewave_db::{FunctionKind, FunctionReport, Generator, Limiter, Resources};
use rewave_ide::Unknowns;

use crate::{
    figures::{Described, Rule, Several},
    input::{Input, Launch},
    text::{printable, readable, some_of, write_columns},
    usage::usage_error,
};

#[derive(clap::Args)]
#[command(mut_arg("path", |arg| arg.help("LLVM IR, assembly, a binary, source for clang, a folder such as Triton's cache, or `-`")))]
pub(crate) struct Options {
    #[command(flatten)]
    input: Input,
    /// How to show the report
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    /// One page that needs no other file
    Html,
}

/// Reports on the sound functions even if others have errors.
pub(crate) fn report(options: &Options) -> Result<ExitCode> {
    let input = &options.input;
    let (is_folder, mut out) = (input.path.is_dir(), BufWriter::new(io::stdout().lock()));
    let is_several = is_folder || input.has_several_targets();
    if is_several && options.format == Format::Html {
        return Err(usage_error("`--format html` takes one file and one target"));
    }
    let (all, is_sound) = if is_folder {
        folder::describe(input)?
    } else {
        let each = input.on_each_target(|snapshot, is_sound| {
            let described = Described::new(input, snapshot, snapshot.report_with_hints()?)?;
            if options.format == Format::Html {
                html::write(&mut out, input, snapshot, &described)?;
            }
            Ok((described, is_sound))
        })?;
        let is_sound = each.iter().all(|it| it.1);
        (each.into_iter().map(|it| it.0).collect(), is_sound)
    };
    match options.format {
        Format::Table if is_folder => folder::write(&mut out, &input.path, &all)?,
        Format::Table if is_several => targets::write(&mut out, &all)?,
        Format::Table => write_tables(&mut out, &all[0])?,
        Format::Json if is_several => write_json(&mut out, &Several { schema: 1, reports: all })?,
        Format::Json => write_json(&mut out, &all[0])?,
        Format::Html => {}
    }
    out.flush()?;
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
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

fn write_tables(out: &mut impl Write, described: &Described) -> io::Result<()> {
    let report = &described.report;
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
        let mut rows = vec![(HEADINGS.map(String::from)[..columns].to_vec(), heading.to_owned())];
        rows.extend(functions.map(|function| {
            (
                cells(function, described.launch_of(function))[..columns].to_vec(),
                readable(&function.name),
            )
        }));
        if rows.len() > 1 {
            writeln!(out)?;
            write_columns(out, &rows)?;
        }
    }
    let mut notes = report.functions().flat_map(|it| notes(it, described.launch_of(it))).peekable();
    if notes.peek().is_some() {
        writeln!(out)?;
    }
    notes.try_for_each(|note| writeln!(out, "{note}"))
}

/// LDS and waves are those of the launch, if one is known.
fn cells(function: &FunctionReport, launch: Option<&Launch>) -> [String; HEADINGS.len()] {
    let Some(resources) = function.resources else { return HEADINGS.map(|_| "?".to_owned()) };
    let mut unknowns = Unknowns::of(function);
    unknowns.lds &= launch.is_none();
    let marked = |rule: Rule, value: Option<u32>| {
        value.map(|value| rule.figure(value, unknowns).to_string()).unwrap_or_default()
    };
    [
        marked(Rule::Vgprs, Some(resources.num_vgpr)),
        marked(Rule::Agprs, Some(resources.num_agpr)),
        marked(Rule::Sgprs, Some(resources.numbered_sgpr)),
        marked(Rule::Scratch, Some(resources.private_seg_size)),
        marked(Rule::Lds, launch.map(|it| it.lds_bytes).or(function.lds_bytes)),
        function
            .vgpr_spills
            .zip(function.sgpr_spills)
            .map_or("?".into(), |(v, s)| format!("{v}/{s}")),
        function.code_bytes.map(|bytes| bytes.to_string()).unwrap_or_default(),
        marked(Rule::Occupancy, launch.map(|it| it.occupancy).or(function.occupancy)),
        match launch.map(|it| it.limiter).or(function.limiter) {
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
fn notes(function: &FunctionReport, launch: Option<&Launch>) -> Vec<String> {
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
        if let Some(Launch { num_warps, launch_lds_bytes, obstacle, .. }) = launch {
            notes.push(format!(
                "the table is for Triton's launch, with {num_warps} warps and {launch_lds_bytes} bytes of LDS"
            ));
            notes.extend(obstacle.as_ref().map(|obstacle| format!("it cannot launch: {obstacle}")));
        }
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
    let named = |line: String| match line.starts_with(' ') {
        true => printable(&line),
        false => format!("{}: {}", readable(&function.name), printable(&line)),
    };
    lines.map(named).collect()
}

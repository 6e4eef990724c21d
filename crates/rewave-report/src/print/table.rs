//! The table of `rewave report`, with its notes.

use std::fmt;

use super::{
    columns::{Row, columns},
    names::{Labels, Spell, printable, readable, some_of},
    words::lds_steps,
};
use crate::{
    figures::{Figure, Figures},
    model::{FunctionKind, FunctionReport, Generator, Limiter, Report, Resources},
    saved::{Described, TritonLaunch},
};

pub const HEADINGS: [&str; 9] =
    ["VGPR", "AGPR", "SGPR", "Stack", "LDS", "Spills V/S", "Code", "Waves", "Limiter"];
/// Of those that cause a hint.
const SHOWN_ACCESSES: usize = 2;

/// The headings that apply to a kind of function. Only a kernel has waves and a limiter.
pub fn headings(kind: FunctionKind) -> &'static [&'static str] {
    match kind {
        FunctionKind::Kernel => &HEADINGS,
        FunctionKind::Function => &HEADINGS[..7],
    }
}

/// Whose code the figures describe.
pub fn origin(generator: Generator) -> &'static str {
    match generator {
        Generator::Native => "native engine",
        Generator::Llvm => "llvm engine",
        Generator::Assembly => "the input's assembly",
        Generator::Binary => "the input's machine code",
    }
}

/// The table of `rewave report`. It is empty if the target is not supported.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Described::from(self.clone()).fmt(f)
    }
}

/// The function's row of that table, with the headings above it and its notes below.
impl fmt::Display for FunctionReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        columns(&[heading_row(self.kind), row(self, None, &readable)]).fmt(f)?;
        write_notes(f, &notes(self, None, &readable))
    }
}

impl fmt::Display for Described {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels = Labels::new(self.report.functions().map(|function| &*function.name));
        table(self, &|symbol| labels.of(symbol)).fmt(f)
    }
}

/// The table of one report, with its notes.
pub fn table(described: &Described, spell: Spell<'_>) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let report = &described.report;
        let Some(target) = report.target() else { return Ok(()) };
        let origin = origin(report.generator());
        writeln!(f, "{target}, {origin}. Figures include callees; sizes are in bytes.")?;
        if report.functions().len() == 0 {
            writeln!(f, "The module defines no function.")?;
        }
        for kind in [FunctionKind::Kernel, FunctionKind::Function] {
            let functions = report.functions().filter(|function| function.kind == kind);
            let mut rows = vec![heading_row(kind)];
            rows.extend(
                functions.map(|function| row(function, described.launch_of(function), spell)),
            );
            if rows.len() > 1 {
                write!(f, "\n{}", columns(&rows))?;
            }
        }
        write_notes(f, &all_notes(described, spell))
    })
}

fn heading_row(kind: FunctionKind) -> Row {
    let label = if kind == FunctionKind::Kernel { "Kernel" } else { "Function" };
    Row::new(headings(kind).iter().copied(), label)
}

fn row(function: &FunctionReport, launch: Option<&TritonLaunch>, spell: Spell<'_>) -> Row {
    let cells = cells(function, launch).into_iter().take(headings(function.kind).len());
    Row::new(cells, spell(&function.name))
}

fn write_notes(f: &mut fmt::Formatter<'_>, notes: &[String]) -> fmt::Result {
    if !notes.is_empty() {
        writeln!(f)?;
    }
    notes.iter().try_for_each(|note| writeln!(f, "{note}"))
}

/// In the order of [`HEADINGS`]. LDS and waves are those of the launch, if one is known.
pub fn cells(function: &FunctionReport, launch: Option<&TritonLaunch>) -> [String; HEADINGS.len()] {
    if function.resources.is_none() {
        return HEADINGS.map(|_| "?".to_owned());
    }
    let figures = Figures::of(function, launch);
    let cell = |figure: Option<Figure>| figure.map(|it| it.to_string()).unwrap_or_default();
    let spills = match figures.vgpr_spills.zip(figures.sgpr_spills) {
        Some((vgprs, sgprs)) => format!("{vgprs}/{sgprs}"),
        None => "?".to_owned(),
    };
    let limiter = match launch.map(|it| it.limiter).or(function.limiter) {
        Some(Limiter::Vgpr) => "VGPRs",
        Some(Limiter::Sgpr) => "SGPRs",
        Some(Limiter::Lds) => "LDS",
        Some(Limiter::Workgroup) => "workgroup",
        Some(Limiter::Attribute) => "attribute",
        Some(Limiter::None) | None => "-",
    };
    [
        cell(figures.vgprs),
        cell(figures.agprs),
        cell(figures.sgprs),
        cell(figures.scratch),
        cell(figures.lds),
        spills,
        cell(function.code_bytes.map(Figure::exact)),
        cell(figures.waves),
        limiter.to_owned(),
    ]
}

/// The lines below the table: why kernels' figures are marked, and their hints.
pub fn all_notes(described: &Described, spell: Spell<'_>) -> Vec<String> {
    let functions = described.report.functions();
    functions.flat_map(|function| notes(function, described.launch_of(function), spell)).collect()
}

fn notes(kernel: &FunctionReport, launch: Option<&TritonLaunch>, spell: Spell<'_>) -> Vec<String> {
    if kernel.kind != FunctionKind::Kernel {
        return Vec::new();
    }
    let mut lines = Vec::new();
    if let Some(resources) = kernel.resources {
        lines.extend(note_on_callees(kernel, resources, spell));
        lines.extend(note_on_stack(kernel, resources));
        lines.extend(notes_on_launch(kernel, launch));
    }
    if let Some(hints) = &kernel.hints {
        lines.extend(hints.lines(spell).into_iter().take(1 + SHOWN_ACCESSES));
    }
    let named = |line: &String| {
        // An indented line is a detail of the one before, which has the name.
        if line.starts_with(' ') {
            printable(line)
        } else {
            format!("{}: {}", spell(&kernel.name), printable(line))
        }
    };
    lines.iter().map(named).collect()
}

fn note_on_callees(
    kernel: &FunctionReport,
    resources: Resources,
    spell: Spell<'_>,
) -> Option<String> {
    if !kernel.unknown_callees.is_empty() {
        let callees = some_of(&kernel.unknown_callees, spell);
        return Some(if kernel.reached.is_some() {
            format!("what it declares may not cover {callees}, for which there is no code.")
        } else {
            format!(
                "the figures are bounds, as there is no code for {callees}; such a callee is \
                 assumed to use its caller's whole register budget and a dynamic stack."
            )
        });
    }
    let reached = kernel.reached?;
    // Beside AGPRs, VGPRs are declared in fours.
    let as_declared = |it: Resources| [it.num_vgpr.div_ceil(4), it.num_agpr, it.private_seg_size];
    if as_declared(reached) == as_declared(resources) {
        return None;
    }
    let Resources { num_vgpr, num_agpr, private_seg_size, .. } = reached;
    let least = if reached.is_stack_known { "" } else { "at least " };
    Some(format!(
        "the table has what it declares; its code reaches {num_vgpr} VGPRs, {num_agpr} AGPRs \
         and {least}{private_seg_size} bytes of stack."
    ))
}

fn note_on_stack(kernel: &FunctionReport, resources: Resources) -> Option<String> {
    if resources.has_recursion {
        return Some("it recurses, so its stack has no bound.".to_owned());
    }
    // The dynamic stack of an unknown callee is in the note on that callee.
    if !resources.has_dyn_sized_stack || !kernel.unknown_callees.is_empty() {
        return None;
    }
    let cause = if resources.has_indirect_call {
        "calls through pointers"
    } else {
        "allocates at run time"
    };
    Some(format!("it {cause}, so it asks for a dynamic stack."))
}

fn notes_on_launch(kernel: &FunctionReport, launch: Option<&TritonLaunch>) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(TritonLaunch { num_warps, launch_lds_bytes, obstacle, .. }) = launch {
        notes.push(format!(
            "the table is for Triton's launch, with {num_warps} warps and {launch_lds_bytes} \
             bytes of LDS."
        ));
        if let Some(obstacle) = obstacle {
            notes.push(format!("it cannot launch: {obstacle}."));
        }
    }
    if !kernel.occupancy_by_launch_lds.is_empty() {
        let steps = lds_steps(&kernel.occupancy_by_launch_lds);
        notes.push(format!("its waves depend on the LDS that the launch adds: {steps}."));
    }
    notes
}

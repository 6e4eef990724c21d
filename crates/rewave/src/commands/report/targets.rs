//! The table of one input on several targets, side by side.

use std::{
    collections::{HashMap, HashSet},
    io::{self, Write},
};

use rewave_db::{FunctionKind, FunctionReport};
use rewave_report::{
    print::{
        Row, columns,
        names::Spell,
        table::{HEADINGS, all_notes, cells, headings, origin},
    },
    saved::Described,
};

use crate::text::merged;

pub(super) fn write(out: &mut impl Write, all: &[Described], spell: Spell<'_>) -> io::Result<()> {
    let engine = origin(all[0].report.generator());
    writeln!(out, "{} targets, {engine}. Figures include callees; sizes are in bytes.", all.len())?;
    let targets: Vec<_> = all.iter().map(cells_by_name).collect();
    let missing = HEADINGS.map(|_| "-".to_owned());
    for function in functions(all) {
        let mut rows = vec![Row::new(all.iter().map(Described::target), spell(&function.name))];
        for (figure, heading) in headings(function.kind).iter().enumerate() {
            let on_each = targets.iter().map(|it| it.get(&*function.name).unwrap_or(&missing));
            rows.push(Row::new(on_each.map(|cells| &cells[figure]), format!("  {heading}")));
        }
        write!(out, "\n{}", columns(&rows))?;
    }

    let notes = merged(all.iter().map(|each| (each.target(), all_notes(each, spell))).collect());
    if !notes.is_empty() {
        writeln!(out)?;
    }
    notes.iter().try_for_each(|note| writeln!(out, "{note}"))
}

fn cells_by_name(described: &Described) -> HashMap<&str, [String; HEADINGS.len()]> {
    let functions = described.report.functions();
    functions.map(|it| (&*it.name, cells(it, described.launch_of(it)))).collect()
}

/// Each once, kernels first. A source file or a bundle may have a function for only some targets.
fn functions(all: &[Described]) -> Vec<&FunctionReport> {
    let mut seen = HashSet::new();
    let everywhere = all.iter().flat_map(|each| each.report.functions());
    let mut functions: Vec<_> = everywhere.filter(|it| seen.insert(&it.name)).collect();
    functions.sort_by_key(|function| function.kind != FunctionKind::Kernel);
    functions
}

//! The table of one input on several targets, side by side.

use std::{
    collections::{HashMap, HashSet},
    io::{self, Write},
};

use rewave_db::FunctionKind;

use super::{COMMON_COLUMNS, HEADINGS, cells, notes, origin};
use crate::{
    figures::Described,
    text::{readable, write_columns},
};

pub(super) fn write(out: &mut impl Write, all: &[Described]) -> io::Result<()> {
    let engine = origin(all[0].report.generator());
    writeln!(out, "{} targets, {engine}. Figures include callees; sizes are in bytes.", all.len())?;
    let by_name: Vec<HashMap<_, _>> =
        all.iter().map(|it| it.report.functions().map(|it| (&it.name, it)).collect()).collect();
    // A source file or a bundle may have a function for only some targets.
    let (mut functions, mut seen) = (Vec::new(), HashSet::new());
    functions
        .extend(all.iter().flat_map(|it| it.report.functions()).filter(|it| seen.insert(&it.name)));
    functions.sort_by_key(|function| function.kind != FunctionKind::Kernel);
    for function in functions {
        let column = |(each, by_name): (&Described, &HashMap<_, _>)| {
            let found = by_name.get(&function.name).copied();
            found.map_or(HEADINGS.map(|_| "-".to_owned()), |it| cells(it, each.launch_of(it)))
        };
        let columns: Vec<_> = all.iter().zip(&by_name).map(column).collect();
        let count =
            if function.kind == FunctionKind::Kernel { HEADINGS.len() } else { COMMON_COLUMNS };
        let mut rows =
            vec![(all.iter().map(Described::target).collect(), readable(&function.name))];
        rows.extend((0..count).map(|figure| {
            let cells = columns.iter().map(|column| column[figure].clone());
            (cells.collect::<Vec<_>>(), format!("  {}", HEADINGS[figure]))
        }));
        writeln!(out)?;
        write_columns(out, &rows)?;
    }

    let lists: Vec<Vec<_>> = all
        .iter()
        .map(|each| each.report.functions().flat_map(|it| notes(it, each.launch_of(it))).collect())
        .collect();
    let notes = crate::text::merged(all.iter().map(Described::target).zip(lists).collect());
    if !notes.is_empty() {
        writeln!(out)?;
    }
    notes.iter().try_for_each(|note| writeln!(out, "{note}"))
}

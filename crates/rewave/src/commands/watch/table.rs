//! The table of what a build moved.

use std::io::{self, Write};

use rewave_db::FunctionChange;
use rewave_ide::FigureRow;
use rewave_report::print::names::readable;

/// More functions than this are only counted.
const SHOWN: usize = 20;

/// A function whose figures have moved.
struct Moved<'a> {
    name: &'a str,
    is_kernel: bool,
    before: Option<FigureRow>,
    now: FigureRow,
}

impl<'a> Moved<'a> {
    fn of(change: &FunctionChange<'a>) -> Option<Self> {
        let after = change.after?;
        let before = change.before.and_then(FigureRow::of);
        let now = FigureRow::of(after)?;
        if before == Some(now) {
            return None;
        }
        Some(Moved { name: change.name, is_kernel: after.occupancy.is_some(), before, now })
    }
}

/// Kernels come first, and a column is left out while it holds nothing.
pub(super) fn write(out: &mut impl Write, changes: &[FunctionChange<'_>]) -> io::Result<()> {
    let mut moved: Vec<_> = changes.iter().filter_map(Moved::of).collect();
    if moved.is_empty() {
        return Ok(());
    }
    moved.sort_by_key(|function| !function.is_kernel);
    let mut rows = vec![(FigureRow::NAMES.map(String::from), "function".to_owned())];
    for function in moved.iter().take(SHOWN) {
        let cells = function.now.cells(function.before.as_ref()).map(Option::unwrap_or_default);
        rows.push((cells, readable(function.name)));
    }
    let cells_in = |column: usize| rows.iter().map(move |(cells, _)| cells[column].as_str());
    let is_shown =
        |&column: &usize| cells_in(column).skip(1).any(|it| !matches!(it, "" | "0" | "<=0"));
    for (cells, name) in &rows {
        for column in (0..cells.len()).filter(is_shown) {
            let width = cells_in(column).map(str::len).max().unwrap_or(0);
            write!(out, "  {:>width$}", cells[column])?;
        }
        writeln!(out, "  {name}")?;
    }
    if moved.len() > SHOWN {
        writeln!(out, "  and {} more functions", moved.len() - SHOWN)?;
    }
    Ok(())
}

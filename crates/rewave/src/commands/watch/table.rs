//! The table of what a build moved.

use std::io::{self, Write};

use rewave_db::FunctionChange;
use rewave_ide::Figures;

use crate::text::readable;

/// More functions than this are only counted.
const SHOWN: usize = 20;

/// Kernels come first, and a column is left out while it holds nothing.
pub(super) fn write(out: &mut impl Write, changes: &[FunctionChange<'_>]) -> io::Result<()> {
    let row = |change: &FunctionChange<'_>| {
        let (before, after) = (change.before.and_then(Figures::of), change.after?);
        let now = Figures::of(after).filter(|now| Some(*now) != before)?;
        Some((after.occupancy.is_none(), change.name.to_owned(), now, before))
    };
    let mut moved: Vec<_> = changes.iter().filter_map(row).collect();
    moved.sort_by_key(|row| row.0);
    let cells = moved.iter().take(SHOWN).map(|(_, name, now, before)| {
        (now.cells(before.as_ref()).map(Option::unwrap_or_default), readable(name))
    });
    let rows: Vec<_> =
        [(Figures::NAMES.map(String::from), "function".into())].into_iter().chain(cells).collect();
    let is_shown =
        |&column: &usize| rows[1..].iter().any(|row| !matches!(&*row.0[column], "" | "0" | "<=0"));
    for (cells, name) in rows.iter().filter(|_| !moved.is_empty()) {
        for column in (0..cells.len()).filter(is_shown) {
            let width = rows.iter().map(|row| row.0[column].len()).max().unwrap_or(0);
            write!(out, "  {:>width$}", cells[column])?;
        }
        writeln!(out, "  {name}")?;
    }
    match moved.len().saturating_sub(SHOWN) {
        0 => Ok(()),
        more => writeln!(out, "  and {more} more functions"),
    }
}

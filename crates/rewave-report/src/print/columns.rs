//! Text in columns.

use std::fmt;

pub struct Row {
    pub cells: Vec<String>,
    pub label: String,
}

impl Row {
    pub fn new(cells: impl IntoIterator<Item: Into<String>>, label: impl Into<String>) -> Row {
        Row { cells: cells.into_iter().map(Into::into).collect(), label: label.into() }
    }
}

/// A line for each row: its cells, aligned to the right, and then its label. Labels come last, so
/// that a long name leaves the figures in line.
pub fn columns(rows: &[Row]) -> impl fmt::Display {
    let width = |column| rows.iter().filter_map(|row| row.cells.get(column)).map(String::len).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    fmt::from_fn(move |f| {
        for row in rows {
            for (cell, width) in row.cells.iter().zip(&widths) {
                write!(f, "{cell:>width$}  ")?;
            }
            writeln!(f, "{}", row.label)?;
        }
        Ok(())
    })
}

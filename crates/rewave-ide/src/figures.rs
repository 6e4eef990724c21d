//! A function's figures as the editor and `watch` show them, with how they have moved.

use rewave_db::FunctionReport;
use rewave_report::figures::{Figure, Figures};

/// In the order of [`FigureRow::NAMES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FigureRow([Option<Figure>; 8]);

impl FigureRow {
    pub const NAMES: [&str; 8] =
        ["VGPR", "AGPR", "SGPR", "scratch", "LDS", "VGPR spills", "SGPR spills", "waves"];
    /// Those that a line has even while they are zero.
    const USUAL: [&str; 4] = ["VGPR", "SGPR", "scratch", "waves"];

    /// `None` if it has errors.
    pub fn of(function: &FunctionReport) -> Option<Self> {
        function.resources?;
        let Figures { vgprs, agprs, sgprs, scratch, lds, vgpr_spills, sgpr_spills, waves } =
            Figures::of(function, None);
        Some(Self([vgprs, agprs, sgprs, scratch, lds, vgpr_spills, sgpr_spills, waves]))
    }

    /// Each as `8`, or as `8 -> 12` if it has moved; `None` if it does not apply.
    pub fn cells(&self, before: Option<&Self>) -> [Option<String>; 8] {
        std::array::from_fn(|index| {
            let now = self.0[index]?;
            Some(match before.and_then(|before| before.0[index]) {
                Some(old) if old != now => format!("{old} -> {now}"),
                _ => now.to_string(),
            })
        })
    }

    /// One line, without the rarer figures while they are zero.
    pub(crate) fn line(&self, before: Option<&Self>) -> String {
        let mut shown = Vec::new();
        for (name, cell) in Self::NAMES.into_iter().zip(self.cells(before)) {
            let Some(cell) = cell else { continue };
            let is_zero = matches!(&*cell, "0" | "<=0");
            if !is_zero || Self::USUAL.contains(&name) {
                shown.push(format!("{name} {cell}"));
            }
        }
        shown.join(", ")
    }
}

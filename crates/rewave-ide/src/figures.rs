//! A function's figures as the editor and `watch` show them, with how they have moved.

use std::cmp::Reverse;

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
    /// Those that a line has where room is short. It also has any that has moved.
    const VITAL: [&str; 4] = ["VGPR", "AGPR", "scratch", "waves"];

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

    /// Lower for worse figures: more spills, then more scratch, fewer waves and more registers.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        let values = self.0.map(|figure| figure.map_or(0, |figure| figure.value));
        let [vgprs, agprs, sgprs, scratch, _, vgpr_spills, _, waves] = values;
        (Reverse((vgpr_spills, scratch)), waves, Reverse((vgprs + agprs, sgprs)))
    }

    /// The least and the most of the vital figures among some rows, such as `VGPR 8 to 40, waves 8`.
    pub(crate) fn spans(rows: &[Self]) -> String {
        let mut shown = Vec::new();
        for (index, name) in Self::NAMES.into_iter().enumerate() {
            let figures = rows.iter().filter_map(|row| row.0[index]);
            let Some(least) = figures.clone().min_by_key(|it| it.value) else { continue };
            let most = figures.max_by_key(|it| it.value).unwrap_or(least);
            if most.value == 0 || !Self::VITAL.contains(&name) {
                continue;
            }
            let end = if least == most { String::new() } else { format!(" to {most}") };
            shown.push(format!("{name} {least}{end}"));
        }
        shown.join(", ")
    }
}

/// The caveat on figures that an edit has outdated, but not yet replaced.
pub(crate) const BEFORE_ERRORS: &str = "before the errors";

/// A function's figures, how they last moved, and how far they hold.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub(crate) now: FigureRow,
    pub(crate) before: Option<FigureRow>,
    pub(crate) caveat: Option<&'static str>,
}

impl Standing {
    pub(crate) fn cells(&self) -> [Option<String>; 8] {
        self.now.cells(self.before.as_ref())
    }

    /// Without the rarer figures while they are zero.
    pub(crate) fn line(&self) -> String {
        self.line_of(is_worth_showing)
    }

    /// For a row that other functions share.
    pub(crate) fn brief_line(&self) -> String {
        self.line_of(|name, cell| {
            let has_moved = cell.contains("->");
            has_moved || FigureRow::VITAL.contains(&name) && !is_zero(cell)
        })
    }

    fn line_of(&self, is_shown: impl Fn(&str, &str) -> bool) -> String {
        let mut shown = Vec::new();
        for (name, cell) in FigureRow::NAMES.into_iter().zip(self.cells()) {
            if let Some(cell) = cell
                && is_shown(name, &cell)
            {
                shown.push(format!("{name} {cell}"));
            }
        }
        self.with_caveat(&shown.join(", "))
    }

    pub(crate) fn with_caveat(&self, text: &str) -> String {
        self.caveat.map_or(text.to_owned(), |caveat| format!("{text} ({caveat})"))
    }
}

pub(crate) fn is_worth_showing(name: &str, cell: &str) -> bool {
    !is_zero(cell) || FigureRow::USUAL.contains(&name)
}

fn is_zero(cell: &str) -> bool {
    matches!(cell, "0" | "<=0")
}

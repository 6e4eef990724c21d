//! The few numbers that people watch.

use rewave_db::FunctionReport;

use crate::bounds::{Bound, Figure, Unknowns};

/// A function's figures, callees included, in the order of [`Figures::NAMES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figures([Option<Figure>; 8]);

impl Figures {
    pub const NAMES: [&str; 8] =
        ["VGPR", "AGPR", "SGPR", "scratch", "LDS", "VGPR spills", "SGPR spills", "waves"];

    /// `None` if it has errors.
    pub fn of(function: &FunctionReport) -> Option<Self> {
        let resources = function.resources?;
        let unknowns = Unknowns::of(function);
        let figures = [
            (Some(resources.num_vgpr), unknowns.on_registers()),
            (Some(resources.num_agpr), unknowns.on_registers()),
            (Some(resources.numbered_sgpr), unknowns.on_registers()),
            (Some(resources.private_seg_size), unknowns.on_stack()),
            (function.lds_bytes, unknowns.on_lds()),
            (function.vgpr_spills, Bound::Exact),
            (function.sgpr_spills, Bound::Exact),
            (function.occupancy, unknowns.on_waves()),
        ];
        Some(Self(figures.map(|(value, bound)| Some(Figure { value: value?, bound }))))
    }

    /// Each as `8`, or as `8 -> 12` if it has moved; `None` if it does not apply.
    pub fn cells(&self, before: Option<&Figures>) -> [Option<String>; 8] {
        std::array::from_fn(|index| {
            let now = self.0[index]?;
            Some(match before.and_then(|before| before.0[index]).filter(|&old| old != now) {
                Some(old) => format!("{old} -> {now}"),
                None => now.to_string(),
            })
        })
    }

    /// One line, without the rarer figures while they are zero.
    pub(crate) fn line(&self, before: Option<&Figures>) -> String {
        let cells = Self::NAMES.into_iter().zip(self.cells(before));
        let shown = cells.filter_map(|(name, cell)| {
            let is_usual = ["VGPR", "SGPR", "scratch", "waves"].contains(&name);
            cell.filter(|cell| is_usual || !matches!(&**cell, "0" | "<=0"))
                .map(|cell| format!("{name} {cell}"))
        });
        shown.collect::<Vec<_>>().join(", ")
    }
}

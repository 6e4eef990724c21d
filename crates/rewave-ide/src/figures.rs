//! The few numbers that people watch.

use std::fmt;

use rewave_db::FunctionReport;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figure {
    pub value: u32,
    /// The launch can need more than this.
    pub is_open: bool,
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.value, if self.is_open { "+" } else { "" })
    }
}

/// A function's figures, callees included, in the order of [`Figures::NAMES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figures([Option<Figure>; 8]);

impl Figures {
    pub const NAMES: [&str; 8] =
        ["VGPR", "AGPR", "SGPR", "scratch", "LDS", "VGPR spills", "SGPR spills", "waves"];

    /// `None` if it has errors.
    pub fn of(function: &FunctionReport) -> Option<Self> {
        let resources = function.resources?;
        let exact = |value: Option<u32>| value.map(|value| Figure { value, is_open: false });
        let is_open =
            resources.has_dyn_sized_stack || resources.has_recursion || !resources.is_stack_known;
        Some(Self([
            exact(Some(resources.num_vgpr)),
            exact(Some(resources.num_agpr)),
            exact(Some(resources.numbered_sgpr)),
            Some(Figure { value: resources.private_seg_size, is_open }),
            function
                .lds_bytes
                .map(|value| Figure { value, is_open: function.dynamic_lds == Some(true) }),
            exact(function.vgpr_spills),
            exact(function.sgpr_spills),
            exact(function.occupancy),
        ]))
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
            cell.filter(|cell| is_usual || cell != "0").map(|cell| format!("{name} {cell}"))
        });
        shown.collect::<Vec<_>>().join(", ")
    }
}

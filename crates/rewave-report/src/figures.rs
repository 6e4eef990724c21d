//! The few numbers that people watch, and how far each can be trusted. Tables, the editor, budgets
//! and baselines all take them from here.

use std::fmt;

use crate::{model::FunctionReport, saved::TritonLaunch};

/// A function's figures, callees included. Each is `None` where it does not apply or is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figures {
    pub vgprs: Option<Figure>,
    pub agprs: Option<Figure>,
    pub sgprs: Option<Figure>,
    /// Bytes for each lane.
    pub scratch: Option<Figure>,
    /// Bytes for each workgroup.
    pub lds: Option<Figure>,
    pub vgpr_spills: Option<Figure>,
    pub sgpr_spills: Option<Figure>,
    /// Per SIMD.
    pub waves: Option<Figure>,
}

impl Figures {
    /// LDS and waves are those of the launch, if one is given.
    pub fn of(function: &FunctionReport, launch: Option<&TritonLaunch>) -> Figures {
        let resources = function.resources;
        // What a kernel declares is exact, whatever it calls.
        let is_assumed = !function.unknown_callees.is_empty() && function.reached.is_none();
        let can_stack_grow = resources
            .is_some_and(|it| it.has_dyn_sized_stack || it.has_recursion || !it.is_stack_known);
        let can_lds_grow = function.dynamic_lds == Some(true) && launch.is_none();

        let on_registers = if is_assumed { Bound::AtMost } else { Bound::Exact };
        let on_stack = if can_stack_grow { Bound::Open } else { Bound::Exact };
        let on_lds = if can_lds_grow { Bound::Open } else { Bound::Exact };
        // Fewer registers than are assumed give more waves, and more LDS gives fewer.
        let on_waves = match (is_assumed, can_lds_grow) {
            (true, true) => Bound::About,
            (true, false) => Bound::AtLeast,
            (false, true) => Bound::AtMost,
            (false, false) => Bound::Exact,
        };
        let figure = |value: Option<u32>, bound| Some(Figure { value: value?, bound });
        Figures {
            vgprs: figure(resources.map(|it| it.num_vgpr), on_registers),
            agprs: figure(resources.map(|it| it.num_agpr), on_registers),
            sgprs: figure(resources.map(|it| it.numbered_sgpr), on_registers),
            scratch: figure(resources.map(|it| it.private_seg_size), on_stack),
            lds: figure(launch.map(|it| it.lds_bytes).or(function.lds_bytes), on_lds),
            vgpr_spills: function.vgpr_spills.map(Figure::exact),
            sgpr_spills: function.sgpr_spills.map(Figure::exact),
            waves: figure(launch.map(|it| it.occupancy).or(function.occupancy), on_waves),
        }
    }

    /// The figures that can be held against a budget or another report. Those leave out a stack that
    /// a binary tells only part of.
    pub fn comparable(function: &FunctionReport, launch: Option<&TritonLaunch>) -> Figures {
        let mut figures = Figures::of(function, launch);
        if function.resources.is_some_and(|it| !it.is_stack_known) {
            figures.scratch = None;
        }
        figures
    }

    /// Spilled VGPRs and SGPRs together.
    pub fn spills(&self) -> Option<Figure> {
        Some(Figure::exact(self.vgpr_spills?.value.saturating_add(self.sgpr_spills?.value)))
    }
}

/// A number, which is shown with the mark of its bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figure {
    pub value: u32,
    pub bound: Bound,
}

impl Figure {
    pub fn exact(value: u32) -> Figure {
        Figure { value, bound: Bound::Exact }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.value;
        match self.bound {
            Bound::Exact => write!(f, "{value}"),
            Bound::AtMost => write!(f, "<={value}"),
            Bound::AtLeast => write!(f, ">={value}"),
            Bound::Open => write!(f, "{value}+"),
            Bound::About => write!(f, "~{value}"),
        }
    }
}

/// A figure with its mark, or `?` if it is not known.
pub fn shown(figure: Option<Figure>) -> String {
    figure.map_or("?".into(), |figure| figure.to_string())
}

/// How the truth stands to a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Exact,
    AtMost,
    AtLeast,
    /// A size to which more is added at run time.
    Open,
    /// It may lie on either side.
    About,
}

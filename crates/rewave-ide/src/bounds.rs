//! Figures that are not exact, and their marks.

use std::fmt;

use rewave_db::FunctionReport;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figure {
    pub value: u32,
    pub bound: Bound,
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

/// What a function's figures cannot account for.
#[derive(Clone, Copy)]
pub struct Unknowns {
    /// A callee has no code here, so its registers are assumed.
    pub callee: bool,
    pub stack: bool,
    /// The launch can add LDS, and no launch is known.
    pub lds: bool,
}

impl Unknowns {
    pub fn of(function: &FunctionReport) -> Unknowns {
        Unknowns {
            // What a kernel declares is exact, whatever it calls.
            callee: !function.unknown_callees.is_empty() && function.reached.is_none(),
            stack: function
                .resources
                .is_some_and(|it| it.has_dyn_sized_stack || it.has_recursion || !it.is_stack_known),
            lds: function.dynamic_lds == Some(true),
        }
    }

    pub fn on_registers(self) -> Bound {
        if self.callee { Bound::AtMost } else { Bound::Exact }
    }

    pub fn on_stack(self) -> Bound {
        if self.stack { Bound::Open } else { Bound::Exact }
    }

    pub fn on_lds(self) -> Bound {
        if self.lds { Bound::Open } else { Bound::Exact }
    }

    pub fn on_waves(self) -> Bound {
        match (self.callee, self.lds) {
            (true, true) => Bound::About,
            (true, false) => Bound::AtLeast,
            (false, true) => Bound::AtMost,
            (false, false) => Bound::Exact,
        }
    }
}

//! What the analysis needs to look up. Each trait adds to the one before.

use std::hash::Hash;

use rewave_ir::Value;
use rewave_isa::{Target, code::MachineCode};
use rewave_resources::{Demand, LocalUsage, Reach, recover::Recovered};

use super::places::{Places, TextPosition};
use crate::model::{Defect, Place};

/// A module's machine code and its call graph.
pub trait Program {
    /// A node of the call graph.
    type Function: Copy + Eq + Hash;

    /// `None` if the module names one that is not supported.
    fn target(&self) -> Option<Target>;

    /// The node that stands for whatever a pointer may lead to.
    fn indirect(&self) -> Self::Function;

    fn name(&self, function: Self::Function) -> &str;

    fn is_kernel(&self, function: Self::Function) -> bool;

    fn callees(&self, function: Self::Function) -> &[Self::Function];

    /// `None` if the function has errors, or is only declared.
    fn code(&self, function: Self::Function) -> Option<&MachineCode>;

    /// `None` unless its code is another compiler's.
    fn recovered(&self, function: Self::Function) -> Option<&Recovered>;

    /// What it uses itself. `None` if it has no code that can be decoded.
    fn usage(&self, function: Self::Function) -> Option<&LocalUsage>;

    /// What it uses with all that it can reach.
    fn reach(&self, function: Self::Function) -> &Reach;

    /// The LDS variables that its IR names, with their sizes. The launch decides a size of zero.
    fn named_lds(&self, function: Self::Function) -> impl Iterator<Item = (&str, u64)>;
}

/// Answers about a function with all that it reaches, which are worth keeping between reports.
pub trait Totals: Program {
    /// The sizes of the LDS variables that it finds through tables.
    fn reached_lds(&self, function: Self::Function) -> impl Iterator<Item = u64>;

    fn unknowns(&self, function: Self::Function) -> Unknowns;

    fn defects(&self, kernel: Self::Function) -> &[Defect];

    /// What the audit finds in its own code.
    fn audit_defects(&self, function: Self::Function) -> &[Defect];

    /// `None` unless it is a kernel with code.
    fn launch(&self, kernel: Self::Function) -> Option<Launch>;
}

/// Where the code comes from. Only explanations ask, as places move with every edit.
pub trait Source: Totals {
    /// The places of a function's values within its own text.
    fn local_places(&self, function: Self::Function) -> Places<'_>;

    /// Where a function's text starts in the module's.
    fn start(&self, function: Self::Function) -> TextPosition;

    fn places(&self, function: Self::Function) -> Places<'_> {
        self.local_places(function).in_module(self.start(function))
    }

    /// For rewave's own code, in its order.
    fn origins(&self, function: Self::Function) -> Option<Vec<Origin>>;

    /// For another compiler's code: where each run of instructions starts, and its place.
    fn foreign_places(&self, function: Self::Function) -> Vec<(u32, Place)>;

    /// The allocas of its IR that may be in its frame.
    fn allocas(&self, function: Self::Function) -> Vec<Alloca>;

    /// The module's target, in the mode that this function asks for.
    fn function_target(&self, function: Self::Function) -> Option<Target>;

    /// `None` if it has no IR.
    fn workgroup_bound(&self, function: Self::Function) -> Option<WorkgroupBound>;
}

/// The figures that another compiler's machine code leaves open.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Unknowns {
    pub stack: bool,
    pub spills: bool,
}

/// What a launch of a kernel takes from the hardware.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Launch {
    /// What its occupancy depends on.
    pub demand: Demand,
    /// Whether the launch can add LDS.
    pub has_dynamic_lds: bool,
}

/// Why the instructions from an offset up to the next origin are there.
pub struct Origin {
    pub offset: u32,
    /// The IR instruction that they do, or make room for.
    pub value: Option<Value>,
    pub spill_code: Option<SpillCode>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SpillCode {
    Store,
    Reload,
}

pub struct Alloca {
    pub value: Value,
    pub bytes: u64,
    /// The one in whose bytes it lies.
    pub host: Option<Value>,
}

/// The largest workgroup that a function is compiled for.
pub struct WorkgroupBound {
    pub size: u32,
    /// The function names none.
    pub is_default: bool,
}

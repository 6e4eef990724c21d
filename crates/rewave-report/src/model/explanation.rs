//! The parts of an explanation. Serialised, they are the JSON of `rewave why`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{
    function::{FunctionReport, Limiter},
    listing::Instruction,
    place::Place,
    report::Generator,
};

/// What HIP gives each lane of a kernel with a dynamic stack, unless the program asks for more.
pub(crate) const DEFAULT_STACK_BYTES: u32 = 1024;

/// A launch to explain in place of the default one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WhatIf {
    /// Work-items in a workgroup. The code stays as it was compiled.
    pub workgroup_size: Option<u32>,
    /// Bytes of LDS that the launch adds to each workgroup.
    pub dynamic_lds: Option<u32>,
}

/// Why a function's figures are what they are. Each part covers all that the function can reach.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Explanation {
    /// Whose code it describes.
    pub engine: Generator,
    /// The figures.
    pub report: FunctionReport,
    /// For a kernel.
    pub occupancy: Option<Occupancy>,
    /// One for each register file in use.
    pub maxima: Vec<Maximum>,
    /// In the function with the most VGPRs.
    pub peak: Option<Peak>,
    /// The calls that lead to the deepest stack.
    pub deepest_stack: Vec<String>,
    /// Of the functions that have one, nearest first.
    pub frames: Vec<Frame>,
    /// Of the functions that spill, or may.
    pub spills: Vec<Spills>,
    /// Each caller with each of its callees, nearest first. Calls through pointers pass through
    /// `<indirect call>`.
    pub calls: Vec<[String; 2]>,
    /// The cycles of calls.
    pub cycles: Vec<Cycle>,
    /// The largest first. Empty unless the input is IR.
    pub lds: Vec<LdsUse>,
}

/// How many waves share a SIMD, and why no more do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Occupancy {
    /// Per SIMD.
    pub waves: u32,
    /// What the hardware allows.
    pub most_waves: u32,
    /// What keeps it from more.
    pub limiter: Limiter,
    /// The smallest and largest size that the figure is the best of.
    pub workgroup_size: [u32; 2],
    /// VGPRs and AGPRs together.
    pub vector_registers: u32,
    /// With the extra SGPRs.
    pub scalar_registers: u32,
    /// With what the launch is taken to add.
    pub lds_bytes: u32,
    /// `None` if shedding registers and LDS would gain no wave.
    pub next_wave: Option<NextWave>,
    /// Why this launch cannot start, if it cannot.
    pub obstacle: Option<String>,
}

/// All that must be shed for one more wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NextWave {
    /// VGPRs or AGPRs.
    pub vector_registers: u32,
    /// SGPRs.
    pub scalar_registers: u32,
    /// Per workgroup.
    pub lds_bytes: u32,
}

/// A kind of register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RegisterFile {
    /// Vector registers.
    Vgpr,
    /// Accumulation registers.
    Agpr,
    /// Numbered scalar registers.
    Sgpr,
}

impl RegisterFile {
    pub(crate) const ALL: [RegisterFile; 3] = [Self::Vgpr, Self::Agpr, Self::Sgpr];

    pub(crate) fn count(self, resources: &rewave_resources::Resources) -> u32 {
        match self {
            Self::Vgpr => resources.num_vgpr,
            Self::Agpr => resources.num_agpr,
            Self::Sgpr => resources.numbered_sgpr,
        }
    }
}

impl fmt::Display for RegisterFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Vgpr => "VGPRs",
            Self::Agpr => "AGPRs",
            Self::Sgpr => "SGPRs",
        })
    }
}

/// Who sets the count of one register file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Maximum {
    /// The kind of register.
    pub file: RegisterFile,
    /// What the code reaches.
    pub count: u32,
    /// A shortest chain of calls to the function that uses so many.
    pub path: Vec<String>,
    /// The path ends in unknown code, which is assumed to take its caller's whole budget.
    pub is_assumed: bool,
}

/// The instruction at which the most vector registers are live.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Peak {
    /// The function that it is in.
    pub function: String,
    /// The instruction, with its place and the counts.
    pub at: Instruction,
    /// Vector registers first.
    pub live: Vec<LiveValue>,
}

/// Live registers with one origin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LiveValue {
    /// Such as `v[4:7]` or `v2, v9`.
    pub registers: String,
    /// How many they are.
    pub count: u32,
    /// Their kind.
    pub file: RegisterFile,
    /// The value's name in IR, if that is known.
    pub name: Option<String>,
    /// Where they were last written, in the order of the code; `None` for an input.
    pub written_at: Option<Place>,
}

/// One function's own stack, in bytes for each lane.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Frame {
    /// Whose it is.
    pub function: String,
    /// `None` if a binary does not tell.
    pub bytes: Option<u32>,
    /// It also allocates at run time.
    pub is_dynamic: bool,
    /// The largest first. Empty unless the input is IR.
    pub arrays: Vec<StackArray>,
    /// What spills take; `None` if they cannot be told from variables. The rest of the frame is
    /// saved registers, arguments, padding and variables that have no name here.
    pub spill_bytes: Option<u32>,
}

/// An `alloca`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StackArray {
    /// With its `%`.
    pub name: String,
    /// For each lane.
    pub bytes: u64,
    /// Where it is allocated.
    pub place: Place,
    /// The array whose bytes it borrows, since the two are never alive together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inside: Option<String>,
}

/// One function's own spills.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spills {
    /// Whose they are.
    pub function: String,
    /// `None` if a binary does not tell. The sites are then accesses that look like spills.
    pub vgprs: Option<u32>,
    /// `None` likewise.
    pub sgprs: Option<u32>,
    /// The limit that it was compiled under, if that is known.
    pub cap: Option<RegisterCap>,
    /// The deepest in loops first.
    pub sites: Vec<SpillSite>,
}

/// The vector registers that a function was allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RegisterCap {
    /// VGPRs and AGPRs together.
    pub vector_registers: u32,
    /// The largest workgroup, if that sets the cap rather than an attribute or the hardware.
    pub workgroup_size: Option<u32>,
    /// That size is the one that a function gets if it names none.
    pub is_default: bool,
}

/// The spill code of one line at one depth of loops.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpillSite {
    /// Of the first instruction.
    pub place: Place,
    /// 0 outside loops.
    pub loop_depth: u32,
    /// Instructions that spill.
    pub stores: u32,
    /// Instructions that reload.
    pub reloads: u32,
}

/// Functions that can all reach one another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cycle {
    /// Nearest first.
    pub functions: Vec<String>,
    /// The sum of their frames: what one trip through all of them takes.
    pub bytes_per_level: u32,
}

/// An LDS variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LdsUse {
    /// Without `@`.
    pub name: String,
    /// `None` if the launch decides.
    pub bytes: Option<u64>,
    /// Those that name it.
    pub functions: Vec<String>,
}

//! A function's instructions, with their places and the registers that are live at each.

use serde::{Deserialize, Serialize};

use super::place::Place;

/// A function's machine code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Listing {
    /// In the order of the code.
    pub instructions: Vec<Instruction>,
    /// The index of the first with the most vector registers live, if there are any instructions.
    pub peak: Option<usize>,
}

/// A machine instruction. The counts are of the registers that are live as it starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Instruction {
    /// In bytes from the start of the function.
    pub offset: u32,
    /// As assembly.
    pub text: String,
    /// Live VGPRs.
    pub vgprs: u32,
    /// Live AGPRs.
    pub agprs: u32,
    /// Live numbered SGPRs.
    pub sgprs: u32,
    /// 0 outside loops.
    pub loop_depth: u32,
    /// It spills or reloads. In a binary that does not tell, it looks as if it did.
    pub is_spill: bool,
    /// Where it comes from.
    pub place: Place,
}

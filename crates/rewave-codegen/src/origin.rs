//! Where each stretch of machine code comes from, for explaining it.

use rewave_ir::Value;

/// Holds from `offset` up to the next origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub offset: u32,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cause {
    /// The IR instruction that the code does, or makes room for.
    pub at: Option<Value>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Program,
    /// Stores a register that has been spilled: to scratch, to an AGPR or to a lane.
    Spill,
    Reload,
    /// The prologue or an epilogue.
    Frame,
}

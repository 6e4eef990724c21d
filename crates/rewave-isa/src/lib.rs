//! AMDGPU targets and their instruction sets.
//!
//! This crate is internal to rewave and has no stable API.

pub mod code;
mod generated;
mod inst;
pub mod kernel;
mod reg;
pub mod target;

pub use generated::opcode::Opcode;
pub use inst::{
    Dpp, Encoding, Inst, MAX_OPERANDS, Modifiers, Omod, Operand, Sdwa, SdwaSelect, SdwaUnused,
};
pub use reg::Reg;
pub use target::Target;

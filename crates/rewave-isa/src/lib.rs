//! AMDGPU targets and their instruction sets.
//!
//! This crate is internal to rewave and has no stable API.

pub mod code;
mod constant;
pub mod convention;
pub mod descriptor;
mod encoding;
pub mod errata;
mod generated;
pub mod hazard;
mod info;
mod inst;
pub mod kernel;
mod numbering;
mod reg;
mod shrink;
mod syntax;
mod table;
pub mod target;
mod waitcnt;

pub use constant::{is_inline_constant, literal_for, literal_value};
pub use encoding::{
    DecodeError, EncodeError, Encoded, Placement, Source, decode, encode, place_sources,
};
pub use errata::Erratum;
pub use info::{
    Accepts, Encoding, Field, Flags, Format, Opcode, OpcodeInfo, OperandInfo, OperandType,
};
pub use inst::{Dpp, Inst, MAX_OPERANDS, Modifiers, Omod, Operand, Sdwa, SdwaSelect, SdwaUnused};
pub use numbering::Forms;
pub use reg::Reg;
pub use shrink::shrink;
pub use syntax::{ParseError, Parsed, Printed, parse};
pub use target::Target;
pub use waitcnt::{Waitcnt, depctr};

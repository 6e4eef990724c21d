//! AMDGPU targets and their instruction sets.
//!
//! This crate is internal to rewave and has no stable API.

mod banks;
pub mod code;
mod constant;
pub mod convention;
pub mod descriptor;
mod dual;
mod encoding;
pub mod errata;
mod extras;
mod generated;
pub mod hazard;
mod image;
mod info;
mod inst;
pub mod kernel;
mod modifiers;
mod numbering;
mod operand;
mod reg;
mod shrink;
mod syntax;
mod table;
pub mod target;
mod waitcnt;

pub use banks::VgprBanks;
pub use constant::{is_inline_constant, literal_for, literal_value};
pub use encoding::{
    DecodeError, EncodeError, Encoded, Placement, Source, decode, encode, place_sources,
};
pub use errata::Erratum;
pub use extras::{Extra, Extras};
pub use info::{
    Accepts, Encoding, Field, Flags, Format, Opcode, OpcodeInfo, OperandInfo, OperandType,
};
pub use inst::{Inst, MAX_OPERANDS};
pub use modifiers::{Dpp, Modifiers, Omod, Sdwa, SdwaSelect, SdwaUnused};
pub use numbering::Forms;
pub use operand::{Operand, VgprList};
pub use reg::Reg;
pub use shrink::shrink;
pub use syntax::{ParseError, Parsed, Printed, parse};
pub use target::Target;
pub use waitcnt::{Waitcnt, depctr};

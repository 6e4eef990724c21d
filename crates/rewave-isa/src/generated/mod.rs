//! The tables that `cargo xtask generate-isa` writes. `crate::table` explains their rows.

pub(crate) mod gfx942;
pub(crate) mod opcode;

//! The tables that `cargo xtask generate-isa` writes. `crate::table` explains their rows.

pub(crate) mod gfx1100;
pub(crate) mod gfx1201;
pub(crate) mod gfx90a;
pub(crate) mod gfx942;
pub(crate) mod gfx950;
pub(crate) mod opcode;

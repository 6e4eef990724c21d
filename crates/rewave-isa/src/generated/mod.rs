//! The tables that `cargo xtask generate-isa` writes. `crate::numbering` explains the rows of
//! these, and `crate::info` those of `opcode.rs`, which it includes.

pub(crate) mod gfx1100;
pub(crate) mod gfx1201;
pub(crate) mod gfx90a;
pub(crate) mod gfx942;
pub(crate) mod gfx950;

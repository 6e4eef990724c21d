//! The tables that `cargo xtask generate-isa` writes. `crate::numbering` explains the rows of
//! these, and `crate::info` those of `opcode.rs`, which it includes.

macro_rules! tables {
    ($($name:ident)+) => {
        $(pub(crate) mod $name;)+

        pub(crate) static ALL: &[&crate::numbering::Numbering] = &[$(&$name::NUMBERING),+];
    };
}

tables! {
    gfx900 gfx904 gfx906 gfx908 gfx90a gfx942 gfx950 gfx9_generic gfx9_4_generic
    gfx1010 gfx1011 gfx1013 gfx1030 gfx1100 gfx1150 gfx1201 gfx1250 gfx1251
}

//! Instructions as text, in llvm-mc's syntax.

mod buffer_format;
mod cache;
mod extras;
mod graphics;
mod immediates;
mod operand;
mod parse;
mod print;

pub use parse::{ParseError, Parsed, parse};
pub use print::Printed;

use crate::target::{Family, Features};
use crate::{Flags, Format, Opcode, Target};

const SDWA_SELECTS: [&str; 7] =
    ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
const SDWA_UNUSED: [&str; 3] = ["UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"];

/// Whether `neg` is written as a list after the operands, and not as a sign on each.
fn lists_negation(opcode: Opcode) -> bool {
    opcode.format() == Format::Vop3p && !opcode.is(Flags::MIX)
}

/// How a target spells `sc0`, `nt` and `sc1`.
fn cache_policy_names(target: Target) -> [&'static str; 3] {
    match target.family() {
        Family::Gfx10 | Family::Gfx11 | Family::Gfx12 => ["glc", "slc", "dlc"],
        Family::Gfx9 if target.has(Features::SCOPED_CACHE_POLICY) => ["sc0", "nt", "sc1"],
        Family::Gfx9 => ["glc", "slc", "scc"],
    }
}

/// Whether it is written with `lds`, though that is part of its opcode.
fn spells_lds_apart(target: Target, opcode: Opcode) -> bool {
    opcode == Opcode::buffer_store_lds_dword
        || opcode.is(Flags::LOADS_TO_LDS) && !target.spelling(opcode).contains("_lds_")
}

/// The halves of dual instructions that are not named as they are alone.
const DUAL_NAMES: [(Opcode, &str); 3] = [
    (Opcode::v_dot2c_f32_f16, "v_dot2acc_f32_f16"),
    (Opcode::v_dot2c_f32_bf16, "v_dot2acc_f32_bf16"),
    (Opcode::v_bitop3_b32, "v_bitop2_b32"),
];

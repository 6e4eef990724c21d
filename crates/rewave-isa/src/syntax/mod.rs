//! Instructions as text, in llvm-mc's syntax.

mod immediates;
mod operand;
mod parse;
mod print;

pub use parse::{ParseError, Parsed, parse};
pub use print::Printed;

use crate::{Flags, Format, Opcode};

const SDWA_SELECTS: [&str; 7] =
    ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
const SDWA_UNUSED: [&str; 3] = ["UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"];
/// A typed buffer access's format when none is written.
const DEFAULT_BUFFER_FORMAT: u8 = 1;

/// Whether `neg` is written as a list after the operands, and not as a sign on each.
fn lists_negation(opcode: Opcode) -> bool {
    opcode.format() == Format::Vop3p && !opcode.is(Flags::MIX)
}

/// Whether the SDWA form has `dst_sel` and `dst_unused`.
fn selects_destination(opcode: Opcode) -> bool {
    use Opcode::*;
    opcode.format() != Format::Vopc
        && !matches!(opcode, v_cvt_f32_fp8 | v_cvt_f32_bf8 | v_cvt_pk_f32_fp8 | v_cvt_pk_f32_bf8)
}

/// The bits of `op_sel` in the order in which they are listed.
fn op_sel_bits(opcode: Opcode) -> &'static [u8] {
    let sources = opcode.info().sources().len().min(3);
    match opcode {
        _ if opcode.format() == Format::Vop3p => &[0, 1, 2][..sources],
        Opcode::v_cvt_sr_fp8_f32 | Opcode::v_cvt_sr_bf8_f32 => &[0, 1, 2, 3],
        _ => [&[3][..], &[0, 3], &[0, 1, 3], &[0, 1, 2, 3]][sources],
    }
}

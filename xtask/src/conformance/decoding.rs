//! Whatever llvm-mc disassembles, rewave decodes to the same instruction.
//!
//! `encodings` walks through what rewave takes to be legal. This asks LLVM instead, and so finds
//! what rewave lacks.

use anyhow::Result;
use fastrand::Rng;
use rewave_isa::{EncodeError, Format, Inst, Target, decode, encode};

use super::forms;
use crate::llvm::{self, Listed};
use crate::processors;

/// How many times each form is damaged anew.
const MUTANTS: usize = 24;
/// Follows a mutant, in case that it has come to need a literal or more address registers. It is
/// three `s_nop`, since llvm-mc crashes on a literal that is cut off.
const TAIL: [u8; 12] = [0x78, 0x56, 0x80, 0xbf, 0x34, 0x12, 0x80, 0xbf, 0x21, 0x43, 0x80, 0xbf];

pub(super) fn check() -> Result<String> {
    let mut count = 0;
    let mut faults = Vec::new();
    for target in processors::targets_with_own_table() {
        let cpu = llvm::with_register_halves(target);
        let valid = valid_instructions(&cpu, &mutants(target)?)?;
        count += valid.len();
        let mut decoded = Vec::new();
        for theirs in valid {
            match decode(target, &theirs.bytes) {
                // LLVM takes one register for an address that needs a tuple, and so an even one.
                Ok((inst, _)) if is_misaligned_image(target, &inst) => {}
                Ok((inst, len)) if len == theirs.bytes.len() => decoded.push((inst, theirs)),
                _ => faults.push(format!("{target}: rewave cannot decode: {}", theirs.text)),
            }
        }
        let texts: Vec<_> =
            decoded.iter().map(|(inst, _)| inst.display(target).to_string()).collect();
        for (((_, theirs), text), again) in
            decoded.iter().zip(&texts).zip(llvm::assemble(&cpu, &texts)?)
        {
            if again.is_none_or(|again| again.bytes != theirs.bytes) {
                faults.push(format!(
                    "{target}: rewave reads it otherwise: {}, as {text}",
                    theirs.text
                ));
            }
        }
    }
    llvm::ensure_agreement(&faults)?;
    Ok(format!("{count} instructions that llvm-mc disassembles are decoded alike"))
}

fn is_misaligned_image(target: Target, inst: &Inst) -> bool {
    inst.opcode.format() == Format::Image
        && matches!(encode(target, inst), Err(EncodeError::Misaligned(_)))
}

/// Every form with up to four of its bits flipped.
fn mutants(target: Target) -> Result<Vec<Vec<u8>>> {
    let mut random = Rng::with_seed(2);
    let mut mutants = Vec::new();
    for form in forms::of(target, &mut random)? {
        let Ok(encoded) = encode(target, &form) else { continue };
        let len = encoded.bytes().len();
        for _ in 0..MUTANTS {
            let mut bytes = [encoded.bytes(), &TAIL].concat();
            for _ in 0..random.usize(1..=4) {
                let bit = random.usize(..8 * len);
                bytes[bit / 8] ^= 1 << (bit % 8);
            }
            mutants.extend((!crashes_llvm(&bytes)).then_some(bytes));
        }
    }
    Ok(mutants)
}

/// Its printer knows no SDWA selector of 7. Each crash would cost a dozen runs.
fn crashes_llvm(bytes: &[u8]) -> bool {
    const SDWA_CODE: u8 = 249;
    bytes[0] == SDWA_CODE && bytes[5..8].iter().any(|selector| selector & 7 == 7)
}

/// The disassembler prints much that means nothing. An instruction is valid if its text
/// assembles to the bytes that it started with.
fn valid_instructions(cpu: &str, encodings: &[Vec<u8>]) -> Result<Vec<Listed>> {
    let answers = encodings.iter().zip(llvm::disassemble_all(cpu, encodings)?);
    let printed: Vec<(&Vec<u8>, String)> = answers
        .filter_map(|(bytes, listed)| Some((bytes, listed.into_iter().next()?.text)))
        .filter(|(_, text)| !text.contains("/*") && !is_meaningless(text))
        .collect();
    let texts: Vec<String> = printed.iter().map(|(_, text)| text.clone()).collect();
    let again = printed.iter().zip(llvm::assemble(cpu, &texts)?);
    Ok(again
        .filter_map(|((bytes, _), listed)| listed.filter(|it| bytes.starts_with(&it.bytes)))
        .collect())
}

/// What llvm-mc takes both ways, though it has bits that no processor gives a meaning to.
fn is_meaningless(text: &str) -> bool {
    let (mnemonic, operands) = text.split_once(' ').unwrap_or((text, ""));
    let writes_constant = mnemonic.starts_with("v_cmp") && operands.starts_with("src_");
    let selects_half_of_seed = mnemonic.starts_with("v_cvt_sr_") && text.contains("op_sel");
    let is_long_dot = text.contains("v_dual_dot2acc") && text.matches(',').count() != 4;
    let has_exit_code = mnemonic == "s_endpgm" && !operands.is_empty();
    let pairs_lds_direct = text.starts_with("v_dual_") && text.contains("src_lds_direct");
    pairs_lds_direct || writes_constant || selects_half_of_seed || is_long_dot || has_exit_code
}

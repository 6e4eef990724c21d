//! A compressed export names each of its two registers twice, and keeps them in its first two fields.

use super::bits::Bits;
use super::{EncodeError, Encoded};
use crate::{Extra, Inst, Operand, Reg, Target};

const REGISTERS: Bits = Bits(32, 32);

pub(super) fn encode(target: Target, inst: &Inst) -> Result<Encoded, EncodeError> {
    let plain = super::encode::general(target, inst)?;
    if !inst.modifiers.extras.has(Extra::Compr) {
        return Ok(plain);
    }
    if let Some(at) = [2, 4].into_iter().find(|&at| inst.operands[at] != inst.operands[at - 1]) {
        return Err(EncodeError::WrongKind(at));
    }
    let [first, _, second, _] = REGISTERS.get(plain.word()).to_le_bytes();
    let word = REGISTERS.replace(plain.word(), u32::from_le_bytes([first, second, 0, 0]));
    Ok(Encoded::new(word, plain.bytes().len(), None))
}

/// Mends an export that was decoded as if it were not compressed.
pub(super) fn expand(inst: &mut Inst, word: u128) {
    if !inst.modifiers.extras.has(Extra::Compr) {
        return;
    }
    let indices = REGISTERS.get(word).to_le_bytes();
    for (position, operand) in inst.operands[1..].iter_mut().enumerate() {
        if *operand != Operand::Off {
            *operand = Reg::vgpr(indices[position / 2].into(), 1).into();
        }
    }
}

//! Instructions to bytes and back. Both directions read the same description of the bits.

mod bits;
mod bus;
mod codes;
mod decode;
mod dual;
mod encode;
mod encoded;
mod error;
mod layout;
mod legalise;
mod modifiers;
mod restrictions;
mod scaled;
mod template;

pub use encoded::Encoded;
pub use error::{DecodeError, EncodeError};
pub use legalise::{Placement, Source, place_sources};

use crate::{Encoding, Inst, Target};

#[inline]
pub fn encode(target: Target, inst: &Inst) -> Result<Encoded, EncodeError> {
    if let Encoding::Dual(_) = inst.encoding {
        dual::encode(target, inst)
    } else if let Some(plain) = inst.opcode.unscaled() {
        scaled::encode(target, inst, plain)
    } else {
        encode::single(target, inst)
    }
}

/// Decodes the instruction at the start of `bytes`, and gives its length.
pub fn decode(target: Target, bytes: &[u8]) -> Result<(Inst, usize), DecodeError> {
    let mut padded = [0; 16];
    match bytes.first_chunk() {
        Some(chunk) => padded = *chunk,
        None if bytes.len() < 4 => return Err(DecodeError::Truncated),
        None => padded[..bytes.len()].copy_from_slice(bytes),
    }
    let word = u128::from_le_bytes(padded);
    let (inst, len) = if dual::is_dual(target, word as u32) {
        dual::decode(target, word)?
    } else if scaled::is_scaled(target, word as u32) {
        scaled::decode(target, word)?
    } else {
        decode::single(target, word)?
    };
    if bytes.len() < len { Err(DecodeError::Truncated) } else { Ok((inst, len)) }
}

//! Instructions to bytes and back. Both directions read the same description of the bits.

mod bits;
mod bus;
mod codes;
mod decode;
mod dpp8;
mod dual;
mod encode;
mod encoded;
mod error;
mod export;
mod frame;
mod image;
mod layout;
mod legalise;
mod long_dual;
mod modifiers;
mod pieces;
mod restrictions;
mod scaled;
mod template;

pub use encoded::Encoded;
pub use error::{DecodeError, EncodeError};
pub use legalise::{Placement, Source, place_sources};

use crate::{Encoding, Format, Inst, Target};
use encoded::MAX_BYTES;

#[inline]
pub fn encode(target: Target, inst: &Inst) -> Result<Encoded, EncodeError> {
    match (inst.encoding, inst.opcode.format()) {
        (Encoding::Dual(_), _) if inst.is_long_dual() => long_dual::encode(target, inst),
        (Encoding::Dual(_), _) => dual::encode(target, inst),
        (_, Format::Image) => image::encode(target, inst),
        (_, Format::Export) => export::encode(target, inst),
        _ if let Some(lanes) = inst.modifiers.dpp.lanes => dpp8::encode(target, inst, lanes),
        _ if let Some(plain) = inst.opcode.unscaled() => scaled::encode(target, inst, plain),
        _ => encode::single(target, inst),
    }
}

/// Decodes the instruction at the start of `bytes`, and gives its length.
pub fn decode(target: Target, bytes: &[u8]) -> Result<(Inst, usize), DecodeError> {
    let mut padded = [0; MAX_BYTES];
    match bytes.first_chunk() {
        Some(chunk) => padded = *chunk,
        None if bytes.len() < 4 => return Err(DecodeError::Truncated),
        None => padded[..bytes.len()].copy_from_slice(bytes),
    }
    let word = u128::from_le_bytes(padded.as_chunks().0[0]);
    let (mut inst, mut len) = if dual::is_dual(target, word as u32) {
        dual::decode(target, word)?
    } else if long_dual::is_long_dual(target, word as u32) {
        long_dual::decode(target, word)?
    } else if let Some(at) = dpp8::source_code_at(target, word) {
        dpp8::decode(target, word, at)?
    } else {
        decode::single(target, word)?
    };
    match inst.opcode.format() {
        Format::Image => len += image::read_address(target, &mut inst, &padded)?,
        Format::Export => export::expand(&mut inst, word),
        Format::Vop3p if scaled::is_prefix(inst.opcode) => {
            (inst, len) = scaled::decode(target, &inst, word).map_or((inst, len), |it| (it, 16));
        }
        _ => {}
    }
    if bytes.len() < len { Err(DecodeError::Truncated) } else { Ok((inst, len)) }
}

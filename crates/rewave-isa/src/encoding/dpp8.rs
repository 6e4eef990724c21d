//! DPP8: a DPP instruction with another source code, and lanes where its controls would be.

use super::bits::Bits;
use super::codes::{DPP_CODE, DPP8_CODES};
use super::frame::format_of;
use super::{DecodeError, EncodeError, Encoded};
use crate::{Dpp, Encoding, Format, Inst, Target};

/// The source code and the lanes, where the first source's field starts at this bit.
fn fields(at: u8) -> (Bits, Bits) {
    (Bits(at, 9), Bits(at + 40, 24))
}

pub(super) fn encode(target: Target, inst: &Inst, lanes: [u8; 3]) -> Result<Encoded, EncodeError> {
    let m = &inst.modifiers;
    let fetch_inactive = m.dpp.fetch_inactive;
    let is_short = inst.encoding == Encoding::Dpp;
    let has_controls = m.dpp != Dpp { lanes: m.dpp.lanes, fetch_inactive, ..Dpp::default() };
    // The short form's signs would stand among the lanes.
    let has_signs = is_short && m.neg | m.abs != 0;
    if !target.has_dpp8() || !inst.encoding.is_dpp() || has_controls || has_signs {
        return Err(EncodeError::Modifier);
    }
    let mut plain = inst.clone();
    plain.modifiers.dpp = Dpp { row_mask: 15, bank_mask: 15, ..Dpp::default() };
    let plain = super::encode::single(target, &plain)?;
    let (code, selects) = fields(if is_short { 0 } else { 32 });
    let [low, middle, high] = lanes;
    let word = code.replace(plain.word(), DPP8_CODES[usize::from(fetch_inactive)]);
    let word = selects.replace(word, u32::from_le_bytes([low, middle, high, 0]));
    Ok(Encoded::new(word, plain.bytes().len(), None))
}

/// Where the first source's code stands, if it says that the instruction has DPP8.
#[inline]
pub(super) fn source_code_at(target: Target, word: u128) -> Option<u8> {
    if !target.has_dpp8() {
        return None;
    }
    let at = match format_of(target.family(), word as u32)? {
        Format::Vop1 | Format::Vop2 | Format::Vopc => 0,
        Format::Vop3 | Format::Vop3p if target.has_long_dpp() => 32,
        _ => return None,
    };
    let (code, _) = fields(at);
    DPP8_CODES.contains(&code.get(word)).then_some(at)
}

pub(super) fn decode(target: Target, word: u128, at: u8) -> Result<(Inst, usize), DecodeError> {
    let (code, selects) = fields(at);
    let plain = selects.replace(code.replace(word, DPP_CODE), 0);
    let (mut inst, len) = super::decode::single(target, plain)?;
    let [low, middle, high, _] = selects.get(word).to_le_bytes();
    inst.modifiers.dpp.lanes = Some([low, middle, high]);
    inst.modifiers.dpp.fetch_inactive = code.get(word) == DPP8_CODES[1];
    Ok((inst, len))
}

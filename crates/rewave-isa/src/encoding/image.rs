//! Images: an ordinary instruction that names the first register of its address, and the bytes
//! that scatter the others.

use super::bits::{Bits, NONE};
use super::encoded::MAX_BYTES;
use super::{DecodeError, EncodeError, Encoded};
use crate::target::{Family, Features};
use crate::{Extra, Inst, Operand, Reg, Target, VgprList};

const ADDRESS: usize = 1;

/// The bytes that hold the tuples of a scattered address after the first, and the field that
/// says how many dwords they add.
fn scattering(target: Target) -> (&'static [usize], Bits) {
    match target.family() {
        Family::Gfx9 => (&[], NONE),
        Family::Gfx10 => (&[8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19], Bits(1, 2)),
        Family::Gfx11 => (&[8, 9, 10, 11], Bits(0, 1)),
        // Every address is scattered.
        Family::Gfx12 => (&[9, 10, 11, 7], NONE),
    }
}

/// Sets or clears the modifiers that every test of a ray has, and assembly leaves out.
fn mark_ray(target: Target, inst: &mut Inst, value: u8) {
    if inst.opcode.traces_ray() {
        let extras = &mut inst.modifiers.extras;
        extras.set(Extra::Dmask, value);
        extras.set(Extra::R128, value);
        extras.set(Extra::Unorm, if target.has_long_vector_memory() { 0 } else { value });
    }
}

pub(super) fn encode(target: Target, inst: &Inst) -> Result<Encoded, EncodeError> {
    super::encode::shape_of(target, inst)?;
    let wrong_width = EncodeError::WrongWidth(ADDRESS);
    let widths = inst.image_address_tuples(target);
    let tuples = match inst.operands[ADDRESS] {
        Operand::Scattered(list) => list.tuples(&widths).ok_or(wrong_width)?,
        Operand::Reg(tuple) => {
            let dwords = inst.image_address_dwords(target);
            let fits = match target.family() {
                // The resource may ask for any number.
                Family::Gfx9 => true,
                Family::Gfx10 | Family::Gfx11 => tuple.dwords == dwords,
                Family::Gfx12 => tuple.dwords == 1 && dwords == 1,
            };
            if !fits {
                return Err(wrong_width);
            }
            if tuple.index() + u16::from(tuple.dwords) > 256 {
                return Err(EncodeError::NoSuchRegister(ADDRESS));
            }
            let is_odd = tuple.dwords > 1 && tuple.first % 2 != 0;
            if is_odd && target.has(Features::ALIGNED_VGPR_TUPLES) {
                return Err(EncodeError::Misaligned(ADDRESS));
            }
            vec![tuple]
        }
        _ => return Err(EncodeError::WrongKind(ADDRESS)),
    };
    let mut plain = inst.clone();
    plain.operands[ADDRESS] = tuples[0].dword(0).into();
    mark_ray(target, &mut plain, u8::MAX);
    let plain = super::encode::general(target, &plain)?;

    let (places, added_dwords) = scattering(target);
    let later = &tuples[1..];
    let word = plain.word() | added_dwords.put(later.len().div_ceil(4) as u32);
    let mut encoded = Encoded::new(word, plain.bytes().len(), None);
    for (&at, tuple) in places.iter().zip(later) {
        encoded.set_byte(at, tuple.index() as u8);
    }
    Ok(encoded)
}

/// Completes an instruction that was decoded with one register for its address, and gives how
/// many bytes that adds.
pub(super) fn read_address(
    target: Target,
    inst: &mut Inst,
    bytes: &[u8; MAX_BYTES],
) -> Result<usize, DecodeError> {
    let reserved = DecodeError::Reserved(inst.opcode);
    mark_ray(target, inst, 0);
    let first = inst.operands[ADDRESS].reg().ok_or(reserved)?;
    let (places, added_dwords) = scattering(target);
    let added = 4 * added_dwords.get(bytes[0].into()) as usize;
    let widths = inst.image_address_tuples(target);
    let is_scattered = added > 0 || target.has_long_vector_memory();
    if added > 0 && widths.len() > added + 1 {
        return Err(reserved);
    }
    inst.operands[ADDRESS] = if is_scattered && widths.len() > 1 {
        let later = places.iter().map(|&at| u16::from(bytes[at]));
        let indices = [first.index()].into_iter().chain(later);
        let tuples = indices.zip(widths).map(|(index, dwords)| Reg::vgpr(index, dwords));
        Operand::Scattered(VgprList::from_tuples(tuples).ok_or(reserved)?)
    } else {
        let tuple = Reg::new(first.first, inst.image_address_dwords(target));
        VgprList::from_tuples([tuple]).ok_or(reserved)?;
        tuple.into()
    };
    Ok(added)
}

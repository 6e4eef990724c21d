//! A scaled matrix product: an instruction that loads the two scales, and the plain product.

use super::bits::{Bits, NONE, bit};
use super::{EncodeError, Encoded};
use crate::{Extras, Flags, Inst, Modifiers, Opcode, Opcode::*, Target};

const PRODUCT: u32 = 64;

/// Each scaled product, and its prefix.
const PREFIXES: [(Opcode, Opcode); 6] = [
    (v_mfma_scale_f32_16x16x128_f8f6f4, v_mfma_ld_scale_b32),
    (v_mfma_scale_f32_32x32x64_f8f6f4, v_mfma_ld_scale_b32),
    (v_wmma_scale_f32_16x16x128_f8f6f4, v_wmma_ld_scale_paired_b32),
    (v_wmma_scale_f32_32x16x128_f4, v_wmma_ld_scale_paired_b32),
    (v_wmma_scale16_f32_16x16x128_f8f6f4, v_wmma_ld_scale16_paired_b64),
    (v_wmma_scale16_f32_32x16x128_f4, v_wmma_ld_scale16_paired_b64),
];

/// Where the two differ from the same instructions alone: a bit that the prefix of an MFMA loses,
/// and one that the MFMA gains where `abid` would be.
fn joints(is_mfma: bool) -> (Bits, Bits) {
    if is_mfma { (bit(14), bit(75)) } else { (NONE, NONE) }
}

pub(super) fn encode(target: Target, inst: &Inst, plain: Opcode) -> Result<Encoded, EncodeError> {
    super::encode::shape_of(target, inst)?;
    let known = PREFIXES.iter().find(|&&(scaled, _)| scaled == inst.opcode);
    let &(_, prefix) = known.ok_or(EncodeError::NotOnTarget)?;
    let Modifiers { op_sel, op_sel_hi, extras, .. } = inst.modifiers;
    let (factors, scales) = inst.operands.split_at(4);
    let prefix = Inst {
        modifiers: Modifiers { op_sel, op_sel_hi, extras, ..Modifiers::default() },
        ..Inst::new(prefix, scales.iter().copied())
    };
    let product = Inst {
        modifiers: Modifiers {
            op_sel: 0,
            op_sel_hi: 0,
            extras: Extras::default(),
            ..inst.modifiers
        },
        ..Inst::new(plain, factors.iter().copied())
    };
    let product = super::encode::single(target, &product)?;
    let prefix = super::encode::single(target, &prefix).map_err(|error| match error {
        EncodeError::WrongKind(index) | EncodeError::WrongWidth(index) => {
            EncodeError::WrongKind(factors.len() + index)
        }
        other => other,
    })?;
    let (lost, gained) = joints(plain.is(Flags::MFMA));
    let word = lost.replace(prefix.word(), 0) | product.word() << PRODUCT | gained.put(1);
    Ok(Encoded::new(word, 16, None))
}

pub(super) fn is_prefix(opcode: Opcode) -> bool {
    matches!(
        opcode,
        v_mfma_ld_scale_b32 | v_wmma_ld_scale_paired_b32 | v_wmma_ld_scale16_paired_b64
    )
}

/// The scaled product that starts with this prefix, if a product follows it.
pub(super) fn decode(target: Target, prefix: &Inst, word: u128) -> Option<Inst> {
    let is_mfma = prefix.opcode == v_mfma_ld_scale_b32;
    let (lost, gained) = joints(is_mfma);
    let product = (gained.replace(word, 0) >> PRODUCT) as u64;
    let (mut inst, 8) = super::decode::single(target, product.into()).ok()? else { return None };
    let fits = |&&(scaled, its_prefix): &&(Opcode, Opcode)| {
        its_prefix == prefix.opcode && scaled.unscaled() == Some(inst.opcode)
    };
    inst.opcode = PREFIXES.iter().find(fits).filter(|_| lost.get(word) == 0)?.0;
    inst.operands.extend(prefix.operands.iter().copied());
    inst.modifiers.extras = prefix.modifiers.extras;
    if is_mfma {
        inst.modifiers.op_sel = prefix.modifiers.op_sel;
        inst.modifiers.op_sel_hi = prefix.modifiers.op_sel_hi & 3;
    }
    Some(inst)
}

//! A scaled matrix product: a prefix that loads the two scales, and the plain product.

use super::bits::Bits;
use super::{DecodeError, EncodeError, Encoded};
use crate::{Inst, Modifiers, Opcode, Reg, Target};

const MARK: u32 = 0xd3ac_0000;
const SCALES: [Bits; 2] = [Bits(32, 9), Bits(41, 9)];
/// The low and the high bits of the numbers of the scales' bytes.
const OP_SEL: Bits = Bits(11, 2);
const OP_SEL_HI: Bits = Bits(59, 2);
const PRODUCT: u32 = 64;
/// Set in the product, where `abid` would be.
const IS_SCALED: Bits = Bits(75, 1);

const OPCODES: [Opcode; 2] =
    [Opcode::v_mfma_scale_f32_16x16x128_f8f6f4, Opcode::v_mfma_scale_f32_32x32x64_f8f6f4];

pub(super) fn is_scaled(target: Target, word: u32) -> bool {
    word >> 16 == MARK >> 16 && target.forms(OPCODES[0]).is_some()
}

pub(super) fn encode(target: Target, inst: &Inst, plain: Opcode) -> Result<Encoded, EncodeError> {
    super::encode::shape_of(target, inst)?;
    let Modifiers { op_sel, op_sel_hi, .. } = inst.modifiers;
    if (op_sel | op_sel_hi) > 3 {
        return Err(EncodeError::Modifier);
    }
    let product = Inst {
        modifiers: Modifiers { op_sel: 0, op_sel_hi: 0, ..inst.modifiers },
        ..Inst::new(plain, inst.operands[..4].iter().copied())
    };
    let mut word = u128::from(MARK)
        | OP_SEL.put(op_sel.into())
        | OP_SEL_HI.put(op_sel_hi.into())
        | super::encode::single(target, &product)?.word() << PRODUCT
        | IS_SCALED.put(1);
    for (index, bits) in (4..).zip(SCALES) {
        let scale = inst.operands[index].reg().filter(|reg| reg.is_vgpr() && reg.dwords == 1);
        word |= bits.put(scale.ok_or(EncodeError::WrongKind(index))?.first.into());
    }
    Ok(Encoded::new(word, 16, None))
}

pub(super) fn decode(target: Target, word: u128) -> Result<(Inst, usize), DecodeError> {
    let unknown = DecodeError::UnknownInstruction(word as u32);
    let product = ((word & !IS_SCALED.put(1)) >> PRODUCT) as u64;
    let Ok((mut inst, 8)) = super::decode::single(target, product.into()) else {
        return Err(unknown);
    };
    inst.opcode =
        OPCODES.into_iter().find(|it| it.unscaled() == Some(inst.opcode)).ok_or(unknown)?;
    for bits in SCALES {
        let index = bits.get(word).checked_sub(256).ok_or(DecodeError::Reserved(inst.opcode))?;
        inst.operands.push(Reg::vgpr(index as u16, 1).into());
    }
    inst.modifiers.op_sel = OP_SEL.get(word) as u8;
    inst.modifiers.op_sel_hi = OP_SEL_HI.get(word) as u8;
    Ok((inst, 16))
}

//! A short way for most instructions: arithmetic with no modifiers, on numbered registers, `vcc`,
//! `exec` and constants. All else, and whatever is wrong, is left to the general encoder, with
//! which debug builds compare every answer.

use super::Encoded;
use super::codes::LITERAL_CODE;
use super::layout::{Shape, Storage};
use super::restrictions::{check_vector_sources, operand_applies};
use crate::constant::{inline_code, literal_for};
use crate::target::Features;
use crate::{Accepts, Encoding, Format, Inst, Operand, OperandInfo, Reg, Target};

pub(super) fn encode(target: Target, inst: &Inst) -> Option<Encoded> {
    let shape = Shape::new(target, inst.opcode, inst.encoding)?;
    // Each arm gets a copy in which the places of the operands are constants.
    macro_rules! by_shape {
        ($($format:ident $encoding:ident),*) => {
            match (shape.format, shape.encoding) {
                $((Format::$format, Encoding::$encoding) => {
                    write(shape.known_as(Format::$format, Encoding::$encoding), inst)
                })*
                _ => None,
            }
        };
    }
    by_shape!(Vop1 Base, Vop2 Base, Vopc Base, Vop3 Base, Vop3 E64, Sop1 Base, Sop2 Base, Sopc Base, Sopp Base)
}

#[inline(always)]
fn write(shape: Shape, inst: &Inst) -> Option<Encoded> {
    let target = shape.target;
    let operands = inst.opcode.info().operands;
    if !shape.forms.has(shape.encoding)
        || shape.forms.half_mask() != 0
        || inst.operands.len() != operands.len()
        || !inst.modifiers.is_none()
    {
        return None;
    }
    let (word, len) = shape.opcode_bits();
    let mut word = word as u64;
    let mut literal = None;
    let mut has_scalars = false;
    for (index, (&operand, info)) in inst.operands.iter().zip(operands).enumerate() {
        let code = match operand {
            Operand::Reg(reg) if reg.dwords != target.operand_dwords(inst.opcode, info) => None,
            Operand::Reg(reg) => register_code(target, reg, info),
            Operand::Const(bits) if info.accepts == Accepts::IMMEDIATE => bits.try_into().ok(),
            Operand::Const(bits) if info.accepts.contains(Accepts::INLINE) => {
                inline_code(bits, info.ty).or_else(|| {
                    let value = literal_for(bits, info.ty)?;
                    let fits = info.accepts.contains(Accepts::LITERAL)
                        && shape.has_room_for_literal()
                        && *literal.get_or_insert(value) == value;
                    fits.then_some(LITERAL_CODE)
                })
            }
            _ => None,
        };
        let code = code.filter(|_| operand_applies(shape, inst, index))?;
        let (bits, code) = match (shape.storage(info.field), operand) {
            (Storage::Code { bits, .. }, _) | (Storage::Immediate(bits), Operand::Const(_)) => {
                (bits, code)
            }
            (Storage::Vector { bits, .. }, _) => (bits, code.checked_sub(Reg::FIRST_VGPR.into())?),
            (Storage::Mask { bits, .. }, Operand::Reg(reg)) if reg == target.vcc() => (bits, 0),
            _ => return None,
        };
        if code > bits.max() {
            return None;
        }
        word |= u64::from(code) << bits.0;
        has_scalars |= !operand.reg().is_some_and(Reg::is_vgpr);
    }
    if has_scalars && shape.format.is_valu() {
        check_vector_sources(shape, inst, literal.is_some()).ok()?;
    }
    Some(Encoded::new(word.into(), len, literal))
}

/// These registers have their flat number as their code.
#[inline(always)]
fn register_code(target: Target, reg: Reg, info: &OperandInfo) -> Option<u32> {
    let is_aligned = reg.dwords == 1 || reg.first.is_multiple_of(2);
    let is_plain = if reg.is_vector() {
        info.accepts.contains(Accepts::VGPR)
            && reg.range().end <= Reg::FIRST_AGPR.into()
            && (is_aligned || !target.has(Features::ALIGNED_VGPR_TUPLES))
    } else {
        let exists = reg.range().end <= target.limits().addressable_sgprs as usize
            || reg == target.vcc()
            || reg == target.exec();
        info.accepts.contains(Accepts::SCALAR) && reg.dwords <= 2 && is_aligned && exists
    };
    is_plain.then_some(reg.first.into())
}

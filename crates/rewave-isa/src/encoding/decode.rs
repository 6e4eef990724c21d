//! Bytes to an instruction.

use super::bits::{Bits, NONE};
use super::codes::{
    DPP_CODE, LITERAL_CODE, NO_ADDRESS_CODE, SDWA_CODE, WIDE_LITERAL_CODE, off_code,
    scalar_register, vector_dwords,
};
use super::frame::{FLAT_WITH_SADDR, e64_numbers, format_of, frame, stray_bit};
use super::layout::{self, Shape, Storage};
use super::{DecodeError, modifiers};
use crate::constant::{
    inline_value, is_inline_constant, literal_value, needs_wide_literal, truncate,
};
use crate::target::Features;
use crate::{Accepts, Encoding, Format, Inst, Operand, OperandInfo, Reg, Target};

/// For an instruction that is neither dual nor scaled. Gives its length too.
pub(super) fn single(target: Target, word: u128) -> Result<(Inst, usize), DecodeError> {
    let shape = identify(target, word).ok_or(DecodeError::UnknownInstruction(word as u32))?;
    with_shape(shape, word)
}

#[inline]
pub(super) fn with_shape(shape: Shape, word: u128) -> Result<(Inst, usize), DecodeError> {
    let Shape { target, opcode, encoding, .. } = shape;
    let (info, (_, len)) = (opcode.info(), shape.opcode_bits());
    let reserved = DecodeError::Reserved(opcode);
    let mut modifiers = modifiers::unpack(word, shape.modifier_pieces()).ok_or(reserved)?;
    if info.format == Format::Smem
        && target.flags_scalar_offsets()
        && info.operands.len() >= 2
        && layout::SMEM_HAS_CONSTANT.get(word) == 0
    {
        (modifiers.offset, modifiers.no_offset) = (0, true);
    }
    let mut inst = Inst { opcode, encoding, operands: Default::default(), modifiers };
    inst.modifiers.op_sel_hi |= inst.idle_op_sel_hi(target);
    let mut reader = Reader { shape, word, literal: (word >> (8 * len)) as u64, literal_len: 0 };
    for (index, operand) in info.operands.iter().enumerate() {
        let mut decoded = reader.operand(&inst, operand).ok_or(reserved)?;
        let half = shape.halves_in_operands() & info.op_sel_of(index);
        if let Operand::Reg(reg) = &mut decoded
            && half != 0
            && reg.is_vgpr()
            && reg.index() >= 128
        {
            reg.first -= 128;
            inst.modifiers.op_sel |= half;
        }
        inst.operands.push(decoded);
    }
    Ok((inst, len + reader.literal_len))
}

fn identify(target: Target, word: u128) -> Option<Shape> {
    let family = target.family();
    let mut format = format_of(family, word as u32)?;
    let (stray, weight) = stray_bit(target, format);
    let mut number = frame(family, format).1.get(word) | stray.get(word) << weight;
    let may_have_saddr = format == Format::Flat && target.has(Features::SCALED_OFFSETS);
    if may_have_saddr && Bits(0, 7).get(word) != off_code(target) {
        number += FLAT_WITH_SADDR;
    }
    let first_source =
        Bits(if matches!(format, Format::Vop3 | Format::Vop3p) { 32 } else { 0 }, 9).get(word);
    let mut encoding = match (format, first_source) {
        (Format::Vop3 | Format::Vop3p, DPP_CODE) if target.has_long_dpp() => Encoding::E64Dpp,
        (Format::Vop1 | Format::Vop2 | Format::Vopc, SDWA_CODE) => Encoding::Sdwa,
        (Format::Vop1 | Format::Vop2 | Format::Vopc, DPP_CODE) => Encoding::Dpp,
        _ => Encoding::Base,
    };
    let is_vop3 = format == Format::Vop3;
    if is_vop3
        && let Some((short, numbers)) =
            e64_numbers(family).into_iter().find(|(_, numbers)| numbers.contains(&number))
    {
        (format, number) = (short, number - numbers.start);
    }
    let opcode = target.numbering().opcode(format, number)?;
    if is_vop3 && opcode.format() != Format::Vop3 && encoding == Encoding::Base {
        encoding = Encoding::E64;
    }
    Shape::new(target, opcode, encoding).filter(|shape| shape.forms.has(encoding))
}

struct Reader {
    shape: Shape,
    word: u128,
    /// What follows the instruction proper.
    literal: u64,
    /// How many bytes of that an operand has read.
    literal_len: usize,
}

impl Reader {
    fn operand(&mut self, inst: &Inst, operand: &OperandInfo) -> Option<Operand> {
        let word = self.word;
        let shape = self.shape;
        let target = self.shape.target;
        let dwords = inst.operand_dwords(target, operand);
        let operand = &OperandInfo { dwords, accepts: shape.accepts(operand), ..*operand };
        let scalar = |code| scalar_register(target, code, operand.dwords).map(Operand::Reg);
        let decoded = match shape.storage(operand.field) {
            Storage::Exec(_) => Some(target.exec().into()),
            Storage::Code { bits, agpr } => match bits.get(word) {
                code @ 256.. => self.vector(code - 256, agpr, operand, operand.dwords),
                code => self.source(code, operand),
            },
            Storage::Vector { bits, .. } if operand.accepts == Accepts::SCALAR => {
                scalar(bits.get(word))
            }
            Storage::Vector { bits, agpr } => {
                let dwords = if shape.format.is_vmem() {
                    vector_dwords(
                        target,
                        inst,
                        operand,
                        shape.saddr().get(word) != off_code(target),
                    )
                } else {
                    operand.dwords
                };
                self.vector(bits.get(word), agpr, operand, dwords)
            }
            Storage::OptionalVector { bits, present } => {
                self.vector(bits.get(word), NONE, operand, present.get(word) as u8)
            }
            Storage::Sdwa { bits, scalar } if scalar.get(word) != 0 => {
                self.source(bits.get(word), operand)
            }
            Storage::Sdwa { bits, .. } => {
                self.vector(bits.get(word), NONE, operand, operand.dwords)
            }
            Storage::Mask { bits, other } if other.get(word) != 0 => scalar(bits.get(word)),
            Storage::Mask { .. } => Some(target.vcc().into()),
            Storage::Tuple { bits, shift } => scalar(bits.get(word) << shift),
            Storage::OptionalScalar(bits) if bits.get(word) == off_code(target) => {
                Some(Operand::Off)
            }
            Storage::OptionalScalar(bits)
                if bits.get(word) == NO_ADDRESS_CODE && shape.marks_absent_address() =>
            {
                Some(Operand::Off)
            }
            Storage::OptionalScalar(bits) => scalar(bits.get(word)),
            Storage::SmemOffset if layout::SMEM_HAS_REGISTER.get(word) != 0 => {
                scalar(layout::SMEM_REGISTER.get(word))
            }
            Storage::SmemOffset if inst.modifiers.no_offset => {
                scalar(layout::SMEM_LONE_REGISTER.get(word))
            }
            Storage::SmemOffset => Some(Operand::Off),
            Storage::Immediate(bits) => Some(Operand::Const(bits.get(word).into())),
            Storage::Attribute => {
                let attribute = 4 * layout::ATTRIBUTE.get(word) + layout::CHANNEL.get(word);
                Some(Operand::Const(attribute.into()))
            }
            Storage::Literal if operand.ty.bits() == 64 => Some(self.wide_literal()),
            Storage::Literal => {
                self.literal_len = 4;
                Some(Operand::Const(literal_value(self.literal as u32, operand.ty)))
            }
        }?;
        operand.accepts.admits(decoded).then_some(decoded)
    }

    fn vector(&self, index: u32, agpr: Bits, operand: &OperandInfo, dwords: u8) -> Option<Operand> {
        if dwords == 0 {
            return Some(Operand::Off);
        }
        let is_agpr = operand.accepts.contains(Accepts::AGPR)
            && (!operand.accepts.contains(Accepts::VGPR) || agpr.get(self.word) != 0);
        let reg =
            if is_agpr { Reg::agpr(index as u16, dwords) } else { Reg::vgpr(index as u16, dwords) };
        // A tuple may run on into the next bank.
        let fits = index + u32::from(dwords) <= 256 || self.shape.target.has(Features::VGPR_BANKS);
        fits.then_some(reg.into())
    }

    fn wide_literal(&mut self) -> Operand {
        self.literal_len = 8;
        Operand::WideLiteral(self.literal)
    }

    fn source(&mut self, code: u32, operand: &OperandInfo) -> Option<Operand> {
        let has_wide_literals = self.shape.target.has(Features::WIDE_LITERALS);
        if code == WIDE_LITERAL_CODE && has_wide_literals {
            return self.shape.has_room_for_wide_literal(operand.ty).then(|| self.wide_literal());
        }
        if code != LITERAL_CODE {
            let constant =
                if code < 128 { None } else { inline_value(code, operand.ty).map(Operand::Const) };
            return constant.or_else(|| {
                scalar_register(self.shape.target, code, operand.dwords).map(Operand::Reg)
            });
        }
        self.literal_len = self.literal_len.max(4);
        let literal = truncate(self.literal, operand.ty.bits()) as u32;
        let bits = literal_value(literal, operand.ty);
        let has_other_form = is_inline_constant(bits, operand.ty)
            || has_wide_literals && needs_wide_literal(bits, operand.ty);
        self.shape.has_room_for_literal().then_some(if has_other_form {
            Operand::Literal(literal)
        } else {
            Operand::Const(bits)
        })
    }
}

//! Bytes to an instruction.

use super::bits::Bits;
use super::codes::{
    DPP_CODE, LITERAL_CODE, NO_ADDRESS_CODE, SDWA_CODE, off_code, scalar_register, vector_dwords,
};
use super::layout::{self, Shape, Storage};
use super::{DecodeError, modifiers};
use crate::constant::{inline_value, is_inline_constant, literal_value, truncate};
use crate::{Accepts, Encoding, Format, Inst, Operand, OperandInfo, Reg, Target};

/// For an instruction that is neither dual nor scaled. Gives its length too.
pub(super) fn single(target: Target, word: u128) -> Result<(Inst, usize), DecodeError> {
    let shape = identify(target, word).ok_or(DecodeError::UnknownInstruction(word as u32))?;
    let Shape { opcode, encoding, .. } = shape;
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
    let mut reader =
        Reader { shape, word, literal: (word >> (8 * len)) as u32, has_literal: false };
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
    Ok((inst, len + 4 * usize::from(reader.has_literal)))
}

fn identify(target: Target, word: u128) -> Option<Shape> {
    let family = target.family();
    let mut format = layout::format_of(family, word as u32)?;
    let mut number = layout::frame(family, format).1.get(word);
    let first_source =
        Bits(if matches!(format, Format::Vop3 | Format::Vop3p) { 32 } else { 0 }, 9).get(word);
    let mut encoding = match (format, first_source) {
        (Format::Vop3 | Format::Vop3p, DPP_CODE) => Encoding::E64Dpp,
        (Format::Vop1 | Format::Vop2 | Format::Vopc, SDWA_CODE) => Encoding::Sdwa,
        (Format::Vop1 | Format::Vop2 | Format::Vopc, DPP_CODE) => Encoding::Dpp,
        _ => Encoding::Base,
    };
    let is_vop3 = format == Format::Vop3;
    if is_vop3
        && let Some((short, numbers)) =
            layout::e64_numbers(family).into_iter().find(|(_, numbers)| numbers.contains(&number))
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
    /// The dword after the instruction proper.
    literal: u32,
    has_literal: bool,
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
                self.vector(bits.get(word), layout::NONE, operand, present.get(word) as u8)
            }
            Storage::Sdwa { bits, scalar } if scalar.get(word) != 0 => {
                self.source(bits.get(word), operand)
            }
            Storage::Sdwa { bits, .. } => {
                self.vector(bits.get(word), layout::NONE, operand, operand.dwords)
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
            Storage::Literal => {
                self.has_literal = true;
                Some(Operand::Const(literal_value(self.literal, operand.ty)))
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
        (index + u32::from(dwords) <= 256).then_some(reg.into())
    }

    fn source(&mut self, code: u32, operand: &OperandInfo) -> Option<Operand> {
        if code != LITERAL_CODE {
            let constant =
                if code < 128 { None } else { inline_value(code, operand.ty).map(Operand::Const) };
            return constant.or_else(|| {
                scalar_register(self.shape.target, code, operand.dwords).map(Operand::Reg)
            });
        }
        self.has_literal = true;
        let literal = truncate(self.literal.into(), operand.ty.bits()) as u32;
        let bits = literal_value(literal, operand.ty);
        let is_canonical = !is_inline_constant(bits, operand.ty);
        self.shape.has_room_for_literal().then_some(if is_canonical {
            Operand::Const(bits)
        } else {
            Operand::Literal(literal)
        })
    }
}

//! Bytes to an instruction.

use std::fmt;

use super::layout::{self, Bits, Place};
use super::{
    DPP_CODE, LITERAL_CODE, OFF_CODE, SDWA_CODE, modifiers, scalar_register, vector_dwords,
};
use crate::constant::{inline_value, is_inline_constant, literal_value, truncate};
use crate::{
    Accepts, Encoding, Field, Format, Forms, Inst, Opcode, Operand, OperandInfo, Reg, Target,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    Truncated,
    /// With the instruction's first dword.
    UnknownInstruction(u32),
    /// An operand or modifier has a value that means nothing.
    Reserved(Opcode),
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            DecodeError::Truncated => f.write_str("the code ends inside an instruction"),
            DecodeError::UnknownInstruction(word) => write!(f, "unknown instruction {word:#010x}"),
            DecodeError::Reserved(opcode) => {
                write!(f, "`{opcode}` has a reserved value in one of its fields")
            }
        }
    }
}

impl std::error::Error for DecodeError {}

/// Decodes the instruction at the start of `bytes`, and gives its length.
pub fn decode(target: Target, bytes: &[u8]) -> Result<(Inst, usize), DecodeError> {
    let dword = |at: usize| {
        bytes.get(at..).and_then(<[u8]>::first_chunk).map(|chunk| u32::from_le_bytes(*chunk))
    };
    let first = dword(0).ok_or(DecodeError::Truncated)?;
    let (opcode, encoding) =
        identify(target, first).ok_or(DecodeError::UnknownInstruction(first))?;
    let info = opcode.info();
    let len = if encoding == Encoding::Base { layout::frame(info.format).2 } else { 8 };
    let word = u64::from(first) | u64::from(dword(4).unwrap_or(0)) << 32;

    let reserved = DecodeError::Reserved(opcode);
    let mut modifiers =
        modifiers::unpack(word, layout::modifier_pieces(info, encoding)).ok_or(reserved)?;
    if info.format == Format::Smem
        && info.operands.len() >= 2
        && layout::SMEM_HAS_CONSTANT.get(word) == 0
    {
        (modifiers.offset, modifiers.no_offset) = (0, true);
    }
    let mut inst = Inst { opcode, encoding, operands: Default::default(), modifiers };
    inst.modifiers.op_sel_hi |= inst.idle_op_sel_hi(target);
    let mut reader = Reader { word, has_room_for_literal: len == 4, has_literal: false };
    for operand in info.operands {
        let decoded = reader.operand(&inst, operand).ok_or(reserved)?;
        inst.operands.push(decoded);
    }
    let len = if reader.has_literal { 8 } else { len };
    if bytes.len() < len { Err(DecodeError::Truncated) } else { Ok((inst, len)) }
}

fn identify(target: Target, word: u32) -> Option<(Opcode, Encoding)> {
    let mut format = layout::format_of(word)?;
    let mut number = layout::frame(format).1.get(word.into());
    let mut encoding = Encoding::Base;
    match format {
        Format::Vop3 => {
            if let Some((short, numbers)) =
                layout::E64_NUMBERS.iter().find(|(_, numbers)| numbers.contains(&number))
            {
                (format, number, encoding) = (*short, number - numbers.start, Encoding::E64);
            }
        }
        Format::Vop1 | Format::Vop2 | Format::Vopc if word & 0x1ff == SDWA_CODE => {
            encoding = Encoding::Sdwa
        }
        Format::Vop1 | Format::Vop2 | Format::Vopc if word & 0x1ff == DPP_CODE => {
            encoding = Encoding::Dpp
        }
        _ => {}
    }
    let opcode = target.numbering().opcode(format, number)?;
    target.forms(opcode)?.contains(Forms::of(encoding)).then_some((opcode, encoding))
}

struct Reader {
    word: u64,
    has_room_for_literal: bool,
    has_literal: bool,
}

impl Reader {
    fn operand(&mut self, inst: &Inst, operand: &OperandInfo) -> Option<Operand> {
        let word = self.word;
        let scalar = |code| scalar_register(code, operand.dwords).map(Operand::Reg);
        let info = inst.opcode.info();
        let decoded = match layout::place(info, inst.encoding, operand.field) {
            Place::Code { bits, agpr } => match bits.get(word) {
                code @ 256.. => self.vector(code - 256, agpr, operand, operand.dwords),
                code => self.source(code, operand),
            },
            Place::Vector { bits, .. } if operand.accepts == Accepts::SCALAR => {
                scalar(bits.get(word))
            }
            Place::Vector { bits, agpr } => {
                let has_saddr = matches!(layout::place(info, inst.encoding, Field::Saddr), Place::Saddr(bits) if bits.get(word) != OFF_CODE);
                self.vector(bits.get(word), agpr, operand, vector_dwords(inst, operand, has_saddr))
            }
            Place::OptionalVector { bits, present } => {
                self.vector(bits.get(word), layout::NONE, operand, present.get(word) as u8)
            }
            Place::Sdwa { bits, scalar } if scalar.get(word) != 0 => {
                self.source(bits.get(word), operand)
            }
            Place::Sdwa { bits, .. } => {
                self.vector(bits.get(word), layout::NONE, operand, operand.dwords)
            }
            Place::Mask { bits, other } if other.get(word) != 0 => scalar(bits.get(word)),
            Place::Mask { .. } => Some(Reg::VCC.into()),
            Place::Tuple { bits, shift } => scalar(bits.get(word) << shift),
            Place::Saddr(bits) if bits.get(word) == OFF_CODE => Some(Operand::Off),
            Place::Saddr(bits) => scalar(bits.get(word)),
            Place::SmemOffset if layout::SMEM_HAS_REGISTER.get(word) != 0 => {
                scalar(layout::SMEM_REGISTER.get(word))
            }
            Place::SmemOffset if inst.modifiers.no_offset => {
                scalar(layout::SMEM_LONE_REGISTER.get(word))
            }
            Place::SmemOffset => Some(Operand::Off),
            Place::Immediate(bits) => Some(Operand::Const(bits.get(word).into())),
            Place::Literal => {
                self.has_literal = true;
                Some(Operand::Const(literal_value((word >> 32) as u32, operand.ty)))
            }
        }?;
        operand.accepts.admits(decoded).then_some(decoded)
    }

    fn vector(&self, index: u32, agpr: Bits, operand: &OperandInfo, dwords: u8) -> Option<Operand> {
        if dwords == 0 {
            return Some(Operand::Off);
        }
        let is_agpr = operand.accepts == Accepts::AGPR
            || operand.accepts.contains(Accepts::AGPR) && agpr.get(self.word) != 0;
        let reg =
            if is_agpr { Reg::agpr(index as u16, dwords) } else { Reg::vgpr(index as u16, dwords) };
        (index + u32::from(dwords) <= 256).then_some(reg.into())
    }

    fn source(&mut self, code: u32, operand: &OperandInfo) -> Option<Operand> {
        if code != LITERAL_CODE {
            let constant =
                if code < 128 { None } else { inline_value(code, operand.ty).map(Operand::Const) };
            return constant.or_else(|| scalar_register(code, operand.dwords).map(Operand::Reg));
        }
        self.has_literal = true;
        let literal = truncate(self.word >> 32, operand.ty.bits()) as u32;
        let bits = literal_value(literal, operand.ty);
        let is_canonical = !is_inline_constant(bits, operand.ty);
        self.has_room_for_literal.then_some(if is_canonical {
            Operand::Const(bits)
        } else {
            Operand::Literal(literal)
        })
    }
}

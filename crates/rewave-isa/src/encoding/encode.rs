//! An instruction to bytes, refusing whatever the hardware would not run as meant.

use super::bits::Bits;
use super::codes::{
    LITERAL_CODE, NO_ADDRESS_CODE, WIDE_LITERAL_CODE, has_saddr, off_code, scalar_code,
    vector_dwords,
};
use super::encoded::Literal;
use super::layout::{self, Shape, Storage};
use super::restrictions::{check_vector_sources, modifiers_apply, operand_applies};
use super::template::Template;
use super::{EncodeError, Encoded, modifiers};
use crate::constant::{inline_code, literal_for, narrow};
use crate::target::Features;
use crate::{Accepts, Encoding, Field, Flags, Format, Inst, Operand, OperandInfo, Reg, Target};

/// For an instruction that is neither dual nor scaled.
#[inline]
pub(super) fn single(target: Target, inst: &Inst) -> Result<Encoded, EncodeError> {
    let quick = Template::of(target, inst).and_then(|template| template.encode(inst));
    let Some(encoded) = quick else { return general(target, inst) };
    debug_assert_eq!(Ok(encoded), general(target, inst), "{inst:?}");
    Ok(encoded)
}

/// The shape of an instruction that exists on the target, and has as many operands as it should.
#[inline]
pub(super) fn shape_of(target: Target, inst: &Inst) -> Result<Shape, EncodeError> {
    let shape = Shape::new(target, inst.opcode, inst.encoding).ok_or(EncodeError::NotOnTarget)?;
    if !shape.forms.has(inst.encoding) {
        return Err(EncodeError::NoSuchEncoding);
    }
    let expected = inst.opcode.info().operands.len();
    if inst.operands.len() != expected {
        return Err(EncodeError::OperandCount { expected });
    }
    Ok(shape)
}

pub(super) fn general(target: Target, inst: &Inst) -> Result<Encoded, EncodeError> {
    with_shape(shape_of(target, inst)?, inst)
}

pub(super) fn with_shape(shape: Shape, inst: &Inst) -> Result<Encoded, EncodeError> {
    let info = inst.opcode.info();
    let (word, len) = shape.opcode_bits();
    let word = word | modifier_bits(shape, inst)?;
    let mut writer = Writer::new(shape, inst, word);
    for (index, operand) in info.operands.iter().enumerate() {
        writer.operand(index, operand)?;
    }
    if info.format.is_valu() {
        check_vector_sources(shape, inst, writer.literal.is_some())?;
    }
    Ok(Encoded::new(writer.word, len, writer.literal))
}

pub(super) fn modifier_bits(shape: Shape, inst: &Inst) -> Result<u128, EncodeError> {
    let info = inst.opcode.info();
    let mut wanted = inst.modifiers;
    wanted.op_sel_hi |= inst.idle_op_sel_hi(shape.target);
    wanted.op_sel &= !shape.halves_in_operands();
    let needs_modifiers = inst.encoding == Encoding::Sdwa || inst.opcode.is(Flags::GWS);
    if !needs_modifiers && wanted.is_none() {
        return Ok(0);
    }
    let pieces = shape.modifier_pieces();
    let word = modifiers::pack(&wanted, pieces);
    let mut kept = modifiers::unpack(word, pieces).ok_or(EncodeError::Modifier)?;
    kept.op_sel_hi |= inst.idle_op_sel_hi(shape.target);
    kept.no_offset = wanted.no_offset && info.format == Format::Smem && wanted.offset == 0;
    if kept.offset != wanted.offset {
        return Err(EncodeError::OffsetOutOfRange);
    }
    if kept != wanted || !modifiers_apply(shape, inst) {
        return Err(EncodeError::Modifier);
    }
    Ok(word)
}

pub(super) struct Writer<'a> {
    target: Target,
    shape: Shape,
    inst: &'a Inst,
    pub(super) word: u128,
    /// The bits that choose between VGPRs and AGPRs and that an operand has already decided.
    file_bits: u128,
    pub(super) literal: Option<Literal>,
}

impl<'a> Writer<'a> {
    #[inline]
    pub(super) fn new(shape: Shape, inst: &'a Inst, word: u128) -> Self {
        Writer { target: shape.target, shape, inst, word, file_bits: 0, literal: None }
    }

    pub(super) fn operand(&mut self, index: usize, info: &OperandInfo) -> Result<(), EncodeError> {
        let inst = self.inst;
        let operand = inst.operands[index];
        let wrong_kind = EncodeError::WrongKind(index);
        if !self.shape.accepts(info).admits(operand) || !operand_applies(self.shape, inst, index) {
            return Err(wrong_kind);
        }
        let mut dwords = inst.operand_dwords(self.target, info);
        if inst.opcode.format().is_vmem() {
            dwords =
                vector_dwords(self.target, inst, &OperandInfo { dwords, ..*info }, has_saddr(inst));
        }
        let place = self.shape.storage(info.field);
        self.word |= match (operand, place) {
            (Operand::Reg(reg), _) if reg.dwords != dwords => {
                return Err(EncodeError::WrongWidth(index));
            }
            (Operand::Reg(reg), _) if reg.is_vector() => self.vector(index, reg, info, place)?,
            (Operand::Reg(reg), _) => self.scalar(index, reg, info, place)?,
            (Operand::Const(bits), Storage::Immediate(field)) => {
                let value = narrow(bits, field.1.max(16).into())
                    .map(|bits| bits as u32)
                    .filter(|&value| value <= field.max());
                field.put(value.ok_or(EncodeError::ConstantTooWide(index))?)
            }
            (Operand::Const(bits), Storage::Attribute) => {
                let bits = u8::try_from(bits).map_err(|_| EncodeError::ConstantTooWide(index))?;
                layout::ATTRIBUTE.put(u32::from(bits / 4)) | layout::CHANNEL.put(bits.into())
            }
            (Operand::WideLiteral(bits), Storage::Literal | Storage::Code { .. }) => {
                let literal = Literal::Wide(bits);
                let has_room = self.shape.has_room_for_wide_literal(info.ty);
                if !has_room || *self.literal.get_or_insert(literal) != literal {
                    return Err(EncodeError::NoRoomForLiteral(index));
                }
                if let Storage::Code { bits, .. } = place { bits.put(WIDE_LITERAL_CODE) } else { 0 }
            }
            (Operand::Const(_) | Operand::Literal(_), Storage::Literal) if info.ty.bits() < 64 => {
                self.literal(index, info).map(|_| 0)?
            }
            (Operand::Const(_) | Operand::Literal(_), Storage::Code { bits, .. }) => {
                bits.put(self.constant(index, info)?)
            }
            (Operand::Const(_) | Operand::Literal(_), Storage::Sdwa { bits, scalar }) => {
                bits.put(self.constant(index, info)?) | scalar.put(1)
            }
            (Operand::Off, Storage::OptionalScalar(bits)) if self.lacks_address() => {
                bits.put(NO_ADDRESS_CODE)
            }
            (Operand::Off, Storage::OptionalScalar(bits)) => bits.put(off_code(self.target)),
            (Operand::Off, Storage::SmemOffset) if !inst.modifiers.no_offset => {
                layout::SMEM_HAS_CONSTANT.put(1)
            }
            (Operand::Off, Storage::OptionalVector { .. }) => 0,
            (Operand::Off, _) if dwords == 0 => 0,
            (Operand::Off, _) if info.field == Field::Addr && self.lacks_address() => 0,
            _ => return Err(wrong_kind),
        };
        Ok(())
    }

    fn lacks_address(&self) -> bool {
        let address = || self.inst.opcode.info().position(Field::Addr);
        self.shape.marks_absent_address()
            && address().is_some_and(|at| self.inst.operands[at] == Operand::Off)
    }

    fn vector(
        &mut self,
        index: usize,
        reg: Reg,
        info: &OperandInfo,
        place: Storage,
    ) -> Result<u128, EncodeError> {
        let mut number = u32::from(reg.index());
        let half = self.shape.halves_in_operands() & self.inst.opcode.info().op_sel_of(index);
        let count = match half {
            _ if reg.is_agpr() => self.target.limits().addressable_agprs,
            0 => self.target.limits().addressable_vgprs,
            _ => 128,
        };
        if usize::from(reg.first) >= Reg::COUNT || number + u32::from(reg.dwords) > count {
            return Err(EncodeError::NoSuchRegister(index));
        }
        if self.inst.modifiers.op_sel & half != 0 {
            number += 128;
        }
        let is_aligned = reg.dwords > 1 || self.inst.opcode.is(Flags::GWS);
        if is_aligned && number % 2 != 0 && self.target.has(Features::ALIGNED_VGPR_TUPLES) {
            return Err(EncodeError::Misaligned(index));
        }
        let (bits, agpr) = match place {
            Storage::Code { bits, agpr } => (bits.put(256 + number), agpr),
            Storage::Vector { bits, agpr } => (bits.put(number), agpr),
            Storage::OptionalVector { bits, present } => {
                return Ok(bits.put(number) | present.put(1));
            }
            Storage::Sdwa { bits, .. } => return Ok(bits.put(number)),
            _ => return Err(EncodeError::WrongKind(index)),
        };
        if !info.accepts.contains(Accepts::VECTOR) {
            return Ok(bits);
        }
        let file = agpr.put(reg.is_agpr().into());
        if (self.word ^ file) & self.file_bits & agpr.put(1) != 0 {
            return Err(EncodeError::MixedFiles(index));
        }
        self.file_bits |= agpr.put(1);
        Ok(bits | file)
    }

    fn scalar(
        &self,
        index: usize,
        reg: Reg,
        info: &OperandInfo,
        place: Storage,
    ) -> Result<u128, EncodeError> {
        let code = scalar_code(self.target, reg).ok_or(EncodeError::NoSuchRegister(index))?;
        if code < 128
            && !reg.is_null()
            && code % u32::from(reg.dwords.min(4)).next_power_of_two() != 0
        {
            return Err(EncodeError::Misaligned(index));
        }
        let put = |bits: Bits, code: u32| (code <= bits.max()).then(|| bits.put(code));
        let is_m0_or_exec = code >= u32::from(Reg::M0.first);
        let bits = match place {
            Storage::Code { .. } if info.field == Field::Sdata && is_m0_or_exec => None,
            // Apertures and status bits stand only where constants may.
            Storage::Code { .. }
                if info.field == Field::Src0 && info.accepts == Accepts::SCALAR && code >= 128 =>
            {
                None
            }
            Storage::Code { bits, .. } => put(bits, code),
            Storage::Vector { bits, .. }
                if info.accepts == Accepts::SCALAR && code < 128 && reg != Reg::M0 =>
            {
                put(bits, code)
            }
            Storage::Sdwa { bits, scalar } => Some(bits.put(code) | scalar.put(1)),
            Storage::Exec(bits) if reg == self.target.exec() => Some(bits.put(code)),
            Storage::Mask { .. } if reg == self.target.vcc() => Some(0),
            Storage::Mask { bits, other } if other.max() != 0 => {
                put(bits, code).map(|bits| bits | other.put(1))
            }
            Storage::Tuple { bits, shift } if code.trailing_zeros() >= shift.into() => {
                put(bits, code >> shift)
            }
            Storage::OptionalScalar(bits)
                if !reg.is_null()
                    && (info.field == Field::Soffset || !reg.overlaps(Reg::EXEC_HI)) =>
            {
                put(bits, code)
            }
            Storage::SmemOffset if self.inst.modifiers.no_offset => {
                put(layout::SMEM_LONE_REGISTER, code)
            }
            Storage::SmemOffset => put(layout::SMEM_REGISTER, code).map(|bits| {
                bits | layout::SMEM_HAS_REGISTER.put(1) | layout::SMEM_HAS_CONSTANT.put(1)
            }),
            _ => None,
        };
        bits.ok_or(EncodeError::WrongKind(index))
    }

    /// The source code of a constant, inline if it can be.
    fn constant(&mut self, index: usize, info: &OperandInfo) -> Result<u32, EncodeError> {
        if let Operand::Const(bits) = self.inst.operands[index]
            && let Some(code) = inline_code(bits, info.ty)
        {
            return Ok(code);
        }
        if !self.shape.accepts(info).contains(Accepts::LITERAL) {
            return Err(EncodeError::NoRoomForLiteral(index));
        }
        self.literal(index, info)
    }

    fn literal(&mut self, index: usize, info: &OperandInfo) -> Result<u32, EncodeError> {
        let value = match self.inst.operands[index] {
            Operand::Const(bits) => {
                literal_for(bits, info.ty).ok_or(EncodeError::ConstantTooWide(index))?
            }
            Operand::Literal(value) if info.ty.bits() == 16 && value > 0xffff => {
                return Err(EncodeError::ConstantTooWide(index));
            }
            Operand::Literal(value) => value,
            _ => return Err(EncodeError::WrongKind(index)),
        };
        let literal = Literal::Dword(value);
        if !self.shape.has_room_for_literal() || *self.literal.get_or_insert(literal) != literal {
            return Err(EncodeError::NoRoomForLiteral(index));
        }
        Ok(LITERAL_CODE)
    }
}

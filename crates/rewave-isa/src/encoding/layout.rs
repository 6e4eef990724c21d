//! Where the formats keep their operands.

use super::bits::{Bits, NONE, bit};
use super::codes::{DPP_CODE, SDWA_CODE, off_code};
use super::frame::{FLAT_WITH_SADDR, SAMPLE_MARK, e64_numbers, frame, stray_bit};
use crate::target::{Family, Features};
use crate::{
    Accepts, Encoding, Field, Flags, Format, Forms, Opcode, OperandInfo, OperandType, Target,
};

/// How an operand is stored.
#[derive(Clone, Copy)]
pub(super) enum Storage {
    /// A source code: scalar registers below 128, then constants, and vector registers from 256.
    /// With `agpr` set a vector register is an AGPR.
    Code {
        bits: Bits,
        agpr: Bits,
    },
    /// A vector register's index.
    Vector {
        bits: Bits,
        agpr: Bits,
    },
    /// A VGPR's index, which counts only if `present` is set.
    OptionalVector {
        bits: Bits,
        present: Bits,
    },
    /// A VGPR's index, or a source code if `scalar` is set.
    Sdwa {
        bits: Bits,
        scalar: Bits,
    },
    /// Holds nothing but `exec`, in these bits if there are any.
    Exec(Bits),
    /// `vcc`, or another mask if `other` is set.
    Mask {
        bits: Bits,
        other: Bits,
    },
    /// A scalar tuple's code, shifted right.
    Tuple {
        bits: Bits,
        shift: u8,
    },
    /// A scalar register, or the code that stands for none.
    OptionalScalar(Bits),
    /// Scalar memory's offset register, which shares its bits with the constant offset.
    SmemOffset,
    Immediate(Bits),
    /// In a 64-bit format: an attribute's number, and then its channel.
    Attribute,
    Literal,
}

pub(super) const ATTRIBUTE: Bits = Bits(32, 6);
pub(super) const CHANNEL: Bits = Bits(38, 2);
pub(super) const SMEM_HAS_CONSTANT: Bits = bit(17);
pub(super) const SMEM_HAS_REGISTER: Bits = bit(14);
pub(super) const SMEM_REGISTER: Bits = Bits(57, 7);
pub(super) const SMEM_LONE_REGISTER: Bits = Bits(32, 7);

const fn code(at: u8, width: u8) -> Storage {
    Storage::Code { bits: Bits(at, width), agpr: NONE }
}

const fn vector(at: u8, agpr: Bits) -> Storage {
    Storage::Vector { bits: Bits(at, 8), agpr }
}

const VCC: Storage = Storage::Mask { bits: NONE, other: NONE };

/// An opcode in one of its encodings on one target: all that decides where its parts stand.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) target: Target,
    pub(super) opcode: Opcode,
    pub(super) encoding: Encoding,
    pub(super) forms: Forms,
    /// The format that the bits are in.
    pub(super) format: Format,
    pub(super) family: Family,
    number: u32,
}

impl Shape {
    #[inline]
    pub(super) fn new(target: Target, opcode: Opcode, encoding: Encoding) -> Option<Shape> {
        let (number, forms) = target.numbering().number(opcode)?;
        let is_promoted = matches!(encoding, Encoding::E64 | Encoding::E64Dpp)
            && opcode.format() != Format::Vop3p;
        let format = if is_promoted { Format::Vop3 } else { opcode.format() };
        Some(Shape {
            target,
            opcode,
            encoding,
            forms,
            format,
            family: target.family(),
            number: number.into(),
        })
    }

    /// The short form of a half of a dual instruction, which need not exist on its own.
    pub(super) fn of_half(target: Target, opcode: Opcode) -> Shape {
        let encoding = Encoding::Base;
        let (format, family) = (opcode.format(), target.family());
        Shape { target, opcode, encoding, forms: Forms::empty(), format, family, number: 0 }
    }

    /// The marking bits and the opcode's number, and the length without a literal.
    #[inline(always)]
    pub(super) fn opcode_bits(self) -> (u128, usize) {
        let (mark, place, len) = frame(self.family, self.format);
        let mut number = self.number;
        if self.format != self.opcode.format() && !self.forms.contains(Forms::E64_ONLY) {
            let short = e64_numbers(self.family)
                .into_iter()
                .find(|(short, _)| *short == self.opcode.format());
            number += short.map_or(0, |(_, numbers)| numbers.start);
        }
        let (stray, weight) = stray_bit(self.target, self.format);
        let word = self.own_mark(mark) | place.put(number) | stray.put(number >> weight);
        match self.encoding {
            Encoding::Sdwa => (word | u128::from(SDWA_CODE), 8),
            Encoding::Dpp => (word | u128::from(DPP_CODE), 8),
            Encoding::E64Dpp => (word | u128::from(DPP_CODE) << 32, 12),
            _ => (word, len),
        }
    }

    /// A format's mark, with what this opcode adds to it or leaves out.
    #[inline(always)]
    fn own_mark(self, mark: u128) -> u128 {
        use Opcode::*;
        const OP_SEL_HI: u128 = 3 << 59;
        let info = self.opcode.info();
        match self.format {
            Format::Global if info.operands.is_empty() => {
                mark | self.saddr().put(off_code(self.target))
            }
            Format::Flat if self.number >= FLAT_WITH_SADDR => mark & !self.saddr().put(u32::MAX),
            Format::Mubuf if self.opcode == buffer_store_lds_dword => mark | bit(16).put(1),
            Format::Image if self.is_gfx12_sample() => SAMPLE_MARK,
            Format::Vop3p => match self.opcode {
                v_wmma_f32_32x16x128_f4 => mark | OP_SEL_HI | bit(14).put(1),
                // The third source is `v0`.
                v_wmma_ld_scale_paired_b32 | v_wmma_ld_scale16_paired_b64 => mark | bit(58).put(1),
                _ if self.reuses_factors() && !self.opcode.has_formats() => mark | OP_SEL_HI,
                _ => mark,
            },
            _ => mark,
        }
    }

    pub(super) fn is_gfx12_sample(self) -> bool {
        self.target.has_long_vector_memory() && self.opcode.samples()
    }

    pub(super) fn reuses_factors(self) -> bool {
        let is_inherited = (0x40..=0x5a).contains(&self.number);
        self.opcode.is(Flags::WMMA) && self.target.has(Features::MATRIX_REUSE) && !is_inherited
    }

    pub(super) fn has_room_for_literal(self) -> bool {
        match self.format {
            _ if self.encoding.is_dpp() || self.encoding == Encoding::Sdwa => false,
            Format::Vop3 | Format::Vop3p => self.target.has(Features::VOP3_LITERAL),
            Format::Vintrp | Format::Vinterp => false,
            format => format.is_salu() || format.is_valu(),
        }
    }

    pub(super) fn has_room_for_wide_literal(self, ty: OperandType) -> bool {
        self.target.has(Features::WIDE_LITERALS)
            && ty.bits() == 64
            && self.has_room_for_literal()
            && !matches!(self.format, Format::Vop3 | Format::Vop3p)
    }

    pub(super) fn accepts(self, operand: &OperandInfo) -> Accepts {
        match operand.field {
            Field::Src0 if self.opcode == Opcode::v_writelane_b32 => {
                operand.accepts | Accepts::LITERAL
            }
            Field::Soffset if !self.target.buffer_takes_constant_soffset() => {
                operand.accepts - Accepts::INLINE
            }
            _ if self.target.has(Features::INTERCHANGEABLE_AGPRS) => operand.accepts,
            Field::Vdst | Field::Src2 if self.opcode.is(Flags::MFMA) => {
                // An inline constant gives wrong results there.
                operand.accepts - Accepts::VGPR - Accepts::INLINE
            }
            Field::Src0 if self.opcode == Opcode::v_accvgpr_write_b32 => {
                operand.accepts - Accepts::SCALAR
            }
            _ if !self.format.is_valu() => operand.accepts - Accepts::AGPR,
            _ => operand.accepts,
        }
    }

    /// Whether a scratch access that has neither address register says so in its saddr.
    pub(super) fn marks_absent_address(self) -> bool {
        self.format == Format::Scratch
            && self.target.has(Features::SCRATCH_WITHOUT_ADDRESS)
            && !self.target.has(Features::ARCHITECTED_FLAT_SCRATCH)
    }

    pub(super) fn saddr(self) -> Bits {
        Bits(if self.target.has_long_vector_memory() { 0 } else { 48 }, 7)
    }

    /// The bits of `op_sel` that stand in the top bit of their operand's register number.
    pub(super) fn halves_in_operands(self) -> u8 {
        if matches!(self.format, Format::Vop3 | Format::Vinterp) {
            0
        } else {
            self.forms.half_mask()
        }
    }

    #[inline(always)]
    pub(super) fn storage(self, field: Field) -> Storage {
        use Format::*;
        let Shape { target, encoding, format, .. } = self;
        let info = self.opcode.info();
        let matrix = |at| if info.flags.contains(Flags::MFMA) { bit(at) } else { NONE };
        // The bit that makes a memory access's data AGPRs, and the one that does so for a product.
        let (agpr, accumulator) = if target.has(Features::INTERCHANGEABLE_AGPRS) {
            (bit(if format == Ds { 25 } else { 55 }), matrix(15))
        } else {
            (NONE, NONE)
        };
        let has_scratch_vgpr = match self.family {
            Family::Gfx9 | Family::Gfx10 => bit(13),
            Family::Gfx11 | Family::Gfx12 => bit(55),
        };
        let is_long_access = format.is_vmem() && target.has_long_vector_memory();
        match (field, format) {
            (Field::Vdst, _) | (Field::Data0, Mubuf | Mtbuf | Image) if is_long_access => {
                vector(32, NONE)
            }
            (Field::Data0, _) if is_long_access => vector(55, NONE),
            (Field::Addr, Scratch) if is_long_access => {
                Storage::OptionalVector { bits: Bits(64, 8), present: bit(49) }
            }
            (Field::Addr, _) if is_long_access => vector(64, NONE),
            (Field::Sbase, _) if is_long_access => code(41, 7),
            (Field::Soffset, _) if is_long_access => code(0, 7),
            (Field::Sampler, _) if is_long_access => code(55, 7),

            (Field::Sampler, _) => {
                let at = if let Family::Gfx11 = self.family { 58 } else { 53 };
                Storage::Tuple { bits: Bits(at, 5), shift: 2 }
            }
            (Field::Data0, Image) if target.has(Features::INTERCHANGEABLE_AGPRS) => {
                vector(40, bit(16))
            }
            (Field::Data0 | Field::Data1 | Field::Data2 | Field::Data3, Export | Tensor) => {
                let index = field as u8 - Field::Data0 as u8;
                match format {
                    Export => Storage::OptionalVector {
                        bits: Bits(32 + 8 * index, 8),
                        present: bit(index),
                    },
                    _ => Storage::OptionalScalar(Bits(64 + 8 * index, 7)),
                }
            }
            (Field::ExportTarget, _) => Storage::Immediate(Bits(4, 6)),
            (Field::Attribute, Vop3) => Storage::Attribute,
            (Field::Attribute, _) => Storage::Immediate(Bits(8, 8)),
            (Field::Parameter, _) => {
                Storage::Immediate(Bits(if format == Vop3 { 41 } else { 0 }, 2))
            }
            (Field::Vdst, Vintrp) => vector(18, NONE),
            (Field::Src1, Vintrp) | (Field::Vdst, Vinterp | Ldsdir) => vector(0, NONE),
            (Field::Imm24, _) => Storage::Immediate(Bits(32, 24)),
            // The offset of a prefetch.
            (Field::Src0, Smem) => code(57, 7),

            (Field::MaskDst, _) if target.implies_exec(self.opcode) => {
                Storage::Exec(if format == Vop3 { Bits(0, 8) } else { NONE })
            }
            (Field::Src0, _) if encoding == Encoding::E64Dpp => vector(64, NONE),
            (Field::Soffset, Smem) if !target.flags_scalar_offsets() => {
                Storage::OptionalScalar(SMEM_REGISTER)
            }
            (Field::Addr, Scratch) if !target.has(Features::ARCHITECTED_FLAT_SCRATCH) => {
                vector(32, NONE)
            }
            (Field::Scale0 | Field::Scale1, _) => unreachable!("the scales are in a prefix"),
            (Field::Imm8, _) => Storage::Immediate(Bits(0, 8)),
            (Field::Imm32, _) => Storage::Literal,
            (Field::Imm16 | Field::Label, _) => Storage::Immediate(Bits(0, 16)),
            (Field::Imm4, Sopc) => Storage::Immediate(Bits(8, 4)),
            (Field::Imm4, _) => Storage::Immediate(Bits(0, 4)),
            (Field::Imm7, _) if target.has_temporal_hints() => Storage::Immediate(Bits(6, 5)),
            (Field::Imm7, _) => Storage::Immediate(Bits(6, 7)),
            (Field::Sdst, _) => code(16, 7),
            (Field::Sdata, _) => code(6, 7),

            (Field::Vdst, Vop1 | Vop2) => vector(17, NONE),
            (Field::Vdst, Vop3 | Vop3p) => vector(0, accumulator),
            (Field::Vdst, _) => vector(56, agpr),
            (Field::MaskDst, Vop3) if info.format == Vopc => code(0, 7),
            (Field::MaskDst, Vop3) => code(8, 7),
            (Field::MaskDst, Vopc) if encoding == Encoding::Sdwa => {
                Storage::Mask { bits: Bits(40, 7), other: bit(47) }
            }
            (Field::MaskSrc, Vop3) => code(50, 8),
            (Field::MaskDst | Field::MaskSrc, _) => VCC,

            (Field::Src0, Vop3 | Vop3p | Vinterp) => {
                Storage::Code { bits: Bits(32, 9), agpr: matrix(59) }
            }
            (Field::Src1, Vop3 | Vop3p | Vinterp) => {
                Storage::Code { bits: Bits(41, 9), agpr: matrix(60) }
            }
            (Field::Src2, _) => Storage::Code { bits: Bits(50, 9), agpr: accumulator },
            (Field::Src0, Vop1 | Vop2 | Vopc) => match encoding {
                Encoding::Sdwa => Storage::Sdwa { bits: Bits(32, 8), scalar: bit(55) },
                Encoding::Dpp => vector(32, NONE),
                _ => code(0, 9),
            },
            (Field::Src1, Vop2 | Vopc) if encoding == Encoding::Sdwa => {
                Storage::Sdwa { bits: Bits(9, 8), scalar: bit(63) }
            }
            (Field::Src1, Vop2 | Vopc) => vector(9, NONE),
            (Field::Src0, _) => code(0, 8),
            (Field::Src1, _) => code(8, 8),

            (Field::Sbase, Smem) => Storage::Tuple { bits: Bits(0, 6), shift: 1 },
            (Field::Sbase, _) => Storage::Tuple { bits: Bits(48, 5), shift: 2 },
            (Field::Soffset, Smem) => Storage::SmemOffset,
            (Field::Soffset, _) => code(56, 8),
            (Field::Saddr, _) => Storage::OptionalScalar(self.saddr()),
            (Field::Addr, Scratch) => {
                Storage::OptionalVector { bits: Bits(32, 8), present: has_scratch_vgpr }
            }
            (Field::Addr, Ds) if info.flags.contains(Flags::GWS) => vector(32, agpr),
            (Field::Addr, _) => vector(32, NONE),
            (Field::Data0, _) => vector(40, agpr),
            (Field::Data1 | Field::Data2 | Field::Data3, _) => vector(48, agpr),
        }
    }
}

//! Where the formats keep their opcode, operands and modifiers.

use super::bits::Bits;
use super::codes::{DPP_CODE, SDWA_CODE, off_code};
use super::modifiers::Modifier::*;
use super::modifiers::{Piece, Pieces};
use crate::target::{Family, Features};
use crate::{
    Accepts, Encoding, Field, Flags, Format, Forms, Opcode, OpcodeInfo, OperandInfo, Target,
};

const fn bit(at: u8) -> Bits {
    Bits(at, 1)
}

/// No bits: reads as zero and holds nothing.
pub(super) const NONE: Bits = Bits(0, 0);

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
    Literal,
}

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

/// The bits that mark a format, where its opcode number stands, and its length in bytes.
#[inline]
pub(super) const fn frame(family: Family, format: Format) -> (u128, Bits, usize) {
    match family {
        Family::Gfx9 => gfx9_frame(format),
        Family::Gfx10 => gfx10_frame(format),
        Family::Gfx11 => gfx11_frame(format),
        Family::Gfx12 => gfx12_frame(format),
    }
}

#[inline]
const fn gfx12_frame(format: Format) -> (u128, Bits, usize) {
    match format {
        Format::Smem => (0xf400_0000, Bits(13, 6), 8),
        Format::Flat => (0xec00_007c, Bits(14, 8), 12),
        Format::Scratch => (0xed00_0000, Bits(14, 8), 12),
        Format::Global => (0xee00_0000, Bits(14, 8), 12),
        // Untyped accesses have the format 1.
        Format::Mubuf => (0x80_0000_c400_0000, Bits(14, 8), 12),
        _ => gfx11_frame(format),
    }
}

#[inline]
const fn gfx11_frame(format: Format) -> (u128, Bits, usize) {
    match format {
        Format::Flat => (0x7c_0000_dc00_0000, Bits(18, 7), 8),
        Format::Scratch => (0xdc01_0000, Bits(18, 7), 8),
        Format::Global => (0xdc02_0000, Bits(18, 7), 8),
        _ => gfx10_frame(format),
    }
}

#[inline]
const fn gfx10_frame(format: Format) -> (u128, Bits, usize) {
    match format {
        Format::Smem => (0xf400_0000, Bits(18, 8), 8),
        Format::Vop3 => (0xd400_0000, Bits(16, 10), 8),
        Format::Vop3p => (0xcc00_0000, Bits(16, 7), 8),
        Format::Ds => (0xd800_0000, Bits(18, 8), 8),
        // Its absent saddr is `null`.
        Format::Flat => (0x7d_0000_dc00_0000, Bits(18, 7), 8),
        Format::Mubuf => (0xe000_0000, Bits(18, 8), 8),
        _ => gfx9_frame(format),
    }
}

#[inline]
const fn gfx9_frame(format: Format) -> (u128, Bits, usize) {
    match format {
        Format::Sop1 => (0xbe80_0000, Bits(8, 8), 4),
        Format::Sop2 => (0x8000_0000, Bits(23, 7), 4),
        Format::Sopc => (0xbf00_0000, Bits(16, 7), 4),
        Format::Sopk => (0xb000_0000, Bits(23, 5), 4),
        Format::Sopp => (0xbf80_0000, Bits(16, 7), 4),
        Format::Smem => (0xc000_0000, Bits(18, 8), 8),
        Format::Vop1 => (0x7e00_0000, Bits(9, 8), 4),
        Format::Vop2 => (0, Bits(25, 6), 4),
        Format::Vopc => (0x7c00_0000, Bits(17, 8), 4),
        Format::Vop3 => (0xd000_0000, Bits(16, 10), 8),
        Format::Vop3p => (0xd380_0000, Bits(16, 7), 8),
        Format::Ds => (0xd800_0000, Bits(17, 8), 8),
        Format::Flat => (0xdc00_0000, Bits(18, 7), 8),
        Format::Scratch => (0xdc00_4000, Bits(18, 7), 8),
        Format::Global => (0xdc00_8000, Bits(18, 7), 8),
        Format::Mubuf => (0xe000_0000, Bits(18, 7), 8),
        Format::Mtbuf => (0xe800_0000, Bits(15, 4), 8),
    }
}

/// The format that an instruction's first dword announces.
pub(super) fn format_of(family: Family, word: u32) -> Option<Format> {
    const SEGMENTS: [Format; 3] = [Format::Flat, Format::Scratch, Format::Global];
    let segment = |at: u32| SEGMENTS.get(word as usize >> at & 3).copied();
    let mark = word >> 23;
    Some(match mark {
        0x000..0x0f8 => Format::Vop2,
        0x0f8..0x0fc => Format::Vopc,
        0x0fc..0x100 => Format::Vop1,
        0x100..0x160 => Format::Sop2,
        0x160..0x17d => Format::Sopk,
        0x17d => Format::Sop1,
        0x17e => Format::Sopc,
        0x17f => Format::Sopp,
        0x1b0..0x1b8 => Format::Ds,
        _ => match family {
            Family::Gfx9 => match mark {
                0x180..0x188 => Format::Smem,
                0x1a0..0x1a7 => Format::Vop3,
                0x1a7 => Format::Vop3p,
                0x1b8..0x1c0 => segment(14)?,
                0x1c0..0x1c8 => Format::Mubuf,
                0x1d0..0x1d8 => Format::Mtbuf,
                _ => return None,
            },
            Family::Gfx10 | Family::Gfx11 => match mark {
                0x198 => Format::Vop3p,
                0x1a8..0x1b0 => Format::Vop3,
                0x1b8..0x1c0 => segment(if let Family::Gfx10 = family { 14 } else { 16 })?,
                0x1c0..0x1c8 => Format::Mubuf,
                0x1d0..0x1d8 => Format::Mtbuf,
                0x1e8..0x1f0 => Format::Smem,
                _ => return None,
            },
            Family::Gfx12 => match mark {
                0x188..0x190 => Format::Mubuf,
                0x198 => Format::Vop3p,
                0x1a8..0x1b0 => Format::Vop3,
                0x1d8..0x1e0 => segment(24)?,
                0x1e8..0x1f0 => Format::Smem,
                _ => return None,
            },
        },
    })
}

/// Where the short formats' opcodes start among VOP3's numbers.
pub(super) fn e64_numbers(family: Family) -> [(Format, std::ops::Range<u32>); 3] {
    let vop1 = match family {
        Family::Gfx9 => 320..448,
        Family::Gfx10 | Family::Gfx11 | Family::Gfx12 => 384..512,
    };
    [(Format::Vopc, 0..256), (Format::Vop2, 256..320), (Format::Vop1, vop1)]
}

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
        let word = mark | place.put(number);
        match self.encoding {
            Encoding::Sdwa => (word | u128::from(SDWA_CODE), 8),
            Encoding::Dpp => (word | u128::from(DPP_CODE), 8),
            Encoding::E64Dpp => (word | u128::from(DPP_CODE) << 32, 12),
            _ if self.format == Format::Global && self.opcode.info().operands.is_empty() => {
                (word | self.saddr().put(off_code(self.target)), len)
            }
            _ => (word, len),
        }
    }

    pub(super) fn has_room_for_literal(self) -> bool {
        match self.format {
            _ if self.encoding.is_dpp() || self.encoding == Encoding::Sdwa => false,
            Format::Vop3 | Format::Vop3p => self.target.has(Features::VOP3_LITERAL),
            format => format.is_salu() || format.is_valu(),
        }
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
        if self.format == Format::Vop3 { 0 } else { self.forms.half_mask() }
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
            (Field::Vdst, _) | (Field::Data0, Mubuf) if is_long_access => vector(32, NONE),
            (Field::Data0, _) if is_long_access => vector(55, NONE),
            (Field::Addr, Scratch) if is_long_access => {
                Storage::OptionalVector { bits: Bits(64, 8), present: bit(49) }
            }
            (Field::Addr, _) if is_long_access => vector(64, NONE),
            (Field::Sbase, _) if is_long_access => code(41, 7),
            (Field::Soffset, _) if is_long_access => code(0, 7),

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

            (Field::Src0, Vop3 | Vop3p) => Storage::Code { bits: Bits(32, 9), agpr: matrix(59) },
            (Field::Src1, Vop3 | Vop3p) => Storage::Code { bits: Bits(41, 9), agpr: matrix(60) },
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
            (Field::Addr, _) => vector(32, NONE),
            (Field::Data0, _) => vector(40, agpr),
            (Field::Data1, _) => vector(48, agpr),
        }
    }

    pub(super) fn modifier_pieces(self) -> Pieces {
        let own = match self.family {
            Family::Gfx9 => None,
            Family::Gfx10 => gfx10_memory_pieces(self.opcode.info()),
            Family::Gfx11 => gfx11_memory_pieces(self.opcode.info()),
            Family::Gfx12 => gfx12_memory_pieces(self.opcode.info()),
        };
        let own = own.unwrap_or_else(|| gfx9_pieces(self.opcode, self.encoding, self.format));
        [
            own,
            match self.encoding {
                Encoding::E64Dpp => E64_DPP,
                Encoding::Dpp if self.target.has_dpp_fetch_inactive() => {
                    &[(FetchInactive, 0, Bits(50, 1))]
                }
                _ => &[],
            },
        ]
    }
}

macro_rules! pieces {
    ($($modifier:ident $(>> $from:literal)? : $at:literal + $width:literal),* $(,)?) => {
        &[$(($modifier, 0 $(+ $from)?, Bits($at, $width))),*]
    };
}

const E64_DPP: &[Piece] = pieces![DppCtrl: 72 + 9, FetchInactive: 82 + 1, BoundCtrl: 83 + 1, BankMask: 88 + 4, RowMask: 92 + 4];

#[rustfmt::skip]
fn gfx10_memory_pieces(info: &OpcodeInfo) -> Option<&'static [Piece]> {
    use Format::*;
    Some(match info.format {
        Smem if info.operands.len() < 2 => &[],
        Smem if info.operands[info.operands.len() - 2].dwords == 4 => pieces![Sc1: 14 + 1, Sc0: 16 + 1, Offset: 32 + 20],
        Smem => pieces![Sc1: 14 + 1, Sc0: 16 + 1, SignedOffset: 32 + 21],
        Ds => return gfx11_memory_pieces(info),
        Flat => pieces![Offset: 0 + 11, Sc1: 12 + 1, Sc0: 16 + 1, Nt: 17 + 1],
        Global | Scratch => pieces![SignedOffset: 0 + 12, Sc1: 12 + 1, Sc0: 16 + 1, Nt: 17 + 1],
        Mubuf => pieces![
            Offset: 0 + 12, Offen: 12 + 1, Idxen: 13 + 1, Sc0: 14 + 1, Sc1: 15 + 1, Lds: 16 + 1, Nt: 54 + 1,
        ],
        _ => return None,
    })
}

#[rustfmt::skip]
fn gfx11_memory_pieces(info: &OpcodeInfo) -> Option<&'static [Piece]> {
    use Format::*;
    Some(match info.format {
        Smem if info.operands.len() < 2 => &[],
        Smem if info.operands[1].dwords == 4 => pieces![Sc1: 13 + 1, Sc0: 14 + 1, Offset: 32 + 20],
        Smem => pieces![Sc1: 13 + 1, Sc0: 14 + 1, SignedOffset: 32 + 21],
        Ds if info.flags.contains(Flags::TWO_OFFSETS) => pieces![Offset: 0 + 8, Offset1: 8 + 8, Gds: 17 + 1],
        Ds => pieces![Offset: 0 + 16, Gds: 17 + 1],
        Flat => pieces![Offset: 0 + 12, Sc1: 13 + 1, Sc0: 14 + 1, Nt: 15 + 1],
        Global | Scratch => pieces![SignedOffset: 0 + 13, Sc1: 13 + 1, Sc0: 14 + 1, Nt: 15 + 1],
        Mubuf => pieces![Offset: 0 + 12, Nt: 12 + 1, Sc1: 13 + 1, Sc0: 14 + 1, Offen: 54 + 1, Idxen: 55 + 1],
        _ => return None,
    })
}

#[rustfmt::skip]
fn gfx12_memory_pieces(info: &OpcodeInfo) -> Option<&'static [Piece]> {
    use Format::*;
    Some(match info.format {
        Smem if info.operands.len() < 2 => &[],
        Smem if info.operands[1].dwords == 4 => pieces![Scope: 21 + 2, Sc0: 23 + 1, Nt: 24 + 1, Offset: 32 + 23],
        Smem => pieces![Scope: 21 + 2, Sc0: 23 + 1, Nt: 24 + 1, SignedOffset: 32 + 24],
        Global if info.operands.is_empty() => pieces![Scope: 50 + 2],
        Flat | Global | Scratch => pieces![Scope: 50 + 2, Sc0: 52 + 1, Nt: 53 + 1, Sc1: 54 + 1, SignedOffset: 72 + 24],
        Mubuf => pieces![
            Scope: 50 + 2, Sc0: 52 + 1, Nt: 53 + 1, Sc1: 54 + 1, Offen: 62 + 1, Idxen: 63 + 1, Offset: 72 + 23,
        ],
        _ => return gfx11_memory_pieces(info),
    })
}

/// Later families keep these for arithmetic.
#[rustfmt::skip]
fn gfx9_pieces(opcode: Opcode, encoding: Encoding, format: Format) -> &'static [Piece] {
    use Format::*;
    let info = opcode.info();
    let has = |flag| info.flags.contains(flag);
    match (encoding, format) {
        (Encoding::Dpp, _) => pieces![
            DppCtrl: 40 + 9, BoundCtrl: 51 + 1, Neg: 52 + 1, Abs: 53 + 1, Neg >> 1: 54 + 1, Abs >> 1: 55 + 1,
            BankMask: 56 + 4, RowMask: 60 + 4,
        ],
        (Encoding::Sdwa, format) => {
            const SDWA: &[Piece] = pieces![
                Src1Sel: 56 + 3, Sext >> 1: 59 + 1, Neg >> 1: 60 + 1, Abs >> 1: 61 + 1,
                Src0Sel: 48 + 3, Sext: 51 + 1, Neg: 52 + 1, Abs: 53 + 1,
                DstSel: 40 + 3, DstUnused: 43 + 2, Clamp: 45 + 1, OutputMod: 46 + 2,
            ];
            match format {
                _ if info.operands.is_empty() => &[],
                Vop1 => &SDWA[4..],
                Vopc => &SDWA[..8],
                _ => SDWA,
            }
        }
        _ if matches!(opcode, Opcode::v_bitop3_b16 | Opcode::v_bitop3_b32) => {
            pieces![OpSel: 11 + 4, Bitop3: 61 + 3, Bitop3 >> 3: 8 + 3, Bitop3 >> 6: 59 + 2]
        }
        (_, Vop3) => {
            const VOP3: &[Piece] = pieces![Clamp: 15 + 1, OutputMod: 59 + 2, Neg: 61 + 3, Abs: 8 + 3, OpSel: 11 + 4];
            // A second destination takes the bits of `abs` and `op_sel`.
            if info.definitions == 2 { &VOP3[..3] } else { VOP3 }
        }
        (_, Vop3p) if has(Flags::MFMA) => pieces![Cbsz: 8 + 3, Abid: 11 + 4, Blgp: 61 + 3],
        (_, Vop3p) if has(Flags::MIX) => pieces![
            Abs: 8 + 3, OpSel: 11 + 3, OpSelHi >> 2: 14 + 1, Clamp: 15 + 1, OpSelHi: 59 + 2, Neg: 61 + 3,
        ],
        (_, Vop3p) => pieces![
            NegHi: 8 + 3, OpSel: 11 + 3, OpSelHi >> 2: 14 + 1, Clamp: 15 + 1, OpSelHi: 59 + 2, Neg: 61 + 3,
        ],
        (_, Smem) if info.operands.len() < 2 => &[],
        (_, Smem) if info.operands[info.operands.len() - 2].dwords == 4 => pieces![Sc0: 16 + 1, Offset: 32 + 20],
        (_, Smem) => pieces![Sc0: 16 + 1, SignedOffset: 32 + 21],
        (_, Ds) if has(Flags::TWO_OFFSETS) => pieces![Offset: 0 + 8, Offset1: 8 + 8, Gds: 16 + 1],
        (_, Ds) => pieces![Offset: 0 + 16, Gds: 16 + 1],
        (_, Flat) => pieces![Offset: 0 + 12, Sc0: 16 + 1, Nt: 17 + 1, Sc1: 25 + 1],
        (_, Global | Scratch) => pieces![SignedOffset: 0 + 13, Sc0: 16 + 1, Nt: 17 + 1, Sc1: 25 + 1],
        (_, Mubuf) => pieces![
            Offset: 0 + 12, Offen: 12 + 1, Idxen: 13 + 1, Sc0: 14 + 1, Sc1: 15 + 1, Lds: 16 + 1, Nt: 17 + 1,
        ],
        (_, Mtbuf) => pieces![
            Offset: 0 + 12, Offen: 12 + 1, Idxen: 13 + 1, Sc0: 14 + 1, BufferFormat: 19 + 7, Sc1: 53 + 1, Nt: 54 + 1,
        ],
        _ => &[],
    }
}

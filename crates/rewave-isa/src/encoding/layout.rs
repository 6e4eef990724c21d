//! Where the GFX9 formats keep their opcode, operands and modifiers.

use super::modifiers::Modifier::{self, *};
use super::{DPP_CODE, SDWA_CODE};
use crate::{Encoding, Field, Flags, Format, OpcodeInfo};

/// A run of bits in a 64-bit instruction: its lowest bit and its width.
#[derive(Clone, Copy)]
pub(super) struct Bits(pub(super) u8, pub(super) u8);

impl Bits {
    pub(super) fn get(self, word: u64) -> u32 {
        (word >> self.0) as u32 & self.max()
    }

    pub(super) fn put(self, value: u32) -> u64 {
        u64::from(value & self.max()) << self.0
    }

    pub(super) fn max(self) -> u32 {
        ((1u64 << self.1) - 1) as u32
    }
}

const fn bit(at: u8) -> Bits {
    Bits(at, 1)
}

/// No bits: reads as zero and holds nothing.
pub(super) const NONE: Bits = Bits(0, 0);

/// How an operand is stored.
#[derive(Clone, Copy)]
pub(super) enum Place {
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
    /// A scalar register or `OFF_CODE`.
    Saddr(Bits),
    /// Scalar memory's offset register, which shares its bits with the constant offset.
    SmemOffset,
    Immediate(Bits),
    Literal,
}

pub(super) const SMEM_HAS_CONSTANT: Bits = bit(17);
pub(super) const SMEM_HAS_REGISTER: Bits = bit(14);
pub(super) const SMEM_REGISTER: Bits = Bits(57, 7);
pub(super) const SMEM_LONE_REGISTER: Bits = Bits(32, 7);

const fn code(at: u8, width: u8) -> Place {
    Place::Code { bits: Bits(at, width), agpr: NONE }
}

const fn vector(at: u8, agpr: Bits) -> Place {
    Place::Vector { bits: Bits(at, 8), agpr }
}

const VCC: Place = Place::Mask { bits: NONE, other: NONE };

/// The bits that mark a format, where its opcode number stands, and its length in bytes.
pub(super) const fn frame(format: Format) -> (u64, Bits, usize) {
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
pub(super) fn format_of(word: u32) -> Option<Format> {
    Some(match word >> 23 {
        0x000..0x0f8 => Format::Vop2,
        0x0f8..0x0fc => Format::Vopc,
        0x0fc..0x100 => Format::Vop1,
        0x100..0x160 => Format::Sop2,
        0x160..0x17d => Format::Sopk,
        0x17d => Format::Sop1,
        0x17e => Format::Sopc,
        0x17f => Format::Sopp,
        0x180..0x188 => Format::Smem,
        0x1a0..0x1a7 => Format::Vop3,
        0x1a7 => Format::Vop3p,
        0x1b0..0x1b8 => Format::Ds,
        0x1b8..0x1c0 => {
            *[Format::Flat, Format::Scratch, Format::Global].get(word as usize >> 14 & 3)?
        }
        0x1c0..0x1c8 => Format::Mubuf,
        0x1d0..0x1d8 => Format::Mtbuf,
        _ => return None,
    })
}

/// Where the short formats' opcodes start among VOP3's numbers.
pub(super) const E64_NUMBERS: [(Format, std::ops::Range<u32>); 3] =
    [(Format::Vopc, 0..256), (Format::Vop2, 256..320), (Format::Vop1, 320..448)];

/// An opcode's marking bits and number in an encoding, and the length without a literal.
pub(super) fn opcode_bits(format: Format, encoding: Encoding, number: u32) -> (u64, usize) {
    let (mark, place, len) = frame(format);
    match encoding {
        Encoding::Base => (mark | place.put(number), len),
        Encoding::Sdwa => (mark | place.put(number) | u64::from(SDWA_CODE), 8),
        Encoding::Dpp => (mark | place.put(number) | u64::from(DPP_CODE), 8),
        Encoding::E64 => {
            let first = E64_NUMBERS
                .iter()
                .find(|(short, _)| *short == format)
                .map_or(0, |(_, numbers)| numbers.start);
            opcode_bits(Format::Vop3, Encoding::Base, first + number)
        }
    }
}

#[inline]
pub(super) fn place(info: &OpcodeInfo, encoding: Encoding, field: Field) -> Place {
    use Format::*;
    let format = if encoding == Encoding::E64 { Vop3 } else { info.format };
    let matrix = |at| if info.flags.contains(Flags::MFMA) { bit(at) } else { NONE };
    let agpr = if format == Ds { bit(25) } else { bit(55) };
    match (field, format) {
        (Field::Imm32, _) => Place::Literal,
        (Field::Imm16 | Field::Label, _) => Place::Immediate(Bits(0, 16)),
        (Field::Imm4, Sopc) => Place::Immediate(Bits(8, 4)),
        (Field::Imm4, _) => Place::Immediate(Bits(0, 4)),
        (Field::Imm7, _) => Place::Immediate(Bits(6, 7)),
        (Field::Sdst, _) => code(16, 7),
        (Field::Sdata, _) => code(6, 7),

        (Field::Vdst, Vop1 | Vop2) => vector(17, NONE),
        (Field::Vdst, Vop3 | Vop3p) => vector(0, matrix(15)),
        (Field::Vdst, _) => vector(56, agpr),
        (Field::MaskDst, Vop3) if info.format == Vopc => code(0, 7),
        (Field::MaskDst, Vop3) => code(8, 7),
        (Field::MaskDst, Vopc) if encoding == Encoding::Sdwa => {
            Place::Mask { bits: Bits(40, 7), other: bit(47) }
        }
        (Field::MaskSrc, Vop3) => code(50, 8),
        (Field::MaskDst | Field::MaskSrc, _) => VCC,

        (Field::Src0, Vop3 | Vop3p) => Place::Code { bits: Bits(32, 9), agpr: matrix(59) },
        (Field::Src1, Vop3 | Vop3p) => Place::Code { bits: Bits(41, 9), agpr: matrix(60) },
        (Field::Src2, _) => Place::Code { bits: Bits(50, 9), agpr: matrix(15) },
        (Field::Src0, Vop1 | Vop2 | Vopc) => match encoding {
            Encoding::Sdwa => Place::Sdwa { bits: Bits(32, 8), scalar: bit(55) },
            Encoding::Dpp => vector(32, NONE),
            _ => code(0, 9),
        },
        (Field::Src1, Vop2 | Vopc) if encoding == Encoding::Sdwa => {
            Place::Sdwa { bits: Bits(9, 8), scalar: bit(63) }
        }
        (Field::Src1, Vop2 | Vopc) => vector(9, NONE),
        (Field::Src0, _) => code(0, 8),
        (Field::Src1, _) => code(8, 8),

        (Field::Sbase, Smem) => Place::Tuple { bits: Bits(0, 6), shift: 1 },
        (Field::Sbase, _) => Place::Tuple { bits: Bits(48, 5), shift: 2 },
        (Field::Soffset, Smem) => Place::SmemOffset,
        (Field::Soffset, _) => code(56, 8),
        (Field::Saddr, _) => Place::Saddr(Bits(48, 7)),
        (Field::Addr, Scratch) => Place::OptionalVector { bits: Bits(32, 8), present: bit(13) },
        (Field::Addr, _) => vector(32, NONE),
        (Field::Data0, _) => vector(40, agpr),
        (Field::Data1, _) => vector(48, agpr),
    }
}

/// A modifier, the lowest of its bits that are meant, and where those stand.
pub(super) type Piece = (Modifier, u8, Bits);

macro_rules! pieces {
    ($($modifier:ident $(>> $from:literal)? : $at:literal + $width:literal),* $(,)?) => {
        &[$(($modifier, 0 $(+ $from)?, Bits($at, $width))),*]
    };
}

#[rustfmt::skip]
pub(super) fn modifier_pieces(info: &OpcodeInfo, encoding: Encoding) -> &'static [Piece] {
    use Format::*;
    let has = |flag| info.flags.contains(flag);
    match (encoding, info.format) {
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
        (Encoding::E64, _) | (_, Vop3) => {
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

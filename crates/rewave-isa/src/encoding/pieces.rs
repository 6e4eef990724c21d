//! Where the formats keep their modifiers.

use super::bits::Bits;
use super::layout::Shape;
use super::modifiers::Modifier::*;
use super::modifiers::{Piece, Pieces};
use crate::target::{Family, Features};
use crate::{Encoding, Extra, Field, Flags, Format, Opcode, OpcodeInfo};

macro_rules! pieces {
    ($($modifier:ident $(>> $from:literal)? : $at:literal + $width:literal),* $(,)?) => {
        &[$(($modifier, 0 $(+ $from)?, Bits($at, $width))),*]
    };
}

macro_rules! extras {
    ($($extra:ident : $at:literal + $width:literal),* $(,)?) => {
        &[$((Other(Extra::$extra), 0, Bits($at, $width))),*]
    };
}

impl Shape {
    pub(super) fn modifier_pieces(self) -> Pieces {
        let info = self.opcode.info();
        let own = match self.family {
            _ if self.format == Format::Vop3p && self.target.has(Features::MATRIX_REUSE) => {
                self.gfx1250_matrix_pieces()
            }
            Family::Gfx9 => None,
            Family::Gfx10 => gfx10_memory_pieces(info),
            Family::Gfx11 => gfx11_memory_pieces(info),
            Family::Gfx12 => gfx12_memory_pieces(info),
        };
        let own = own.unwrap_or_else(|| gfx9_pieces(self.opcode, self.encoding, self.format));
        let added = match self.encoding {
            Encoding::E64Dpp => E64_DPP,
            Encoding::Dpp if self.target.has_dpp8() => pieces![FetchInactive: 50 + 1],
            _ => self.extra_pieces(),
        };
        [own, added]
    }

    #[rustfmt::skip]
    fn gfx1250_matrix_pieces(self) -> Option<&'static [Piece]> {
        Some(match self.opcode {
            Opcode::v_wmma_ld_scale_paired_b32 | Opcode::v_wmma_ld_scale16_paired_b64 => {
                extras![ScaleFormatB: 8 + 2, ScaleRowA: 11 + 1, ScaleRowB: 59 + 1, ScaleFormatA: 61 + 2]
            }
            opcode if opcode.has_formats() => pieces![NegHi: 8 + 3, Cbsz: 11 + 3, Blgp >> 2: 14 + 1, Blgp: 59 + 2, Neg: 61 + 3],
            _ if self.reuses_factors() => pieces![NegHi: 8 + 3, OpSel: 11 + 2, Clamp: 15 + 1, Neg: 61 + 3],
            _ => return None,
        })
    }

    #[rustfmt::skip]
    fn extra_pieces(self) -> &'static [Piece] {
        use {Family::*, Format::*, Opcode::*};
        let has = |features| self.target.has(features);
        let info = self.opcode.info();
        match (self.format, self.family) {
            (Vop3p, _) => match self.opcode {
                v_wmma_f32_16x16x128_f8f6f4 | v_wmma_f32_32x16x128_f4 => &[],
                v_wmma_ld_scale_paired_b32 | v_wmma_ld_scale16_paired_b64 => extras![ReuseA: 13 + 1, ReuseB: 14 + 1],
                _ if self.reuses_factors() => extras![ReuseA: 13 + 1, ReuseB: 14 + 1],
                _ => &[],
            },
            (Vop3, Gfx9 | Gfx10) if info.flags.contains(Flags::OPAQUE) && info.name.ends_with("f16") => extras![High: 40 + 1],

            (Smem, Gfx12) if info.position(Field::Soffset).is_none() => &[],
            (Smem, Gfx12) => extras![Nv: 20 + 1, ScaleOffset: 56 + 1],
            (Flat | Global | Scratch, Gfx12) => extras![Nv: 7 + 1, ScaleOffset: 48 + 1],
            (Tensor, _) => extras![R128: 4 + 1, Nv: 7 + 1],
            (Mubuf, Gfx12) => extras![Nv: 7 + 1, Tfe: 22 + 1],
            (Mtbuf, Gfx12) => extras![Nv: 7 + 1],
            (Mubuf, Gfx9 | Gfx10) if has(Features::TEXTURE_FAULTS) => extras![Tfe: 55 + 1],
            (Mubuf, Gfx11) => extras![Tfe: 53 + 1],

            (Image, Gfx9) => {
                const IMAGE: &[Piece] = extras![Tfe: 16 + 1, Dmask: 8 + 4, Unorm: 12 + 1, Da: 14 + 1, A16: 15 + 1, Lwe: 17 + 1, D16: 63 + 1];
                if has(Features::TEXTURE_FAULTS) { IMAGE } else { &IMAGE[1..] }
            }
            (Image, Gfx10) => extras![
                Dim: 3 + 3, Dmask: 8 + 4, Unorm: 12 + 1, R128: 15 + 1, Tfe: 16 + 1, Lwe: 17 + 1, A16: 62 + 1, D16: 63 + 1,
            ],
            (Image, Gfx11) => extras![
                Dim: 2 + 3, Unorm: 7 + 1, Dmask: 8 + 4, R128: 15 + 1, A16: 16 + 1, D16: 17 + 1, Tfe: 53 + 1, Lwe: 54 + 1,
            ],
            (Image, Gfx12) if self.is_gfx12_sample() => extras![
                Dim: 0 + 3, Tfe: 3 + 1, R128: 4 + 1, D16: 5 + 1, A16: 6 + 1, Nv: 7 + 1, Unorm: 13 + 1,
                Dmask: 22 + 4, Lwe: 40 + 1,
            ],
            (Image, Gfx12) => extras![Dim: 0 + 3, R128: 4 + 1, D16: 5 + 1, A16: 6 + 1, Nv: 7 + 1, Dmask: 22 + 4, Tfe: 55 + 1],

            (Export, Gfx9 | Gfx10) => extras![Compr: 10 + 1, Done: 11 + 1, Vm: 12 + 1],
            (Export, Gfx11 | Gfx12) => extras![Done: 11 + 1, RowEn: 13 + 1],
            (Vinterp, _) => extras![WaitExp: 8 + 3],
            (Ldsdir, Gfx12) => extras![WaitVdst: 16 + 4, WaitVsrc: 23 + 1],
            (Ldsdir, _) => extras![WaitVdst: 16 + 4],
            _ => &[],
        }
    }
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
        Mtbuf => pieces![
            Offset: 0 + 12, Offen: 12 + 1, Idxen: 13 + 1, Sc0: 14 + 1, Sc1: 15 + 1, BufferFormat: 19 + 7, Nt: 54 + 1,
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
        Mtbuf => pieces![
            Offset: 0 + 12, Nt: 12 + 1, Sc1: 13 + 1, Sc0: 14 + 1, BufferFormat: 19 + 7, Offen: 54 + 1, Idxen: 55 + 1,
        ],
        Image => pieces![Nt: 12 + 1, Sc1: 13 + 1, Sc0: 14 + 1],
        _ => return None,
    })
}

#[rustfmt::skip]
fn gfx12_memory_pieces(info: &OpcodeInfo) -> Option<&'static [Piece]> {
    use Format::*;
    Some(match info.format {
        Smem if info.position(Field::Soffset).is_none() => &[],
        Smem if info.operands[1].dwords == 4 => pieces![Scope: 21 + 2, Sc0: 23 + 1, Nt: 24 + 1, Offset: 32 + 23],
        Smem => pieces![Scope: 21 + 2, Sc0: 23 + 1, Nt: 24 + 1, SignedOffset: 32 + 24],
        Flat | Global | Scratch => pieces![Scope: 50 + 2, Sc0: 52 + 1, Nt: 53 + 1, Sc1: 54 + 1, SignedOffset: 72 + 24],
        Mubuf => pieces![
            Scope: 50 + 2, Sc0: 52 + 1, Nt: 53 + 1, Sc1: 54 + 1, Offen: 62 + 1, Idxen: 63 + 1, Offset: 72 + 23,
        ],
        Mtbuf => pieces![
            Scope: 50 + 2, Sc0: 52 + 1, Nt: 53 + 1, Sc1: 54 + 1, BufferFormat: 55 + 7, Offen: 62 + 1, Idxen: 63 + 1,
            Offset: 72 + 23,
        ],
        Image | Tensor => pieces![Scope: 50 + 2, Sc0: 52 + 1, Nt: 53 + 1, Sc1: 54 + 1],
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
        // The attribute stands where the first source would, and is written after the second.
        (_, Vop3) if has(Flags::OPAQUE) && info.position(Field::Attribute).is_some() => pieces![
            Abs: 9 + 1, Abs >> 2: 10 + 1, OpSel: 11 + 4, Clamp: 15 + 1, OutputMod: 59 + 2, Neg: 62 + 1, Neg >> 2: 63 + 1,
        ],
        (_, Vop3) if opcode.swaps_rows() => pieces![FetchInactive: 11 + 1, BoundCtrl: 12 + 1],
        (_, Vinterp) => pieces![OpSel: 11 + 4, Clamp: 15 + 1, Neg: 61 + 3],
        (_, Image) => pieces![Sc1: 7 + 1, Sc0: 13 + 1, Nt: 25 + 1],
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
        (_, Mubuf) if opcode == Opcode::buffer_store_lds_dword => pieces![Offset: 0 + 12, Sc0: 14 + 1, Sc1: 15 + 1, Nt: 17 + 1],
        (_, Mubuf) => pieces![
            Offset: 0 + 12, Offen: 12 + 1, Idxen: 13 + 1, Sc0: 14 + 1, Sc1: 15 + 1, Lds: 16 + 1, Nt: 17 + 1,
        ],
        (_, Mtbuf) => pieces![
            Offset: 0 + 12, Offen: 12 + 1, Idxen: 13 + 1, Sc0: 14 + 1, BufferFormat: 19 + 7, Sc1: 53 + 1, Nt: 54 + 1,
        ],
        _ => &[],
    }
}

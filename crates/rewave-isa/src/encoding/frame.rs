//! The bits that tell a format, and where it keeps its opcode's number.

use super::bits::{Bits, NONE, bit};
use crate::target::{Family, Features};
use crate::{Format, Target};

/// Added to the number of a flat access that has a saddr.
pub(super) const FLAT_WITH_SADDR: u32 = 256;
/// Marks an image instruction of GFX12 that goes through the sampler.
pub(super) const SAMPLE_MARK: u128 = 0xe400_0000;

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
        Format::Mtbuf => (0xc420_0000, Bits(14, 4), 12),
        Format::Image => (0xd000_0000, Bits(14, 8), 12),
        Format::Vop3p => (0xcc00_0000, Bits(16, 8), 8),
        _ => gfx11_frame(format),
    }
}

#[inline]
const fn gfx11_frame(format: Format) -> (u128, Bits, usize) {
    match format {
        Format::Flat => (0x7c_0000_dc00_0000, Bits(18, 7), 8),
        Format::Scratch => (0xdc01_0000, Bits(18, 7), 8),
        Format::Global => (0xdc02_0000, Bits(18, 7), 8),
        Format::Mtbuf => gfx9_frame(format),
        Format::Image => (0xf000_0000, Bits(18, 8), 8),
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
        Format::Mtbuf => (0xe800_0000, Bits(16, 3), 8),
        Format::Export => (0xf800_0000, NONE, 8),
        Format::Vintrp => (0xc800_0000, Bits(16, 2), 4),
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
        Format::Image => (0xf000_0000, Bits(18, 7), 8),
        Format::Export => (0xc400_0000, NONE, 8),
        Format::Vintrp => (0xd400_0000, Bits(16, 2), 4),
        // Only later families have these.
        Format::Vinterp => (0xcd00_0000, Bits(16, 7), 8),
        Format::Ldsdir => (0xce00_0000, Bits(20, 2), 4),
        Format::Tensor => (0x7c00_0000_d040_0001, Bits(14, 8), 12),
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
                0x188..0x190 => Format::Export,
                0x1a0..0x1a7 => Format::Vop3,
                0x1a7 => Format::Vop3p,
                0x1a8..0x1b0 => Format::Vintrp,
                0x1b8..0x1c0 => segment(14)?,
                0x1c0..0x1c8 => Format::Mubuf,
                0x1d0..0x1d8 => Format::Mtbuf,
                0x1e0..0x1e8 => Format::Image,
                _ => return None,
            },
            Family::Gfx10 | Family::Gfx11 => match mark {
                0x190..0x198 => Format::Vintrp,
                0x198 => Format::Vop3p,
                0x19a => Format::Vinterp,
                0x19c => Format::Ldsdir,
                0x1a8..0x1b0 => Format::Vop3,
                0x1b8..0x1c0 => segment(if let Family::Gfx10 = family { 14 } else { 16 })?,
                0x1c0..0x1c8 => Format::Mubuf,
                0x1d0..0x1d8 => Format::Mtbuf,
                0x1e0..0x1e8 => Format::Image,
                0x1e8..0x1f0 => Format::Smem,
                0x1f0..0x1f8 => Format::Export,
                _ => return None,
            },
            Family::Gfx12 => match mark {
                0x188..0x190 if word >> 18 & 15 == 8 => Format::Mtbuf,
                0x188..0x190 => Format::Mubuf,
                0x198 | 0x199 => Format::Vop3p,
                0x19a => Format::Vinterp,
                0x19c | 0x19d => Format::Ldsdir,
                0x1a0..0x1a8 if word >> 20 & 3 == 3 => Format::Tensor,
                0x1a0..0x1a8 | 0x1c8..0x1d0 => Format::Image,
                0x1a8..0x1b0 => Format::Vop3,
                0x1d8..0x1e0 => segment(24)?,
                0x1e8..0x1f0 => Format::Smem,
                0x1f0..0x1f8 => Format::Export,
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

/// A bit of the opcode's number that stands apart from the others, and its place in the number.
#[inline]
pub(super) fn stray_bit(target: Target, format: Format) -> (Bits, u32) {
    match (target.family(), format) {
        // It is `lds`, which makes a load another opcode.
        (_, Format::Global | Format::Scratch)
            if !target.has(Features::ARCHITECTED_FLAT_SCRATCH) =>
        {
            (bit(13), 7)
        }
        (Family::Gfx10, Format::Mtbuf) => (bit(53), 3),
        (Family::Gfx10, Format::Image) => (bit(0), 7),
        _ => (NONE, 0),
    }
}

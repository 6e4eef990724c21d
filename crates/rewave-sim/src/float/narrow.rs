//! Conversions between f32 and the 16-bit floats. Unlike `half`'s they neither branch nor call, so
//! loops over them vectorise. A NaN keeps its sign and the top of its payload, and becomes quiet.

use half::{bf16, f16};

/// The difference between the biases of f32 and f16, in an f32's exponent field.
const REBIAS: u32 = (127 - 15) << 23;
/// The smallest normal f16, as an f32.
const SMALLEST_NORMAL: u32 = REBIAS + (1 << 23);
const INFINITY: u32 = 0x7f80_0000;

#[inline(always)]
pub(crate) fn widen_f16(x: f16) -> f32 {
    let bits = u32::from(x.to_bits());
    let moved = (bits & 0x7fff) << 13;
    // A denormal is read as if it had the leading one, which is then taken off.
    let denormal = f32::from_bits(moved + SMALLEST_NORMAL) - f32::from_bits(SMALLEST_NORMAL);
    let finite = if moved < 0x400 << 13 { denormal.to_bits() } else { moved + REBIAS };
    let quiet = if moved > 0x7c00 << 13 { 1 << 22 } else { 0 };
    let magnitude = if moved < 0x7c00 << 13 { finite } else { moved | INFINITY | quiet };
    f32::from_bits((bits & 0x8000) << 16 | magnitude)
}

/// Rounds to nearest, ties to even.
#[inline(always)]
pub(crate) fn to_f16(x: f32) -> f16 {
    let bits = x.abs().to_bits();
    // The last place of 0.5 is that of an f16 denormal, so the addition does the rounding.
    let denormal = (x.abs() + 0.5).to_bits().wrapping_sub(0.5f32.to_bits());
    let normal = without_low_bits(bits.wrapping_sub(REBIAS), 13).min(0x7c00);
    let number = if bits < SMALLEST_NORMAL { denormal } else { normal };
    let magnitude = if bits > INFINITY { bits >> 13 & 0x3ff | 0x7e00 } else { number };
    f16::from_bits((x.to_bits() >> 16 & 0x8000 | magnitude) as u16)
}

/// Rounds to nearest, ties to even.
#[inline(always)]
pub(crate) fn to_bf16(x: f32) -> bf16 {
    let bits = x.to_bits();
    bf16::from_bits(if x.is_nan() { bits >> 16 | 0x40 } else { without_low_bits(bits, 16) } as u16)
}

#[inline(always)]
fn without_low_bits(bits: u32, count: u32) -> u32 {
    let is_odd = bits >> count & 1;
    bits.wrapping_add((1 << (count - 1)) - 1 + is_odd) >> count
}

/// Narrows so that a second, coarser rounding gives what a single one would.
#[inline(always)]
pub(super) fn round_to_odd(exact: f64) -> f32 {
    let near = exact as f32;
    let overshoots = f64::from(near).abs() > exact.abs();
    let odd = f32::from_bits(near.to_bits().wrapping_sub(overshoots.into()) | 1);
    if f64::from(near) == exact || !near.is_finite() { near } else { odd }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_f16_widens_as_the_half_crate_has_it() {
        for x in (0..=u16::MAX).map(f16::from_bits) {
            assert_eq!(widen_f16(x).to_bits(), x.to_f32().to_bits(), "{:#x}", x.to_bits());
        }
    }

    #[test]
    fn narrowing_agrees_with_the_half_crate_around_every_tie() {
        for tie in (0..=u32::MAX).step_by(1 << 12) {
            for x in [tie.wrapping_sub(1), tie, tie + 1].map(f32::from_bits) {
                assert_eq!(to_f16(x).to_bits(), f16::from_f32(x).to_bits(), "{x:e}");
                assert_eq!(to_bf16(x).to_bits(), bf16::from_f32(x).to_bits(), "{x:e}");
            }
        }
    }
}

//! The 8-bit floats. gfx942's have no infinities and spend negative zero on their one NaN; OCP's
//! keep theirs at the top, as IEEE's do. The 6- and 4-bit floats are all finite.

use rewave_isa::Target;
use rewave_isa::target::Features;

use super::{Mode, power_of_two};

#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub(crate) bits: u32,
    fraction_bits: i32,
    bias: i32,
    /// The greatest finite magnitude.
    largest: u8,
}

pub(crate) const FP8: Format = Format { bits: 8, fraction_bits: 3, bias: 8, largest: 0x7f };
pub(crate) const BF8: Format = Format { bits: 8, fraction_bits: 2, bias: 16, largest: 0x7f };
pub(crate) const OCP_FP8: Format = Format { bits: 8, fraction_bits: 3, bias: 7, largest: 0x7e };
pub(crate) const OCP_BF8: Format = Format { bits: 8, fraction_bits: 2, bias: 15, largest: 0x7b };
pub(crate) const FP6: Format = Format { bits: 6, fraction_bits: 3, bias: 1, largest: 0x1f };
pub(crate) const BF6: Format = Format { bits: 6, fraction_bits: 2, bias: 3, largest: 0x1f };
pub(crate) const FP4: Format = Format { bits: 4, fraction_bits: 1, bias: 1, largest: 7 };
const NAN: u8 = 0x80;

/// What a target means by fp8 and bf8.
pub(crate) fn formats(target: Target) -> [Format; 2] {
    if target.has(Features::OCP_FP8) { [OCP_FP8, OCP_BF8] } else { [FP8, BF8] }
}

/// An 8-bit exponent as a factor.
#[inline(always)]
pub(crate) fn scale(exponent: u8) -> f64 {
    if exponent == u8::MAX { f64::NAN } else { power_of_two(i32::from(exponent) - 127) }
}

impl Format {
    fn is_ocp(self) -> bool {
        self.largest < 0x7f
    }

    #[inline(always)]
    pub(crate) fn decode(self, byte: u8) -> f32 {
        let sign = 1 << (self.bits - 1);
        let is_negative = i32::from(byte) & sign != 0;
        let magnitude = i32::from(byte) & (sign - 1);
        let exponent = (magnitude >> self.fraction_bits).max(1);
        let steps = magnitude - ((exponent - 1) << self.fraction_bits);
        let step = f32::from_bits(((exponent - self.bias - self.fraction_bits + 127) as u32) << 23);
        let is_finite = magnitude <= self.largest.into();
        let value = if is_finite { steps as f32 * step } else { f32::INFINITY };
        let is_negative_zero = is_negative & (magnitude == 0);
        let is_nan = is_negative_zero & !self.is_ocp() | !is_finite & (magnitude != 0x7c);
        let signed = if is_negative { -value } else { value };
        if is_nan { f32::NAN } else { signed }
    }

    /// `x`, or where the mode clamps overflow, the nearest number within this format's range.
    #[inline(always)]
    pub(crate) fn bounded(self, mode: Mode, x: f64) -> f64 {
        if !mode.clamps_overflow() || !x.is_finite() {
            return x;
        }
        let largest = f64::from(self.decode(self.largest));
        x.clamp(-largest, largest)
    }

    #[inline(always)]
    pub(crate) fn nearest(self, x: f64) -> u8 {
        self.encode(x, f64::round_ties_even)
    }

    /// Rounds up with a probability that grows with the remainder, given 32 random bits.
    pub(crate) fn stochastic(self, x: f64, random: u32) -> u8 {
        let used = random >> (9 + self.fraction_bits);
        let nudge = f64::from(used) * power_of_two(self.fraction_bits - 23);
        self.encode(x, |steps| (steps + nudge).floor())
    }

    #[inline(always)]
    fn encode(self, x: f64, round: impl Fn(f64) -> f64) -> u8 {
        let exponent = ((x.abs().to_bits() >> 52) as i32 - 1023 + self.bias).max(1);
        let steps = x.abs() * power_of_two((self.bias + self.fraction_bits - exponent).max(-1022));
        let magnitude = round(steps) + f64::from((exponent - 1) << self.fraction_bits);
        match magnitude {
            _ if self.bits < 8 => {
                u8::from(x.is_sign_negative()) << (self.bits - 1)
                    | magnitude.min(self.largest.into()) as u8
            }
            _ if self.is_ocp() => {
                u8::from(x.is_sign_negative()) << 7
                    | if x.is_nan() {
                        0x7f
                    } else {
                        magnitude.min(f64::from(self.largest + 1)) as u8
                    }
            }
            0.0 => 0,
            ..=127.0 => magnitude as u8 | u8::from(x < 0.0) << 7,
            _ => NAN,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ocp_formats_overflow_to_nan_and_infinity() {
        assert_eq!(
            [OCP_FP8.decode(0x7e), OCP_FP8.decode(0x38), OCP_BF8.decode(0xfc)],
            [448.0, 1.0, f32::NEG_INFINITY]
        );
        assert_eq!(
            [OCP_FP8.nearest(500.0), OCP_FP8.nearest(-0.0), OCP_BF8.nearest(1e9)],
            [0x7f, 0x80, 0x7c]
        );
    }

    #[test]
    fn every_value_survives_a_round_trip() {
        assert_eq!([FP8.decode(0x7f), FP8.decode(0x40), BF8.decode(0xff)], [240.0, 1.0, -57344.0]);
        for (format, byte) in (0..=255).flat_map(|byte| [(FP8, byte), (BF8, byte)]) {
            assert_eq!(format.nearest(format.decode(byte).into()), byte);
        }
    }
}

//! The 8-bit floats of gfx942, which have no infinities and spend negative zero on their one NaN.

#[derive(Clone, Copy)]
pub(crate) struct Format {
    fraction_bits: i32,
    bias: i32,
}

pub(crate) const FP8: Format = Format { fraction_bits: 3, bias: 8 };
pub(crate) const BF8: Format = Format { fraction_bits: 2, bias: 16 };
const NAN: u8 = 0x80;

impl Format {
    pub(crate) fn decode(self, byte: u8) -> f32 {
        if byte == NAN {
            return f32::NAN;
        }
        let magnitude = i32::from(byte & 0x7f);
        let exponent = (magnitude >> self.fraction_bits).max(1);
        let steps = magnitude - ((exponent - 1) << self.fraction_bits);
        let value = steps as f32 * 2f32.powi(exponent - self.bias - self.fraction_bits);
        if byte & 0x80 == 0 { value } else { -value }
    }

    pub(crate) fn nearest(self, x: f32) -> u8 {
        self.encode(x, f64::round_ties_even)
    }

    /// Rounds up with a probability that grows with the remainder, given 32 random bits.
    pub(crate) fn stochastic(self, x: f32, random: u32) -> u8 {
        let used = random >> (9 + self.fraction_bits);
        let nudge = f64::from(used) * 2f64.powi(self.fraction_bits - 23);
        self.encode(x, |steps| (steps + nudge).floor())
    }

    fn encode(self, x: f32, round: impl Fn(f64) -> f64) -> u8 {
        let exponent = ((x.abs().to_bits() >> 23) as i32 - 127 + self.bias).max(1);
        let steps = f64::from(x.abs()) * 2f64.powi(self.bias + self.fraction_bits - exponent);
        let magnitude = round(steps) + f64::from((exponent - 1) << self.fraction_bits);
        match magnitude {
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
    fn every_value_survives_a_round_trip() {
        assert_eq!([FP8.decode(0x7f), FP8.decode(0x40), BF8.decode(0xff)], [240.0, 1.0, -57344.0]);
        for (format, byte) in (0..=255).flat_map(|byte| [(FP8, byte), (BF8, byte)]) {
            assert_eq!(format.nearest(format.decode(byte)), byte);
        }
    }
}

//! Floating-point arithmetic as the hardware does it, under the wave's MODE register.

pub(crate) mod division;
pub(crate) mod fp8;
pub(crate) mod special;

use std::ops::Neg;

use half::{bf16, f16};
use rustc_apfloat::{Float as _, FloatConvert, Round, ieee};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mode {
    /// The MODE register.
    pub(crate) bits: u32,
    /// The register has no say in how NaNs are treated.
    pub(crate) has_fixed_nans: bool,
}

/// `FP16_OVFL`: a 16-bit or 8-bit result that overflows becomes the largest finite number.
const CLAMPS_OVERFLOW: u32 = 1 << 23;

impl Mode {
    pub(crate) const fn new(rounding_and_denormals: u32, dx10_clamp: bool, ieee: bool) -> Self {
        let bits = rounding_and_denormals | (dx10_clamp as u32) << 8 | (ieee as u32) << 9;
        Mode { bits, has_fixed_nans: false }
    }

    pub(crate) fn clamping_overflow(self, is_on: bool) -> Mode {
        Mode { bits: if is_on { self.bits | CLAMPS_OVERFLOW } else { self.bits }, ..self }
    }

    pub(crate) fn clamps_overflow(self) -> bool {
        self.bits & CLAMPS_OVERFLOW != 0
    }

    /// An infinity among the sources is no overflow, and stays.
    pub(crate) fn bounded<F: Float>(self, result: F, sources: &[f64]) -> F {
        let clamps = F::BITS == 16
            && self.clamps_overflow()
            && result.magnitude() == F::INFINITY_BITS
            && sources.iter().all(|source| source.is_finite());
        if clamps { F::with_bits(result.bits() - 1) } else { result }
    }

    /// Each two-bit field for single precision is followed by one for the other two.
    fn field<F: Float>(self, first: u32) -> u32 {
        self.bits >> (first + if F::BITS == 32 { 0 } else { 2 }) & 3
    }

    fn rounding<F: Float>(self) -> Round {
        match self.field::<F>(0) {
            0 => Round::NearestTiesToEven,
            1 => Round::TowardPositive,
            2 => Round::TowardNegative,
            _ => Round::TowardZero,
        }
    }

    pub(crate) fn ieee(self) -> bool {
        self.bits & 1 << 9 != 0 && !self.has_fixed_nans
    }

    pub(crate) fn keeps_output_denormals<F: Float>(self) -> bool {
        self.field::<F>(4) & 2 != 0
    }

    pub(crate) fn input<F: Float>(self, x: F) -> F {
        if self.field::<F>(4) & 1 != 0 { x } else { x.flushed() }
    }

    pub(crate) fn output<F: Float>(self, x: F) -> F {
        if self.keeps_output_denormals::<F>() { x } else { x.flushed() }
    }

    /// The `clamp` modifier.
    pub(crate) fn saturate<F: Float>(self, x: F) -> F {
        let dx10_clamp = self.bits & 1 << 8 != 0 || self.has_fixed_nans;
        match x.widen() {
            wide if wide.is_nan() && !dx10_clamp => x,
            wide if wide > 0.0 => F::nearest(wide.min(1.0)),
            _ => F::with_bits(0),
        }
    }

    /// Rounds an exact value.
    pub(crate) fn round<F: Float>(self, exact: f64) -> F {
        self.bounded(F::rounded(exact, self.rounding::<F>()), &[exact])
    }

    pub(crate) fn add<F: Float>(self, a: F, b: F) -> F {
        let sum = match self.rounding::<F>() {
            Round::NearestTiesToEven => F::nearest(a.widen() + b.widen()),
            round => F::from_soft(a.soft().add_r(b.soft(), round).value),
        };
        self.bounded(sum, &[a.widen(), b.widen()]).or_nan_of([a, b])
    }

    pub(crate) fn mul<F: Float>(self, a: F, b: F) -> F {
        let product = match self.rounding::<F>() {
            Round::NearestTiesToEven => F::nearest(a.widen() * b.widen()),
            round => F::from_soft(a.soft().mul_r(b.soft(), round).value),
        };
        self.bounded(product, &[a.widen(), b.widen()]).or_nan_of([a, b])
    }

    pub(crate) fn fma<F: Float>(self, a: F, b: F, c: F) -> F {
        let result = match self.rounding::<F>() {
            Round::NearestTiesToEven => a.fused(b, c),
            round => F::from_soft(a.soft().mul_add_r(b.soft(), c.soft(), round).value),
        };
        self.bounded(result, &[a.widen(), b.widen(), c.widen()]).or_nan_of([a, b, c])
    }

    /// Rounds twice, and knows no denormals.
    pub(crate) fn mad<F: Float>(self, a: F, b: F, c: F) -> F {
        self.add(self.mul(a.flushed(), b.flushed()).flushed(), c.flushed()).flushed()
    }

    pub(crate) fn ldexp<F: Float>(self, x: F, exponent: i32) -> F {
        let scaled = F::from_soft(x.soft().scalbn_r(exponent, self.rounding::<F>()));
        self.bounded(scaled, &[x.widen()]).or_nan_of([x])
    }

    pub(crate) fn min<F: Float>(self, a: F, b: F) -> F {
        self.choose(a, b, a.widen().total_cmp(&b.widen()).is_lt())
    }

    pub(crate) fn max<F: Float>(self, a: F, b: F) -> F {
        self.choose(a, b, a.widen().total_cmp(&b.widen()).is_gt())
    }

    fn choose<F: Float>(self, a: F, b: F, prefer_first: bool) -> F {
        match [a, b].into_iter().find(|x| x.is_signaling()) {
            Some(signaling) if self.ieee() => signaling.quieted(),
            _ if a.is_nan() && b.is_nan() && self.has_fixed_nans => a.quieted(),
            _ if a.is_nan() => b,
            _ if b.is_nan() || prefer_first => a,
            _ => b,
        }
    }

    pub(crate) fn median<F: Float>(self, a: F, b: F, c: F) -> F {
        if a.is_nan() || b.is_nan() || c.is_nan() {
            return self.min(self.min(a, b), c);
        }
        self.max(self.min(a, b), self.min(self.max(a, b), c))
    }
}

/// An IEEE binary format. Bits travel in the low end of a `u64`.
pub(crate) trait Float: Copy + PartialOrd + Neg<Output = Self> + 'static {
    const BITS: u32;
    const FRACTION_BITS: u32;
    const SIGN: u64 = 1 << (Self::BITS - 1);
    const QUIET: u64 = 1 << (Self::FRACTION_BITS - 1);
    const INFINITY_BITS: u64 = Self::SIGN - (1 << Self::FRACTION_BITS);
    const BIAS: i32 = (Self::INFINITY_BITS >> Self::FRACTION_BITS) as i32 / 2;

    /// The same format in software, for the rare directed roundings.
    type Soft: rustc_apfloat::Float + FloatConvert<ieee::Quad>;

    fn with_bits(bits: u64) -> Self;
    fn bits(self) -> u64;
    fn widen(self) -> f64;
    fn nearest(exact: f64) -> Self;
    fn from_quad(exact: ieee::Quad, round: Round) -> Self;

    fn fused(self, b: Self, c: Self) -> Self {
        Self::nearest(self.widen().mul_add(b.widen(), c.widen()))
    }

    fn rounded(exact: f64, round: Round) -> Self {
        match round {
            Round::NearestTiesToEven => Self::nearest(exact),
            _ => Self::from_quad(exact.quad(), round),
        }
    }

    fn soft(self) -> Self::Soft {
        Self::Soft::from_bits(self.bits().into())
    }

    fn from_soft(soft: Self::Soft) -> Self {
        Self::with_bits(soft.to_bits() as u64)
    }

    fn quad(self) -> ieee::Quad {
        self.soft().convert(&mut false).value
    }

    fn magnitude(self) -> u64 {
        self.bits() & !Self::SIGN
    }

    fn is_negative(self) -> bool {
        self.bits() & Self::SIGN != 0
    }

    fn biased_exponent(self) -> i32 {
        (self.magnitude() >> Self::FRACTION_BITS) as i32
    }

    fn is_nan(self) -> bool {
        self.magnitude() > Self::INFINITY_BITS
    }

    fn is_signaling(self) -> bool {
        self.is_nan() && self.bits() & Self::QUIET == 0
    }

    fn quieted(self) -> Self {
        Self::with_bits(self.bits() | Self::QUIET)
    }

    fn flushed(self) -> Self {
        if self.biased_exponent() == 0 { Self::with_bits(self.bits() & Self::SIGN) } else { self }
    }

    /// What an invalid operation gives.
    fn default_nan() -> Self {
        Self::with_bits(Self::SIGN | Self::INFINITY_BITS | Self::QUIET)
    }

    /// Makes a NaN result independent of the host: the first NaN among the inputs, quieted.
    fn or_nan_of<const N: usize>(self, inputs: [Self; N]) -> Self {
        if !self.is_nan() {
            return self;
        }
        inputs.into_iter().find(|x| x.is_nan()).map_or(Self::default_nan(), Self::quieted)
    }
}

macro_rules! float {
    ($ty:ty, $soft:ty, $bits:ty, $nearest:expr $(, $extra:item)?) => {
        impl Float for $ty {
            const BITS: u32 = <$bits>::BITS;
            const FRACTION_BITS: u32 = <$ty>::MANTISSA_DIGITS - 1;
            type Soft = $soft;

            fn with_bits(bits: u64) -> Self {
                Self::from_bits(bits as $bits)
            }

            fn bits(self) -> u64 {
                self.to_bits().into()
            }

            fn widen(self) -> f64 {
                self.into()
            }

            fn nearest(exact: f64) -> Self {
                $nearest(exact)
            }

            fn from_quad(exact: ieee::Quad, round: Round) -> Self {
                Self::from_soft(exact.convert_r(round, &mut false).value)
            }

            $($extra)?
        }
    };
}

float!(f16, ieee::Half, u16, |x| f16::from_f32(round_to_odd(x)));
float!(bf16, ieee::BFloat, u16, |x| bf16::from_f32(round_to_odd(x)));
float!(f64, ieee::Double, u64, |x| x);
float!(
    f32,
    ieee::Single,
    u32,
    |x| x as f32,
    fn fused(self, b: f32, c: f32) -> f32 {
        self.mul_add(b, c)
    }
);

/// Narrows so that a second, coarser rounding gives what a single one would.
fn round_to_odd(exact: f64) -> f32 {
    let near = exact as f32;
    if f64::from(near) == exact || !near.is_finite() {
        return near;
    }
    let overshoots = f64::from(near).abs() > exact.abs();
    f32::from_bits((near.to_bits() - u32::from(overshoots)) | 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrowing_to_half_rounds_once() {
        let tie = 1.0 + 2f64.powi(-11);
        assert_eq!(f16::nearest(tie).to_bits(), 0x3c00);
        assert_eq!(f16::nearest(tie + 2f64.powi(-40)).to_bits(), 0x3c01);
    }

    #[test]
    fn each_precision_follows_its_own_rounding_field() {
        let single_upward = Mode::new(0xf1, true, true);
        assert_eq!(single_upward.add(1f32, 1e-30), 1f32.next_up());
        assert_eq!(single_upward.add(1f64, 1e-30), 1.0);
    }

    #[test]
    fn only_ieee_mode_propagates_a_signaling_nan_through_min() {
        let signaling = f32::from_bits(0x7f80_0001);
        assert_eq!(Mode::new(0, true, true).min(signaling, 1.0).to_bits(), 0x7fc0_0001);
        assert_eq!(Mode::new(0, true, false).min(signaling, 1.0), 1.0);
        assert!(Mode::default().min(0f32, -0.0).is_sign_negative());
    }
}

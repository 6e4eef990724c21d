//! Floating-point arithmetic as the hardware does it, under the wave's MODE register.
//!
//! The common operations are inlined, and select where they might branch, so that loops over lanes
//! vectorise.

pub(crate) mod division;
pub(crate) mod fp8;
pub(crate) mod narrow;
pub(crate) mod special;
#[cfg(test)]
mod tests;

use std::ops::Neg;

use half::{bf16, f16};
use rustc_apfloat::{Float as _, FloatConvert, Round, ieee};

use narrow::round_to_odd;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mode {
    /// The MODE register.
    pub(crate) bits: u32,
    /// The register has no say in how NaNs are treated.
    pub(crate) has_fixed_nans: bool,
}

/// `FP16_OVFL`: a 16-bit or 8-bit result that overflows becomes the largest finite number.
const CLAMPS_OVERFLOW: u32 = 1 << 23;

/// The fields that choose another rounding than to nearest.
const ROUNDING: u32 = 0xf;

impl Mode {
    pub(crate) const fn new(rounding_and_denormals: u32, dx10_clamp: bool, ieee: bool) -> Self {
        let bits = rounding_and_denormals | (dx10_clamp as u32) << 8 | (ieee as u32) << 9;
        Mode { bits, has_fixed_nans: false }
    }

    pub(crate) fn clamping_overflow(self, is_on: bool) -> Mode {
        Mode { bits: if is_on { self.bits | CLAMPS_OVERFLOW } else { self.bits }, ..self }
    }

    /// Whether results round to nearest, and overflow to infinity.
    #[inline(always)]
    pub(crate) fn is_usual(self) -> bool {
        self.bits == self.usual().bits
    }

    #[inline(always)]
    pub(crate) fn usual(self) -> Mode {
        Mode { bits: self.bits & !(ROUNDING | CLAMPS_OVERFLOW), ..self }
    }

    #[inline(always)]
    pub(crate) fn clamps_overflow(self) -> bool {
        self.bits & CLAMPS_OVERFLOW != 0
    }

    /// An infinity among the sources is no overflow, and stays.
    #[inline(always)]
    pub(crate) fn bounded<F: Float>(self, result: F, sources: &[f64]) -> F {
        let clamps = F::BITS == 16
            && self.clamps_overflow()
            && result.magnitude() == F::INFINITY_BITS
            && sources.iter().all(|source| source.is_finite());
        if clamps { F::with_bits(result.bits() - 1) } else { result }
    }

    /// Each two-bit field for single precision is followed by one for the other two.
    #[inline(always)]
    fn field<F: Float>(self, first: u32) -> u32 {
        self.bits >> (first + if F::BITS == 32 { 0 } else { 2 }) & 3
    }

    #[inline(always)]
    fn rounding<F: Float>(self) -> Round {
        match self.field::<F>(0) {
            0 => Round::NearestTiesToEven,
            1 => Round::TowardPositive,
            2 => Round::TowardNegative,
            _ => Round::TowardZero,
        }
    }

    #[inline(always)]
    pub(crate) fn ieee(self) -> bool {
        self.bits & 1 << 9 != 0 && !self.has_fixed_nans
    }

    #[inline(always)]
    pub(crate) fn keeps_output_denormals<F: Float>(self) -> bool {
        self.field::<F>(4) & 2 != 0
    }

    #[inline(always)]
    pub(crate) fn input<F: Float>(self, x: F) -> F {
        x.flushed_unless(self.field::<F>(4) & 1 != 0)
    }

    #[inline(always)]
    pub(crate) fn output<F: Float>(self, x: F) -> F {
        x.flushed_unless(self.keeps_output_denormals::<F>())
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
    #[inline(always)]
    pub(crate) fn round<F: Float>(self, exact: f64) -> F {
        self.bounded(F::rounded(exact, self.rounding::<F>()), &[exact])
    }

    #[inline(always)]
    pub(crate) fn add<F: Float>(self, a: F, b: F) -> F {
        let sum = match self.rounding::<F>() {
            Round::NearestTiesToEven => F::nearest(a.widen() + b.widen()),
            round => in_software(move || a.soft().add_r(b.soft(), round).value),
        };
        self.bounded(sum, &[a.widen(), b.widen()]).or_nan_of([a, b])
    }

    #[inline(always)]
    pub(crate) fn mul<F: Float>(self, a: F, b: F) -> F {
        let product = match self.rounding::<F>() {
            Round::NearestTiesToEven => F::nearest(a.widen() * b.widen()),
            round => in_software(move || a.soft().mul_r(b.soft(), round).value),
        };
        self.bounded(product, &[a.widen(), b.widen()]).or_nan_of([a, b])
    }

    #[inline(always)]
    pub(crate) fn fma<F: Float>(self, a: F, b: F, c: F) -> F {
        let result = match self.rounding::<F>() {
            Round::NearestTiesToEven => a.fused(b, c),
            round => in_software(move || a.soft().mul_add_r(b.soft(), c.soft(), round).value),
        };
        self.bounded(result, &[a.widen(), b.widen(), c.widen()]).or_nan_of([a, b, c])
    }

    /// Rounds twice, and knows no denormals.
    #[inline(always)]
    pub(crate) fn mad<F: Float>(self, a: F, b: F, c: F) -> F {
        self.add(self.mul(a.flushed(), b.flushed()).flushed(), c.flushed()).flushed()
    }

    #[inline(always)]
    pub(crate) fn ldexp<F: Float>(self, x: F, exponent: i32) -> F {
        let round = self.rounding::<F>();
        let scaled = if F::BITS < 64 {
            // The product is exact, and a greater power would overflow or vanish just the same.
            F::rounded(x.widen() * power_of_two(exponent.clamp(-400, 400)), round)
        } else if round == Round::NearestTiesToEven && exponent.unsigned_abs() < 1023 {
            F::nearest(x.widen() * power_of_two(exponent))
        } else {
            in_software(move || x.soft().scalbn_r(exponent, round))
        };
        self.bounded(scaled, &[x.widen()]).or_nan_of([x])
    }

    #[inline(always)]
    pub(crate) fn min<F: Float>(self, a: F, b: F) -> F {
        self.choose(a, b, a.precedes(b))
    }

    #[inline(always)]
    pub(crate) fn max<F: Float>(self, a: F, b: F) -> F {
        self.choose(a, b, b.precedes(a))
    }

    #[inline(always)]
    fn choose<F: Float>(self, a: F, b: F, prefer_first: bool) -> F {
        let number = if !a.is_nan() & (b.is_nan() | prefer_first) { a } else { b };
        let quiets_first =
            self.ieee() & a.is_signaling() | self.has_fixed_nans & a.is_nan() & b.is_nan();
        let quiets_second = self.ieee() & b.is_signaling();
        let second = if quiets_second { b.quieted() } else { number };
        if quiets_first { a.quieted() } else { second }
    }

    #[inline(always)]
    pub(crate) fn median<F: Float>(self, a: F, b: F, c: F) -> F {
        if a.is_nan() || b.is_nan() || c.is_nan() {
            return self.min(self.min(a, b), c);
        }
        self.max(self.min(a, b), self.min(self.max(a, b), c))
    }
}

/// Hosts differ in which NaN an operation gives. Here it is the first operand's.
#[inline(always)]
pub(crate) fn sum(a: f64, b: f64) -> f64 {
    (a + b).or_nan_of([a, b])
}

/// With the NaNs of [`sum`].
#[inline(always)]
pub(crate) fn product(a: f64, b: f64) -> f64 {
    (a * b).or_nan_of([a, b])
}

/// Keeps a rare and long computation out of the loops over lanes.
#[cold]
#[inline(never)]
fn in_software<F: Float>(compute: impl FnOnce() -> F::Soft) -> F {
    F::from_soft(compute())
}

/// For the exponent of a normal f64.
#[inline(always)]
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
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

    #[inline(always)]
    fn fused(self, b: Self, c: Self) -> Self {
        Self::nearest(self.widen().mul_add(b.widen(), c.widen()))
    }

    #[inline(always)]
    fn rounded(exact: f64, round: Round) -> Self {
        let near = Self::nearest(exact);
        let is_outward = match round {
            Round::TowardPositive => !near.is_negative(),
            Round::TowardNegative => near.is_negative(),
            Round::TowardZero => false,
            _ => return near,
        };
        let falls_short = is_outward & (near.widen().abs() < exact.abs());
        let overshoots = !is_outward & (near.widen().abs() > exact.abs());
        Self::with_bits(near.bits() + u64::from(falls_short) - u64::from(overshoots))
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

    #[inline(always)]
    fn magnitude(self) -> u64 {
        self.bits() & !Self::SIGN
    }

    #[inline(always)]
    fn is_negative(self) -> bool {
        self.bits() & Self::SIGN != 0
    }

    #[inline(always)]
    fn biased_exponent(self) -> i32 {
        (self.magnitude() >> Self::FRACTION_BITS) as i32
    }

    #[inline(always)]
    fn is_nan(self) -> bool {
        self.magnitude() > Self::INFINITY_BITS
    }

    #[inline(always)]
    fn is_signaling(self) -> bool {
        self.is_nan() && self.bits() & Self::QUIET == 0
    }

    #[inline(always)]
    fn quieted(self) -> Self {
        Self::with_bits(self.bits() | Self::QUIET)
    }

    #[inline(always)]
    fn flushed(self) -> Self {
        self.flushed_unless(false)
    }

    #[inline(always)]
    fn flushed_unless(self, keeps_denormals: bool) -> Self {
        let kept = Self::SIGN | (u64::from(keeps_denormals) * (Self::SIGN - 1));
        let is_tiny = self.bits() & Self::INFINITY_BITS == 0;
        Self::with_bits(if is_tiny { self.bits() & kept } else { self.bits() })
    }

    /// Orders numbers, and -0 before 0.
    #[inline(always)]
    fn precedes(self, other: Self) -> bool {
        let (a, b) = (self.bits(), other.bits());
        if (a | b) & Self::SIGN != 0 { a > b } else { a < b }
    }

    /// What an invalid operation gives.
    #[inline(always)]
    fn default_nan() -> Self {
        Self::with_bits(Self::SIGN | Self::INFINITY_BITS | Self::QUIET)
    }

    /// Makes a NaN result independent of the host: the first NaN among the inputs, quieted.
    #[inline(always)]
    fn or_nan_of<const N: usize>(self, inputs: [Self; N]) -> Self {
        let nan = Self::default_nan().unless_nan_among(inputs);
        if self.is_nan() { nan } else { self }
    }

    /// The first NaN among the inputs, quieted, if there is one.
    #[inline(always)]
    fn unless_nan_among<const N: usize>(mut self, inputs: [Self; N]) -> Self {
        for index in (0..N).rev() {
            self = if inputs[index].is_nan() { inputs[index].quieted() } else { self };
        }
        self
    }
}

macro_rules! float {
    // The two expressions widen `$x` to f64, and round it from f64.
    ($ty:ty, $soft:ty, $bits:ty, |$x:ident| $widen:expr, $nearest:expr $(, $extra:item)?) => {
        impl Float for $ty {
            const BITS: u32 = <$bits>::BITS;
            const FRACTION_BITS: u32 = <$ty>::MANTISSA_DIGITS - 1;
            type Soft = $soft;

            #[inline(always)]
            fn with_bits(bits: u64) -> Self {
                Self::from_bits(bits as $bits)
            }

            #[inline(always)]
            fn bits(self) -> u64 {
                self.to_bits().into()
            }

            #[inline(always)]
            fn widen(self) -> f64 {
                let $x = self;
                $widen
            }

            #[inline(always)]
            fn nearest($x: f64) -> Self {
                $nearest
            }

            fn from_quad(exact: ieee::Quad, round: Round) -> Self {
                Self::from_soft(exact.convert_r(round, &mut false).value)
            }

            $($extra)?
        }
    };
}

float!(f16, ieee::Half, u16, |x| narrow::widen_f16(x).into(), narrow::to_f16(round_to_odd(x)));
float!(
    bf16,
    ieee::BFloat,
    u16,
    |x| f32::from_bits(u32::from(x.to_bits()) << 16).into(),
    narrow::to_bf16(round_to_odd(x))
);
float!(f64, ieee::Double, u64, |x| x, x);
float!(
    f32,
    ieee::Single,
    u32,
    |x| x.into(),
    x as f32,
    #[inline(always)]
    fn fused(self, b: f32, c: f32) -> f32 {
        self.mul_add(b, c)
    }
);

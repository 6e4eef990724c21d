//! Approximations, and the instructions that take a float apart.

use std::f64::consts::{LN_2, TAU};

use rustc_apfloat::Float as _;

use super::{Float, Mode, in_software, power_of_two};

/// The transcendental unit. It knows no single-precision denormals, and gives a double only about
/// single precision, so code that skips the refinement goes wrong here as it would on hardware.
#[inline(always)]
pub(crate) fn approximate<F: Float>(x: F, function: impl Fn(f64) -> f64) -> F {
    let result = match F::BITS {
        32 => F::nearest(function(x.flushed().widen())).flushed(),
        64 => match function(x.widen()) {
            exact if exact.is_normal() => F::with_bits((exact.to_bits() + (1 << 28)) >> 29 << 29),
            exact => F::nearest(exact),
        },
        _ => F::nearest(function(x.widen())),
    };
    result.or_nan_of([x])
}

#[inline(always)]
pub(crate) fn reciprocal<F: Float>(x: F) -> F {
    approximate(x, f64::recip)
}

/// For f16 and f32, where it rounds as `f64::exp2` would.
#[inline(always)]
pub(crate) fn exp2<F: Float>(x: F) -> F {
    approximate(
        x,
        #[inline(always)]
        |x| {
            // Adding this leaves the nearest integer in the low bits.
            const ROUNDER: f64 = (3u64 << 51) as f64;
            let x = x.clamp(-200.0, 200.0);
            let whole = x + ROUNDER;
            let fraction = x - (whole - ROUNDER);
            let mut sum = EXP2_SERIES[EXP2_SERIES.len() - 1];
            for coefficient in EXP2_SERIES.iter().rev().skip(1) {
                sum = sum * fraction + coefficient;
            }
            sum * power_of_two((whole.to_bits() as i16).into())
        },
    )
}

/// The Taylor series of 2^x, as far as f64 can tell its terms between -0.5 and 0.5.
const EXP2_SERIES: [f64; 14] = {
    let mut series = [1.0; 14];
    let mut n = 1;
    while n < series.len() {
        series[n] = series[n - 1] * LN_2 / n as f64;
        n += 1;
    }
    series
};

/// The sine of an angle in turns, moved on by `phase` turns.
pub(crate) fn sine<F: Float>(x: F, phase: f64) -> F {
    if x.magnitude() == 0 && phase == 0.0 {
        return x;
    }
    let turns = x.widen() % 1.0 + phase;
    let turns = turns - turns.round();
    // Folding into a quarter turn keeps the zeroes exact.
    let folded = if turns.abs() > 0.25 { 0.5f64.copysign(turns) - turns } else { turns };
    F::nearest((folded * TAU).sin()).or_nan_of([x])
}

/// Applies a function whose result the format holds exactly.
#[inline(always)]
pub(crate) fn exactly<F: Float>(x: F, function: impl Fn(f64) -> f64) -> F {
    F::nearest(function(x.widen())).or_nan_of([x])
}

/// Never reaches 1, however small a negative input is.
#[inline(always)]
pub(crate) fn fract<F: Float>(mode: Mode, x: F) -> F {
    let fraction = mode.add(x, -exactly(x, f64::floor));
    let below_one = F::with_bits(F::nearest(1.0).bits() - 1);
    if fraction > below_one { below_one } else { fraction }
}

pub(crate) fn frexp<F: Float>(x: F) -> (F, i32) {
    if x.magnitude() == 0 || x.magnitude() >= F::INFINITY_BITS {
        return (x.or_nan_of([x]), 0);
    }
    let wide = x.widen();
    if wide.is_subnormal() {
        let mut exponent = 0;
        let mantissa = in_software(|| x.soft().frexp(&mut exponent));
        return (mantissa, exponent);
    }
    let mantissa = f64::from_bits(wide.to_bits() & !f64::INFINITY_BITS | 0.5f64.to_bits());
    (F::nearest(mantissa), wide.biased_exponent() - 1022)
}

/// The bit of a `v_cmp_class` mask that selects this value.
#[inline(always)]
pub(crate) fn class<F: Float>(x: F) -> u32 {
    let distance_from_zero = match x.magnitude() {
        _ if x.is_nan() => return u32::from(!x.is_signaling()),
        0 => 0,
        _ if x.biased_exponent() == 0 => 1,
        magnitude if magnitude < F::INFINITY_BITS => 2,
        _ => 3,
    };
    if x.is_negative() { 5 - distance_from_zero } else { 6 + distance_from_zero }
}

/// The first 1,201 bits of 2/π.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b0000,
];

/// `v_trig_preop_f64`: the 53 bits of 2/π that matter for one step of reducing `x`.
pub(crate) fn trig_preop(mode: Mode, x: f64, segment: u32) -> f64 {
    let shift = (segment & 31) as i32 * 53 + (x.biased_exponent() - 1077).max(0);
    let word = |index: i32| u128::from(TWO_OVER_PI.get(index as usize).copied().unwrap_or(0));
    let window = word(shift / 64) << 64 | word(shift / 64 + 1);
    let bits = (window << (shift % 64) >> (128 - 53)) as u64;
    let boost = if x.biased_exponent() >= 1968 { 128 } else { 0 };
    mode.ldexp(bits as f64, boost - 53 - shift)
}

/// The cube-map face that a direction points at: its number, its two coordinates, and twice the
/// major axis.
pub(crate) fn cube_face(x: f32, y: f32, z: f32) -> [f32; 4] {
    if z.abs() >= x.abs() && z.abs() >= y.abs() {
        if z < 0.0 { [5.0, -x, -y, 2.0 * z] } else { [4.0, x, -y, 2.0 * z] }
    } else if y.abs() >= x.abs() {
        if y < 0.0 { [3.0, x, -z, 2.0 * y] } else { [2.0, x, z, 2.0 * y] }
    } else if x < 0.0 {
        [1.0, z, -y, 2.0 * x]
    } else {
        [0.0, -z, -y, 2.0 * x]
    }
}

//! The three instructions around the Newton iteration of a correctly rounded division.

use rustc_apfloat::{Float as _, Round, Status, ieee::Quad};

use super::{Float, Mode};

/// The power of two by which operands are moved away from the ends of the range.
fn step<F: Float>() -> i32 {
    if F::BITS == 64 { 128 } else { 64 }
}

/// `v_div_scale`: scales `x`, which is one of the two operands. The flag says that only one of them
/// is scaled, so that [`fmas`] must scale the quotient back.
#[inline(always)]
pub(crate) fn scale<F: Float>(mode: Mode, x: F, denominator: F, numerator: F) -> (F, bool) {
    if denominator.magnitude() == 0 || numerator.magnitude() == 0 {
        return (F::default_nan(), false);
    }
    let smallest_normal = F::with_bits(1 << F::FRACTION_BITS).widen();
    let d = denominator.widen().abs();
    let n = numerator.widen().abs();
    let tiny_reciprocal = d * smallest_normal > 1.0;
    let tiny_quotient = n / smallest_normal < d;
    let huge_gap = (F::BIAS + 1) / 4 * 3;
    let tiny_exponent = if F::BITS == 64 { 53 } else { 23 };
    let only = |operand: F, power: i32| (if x == operand { power } else { 0 }, true);

    let step = step::<F>();
    let (power, one_sided) =
        if numerator.biased_exponent() - denominator.biased_exponent() >= huge_gap {
            only(denominator, step)
        } else if d < smallest_normal {
            (step, false)
        } else if tiny_reciprocal && tiny_quotient {
            only(denominator, -step)
        } else if tiny_reciprocal {
            (-step, false)
        } else if tiny_quotient {
            only(numerator, step)
        } else if numerator.biased_exponent() <= tiny_exponent {
            (step, false)
        } else {
            (0, false)
        };
    (if power == 0 { x } else { mode.ldexp(x, power) }, one_sided)
}

/// `v_div_fmas`: a fused multiply-add that undoes a one-sided scaling before it rounds.
pub(crate) fn fmas<F: Float>(mode: Mode, a: F, b: F, quotient: F, one_sided: bool) -> F {
    if !one_sided {
        return mode.fma(a, b, quotient);
    }
    let power = if quotient.biased_exponent() > F::BIAS { step::<F>() } else { -step::<F>() };
    let sum = a.quad().mul_add_r(b.quad(), quotient.quad(), Round::TowardZero);
    let sticky = u128::from(sum.status.contains(Status::INEXACT));
    let exact = Quad::from_bits(sum.value.to_bits() | sticky).scalbn(power);
    F::from_quad(exact, mode.rounding::<F>()).or_nan_of([a, b, quotient])
}

/// `v_div_fixup`: gives the quotient its sign, and replaces it in the special cases.
#[inline(always)]
pub(crate) fn fixup<F: Float>(quotient: F, denominator: F, numerator: F) -> F {
    let d = denominator.magnitude();
    let n = numerator.magnitude();
    let infinity = F::INFINITY_BITS;
    if d > infinity || n > infinity || (d == n && (d == 0 || d == infinity)) {
        return F::default_nan().or_nan_of([numerator, denominator]);
    }
    let gap = numerator.biased_exponent() - denominator.biased_exponent();
    let magnitude = if d == 0 || n == infinity {
        infinity
    } else if d == infinity || n == 0 || gap < -F::BIAS - F::FRACTION_BITS as i32 {
        0
    } else {
        // The iteration turns an overflow into a NaN.
        quotient.magnitude().min(infinity)
    };
    F::with_bits((denominator.bits() ^ numerator.bits()) & F::SIGN | magnitude)
}

#[cfg(test)]
mod tests {
    use super::super::special::reciprocal;
    use super::*;
    use crate::memory::junk;

    /// The sequence that compilers emit.
    fn divide<F: Float>(numerator: F, denominator: F) -> F {
        let mode = Mode::new(0xf0, true, true);
        let one = F::nearest(1.0);
        let (d, _) = scale(mode, denominator, denominator, numerator);
        let (n, one_sided) = scale(mode, numerator, denominator, numerator);
        let refine = |r: F| mode.fma(mode.fma(-d, r, one), r, r);
        let mut r = refine(reciprocal(d));
        let mut q = mode.mul(n, r);
        if F::BITS == 64 {
            r = refine(r);
            q = mode.mul(n, r);
        } else {
            q = mode.fma(mode.fma(-d, q, n), r, q);
        }
        fixup(fmas(mode, mode.fma(-d, q, n), r, q, one_sided), denominator, numerator)
    }

    fn check_against_the_host<F: Float>() {
        let top = F::INFINITY_BITS >> F::FRACTION_BITS;
        let operand = |seed: u32| {
            let [choice, high, low] = [0, 1, 2].map(|part| u64::from(junk(junk(3 * seed + part))));
            let exponent = match choice & 3 {
                0 => (choice >> 8) % 3,
                1 => top - (choice >> 8) % 4,
                _ => (choice >> 8) % top,
            };
            let fraction = if choice & 0x1c == 0 { 0 } else { high << 32 | low };
            let fraction = fraction & ((1 << F::FRACTION_BITS) - 1);
            F::with_bits(choice >> 5 << (F::BITS - 1) | exponent << F::FRACTION_BITS | fraction)
        };
        for seed in 0..50_000 {
            let n = operand(2 * seed);
            let d = operand(2 * seed + 1);
            let found = divide(n, d);
            let wanted = F::nearest(n.widen() / d.widen());
            let same = found.bits() == wanted.bits() || found.is_nan() && wanted.is_nan();
            assert!(same, "{:e} / {:e} gave {:e}", n.widen(), d.widen(), found.widen());
        }
    }

    #[test]
    fn single_precision_division_is_correctly_rounded() {
        check_against_the_host::<f32>();
    }

    #[test]
    fn double_precision_division_is_correctly_rounded() {
        check_against_the_host::<f64>();
    }
}

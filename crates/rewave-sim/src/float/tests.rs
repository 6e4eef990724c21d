use fastrand::Rng;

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

/// Often tiny, huge or not finite, and often with a short fraction.
fn awkward<F: Float>(rng: &mut Rng) -> F {
    let top = F::INFINITY_BITS >> F::FRACTION_BITS;
    let exponent = [rng.u64(..3), top - rng.u64(..3), rng.u64(..=top)][rng.usize(..3)];
    let fraction = rng.u64(..) << rng.u32(..=F::FRACTION_BITS) & (2 * F::QUIET - 1);
    F::with_bits(rng.u64(..) & F::SIGN | exponent << F::FRACTION_BITS | fraction)
}

fn check_against_software<F: Float>() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..20_000 {
        let mode = Mode::new(0xf0 | rng.u32(..16), true, true);
        let round = mode.rounding::<F>();
        let x: F = awkward(&mut rng);
        let other: F = awkward(&mut rng);
        let case = (x.bits(), other.bits(), round);

        let power =
            [rng.i32(-30..30), rng.i32(-4 * F::BIAS..4 * F::BIAS), rng.i32(..)][rng.usize(..3)];
        let scaled = F::from_soft(x.soft().scalbn_r(power, round)).or_nan_of([x]);
        assert_eq!(mode.ldexp(x, power).bits(), scaled.bits(), "{case:x?} by {power}");

        let exact = x.widen() * other.widen();
        let rounded = F::from_quad(exact.quad(), round);
        assert_eq!(F::rounded(exact, round).bits(), rounded.bits(), "{case:x?}");

        if x.magnitude() != 0 && x.magnitude() < F::INFINITY_BITS {
            let mut wanted = 0;
            let mantissa = F::from_soft(x.soft().frexp(&mut wanted));
            let (found, exponent) = special::frexp(x);
            assert_eq!((found.bits(), exponent), (mantissa.bits(), wanted), "{case:x?}");
        }
        if !x.is_nan() && !other.is_nan() {
            assert_eq!(x.precedes(other), x.widen().total_cmp(&other.widen()).is_lt(), "{case:x?}");
        }
    }
}

#[test]
fn scaling_rounding_and_ordering_agree_with_software() {
    check_against_software::<f16>();
    check_against_software::<f32>();
    check_against_software::<f64>();
}

#[test]
fn the_series_for_exp2_rounds_as_the_library_does() {
    fn check<F: Float>(x: F) {
        let wanted = special::approximate(x, f64::exp2);
        assert_eq!(special::exp2(x).bits(), wanted.bits(), "{:#x}", x.bits());
    }
    (0..=u16::MAX).map(f16::from_bits).for_each(check);
    let mut rng = Rng::with_seed(1);
    for _ in 0..50_000 {
        check(awkward::<f32>(&mut rng));
        check(320.0 * (rng.f32() - 0.5));
    }
}

//! `pow`, `powr`, `pown` and `rootn`.

use rewave_ir::{BinaryOp, Builder, CastOp, Flags, Generic, Type, Value};

use super::{constant, native::power_of_size, site::Site};

/// Each multiplication adds half a unit of error, and the libraries allow 16.
const MOST_FACTORS: f64 = 12.0;
const RELAXED: Flags = Flags::AFN.union(Flags::NNAN).union(Flags::NINF);

pub(super) fn fold(b: &mut Builder<'_, '_>, site: &Site<'_>) -> Option<Value> {
    let [x, y] = site.arguments[..] else { return None };
    // The call's other flags promise nothing of the steps between, and `contract` would fuse them.
    b.set_fast_math(site.call.flags & Flags::AFN, site.call.accuracy);
    let exponent = match site.name {
        "pown" => b.function().signed_int(y).map(|n| n as f64),
        "rootn" => b.function().signed_int(y).map(|n| (n as f64).recip()),
        _ => constant::uniform(b.function(), y),
    };
    if let Some(exponent) = exponent.filter(|&exponent| may_expand(site, exponent)) {
        let drops_sign = site.name == "powr" && exponent.fract() == 0.0;
        return Some(b.each_element(&[x], |b, x| {
            let base = if drops_sign { b.intrinsic(Generic::FAbs, x) } else { x[0] };
            constant_power(b, base, exponent)
        }));
    }
    if !site.call.flags.contains(RELAXED) || site.element != Type::FLOAT {
        return None;
    }
    match site.name {
        "pow" => Some(b.intrinsic(Generic::Pow, &[x, y])),
        "powr" => Some(b.each_element(&[x, y], |b, x| power_of_size(b, x[0], x[1]))),
        "pown" => Some(b.each_element(&[x, y], |b, x| whole_power(b, x[0], x[1]))),
        _ => None,
    }
}

fn may_expand(site: &Site<'_>, exponent: f64) -> bool {
    let flags = site.call.flags;
    match exponent {
        // `pow` takes -inf to +inf, where a root gives NaN.
        0.5 | -0.5 => site.name != "pow" || flags.contains(Flags::NINF),
        // `powr` of a negative number is NaN.
        0.0 | 1.0 | 2.0 | -1.0 => site.name != "powr" || flags.contains(Flags::NNAN),
        _ => flags.contains(RELAXED) && exponent.fract() == 0.0 && exponent.abs() <= MOST_FACTORS,
    }
}

/// `exponent` is a small whole number, or plus or minus a half.
fn constant_power(b: &mut Builder<'_, '_>, x: Value, exponent: f64) -> Value {
    let one = b.float(b.ty(x), 1.0);
    let count = exponent.abs() as u32;
    let power = if exponent.abs() == 0.5 {
        // The root of -0 is -0, and the power is +0.
        let root = b.intrinsic(Generic::Sqrt, &[x]);
        b.intrinsic(Generic::FAbs, &[root])
    } else if count == 0 {
        one
    } else {
        (0..count.ilog2()).rev().fold(x, |power, bit| {
            let square = b.binary(BinaryOp::FMul, power, power);
            if count >> bit & 1 == 1 { b.binary(BinaryOp::FMul, square, x) } else { square }
        })
    };
    if exponent < 0.0 { b.binary(BinaryOp::FDiv, one, power) } else { power }
}

/// A `float` to the power of an `i32`. It has the sign of `x` if `n` is odd.
fn whole_power(b: &mut Builder<'_, '_>, x: Value, n: Value) -> Value {
    let y = b.cast(CastOp::SiToFp, n, Type::FLOAT);
    let size = power_of_size(b, x, y);
    let [x, size] = [x, size].map(|float| b.cast(CastOp::Bitcast, float, Type::I32));
    let if_odd = b.binary_with(BinaryOp::Shl, n, 31);
    let sign = b.binary(BinaryOp::And, if_odd, x);
    let bits = b.binary(BinaryOp::Or, sign, size);
    b.cast(CastOp::Bitcast, bits, Type::FLOAT)
}

//! Library calls whose arguments are all constants.

use rewave_ir::{Builder, Constant, Flags, Function, Type, Value};

use super::site::Site;

/// From `libm`, so that every host gives the same code.
fn evaluate(name: &str, x: f64, y: f64) -> Option<f64> {
    use libm::*;
    Some(match name {
        "sin" => sin(x),
        "cos" => cos(x),
        "tan" => tan(x),
        "asin" => asin(x),
        "acos" => acos(x),
        "atan" => atan(x),
        "sinh" => sinh(x),
        "cosh" => cosh(x),
        "tanh" => tanh(x),
        "asinh" => asinh(x),
        "acosh" => acosh(x),
        "atanh" => atanh(x),
        "exp" => exp(x),
        "exp2" => exp2(x),
        "exp10" => exp10(x),
        "expm1" => expm1(x),
        "log" => log(x),
        "log2" => log2(x),
        "log10" => log10(x),
        "log1p" => log1p(x),
        "erf" => erf(x),
        "erfc" => erfc(x),
        "tgamma" => tgamma(x),
        "sqrt" => sqrt(x),
        "rsqrt" => sqrt(x).recip(),
        "cbrt" => cbrt(x),
        "atan2" => atan2(x, y),
        "hypot" => hypot(x, y),
        "pow" => pow(x, y),
        "powr" if x > 0.0 => pow(x, y),
        _ => return None,
    })
}

/// The elements of a float or a vector of floats, if they are all constants.
fn elements(function: &Function, value: Value) -> Option<Vec<f64>> {
    let ty = function.ty(value);
    let lanes = function.types.vector_len(ty).unwrap_or(1) as usize;
    let number = |scalar| match (function.constant(scalar)?, function.types.scalar(ty)) {
        (&Constant::Float(bits), Type::HALF) => Some(half::f16::from_bits(bits as u16).into()),
        (&Constant::Float(bits), Type::FLOAT) => Some(f32::from_bits(bits as u32).into()),
        (&Constant::Float(bits), _) => Some(f64::from_bits(bits)),
        _ => None,
    };
    match function.constant(value)? {
        Constant::Zero => Some(vec![0.0; lanes]),
        &Constant::Splat(element) => Some(vec![number(element)?; lanes]),
        Constant::Aggregate(members) => members.iter().map(|&member| number(member)).collect(),
        _ => Some(vec![number(value)?]),
    }
}

/// The number that is in every element.
pub(super) fn uniform(function: &Function, value: Value) -> Option<f64> {
    let all = elements(function, value)?;
    all.iter().all(|&each| each == all[0]).then_some(all[0])
}

pub(super) fn fold(b: &mut Builder<'_, '_>, site: &Site<'_>) -> Option<Value> {
    let &last = site.arguments.last()?;
    if b.ty(last) != site.ty {
        return None;
    }
    let firsts = elements(b.function(), site.arguments[0])?;
    let lasts = elements(b.function(), last)?;
    let result =
        |(x, y)| evaluate(site.name, x, y).filter(|&result| is_certain(site, [x, y, result]));
    let results: Vec<f64> = firsts.into_iter().zip(lasts).map(result).collect::<Option<_>>()?;
    if site.ty == site.element {
        return Some(b.float(site.ty, results[0]));
    }
    let members = results.into_iter().map(|result| b.float(site.element, result)).collect();
    Some(b.constant(site.ty, Constant::Aggregate(members)))
}

/// Takes the arguments and the result. Without `fast`, every library must give the same there.
fn is_certain(site: &Site<'_>, numbers @ [x, ..]: [f64; 3]) -> bool {
    let smallest_normal = match site.element {
        Type::HALF => half::f16::MIN_POSITIVE.into(),
        Type::FLOAT => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    };
    // What becomes of a denormal depends on the mode.
    let is_plain = |it: f64| it == 0.0 || it.is_finite() && it.abs() >= smallest_normal;
    let is_small_whole = |it: f64| it.fract() == 0.0 && it.abs() <= 1024.0;
    let is_exact =
        numbers.into_iter().all(is_small_whole) && (x.abs() <= 4.0 || site.name.starts_with("log"));
    let is_special = site.arguments.len() == 1 && (x == 0.0 || x.abs() == 1.0);
    numbers.into_iter().all(is_plain)
        && (is_exact || is_special || site.call.flags.contains(Flags::FAST))
}

//! The hardware's own approximations, which it has for `float`.

use rewave_ir::{Amdgcn, BinaryOp, Builder, Flags, Generic, Type, Value};

use super::site::Site;

pub(super) fn fold(b: &mut Builder<'_, '_>, site: &Site<'_>) -> Option<Value> {
    if site.element != Type::FLOAT {
        return None;
    }
    b.set_fast_math(Flags::AFN, site.call.accuracy);
    let arguments = &site.arguments[..];
    Some(match site.name {
        "sin" => b.intrinsic(Generic::Sin, arguments),
        "cos" => b.intrinsic(Generic::Cos, arguments),
        "exp" => b.intrinsic(Generic::Exp, arguments),
        "exp2" => b.intrinsic(Generic::Exp2, arguments),
        "exp10" => b.intrinsic(Generic::Exp10, arguments),
        "log" => b.intrinsic(Generic::Log, arguments),
        "log2" => b.intrinsic(Generic::Log2, arguments),
        "log10" => b.intrinsic(Generic::Log10, arguments),
        "sqrt" => b.intrinsic(Generic::Sqrt, arguments),
        "rsqrt" => b.each_element(arguments, |b, x| b.intrinsic(Amdgcn::Rsq, x)),
        "recip" => b.each_element(arguments, |b, x| b.intrinsic(Amdgcn::Rcp, x)),
        "divide" => b.binary(BinaryOp::FDiv, arguments[0], arguments[1]),
        "powr" => b.each_element(arguments, |b, x| power_of_size(b, x[0], x[1])),
        "tan" => b.each_element(arguments, |b, x| {
            let sine = b.intrinsic(Generic::Sin, x);
            let cosine = b.intrinsic(Generic::Cos, x);
            b.binary(BinaryOp::FDiv, sine, cosine)
        }),
        "sincos" => {
            let cosine = b.intrinsic(Generic::Cos, &arguments[..1]);
            b.store(cosine, arguments[1], 4);
            b.intrinsic(Generic::Sin, &arguments[..1])
        }
        _ => return None,
    })
}

/// `|x|^y` on a `float`, as `2^(y log2 |x|)`.
pub(super) fn power_of_size(b: &mut Builder<'_, '_>, x: Value, y: Value) -> Value {
    let size = b.intrinsic(Generic::FAbs, &[x]);
    let log2 = b.intrinsic(Generic::Log2, &[size]);
    // This multiplication gives zero for zero times anything, which makes `x^0` and `1^y` one.
    let exponent = b.intrinsic(Amdgcn::FMulLegacy, &[y, log2]);
    b.intrinsic(Generic::Exp2, &[exponent])
}

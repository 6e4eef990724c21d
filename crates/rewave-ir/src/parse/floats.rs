//! Floating-point literals, in the spellings of LLVM 16 to 24.

use half::{bf16, f16};
use rustc_apfloat::{Float, Round, Status, ieee};

use crate::Type;

/// The bits of the format, and of its fraction.
fn widths(ty: Type) -> (u32, u32) {
    match ty {
        Type::HALF => (16, 10),
        Type::BFLOAT => (16, 7),
        Type::FLOAT => (32, 23),
        _ => (64, 52),
    }
}

/// The bits of a literal of type `ty`. A NaN's payload is part of the text, as in `+nan(0x3F)`.
pub(super) fn float(text: &str, ty: Type) -> Option<u64> {
    let (width, _) = widths(ty);
    match text.as_bytes() {
        [b'f', b'0', b'x', digits @ ..] if digits.len() == width as usize / 4 => hex(&text[3..]),
        [b'0', b'x', b'H', ..] if ty == Type::HALF => hex(&text[3..]).filter(|it| it >> 16 == 0),
        [b'0', b'x', b'R', ..] if ty == Type::BFLOAT => hex(&text[3..]).filter(|it| it >> 16 == 0),
        [b'+' | b'-', b'a'..=b'z', ..] => {
            let sign = u64::from(text.starts_with('-')) << (width - 1);
            Some(sign | not_finite(&text[1..], ty)?)
        }
        // Most are exact as doubles, which are quick to read.
        _ if text.contains('.') => {
            let wide = text.parse().ok().filter(|it: &f64| it.is_normal());
            wide.and_then(|wide| narrow(wide, ty)).or_else(|| nearest(text, ty))
        }
        [b'0', b'x', ..] => narrow(f64::from_bits(hex(&text[2..])?), ty),
        _ => None,
    }
}

fn hex(digits: &str) -> Option<u64> {
    // Rust would take a sign.
    if digits.starts_with('+') { None } else { u64::from_str_radix(digits, 16).ok() }
}

fn not_finite(text: &str, ty: Type) -> Option<u64> {
    let (width, fraction) = widths(ty);
    let infinity = (1 << (width - 1)) - (1 << fraction);
    let quiet = 1 << (fraction - 1);
    let payload = |name: &str| {
        let digits = text.strip_prefix(name)?.strip_prefix("(0x")?.strip_suffix(')')?;
        Some(hex(digits)? & (quiet - 1))
    };
    let fraction = match text {
        "inf" => 0,
        "qnan" => quiet,
        _ if let Some(payload) = payload("nan") => quiet | payload,
        // With no bit set it would be an infinity.
        _ => Some(payload("snan")?).filter(|&payload| payload != 0).unwrap_or(quiet >> 1),
    };
    Some(infinity | fraction)
}

/// Rounds a decimal or hexadecimal fraction. `None` if it becomes infinite, or zero and was not.
fn nearest(text: &str, ty: Type) -> Option<u64> {
    fn read<F: Float>(text: &str) -> Option<u64> {
        let rounded = F::from_str_r(text, Round::NearestTiesToEven).ok()?;
        let vanishes = rounded.value.is_zero() && rounded.status != Status::OK;
        (rounded.value.is_finite() && !vanishes).then(|| rounded.value.to_bits() as u64)
    }
    /// Reading takes time by the square of the digits. A double's exact value has under 800.
    const LONGEST: usize = 2000;
    match ty {
        _ if text.len() > LONGEST => None,
        Type::HALF => read::<ieee::Half>(text),
        Type::BFLOAT => read::<ieee::BFloat>(text),
        Type::FLOAT => read::<ieee::Single>(text),
        _ => read::<ieee::Double>(text),
    }
}

/// `None` unless `ty` holds the number exactly.
fn narrow(wide: f64, ty: Type) -> Option<u64> {
    let bits = match ty {
        Type::HALF => f16::from_f64(wide).to_bits().into(),
        Type::BFLOAT => bf16::from_f64(wide).to_bits().into(),
        Type::FLOAT => (wide as f32).to_bits().into(),
        _ => return Some(wide.to_bits()),
    };
    if wide.is_nan() {
        // Conversion would quieten a signalling NaN, so move the sign and payload by hand.
        let (width, fraction) = widths(ty);
        let all = wide.to_bits();
        let dropped = 52 - fraction;
        let magnitude = (all >> dropped) & ((1 << (width - 1)) - 1);
        return (all.trailing_zeros() >= dropped).then_some((all >> 63) << (width - 1) | magnitude);
    }
    (widen(bits, ty) == wide).then_some(bits)
}

pub(crate) fn widen(bits: u64, ty: Type) -> f64 {
    match ty {
        Type::HALF => f16::from_bits(bits as u16).into(),
        Type::BFLOAT => bf16::from_bits(bits as u16).into(),
        Type::FLOAT => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bits are those that LLVM 24 gives.
    #[test]
    fn every_spelling() {
        for (ty, text, bits) in [
            (Type::FLOAT, "-1.500000e+00", Some(0xbfc0_0000)),
            (Type::FLOAT, "-0.000000e+00", Some(0x8000_0000)),
            (Type::FLOAT, "0x36A0000000000000", Some(1)),
            (Type::FLOAT, "0xFFF4000000000000", Some(0xffa0_0000)),
            (Type::FLOAT, "0x3FB999999999999A", None),
            (Type::HALF, "0x7FF8000000000000", Some(0x7e00)),
            (Type::BFLOAT, "0xR3F80", Some(0x3f80)),
            (Type::FLOAT, "0xH3C00", None),
            (Type::FLOAT, "f0x40490FDB", Some(0x4049_0fdb)),
            (Type::FLOAT, "f0x3F80", None),
            (Type::FLOAT, "0.1", Some(0x3dcc_cccd)),
            (Type::HALF, "0.1", Some(0x2e66)),
            (Type::HALF, "65519.0", Some(0x7bff)),
            (Type::FLOAT, "1.0e-45", Some(1)),
            (Type::FLOAT, "1.0e-50", None),
            (Type::FLOAT, "1.0e50", None),
            (Type::FLOAT, "-0x1.8p-1", Some(0xbf40_0000)),
            (Type::DOUBLE, "-inf", Some(0xfff0_0000_0000_0000)),
            (Type::FLOAT, "+qnan", Some(0x7fc0_0000)),
            (Type::BFLOAT, "+nan(0x3F)", Some(0x7fff)),
            (Type::FLOAT, "-snan(0x1)", Some(0xff80_0001)),
            (Type::FLOAT, "+snan(0x0)", Some(0x7fa0_0000)),
            (Type::FLOAT, "+nan", None),
        ] {
            assert_eq!(float(text, ty), bits, "{text}");
        }
    }
}

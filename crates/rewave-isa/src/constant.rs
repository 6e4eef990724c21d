//! Inline constants and literals.

use crate::OperandType;

/// The integers from 0 to the largest are inline, and have the codes from the first on.
pub(crate) const FIRST_INTEGER: u32 = 128;
pub(crate) const LARGEST_INTEGER: u32 = 64;
const FIRST_FLOAT: u32 = 240;

/// The inline floats in the order of their codes: spelling, then bits as f16, f32, f64 and bf16.
pub(crate) const FLOATS: [(&str, [u64; 4]); 9] = [
    ("0.5", [0x3800, 0x3f00_0000, 0x3fe0 << 48, 0x3f00]),
    ("-0.5", [0xb800, 0xbf00_0000, 0xbfe0 << 48, 0xbf00]),
    ("1.0", [0x3c00, 0x3f80_0000, 0x3ff0 << 48, 0x3f80]),
    ("-1.0", [0xbc00, 0xbf80_0000, 0xbff0 << 48, 0xbf80]),
    ("2.0", [0x4000, 0x4000_0000, 0x4000 << 48, 0x4000]),
    ("-2.0", [0xc000, 0xc000_0000, 0xc000 << 48, 0xc000]),
    ("4.0", [0x4400, 0x4080_0000, 0x4010 << 48, 0x4080]),
    ("-4.0", [0xc400, 0xc080_0000, 0xc010 << 48, 0xc080]),
    // 1/(2*pi), with the digits that f64 needs.
    ("0.15915494309189532", [0x3118, 0x3e22_f983, 0x3fc4_5f30_6dc9_c882, 0x3e22]),
];

/// Which column of `FLOATS` a type sees. A 16-bit integer operand is handed the f32 pattern.
pub(crate) const fn float_column(ty: OperandType) -> usize {
    match ty {
        OperandType::F16 | OperandType::PackedF16 => 0,
        OperandType::B16 | OperandType::B32 | OperandType::F32 => 1,
        OperandType::Bf16 | OperandType::PackedBf16 => 3,
        _ => 2,
    }
}

pub(crate) const fn truncate(bits: u64, width: u32) -> u64 {
    bits & u64::MAX >> (64 - width)
}

pub(crate) const fn sign_extend(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

/// Drops the bits above `width` if they are only a sign extension to 32 or 64 bits.
pub(crate) fn narrow(bits: u64, width: u32) -> Option<u64> {
    let extended = sign_extend(bits, width) as u64;
    let low = truncate(bits, width);
    (bits == low || bits == extended || bits == truncate(extended, 32)).then_some(low)
}

/// The source code of the inline constant with these bits.
#[inline]
pub(crate) fn inline_code(bits: u64, ty: OperandType) -> Option<u32> {
    let narrowed = narrow(bits, ty.bits());
    match narrowed.map(|bits| sign_extend(bits, ty.bits())) {
        Some(value @ 0..=64) => Some(FIRST_INTEGER + value as u32),
        Some(value @ -16..0) => Some((192 - value) as u32),
        _ => {
            let bits = narrowed.unwrap_or(bits);
            let index =
                FLOATS.iter().position(|(_, patterns)| patterns[float_column(ty)] == bits)?;
            Some(FIRST_FLOAT + index as u32)
        }
    }
}

/// The bits of the inline constant with this source code.
pub(crate) fn inline_value(code: u32, ty: OperandType) -> Option<u64> {
    match code {
        128..=192 => Some(u64::from(code - 128)),
        193..=208 => Some(truncate((192 - i64::from(code)) as u64, ty.bits())),
        _ => Some(FLOATS.get(code.checked_sub(FIRST_FLOAT)? as usize)?.1[float_column(ty)]),
    }
}

/// Whether a constant costs neither a literal nor a place on the constant bus.
pub fn is_inline_constant(bits: u64, ty: OperandType) -> bool {
    inline_code(bits, ty).is_some()
}

/// The 32-bit literal that gives an operand these bits, if there is one.
pub fn literal_for(bits: u64, ty: OperandType) -> Option<u32> {
    let bits = narrow(bits, ty.bits())?;
    let literal = if ty == OperandType::F64 { bits >> 32 } else { bits } as u32;
    (literal_value(literal, ty) == bits).then_some(literal)
}

/// The bits that an operand sees of a 32-bit literal.
pub fn literal_value(literal: u32, ty: OperandType) -> u64 {
    match ty {
        OperandType::F64 => u64::from(literal) << 32,
        OperandType::I64 => i64::from(literal as i32) as u64,
        _ => truncate(u64::from(literal), ty.bits()),
    }
}

/// Whether assembly gives a constant a 64-bit literal, where there is one. A shorter one serves
/// an integer only if its extensions with and without a sign agree.
pub(crate) fn needs_wide_literal(bits: u64, ty: OperandType) -> bool {
    let fits = if ty == OperandType::F64 { bits as u32 == 0 } else { bits < 1 << 31 };
    ty.bits() == 64 && ty != OperandType::Mask && !fits && !is_inline_constant(bits, ty)
}

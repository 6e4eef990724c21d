//! Reading registers and numbers.

use std::str::FromStr;

use crate::constant::{
    FLOATS, float_column, inline_code, is_inline_constant, narrow, needs_wide_literal,
};
use crate::reg::{NAMED_PAIRS, NAMED_SOURCES};
use crate::{Field, Operand, OperandInfo, OperandType, Reg};

/// The text between the parentheses of `name(...)`.
pub(super) fn call<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    Some(text.strip_prefix(name)?.trim_start().strip_prefix('(')?.strip_suffix(')')?.trim())
}

pub(super) fn integer(text: &str) -> Option<i64> {
    let (negative, digits) = text.strip_prefix('-').map_or((false, text), |digits| (true, digits));
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', _, ..] => (8, &digits[1..]),
        _ => (10, digits),
    };
    let value = u64::from_str_radix(digits, radix).ok()? as i64;
    Some(if negative { value.wrapping_neg() } else { value })
}

/// A number as an operand of the given type.
pub(super) fn constant(text: &str, ty: OperandType) -> Option<Operand> {
    if let Some(text) = call(text, "lit") {
        let bits = match integer(text) {
            Some(value) => narrow(value as u64, 32)?,
            None => float(text, ty)? >> if ty.bits() == 64 { 32 } else { 0 },
        };
        return Some(Operand::Literal(bits as u32));
    }
    let bits = match integer(text).map(|value| value as u64) {
        None => float(text, ty)?,
        Some(bits) if is_inline_constant(bits, ty) => narrow(bits, ty.bits()).unwrap_or(bits),
        // What is left is the literal, for the hardware to widen.
        Some(bits) if ty.bits() == 64 => {
            narrow(bits, 32).map_or(bits, |low| crate::literal_value(low as u32, ty))
        }
        Some(bits) => narrow(bits, ty.bits()).unwrap_or(bits),
    };
    Some(Operand::Const(bits))
}

/// The bits of a number that is written as a 64-bit literal, or needs one.
pub(super) fn wide_literal(text: &str, about: &OperandInfo) -> Option<u64> {
    let forced = call(text, "lit64");
    let number = forced.unwrap_or(text);
    let bits = match integer(number) {
        // A short integer is the high half of a float.
        Some(high) if forced.is_none() && about.ty == OperandType::F64 => {
            let is_inline = is_inline_constant(high as u64, about.ty);
            narrow(high as u64, 32).filter(|_| !is_inline).map_or(high as u64, |high| high << 32)
        }
        Some(value) => value as u64,
        None => float(number, about.ty)?,
    };
    let is_forced = forced.is_some() || about.field == Field::Imm32;
    (is_forced || needs_wide_literal(bits, about.ty)).then_some(bits)
}

fn float(text: &str, ty: OperandType) -> Option<u64> {
    let starts_like_a_number =
        text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit() || c == '.');
    let value = f64::from_str(text).ok().filter(|_| starts_like_a_number)?;
    let single = u64::from((value as f32).to_bits());
    let (bits, is_finite) = match ty {
        // Without its inline constant, a 16-bit integer operand takes the f16 bits.
        OperandType::B16
            if inline_code(single, ty).is_some()
                && FLOATS.iter().any(|(_, bits)| bits[1] == single) =>
        {
            (single, true)
        }
        _ if float_column(ty) == 0 || ty == OperandType::B16 => {
            let half = half::f16::from_f64(value);
            (half.to_bits().into(), half.is_finite())
        }
        _ if float_column(ty) == 3 => {
            let brain = half::bf16::from_f64(value);
            (
                if value as f32 == 0.159_154_94 { single >> 16 } else { brain.to_bits().into() },
                brain.is_finite(),
            )
        }
        _ if float_column(ty) == 1 => (single, (value as f32).is_finite()),
        _ => (value.to_bits(), value.is_finite()),
    };
    is_finite.then_some(bits)
}

/// A register. A read-only source such as `src_shared_base` has the width that is asked for.
pub(super) fn register(text: &str, source_dwords: u8) -> Option<Reg> {
    for (name, pair) in NAMED_PAIRS {
        match text.strip_prefix(name) {
            Some("") => return Some(pair),
            Some("_lo") => return Some(pair.dword(0)),
            Some("_hi") => return Some(pair.dword(1)),
            _ => {}
        }
    }
    if let Some((_, reg)) =
        NAMED_SOURCES.iter().find(|(name, _)| *name == text || name[4..] == *text)
    {
        return Some(Reg::new(reg.first, source_dwords));
    }
    if text == "null" {
        return Some(Reg::null(source_dwords));
    }
    if text == "m0" {
        return Some(Reg::M0);
    }
    let (file, range) = text.split_at(text.find(|c: char| !c.is_ascii_lowercase())?);
    let (base, count) = match file {
        "s" => (0, Reg::SGPR_COUNT),
        "ttmp" => (Reg::FIRST_TTMP, 16),
        "v" => (Reg::FIRST_VGPR, 256),
        "a" | "acc" => (Reg::FIRST_AGPR, 256),
        _ => return None,
    };
    let (first, last): (u16, u16) = match range.strip_prefix('[') {
        Some(range) => {
            let range = range.strip_suffix(']')?;
            let (first, last) = range.split_once(':').unwrap_or((range, range));
            (integer(first.trim())?.try_into().ok()?, integer(last.trim())?.try_into().ok()?)
        }
        None if range.starts_with('+') => return None,
        None => range.parse().map(|index| (index, index)).ok()?,
    };
    // On gfx1250 a tuple of VGPRs may run on into the next bank.
    let fits = last < count || file == "v" && first < count;
    (first <= last && fits && last - first < 32)
        .then(|| Reg::new(base + first, (last - first + 1) as u8))
}

impl Reg {
    /// Reads a register as assembly spells it: `v3`, `s[4:5]`, `vcc_lo`.
    pub fn from_name(name: &str) -> Option<Reg> {
        register(name, 1)
    }
}

//! Integer and floating-point literals.

use half::{bf16, f16};
use smallvec::{SmallVec, smallvec};

use crate::{Type, limits};

/// The words of an integer literal, lowest first, cut down to `bits` as LLVM does.
pub(super) fn integer(text: &str, bits: u32) -> Option<SmallVec<[u64; 2]>> {
    let (digits, radix, negative) = match text.as_bytes() {
        [b'-', ..] => (&text[1..], 10, true),
        [b'u' | b's', b'0', b'x', ..] => (&text[3..], 16, false),
        _ => (text, 10, false),
    };
    if digits.is_empty() || digits.len() > limits::INTEGER_BITS as usize / 3 {
        return None;
    }
    if let (10, ..=64, Ok(value)) = (radix, bits, digits.parse::<u64>())
        && digits.as_bytes()[0].is_ascii_digit()
    {
        let value = if negative { value.wrapping_neg() } else { value };
        return Some(SmallVec::from_buf_and_len([value & u64::MAX >> (64 - bits), 0], 1));
    }
    let mut words: SmallVec<[u64; 2]> = smallvec![0; bits.div_ceil(64) as usize];
    for digit in digits.chars() {
        let mut carry = u128::from(digit.to_digit(radix)?);
        for word in &mut words {
            carry += u128::from(*word) * u128::from(radix);
            *word = carry as u64;
            carry >>= 64;
        }
    }
    if negative {
        let mut carry = true;
        for word in &mut words {
            (*word, carry) = (!*word).overflowing_add(carry.into());
        }
    }
    // A signed hexadecimal literal is as wide as its highest set bit, which is its sign.
    if text.starts_with('s')
        && let Some(top) = words.iter().rposition(|&word| word != 0)
    {
        words[top] |= u64::MAX << words[top].ilog2();
        words[top + 1..].fill(u64::MAX);
    }
    *words.last_mut()? &= u64::MAX >> (bits.wrapping_neg() % 64);
    Some(words)
}

/// The bits of a literal of type `ty`, which must hold it exactly.
pub(super) fn float(text: &str, ty: Type) -> Option<u64> {
    let short = |prefix, of| {
        let digits = (ty == of).then(|| text.strip_prefix(prefix))??;
        u16::from_str_radix(digits, 16).ok().map(u64::from)
    };
    if let Some(bits) = short("0xH", Type::HALF).or_else(|| short("0xR", Type::BFLOAT)) {
        return Some(bits);
    }
    let wide = match text.strip_prefix("0x") {
        Some(digits) => f64::from_bits(u64::from_str_radix(digits, 16).ok()?),
        None if text.contains('.') => text.parse().ok()?,
        None => return None,
    };
    let (bits, width, fraction) = match ty {
        Type::HALF => (f16::from_f64(wide).to_bits().into(), 16, 10),
        Type::BFLOAT => (bf16::from_f64(wide).to_bits().into(), 16, 7),
        Type::FLOAT => ((wide as f32).to_bits().into(), 32, 23),
        _ => return Some(wide.to_bits()),
    };
    if wide.is_nan() {
        // Conversion would quieten a signalling NaN, so move the sign and payload by hand.
        let (all, dropped) = (wide.to_bits(), 52 - fraction);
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

pub(crate) fn sign_extend(value: u64, bits: u32) -> i64 {
    let unused = 64 - bits.min(64);
    (value << unused) as i64 >> unused
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers() {
        let check = |text, bits, words: &[u64]| assert_eq!(*integer(text, bits).unwrap(), *words);
        check("-1", 7, &[0x7f]);
        check("300", 8, &[44]);
        check("18446744073709551616", 65, &[0, 1]);
        check("-18446744073709551616", 128, &[0, u64::MAX]);
        check("u0xF0", 16, &[0xf0]);
        check("s0xF0", 16, &[0xfff0]);
        assert_eq!(integer("1.5", 32), None);
    }

    #[test]
    fn floats() {
        assert_eq!(float("-1.500000e+00", Type::FLOAT), Some(0xbfc0_0000));
        assert_eq!(float("0x36A0000000000000", Type::FLOAT), Some(1));
        assert_eq!(float("0xFFF4000000000000", Type::FLOAT), Some(0xffa0_0000));
        assert_eq!(float("0x7FF8000000000000", Type::HALF), Some(0x7e00));
        assert_eq!(float("0xR3F80", Type::BFLOAT), Some(0x3f80));
        assert_eq!(float("0xH3C00", Type::FLOAT), None);
        assert_eq!(float("0.1", Type::FLOAT), None);
    }
}

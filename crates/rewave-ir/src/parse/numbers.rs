//! Integer literals.

use smallvec::{SmallVec, smallvec};

use crate::limits;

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
}

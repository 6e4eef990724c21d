//! Numbers as C's `printf` spells them.

use super::spec::Spec;

/// `bits` holds an integer of `bytes` bytes, with anything above it.
pub(super) fn write_integer(out: &mut Vec<u8>, spec: &Spec, bits: u64, bytes: usize) {
    let unused = 64 - 8 * bytes;
    let unsigned = bits << unused >> unused;
    let signed = (bits << unused) as i64 >> unused;
    let radix_prefix = |prefix| if spec.is_alternative && unsigned != 0 { prefix } else { "" };
    let (prefix, digits) = match spec.conversion {
        b'd' | b'i' => (sign(spec, signed < 0), signed.unsigned_abs().to_string()),
        b'o' => ("", format!("{unsigned:o}")),
        b'x' => (radix_prefix("0x"), format!("{unsigned:x}")),
        b'X' => (radix_prefix("0X"), format!("{unsigned:X}")),
        _ => ("", unsigned.to_string()),
    };
    let least_digits = spec.precision.unwrap_or(1);
    let mut digits = format!("{:0>least_digits$}", digits.trim_start_matches('0'));
    if spec.conversion == b'o' && spec.is_alternative && !digits.starts_with('0') {
        digits.insert(0, '0');
    }
    spec.pad(out, prefix, digits.as_bytes(), spec.precision.is_none());
}

pub(super) fn write_float(out: &mut Vec<u8>, spec: &Spec, value: f64) {
    let mut prefix = sign(spec, value.is_sign_negative()).to_owned();
    let magnitude = value.abs();
    let precision = spec.precision.unwrap_or(6);
    let (mut digits, exponent) = match spec.conversion.to_ascii_lowercase() {
        _ if value.is_nan() => ("nan".to_owned(), String::new()),
        _ if value.is_infinite() => ("inf".to_owned(), String::new()),
        b'f' => (format!("{magnitude:.precision$}"), String::new()),
        b'e' => {
            let (digits, exponent) = scientific(magnitude, precision);
            (digits, format!("e{exponent:+03}"))
        }
        b'g' => general(magnitude, precision.max(1), spec.is_alternative),
        _ => {
            prefix += "0x";
            hexadecimal(magnitude, spec.precision)
        }
    };
    if spec.is_alternative && value.is_finite() && !digits.contains('.') {
        digits.push('.');
    }
    digits += &exponent;
    if spec.conversion.is_ascii_uppercase() {
        prefix.make_ascii_uppercase();
        digits.make_ascii_uppercase();
    }
    spec.pad(out, &prefix, digits.as_bytes(), value.is_finite());
}

fn sign(spec: &Spec, is_negative: bool) -> &'static str {
    if is_negative { "-" } else { spec.plus }
}

/// The digits and the power of ten.
fn scientific(magnitude: f64, precision: usize) -> (String, i32) {
    let text = format!("{magnitude:.precision$e}");
    let (digits, exponent) = text.split_once('e').expect("a finite number has an exponent");
    (digits.to_owned(), exponent.parse().expect("an exponent is an integer"))
}

/// The digits, and the exponent if there is to be one.
fn general(magnitude: f64, significant: usize, keeps_zeroes: bool) -> (String, String) {
    let (digits, power) = scientific(magnitude, significant - 1);
    let (digits, exponent) = if (-4..significant as i32).contains(&power) {
        let precision = (significant as i32 - 1 - power) as usize;
        (format!("{magnitude:.precision$}"), String::new())
    } else {
        (digits, format!("e{power:+03}"))
    };
    (if keeps_zeroes { digits } else { without_last_zeroes(&digits) }, exponent)
}

/// The digits and the exponent. Without a precision they are exact.
fn hexadecimal(magnitude: f64, precision: Option<usize>) -> (String, String) {
    const FRACTION_BITS: usize = 52;
    const FRACTION_DIGITS: usize = FRACTION_BITS / 4;
    let bits = magnitude.to_bits();
    let biased = (bits >> FRACTION_BITS) as i32;
    let power = if bits == 0 { 0 } else { biased.max(1) - 1023 };
    let fraction = bits & ((1 << FRACTION_BITS) - 1);
    let significand = u64::from(biased != 0) << FRACTION_BITS | fraction;

    let kept = precision.unwrap_or(FRACTION_DIGITS).min(FRACTION_DIGITS);
    let unit = 1u64 << (4 * (FRACTION_DIGITS - kept));
    let rounded = (significand as f64 / unit as f64).round_ties_even() as u64;
    let all = format!("{rounded:0count$x}", count = kept + 1);
    let (whole, fraction) = all.split_at(1);
    let digits = match precision {
        None => without_last_zeroes(&format!("{whole}.{fraction}")),
        Some(0) => whole.to_owned(),
        Some(precision) => format!("{whole}.{fraction:0<precision$}"),
    };
    (digits, format!("p{power:+}"))
}

fn without_last_zeroes(digits: &str) -> String {
    if !digits.contains('.') {
        return digits.to_owned();
    }
    digits.trim_end_matches('0').trim_end_matches('.').to_owned()
}

//! The formats of C's `printf`, with OpenCL's vectors.

mod numbers;
mod spec;

use half::f16;

use crate::bytes::little_endian;
use spec::Spec;

/// The arguments of one call, as the kernel has laid them out.
pub(super) enum Arguments<'a> {
    /// HIP's: eight bytes for a number, and a string with its NUL up to a multiple of eight.
    Words(&'a [u8]),
    /// OpenCL's: each has the size that the metadata lists.
    Listed { bytes: &'a [u8], sizes: &'a [usize] },
}

impl<'a> Arguments<'a> {
    pub(super) fn number(&mut self) -> Option<&'a [u8]> {
        match self {
            Arguments::Words(bytes) => bytes.split_off(..8),
            Arguments::Listed { bytes, sizes } => bytes.split_off(..*sizes.split_off_first()?),
        }
    }

    /// Without its NUL, which the last string of a message may lack.
    pub(super) fn string(&mut self) -> Option<&'a [u8]> {
        let Arguments::Words(bytes) = self else { return self.number().map(before_nul) };
        if bytes.is_empty() {
            return None;
        }
        let string = before_nul(bytes);
        *bytes = bytes.get((string.len() + 1).next_multiple_of(8)..).unwrap_or_default();
        Some(string)
    }
}

fn before_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// What a call prints. It stops soon after `limit` bytes.
///
/// A conversion is printed as it stands if C does not define it, or it has no argument or is too wide.
pub(super) fn format(mut text: &[u8], mut arguments: Arguments<'_>, limit: usize) -> Vec<u8> {
    let mut out = Vec::new();
    while let Some(percent) = text.iter().position(|&byte| byte == b'%') {
        if out.len() > limit {
            return out;
        }
        let (plain, conversion) = text.split_at(percent);
        out.extend(plain);
        text = &conversion[1..];
        let spec = Spec::parse(&mut text, || Some(scalar(arguments.number()?)? as i32));
        if spec.and_then(|spec| convert(&mut out, &spec, &mut arguments)).is_none() {
            out.extend(&conversion[..conversion.len() - text.len()]);
        }
    }
    out.extend(text);
    out
}

fn convert(out: &mut Vec<u8>, spec: &Spec, arguments: &mut Arguments<'_>) -> Option<()> {
    match spec.conversion {
        b'%' => out.push(b'%'),
        // The later conversions must still get their own arguments.
        conversion if spec.is_too_wide() => {
            if conversion == b's' {
                arguments.string()
            } else {
                arguments.number()
            };
            return None;
        }
        b'c' => spec.pad(out, "", &[scalar(arguments.number()?)? as u8], false),
        b's' => {
            let string = arguments.string()?;
            let shown = spec.precision.and_then(|most| string.get(..most)).unwrap_or(string);
            spec.pad(out, "", shown, false);
        }
        b'p' => match scalar(arguments.number()?)? {
            0 => spec.pad(out, "", b"(nil)", false),
            address => spec.pad(out, "0x", format!("{address:x}").as_bytes(), true),
        },
        // The runtime cannot store to the kernel's memory, and skips the pointer.
        b'n' => _ = arguments.number()?,
        conversion if b"diouxXfFeEgGaA".contains(&conversion) => {
            for (index, element) in elements(spec, arguments.number()?)?.enumerate() {
                out.extend((index > 0).then_some(b','));
                write_number(out, spec, element);
            }
        }
        _ => return None,
    }
    Some(())
}

fn scalar(bytes: &[u8]) -> Option<u64> {
    matches!(bytes.len(), 1 | 2 | 4 | 8).then(|| little_endian(bytes))
}

/// A scalar is one element, and a vector of three takes the room of four.
fn elements<'a>(spec: &Spec, bytes: &'a [u8]) -> Option<impl Iterator<Item = &'a [u8]>> {
    let count = spec.vector_length.unwrap_or(1);
    let size = bytes.len() / count.next_power_of_two();
    matches!(size, 1 | 2 | 4 | 8).then(|| bytes.chunks_exact(size).take(count))
}

fn write_number(out: &mut Vec<u8>, spec: &Spec, element: &[u8]) {
    let bits = little_endian(element);
    if b"diouxX".contains(&spec.conversion) {
        let unmodified = if spec.vector_length.is_some() { element.len() } else { 4 };
        let bytes = spec.integer_bytes.unwrap_or(unmodified).min(element.len());
        return numbers::write_integer(out, spec, bits, bytes);
    }
    let value = match element.len() {
        8 => f64::from_bits(bits),
        4 => f32::from_bits(bits as u32).into(),
        _ => f16::from_bits(bits as u16).into(),
    };
    numbers::write_float(out, spec, value);
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONVERSIONS: &str = include_str!("../../../../../../test_data/simulator/printf.txt");

    fn word(argument: &str) -> Vec<u8> {
        if let Ok(integer) = argument.parse::<i64>() {
            return integer.to_le_bytes().into();
        }
        if let Ok(float) = argument.parse::<f64>() {
            return float.to_le_bytes().into();
        }
        let mut string = Vec::from(argument.trim_matches('"'));
        string.resize((string.len() + 1).next_multiple_of(8), 0);
        string
    }

    #[test]
    fn conversions_give_what_the_c_library_does() {
        for line in CONVERSIONS.lines().filter(|line| !line.starts_with('#')) {
            let [text, arguments, expected] = line.split(" | ").collect::<Vec<_>>()[..] else {
                panic!("{line}");
            };
            let words: Vec<u8> = arguments.split_whitespace().flat_map(word).collect();
            let printed = format(text.as_bytes(), Arguments::Words(&words), usize::MAX);
            assert_eq!(String::from_utf8(printed).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn a_vector_has_elements_of_its_own_size() {
        let halves = [0x00, 0x3c, 0x00, 0xc1];
        let bytes = [&[255, 2, 3, 9][..], &halves, &(-2i32).to_le_bytes(), &[7, 0, 0, 0]].concat();
        let arguments = Arguments::Listed { bytes: &bytes, sizes: &[4, 4, 8] };
        let printed = format(b"%3v3hhd %.1v2hf %#v2hhx", arguments, usize::MAX);
        assert_eq!(String::from_utf8(printed).unwrap(), " -1,  2,  3 1.0,-2.5 0xfe,0x7");
    }

    #[test]
    fn wide_fields_stop_at_the_limit() {
        let text = "%4000d".repeat(1000);
        assert_eq!(format(text.as_bytes(), Arguments::Words(&[0; 8000]), 5000).len(), 8000);
    }
}

//! One conversion of a format, such as `%-8.3f` or OpenCL's `%v4hld`.

/// C promises no more than this of one conversion.
const MAX_FIELD: usize = 4095;

#[derive(Default)]
pub(super) struct Spec {
    pub(super) is_left_justified: bool,
    pub(super) pads_with_zeroes: bool,
    pub(super) is_alternative: bool,
    /// What stands before a number that is not negative.
    pub(super) plus: &'static str,
    pub(super) width: usize,
    pub(super) precision: Option<usize>,
    pub(super) vector_length: Option<usize>,
    /// The size of an integer, if a modifier gives it.
    pub(super) integer_bytes: Option<usize>,
    pub(super) conversion: u8,
}

impl Spec {
    /// Takes what follows a `%` from the front of `text`. `star` gives the argument for each `*`.
    pub(super) fn parse(text: &mut &[u8], mut star: impl FnMut() -> Option<i32>) -> Option<Spec> {
        let mut spec = Spec::default();
        while let Some((flag, rest)) = text.split_first() {
            match flag {
                b'-' => spec.is_left_justified = true,
                b'0' => spec.pads_with_zeroes = true,
                b'#' => spec.is_alternative = true,
                b'+' => spec.plus = "+",
                b' ' if spec.plus.is_empty() => spec.plus = " ",
                // The C locale groups no digits.
                b' ' | b'\'' => {}
                _ => break,
            }
            *text = rest;
        }
        if skip(text, "*") {
            let width = star()?;
            spec.is_left_justified |= width < 0;
            spec.width = width.unsigned_abs() as usize;
        } else {
            spec.width = number(text);
        }
        if skip(text, ".*") {
            spec.precision = star()?.try_into().ok();
        } else if skip(text, ".") {
            spec.precision = Some(number(text));
        }
        if skip(text, "v") {
            spec.vector_length = Some(number(text));
        }
        spec.integer_bytes = length_modifier(text);
        spec.conversion = *text.split_off_first()?;
        matches!(spec.vector_length, None | Some(2 | 3 | 4 | 8 | 16)).then_some(spec)
    }

    pub(super) fn is_too_wide(&self) -> bool {
        // A precision can only shorten a string.
        let digits = self.precision.filter(|_| self.conversion != b's');
        self.width.max(digits.unwrap_or(0)) > MAX_FIELD
    }

    /// Writes a field of the full width. Any zeroes go after the `prefix`.
    pub(super) fn pad(&self, out: &mut Vec<u8>, prefix: &str, body: &[u8], allows_zeroes: bool) {
        let padding = self.width.saturating_sub(prefix.len() + body.len());
        let [before, zeroes, after] = if self.is_left_justified {
            [0, 0, padding]
        } else if self.pads_with_zeroes && allows_zeroes {
            [0, padding, 0]
        } else {
            [padding, 0, 0]
        };
        out.extend(std::iter::repeat_n(b' ', before));
        out.extend(prefix.bytes());
        out.extend(std::iter::repeat_n(b'0', zeroes));
        out.extend(body);
        out.extend(std::iter::repeat_n(b' ', after));
    }
}

fn skip(text: &mut &[u8], start: &str) -> bool {
    text.strip_prefix(start.as_bytes()).map(|rest| *text = rest).is_some()
}

fn number(text: &mut &[u8]) -> usize {
    let count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (digits, rest) = text.split_at(count);
    *text = rest;
    digits.iter().fold(0, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()))
}

fn length_modifier(text: &mut &[u8]) -> Option<usize> {
    const MODIFIERS: [(&str, usize); 9] = [
        ("hh", 1),
        ("hl", 4),
        ("h", 2),
        ("ll", 8),
        ("l", 8),
        ("j", 8),
        ("z", 8),
        ("t", 8),
        ("L", 8),
    ];
    MODIFIERS.iter().find(|(name, _)| skip(text, name)).map(|&(_, bytes)| bytes)
}

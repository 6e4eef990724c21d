//! Names, strings and lists within a statement. Each function also gives what follows, trimmed.

use std::borrow::Cow;

use crate::Result;

pub(crate) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$') || !c.is_ascii()
}

/// The run of name characters that starts `text`, and the rest as it is.
pub(crate) fn word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_name_char(c)).unwrap_or(text.len()))
}

/// A plain or quoted name.
pub(crate) fn name(text: &str) -> Option<(Cow<'_, str>, &str)> {
    if text.starts_with('"') {
        let (bytes, rest) = string(text).ok()?;
        return Some((String::from_utf8_lossy(&bytes).into_owned().into(), rest));
    }
    let (name, rest) = word(text);
    (!name.is_empty()).then(|| (name.into(), rest.trim_start()))
}

/// A name that is all of `text`.
pub(crate) fn only_name(text: &str) -> Result<Cow<'_, str>> {
    match name(text) {
        Some((name, "")) => Ok(name),
        _ => Err(expected("a name", text)),
    }
}

/// A name, a comma and the rest.
pub(crate) fn name_and_rest(text: &str) -> Result<(Cow<'_, str>, &str)> {
    let (name, rest) = name(text).ok_or_else(|| expected("a name", text))?;
    Ok((name, rest.strip_prefix(',').ok_or_else(|| expected("`,`", rest))?.trim_start()))
}

pub(crate) fn string(text: &str) -> Result<(Vec<u8>, &str)> {
    let mut rest = text.strip_prefix('"').ok_or_else(|| expected("a string", text))?.as_bytes();
    let mut bytes = Vec::new();
    loop {
        let digits = |from: usize, radix: u32, most: usize| {
            let digits = rest[from..].iter().map_while(|&byte| char::from(byte).to_digit(radix));
            let step =
                |(value, end): (u32, usize), digit| ((value * radix + digit) & 0xff, end + 1);
            let (value, end) = digits.take(most).fold((0, from), step);
            (value as u8, end)
        };
        let (byte, length) = match *rest {
            [b'"', ..] => return Ok((bytes, text[text.len() - rest.len() + 1..].trim_start())),
            [] | [b'\\'] => return Err("this string never ends".into()),
            [b'\\', b'0'..=b'7', ..] => digits(1, 8, 3),
            [b'\\', b'x' | b'X', ..] => digits(2, 16, usize::MAX),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', b'b', ..] => (8, 2),
            [b'\\', b'f', ..] => (12, 2),
            [b'\\', byte, ..] => (byte, 2),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// Splits at the commas outside brackets and strings.
pub(crate) fn list(text: &str) -> Vec<&str> {
    let mut depth = 0u32;
    let mut is_quoted = false;
    let mut is_escaped = false;
    let separates = |c| {
        match c {
            _ if is_escaped => is_escaped = false,
            '\\' if is_quoted => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            ',' => return depth == 0,
            _ => {}
        }
        false
    };
    if text.is_empty() { Vec::new() } else { text.split(separates).map(str::trim).collect() }
}

pub(crate) fn expected(what: &str, found: &str) -> String {
    match found.split_whitespace().next() {
        Some(found) => {
            format!("expected {what}, not `{}`", &found[..found.floor_char_boundary(40)])
        }
        None => format!("expected {what} before the end of the line"),
    }
}

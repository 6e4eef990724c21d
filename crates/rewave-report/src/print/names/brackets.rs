//! The nesting of brackets in a demangled name.

use std::ops::Range;

/// Each character with its offset and the number of brackets around it. A bracket is not around itself.
fn depths(text: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let mut depth = 0_usize;
    text.char_indices().map(move |(offset, character)| {
        let before = &text[..offset];
        match character {
            '<' | '>' if is_operator(before, character) => (offset, ' ', depth),
            '<' | '(' | '{' | '[' => {
                depth += 1;
                (offset, character, depth - 1)
            }
            '>' | ')' | '}' | ']' => {
                depth = depth.saturating_sub(1);
                (offset, character, depth)
            }
            _ => (offset, character, depth),
        }
    })
}

/// Whether an angle bracket is part of `->`, or of a name such as `operator<<`.
fn is_operator(before: &str, bracket: char) -> bool {
    let first = before.strip_suffix(bracket).unwrap_or(before);
    first.ends_with("operator") || bracket == '>' && before.ends_with('-')
}

/// Splits at each separator that is outside all brackets. There is always a first part.
pub(super) fn split_outside<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (offset, _, depth) in depths(text) {
        if depth == 0 && offset >= start && text[offset..].starts_with(separator) {
            parts.push(&text[start..offset]);
            start = offset + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

/// What lies between each outermost pair of angle or round brackets.
pub(super) fn outer_lists(text: &str) -> Vec<Range<usize>> {
    let mut lists = Vec::new();
    let mut start = None;
    for (offset, character, depth) in depths(text) {
        match (character, depth) {
            ('<' | '(', 0) => start = Some(offset + 1),
            ('>' | ')', 0) => lists.extend(start.take().map(|start| start..offset)),
            _ => {}
        }
    }
    lists
}

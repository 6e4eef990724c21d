//! The names in assembly.

use rewave_ir::mentions::Mention;

/// Directives that define the name after them.
const DEFINING: [&str; 6] = [".set", ".equ", ".equiv", ".macro", ".comm", ".amdgpu_lds"];

fn is_name_char(it: char) -> bool {
    it.is_alphanumeric() || matches!(it, '_' | '.' | '$')
}

/// Expects whole lines. Any word may be a symbol, so mnemonics and registers are among them.
pub(super) fn mentions(text: &str) -> impl Iterator<Item = Mention<'_>> {
    let mut position = 0;
    let mut previous = "";
    std::iter::from_fn(move || {
        loop {
            let rest = &text[position..];
            let first = rest.chars().next()?;
            let until = |end: &str, from: usize| {
                rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
            };
            let (length, name) = match first {
                ';' | '#' => (until("\n", 1), None),
                '/' if rest.starts_with("//") => (until("\n", 1), None),
                '/' if rest.starts_with("/*") => (until("*/", 2), None),
                '"' => {
                    let length = until("\"", 1).min(until("\n", 1));
                    (length, Some(rest[..length].trim_matches('"')))
                }
                _ if is_name_char(first) => {
                    let length = rest.find(|it| !is_name_char(it)).unwrap_or(rest.len());
                    (length, Some(&rest[..length]))
                }
                _ => (first.len_utf8(), None),
            };
            let range = position..position + length;
            position = range.end;
            let Some(name) = name else { continue };
            let before = text[..range.start].trim_end_matches([' ', '\t', '\u{feff}']);
            let starts_line = before.is_empty() || before.ends_with(['\n', '\r']);
            let is_labelled = starts_line
                && rest[length..].trim_start_matches([' ', '\t']).starts_with([':', '=']);
            let is_definition = is_labelled || DEFINING.contains(&previous);
            previous = name;
            return Some(Mention { sigil: '@', name: name.into(), range, is_definition });
        }
    })
}

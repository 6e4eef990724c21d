//! Users' files as text: UTF-8, or UTF-16 with a byte-order mark.

use std::{fs, path::Path};

/// Tells comments, where a byte that is not text does no harm, from everything else.
#[derive(Clone, Copy)]
pub enum Syntax {
    Ir,
    Assembly,
    Toml,
    /// It has no comments.
    Plain,
}

#[derive(Clone, Copy, PartialEq)]
enum Span {
    Comment,
    RawString,
    /// A backslash escapes the next character.
    String,
}

impl Syntax {
    /// What opens and closes each kind of span.
    fn spans(self) -> &'static [(&'static str, &'static str, Span)] {
        use Span::*;
        match self {
            Syntax::Ir => &[(";", "\n", Comment), ("/*", "*/", Comment), ("\"", "\"", RawString)],
            Syntax::Assembly => &[
                (";", "\n", Comment),
                ("//", "\n", Comment),
                ("#", "\n", Comment),
                ("/*", "*/", Comment),
                ("\"", "\"", String),
                ("'", "'", String),
            ],
            Syntax::Toml => &[
                ("#", "\n", Comment),
                ("\"\"\"", "\"\"\"", String),
                ("'''", "'''", RawString),
                ("\"", "\"", String),
                ("'", "'", RawString),
            ],
            Syntax::Plain => &[],
        }
    }

    /// The offset of the first replacement character that is not in a comment.
    fn first_harmful(self, text: &str) -> Option<usize> {
        let mut open: Option<(&str, Span)> = None;
        let mut next = 0;
        for (offset, character) in text.char_indices() {
            let rest = &text[offset..];
            match open {
                Some((close, Span::Comment)) if !rest.starts_with(close) => {}
                _ if character == char::REPLACEMENT_CHARACTER => return Some(offset),
                _ if offset < next => {}
                Some((_, Span::String)) if character == '\\' => next = offset + 2,
                Some((close, _)) if rest.starts_with(close) => {
                    open = None;
                    next = offset + close.len();
                }
                Some(_) => {}
                None => {
                    let found = self.spans().iter().find(|span| rest.starts_with(span.0));
                    open = found.map(|&(_, close, span)| (close, span));
                    next = offset + found.map_or(0, |span| span.0.len());
                }
            }
        }
        None
    }
}

/// A byte that is not text, in a place where to replace it would change what the file means.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not UTF-8 text; only a comment may hold other bytes")]
pub struct StrayByte {
    /// From 1.
    pub line: usize,
}

/// Valid UTF-8 is neither copied nor changed, so offsets in it are those of the file.
pub fn decode(bytes: Vec<u8>, syntax: Syntax) -> Result<String, StrayByte> {
    String::from_utf8(bytes).or_else(|error| {
        let (text, _, has_strays) = encoding_rs::UTF_8.decode(error.as_bytes());
        if has_strays && let Some(offset) = syntax.first_harmful(&text) {
            return Err(StrayByte { line: 1 + text[..offset].matches('\n').count() });
        }
        Ok(text.into_owned())
    })
}

/// A file's text, without its byte-order mark.
pub fn read(path: impl AsRef<Path>, syntax: Syntax) -> anyhow::Result<String> {
    let text = decode(fs::read(path)?, syntax);
    let text = text.map_err(|stray| anyhow::anyhow!("line {}: {stray}", stray.line))?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_may_hold_stray_bytes() {
        for (syntax, bytes, line) in [
            (Syntax::Ir, &b"; \"caf\xe9\n@a = c\"\\\" ; \xe9\n/* \n\xe9 */"[..], None),
            (Syntax::Ir, b"; \xe9\n@a = c\"; \xe9\"", Some(2)),
            (Syntax::Ir, b"@a = c\"\n; \xe9\"", Some(2)),
            (Syntax::Ir, b"/* */ @caf\xe9", Some(1)),
            (Syntax::Assembly, b"s_nop 0 // it's \xe9\n.ascii \"\\\\\" ; \xe9", None),
            (Syntax::Assembly, b".ascii \"\\\" ; \xe9\"", Some(1)),
            (Syntax::Assembly, b".ascii \"\\\xe9\"", Some(1)),
            (Syntax::Toml, b"a = 'b\\' # \xe9", None),
            (Syntax::Toml, b"a = \"\"\"b\" # \xe9\"\"\"", Some(1)),
            (Syntax::Plain, b"\n\n# \xe9", Some(3)),
        ] {
            let found = decode(bytes.into(), syntax).err().map(|stray| stray.line);
            assert_eq!(found, line, "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn utf16_is_read_in_either_order() {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes = "\u{feff}café".encode_utf16().flat_map(order).collect();
            assert_eq!(decode(bytes, Syntax::Plain).unwrap(), "café");
        }
    }
}

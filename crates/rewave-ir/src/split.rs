//! Cuts a module into its top-level items without parsing them.
//!
//! An item runs until the next one starts, and no item holds tokens that could start another. So
//! a bracket need never be closed, and an unfinished function cannot swallow its neighbours.

use std::{fmt, ops::Range};

use smol_str::SmolStr;

use crate::lexer::{Kind, Lexer, Token, closing, line_end, may_hide_tokens, scan};

/// What an item defines. No two items of a valid module share a key.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Key {
    /// A function, variable or alias.
    Symbol(SmolStr),
    Type(SmolStr),
    Comdat(SmolStr),
    AttributeGroup(u32),
    Metadata(u32),
    NamedMetadata(SmolStr),
    Triple,
    DataLayout,
    SourceFilename,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Symbol(name) => write!(f, "`@{name}`"),
            Self::Type(name) => write!(f, "`%{name}`"),
            Self::Comdat(name) => write!(f, "`${name}`"),
            Self::AttributeGroup(id) => write!(f, "`#{id}`"),
            Self::Metadata(id) => write!(f, "`!{id}`"),
            Self::NamedMetadata(name) => write!(f, "`!{name}`"),
            Self::Triple => f.write_str("the target triple"),
            Self::DataLayout => f.write_str("the data layout"),
            Self::SourceFilename => f.write_str("the source file's name"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// `None` for text that defines nothing, which [`check_item`](crate::check_item) judges.
    pub key: Option<Key>,
    /// From its first token to its last.
    pub span: Range<u32>,
}

impl Item {
    pub fn text<'a>(&self, module: &'a str) -> &'a str {
        &module[self.span.start as usize..self.span.end as usize]
    }
}

/// The items of a module, which must be within [`MODULE_BYTES`](crate::limits::MODULE_BYTES).
pub fn split(text: &str) -> Vec<Item> {
    items_from(text, 0).collect()
}

/// Brings `items` from the split of `old` to that of `new`, reading only around what differs.
/// Returns the items that were taken out, and the indices of those that replace them.
pub fn resplit(items: &mut Vec<Item>, old: &str, new: &str) -> (Vec<Item>, Range<usize>) {
    let (prefix, suffix) = common_ends(old, new);
    resplit_between(items, old.len(), new, prefix, suffix)
}

/// Whether an item is a function with a body.
pub fn is_definition(item: &str) -> bool {
    Lexer::at(item, 0).next().is_word("define")
}

/// A definition's header, and the text after it. `None` for any other item.
///
/// The header is all that [`parse_declaration`](crate::parse_declaration) needs. It has neither the
/// parameters' names nor the attachments of metadata, which are no concern of other symbols.
pub fn header_and_body(item: &str) -> Option<(String, &str)> {
    let mut lexer = Lexer::at(item, 0);
    if !lexer.next().is_word("define") {
        return None;
    }
    let mut header = String::new();
    let mut copied = 0;
    let mut is_named = false;
    let mut depth = 0;
    let mut previous = Kind::End;
    loop {
        let token = lexer.next();
        let start = token.start as usize;
        let ends_header = match token.kind {
            // Other braces are those of types, which stand before the name or among the parameters.
            Kind::Punctuation(b'{') | Kind::Metadata => is_named && depth == 0,
            kind => kind == Kind::End,
        };
        if ends_header {
            header.push_str(&item[copied..start]);
            return Some((header, &item[start..]));
        }
        match token.kind {
            Kind::Global => is_named = true,
            Kind::Punctuation(b'(' | b'[' | b'{' | b'<') => depth += 1,
            Kind::Punctuation(b')' | b']' | b'}' | b'>') => depth -= 1,
            // At the start of a parameter it would be a named type.
            Kind::Local
                if is_named
                    && depth == 1
                    && !matches!(previous, Kind::Punctuation(b'(' | b',')) =>
            {
                header.push_str(&item[copied..start]);
                copied = lexer.position;
            }
            _ => {}
        }
        previous = token.kind;
    }
}

/// Where an item ends depends on three more tokens, which may each be an item.
const LOOKAHEAD: usize = 4;

/// How many bytes two texts share at their starts, and then at their ends.
pub fn common_ends(old: &str, new: &str) -> (usize, usize) {
    let prefix = common_prefix(old.as_bytes(), new.as_bytes());
    (prefix, common_suffix(&old.as_bytes()[prefix..], &new.as_bytes()[prefix..]))
}

/// [`resplit`], given the [`common_ends`].
pub fn resplit_between(
    items: &mut Vec<Item>,
    old_length: usize,
    new: &str,
    prefix: usize,
    suffix: usize,
) -> (Vec<Item>, Range<usize>) {
    let growth = (new.len() as u32).wrapping_sub(old_length as u32);
    let first = items.partition_point(|item| (item.span.start as usize) < prefix);
    let first = first.saturating_sub(LOOKAHEAD + 1);
    let from = if first == 0 { 0 } else { items[first].span.start as usize };

    let mut added = Vec::new();
    let mut kept = items.len();
    for item in items_from(new, from) {
        let old_start = item.span.start.wrapping_sub(growth);
        if item.span.start as usize >= new.len() - suffix
            && let Ok(index) = items.binary_search_by_key(&old_start, |item| item.span.start)
        {
            kept = index;
            break;
        }
        added.push(item);
    }
    for Item { span, .. } in &mut items[kept..] {
        *span = span.start.wrapping_add(growth)..span.end.wrapping_add(growth);
    }
    let indices = first..first + added.len();
    (items.splice(first..kept, added).collect(), indices)
}

/// The whole items around an edit, which are nearly always enough to split it.
pub fn window(items: &[Item], length: usize, edit: Range<usize>) -> Range<usize> {
    let before = |offset| items.partition_point(|item| (item.span.start as usize) < offset);
    let first = before(edit.start).saturating_sub(LOOKAHEAD + 1);
    let end = items.get(before(edit.end + 1) + 2 * LOOKAHEAD);
    let start = if first == 0 { 0 } else { items[first].span.start as usize };
    start..end.map_or(length, |item| item.span.start as usize)
}

/// [`resplit`], given only the new text of a [`window`]. If the edit reaches further, as an open
/// quote can, it changes nothing and gives `None`.
pub fn resplit_window(
    items: &mut Vec<Item>,
    old_length: usize,
    window: Range<usize>,
    new: &str,
) -> Option<(Vec<Item>, Range<usize>)> {
    let shifted = |item: &Item, by: u32| Item {
        key: item.key.clone(),
        span: item.span.start.wrapping_add(by)..item.span.end.wrapping_add(by),
    };
    let [first, end] = [window.start, window.end]
        .map(|offset| items.partition_point(|item| (item.span.start as usize) < offset));
    let growth = (new.len() as u32).wrapping_sub(window.len() as u32);
    let added: Vec<_> = items_from(new, 0).map(|it| shifted(&it, window.start as u32)).collect();
    let is_in_step = || {
        let old = items[..end].iter().rev().take(2 * LOOKAHEAD).map(|item| shifted(item, growth));
        old.eq(added.iter().rev().take(2 * LOOKAHEAD).cloned())
    };
    if (window.end < old_length && !is_in_step())
        || (window.start > 0 && new.starts_with(BYTE_ORDER_MARK))
    {
        return None;
    }
    for Item { span, .. } in &mut items[end..] {
        *span = span.start.wrapping_add(growth)..span.end.wrapping_add(growth);
    }
    let indices = first..first + added.len();
    Some((items.splice(first..end, added).collect(), indices))
}

const BYTE_ORDER_MARK: char = '\u{feff}';
const CHUNK: usize = 4096;

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let chunks = a.chunks_exact(CHUNK).zip(b.chunks_exact(CHUNK));
    let same = chunks.take_while(|(a, b)| a == b).count() * CHUNK;
    same + a[same..].iter().zip(&b[same..]).take_while(|(a, b)| a == b).count()
}

fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    let chunks = a.rchunks_exact(CHUNK).zip(b.rchunks_exact(CHUNK));
    let same = chunks.take_while(|(a, b)| a == b).count() * CHUNK;
    let rest = a.iter().rev().skip(same).zip(b.iter().rev().skip(same));
    same + rest.take_while(|(a, b)| a == b).count()
}

fn items_from(text: &str, from: usize) -> impl Iterator<Item = Item> {
    let has_mark = from == 0 && text.starts_with(BYTE_ORDER_MARK);
    let mut lexer = Lexer::at(text, if has_mark { BYTE_ORDER_MARK.len_utf8() } else { from });
    std::iter::from_fn(move || {
        let first = lexer.next();
        if first.kind == Kind::End {
            return None;
        }
        let end = if first.is_word("define") {
            definition_end(text, lexer.position)
        } else {
            item_end(lexer.clone(), first.kind == Kind::Metadata)
        };
        let key = key(first, Lexer::at(&text[..end], lexer.position));
        lexer.position = end;
        Some(Item { key, span: first.start..end as u32 })
    })
}

/// Whether `token`, with what `lexer` has after it, starts an item.
fn starts_item(token: Token<'_>, lexer: &Lexer<'_>) -> bool {
    let mut ahead = lexer.clone();
    let equals = Kind::Punctuation(b'=');
    match token.kind {
        Kind::End => true,
        Kind::Word => match token.text {
            "define" | "declare" | "attributes" | "source_filename" | "module" => true,
            "target" => ahead.next().kind == Kind::Word,
            _ => false,
        },
        Kind::Global | Kind::Comdat | Kind::Metadata | Kind::Summary => ahead.next().kind == equals,
        Kind::Local => ahead.next().kind == equals && ahead.next().is_word("type"),
        _ => false,
    }
}

/// Metadata can be most of a module, so in its round brackets only the start of a line is looked at.
fn item_end(mut lexer: Lexer<'_>, is_metadata: bool) -> usize {
    let mut is_in_brackets = false;
    loop {
        let end = lexer.position;
        let token = lexer.next();
        match token.kind {
            Kind::Punctuation(bracket @ (b'(' | b')')) => is_in_brackets = bracket == b'(',
            _ if starts_item(token, &lexer) => return end,
            _ => {}
        }
        if is_in_brackets && is_metadata {
            lexer.skip_to_bracket();
        }
    }
}

/// [`item_end`] for the bulk of a module. It looks for the next item only after a closing brace,
/// or on a line that is not indented, and otherwise skips whole lines.
fn definition_end(text: &str, mut position: usize) -> usize {
    let bytes = text.as_bytes();
    // Trivia up to here has been looked through already.
    let mut searched = 0;
    let stops =
        |byte, next| may_hide_tokens(byte) | (byte == b'}') | (byte == b'\n') & (next != b' ');
    while let Some(stop) = scan(bytes, position, stops) {
        position = stop + 1;
        match bytes[stop..] {
            [b';', ..] => position = line_end(bytes, stop),
            [b'/', b'*', ..] => {
                position = closing(bytes, stop + 2, b"*/").unwrap_or_else(|end| end)
            }
            [b'"', ..] => position = closing(bytes, position, b"\"").unwrap_or_else(|end| end),
            [b'/', ..] | [b'\n', b' ' | b'\t', ..] => {}
            _ if position <= searched => {}
            _ => {
                let mut lexer = Lexer::at(text, position);
                let token = lexer.next();
                if starts_item(token, &lexer) {
                    return text[..position].trim_ascii_end().len();
                }
                searched = token.start as usize;
            }
        }
    }
    text.trim_ascii_end().len()
}

fn key(first: Token<'_>, mut rest: Lexer<'_>) -> Option<Key> {
    if !starts_item(first, &rest) {
        return None;
    }
    let name = |token: Token<'_>| SmolStr::new(token.name());
    let id = |token: Token<'_>| u32::try_from(token.number()?).ok();
    match (first.kind, first.text) {
        (Kind::Global, _) => Some(Key::Symbol(name(first))),
        (Kind::Local, _) => Some(Key::Type(name(first))),
        (Kind::Comdat, _) => Some(Key::Comdat(name(first))),
        (Kind::Metadata, _) => {
            Some(id(first).map_or_else(|| Key::NamedMetadata(name(first)), Key::Metadata))
        }
        (_, "define" | "declare") => loop {
            let token = rest.next();
            match token.kind {
                Kind::Global => return Some(Key::Symbol(name(token))),
                Kind::End => return None,
                _ => {}
            }
        },
        (_, "attributes") => id(rest.next()).map(Key::AttributeGroup),
        (_, "source_filename") => Some(Key::SourceFilename),
        (_, "target") => match rest.next().text {
            "triple" => Some(Key::Triple),
            "datalayout" => Some(Key::DataLayout),
            _ => None,
        },
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_leaves_out_what_only_the_body_needs() {
        let item =
            "define { i8, %t } @f(%t %a, { %t, i8 } %\"b c\", ptr byval(%t) %0) #0 !k !{} { }";
        let header = "define { i8, %t } @f(%t , { %t, i8 } , ptr byval(%t) ) #0 ";
        assert_eq!(header_and_body(item), Some((header.into(), "!k !{} { }")));
        assert_eq!(
            header_and_body("define void @f(i8 %a"),
            Some(("define void @f(i8 ".into(), ""))
        );
        assert_eq!(header_and_body("declare void @f(i8 %a)"), None);
    }
}

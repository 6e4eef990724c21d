//! The names in a piece of text. Unlike the parser it accepts anything.

use std::{borrow::Cow, ops::Range};

use crate::lexer::{Kind, Lexer};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention<'a> {
    /// One of `@%$!#`. A label has that of its uses.
    pub sigil: char,
    pub name: Cow<'a, str>,
    /// With the sigil and any quotes.
    pub range: Range<usize>,
    pub is_definition: bool,
}

/// How a text may use a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Call,
    /// Any use at all, such as taking its address.
    Any,
}

/// Every symbol that a function's body can name, other than the intrinsics that it calls.
///
/// It looks only at each `@`, which is far quicker than lexing. So it also gives what looks like a
/// name in a comment or a string. It must miss none: cycles of calls are looked for only among these.
pub fn symbols(body: &str) -> impl Iterator<Item = (Cow<'_, str>, Use)> {
    memchr::memchr_iter(b'@', body.as_bytes()).filter_map(|at| {
        let mut lexer = Lexer::at(body, at);
        let token = lexer.next();
        let is_call = body.as_bytes().get(lexer.position) == Some(&b'(');
        if token.kind != Kind::Global || (is_call && token.text.starts_with("llvm.")) {
            return None;
        }
        Some((token.name(), if is_call { Use::Call } else { Use::Any }))
    })
}

/// Expects one top-level item.
pub fn mentions(text: &str) -> impl Iterator<Item = Mention<'_>> {
    let mut lexer = Lexer::at(text, 0);
    let mut previous = Kind::End;
    let mut head = None;
    let mut depth = 0;
    let mut is_named = false;
    let mut is_in_body = false;
    std::iter::from_fn(move || {
        loop {
            let token = lexer.next();
            let before = std::mem::replace(&mut previous, token.kind);
            let next = || lexer.clone().next().kind;
            let is_function = matches!(*head.get_or_insert(token.text), "define" | "declare");
            let is_assigned = || next() == Kind::Punctuation(b'=');
            let (sigil, is_definition) = match token.kind {
                Kind::End => return None,
                Kind::Punctuation(bracket @ (b'(' | b')')) => {
                    depth += if bracket == b'(' { 1 } else { -1 };
                    is_in_body |= depth == 0 && is_named;
                    continue;
                }
                Kind::Global => {
                    ('@', !std::mem::replace(&mut is_named, true) && (is_function || is_assigned()))
                }
                Kind::Local if is_function && !is_in_body => {
                    let follows_type = !matches!(before, Kind::Punctuation(b'(' | b','));
                    (
                        '%',
                        depth == 1
                            && follows_type
                            && matches!(next(), Kind::Punctuation(b',' | b')')),
                    )
                }
                Kind::Label if is_function && depth == 0 => ('%', true),
                Kind::Local => ('%', is_assigned()),
                Kind::Comdat => ('$', is_assigned()),
                Kind::Metadata if !token.is_quoted() => ('!', is_assigned()),
                Kind::Hash if token.number().is_some() => ('#', is_assigned()),
                _ => continue,
            };
            let end = lexer.position - usize::from(token.kind == Kind::Label);
            let range = token.start as usize..end;
            return Some(Mention { sigil, name: token.name(), range, is_definition });
        }
    })
}

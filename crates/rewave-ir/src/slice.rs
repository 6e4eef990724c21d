//! Writes part of a module as a module of its own.
//!
//! Attribute groups and metadata are numbered by first use, and comments are dropped, so the text
//! stays the same while the rest of the module changes. Each item keeps its line breaks.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::{
    lexer::{Kind, Lexer, Token},
    split::Key,
};

/// The named metadata that bears on code or on the code object.
const NAMED_METADATA: [&str; 6] = [
    "llvm.module.flags",
    "llvm.dbg.cu",
    "llvm.ident",
    "llvm.printf.fmts",
    "llvm.errno.tbaa",
    "opencl.ocl.version",
];

/// The symbols, in this order, with all that they mention. `lookup` gives an item's text.
pub fn slice<'a>(
    symbols: impl IntoIterator<Item = Key>,
    lookup: impl Fn(Key) -> Option<&'a str>,
) -> String {
    let mut slicer =
        Slicer { lookup, queue: Vec::new(), numbers: FxHashMap::default(), counts: [0; 2] };
    let settings = [Key::SourceFilename, Key::DataLayout, Key::Triple];
    let named = NAMED_METADATA.map(|name| Key::NamedMetadata(name.into()));
    settings.into_iter().chain(symbols).chain(named).for_each(|key| _ = slicer.mention(key));
    // A type must be defined before it is used for its size.
    let mut head = String::new();
    let mut body = String::new();
    let mut next = 0;
    while let Some((is_head, text)) = slicer.queue.get(next).copied() {
        slicer.copy(text, if is_head { &mut head } else { &mut body });
        next += 1;
    }
    head + &body
}

struct Slicer<'a, F> {
    lookup: F,
    queue: Vec<(bool, &'a str)>,
    /// All that has been mentioned, with its new number if it has one.
    numbers: FxHashMap<Key, u32>,
    /// Of attribute groups and of metadata nodes.
    counts: [u32; 2],
}

impl<'a, F: Fn(Key) -> Option<&'a str>> Slicer<'a, F> {
    fn mention(&mut self, key: Key) -> u32 {
        *self.numbers.entry(key).or_insert_with_key(|key| {
            let is_head =
                matches!(key, Key::SourceFilename | Key::DataLayout | Key::Triple | Key::Type(_));
            self.queue.extend((self.lookup)(key.clone()).map(|text| (is_head, text)));
            let count = match key {
                Key::AttributeGroup(_) => &mut self.counts[0],
                Key::Metadata(_) => &mut self.counts[1],
                _ => return 0,
            };
            std::mem::replace(count, *count + 1)
        })
    }

    fn copy(&mut self, text: &'a str, out: &mut String) {
        let mut lexer = Lexer::at(text, 0);
        let mut name = None;
        loop {
            let end = lexer.position;
            let token = lexer.next();
            if token.kind == Kind::End {
                return out.push('\n');
            }
            let gap = &text[end..token.start as usize];
            out.extend(gap.matches('\n'));
            out.extend((!gap.is_empty()).then_some(' '));
            let spelled = &text[token.start as usize..lexer.position];
            if token.kind == Kind::Global {
                name.get_or_insert(token);
            }
            match key(token, name).map(|key| {
                (matches!(key, Key::AttributeGroup(_) | Key::Metadata(_)), self.mention(key))
            }) {
                Some((true, number)) => {
                    write!(out, "{}{number}", &spelled[..1]).expect("a string takes any text")
                }
                _ => out.push_str(spelled),
            }
        }
    }
}

/// The item that a token may stand for. A bare `comdat` is named after its symbol.
fn key(token: Token<'_>, symbol: Option<Token<'_>>) -> Option<Key> {
    let id = || u32::try_from(token.number()?).ok();
    match token.kind {
        Kind::Global => Some(Key::Symbol(token.name().into())),
        Kind::Local => Some(Key::Type(token.name().into())),
        Kind::Comdat => Some(Key::Comdat(token.name().into())),
        Kind::Word if token.text == "comdat" => Some(Key::Comdat(symbol?.name().into())),
        Kind::Hash => id().map(Key::AttributeGroup),
        Kind::Metadata => id().map(Key::Metadata),
        _ => None,
    }
}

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
pub(crate) const NAMED_METADATA: [&str; 6] = [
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
    write(symbols, Slicer::new(lookup, false))
}

/// [`slice`], without what clang numbers through a whole file: the names of types and of private
/// constants, and the source offsets of inline assembly. None of those bears on code.
pub fn anonymous_slice<'a>(
    symbols: impl IntoIterator<Item = Key>,
    lookup: impl Fn(Key) -> Option<&'a str>,
) -> String {
    write(symbols, Slicer::new(lookup, true))
}

fn write<'a>(
    symbols: impl IntoIterator<Item = Key>,
    mut slicer: Slicer<'a, impl Fn(Key) -> Option<&'a str>>,
) -> String {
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
    head + &body + &slicer.source_offsets
}

struct Slicer<'a, F> {
    lookup: F,
    is_anonymous: bool,
    queue: Vec<(bool, &'a str)>,
    /// All that has been mentioned, with its new number if it gets one.
    numbers: FxHashMap<Key, Option<u32>>,
    /// Of attribute groups, of metadata nodes, and of names that are replaced.
    counts: [u32; 3],
    /// The nodes that stand in for source offsets.
    source_offsets: String,
}

impl<'a, F: Fn(Key) -> Option<&'a str>> Slicer<'a, F> {
    fn new(lookup: F, is_anonymous: bool) -> Self {
        Slicer {
            lookup,
            is_anonymous,
            queue: Vec::new(),
            numbers: FxHashMap::default(),
            counts: [0; 3],
            source_offsets: String::new(),
        }
    }

    fn mention(&mut self, key: Key) -> Option<u32> {
        *self.numbers.entry(key).or_insert_with_key(|key| {
            let is_head =
                matches!(key, Key::SourceFilename | Key::DataLayout | Key::Triple | Key::Type(_));
            let text = (self.lookup)(key.clone());
            self.queue.extend(text.map(|text| (is_head, text)));
            let count = match key {
                Key::AttributeGroup(_) => &mut self.counts[0],
                Key::Metadata(_) => &mut self.counts[1],
                _ if self.is_anonymous && has_idle_name(key, text?) => &mut self.counts[2],
                _ => return None,
            };
            Some(std::mem::replace(count, *count + 1))
        })
    }

    /// LLVM merges two pieces of assembly only if their offsets are equal, so unequal ones stay so.
    fn mention_source_offset(&mut self, key: Key) -> Option<u32> {
        *self.numbers.entry(key).or_insert_with(|| {
            let number = self.counts[1];
            self.counts[1] += 1;
            self.source_offsets += &format!("!{number} = !{{i64 {number}}}\n");
            Some(number)
        })
    }

    fn copy(&mut self, text: &'a str, out: &mut String) {
        let mut lexer = Lexer::at(text, 0);
        let mut symbol = None;
        let mut follows_srcloc = false;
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
                symbol.get_or_insert(token);
            }
            let number = match key(token, symbol) {
                Some(key) if follows_srcloc => self.mention_source_offset(key),
                Some(key) => self.mention(key),
                None => None,
            };
            follows_srcloc = self.is_anonymous && spelled == "!srcloc";
            let is_name = matches!(token.kind, Kind::Global | Kind::Local);
            let prefix = if is_name { ".anonymous." } else { "" };
            match number {
                Some(number) => _ = write!(out, "{}{prefix}{number}", &spelled[..1]),
                None => out.push_str(spelled),
            }
        }
    }
}

/// Whether an item's name shows nowhere in code. A type with a number for a name is left alone, as a
/// value may have that name too.
fn has_idle_name(key: &Key, text: &str) -> bool {
    match key {
        Key::Type(name) => name.parse::<u32>().is_err(),
        Key::Symbol(_) => {
            let mut lexer = Lexer::at(text, 0);
            let [name, _, linkage, address] = [(); 4].map(|()| lexer.next());
            name.kind == Kind::Global
                && linkage.is_word("private")
                && address.is_word("unnamed_addr")
        }
        _ => false,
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

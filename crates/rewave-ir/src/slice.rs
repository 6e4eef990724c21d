//! Writes part of a module as a module of its own.
//!
//! Attribute groups and metadata are numbered by first use, and comments are dropped, so the text
//! stays the same while the rest of the module changes. Each item keeps its line breaks.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use crate::{
    debug,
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

/// What stands before the number that replaces a name.
pub(crate) const ANONYMOUS: &str = ".anonymous.";

/// A module with numbers in place of some names and of its source lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    pub text: String,
    pub origins: Origins,
}

/// What the numbers of a [`Slice`] stand for. The default is for a module that has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origins {
    /// As they were spelled.
    names: Vec<SmolStr>,
    /// For the numbers from 1, each line and whether it is in the source file rather than a header.
    lines: Vec<(u32, bool)>,
}

impl Origins {
    pub fn line(&self, number: u32) -> u32 {
        let found = number.checked_sub(1).and_then(|index| self.lines.get(index as usize));
        found.map_or(number, |&(line, _)| line)
    }

    /// How far its nearest line is from one of the source file. `None` if all are in headers.
    pub fn distance_from(&self, line: u32) -> Option<u32> {
        let own = self.lines.iter().filter(|&&(_, is_in_source)| is_in_source);
        own.map(|&(own, _)| own.abs_diff(line)).min()
    }

    /// How a name was spelled, if it has been replaced.
    pub(crate) fn name(&self, replacement: &str) -> Option<&str> {
        let number: usize = replacement.strip_prefix(ANONYMOUS)?.parse().ok()?;
        Some(self.names.get(number)?)
    }
}

/// The symbols, in this order, with all that they mention. `lookup` gives an item's text.
pub fn slice<'a>(
    symbols: impl IntoIterator<Item = Key>,
    lookup: impl Fn(Key) -> Option<&'a str>,
) -> String {
    write(symbols, Slicer::new(lookup, false)).text
}

/// [`slice`], without what changes through a whole file when one place is edited: the names of types
/// and of private variables, source lines, checksums, and the source offsets of inline assembly.
/// None of those bears on code.
pub fn anonymous_slice<'a>(
    symbols: impl IntoIterator<Item = Key>,
    lookup: impl Fn(Key) -> Option<&'a str>,
) -> Slice {
    write(symbols, Slicer::new(lookup, true))
}

fn write<'a>(
    symbols: impl IntoIterator<Item = Key>,
    mut slicer: Slicer<'a, impl Fn(Key) -> Option<&'a str>>,
) -> Slice {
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
    Slice { text: head + &body + &slicer.source_offsets, origins: slicer.origins }
}

struct Slicer<'a, F> {
    lookup: F,
    is_anonymous: bool,
    queue: Vec<(bool, &'a str)>,
    /// All that has been mentioned, with its new number if it gets one.
    numbers: FxHashMap<Key, Option<u32>>,
    /// Of attribute groups and of metadata nodes.
    counts: [u32; 2],
    origins: Origins,
    /// By the scope and the line. Lines of two scopes may meet by chance as one of them moves.
    line_numbers: FxHashMap<(u32, u32), u32>,
    /// Whether each scope is in the source file.
    scopes: FxHashMap<u32, bool>,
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
            counts: [0; 2],
            origins: Origins::default(),
            line_numbers: FxHashMap::default(),
            scopes: FxHashMap::default(),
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
                _ if self.is_anonymous && has_idle_name(key, text?) => {
                    self.origins.names.push(lasting_name(Lexer::at(text?, 0).next()));
                    return Some(self.origins.names.len() as u32 - 1);
                }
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

    /// The number for a line that a node of debug information names.
    fn mention_line(&mut self, node: &str, line: Token<'_>) -> Option<u32> {
        let line = u32::try_from(line.number()?).ok().filter(|&line| line > 0)?;
        let is_location = node.contains("!DILocation(");
        let scope =
            if is_location { debug::field(node, "scope")? } else { Lexer::at(node, 0).next() };
        let scope = u32::try_from(scope.number()?).ok()?;
        let is_in_source =
            *self.scopes.entry(scope).or_insert_with(|| is_in_source(scope, &self.lookup));
        Some(*self.line_numbers.entry((scope, line)).or_insert_with(|| {
            self.origins.lines.push((line, is_in_source));
            self.origins.lines.len() as u32
        }))
    }

    fn copy(&mut self, text: &'a str, out: &mut String) {
        let mut lexer = Lexer::at(text, 0);
        let mut symbol = None;
        let mut follows_srcloc = false;
        let mut previous = lexer.clone().next();
        let mut follows_line = false;
        let hides_lines = self.is_anonymous && text.starts_with('!');
        loop {
            let end = lexer.position;
            let token = lexer.next();
            if token.kind == Kind::End {
                return out.push('\n');
            }
            if hides_lines && token.kind == Kind::Label && token.text == "checksumkind" {
                out.truncate(out.trim_end_matches(',').len());
                return out.push_str(")\n");
            }
            if follows_line && let Some(number) = self.mention_line(text, token) {
                _ = write!(out, " {number}");
                follows_line = false;
                continue;
            }
            follows_line = hides_lines && debug::names_line(token);
            let gap = &text[end..token.start as usize];
            out.extend(gap.bytes().filter(|&byte| byte == b'\n').map(char::from));
            if !gap.is_empty() {
                out.push(' ');
            }
            let spelled = &text[token.start as usize..lexer.position];
            if token.kind == Kind::Global {
                symbol.get_or_insert(token);
            }
            let number = match key(token, symbol) {
                Some(_) if self.is_anonymous && is_numbered_value(token, previous, &lexer) => None,
                Some(key) if follows_srcloc => self.mention_source_offset(key),
                Some(key) => self.mention(key),
                None => None,
            };
            previous = token;
            follows_srcloc = self.is_anonymous && spelled == "!srcloc";
            let is_name = matches!(token.kind, Kind::Global | Kind::Local);
            let prefix = if is_name { ANONYMOUS } else { "" };
            match number {
                Some(number) => _ = write!(out, "{}{prefix}{number}", &spelled[..1]),
                None => out.push_str(spelled),
            }
        }
    }
}

fn is_in_source<'a>(scope: u32, lookup: impl Fn(Key) -> Option<&'a str>) -> bool {
    let file = debug::file_of(scope, |id| lookup(Key::Metadata(id)));
    let source = lookup(Key::SourceFilename).and_then(|item| item.split_once('"'));
    let source = source.and_then(|(_, quoted)| quoted.strip_suffix('"'));
    file.is_some_and(|file| source.is_some_and(|it| it.ends_with(file.trim_start_matches("./"))))
}

/// Numbers have to rise through a module, so they cannot come back once it has been taken apart.
fn lasting_name(name: Token<'_>) -> SmolStr {
    name.number().map_or(name.text.into(), |number| format_smolstr!("__unnamed_{number}"))
}

/// Tells `%0` the value from `%0` the type, as LLVM prints them. If it errs, LLVM refuses the slice.
/// `lexer` has just read the token.
fn is_numbered_value(token: Token<'_>, previous: Token<'_>, lexer: &Lexer<'_>) -> bool {
    const BEFORE_TYPES: [&str; 12] = [
        "(",
        "{",
        "alloca",
        "atomic",
        "getelementptr",
        "inbounds",
        "load",
        "nusw",
        "nuw",
        "phi",
        "volatile",
        "x",
    ];
    const AFTER_TYPES: [&str; 6] = [" %", " @", " {", " poison", " undef", " zeroinitializer"];
    if token.kind != Kind::Local || token.number().is_none() || lexer.text.starts_with(['%', '@']) {
        return false;
    }
    let rest = &lexer.text[lexer.position..];
    let is_bare = matches!(previous.kind, Kind::Word | Kind::Punctuation(_));
    let follows_keyword = is_bare && BEFORE_TYPES.contains(&previous.text);
    let is_defined = rest.starts_with(" =");
    let is_followed_by_value = AFTER_TYPES.iter().any(|start| rest.starts_with(start));
    is_defined || !(is_followed_by_value || follows_keyword)
}

/// Whether an item's name shows nowhere in code.
fn has_idle_name(key: &Key, text: &str) -> bool {
    match key {
        Key::Type(_) => true,
        Key::Symbol(_) => {
            let mut lexer = Lexer::at(text, 0);
            let [name, _, linkage] = [(); 3].map(|()| lexer.next());
            let is_unnamed = name.number().is_some() && linkage.is_word("internal");
            name.kind == Kind::Global && (linkage.is_word("private") || is_unnamed)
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

//! A module's symbols, each with what can be told of it without parsing.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    lexer::{Kind, Lexer, Token, is_name_byte},
    limits,
    mentions::{self, Use},
    slice::NAMED_METADATA,
    split::{Item, Key},
};

pub(super) struct Symbol<'a> {
    pub(super) name: &'a str,
    pub(super) text: &'a str,
    /// Its linkage and the other words before its name or type.
    words: Vec<&'a str>,
    /// By their positions among the symbols, in the order of its text.
    pub(super) mentions: Vec<usize>,
    /// Whether anything uses it other than by calling it.
    pub(super) is_addressed: bool,
    pub(super) mentions_itself: bool,
}

impl<'a> Symbol<'a> {
    pub(super) fn new(name: &'a str, text: &'a str) -> Self {
        Symbol {
            name,
            text,
            words: leading_words(text),
            mentions: Vec::new(),
            is_addressed: false,
            mentions_itself: false,
        }
    }

    pub(super) fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }

    pub(super) fn is_function(&self) -> bool {
        !self.text.starts_with('@')
    }

    pub(super) fn is_declaration(&self) -> bool {
        self.has("declare") || self.has("external") || self.has("extern_weak")
    }

    pub(super) fn is_local(&self) -> bool {
        self.has("private") || self.has("internal")
    }

    pub(super) fn is_lds(&self) -> bool {
        !self.is_function() && self.words.windows(2).any(|pair| pair == ["addrspace", "3"])
    }

    /// Whether it is a constant of which there may be any number, since its address means nothing.
    pub(super) fn is_literal(&self) -> bool {
        let is_immutable = self.has("constant") && !self.has("externally_initialized");
        let has_idle_address = self.has("unnamed_addr") || self.has("local_unnamed_addr");
        self.is_local() && is_immutable && has_idle_address
    }

    /// The tokens of its first line, which is all of a variable.
    pub(super) fn header(&self) -> impl Iterator<Item = Token<'a>> + use<'a> {
        let mut lexer = Lexer::at(self.text.lines().next().unwrap_or_default(), 0);
        std::iter::from_fn(move || Some(lexer.next()).filter(|token| token.kind != Kind::End))
    }

    /// How much work it is for the optimiser. Its bytes would grow with debug information.
    pub(super) fn lines(&self) -> u64 {
        1 + memchr::memchr_iter(b'\n', self.text.as_bytes()).count() as u64
    }
}

pub(super) struct Symbols<'a> {
    pub(super) all: Vec<Symbol<'a>>,
    pub(super) positions: FxHashMap<&'a str, usize>,
    /// Of every item that has a key.
    pub(super) texts: FxHashMap<&'a Key, &'a str>,
}

impl<'a> Symbols<'a> {
    /// `None` if something would be lost or changed by cutting the module, whatever its target.
    pub(super) fn read(module: &'a str, items: &'a [Item]) -> Option<Symbols<'a>> {
        let mut texts = FxHashMap::default();
        let mut all = Vec::new();
        for item in items {
            let Some(key) = &item.key else { continue };
            let text = item.text(module);
            match key {
                Key::Symbol(name) => all.push(Symbol::new(name, text)),
                Key::NamedMetadata(name) if !is_copyable_metadata(name, text) => return None,
                // A part would get a copy of the symbol along with the node.
                Key::Metadata(_) if names_symbol(text) => return None,
                _ => {}
            }
            texts.insert(key, text);
        }
        let positions = all.iter().map(|symbol| symbol.name).zip(0..).collect();
        let mut symbols = Symbols { all, positions, texts };
        for position in 0..symbols.all.len() {
            let symbol = &symbols.all[position];
            // LLVM numbers an unnamed symbol by its position. Only a local variable can be renamed.
            let is_renamable = symbol.is_local() && !symbol.is_function();
            if is_number(symbol.name) && !is_renamable || has_stateful_assembly(symbol.text) {
                return None;
            }
            symbols.find_mentions(position);
        }
        Some(symbols)
    }

    fn find_mentions(&mut self, own: usize) {
        let mut seen = FxHashSet::from_iter([own]);
        // The first name is that of the definition.
        let names = mentions::symbols(self.all[own].text).enumerate();
        for (index, (name, usage)) in names {
            let Some(&other) = self.positions.get(&*name) else { continue };
            self.all[other].is_addressed |= usage == Use::Any;
            self.all[own].mentions_itself |= other == own && index > 0;
            if seen.insert(other) {
                self.all[own].mentions.push(other);
            }
        }
    }

    pub(super) fn is_marked_noinline(&self, function: &Symbol<'_>) -> bool {
        let header = function.text.lines().next().unwrap_or_default();
        let groups = mentions::mentions(header).filter(|mention| mention.sigil == '#');
        let mut groups =
            groups.filter_map(|it| self.texts.get(&Key::AttributeGroup(it.name.parse().ok()?)));
        groups.any(|group| group.split(' ').any(|word| word == "noinline"))
    }

    pub(super) fn keys(&self, members: &[usize]) -> Vec<Key> {
        members.iter().map(|&member| Key::Symbol(self.all[member].name.into())).collect()
    }
}

/// `None` if the module is too large.
pub(super) fn items(module: &str) -> Option<Vec<Item>> {
    if module.len() > limits::MODULE_BYTES { None } else { Some(crate::split::split(module)) }
}

fn is_number(name: &str) -> bool {
    name.parse::<u32>().is_ok()
}

fn names_symbol(node: &str) -> bool {
    node.contains('@') && mentions::mentions(node).any(|mention| mention.sigil == '@')
}

fn is_copyable_metadata(name: &str, text: &str) -> bool {
    text.ends_with("!{}") || NAMED_METADATA.contains(&name) && name != "llvm.printf.fmts"
}

/// Whether inline assembly has a directive, a named label or an assignment. Those hold for the rest
/// of the file, so other functions' assembly may rely on them.
fn has_stateful_assembly(function: &str) -> bool {
    let leaves_state = |statement: &str| {
        let label = statement.split_once(':').map(|(label, _)| label.trim());
        let is_name =
            |label: &str| label.parse::<u32>().is_err() && label.bytes().all(is_name_byte);
        statement.trim_start().starts_with('.')
            || statement.contains('=')
            || label.is_some_and(is_name)
    };
    assembly_templates(function).any(|template| template.lines().any(leaves_state))
}

pub(super) fn assembly_templates(function: &str) -> impl Iterator<Item = Cow<'_, str>> {
    memchr::memmem::find_iter(function.as_bytes(), " asm ").filter_map(|start| {
        let mut lexer = Lexer::at(function, start);
        let mut tokens = std::iter::repeat_with(|| lexer.next());
        let template = tokens.find(|token| token.kind != Kind::Word)?;
        template.is_quoted().then(|| template.name())
    })
}

/// The words and numbers before a function's name, or before a variable's type.
fn leading_words(text: &str) -> Vec<&str> {
    let mut lexer = Lexer::at(text, 0);
    let mut words = Vec::new();
    loop {
        let token = lexer.next();
        match token.kind {
            Kind::Word | Kind::Number => words.push(token.text),
            Kind::Global if token.start > 0 => return words,
            Kind::End => return words,
            _ => {}
        }
        if matches!(words.last(), Some(&("global" | "constant" | "alias" | "ifunc"))) {
            return words;
        }
    }
}

//! The names of a function's values and blocks, which may be used before they are defined.

use std::borrow::Cow;

use la_arena::Arena;
use rustc_hash::FxHashMap;

use crate::{Block, BlockData, Error, Value, lexer::Token};

#[derive(Clone, Copy, Default)]
pub(super) enum Slot {
    #[default]
    Unused,
    Value {
        value: Value,
        defined: bool,
    },
    Block {
        block: Block,
        defined: bool,
    },
    /// Its definition had an error, so uses say nothing more.
    Broken,
}

#[derive(Default)]
pub(super) struct Locals<'a> {
    numbered: Vec<Slot>,
    /// Numbers that are far ahead of the rest, which would make `numbered` huge.
    sparse: FxHashMap<u64, Slot>,
    dense_limit: u64,
    named: FxHashMap<Cow<'a, [u8]>, Slot>,
    next_number: u64,
    pub(super) forward_references: Vec<Token<'a>>,
    pub(super) blocks: Arena<BlockData>,
}

impl<'a> Locals<'a> {
    pub(super) fn for_text(text: &str) -> Self {
        Self { dense_limit: text.len() as u64, ..Self::default() }
    }

    #[inline(always)]
    fn numbered(&mut self, number: u64) -> &mut Slot {
        if number < self.numbered.len() as u64 && number < self.dense_limit {
            return &mut self.numbered[number as usize];
        }
        self.far_ahead(number)
    }

    #[inline(never)]
    fn named(&mut self, name: Token<'a>) -> &mut Slot {
        self.named.entry(name.bytes()).or_default()
    }

    #[cold]
    fn far_ahead(&mut self, number: u64) -> &mut Slot {
        if number >= self.dense_limit {
            return self.sparse.entry(number).or_default();
        }
        let index = number as usize;
        self.numbered.resize((index + 1).next_power_of_two().max(64), Slot::Unused);
        &mut self.numbered[index]
    }

    #[inline(always)]
    pub(super) fn slot(&mut self, name: Token<'a>) -> &mut Slot {
        match name.number() {
            Some(number) => self.numbered(number),
            None => self.named(name),
        }
    }

    /// The slot that a definition fills. One without a name takes the next number.
    #[inline(always)]
    pub(super) fn defined_slot(&mut self, name: Option<Token<'a>>) -> &mut Slot {
        let number = match name.map(|name| (name, name.number())) {
            Some((name, None)) => return self.named(name),
            Some((_, Some(number))) => number,
            None => self.next_number,
        };
        self.next_number = number.saturating_add(1);
        self.numbered(number)
    }

    pub(super) fn mark_broken(&mut self, name: Token<'a>) {
        *self.defined_slot(Some(name)) = Slot::Broken;
    }

    pub(super) fn undefined(&mut self) -> impl Iterator<Item = Error> {
        std::mem::take(&mut self.forward_references).into_iter().filter_map(|name| {
            let what = match self.slot(name) {
                Slot::Value { defined: false, .. } => "value",
                Slot::Block { defined: false, .. } => "block",
                _ => return None,
            };
            Some(Error::new(name.start, format!("there is no {what} named `%{}`", name.text)))
        })
    }
}

//! The names of a function's values and blocks, which may be used before they are defined.

use std::borrow::Cow;

use la_arena::Arena;
use rustc_hash::FxHashMap;

use super::{Parser, Result, cursor::fail};
use crate::{
    Block, BlockData, Constant, Error, Type, Value, ValueKind,
    lexer::{Kind, Token},
};

#[derive(Clone, Copy, Default)]
enum Slot {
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
    forward_references: Vec<Token<'a>>,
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
    fn slot(&mut self, name: Token<'a>) -> &mut Slot {
        match name.number() {
            Some(number) => self.numbered(number),
            None => self.named(name),
        }
    }

    /// The slot that a definition fills. One without a name takes the next number.
    #[inline(always)]
    fn defined_slot(&mut self, name: Option<Token<'a>>) -> &mut Slot {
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

fn redefined<T>(name: Option<Token<'_>>, offset: u32) -> Result<T> {
    match name {
        Some(name) => fail(offset, format!("`%{}` already names a value or block", name.text)),
        None => fail(offset, "this has no name, and the number that it would get is taken"),
    }
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn use_value(&mut self, ty: Type) -> Result<Value> {
        let name = self.bump();
        match *self.locals.slot(name) {
            Slot::Value { value, .. } if self.values[value].ty == ty => Ok(value),
            Slot::Value { value, .. } => self.mistyped(name, self.values[value].ty, ty),
            Slot::Block { .. } => {
                fail(name.start, format!("`%{}` is a block, not a value", name.text))
            }
            slot => {
                let value = self.add_value(ty, ValueKind::Constant(Constant::Poison), name.start);
                if let Slot::Unused = slot {
                    *self.locals.slot(name) = Slot::Value { value, defined: false };
                    self.locals.forward_references.push(name);
                }
                Ok(value)
            }
        }
    }

    #[cold]
    fn mistyped<T>(&self, name: Token<'_>, actual: Type, used: Type) -> Result<T> {
        let (actual, used) = (self.types.display(actual), self.types.display(used));
        fail(name.start, format!("`%{}` has the type `{actual}`, not `{used}`", name.text))
    }

    #[inline(always)]
    pub(super) fn define_value(
        &mut self,
        name: Option<Token<'a>>,
        ty: Type,
        kind: ValueKind,
        offset: u32,
    ) -> Result<Value> {
        if ty == Type::VOID {
            return match name {
                Some(_) => fail(offset, "this instruction has no result to name"),
                None => Ok(self.add_value(ty, kind, offset)),
            };
        }
        let next = Value::from_raw((self.values.len() as u32).into());
        let slot = self.locals.defined_slot(name);
        match *slot {
            Slot::Unused | Slot::Broken => {
                *slot = Slot::Value { value: next, defined: true };
                Ok(self.add_value(ty, kind, offset))
            }
            Slot::Value { value, defined: false } => {
                *slot = Slot::Value { value, defined: true };
                let position = &mut self.positions.values[value.into_raw().into_u32() as usize];
                let first_use = std::mem::replace(position, offset);
                let used = std::mem::replace(&mut self.values[value].ty, ty);
                self.values[value].kind = kind;
                self.require_type(ty, used, first_use)?;
                Ok(value)
            }
            _ => redefined(name, offset),
        }
    }

    /// `label %name`
    pub(super) fn label(&mut self) -> Result<Block> {
        self.expect_word("label")?;
        self.use_block()
    }

    pub(super) fn use_block(&mut self) -> Result<Block> {
        let name = self.expect_kind(Kind::Local, "a block's name")?;
        match *self.locals.slot(name) {
            Slot::Block { block, .. } => Ok(block),
            Slot::Unused => {
                let block = self.locals.blocks.alloc(BlockData::default());
                *self.locals.slot(name) = Slot::Block { block, defined: false };
                self.locals.forward_references.push(name);
                Ok(block)
            }
            _ => fail(name.start, format!("`%{}` is a value, not a block", name.text)),
        }
    }

    pub(super) fn define_block(&mut self, name: Option<Token<'a>>, offset: u32) -> Result<Block> {
        let next = Block::from_raw((self.locals.blocks.len() as u32).into());
        let slot = self.locals.defined_slot(name);
        match *slot {
            Slot::Unused => {
                *slot = Slot::Block { block: next, defined: true };
                Ok(self.locals.blocks.alloc(BlockData::default()))
            }
            Slot::Block { block, defined: false } => {
                *slot = Slot::Block { block, defined: true };
                Ok(block)
            }
            _ => redefined(name, offset),
        }
    }
}

//! Defines and uses the names of values and blocks.

use super::{Parser, Result, cursor::fail, locals::Slot};
use crate::{
    Block, BlockData, Constant, Type, Value, ValueKind,
    lexer::{Kind, Token},
};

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
        let actual = self.types.display(actual);
        let used = self.types.display(used);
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

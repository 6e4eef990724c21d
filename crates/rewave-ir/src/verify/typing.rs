//! The questions that the checks ask about the types of operands.

use la_arena::Arena;

use crate::{Constant, Type, Types, Value, ValueData, ValueKind};

pub(super) type Result = std::result::Result<(), String>;

#[derive(Clone, Copy)]
pub(crate) struct Operands<'a> {
    pub(crate) types: &'a Types,
    pub(crate) values: &'a Arena<ValueData>,
}

impl Operands<'_> {
    pub(super) fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    pub(super) fn constant(&self, value: Value) -> Option<&Constant> {
        match &self.values[value].kind {
            ValueKind::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    // These three accept vectors as well.
    pub(super) fn is_int(&self, ty: Type) -> bool {
        self.types.int_bits(self.types.scalar(ty)).is_some()
    }

    pub(super) fn is_float(&self, ty: Type) -> bool {
        self.types.is_float(self.types.scalar(ty))
    }

    pub(super) fn is_pointer(&self, ty: Type) -> bool {
        self.types.address_space(self.types.scalar(ty)).is_some()
    }

    #[inline]
    pub(super) fn need(&self, condition: bool, ty: Type, wanted: &str) -> Result {
        if condition {
            Ok(())
        } else {
            Err(format!("expected {wanted}, found `{}`", self.types.display(ty)))
        }
    }

    pub(super) fn same(&self, found: Type, wanted: Type, what: &str) -> Result {
        if found == wanted {
            return Ok(());
        }
        let found = self.types.display(found);
        let wanted = self.types.display(wanted);
        Err(format!("{what} has the type `{found}`, not `{wanted}`"))
    }
}

//! Constants, which are lowered when they are first used.

use std::mem::swap;

use rewave_ir::{Constant, Type, Value};
use rspirv::spirv::Op;

use super::{Lowering, lowering::Pointer, number::Number, types::Shape};
use crate::{Result, id::Id, inexpressible, registry::Entry, stream::operands, unsupported};

impl<'a> Lowering<'a> {
    /// Whatever instructions it needs go to the prologue, which comes before every use.
    pub(super) fn constant(&mut self, value: Value, constant: &'a Constant) -> Result<()> {
        if std::mem::replace(&mut self.is_in_prologue, true) {
            return self.define_constant(value, constant);
        }
        swap(&mut self.code, &mut self.prologue);
        let result = self.define_constant(value, constant);
        swap(&mut self.code, &mut self.prologue);
        self.is_in_prologue = false;
        result
    }

    fn define_constant(&mut self, value: Value, constant: &'a Constant) -> Result<()> {
        let ty = self.ty(value);
        let id = match *constant {
            Constant::Int(bits) | Constant::Float(bits) => self.int(self.shape(ty)?, bits).id,
            Constant::Global(global) => return self.address(value, &self.ir.globals[global]),
            Constant::Expression(ref expression) => return self.instruction(value, expression),
            Constant::Splat(element) => {
                let lanes = vec![self.number(element)?; self.shape(ty)?.lanes as usize];
                self.set_lanes(value, &lanes);
                return Ok(());
            }
            Constant::Aggregate(ref members) if self.ir.types.vector_len(ty).is_some() => {
                self.shape(ty)?;
                let lanes =
                    members.iter().map(|&it| self.number(it)).collect::<Result<Vec<_>>>()?;
                self.set_lanes(value, &lanes);
                return Ok(());
            }
            Constant::Aggregate(ref members) => {
                let members = members.iter().map(|&it| self.get(it)).collect::<Result<_>>()?;
                let ty = self.value_type(ty)?;
                self.composite(ty, members)
            }
            Constant::Bytes(ref bytes) => {
                let ty = self.value_type(ty)?;
                self.byte_array(ty, bytes)
            }
            Constant::Undef | Constant::Poison if self.may_be_undefined(ty) => {
                let ty = self.value_type(ty)?;
                self.intern(Entry::Undef(ty))
            }
            Constant::Undef | Constant::Poison | Constant::Null | Constant::Zero => {
                self.zero(ty)?
            }
            Constant::WideInt(_) | Constant::Metadata(_) => return self.shape(ty).map(drop),
        };
        match self.storage(ty)? {
            Some(storage) => {
                let pointee = self.byte_type();
                self.set_pointer(value, Pointer { id, storage, pointee });
                Ok(())
            }
            None => self.set(value, id),
        }
    }

    /// Odd integers may not, as their spare bits must be clear.
    fn may_be_undefined(&mut self, ty: Type) -> bool {
        let is_even = self.try_shape(ty).is_some_and(|shape| !shape.is_odd());
        self.is_handle(ty) || (!self.is_initializer && (is_even || self.is_plain(ty)))
    }

    pub(super) fn zero(&mut self, ty: Type) -> Result<Id> {
        if let Some(shape @ Shape { lanes: 1, .. }) = self.try_shape(ty) {
            return Ok(self.int(shape, 0).id);
        }
        let ty = self.value_type(ty)?;
        if let Some(Entry::Image { .. } | Entry::Sampler) = self.registry.get(ty) {
            return inexpressible("a null image or sampler");
        }
        Ok(self.intern(Entry::Null(ty)))
    }

    pub(super) fn byte_array(&mut self, ty: Id, bytes: &[u8]) -> Id {
        let mut known: [Option<Number>; 256] = [None; 256];
        let members = bytes.iter().map(|&byte| {
            known[usize::from(byte)].get_or_insert_with(|| self.int(Shape::I8, byte.into())).id
        });
        let members = members.collect();
        self.composite(ty, members)
    }

    /// A vector, array or struct. It is a constant if all its members are.
    pub(super) fn composite(&mut self, ty: Id, mut members: Box<[Id]>) -> Id {
        let is_address = |&member: &Id| match self.registry.get(member) {
            Some(&Entry::Composite { has_addresses, .. }) => has_addresses,
            Some(Entry::Operation { .. } | Entry::Symbol(_)) | None => true,
            Some(_) => false,
        };
        let has_addresses = members.iter().any(is_address);
        if members.is_empty() {
            return self.intern(Entry::Null(ty));
        }
        if has_addresses && !self.is_initializer {
            let members = members.iter().map(|&member| member.into()).collect();
            return self.emit(Op::CompositeConstruct, ty, members);
        }
        members.iter_mut().for_each(|member| *member = self.as_constant(*member));
        self.intern(Entry::Composite { ty, members, has_addresses })
    }

    /// A variable is no constant, but a cast of it is, even to its own type.
    fn as_constant(&mut self, id: Id) -> Id {
        match self.registry.get(id) {
            Some(Entry::Symbol(name)) => {
                let (_, ty) = self.symbols[name.as_str()];
                self.emit(Op::Bitcast, ty, operands![id])
            }
            _ => id,
        }
    }

    fn address(&mut self, value: Value, name: &'a str) -> Result<()> {
        if let Some(pointer) = self.built_in_variable(name, value)? {
            self.set_pointer(value, pointer);
            return Ok(());
        }
        let Some((id, ty)) = self.symbol(name, value) else {
            return unsupported(format!("`@{name}`"));
        };
        let Some(&Entry::Pointer(storage, pointee)) = self.registry.get(ty) else {
            return inexpressible(format!("the address of the function `@{name}`"));
        };
        self.set_pointer(value, Pointer { id, storage, pointee });
        Ok(())
    }
}

//! Dispatches instructions, and lowers those that only move values about.

use rewave_ir::{Constant, Instruction, Type, TypeKind, Value};
use rspirv::{dr::Operand, spirv::Op};

use super::{
    Lowering,
    lowering::Pointer,
    memory::{MAX_PIECES, spend},
    number::Number,
};
use crate::{Result, id::Id, inexpressible, stream::operands};

impl<'a> Lowering<'a> {
    /// Any constant expression, or any instruction but those that [`Self::body`] lowers.
    pub(super) fn instruction(&mut self, value: Value, instruction: &'a Instruction) -> Result<()> {
        use Instruction::*;
        match *instruction {
            Binary { op, lhs, rhs, flags, .. } => {
                self.elementwise(value, [lhs, rhs], |this, _, [a, b]| {
                    Ok(this.arithmetic(op, a, b, flags))
                })
            }
            FNeg { value: operand, .. } => {
                self.elementwise(value, [operand], |this, shape, [a]| {
                    Ok(this.compute(Op::FNegate, shape, operands![a]))
                })
            }
            Cast { op, value: operand, .. } => self.cast(value, op, operand),
            ICmp { predicate, lhs, rhs, .. } if self.storage(self.ty(lhs))?.is_some() => {
                let a = self.address_of(lhs)?;
                let b = self.address_of(rhs)?;
                let result = self.compare_integers(predicate, a, b);
                self.set(value, result.id)
            }
            ICmp { predicate, lhs, rhs, .. } => {
                self.elementwise(value, [lhs, rhs], |this, _, [a, b]| {
                    Ok(this.compare_integers(predicate, a, b))
                })
            }
            FCmp { predicate, lhs, rhs, .. } => {
                self.elementwise(value, [lhs, rhs], |this, _, [a, b]| {
                    Ok(this.compare_floats(predicate, a, b))
                })
            }
            Select { condition, if_true, if_false, .. } => {
                self.select(value, condition, if_true, if_false)
            }
            Freeze { value: operand } => match self.constant_of(operand) {
                Some(Constant::Undef | Constant::Poison) => {
                    let zero = self.zero(self.ty(value))?;
                    self.set(value, zero)
                }
                _ => self.copy(value, operand),
            },

            ExtractElement { vector, index } => self.extract_element(value, vector, index),
            InsertElement { vector, element, index } => {
                self.insert_element(value, vector, element, index)
            }
            ShuffleVector { lhs, rhs, ref mask } => self.shuffle(value, lhs, rhs, mask),
            ExtractValue { aggregate, ref indices } => {
                let operands = operands![self.get(aggregate)?];
                self.access_member(value, Op::CompositeExtract, operands, indices)
            }
            InsertValue { aggregate, element, ref indices } => {
                let operands = operands![self.get(element)?, self.get(aggregate)?];
                self.access_member(value, Op::CompositeInsert, operands, indices)
            }

            GetElementPtr { source, base, ref indices, flags } => {
                self.element_pointer(value, source, base, indices, flags)
            }
            Load { pointer, access, atomic: None, .. } => self.load(value, pointer, access),
            Store { pointer, value, access, atomic: None } => self.store(pointer, value, access),
            Load { pointer, atomic: Some(atomic), .. } => self.atomic_load(value, pointer, atomic),
            Store { pointer, value, atomic: Some(atomic), .. } => {
                self.atomic_store(pointer, value, atomic)
            }
            AtomicRmw { op, pointer, value: operand, atomic, .. } => {
                self.atomic_update(value, op, pointer, operand, atomic)
            }
            CmpXchg { pointer, expected, new, atomic, failure, .. } => {
                self.compare_exchange(value, pointer, [expected, new], atomic, failure)
            }
            Fence { atomic } => {
                self.fence(atomic);
                Ok(())
            }
            Call(ref call) => self.call(value, call),

            Alloca { .. } => inexpressible("an `alloca` outside the entry block"),
            VaArg { .. } => inexpressible("`va_arg`"),
            Phi { .. }
            | Return { .. }
            | Jump { .. }
            | Branch { .. }
            | Switch { .. }
            | Unreachable => {
                unreachable!("control flow is lowered with its block")
            }
        }
    }

    fn access_member(
        &mut self,
        value: Value,
        op: Op,
        mut operands: Vec<Operand>,
        indices: &[u32],
    ) -> Result<()> {
        operands.extend(indices.iter().map(|&index| Operand::from(index)));
        let ty = self.value_type(self.ty(value))?;
        let id = self.emit(op, ty, operands);
        self.set(value, id)
    }

    fn select(&mut self, value: Value, condition: Value, a: Value, b: Value) -> Result<()> {
        let ty = self.ty(value);
        if let Some(storage) = self.storage(ty)? {
            let pointee = self.merged_pointee(value, a)?;
            let a = self.pointer_to(a, pointee)?;
            let b = self.pointer_to(b, pointee)?;
            let condition = self.get(condition)?;
            let ty = self.pointer_type(storage, pointee);
            let id = self.emit(Op::Select, ty, operands![condition, a.id, b.id]);
            self.set_pointer(value, Pointer { id, storage, pointee });
            return Ok(());
        }
        if !self.ir.types.is_aggregate(ty) && !self.is_handle(ty) {
            return self.elementwise(value, [condition, a, b], |this, _, [condition, a, b]| {
                Ok(this.choose(condition, a, b))
            });
        }
        let condition = self.number(condition)?;
        let choices = [self.get(a)?, self.get(b)?];
        let id = self.select_members(condition, ty, choices, &mut { MAX_PIECES })?;
        self.set(value, id)
    }

    /// Before SPIR-V 1.4, `OpSelect` takes no aggregates.
    fn select_members(
        &mut self,
        condition: Number,
        ty: Type,
        choices @ [a, b]: [Id; 2],
        fuel: &mut u32,
    ) -> Result<Id> {
        let result_type = self.value_type(ty)?;
        if self.is_handle(ty) {
            return Ok(self.choose_by_branch(condition, result_type, choices));
        }
        if let Some(shape) = self.try_shape(ty) {
            let [a, b] = choices.map(|id| self.scalars(Number { id, shape }));
            let lanes: Vec<_> =
                a.iter().zip(&b).map(|(&a, &b)| self.choose(condition, a, b)).collect();
            return Ok(self.join(&lanes).id);
        }
        if self.environment.minor_version >= 4 || !self.ir.types.is_aggregate(ty) {
            return Ok(self.emit(Op::Select, result_type, operands![condition, a, b]));
        }
        let mut members = Vec::new();
        while let Some((member, _)) = self.ir.types.member(ty, members.len() as u64) {
            spend(fuel)?;
            let member_type = self.value_type(member)?;
            let at = members.len() as u32;
            let choices =
                choices.map(|id| self.emit(Op::CompositeExtract, member_type, operands![id, at]));
            members.push(self.select_members(condition, member, choices, fuel)?);
        }
        Ok(self.composite(result_type, members.into()))
    }

    pub(super) fn is_handle(&self, ty: Type) -> bool {
        matches!(self.ir.types.kind(ty), TypeKind::Target(_))
    }
}

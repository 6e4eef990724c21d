//! The ids that stand for IR values, in the form that each use needs.

use rewave_ir::{Constant, Type, Value, ValueKind};
use rspirv::spirv::Op;
use smallvec::SmallVec;

use super::{
    Lowering,
    lowering::{Pointer, Slot},
    number::Number,
    types::Shape,
};
use crate::{Error, Result, id::Id, registry::Entry, stream::operands};

impl<'a> Lowering<'a> {
    pub(super) fn ty(&self, value: Value) -> Type {
        self.ir.values[value].ty
    }

    pub(super) fn constant_of(&self, value: Value) -> Option<&'a Constant> {
        match &self.ir.values[value].kind {
            ValueKind::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// A scalar integer constant, zero-extended.
    pub(super) fn literal(&self, value: Value) -> Option<u64> {
        match *self.constant_of(value)? {
            Constant::Int(bits) => Some(bits),
            _ => None,
        }
    }

    #[inline]
    fn slot(&mut self, value: Value) -> Result<Slot> {
        if let Slot::Empty = self.slots[value] {
            let constant = self.constant_of(value).expect("definitions come before their uses");
            self.constant(value, constant)?;
        }
        Ok(self.slots[value])
    }

    pub(super) fn copy(&mut self, value: Value, source: Value) -> Result<()> {
        self.slots[value] = self.slot(source)?;
        Ok(())
    }

    /// A value as one id of its [value type](Self::value_type).
    pub(super) fn get(&mut self, value: Value) -> Result<Id> {
        match self.slot(value)? {
            Slot::Whole(id) => Ok(id),
            Slot::Pointer(_) => {
                let byte = self.byte_type();
                Ok(self.pointer_to(value, byte)?.id)
            }
            _ => {
                let lanes = self.lanes(value)?;
                Ok(self.join(&lanes).id)
            }
        }
    }

    /// Defines a value by one id of its [value type](Self::value_type).
    pub(super) fn set(&mut self, value: Value, id: Id) -> Result<()> {
        let ty = self.ty(value);
        if let Some(storage) = self.storage(ty)? {
            let pointer = Pointer { id, storage, pointee: self.byte_type() };
            let pointee = self.deduced_pointee(value);
            let pointer = self.cast_pointer(pointer, pointee);
            self.set_pointer(value, pointer);
        } else if let Some(shape) = self.try_shape(ty).filter(|shape| shape.is_split()) {
            let lanes = self.scalars(Number { id, shape });
            self.set_lanes(value, &lanes);
        } else {
            self.slots[value] = Slot::Whole(id);
        }
        Ok(())
    }

    /// As [`Self::set`], for a value that other code has made and may have left spare bits in.
    pub(super) fn set_foreign(&mut self, value: Value, id: Id) -> Result<()> {
        self.set(value, id)?;
        match self.try_shape(self.ty(value)) {
            Some(shape) if shape.is_odd() && !shape.is_bool() => {
                self.elementwise(value, [value], |this, _, [number]| Ok(this.masked(number)))
            }
            _ => Ok(()),
        }
    }

    /// A scalar, or a vector of a legal length.
    pub(super) fn number(&mut self, value: Value) -> Result<Number> {
        let shape = self.shape(self.ty(value))?;
        match self.slot(value)? {
            Slot::Whole(id) => Ok(Number { id, shape }),
            _ => Err(Error::new(format!("OpenCL has no vectors of {} elements", shape.lanes))),
        }
    }

    pub(super) fn set_number(&mut self, value: Value, number: Number) {
        self.slots[value] = Slot::Whole(number.id);
    }

    pub(super) fn lane(&mut self, value: Value, lane: u32) -> Result<Number> {
        let shape = self.shape(self.ty(value))?;
        Ok(match self.slot(value)? {
            Slot::Split(start) => {
                Number { id: self.lanes[(start + lane) as usize], shape: shape.scalar() }
            }
            _ => {
                let vector = self.number(value)?;
                self.extract(vector, lane)
            }
        })
    }

    pub(super) fn lanes(&mut self, value: Value) -> Result<Vec<Number>> {
        (0..self.shape(self.ty(value))?.lanes).map(|lane| self.lane(value, lane)).collect()
    }

    pub(super) fn set_lanes(&mut self, value: Value, lanes: &[Number]) {
        self.slots[value] = if Shape::I8.with_lanes(lanes.len() as u32).is_split() {
            self.lanes.extend(lanes.iter().map(|lane| lane.id));
            Slot::Split((self.lanes.len() - lanes.len()) as u32)
        } else {
            Slot::Whole(self.join(lanes).id)
        };
    }

    /// Defines `value` by an operation that treats each lane alike, so that it need not know of
    /// split vectors. It gets the shape of its result. Scalar operands go to every lane.
    pub(super) fn elementwise<const N: usize>(
        &mut self,
        value: Value,
        operands: [Value; N],
        mut operation: impl FnMut(&mut Self, Shape, [Number; N]) -> Result<Number>,
    ) -> Result<()> {
        let shape = self.shape(self.ty(value))?;
        let mut numbers = [Number { id: Id(0), shape }; N];
        if !shape.is_split() {
            for (number, operand) in numbers.iter_mut().zip(operands) {
                let whole = self.number(operand)?;
                *number = self.splat(whole, shape.lanes);
            }
            let result = operation(self, shape, numbers)?;
            self.set_number(value, result);
            return Ok(());
        }
        let mut results = SmallVec::<[Number; 8]>::new();
        for lane in 0..shape.lanes {
            for (number, operand) in numbers.iter_mut().zip(operands) {
                *number = self.lane(operand, lane)?;
            }
            results.push(operation(self, shape.scalar(), numbers)?);
        }
        self.set_lanes(value, &results);
        Ok(())
    }

    pub(super) fn pointer(&mut self, value: Value) -> Result<Pointer> {
        match self.slot(value)? {
            Slot::Pointer(pointer) => Ok(pointer),
            _ => {
                let found = self.ir.types.display(self.ty(value));
                Err(Error::new(format!("expected a pointer, found `{found}`")))
            }
        }
    }

    pub(super) fn pointer_to(&mut self, value: Value, pointee: Id) -> Result<Pointer> {
        // These have any type without a cast.
        if let Some(constant @ (Constant::Null | Constant::Undef | Constant::Poison)) =
            self.constant_of(value)
            && let Some(storage) = self.storage(self.ty(value))?
        {
            let ty = self.pointer_type(storage, pointee);
            let entry =
                if *constant == Constant::Null { Entry::Null(ty) } else { Entry::Undef(ty) };
            return Ok(Pointer { id: self.intern(entry), storage, pointee });
        }
        let pointer = self.pointer(value)?;
        Ok(self.cast_pointer(pointer, pointee))
    }

    pub(super) fn cast_pointer(&mut self, pointer: Pointer, pointee: Id) -> Pointer {
        if pointer.pointee == pointee {
            return pointer;
        }
        let ty = self.pointer_type(pointer.storage, pointee);
        Pointer { id: self.emit(Op::Bitcast, ty, operands![pointer.id]), pointee, ..pointer }
    }

    pub(super) fn set_pointer(&mut self, value: Value, pointer: Pointer) {
        self.slots[value] = Slot::Pointer(pointer);
    }

    /// A value as one id of the type `ty`, which differs from its value type in a pointee at most.
    pub(super) fn get_as(&mut self, value: Value, ty: Id) -> Result<Id> {
        match self.registry.get(ty) {
            Some(&Entry::Pointer(_, pointee)) => Ok(self.pointer_to(value, pointee)?.id),
            _ => self.get(value),
        }
    }

    /// Defines a parameter or a call's result, which has the type `ty` of a signature.
    pub(super) fn set_passed(&mut self, value: Value, id: Id, ty: Id) -> Result<()> {
        match self.registry.get(ty) {
            Some(&Entry::Pointer(storage, pointee)) => {
                self.set_pointer(value, Pointer { id, storage, pointee });
                Ok(())
            }
            _ => self.set_foreign(value, id),
        }
    }

    pub(super) fn deduced_pointee(&mut self, pointer: Value) -> Id {
        self.memory_type(self.pointees.of(pointer).unwrap_or(Type::I8))
    }

    /// The pointee of a phi or select: what its uses want, or else what one of its inputs has.
    pub(super) fn merged_pointee(&mut self, value: Value, input: Value) -> Result<Id> {
        match self.pointees.of(value) {
            Some(ty) => Ok(self.memory_type(ty)),
            None => Ok(self.pointer(input)?.pointee),
        }
    }
}

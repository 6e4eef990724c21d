//! Vector loads and stores, copies by a whole work-group, generic pointers and `printf`.

use rewave_ir::Value;
use rspirv::spirv::{MemorySemantics, Op, OpenclStd100Op as Std, Scope};

use super::{BuiltIn, Outcome, convert::split_rounding};
use crate::{
    Result,
    lower::{Lowering, lowering::Pointer, number::Number, types::Shape},
    registry::{Entry, Storage},
    stream::operands,
};

impl Lowering<'_> {
    pub(super) fn memory_function(&mut self, call: &BuiltIn<'_>) -> Result<Option<Outcome>> {
        match (call.name, &*call.arguments) {
            ("printf", &[format, ref rest @ ..]) => self.printf(call, format, rest),
            ("prefetch", &[pointer, count]) if let Some(shape) = call.first.shape => {
                let pointee = self.stored_shape_type(shape);
                let void = self.intern(Entry::Void);
                let pointer = self.pointer_in(call, pointer, Storage::CrossWorkgroup)?;
                let pointer = self.cast_pointer(pointer, pointee);
                let count = self.argument_of(call, count, Shape::I64)?;
                self.extended(Std::prefetch as u32, void, operands![pointer.id, count]);
                Ok(Some(Outcome::Nothing))
            }
            ("async_work_group_copy", &[to, from, count, event]) => {
                let stride = self.int(Shape::I64, 1);
                self.group_copy(call, [to, from, count, event], stride)
            }
            ("async_work_group_strided_copy", &[to, from, count, stride, event]) => {
                let stride = self.argument_of(call, stride, Shape::I64)?;
                self.group_copy(call, [to, from, count, event], stride)
            }
            ("wait_group_events", &[count, events]) => {
                let scope = self.word(Scope::Workgroup as u32);
                let event = self.intern(Entry::Event);
                let count = self.argument_of(call, count, Shape::I32)?;
                let operands = operands![scope, count, self.pointer_to(events, event)?.id];
                self.code.state(Op::GroupWaitEvents, operands);
                Ok(Some(Outcome::Nothing))
            }
            ("__to_global", &[pointer]) => self.try_cast(call, pointer, Storage::CrossWorkgroup),
            ("__to_local", &[pointer]) => self.try_cast(call, pointer, Storage::Workgroup),
            ("__to_private", &[pointer]) => self.try_cast(call, pointer, Storage::Function),
            ("get_fence", &[pointer]) => {
                let pointer = self.pointer_in(call, pointer, Storage::Generic)?;
                let bits =
                    self.compute(Op::GenericPtrMemSemantics, Shape::I32, operands![pointer.id]);
                let shift = MemorySemantics::WORKGROUP_MEMORY.bits().ilog2();
                Ok(self.binary_with(Op::ShiftRightLogical, bits, shift.into()).into())
            }
            (name, _) if name.starts_with('v') => self.vector_access(call),
            _ => Ok(None),
        }
    }

    fn pointer_in(
        &mut self,
        call: &BuiltIn<'_>,
        value: Value,
        storage: Storage,
    ) -> Result<Pointer> {
        if self.storage(self.ty(value))? == Some(storage) {
            self.pointer(value)
        } else {
            call.mismatch()
        }
    }

    fn vector_access(&mut self, call: &BuiltIn<'_>) -> Result<Option<Outcome>> {
        let (name, rounding) = split_rounding(call.name);
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let (stored, offset, pointer) = match (name, &*call.arguments) {
            ("vload" | "vload_half" | "vloada_half", &[offset, pointer]) => (None, offset, pointer),
            ("vstore" | "vstore_half" | "vstorea_half", &[stored, offset, pointer]) => {
                (Some(self.argument(call, stored)?), offset, pointer)
            }
            _ => return Ok(None),
        };
        let shape = match stored {
            Some(stored) => stored.shape,
            None => self.result_shape(call)?,
        };
        let of_halves = name.ends_with("_half");
        let op = match (name, shape.lanes, rounding.is_some()) {
            _ if of_halves && !(shape.is_float && shape.bits > 16) => return call.mismatch(),
            ("vload", 2.., false) => Std::vloadn,
            ("vstore", 2.., false) => Std::vstoren,
            ("vload_half" | "vloada_half", 1, false) => Std::vload_half,
            ("vload_half", _, false) => Std::vload_halfn,
            ("vloada_half", _, false) => Std::vloada_halfn,
            ("vstore_half" | "vstorea_half", 1, false) => Std::vstore_half,
            ("vstore_half" | "vstorea_half", 1, true) => Std::vstore_half_r,
            ("vstore_half", _, false) => Std::vstore_halfn,
            ("vstore_half", _, true) => Std::vstore_halfn_r,
            ("vstorea_half", _, false) => Std::vstorea_halfn,
            ("vstorea_half", _, true) => Std::vstorea_halfn_r,
            _ => return call.mismatch(),
        };
        let element =
            self.stored_shape_type(if of_halves { Shape::float(16) } else { shape.scalar() });
        let offset = self.argument_of(call, offset, Shape::I64)?;
        let pointer =
            if stored.is_some() { self.writable(pointer)? } else { self.pointer(pointer)? };
        let pointer = self.cast_pointer(pointer, element).id;
        if let Some(stored) = stored {
            let mut operands = operands![stored, offset, pointer];
            let void = self.intern(Entry::Void);
            operands.extend(rounding.map(Into::into));
            self.extended(op as u32, void, operands);
            return Ok(Some(Outcome::Nothing));
        }
        let mut operands = operands![offset, pointer];
        let ty = self.shape_type(shape);
        operands.extend((shape.lanes > 1).then(|| shape.lanes.into()));
        Ok(Number { id: self.extended(op as u32, ty, operands), shape }.into())
    }

    fn group_copy(
        &mut self,
        call: &BuiltIn<'_>,
        [to, from, count, event]: [Value; 4],
        stride: Number,
    ) -> Result<Option<Outcome>> {
        let (Some(shape), ty) = (call.first.shape, self.intern(Entry::Event)) else {
            return call.mismatch();
        };
        if self.value_type(self.ty(event))? != ty {
            return call.mismatch();
        }
        let element = self.stored_shape_type(shape);
        let scope = self.word(Scope::Workgroup as u32);
        let to = self.pointer_to(to, element)?.id;
        let from = self.pointer_to(from, element)?.id;
        let count = self.argument_of(call, count, Shape::I64)?;
        let operands = operands![scope, to, from, count, stride, self.get(event)?];
        Ok(Some(Outcome::Other { id: self.emit(Op::GroupAsyncCopy, ty, operands), ty }))
    }

    fn try_cast(
        &mut self,
        call: &BuiltIn<'_>,
        pointer: Value,
        to: Storage,
    ) -> Result<Option<Outcome>> {
        self.pointer_in(call, pointer, Storage::Generic)?;
        let pointer = self.get(pointer)?;
        let byte = self.byte_type();
        let ty = self.pointer_type(to, byte);
        let id = self.emit(Op::GenericCastToPtrExplicit, ty, operands![pointer, to.class()]);
        Ok(Some(Outcome::Other { id, ty }))
    }

    fn printf(
        &mut self,
        call: &BuiltIn<'_>,
        format: Value,
        rest: &[Value],
    ) -> Result<Option<Outcome>> {
        if self.storage(self.ty(format))? != Some(Storage::UniformConstant) {
            return crate::inexpressible("a `printf` whose format is not in constant memory");
        }
        let operands = [&format].into_iter().chain(rest).map(|&it| Ok(self.get(it)?.into()));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        let shape = Shape::I32;
        if self.result_shape(call)? != shape {
            return call.mismatch();
        }
        let ty = self.shape_type(shape);
        Ok(Number { id: self.extended(Std::printf as u32, ty, operands), shape }.into())
    }
}

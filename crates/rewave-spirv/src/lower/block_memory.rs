//! `memcpy`, `memmove` and `memset`.

use rewave_ir::{Access, Argument, MemoryFlags};
use rspirv::spirv::Op;

use super::{Lowering, lowering::Pointer, memory::with_access, number::Number, types::Shape};
use crate::{Result, registry::Storage, stream::operands};

/// A `memset` of no more stores than this needs no loop.
const UNROLLED_STORES: u64 = 16;

/// A block of memory as units of one size, the largest that its length and alignment allow.
struct Units {
    shape: Shape,
    count: Number,
    known_count: Option<u64>,
    access: Access,
}

impl Lowering<'_> {
    pub(super) fn copy_block(
        &mut self,
        arguments: &[Argument; 4],
        may_overlap: bool,
    ) -> Result<()> {
        let [to, from, size, volatile] = arguments;
        if self.literal(size.value) == Some(0) {
            return Ok(());
        }
        let target = self.writable(to.value)?;
        let source = self.pointer(from.value)?;
        let align = to.attributes.align.min(from.attributes.align);
        let is_generic = [target.storage, source.storage].contains(&Storage::Generic);
        let may_overlap = may_overlap
            && source.storage != Storage::UniformConstant
            && (target.storage == source.storage || is_generic);
        if !may_overlap {
            let size = self.number(size.value)?;
            let access = self.block_access(align, volatile);
            let operands = operands![target.id, source.id, self.unsigned(size)];
            self.code.state(Op::CopyMemorySized, with_access(operands, access));
            return Ok(());
        }

        let units = self.units(size, align, volatile)?;
        let ty = self.shape_type(units.shape);
        let pointers @ [target, source] = [target, source].map(|it| self.cast_pointer(it, ty));
        let [to, from] = pointers.map(|pointer| self.comparable_address(pointer, is_generic));
        let is_backward = self.compare(Op::UGreaterThan, to, from);
        let last = self.binary_with(Op::ISub, units.count, 1);
        self.for_each_unit(&units, |this, step| {
            let mirrored = this.binary(Op::ISub, last, step);
            let at = this.choose(is_backward, mirrored, step);
            let [target, source] = [target, source].map(|it| this.chain(it, &[at], ty, true));
            let unit = this.emit(Op::Load, ty, with_access(operands![source.id], units.access));
            this.code.state(Op::Store, with_access(operands![target.id, unit], units.access));
        });
        Ok(())
    }

    fn comparable_address(&mut self, pointer: Pointer, as_generic: bool) -> Number {
        let mut id = pointer.id;
        if as_generic && pointer.storage != Storage::Generic {
            let ty = self.pointer_type(Storage::Generic, pointer.pointee);
            id = self.emit(Op::PtrCastToGeneric, ty, operands![id]);
        }
        self.compute(Op::ConvertPtrToU, Shape::I64, operands![id])
    }

    pub(super) fn fill_block(&mut self, [to, byte, size, volatile]: &[Argument; 4]) -> Result<()> {
        const EVERY_BYTE: u64 = u64::MAX / 0xff;
        let units = self.units(size, to.attributes.align, volatile)?;
        let unit = match self.literal(byte.value) {
            Some(byte) => self.int(units.shape, byte * EVERY_BYTE),
            None => {
                let byte = self.number(byte.value)?;
                let byte = self.resize(byte, units.shape.bits, false);
                self.binary_with(Op::IMul, byte, EVERY_BYTE)
            }
        };
        let target = self.writable(to.value)?;
        let ty = self.shape_type(units.shape);
        let target = self.cast_pointer(target, ty);
        self.for_each_unit(&units, |this, at| {
            let pointer = this.chain(target, &[at], ty, true);
            this.code.state(Op::Store, with_access(operands![pointer.id, unit], units.access));
        });
        Ok(())
    }

    fn block_access(&self, align: Option<u32>, volatile: &Argument) -> Access {
        let mut flags = MemoryFlags::empty();
        flags.set(MemoryFlags::VOLATILE, self.literal(volatile.value) == Some(1));
        Access { align: align.unwrap_or(1), flags }
    }

    fn units(&mut self, size: &Argument, align: Option<u32>, volatile: &Argument) -> Result<Units> {
        let known_size = self.literal(size.value);
        let bytes =
            1 << (known_size.unwrap_or(1) | u64::from(align.unwrap_or(1)) | 4).trailing_zeros();
        let known_count = known_size.map(|size| size / u64::from(bytes));
        let count = match known_count {
            Some(count) => self.int(Shape::I64, count),
            None => {
                let size = self.number(size.value)?;
                self.resize(size, 64, false)
            }
        };
        let access = self.block_access(Some(bytes), volatile);
        Ok(Units { shape: Shape::int(8 * bytes), count, known_count, access })
    }

    fn for_each_unit(&mut self, units: &Units, mut visit: impl FnMut(&mut Self, Number)) {
        if let Some(count @ ..=UNROLLED_STORES) = units.known_count {
            for at in 0..count {
                let at = self.int(Shape::I64, at);
                visit(self, at);
            }
            return;
        }
        let zero = self.int(Shape::I64, 0);
        let has_any = self.compare(Op::INotEqual, units.count, zero);
        self.only_if(has_any, |this| {
            this.iterate(zero, |this, at| {
                visit(this, at);
                let next = this.binary_with(Op::IAdd, at, 1);
                (next, this.compare(Op::IEqual, next, units.count))
            });
        });
    }
}

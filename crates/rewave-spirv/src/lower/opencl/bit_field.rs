//! `cl_khr_extended_bit_ops`. SPIR-V gives kernels its own bit instructions only by an extension.

use rspirv::spirv::{Op, OpenclStd100Op as Std};

use super::{BuiltIn, Outcome};
use crate::{
    Result,
    lower::{Lowering, types::Shape},
};

impl Lowering<'_> {
    pub(super) fn bit_field(&mut self, call: &BuiltIn<'_>) -> Result<Option<Outcome>> {
        let (numbers, down) = match call.name {
            "bit_reverse" => (1, None),
            "bitfield_extract_signed" => (1, Some(Op::ShiftRightArithmetic)),
            "bitfield_extract_unsigned" => (1, Some(Op::ShiftRightLogical)),
            "bitfield_insert" => (2, Some(Op::ShiftRightLogical)),
            _ => return Ok(None),
        };
        let shape = self.result_shape(call)?;
        let (Some((values, place)), false) =
            (call.arguments.split_at_checked(numbers), shape.is_float)
        else {
            return call.mismatch();
        };
        let base = self.argument_of(call, values[0], shape)?;
        let (down, place) = match (down, place) {
            (None, []) => return Ok(self.reverse(base, 1).into()),
            (Some(down), &[offset, count]) => (down, [offset, count]),
            _ => return call.mismatch(),
        };
        let [offset, count] = place.map(|value| -> Result<_> {
            let number = self.argument_of(call, value, Shape::I32)?;
            let number = self.resize(number, shape.bits, false);
            Ok(self.splat(number, shape.lanes))
        });
        let offset = offset?;
        let count = count?;
        let width = self.int(shape, shape.bits.into());
        let spare = self.binary(Op::ISub, width, count);
        // With no bits in the field, the shifts are by the whole width and mean nothing.
        let (result, if_empty) = if let [_, inserted] = *values {
            let inserted = self.argument_of(call, inserted, shape)?;
            let ones = self.int(shape, u64::MAX);
            let mask = self.binary(down, ones, spare);
            let [inserted, mask] =
                [inserted, mask].map(|it| self.binary(Op::ShiftLeftLogical, it, offset));
            (self.library(Std::bitselect, &[base, inserted, mask]), base)
        } else {
            let above = self.binary(Op::ISub, spare, offset);
            let top = self.binary(Op::ShiftLeftLogical, base, above);
            (self.binary(down, top, spare), self.int(shape, 0))
        };
        let is_empty = self.compare_with(Op::IEqual, count, 0);
        Ok(self.choose(is_empty, if_empty, result).into())
    }
}

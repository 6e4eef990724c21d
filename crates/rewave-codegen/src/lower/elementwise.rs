//! Applies an operation on scalars to each element of its operands.

use rewave_ir::{self as ir, Flags, Type};
use smallvec::SmallVec;

use super::{
    Lowerer, Parts,
    arithmetic::{Float, Precision},
    shape,
};
use crate::{
    diagnostic::Result,
    lir::{Builder, Value},
};

impl Lowerer<'_> {
    pub(super) fn precision(&self, flags: Flags, accuracy: ir::Accuracy) -> Precision {
        Precision {
            approximate: flags.contains(Flags::AFN),
            ulps: accuracy.ulps(),
            mode: self.info.mode,
            inherits_f32_denormals: self.info.inherits_f32_denormals,
        }
    }

    pub(super) fn scalar_bits(&self, value: ir::Value) -> u32 {
        self.types.bits(self.types.scalar(self.source.ty(value))) as u32
    }

    pub(super) fn float_type(&self, value: ir::Value) -> Float {
        Float::of(self.types.scalar(self.source.ty(value)))
    }

    /// A value's parts, with booleans as 0 or 1.
    pub(super) fn numbers(&mut self, value: ir::Value) -> Result<Parts> {
        Ok(self.parts(value)?.into_iter().map(|part| self.b.number(part)).collect())
    }

    /// Applies `f` to each element of the operands. A scalar operand serves every element.
    pub(super) fn map(
        &mut self,
        operands: &[ir::Value],
        mut f: impl FnMut(&mut Builder, &[&[Value]]) -> Parts,
    ) -> Result<Parts> {
        if operands.len() <= 2
            && operands.iter().all(|&it| self.types.vector_len(self.source.ty(it)).is_none())
        {
            let mut all = [Parts::new(), Parts::new()];
            for (parts, &operand) in all.iter_mut().zip(operands) {
                *parts = self.parts(operand)?;
            }
            return Ok(f(&mut self.b, &[&all[0][..], &all[1]][..operands.len()]));
        }
        let mut len = 1;
        let mut all = SmallVec::<[(Parts, usize); 3]>::new();
        for &operand in operands {
            let ty = self.source.ty(operand);
            len = len.max(self.types.vector_len(ty).unwrap_or(1) as usize);
            all.push((self.parts(operand)?, shape::part_count(self.types, self.types.scalar(ty))));
        }
        let mut result = Parts::new();
        for element in 0..len {
            let slices: SmallVec<[&[Value]; 3]> = all
                .iter()
                .map(|(parts, each)| {
                    if parts.len() == *each {
                        &parts[..]
                    } else {
                        &parts[element * each..][..*each]
                    }
                })
                .collect();
            f(&mut self.b, &slices).iter().for_each(|&part| result.push(part));
        }
        Ok(result)
    }

    /// As [`Self::map`], with `i1` seen and given as a dword like any other integer.
    pub(super) fn map_numbers(
        &mut self,
        result: Type,
        operands: &[ir::Value],
        mut f: impl FnMut(&mut Builder, &[&[Value]]) -> Parts,
    ) -> Result<Parts> {
        let has_boolean = operands.iter().any(|&operand| self.scalar_bits(operand) == 1);
        let parts = self.map(operands, |b, x| {
            if !has_boolean {
                return f(b, x);
            }
            let numbers: Vec<Parts> =
                x.iter().map(|parts| parts.iter().map(|&part| b.number(part)).collect()).collect();
            f(b, &numbers.iter().map(|parts| &parts[..]).collect::<Vec<_>>())
        })?;
        Ok(self.as_type(result, parts))
    }

    /// Turns dwords that stand for `i1` elements into booleans.
    pub(super) fn as_type(&mut self, ty: Type, mut parts: Parts) -> Parts {
        if self.types.scalar(ty) == Type::I1 {
            parts.iter_mut().for_each(|part| *part = self.b.truth(*part));
        }
        parts
    }

    /// Applies an operation on floats of one type. `bfloat` is computed as `float` and rounded.
    pub(super) fn map_floats(
        &mut self,
        operands: &[ir::Value],
        mut f: impl FnMut(&mut Builder, crate::lir::Format, &[Value]) -> Value,
    ) -> Result<Parts> {
        let float = self.float_type(operands[0]);
        self.map(operands, |b, x| {
            let operands: SmallVec<[Value; 3]> =
                x.iter().map(|parts| b.float_operand(float, parts)).collect();
            let result = f(b, float.format(), &operands);
            b.float_result(float, result)
        })
    }

    /// Applies an operation that only touches the sign bit, for which `bfloat` is like `half`.
    pub(super) fn map_float_bits(
        &mut self,
        operands: &[ir::Value],
        mut f: impl FnMut(&mut Builder, crate::lir::Format, &[Value]) -> Value,
    ) -> Result<Parts> {
        let format = self.float_type(operands[0]).storage();
        self.map(operands, |b, x| {
            let operands: SmallVec<[Value; 3]> = x.iter().map(|parts| b.pack(parts)).collect();
            let result = f(b, format, &operands);
            b.limbs(result)
        })
    }
}

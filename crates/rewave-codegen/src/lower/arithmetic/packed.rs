//! Arithmetic on vectors of floats, two elements to an instruction.

use rewave_ir as ir;
use rewave_isa::{Erratum, Opcode, Target};
use smallvec::SmallVec;

use super::Float;
use crate::{
    diagnostic::Result,
    lir::{Builder, Format, IntOp, Op, Swizzle, Ty, Value, Values},
    lower::{Lowerer, Parts},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Sub,
    Mul,
    Fma,
}

impl Arithmetic {
    fn packed(self, target: Target, format: Format) -> Option<Opcode> {
        use Opcode::*;
        let opcodes = match self {
            Arithmetic::Add | Arithmetic::Sub => [v_pk_add_f16, v_pk_add_f32],
            Arithmetic::Mul => [v_pk_mul_f16, v_pk_mul_f32],
            Arithmetic::Fma => [v_pk_fma_f16, v_pk_fma_f32],
        };
        opcodes.get(format as usize).copied().filter(|&opcode| target.forms(opcode).is_some())
    }
}

/// Whether a vector of `float`s is best kept in aligned pairs.
pub(crate) fn packs_floats(target: Target) -> bool {
    Arithmetic::Fma.packed(target, Format::F32).is_some()
}

impl Builder {
    fn single(&mut self, op: Arithmetic, format: Format, x: &[Value]) -> Value {
        match op {
            Arithmetic::Add => self.fadd(format, x[0], x[1]),
            Arithmetic::Sub => self.fsub(format, x[0], x[1]),
            Arithmetic::Mul => self.fmul(format, x[0], x[1]),
            Arithmetic::Fma => self.fma(format, x[0], x[1], x[2]),
        }
    }

    /// The register, or pair of them, that already holds an element, and which half of it that is.
    fn holder(&mut self, format: Format, element: Value) -> Option<(Value, u8)> {
        if format == Format::F16 {
            let shifted = self.function.as_immediate(element, IntOp::LShr).filter(|it| it.1 == 16);
            return Some(shifted.map_or((element, 0), |(dword, _)| (dword, 1)));
        }
        let Op::Extract(index) = self.op(element) else { return None };
        let whole = self.arg(element, 0);
        let pair = match self.ty(whole).dwords() {
            2 => whole,
            count if index | 1 < count => {
                let dwords = [index & !1, index | 1].map(|index| self.extract(whole, index));
                self.pack(&dwords)
            }
            _ => return None,
        };
        Some((pair, index & 1))
    }

    /// Two elements as one operand and the half of it for each, unless that takes an instruction.
    fn paired(&mut self, format: Format, [low, high]: [Value; 2]) -> Option<(Value, [u8; 2])> {
        match (self.holder(format, low), self.holder(format, high)) {
            (Some(low), Some(high)) if low.0 == high.0 => Some((low.0, [low.1, high.1])),
            _ if low == high => {
                let undef = self.undef(Ty::B32);
                Some((self.pack(&[low, undef]), [0, 0]))
            }
            _ => None,
        }
    }

    fn join(&mut self, format: Format, [low, high]: [Value; 2]) -> Value {
        if format == Format::F32 {
            return self.pack(&[low, high]);
        }
        if let Some(both) = self.narrow_together([low, high]) {
            return both;
        }
        let high = self.shl(high, 16);
        let low = self.zero_extend(low, 16);
        self.or(high, low)
    }

    /// `None` if bringing the operands together would cost more than the instruction saves.
    fn two_at_once(
        &mut self,
        op: Arithmetic,
        format: Format,
        operands: &[[Value; 2]],
    ) -> Option<[Value; 2]> {
        let opcode = op.packed(self.target, format)?;
        let neg = if op == Arithmetic::Sub { 2 } else { 0 };
        let mut swizzle = Swizzle { neg, ..Swizzle::default() };
        let mut sources = Values::new();
        let mut moves = 0;
        for (index, &(mut pair)) in operands.iter().enumerate() {
            if pair.iter().all(|&it| self.op(it) == Op::FNeg(format)) {
                pair = pair.map(|it| self.arg(it, 0));
                swizzle.neg ^= 1 << index;
            }
            let (source, [low, high]) = self.paired(format, pair).unwrap_or_else(|| {
                // Allocation can put two fresh results side by side.
                let cost = |&it: &Value| match self.op(it) {
                    Op::Valu(_) | Op::Int(_) | Op::Select | Op::Permute(..) => 0,
                    Op::Load(_) | Op::Input(_) | Op::Result(_) => 0,
                    _ => 1,
                };
                moves += pair.iter().map(cost).sum::<u32>();
                (self.join(format, pair), [0, 1])
            });
            swizzle.low |= low << index;
            swizzle.high |= high << index;
            sources.push(source);
        }
        let is_constant = |pair: &[Value; 2]| self.as_constant(pair[0]).is_some();
        // One constant can come from an SGPR, and a second would have to be moved to a VGPR.
        let constants = operands.iter().filter(|pair| is_constant(pair)).count();
        if format == Format::F32 && (moves > 0 || constants > 1) {
            return None;
        }
        if format == Format::F32 && self.target.has_erratum(Erratum::PackedF32OpSel) {
            if swizzle.low & 0b11 == 0b10 {
                sources.swap(0, 1);
                swizzle = swizzle.commuted();
            }
            if op == Arithmetic::Fma && swizzle.low & 0b110 != 0 {
                return None;
            }
        }
        let result = self.emit(Op::Packed(opcode, swizzle), self.ty(sources[0]), &sources);
        Some(if format == Format::F32 {
            self.halves(result)
        } else {
            [result, self.lshr(result, 16)]
        })
    }
}

impl Lowerer<'_> {
    fn may_pack(&self, op: Arithmetic, format: Format) -> bool {
        let is_disabled = || self.source.attributes.feature("packed-fp32-ops") == Some(false);
        op.packed(self.target, format).is_some() && !(format == Format::F32 && is_disabled())
    }

    /// Operands of one type. The one at `negated` counts with the other sign.
    pub(in crate::lower) fn arithmetic(
        &mut self,
        op: Arithmetic,
        operands: &[ir::Value],
        negated: Option<usize>,
    ) -> Result<Parts> {
        let len = self.types.vector_len(self.source.ty(operands[0])).unwrap_or(1) as usize;
        let signed = |b: &mut Builder, format, index, x| {
            if negated == Some(index) { b.fneg(format, x) } else { x }
        };
        let format = match self.float_type(operands[0]) {
            Float::Native(format) if len > 1 && self.may_pack(op, format) => format,
            _ => {
                return self.map_floats(operands, |b, format, x| {
                    let x: Values = (0..).zip(x).map(|(n, &x)| signed(b, format, n, x)).collect();
                    b.single(op, format, &x)
                });
            }
        };
        let mut vectors = SmallVec::<[Parts; 3]>::new();
        for (index, &operand) in operands.iter().enumerate() {
            let parts = self.parts(operand)?.into_iter();
            vectors.push(parts.map(|x| signed(&mut self.b, format, index, x)).collect());
        }
        let mut result = Parts::new();
        for at in (0..len).step_by(2) {
            let pair = |vector: &Parts| Some([vector[at], *vector.get(at + 1)?]);
            let pairs: Option<SmallVec<[_; 3]>> = vectors.iter().map(pair).collect();
            match pairs.and_then(|pairs| self.b.two_at_once(op, format, &pairs)) {
                Some(both) => result.extend(both),
                None => result.extend((at..len.min(at + 2)).map(|element| {
                    let x: Values = vectors.iter().map(|vector| vector[element]).collect();
                    self.b.single(op, format, &x)
                })),
            }
        }
        Ok(result)
    }
}

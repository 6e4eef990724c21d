//! Sends each instruction to the code that lowers it, an element at a time.

use rewave_ir::{self as ir, BinaryOp, Callee, CastOp, Flags, Instruction, Type};
use smallvec::SmallVec;

use super::{
    Lowerer, Parts,
    arithmetic::{Arithmetic, Float, Precision},
    shape,
};
use crate::{
    diagnostic::Result,
    index::short_list,
    lir::{Builder, IntOp, Op, Value},
};

impl Lowerer<'_> {
    pub(super) fn instruction(
        &mut self,
        this: ir::Value,
        instruction: &Instruction,
    ) -> Result<Parts> {
        use Instruction::*;
        let ty = self.source.ty(this);
        match *instruction {
            Binary { op, lhs, rhs, flags, accuracy } if op.is_float() => {
                if let Some(fused) = self.contract(op, lhs, rhs, flags)? {
                    return Ok(fused);
                }
                let precision = self.precision(flags, accuracy);
                match op {
                    BinaryOp::FAdd => self.arithmetic(Arithmetic::Add, &[lhs, rhs], None),
                    BinaryOp::FSub => self.arithmetic(Arithmetic::Sub, &[lhs, rhs], None),
                    BinaryOp::FMul => self.arithmetic(Arithmetic::Mul, &[lhs, rhs], None),
                    BinaryOp::FDiv => self.map_floats(&[lhs, rhs], |b, format, x| {
                        b.fdiv(format, x[0], x[1], precision)
                    }),
                    _ => self.map_floats(&[lhs, rhs], |b, format, x| b.frem(format, x[0], x[1])),
                }
            }
            Binary { op, lhs, rhs, flags, .. } => self.integer_binary(op, lhs, rhs, flags),
            FNeg { value, .. } => {
                self.map_float_bits(&[value], |b, format, x| b.fneg(format, x[0]))
            }
            Cast { op, value, .. } => self.cast(op, value, ty),
            ICmp { predicate, lhs, rhs, .. } => {
                let bits = self.scalar_bits(lhs);
                self.map_numbers(ty, &[lhs, rhs], |b, x| {
                    one(b.compare_integers(predicate, bits, x[0], x[1]))
                })
            }
            FCmp { predicate, lhs, rhs, .. } => {
                let float = self.float_type(lhs);
                self.map(&[lhs, rhs], |b, x| {
                    let (lhs, rhs) = (b.float_operand(float, x[0]), b.float_operand(float, x[1]));
                    one(b.fcmp(predicate, float.format(), lhs, rhs))
                })
            }
            Select { condition, if_true, if_false, .. } => {
                let (conditions, yes, no) =
                    (self.parts(condition)?, self.parts(if_true)?, self.parts(if_false)?);
                let each = yes.len() / conditions.len();
                Ok((0..yes.len())
                    .map(|i| self.b.select(conditions[i / each], yes[i], no[i]))
                    .collect())
            }
            Freeze { value } => {
                let (parts, zero) = (self.parts(value)?, self.b.dword(0));
                Ok(parts
                    .into_iter()
                    .map(|part| if matches!(self.b.op(part), Op::Undef) { zero } else { part })
                    .collect())
            }
            ExtractElement { vector, index } => self.extract_element(vector, index),
            InsertElement { vector, element, index } => self.insert_element(vector, element, index),
            ShuffleVector { lhs, rhs, ref mask } => self.shuffle(lhs, rhs, mask),
            ExtractValue { aggregate, ref indices } => {
                let range = self.member_parts(aggregate, indices);
                Ok(short_list(&self.parts(aggregate)?[range]))
            }
            InsertValue { aggregate, element, ref indices } => {
                let (mut parts, range) =
                    (self.parts(aggregate)?, self.member_parts(aggregate, indices));
                parts[range].copy_from_slice(&self.parts(element)?);
                Ok(parts)
            }
            Alloca { allocated, count, align } => self.alloca(this, allocated, count, align),
            GetElementPtr { source, base, ref indices, .. } => {
                self.element_pointer(ty, source, base, indices)
            }
            Load { pointer, access, atomic, ref range } => {
                let parts = self.load(ty, pointer, access, atomic)?;
                Ok(self.within(range.as_deref(), ty, parts))
            }
            Store { pointer, value, access, atomic } => {
                self.store(pointer, value, access, atomic).map(|()| Parts::new())
            }
            AtomicRmw { op, pointer, value, access, atomic } => {
                self.read_modify_write(this, op, pointer, value, access, atomic)
            }
            CmpXchg { pointer, expected, new, access, atomic, failure, .. } => {
                self.compare_exchange(pointer, [expected, new], access, atomic, failure)
            }
            Fence { atomic } => {
                self.b.fence(atomic);
                Ok(Parts::new())
            }
            Call(ref call) => match &call.callee {
                &Callee::Value(callee) => self.call(this, callee, call),
                Callee::Intrinsic(intrinsic) => self.intrinsic(this, intrinsic, call),
                Callee::InlineAsm(assembly) => self.inline_assembly(ty, assembly, call),
            },
            VaArg { list } => self.va_arg(ty, list),
            Phi { .. }
            | Return { .. }
            | Jump { .. }
            | Branch { .. }
            | Switch { .. }
            | Unreachable => {
                unreachable!("phis and terminators are lowered with their block")
            }
        }
    }

    fn integer_binary(
        &mut self,
        op: BinaryOp,
        lhs: ir::Value,
        rhs: ir::Value,
        flags: Flags,
    ) -> Result<Parts> {
        let bitwise = match op {
            BinaryOp::And => IntOp::And,
            BinaryOp::Or => IntOp::Or,
            BinaryOp::Xor => IntOp::Xor,
            _ => {
                let bits = self.scalar_bits(lhs);
                let exact = flags.contains(Flags::EXACT);
                return self.map_numbers(self.source.ty(lhs), &[lhs, rhs], |b, x| {
                    b.integer_binary(op, bits, x[0], x[1], exact)
                });
            }
        };
        let (lhs, rhs) = (self.parts(lhs)?, self.parts(rhs)?);
        Ok(self.b.bitwise(bitwise, &lhs, &rhs))
    }

    /// Fuses an addition with a multiplication that only it reads, if both allow it.
    fn contract(
        &mut self,
        op: BinaryOp,
        lhs: ir::Value,
        rhs: ir::Value,
        flags: Flags,
    ) -> Result<Option<Parts>> {
        let product = |value: ir::Value| match *self.source.instruction(value)? {
            Instruction::Binary { op: BinaryOp::FMul, lhs, rhs, flags: inner, .. } => {
                let allowed = (flags & inner).contains(Flags::CONTRACT);
                (allowed && self.use_counts[super::index(value)] == 1).then_some([lhs, rhs])
            }
            _ => None,
        };
        let (factors, addend, negated) = match (op, product(lhs), product(rhs)) {
            (BinaryOp::FAdd, Some(factors), _) => (factors, rhs, None),
            (BinaryOp::FAdd, _, Some(factors)) => (factors, lhs, None),
            (BinaryOp::FSub, Some(factors), _) => (factors, rhs, Some(2)),
            (BinaryOp::FSub, _, Some(factors)) => (factors, lhs, Some(0)),
            _ => return Ok(None),
        };
        self.arithmetic(Arithmetic::Fma, &[factors[0], factors[1], addend], negated).map(Some)
    }

    fn cast(&mut self, op: CastOp, value: ir::Value, to: Type) -> Result<Parts> {
        use CastOp::*;
        let (types, from) = (self.types, self.source.ty(value));
        let (from_bits, to_bits) = (self.scalar_bits(value), types.bits(types.scalar(to)) as u32);
        let float = |ty| Float::of(types.scalar(ty));
        match op {
            Trunc | ZExt | SExt | PtrToInt | IntToPtr => self
                .map_numbers(to, &[value], |b, x| b.resize(x[0], from_bits, to_bits, op == SExt)),
            FpTrunc | FpExt => {
                self.map(&[value], |b, x| b.convert_float(float(from), float(to), x[0]))
            }
            FpToUi | FpToSi => self.map_numbers(to, &[value], |b, x| {
                b.float_to_integer(float(from), x[0], to_bits, op == FpToSi)
            }),
            UiToFp | SiToFp => self.map_numbers(to, &[value], |b, x| {
                b.integer_to_float(x[0], from_bits, op == SiToFp, float(to))
            }),
            Bitcast => {
                let parts = self.parts(value)?;
                if from_bits == to_bits {
                    return Ok(parts);
                }
                let image = self.b.image(types, from, &parts);
                Ok(self.b.read_image(types, to, &image, 0))
            }
            AddrSpaceCast => self.cast_address_space(value, to),
        }
    }

    /// Takes note of a promised range, for a result that was just made.
    pub(super) fn within(&mut self, range: Option<&ir::IntRange>, ty: Type, parts: Parts) -> Parts {
        // An older node is shared with other code, where the promise need not hold.
        let is_own = |range: &&ir::IntRange| {
            ty == Type::I32
                && range.start < range.end
                && parts[0] >= self.first_node
                && self.b.as_constant(parts[0]).is_none()
        };
        if let Some(range) = range.filter(is_own) {
            self.b.bound(parts[0], range.end - 1);
        }
        parts
    }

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

pub(super) fn one(value: Value) -> Parts {
    short_list(&[value])
}

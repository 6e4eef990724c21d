//! Sends each instruction to the code that lowers it.

use rewave_ir::{self as ir, BinaryOp, Callee, CastOp, Flags, Instruction, IntPredicate, Type};

use super::{
    Lowerer, Parts,
    arithmetic::{Arithmetic, Float},
    shape::one,
};
use crate::{
    diagnostic::Result,
    index::short_list,
    lir::{IntOp, Op},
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
            ICmp { predicate, lhs, rhs, .. } => self.integer_comparison(ty, predicate, lhs, rhs),
            FCmp { predicate, lhs, rhs, .. } => {
                let float = self.float_type(lhs);
                self.map(&[lhs, rhs], |b, x| {
                    let lhs = b.float_operand(float, x[0]);
                    let rhs = b.float_operand(float, x[1]);
                    one(b.fcmp(predicate, float.format(), lhs, rhs))
                })
            }
            Select { condition, if_true, if_false, .. } => {
                let conditions = self.parts(condition)?;
                if let [condition] = conditions[..]
                    && let Some(parts) = self.map_dwords([if_true, if_false], |b, yes, no| {
                        b.select(condition, yes, no)
                    })?
                {
                    return Ok(parts);
                }
                let yes = self.parts(if_true)?;
                let no = self.parts(if_false)?;
                let each = yes.len() / conditions.len();
                Ok((0..yes.len())
                    .map(|i| self.b.select(conditions[i / each], yes[i], no[i]))
                    .collect())
            }
            Freeze { value } => {
                let parts = self.parts(value)?;
                let zero = self.b.dword(0);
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
                let mut parts = self.parts(aggregate)?;
                let range = self.member_parts(aggregate, indices);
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

    fn integer_comparison(
        &mut self,
        ty: Type,
        predicate: IntPredicate,
        lhs: ir::Value,
        rhs: ir::Value,
    ) -> Result<Parts> {
        let bits = self.scalar_bits(lhs);
        if bits == 64 && matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) {
            for (shared, each) in [(lhs, rhs), (rhs, lhs)] {
                let parts = self.parts(shared)?;
                if parts.len() > 2 && parts.chunks(2).all(|element| *element == parts[..2]) {
                    return self.map(&[each], |b, x| {
                        one(b.compare_with_shared(predicate, x[0], &parts[..2]))
                    });
                }
            }
        }
        self.map_numbers(ty, &[lhs, rhs], |b, x| {
            one(b.compare_integers(predicate, bits, x[0], x[1]))
        })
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
            _ if let Some(parts) = self.binary_on_pairs(op, [lhs, rhs])? => return Ok(parts),
            _ => {
                let bits = self.scalar_bits(lhs);
                let exact = flags.contains(Flags::EXACT);
                return self.map_numbers(self.source.ty(lhs), &[lhs, rhs], |b, x| {
                    b.integer_binary(op, bits, x[0], x[1], exact)
                });
            }
        };
        if let Some(parts) = self.map_dwords([lhs, rhs], |b, x, y| b.binary(bitwise, x, y))? {
            return Ok(parts);
        }
        let lhs = self.parts(lhs)?;
        let rhs = self.parts(rhs)?;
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
                (allowed && self.use_counts[value] == 1).then_some([lhs, rhs])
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
        let types = self.types;
        let from = self.source.ty(value);
        let from_bits = self.scalar_bits(value);
        let to_bits = types.bits(types.scalar(to)) as u32;
        let float = |ty| Float::of(types.scalar(ty));
        match op {
            Trunc | ZExt | SExt | PtrToInt | IntToPtr => self
                .map_numbers(to, &[value], |b, x| b.resize(x[0], from_bits, to_bits, op == SExt)),
            FpTrunc | FpExt => {
                let mut parts =
                    self.map(&[value], |b, x| b.convert_float(float(from), float(to), x[0]))?;
                if to_bits == 16 {
                    for pair in parts.as_chunks_mut().0 {
                        if let Some(both) = self.b.narrow_together(*pair) {
                            *pair = [both, self.b.lshr(both, 16)];
                        }
                    }
                }
                Ok(parts)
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
}

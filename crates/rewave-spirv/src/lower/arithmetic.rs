//! Arithmetic and comparisons, at any width up to 64 bits.

use rewave_ir::{BinaryOp, Flags, FloatPredicate, IntPredicate};
use rspirv::spirv::{Decoration, FPFastMathMode, Op, OpenclStd100Op as Std};

use super::{Lowering, number::Number, types::Shape};
use crate::stream::operands;

impl Lowering<'_> {
    /// `nsw` and `nuw` are dropped: overflow under them is poison, which LLVM freely computes and
    /// discards, but under SPIR-V's decorations it is undefined behaviour.
    pub(super) fn arithmetic(
        &mut self,
        op: BinaryOp,
        a: Number,
        b: Number,
        flags: Flags,
    ) -> Number {
        use BinaryOp::*;
        let opcode = match op {
            And if a.shape.is_bool() => return self.binary(Op::LogicalAnd, a, b),
            Or if a.shape.is_bool() => return self.binary(Op::LogicalOr, a, b),
            Xor if a.shape.is_bool() => return self.binary(Op::LogicalNotEqual, a, b),
            Add => Op::IAdd,
            Sub => Op::ISub,
            Mul => Op::IMul,
            UDiv => Op::UDiv,
            SDiv => Op::SDiv,
            URem => Op::UMod,
            SRem => Op::SRem,
            Shl => Op::ShiftLeftLogical,
            LShr => Op::ShiftRightLogical,
            AShr => Op::ShiftRightArithmetic,
            And => Op::BitwiseAnd,
            Or => Op::BitwiseOr,
            Xor => Op::BitwiseXor,
            FAdd => Op::FAdd,
            FSub => Op::FSub,
            FMul => Op::FMul,
            FDiv => Op::FDiv,
            FRem => Op::FRem,
        };
        if op.is_float() {
            self.forbids_contraction |=
                matches!(op, FAdd | FSub | FMul) && !flags.contains(Flags::CONTRACT);
            let result = self.binary(opcode, a, b);
            self.fast_math(result, flags);
            return result;
        }
        let stays_in_range = matches!(op, UDiv | URem | LShr | And | Or | Xor);
        if !a.shape.is_odd() || (stays_in_range && !a.shape.is_bool()) {
            return self.binary(opcode, a, b);
        }
        let x = self.extend(a, matches!(op, SDiv | SRem | AShr));
        let y = self.extend(b, matches!(op, SDiv | SRem));
        let result = self.binary(opcode, x, y);
        self.resize(result, a.shape.bits, false)
    }

    fn fast_math(&mut self, result: Number, flags: Flags) {
        let modes = [
            (Flags::NNAN, FPFastMathMode::NOT_NAN),
            (Flags::NINF, FPFastMathMode::NOT_INF),
            (Flags::NSZ, FPFastMathMode::NSZ),
            (Flags::ARCP, FPFastMathMode::ALLOW_RECIP),
            (Flags::FAST, FPFastMathMode::FAST),
        ];
        let modes = modes.into_iter().filter(|&(flag, _)| flags.contains(flag));
        let mode: FPFastMathMode = modes.map(|(_, mode)| mode).collect();
        if !mode.is_empty() && !self.is_initializer {
            self.decorate(result.id, operands![Decoration::FPFastMathMode, mode]);
        }
    }

    pub(super) fn compare_integers(
        &mut self,
        predicate: IntPredicate,
        a: Number,
        b: Number,
    ) -> Number {
        use IntPredicate::*;
        let op = match predicate {
            Eq if a.shape.is_bool() => return self.binary(Op::LogicalEqual, a, b),
            Ne if a.shape.is_bool() => return self.binary(Op::LogicalNotEqual, a, b),
            Eq => Op::IEqual,
            Ne => Op::INotEqual,
            Ugt => Op::UGreaterThan,
            Uge => Op::UGreaterThanEqual,
            Ult => Op::ULessThan,
            Ule => Op::ULessThanEqual,
            Sgt => Op::SGreaterThan,
            Sge => Op::SGreaterThanEqual,
            Slt => Op::SLessThan,
            Sle => Op::SLessThanEqual,
        };
        let [a, b] = [a, b].map(|it| self.extend(it, matches!(predicate, Sgt | Sge | Slt | Sle)));
        self.compare(op, a, b)
    }

    pub(super) fn compare_floats(
        &mut self,
        predicate: FloatPredicate,
        a: Number,
        b: Number,
    ) -> Number {
        use FloatPredicate::*;
        let op = match predicate {
            False => return self.int(a.shape.as_int(1), 0),
            True => return self.int(a.shape.as_int(1), 1),
            Oeq => Op::FOrdEqual,
            Ogt => Op::FOrdGreaterThan,
            Oge => Op::FOrdGreaterThanEqual,
            Olt => Op::FOrdLessThan,
            Ole => Op::FOrdLessThanEqual,
            One => Op::FOrdNotEqual,
            Ord => Op::Ordered,
            Uno => Op::Unordered,
            Ueq => Op::FUnordEqual,
            Ugt => Op::FUnordGreaterThan,
            Uge => Op::FUnordGreaterThanEqual,
            Ult => Op::FUnordLessThan,
            Ule => Op::FUnordLessThanEqual,
            Une => Op::FUnordNotEqual,
        };
        self.compare(op, a, b)
    }

    pub(super) fn integer(&mut self, op: BinaryOp, a: Number, b: Number) -> Number {
        self.arithmetic(op, a, b, Flags::empty())
    }

    /// An instruction of OpenCL.std on the containers, for one whose result fits the narrow type.
    pub(super) fn widened(&mut self, op: Std, operands: &[Number], is_signed: bool) -> Number {
        let wide: Vec<_> = operands.iter().map(|&it| self.extend(it, is_signed)).collect();
        let result = self.library(op, &wide);
        self.resize(result, operands[0].shape.bits, false)
    }

    /// Moves an integer to the top of its container, where it overflows as a legal one does.
    fn left_aligned(&mut self, number: Number) -> Number {
        let wide = self.unsigned(number);
        match wide.shape.bits - number.shape.bits {
            0 => wide,
            spare => self.binary_with(Op::ShiftLeftLogical, wide, spare.into()),
        }
    }

    /// The inverse of [`Self::left_aligned`].
    fn top_bits(&mut self, wide: Number, shape: Shape) -> Number {
        match wide.shape.bits - shape.bits {
            0 => wide,
            spare => {
                let low = self.binary_with(Op::ShiftRightLogical, wide, spare.into());
                if shape.is_bool() { self.resize(low, 1, false) } else { Number { shape, ..low } }
            }
        }
    }

    pub(super) fn saturating(&mut self, op: Std, a: Number, b: Number) -> Number {
        let operands = [a, b].map(|it| self.left_aligned(it));
        let result = self.library(op, &operands);
        self.top_bits(result, a.shape)
    }

    pub(super) fn saturating_shift(
        &mut self,
        a: Number,
        amount: Number,
        is_signed: bool,
    ) -> Number {
        let shifted = self.integer(BinaryOp::Shl, a, amount);
        let back =
            self.integer(if is_signed { BinaryOp::AShr } else { BinaryOp::LShr }, shifted, amount);
        let fits = self.compare_integers(IntPredicate::Eq, back, a);
        let limit = if is_signed {
            let [zero, least, most] =
                [0, a.shape.sign_bit(), a.shape.sign_bit() - 1].map(|it| self.int(a.shape, it));
            let is_negative = self.compare_integers(IntPredicate::Slt, a, zero);
            self.choose(is_negative, least, most)
        } else {
            self.int(a.shape, u64::MAX)
        };
        self.choose(fits, shifted, limit)
    }

    /// Whether an addition, subtraction or multiplication wraps.
    pub(super) fn overflows(
        &mut self,
        op: BinaryOp,
        a: Number,
        b: Number,
        is_signed: bool,
    ) -> Number {
        let x = self.left_aligned(a);
        if op == BinaryOp::Mul {
            let y = self.extend(b, is_signed);
            let high = self.library(if is_signed { Std::s_mul_hi } else { Std::u_mul_hi }, &[x, y]);
            if !is_signed {
                return self.compare_with(Op::INotEqual, high, 0);
            }
            let low = self.binary(Op::IMul, x, y);
            let sign = self.binary_with(Op::ShiftRightArithmetic, low, (low.shape.bits - 1).into());
            return self.compare(Op::INotEqual, high, sign);
        }
        let y = self.left_aligned(b);
        let result = self.integer(op, x, y);
        let is_sum = op == BinaryOp::Add;
        if !is_signed {
            let (smaller, larger) = if is_sum { (result, x) } else { (x, y) };
            return self.compare(Op::ULessThan, smaller, larger);
        }
        let has_fallen = self.compare(Op::SLessThan, result, x);
        let should_fall =
            self.compare_with(if is_sum { Op::SLessThan } else { Op::SGreaterThan }, y, 0);
        self.binary(Op::LogicalNotEqual, has_fallen, should_fall)
    }

    pub(super) fn leading_zeros(&mut self, a: Number) -> Number {
        let wide = self.unsigned(a);
        let mut count = self.library(Std::clz, &[wide]);
        if a.shape.is_odd() {
            count = self.binary_with(Op::ISub, count, (wide.shape.bits - a.shape.bits).into());
        }
        self.resize(count, a.shape.bits, false)
    }

    pub(super) fn trailing_zeros(&mut self, a: Number) -> Number {
        let mut wide = self.unsigned(a);
        if a.shape.is_odd() {
            wide = self.binary_with(Op::BitwiseOr, wide, 1 << a.shape.bits);
        }
        let count = self.library(Std::ctz, &[wide]);
        self.resize(count, a.shape.bits, false)
    }

    /// Reverses the order of the groups of `unit` bits.
    pub(super) fn reverse(&mut self, a: Number, unit: u32) -> Number {
        let mut wide = self.unsigned(a);
        for step in (unit.ilog2()..wide.shape.bits.ilog2()).map(|power| 1u64 << power) {
            // The lower of each two neighbouring groups of `step` bits.
            let lower = u64::MAX / ((1 << step) + 1);
            let up = self.binary_with(Op::BitwiseAnd, wide, lower);
            let up = self.binary_with(Op::ShiftLeftLogical, up, step);
            let down = self.binary_with(Op::ShiftRightLogical, wide, step);
            let down = self.binary_with(Op::BitwiseAnd, down, lower);
            wide = self.binary(Op::BitwiseOr, up, down);
        }
        self.top_bits(wide, a.shape)
    }

    pub(super) fn funnel_shift(
        &mut self,
        [high, low, amount]: [Number; 3],
        is_left: bool,
    ) -> Number {
        let shape = high.shape;
        if high.id == low.id && !shape.is_odd() {
            let amount =
                if is_left { amount } else { self.compute(Op::SNegate, shape, operands![amount]) };
            return self.library(Std::rotate, &[high, amount]);
        }
        let [high, low, amount] = [high, low, amount].map(|it| self.unsigned(it));
        let amount = self.binary_with(Op::UMod, amount, shape.bits.into());
        let last = self.int(amount.shape, (shape.bits - 1).into());
        let rest = self.binary(Op::ISub, last, amount);
        // The far operand moves in two steps, since a shift by the whole width is undefined.
        let left = Op::ShiftLeftLogical;
        let right = Op::ShiftRightLogical;
        let ((near, forth), (far, back)) =
            if is_left { ((high, left), (low, right)) } else { ((low, right), (high, left)) };
        let near = self.binary(forth, near, amount);
        let far = self.binary_with(back, far, 1);
        let far = self.binary(back, far, rest);
        let result = self.binary(Op::BitwiseOr, near, far);
        self.resize(result, shape.bits, false)
    }
}

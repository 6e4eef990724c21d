//! Counting, reversing and funnelling bits, and arithmetic that notices overflow.

use rewave_ir::{BinaryOp, IntPredicate};
use rewave_isa::Opcode;

use crate::{
    lir::{Builder, IntOp, Op, Ty, Value},
    lower::Parts,
};

impl Builder {
    pub(crate) fn count_ones(&mut self, bits: u32, limbs: &[Value]) -> Value {
        let mut total = self.dword(0);
        for limb in self.extend(limbs, bits, false) {
            let count = self.unary(IntOp::CountOnes, limb);
            total = self.add(count, total);
        }
        total
    }

    /// Counts leading or trailing zeros. Zero has `bits` of them.
    pub(crate) fn count_zeros(&mut self, op: IntOp, bits: u32, limbs: &[Value]) -> Value {
        let mut limbs = Parts::from_slice(limbs);
        let mut padding = 0;
        if op == IntOp::LeadingZeros {
            limbs = self.extend(&limbs, bits, false);
            limbs.reverse();
            padding = bits.next_multiple_of(32) - bits;
        }
        let mut least = self.dword(bits + padding);
        for (index, limb) in (0..).zip(limbs) {
            // The all-ones count of an empty limb stays all ones.
            let count = self.unary(op, limb);
            let count = self.or(count, 32 * index);
            least = self.umin(count, least);
        }
        self.sub(least, padding)
    }

    /// Reverses the bits, or with `whole_bytes` the bytes.
    pub(crate) fn reverse(&mut self, bits: u32, limbs: &[Value], whole_bytes: bool) -> Parts {
        let reverse = |&limb: &Value| {
            if !whole_bytes {
                return self.unary(IntOp::ReverseBits, limb);
            }
            let zero = self.dword(0);
            let selector = self.dword(0x0001_0203);
            self.valu(Opcode::v_perm_b32, Ty::B32, &[zero, limb, selector])
        };
        let reversed: Parts = limbs.iter().rev().map(reverse).collect();
        let padding = self.dword(bits.next_multiple_of(32) - bits);
        self.shift_limbs(IntOp::LShr, &reversed, padding)
    }

    /// `llvm.fshl` or `llvm.fshr`.
    pub(crate) fn funnel(
        &mut self,
        left: bool,
        bits: u32,
        high: &[Value],
        low: &[Value],
        amount: &[Value],
    ) -> Parts {
        if bits == 32 {
            let shift = if left { Self::funnel_left } else { Self::funnel_right };
            return Parts::from_slice(&[shift(self, high[0], low[0], amount[0])]);
        }
        let amount = self.extend(amount, bits, false);
        let width = self.small(bits, high.len());
        let amount = self.divide(&amount, &width).1[0];
        if let (64, Some(amount @ 1..)) = (bits, self.as_constant(amount)) {
            let right = if left { 64 - amount as u32 } else { amount as u32 };
            let all = [low, high].concat();
            let shift = self.dword(right % 32);
            let window = &all[right as usize / 32..];
            return (0..2)
                .map(|index| self.funnel_right(window[index + 1], window[index], shift))
                .collect();
        }
        // The far half moves by 1 and then by the rest, so that no shift is by the whole width.
        let one = self.dword(1);
        let last = self.dword(bits - 1);
        let rest = self.sub(last, amount);
        let low = self.extend(low, bits, false);
        let (near, far, [towards, away]) = if left {
            (high, &low[..], [IntOp::Shl, IntOp::LShr])
        } else {
            (&low[..], high, [IntOp::LShr, IntOp::Shl])
        };
        let near = self.shift_limbs(towards, near, amount);
        let far = self.shift_limbs(away, far, one);
        let far = self.shift_limbs(away, &far, rest);
        self.bitwise(IntOp::Or, &near, &far)
    }

    /// The wrapped result, and whether it differs from the true one.
    pub(crate) fn overflowing(
        &mut self,
        op: BinaryOp,
        signed: bool,
        bits: u32,
        a: &[Value],
        b: &[Value],
    ) -> (Parts, Value) {
        use IntPredicate::*;
        let a = self.extend(a, bits, signed);
        let b = self.extend(b, bits, signed && op != BinaryOp::Shl);
        match op {
            BinaryOp::Add | BinaryOp::Sub => {
                let adds = op == BinaryOp::Add;
                let result = if adds { self.add_limbs(&a, &b) } else { self.sub_limbs(&a, &b) };
                let overflowed = if signed {
                    let zero = self.small(0, a.len());
                    let should_fall = self.compare_limbs(if adds { Slt } else { Sgt }, &b, &zero);
                    let fell = self.compare_integers(Slt, bits, &result, &a);
                    self.xor(fell, should_fall)
                } else {
                    self.compare_integers(if adds { Ult } else { Ugt }, bits, &result, &a)
                };
                (result, overflowed)
            }
            BinaryOp::Mul => {
                let double = (2 * bits).next_multiple_of(32);
                let x = self.resize(&a, bits, double, signed);
                let y = self.resize(&b, bits, double, signed);
                let product = self.mul_limbs(&x, &y, x.len());
                let result = Parts::from_slice(&product[..a.len()]);
                let kept = self.resize(&result, bits, double, signed);
                (result, self.compare_limbs(Ne, &product, &kept))
            }
            _ => {
                debug_assert_eq!(op, BinaryOp::Shl, "no other operation overflows");
                let shifted = self.shift_limbs(IntOp::Shl, &a, b[0]);
                let shifted = self.extend(&shifted, bits, signed);
                let back = self.shift_limbs(
                    if signed { IntOp::AShr } else { IntOp::LShr },
                    &shifted,
                    b[0],
                );
                (shifted, self.compare_limbs(Ne, &back, &a))
            }
        }
    }

    pub(crate) fn saturating(
        &mut self,
        op: BinaryOp,
        signed: bool,
        bits: u32,
        a: &[Value],
        b: &[Value],
    ) -> Parts {
        let clamped = match (op, signed, bits) {
            (BinaryOp::Add, false, 32) => Some(Opcode::v_add_u32),
            (BinaryOp::Sub, false, 32) => Some(Opcode::v_sub_u32),
            (BinaryOp::Add, true, 32) => Some(Opcode::v_add_i32),
            (BinaryOp::Sub, true, 32) => Some(Opcode::v_sub_i32),
            (BinaryOp::Add, false, 16) => Some(Opcode::v_add_u16),
            (BinaryOp::Sub, false, 16) => Some(Opcode::v_sub_u16),
            (BinaryOp::Add, true, 16) => Some(Opcode::v_add_i16),
            (BinaryOp::Sub, true, 16) => Some(Opcode::v_sub_i16),
            (BinaryOp::Add | BinaryOp::Sub, _, ..32) => {
                // At the top of a dword, it overflows when the dword does.
                let spare = 32 - bits;
                let [a, b] = [a, b].map(|x| self.shl(x[0], spare));
                let result = self.saturating(op, signed, 32, &[a], &[b])[0];
                return Parts::from_slice(&[self.lshr(result, spare)]);
            }
            _ => None,
        };
        if let Some(opcode) = clamped {
            return Parts::from_slice(&[self.emit(Op::Clamped(opcode), Ty::B32, &[a[0], b[0]])]);
        }
        let (result, overflowed) = self.overflowing(op, signed, bits, a, b);
        let mut limit = self
            .limbs_where(a.len(), |bit| if signed { bit + 1 < bits } else { op != BinaryOp::Sub });
        if signed {
            // A signed overflow always goes away from zero on the side where `a` is.
            let a = self.extend(a, bits, true);
            let signs = Parts::from_elem(self.sign_mask(&a), a.len());
            limit = self.bitwise(IntOp::Xor, &signs, &limit);
        }
        self.select_limbs(overflowed, &limit, &result)
    }

    /// The product of two numbers with `scale` bits after the point, rounded down.
    pub(crate) fn fixed_product(
        &mut self,
        signed: bool,
        saturates: bool,
        bits: u32,
        scale: u32,
        a: &[Value],
        b: &[Value],
    ) -> Parts {
        use IntPredicate::*;
        let double = (2 * bits).next_multiple_of(32);
        let x = self.resize(a, bits, double, signed);
        let y = self.resize(b, bits, double, signed);
        let product = self.mul_limbs(&x, &y, x.len());
        let scale = self.dword(scale);
        let mut result =
            self.shift_limbs(if signed { IntOp::AShr } else { IntOp::LShr }, &product, scale);
        if saturates {
            let magnitude_bits = bits - u32::from(signed);
            let most = self.limbs_where(x.len(), |bit| bit < magnitude_bits);
            let least = self.limbs_where(x.len(), |bit| signed && bit >= magnitude_bits);
            result = self.pick(if signed { Slt } else { Ult }, double, &result, &most);
            result = self.pick(if signed { Sgt } else { Ugt }, double, &result, &least);
        }
        Parts::from_slice(&result[..a.len()])
    }
}

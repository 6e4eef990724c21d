//! Integers of any width, as dword limbs with the lowest first.

use rewave_ir::{BinaryOp, IntPredicate};
use rewave_isa::Opcode;

use crate::{
    index::short_list,
    lir::{Builder, IntOp, Op, Ty, Value, unsigned},
    lower::Parts,
};

impl Builder {
    pub(crate) fn limbs(&mut self, value: Value) -> Parts {
        if self.ty(value).dwords() > 1 {
            short_list(&self.dwords(value))
        } else {
            short_list(&[value])
        }
    }

    /// A constant of `count` limbs, with its bits given by a test on their position.
    pub(crate) fn limbs_where(&mut self, count: usize, is_set: impl Fn(u32) -> bool) -> Parts {
        let limb = |index: u32| {
            (0..32).fold(0, |limb, bit| limb | u32::from(is_set(32 * index + bit)) << bit)
        };
        (0..count as u32).map(|index| self.dword(limb(index))).collect()
    }

    /// A dword as a number of `count` limbs.
    pub(crate) fn widen(&mut self, low: Value, count: usize) -> Parts {
        self.resize(&[low], 32, 32 * count as u32, false)
    }

    pub(crate) fn small(&mut self, value: u32, count: usize) -> Parts {
        let low = self.dword(value);
        self.widen(low, count)
    }

    /// Gives the bits above `bits` in the top limb their proper value.
    pub(crate) fn extend(&mut self, limbs: &[Value], bits: u32, signed: bool) -> Parts {
        let mut result: Parts = short_list(limbs);
        if let (Some(top), used @ 1..) = (result.last_mut(), bits % 32) {
            *top = if signed { self.sign_extend(*top, used) } else { self.zero_extend(*top, used) };
        }
        result
    }

    pub(crate) fn resize(&mut self, limbs: &[Value], from: u32, to: u32, signed: bool) -> Parts {
        let count = to.div_ceil(32) as usize;
        if to <= from {
            return short_list(&limbs[..count]);
        }
        let mut result = self.extend(limbs, from, signed);
        if count > limbs.len() {
            let fill = if signed { self.sign_mask(&result) } else { self.dword(0) };
            result.resize(count, fill);
        }
        result
    }

    /// All ones if the extended number is negative, and else zero.
    pub(crate) fn sign_mask(&mut self, limbs: &[Value]) -> Value {
        self.ashr(limbs[limbs.len() - 1], 31)
    }

    pub(crate) fn integer_binary(
        &mut self,
        op: BinaryOp,
        bits: u32,
        a: &[Value],
        b: &[Value],
        exact: bool,
    ) -> Parts {
        use BinaryOp::*;
        match op {
            Add => self.add_limbs(a, b),
            Sub => self.sub_limbs(a, b),
            Mul => self.mul_limbs(a, b, a.len()),
            // A mask that comes after the shift joins with it, or with the next mask.
            LShr if bits < 32
                && let Some(amount) = self.as_constant(b[0])
                && amount < bits.into() =>
            {
                let shifted = self.lshr(a[0], b[0]);
                short_list(&[self.zero_extend(shifted, bits - amount as u32)])
            }
            Shl | LShr | AShr => {
                // The hardware reads only the low bits of an amount, and a larger one is poison.
                let amount = if bits >= 5 { b[0] } else { self.zero_extend(b[0], bits) };
                let a = if op == Shl { short_list(a) } else { self.extend(a, bits, op == AShr) };
                let op =
                    [(Shl, IntOp::Shl), (LShr, IntOp::LShr)].into_iter().find(|pair| pair.0 == op);
                self.shift_limbs(op.map_or(IntOp::AShr, |pair| pair.1), &a, amount)
            }
            _ => {
                let signed = matches!(op, SDiv | SRem);
                let a = self.extend(a, bits, signed);
                let b = self.extend(b, bits, signed);
                let (quotient, remainder) =
                    if signed { self.divide_signed(&a, &b, exact) } else { self.divide(&a, &b) };
                if matches!(op, UDiv | SDiv) { quotient } else { remainder }
            }
        }
    }

    pub(crate) fn bitwise(&mut self, op: IntOp, a: &[Value], b: &[Value]) -> Parts {
        a.iter().zip(b).map(|(&a, &b)| self.binary(op, a, b)).collect()
    }

    pub(crate) fn select_limbs(&mut self, condition: Value, yes: &[Value], no: &[Value]) -> Parts {
        yes.iter().zip(no).map(|(&yes, &no)| self.select(condition, yes, no)).collect()
    }

    /// An operation that the hardware has for one limb and for two.
    fn native(&mut self, op: IntOp, a: &[Value], b: &[Value]) -> Parts {
        let a = self.pack(a);
        let b = self.pack(b);
        let result = self.binary(op, a, b);
        self.limbs(result)
    }

    pub(crate) fn add_limbs(&mut self, a: &[Value], b: &[Value]) -> Parts {
        if a.len() <= 2 {
            return self.native(IntOp::Add, a, b);
        }
        self.carry_chain([Opcode::v_add_co_u32, Opcode::v_addc_co_u32], a, b)
    }

    pub(crate) fn sub_limbs(&mut self, a: &[Value], b: &[Value]) -> Parts {
        if a.len() <= 2 {
            return self.native(IntOp::Sub, a, b);
        }
        self.carry_chain([Opcode::v_sub_co_u32, Opcode::v_subb_co_u32], a, b)
    }

    fn carry_chain(&mut self, [first, rest]: [Opcode; 2], a: &[Value], b: &[Value]) -> Parts {
        let mut carry = None;
        let limb = |(&a, &b)| {
            let results = match carry {
                None => self.emit_results(Op::Valu(first), &[Ty::B32, Ty::Bool], &[a, b]),
                Some(carry) => {
                    self.emit_results(Op::Valu(rest), &[Ty::B32, Ty::Bool], &[a, b, carry])
                }
            };
            carry = Some(results[1]);
            results[0]
        };
        a.iter().zip(b).map(limb).collect()
    }

    /// Negates the number where `mask` is all ones, and keeps it where `mask` is zero.
    pub(crate) fn negate_where(&mut self, mask: Value, limbs: &[Value]) -> Parts {
        if self.as_constant(mask) == Some(0) {
            return short_list(limbs);
        }
        let masks = Parts::from_elem(mask, limbs.len());
        let flipped = self.bitwise(IntOp::Xor, limbs, &masks);
        self.sub_limbs(&flipped, &masks)
    }

    /// The low `count` limbs of the unsigned product.
    pub(crate) fn mul_limbs(&mut self, a: &[Value], b: &[Value], count: usize) -> Parts {
        if count == a.len() && count <= 2 {
            return self.native(IntOp::Mul, a, b);
        }
        let zero = self.dword(0);
        let mut product = Parts::from_elem(zero, count);
        for (i, &x) in a.iter().enumerate().take(count) {
            let mut carry = zero;
            for (j, &y) in b.iter().enumerate().take(count - i) {
                // A product of two dwords leaves room for two more to be added.
                let mut sum = if i + j + 1 == count {
                    self.mul(x, y)
                } else {
                    self.binary(IntOp::MulWideUnsigned, x, y)
                };
                for addend in [product[i + j], carry] {
                    let addend = if self.ty(sum) == Ty::B64 {
                        self.zero_extend_pair(addend)
                    } else {
                        addend
                    };
                    sum = self.add(sum, addend);
                }
                product[i + j] = self.extract(sum, 0);
                carry = self.extract(sum, 1);
            }
            if let Some(next) = product.get_mut(i + b.len()) {
                *next = carry;
            }
        }
        product
    }

    /// Shifts by less than the limbs' total width.
    pub(crate) fn shift_limbs(&mut self, op: IntOp, limbs: &[Value], amount: Value) -> Parts {
        if limbs.len() <= 2 {
            return self.native(op, limbs, &[amount]);
        }
        let fill = if op == IntOp::AShr { self.sign_mask(limbs) } else { self.dword(0) };
        let step: isize = if op == IntOp::Shl { -1 } else { 1 };
        let neighbour = |limbs: &[Value], index: usize, distance: usize| {
            index
                .checked_add_signed(step * distance as isize)
                .and_then(|at| limbs.get(at).copied())
                .unwrap_or(fill)
        };
        let mut moved = short_list(limbs);
        for distance in (0..).map(|bit| 1 << bit).take_while(|&distance| distance < limbs.len()) {
            let bit = self.and(amount, 32 * distance as u32);
            let wanted = self.compare(IntPredicate::Ne, bit, 0);
            let further: Parts =
                (0..limbs.len()).map(|index| neighbour(&moved, index, distance)).collect();
            moved = self.select_limbs(wanted, &further, &moved);
        }
        let limb = |index| match (op, neighbour(&moved, index, 1)) {
            (IntOp::Shl, lower) => self.funnel_left(moved[index], lower, amount),
            (_, higher) => self.funnel_right(higher, moved[index], amount),
        };
        (0..limbs.len()).map(limb).collect()
    }

    /// The high dword of `high:low` shifted left by the low five bits of `amount`.
    pub(crate) fn funnel_left(&mut self, high: Value, low: Value, amount: Value) -> Value {
        if self.as_constant(amount).is_some_and(|amount| amount.is_multiple_of(32)) {
            return high;
        }
        if high == low || self.as_constant(amount).is_some() {
            let amount = self.negate(amount);
            let amount =
                if self.as_constant(amount).is_some() { self.and(amount, 31) } else { amount };
            return self.funnel_right(high, low, amount);
        }
        // Shifting right by 1 and then by 31 - n also works for n = 0.
        let one = self.dword(1);
        let (high, low) = (self.lshr(high, 1), self.funnel_right(high, low, one));
        let rest = self.not(amount);
        self.funnel_right(high, low, rest)
    }

    pub(crate) fn compare_integers(
        &mut self,
        predicate: IntPredicate,
        bits: u32,
        a: &[Value],
        b: &[Value],
    ) -> Value {
        let signed = unsigned(predicate) != predicate;
        let a = self.extend(a, bits, signed);
        let b = self.extend(b, bits, signed);
        self.compare_limbs(predicate, &a, &b)
    }

    /// `Eq` or `Ne` on 64 bits, where many values are compared with `shared`. An extended dword can
    /// equal it only if it is one too, and that is tested once for them all.
    pub(crate) fn compare_with_shared(
        &mut self,
        predicate: IntPredicate,
        x: &[Value],
        shared: &[Value],
    ) -> Value {
        let is_extended = self.function.as_immediate(x[1], IntOp::AShr) == Some((x[0], 31));
        let sign = self.ashr(shared[0], 31);
        if !is_extended || sign == shared[1] {
            return self.compare_limbs(predicate, x, shared);
        }
        let high = self.compare(predicate, sign, shared[1]);
        let low = self.compare(predicate, x[0], shared[0]);
        if predicate == IntPredicate::Eq { self.and(low, high) } else { self.or(low, high) }
    }

    pub(crate) fn compare_limbs(
        &mut self,
        predicate: IntPredicate,
        a: &[Value],
        b: &[Value],
    ) -> Value {
        let pairs = a.len().div_ceil(2);
        let mut result = None;
        for (index, (a, b)) in a.chunks(2).zip(b.chunks(2)).enumerate() {
            let a = self.pack(a);
            let b = self.pack(b);
            let here = self.compare(
                if index + 1 == pairs { predicate } else { unsigned(predicate) },
                a,
                b,
            );
            result = Some(match (result, predicate) {
                (None, _) => here,
                (Some(lower), IntPredicate::Eq) => self.and(lower, here),
                (Some(lower), IntPredicate::Ne) => self.or(lower, here),
                (Some(lower), _) => {
                    let tied = self.compare(IntPredicate::Eq, a, b);
                    self.select(tied, lower, here)
                }
            });
        }
        result.expect("an integer has a limb")
    }

    /// `a` if the predicate holds of `a` and `b`, and else `b`.
    pub(crate) fn pick(
        &mut self,
        predicate: IntPredicate,
        bits: u32,
        a: &[Value],
        b: &[Value],
    ) -> Parts {
        let signed = unsigned(predicate) != predicate;
        let a = self.extend(a, bits, signed);
        let b = self.extend(b, bits, signed);
        let op = match predicate {
            IntPredicate::Ult => IntOp::UMin,
            IntPredicate::Ugt => IntOp::UMax,
            IntPredicate::Slt => IntOp::SMin,
            _ => IntOp::SMax,
        };
        if a.len() == 1 {
            return self.native(op, &a, &b);
        }
        let first = self.compare_limbs(predicate, &a, &b);
        self.select_limbs(first, &a, &b)
    }

    pub(crate) fn absolute(&mut self, bits: u32, limbs: &[Value]) -> Parts {
        let limbs = self.extend(limbs, bits, true);
        if let [only] = limbs[..] {
            let negated = self.negate(only);
            return self.native(IntOp::SMax, &limbs, &[negated]);
        }
        let sign = self.sign_mask(&limbs);
        self.negate_where(sign, &limbs)
    }
}

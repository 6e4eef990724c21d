//! Integer division, which the hardware lacks. Operands are extended to whole limbs.

use rewave_ir::IntPredicate;
use rewave_isa::Opcode;

use crate::{
    lir::{Builder, Format, IntOp, Op, Ty, Value},
    lower::Parts,
};

/// A quotient and a remainder. Whichever is not used is dropped as dead code.
type Division = (Parts, Parts);

impl Builder {
    fn constant_limbs(&mut self, limbs: &[Value]) -> Option<u64> {
        let value = (limbs.len() <= 2).then(|| self.pack(limbs))?;
        self.as_constant(value)
    }

    pub(crate) fn divide_signed(&mut self, a: &[Value], b: &[Value], exact: bool) -> Division {
        let a_sign = self.sign_mask(a);
        let b_sign = self.sign_mask(b);
        let is_positive = self.as_constant(b_sign) == Some(0);
        if let Some(power) =
            self.constant_limbs(b).filter(|divisor| is_positive && divisor.is_power_of_two())
        {
            // A shift rounds down, so a negative dividend is first raised by the divisor less one.
            let below = self.limbs_where(a.len(), |bit| !exact && bit < power.ilog2());
            let bias = self.bitwise(IntOp::And, &Parts::from_elem(a_sign, a.len()), &below);
            let biased = self.add_limbs(a, &bias);
            let amount = self.dword(power.ilog2());
            let quotient = self.shift_limbs(IntOp::AShr, &biased, amount);
            return self.with_remainder(a, b, quotient);
        }
        let x = self.negate_where(a_sign, a);
        let y = self.negate_where(b_sign, b);
        let (quotient, remainder) = self.divide(&x, &y);
        let sign = self.xor(a_sign, b_sign);
        (self.negate_where(sign, &quotient), self.negate_where(a_sign, &remainder))
    }

    pub(crate) fn divide(&mut self, a: &[Value], b: &[Value]) -> Division {
        let count = a.len();
        if count > 1 && [a, b].iter().all(|limbs| self.known(limbs[count - 1]).ones == 0) {
            let (mut quotient, mut remainder) = self.divide(&a[..count - 1], &b[..count - 1]);
            quotient.push(self.dword(0));
            remainder.push(self.dword(0));
            return (quotient, remainder);
        }
        match self.constant_limbs(b) {
            Some(divisor @ 1..) => self.divide_by_constant(a, b, divisor),
            _ if count <= 2 => self.divide_by_reciprocal(a, b),
            _ => self.divide_bit_by_bit(a, b),
        }
    }

    fn with_remainder(&mut self, a: &[Value], b: &[Value], quotient: Parts) -> Division {
        let product = self.mul_limbs(&quotient, b, a.len());
        (quotient, self.sub_limbs(a, &product))
    }

    fn mul_high_limbs(&mut self, a: &[Value], b: &[Value]) -> Parts {
        match (a, b) {
            (&[a], &[b]) => Parts::from_slice(&[self.mul_high(a, b)]),
            _ => Parts::from_slice(&self.mul_limbs(a, b, 2 * a.len())[a.len()..]),
        }
    }

    /// Granlund and Montgomery's multiplication by a rounded-up reciprocal.
    fn divide_by_constant(&mut self, a: &[Value], b: &[Value], divisor: u64) -> Division {
        let width = 32 * a.len() as u32;
        let log = divisor.ilog2();
        let shift = self.dword(log);
        if divisor.is_power_of_two() {
            let mask = self.limbs_where(a.len(), |bit| bit < log);
            return (self.shift_limbs(IntOp::LShr, a, shift), self.bitwise(IntOp::And, a, &mask));
        }
        let scale = 1u128 << (width + log);
        let divisor = u128::from(divisor);
        let floor = scale / divisor;
        let rest = scale % divisor;
        let spare_bits = (self.known(a[a.len() - 1]).ones as u32).leading_zeros();
        let times = |this: &mut Self, magic: u128| {
            let magic = this.limbs_where(a.len(), |bit| magic >> bit & 1 == 1);
            this.mul_high_limbs(a, &magic)
        };
        let estimate = if divisor - rest <= 1 << (log + spare_bits) {
            times(self, floor + 1)
        } else {
            // The reciprocal needs one more bit, which stands for adding the dividend itself.
            let high = times(self, 2 * floor + u128::from(2 * rest >= divisor) + 1);
            let gap = self.sub_limbs(a, &high);
            let one = self.dword(1);
            let half = self.shift_limbs(IntOp::LShr, &gap, one);
            self.add_limbs(&half, &high)
        };
        let quotient = self.shift_limbs(IntOp::LShr, &estimate, shift);
        self.with_remainder(a, b, quotient)
    }

    /// Refines a floating-point reciprocal, kept just too small, by Newton's method. The quotient
    /// that it gives is then at most two too small.
    fn divide_by_reciprocal(&mut self, a: &[Value], b: &[Value]) -> Division {
        let count = a.len();
        let mut reciprocal = self.reciprocal_estimate(b);
        let zero = self.small(0, count);
        let minus_b = self.sub_limbs(&zero, b);
        for _ in 0..count {
            let error = self.mul_limbs(&minus_b, &reciprocal, count);
            let step = self.mul_high_limbs(&reciprocal, &error);
            reciprocal = self.add_limbs(&reciprocal, &step);
        }
        let quotient = self.mul_high_limbs(a, &reciprocal);
        let (mut quotient, mut remainder) = self.with_remainder(a, b, quotient);
        let one = self.small(1, count);
        for _ in 0..2 {
            let more = self.add_limbs(&quotient, &one);
            let less = self.sub_limbs(&remainder, b);
            let short = self.compare_limbs(IntPredicate::Uge, &remainder, b);
            quotient = self.select_limbs(short, &more, &quotient);
            remainder = self.select_limbs(short, &less, &remainder);
        }
        (quotient, remainder)
    }

    /// A little less than `2^width / b`.
    fn reciprocal_estimate(&mut self, b: &[Value]) -> Parts {
        const F32: Format = Format::F32;
        let floats: Parts =
            b.iter().map(|&limb| self.valu(Opcode::v_cvt_f32_u32, Ty::B32, &[limb])).collect();
        let limb_range = self.float(F32, 2f64.powi(32));
        let limbs = if let [low, high] = floats[..] {
            let divisor = self.fma(F32, high, limb_range, low);
            let reciprocal = self.rcp(F32, divisor);
            let scale = self.dword(0x5f7f_fffc);
            let scaled = self.fmul(F32, reciprocal, scale);
            let down = self.float(F32, 2f64.powi(-32));
            let high = self.fmul(F32, scaled, down);
            let high = self.valu(Opcode::v_trunc_f32, Ty::B32, &[high]);
            let minus_range = self.fneg(F32, limb_range);
            Parts::from_slice(&[self.fma(F32, high, minus_range, scaled), high])
        } else {
            let reciprocal = self.valu(Opcode::v_rcp_iflag_f32, Ty::B32, &floats);
            let scale = self.dword(0x4f7f_fffe);
            Parts::from_slice(&[self.fmul(F32, reciprocal, scale)])
        };
        let integer = |limb| {
            let limb = self.valu(Opcode::v_cvt_u32_f32, Ty::B32, &[limb]);
            self.emit(Op::PreferScalar, Ty::B32, &[limb])
        };
        limbs.into_iter().map(integer).collect()
    }

    /// Long division. The dividend moves up into the remainder as the quotient moves in behind it.
    fn divide_bit_by_bit(&mut self, a: &[Value], b: &[Value]) -> Division {
        let count = a.len();
        let mut initial = Parts::from_slice(a);
        initial.extend(self.small(0, count));
        initial.push(self.dword(32 * count as u32));
        let last = self.repeat(&initial, |this, state| {
            let both = &state[..2 * count];
            let steps = state[2 * count];
            let one = this.dword(1);
            let carried_out = this.compare(IntPredicate::Slt, both[2 * count - 1], 0);
            let mut next = this.shift_limbs(IntOp::Shl, both, one);
            let large = this.compare_limbs(IntPredicate::Uge, &next[count..], b);
            let fits = this.or(large, carried_out);
            let reduced = this.sub_limbs(&next[count..], b);
            let remainder = this.select_limbs(fits, &reduced, &next[count..]);
            next[count..].copy_from_slice(&remainder);
            let bit = this.number(fits);
            next[0] = this.or(next[0], bit);
            let steps = this.sub(steps, 1);
            (this.compare(IntPredicate::Ne, steps, 0), next.into_iter().chain([steps]).collect())
        });
        (Parts::from_slice(&last[..count]), Parts::from_slice(&last[count..2 * count]))
    }
}

//! Exponentials, logarithms and sines of `f16` and `f32`. The hardware has base 2 alone, to one
//! unit in the last place, and no denormals.

use std::f64::consts;

use rewave_ir::{FloatPredicate, IntPredicate};
use rewave_isa::Opcode;

use super::Precision;
use crate::lir::{
    Builder,
    Format::{self, F16, F32},
    Ty, Value,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Base {
    Two,
    E,
    Ten,
}

impl Base {
    fn log2(self) -> f64 {
        match self {
            Base::Two => 1.0,
            Base::E => consts::LOG2_E,
            Base::Ten => consts::LOG2_10,
        }
    }
}

impl Builder {
    fn fmul_constant(&mut self, x: Value, number: f64) -> Value {
        if number == 1.0 {
            return x;
        }
        let number = self.float(F32, number);
        self.fmul(F32, x, number)
    }

    /// A product with a constant, as its rounded value and what the rounding lost.
    fn product_in_two_parts(&mut self, x: Value, number: f64) -> (Value, Value) {
        let head = self.float(F32, number);
        let tail = self.float(F32, number - f64::from(number as f32));
        let high = self.fmul(F32, x, head);
        let minus_high = self.fneg(F32, high);
        let lost = self.fma(F32, x, head, minus_high);
        (high, self.fma(F32, x, tail, lost))
    }

    fn select_float(&mut self, condition: Value, number: f64, otherwise: Value) -> Value {
        let number = self.float(F32, number);
        self.select(condition, number, otherwise)
    }

    pub(crate) fn exp(
        &mut self,
        base: Base,
        format: Format,
        x: Value,
        precision: Precision,
    ) -> Value {
        let hardware = |this: &mut Self, x| this.valu(Opcode::v_exp_f32, Ty::B32, &[x]);
        if format == F16 {
            return self.in_f32(&[x], |this, x| {
                let power = this.fmul_constant(x[0], base.log2());
                hardware(this, power)
            });
        }
        if base == Base::Two || precision.approximate {
            let power = self.fmul_constant(x, base.log2());
            if !precision.keeps_f32_denormals() {
                return hardware(self, power);
            }
            let tiny = self.fcmp_constant(FloatPredicate::Olt, F32, power, -126.0);
            let raise = self.select_constant(tiny, 64f32.to_bits(), 0);
            let power = self.fadd(F32, power, raise);
            let result = hardware(self, power);
            let lower = self.select_constant(tiny, -64i32 as u32, 0);
            return self.ldexp(F32, result, lower);
        }
        let (high, low) = self.product_in_two_parts(x, base.log2());
        let whole = self.round_to_even(F32, high);
        let fraction = self.fsub(F32, high, whole);
        let fraction = self.fadd(F32, fraction, low);
        let mantissa = hardware(self, fraction);
        let exponent = self.valu(Opcode::v_cvt_i32_f32, Ty::B32, &[whole]);
        let result = self.ldexp(F32, mantissa, exponent);
        // Far outside the range, the split above gives NaN or loses the fraction.
        let underflows = self.fcmp_constant(FloatPredicate::Olt, F32, x, -152.0 / base.log2());
        let result = self.select_float(underflows, 0.0, result);
        let overflows = self.fcmp_constant(FloatPredicate::Ogt, F32, x, 129.0 / base.log2());
        self.select_float(overflows, f64::INFINITY, result)
    }

    pub(crate) fn log(
        &mut self,
        base: Base,
        format: Format,
        x: Value,
        precision: Precision,
    ) -> Value {
        let hardware = |this: &mut Self, x| this.valu(Opcode::v_log_f32, Ty::B32, &[x]);
        let factor = base.log2().recip();
        if format == F16 {
            return self.in_f32(&[x], |this, x| {
                let log2 = hardware(this, x[0]);
                this.fmul_constant(log2, factor)
            });
        }
        let tiny = precision
            .keeps_f32_denormals()
            .then(|| self.fcmp_constant(FloatPredicate::Olt, F32, x, f32::MIN_POSITIVE.into()));
        let x = tiny.map_or(x, |tiny| {
            let up = self.select_constant(tiny, 32, 0);
            self.ldexp(F32, x, up)
        });
        let log2 = hardware(self, x);
        let result = if base == Base::Two || precision.approximate {
            self.fmul_constant(log2, factor)
        } else {
            let (high, low) = self.product_in_two_parts(log2, factor);
            let sum = self.fadd(F32, high, low);
            let size = self.fabs(F32, log2);
            let finite = self.fcmp_constant(FloatPredicate::Olt, F32, size, f64::INFINITY);
            self.select(finite, sum, log2)
        };
        tiny.map_or(result, |tiny| {
            let added = self.select_constant(tiny, ((32.0 * factor) as f32).to_bits(), 0);
            self.fsub(F32, result, added)
        })
    }

    /// `v_sin_f32` or `v_cos_f32`, which count in whole turns.
    pub(crate) fn sinusoid(&mut self, opcode: Opcode, format: Format, x: Value) -> Value {
        if format == F16 {
            return self.in_f32(&[x], |this, x| this.sinusoid(opcode, F32, x[0]));
        }
        let turns = self.fmul_constant(x, consts::TAU.recip());
        self.valu(opcode, Ty::B32, &[turns])
    }

    /// `|x|^y` on `f32`, as `2^(y log2 |x|)`.
    fn power_of_size(&mut self, x: Value, y: Value, precision: Precision) -> Value {
        let size = self.fabs(F32, x);
        let log2 = self.log(Base::Two, F32, size, precision);
        // This multiplication gives zero for zero times anything, which makes `x^0` and `1^y` one.
        let exponent = self.valu(Opcode::v_mul_legacy_f32, Ty::B32, &[y, log2]);
        self.exp(Base::Two, F32, exponent, precision)
    }

    /// `llvm.pow` on `f32`, with the sign and special cases of C's `pow`.
    pub(crate) fn power(&mut self, x: Value, y: Value, precision: Precision) -> Value {
        use FloatPredicate::*;
        let magnitude = self.power_of_size(x, y, precision);

        let half = self.fmul_constant(y, 0.5);
        let [is_whole, is_even] = [y, half].map(|number| {
            let whole = self.ftrunc(F32, number);
            self.fcmp(Oeq, F32, whole, number)
        });
        let is_odd = self.xor(is_whole, is_even);
        let signed = self.copy_sign(F32, magnitude, x);
        let result = self.select(is_odd, signed, magnitude);
        let is_negative = self.fcmp_constant(Olt, F32, x, 0.0);
        let is_finite = self.fcmp_constant(Ogt, F32, x, f64::NEG_INFINITY);
        let has_no_root = self.and(is_negative, is_finite);
        let is_fraction = self.not(is_whole);
        let undefined = self.and(has_no_root, is_fraction);
        self.select_float(undefined, f64::NAN, result)
    }

    /// `llvm.powi`, by repeated squaring.
    pub(crate) fn integer_power(
        &mut self,
        format: Format,
        x: Value,
        n: Value,
        precision: Precision,
    ) -> Value {
        let one = self.float(format, 1.0);
        let count = self.absolute(32, &[n])[0];
        let power = self.repeat(&[one, x, count], |this, state| {
            let odd = this.truth(state[2]);
            let product = this.fmul(format, state[0], state[1]);
            let next = [
                this.select(odd, product, state[0]),
                this.fmul(format, state[1], state[1]),
                this.lshr(state[2], 1),
            ];
            (this.compare(IntPredicate::Ne, next[2], 0), next.into_iter().collect())
        })[0];
        let reciprocal = self.fdiv(format, one, power, precision);
        let negative = self.compare(IntPredicate::Slt, n, 0);
        self.select(negative, reciprocal, power)
    }
}

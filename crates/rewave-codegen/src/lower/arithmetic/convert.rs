//! Conversions among floats and integers, each rounded once.

use rewave_ir::{FloatPredicate, IntPredicate};
use rewave_isa::Opcode;

use super::Float;
use crate::{
    lir::{
        Builder,
        Format::{self, F16, F32, F64},
        IntOp, Ty, Value,
    },
    lower::Parts,
};

impl Builder {
    pub(crate) fn convert_float(&mut self, from: Float, to: Float, parts: &[Value]) -> Parts {
        let x = self.float_operand(from, parts);
        let x = match (from.format(), to) {
            (F64, Float::Brain) => self.round_to_odd(x),
            (from, to) => self.change_format(from, to.format(), x),
        };
        self.float_result(to, x)
    }

    pub(crate) fn change_format(&mut self, from: Format, to: Format, x: Value) -> Value {
        let (opcode, x) = match (from, to) {
            (F16, F16) | (F32, F32) | (F64, F64) => return x,
            (F16, F32) => (Opcode::v_cvt_f32_f16, x),
            (F32, F16) => (Opcode::v_cvt_f16_f32, x),
            (F64, F32) => (Opcode::v_cvt_f32_f64, x),
            (_, F64) => (Opcode::v_cvt_f64_f32, self.change_format(from, F32, x)),
            (F64, F16) => (Opcode::v_cvt_f16_f32, self.round_to_odd(x)),
        };
        self.valu(opcode, to.ty(), &[x])
    }

    /// Computes on halves in `f32`.
    pub(crate) fn in_f32(
        &mut self,
        operands: &[Value],
        f: impl FnOnce(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let operands: Parts = operands.iter().map(|&x| self.change_format(F16, F32, x)).collect();
        let result = f(self, &operands);
        self.change_format(F32, F16, result)
    }

    /// `f64` to `f32`, keeping in the last bit whether anything was lost, so that a second rounding
    /// gives what one would have.
    fn round_to_odd(&mut self, x: Value) -> Value {
        let nearest = self.change_format(F64, F32, x);
        let back = self.change_format(F32, F64, nearest);
        let back = self.fabs(F64, back);
        let x = self.fabs(F64, x);
        let grew = self.fcmp(FloatPredicate::Ogt, F64, back, x);
        let inexact = self.fcmp(FloatPredicate::One, F64, back, x);
        let grew = self.number(grew);
        let inexact = self.number(inexact);
        let truncated = self.sub(nearest, grew);
        self.or(truncated, inexact)
    }

    pub(crate) fn round_to_brain(&mut self, x: Value) -> Value {
        if self.target.forms(Opcode::v_cvt_pk_bf16_f32).is_some() {
            let zero = self.dword(0);
            return self.valu(Opcode::v_cvt_pk_bf16_f32, Ty::B32, &[x, zero]);
        }
        let kept = self.lshr(x, 16);
        let odd = self.and(kept, 1);
        let biased = self.add(x, odd);
        let rounded = self.add(biased, 0x7fff);
        let quiet = self.or(x, 0x40_0000);
        let is_nan = self.fcmp(FloatPredicate::Uno, F32, x, x);
        let chosen = self.select(is_nan, quiet, rounded);
        self.lshr(chosen, 16)
    }

    fn dword_to_float(&mut self, format: Format, x: Value, signed: bool) -> Value {
        let opcode = match (format, signed) {
            (F64, true) => Opcode::v_cvt_f64_i32,
            (F64, false) => Opcode::v_cvt_f64_u32,
            (_, true) => Opcode::v_cvt_f32_i32,
            (_, false) => Opcode::v_cvt_f32_u32,
        };
        self.valu(opcode, format.ty(), &[x])
    }

    /// Both halves convert exactly, so only their sum is rounded.
    fn pair_to_double(&mut self, low: Value, high: Value, signed: bool) -> Value {
        let low = self.dword_to_float(F64, low, false);
        let high = self.dword_to_float(F64, high, signed);
        let up = self.dword(32);
        let high = self.ldexp(F64, high, up);
        self.fadd(F64, high, low)
    }

    pub(crate) fn integer_to_float(
        &mut self,
        limbs: &[Value],
        bits: u32,
        signed: bool,
        to: Float,
    ) -> Parts {
        if to == Float::Native(F16)
            && let Some(half) = self.short_to_half(limbs, bits, signed)
        {
            return self.float_result(to, half);
        }
        // An integer that `f32` must round is beyond the range of `f16` anyway.
        let format = if to.format() == F64 { F64 } else { F32 };
        let limbs = self.extend(limbs, bits, signed);
        let result = match limbs[..] {
            [only] if to != Float::Brain || bits <= 24 => self.dword_to_float(format, only, signed),
            [low, high] if format == F64 => self.pair_to_double(low, high, signed),
            _ => self.wide_to_float(&limbs, signed, format, to == Float::Brain),
        };
        let result = self.change_format(format, to.format(), result);
        self.float_result(to, result)
    }

    /// One instruction does it, if the integer has no more than 16 bits.
    fn short_to_half(&mut self, limbs: &[Value], bits: u32, signed: bool) -> Option<Value> {
        let &[mut x] = limbs else { return None };
        if bits != 16 {
            x = self.extend(limbs, bits, signed)[0];
            let known = self.known(x);
            let fits = if signed { known.fits_signed(16) } else { known.fits_unsigned(16) };
            if !fits {
                return None;
            }
        }
        let opcode = if signed { Opcode::v_cvt_f16_i16 } else { Opcode::v_cvt_f16_u16 };
        Some(self.valu(opcode, Ty::B32, &[x]))
    }

    /// Converts the top bits, with the lowest of them set if any bit below is.
    fn wide_to_float(
        &mut self,
        limbs: &[Value],
        signed: bool,
        format: Format,
        must_be_exact: bool,
    ) -> Value {
        let width = 32 * limbs.len() as u32;
        let sign = if signed { self.sign_mask(limbs) } else { self.dword(0) };
        let magnitude = self.negate_where(sign, limbs);
        let zeros = self.count_zeros(IntOp::LeadingZeros, width, &magnitude);
        let zeros = self.umin(zeros, width - 1);
        let normal = self.shift_limbs(IntOp::Shl, &magnitude, zeros);
        let (rest, top) = normal.split_at(limbs.len() - usize::from(format.ty().dwords()));
        let dropped = if must_be_exact { 0xffff } else { 0 };
        let mut lost = self.and(top[0], dropped);
        for &limb in rest {
            lost = self.or(lost, limb);
        }
        let inexact = self.compare(IntPredicate::Ne, lost, 0);
        let kept = self.and(top[0], !dropped);
        let sticky = self.select_constant(inexact, dropped + 1, 0);
        let low = self.or(kept, sticky);
        let mantissa = if format == F64 {
            self.pair_to_double(low, top[1], false)
        } else {
            self.dword_to_float(F32, low, false)
        };
        let scale = self.dword(32 * rest.len() as u32);
        let exponent = self.sub(scale, zeros);
        let result = self.ldexp(format, mantissa, exponent);
        if !signed {
            return result;
        }
        let signs = self.pack(&[sign, sign][..top.len()]);
        self.copy_sign(format, result, signs)
    }

    /// The operand in the format that conversions to integers start from.
    fn at_least_f32(&mut self, from: Float, parts: &[Value]) -> (Format, Value) {
        let format = if from.format() == F64 { F64 } else { F32 };
        let x = self.float_operand(from, parts);
        (format, self.change_format(from.format(), format, x))
    }

    pub(crate) fn float_to_integer(
        &mut self,
        from: Float,
        parts: &[Value],
        bits: u32,
        signed: bool,
    ) -> Parts {
        let (format, x) = self.at_least_f32(from, parts);
        let to_dword = |this: &mut Self, x, signed| {
            let opcode = match (format, signed) {
                (F64, true) => Opcode::v_cvt_i32_f64,
                (F64, false) => Opcode::v_cvt_u32_f64,
                (_, true) => Opcode::v_cvt_i32_f32,
                (_, false) => Opcode::v_cvt_u32_f32,
            };
            this.valu(opcode, Ty::B32, &[x])
        };
        if bits <= 32 {
            return Parts::from_slice(&[to_dword(self, x, signed)]);
        }
        // Peel limbs off the top. Taking away a number's own leading bits is exact.
        let mut rest = self.fabs(format, x);
        let mut limbs = Parts::new();
        for position in (1..bits.div_ceil(32)).rev() {
            let up = self.dword(32 * position);
            let down = self.dword((32 * position).wrapping_neg());
            let scaled = self.ldexp(format, rest, down);
            let limb = self.ftrunc(format, scaled);
            let taken = self.ldexp(format, limb, up);
            rest = self.fsub(format, rest, taken);
            limbs.push(to_dword(self, limb, false));
        }
        limbs.push(to_dword(self, rest, false));
        limbs.reverse();
        let bits_of_x = self.dwords(x);
        let sign = if signed { self.sign_mask(&bits_of_x) } else { self.dword(0) };
        self.negate_where(sign, &limbs)
    }

    pub(crate) fn saturate_to_integer(
        &mut self,
        from: Float,
        parts: &[Value],
        bits: u32,
        signed: bool,
    ) -> Parts {
        let mut result = self.float_to_integer(from, parts, bits, signed);
        let (format, x) = self.at_least_f32(from, parts);
        let count = result.len();
        let magnitude_bits = bits - u32::from(signed);
        let limit = 2f64.powi(magnitude_bits as i32);
        let edges = [
            (FloatPredicate::Oge, limit, self.limbs_where(count, |bit| bit < magnitude_bits)),
            (
                FloatPredicate::Ole,
                if signed { -limit } else { 0.0 },
                self.limbs_where(count, |bit| signed && bit >= magnitude_bits),
            ),
            (FloatPredicate::Uno, 0.0, self.small(0, count)),
        ];
        for (predicate, bound, value) in edges {
            let beyond = self.fcmp_constant(predicate, format, x, bound);
            result = self.select_limbs(beyond, &value, &result);
        }
        result
    }
}

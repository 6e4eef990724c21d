//! Floating-point division, remainder and square root, correctly rounded unless the IR allows less.

use rewave_ir::FloatPredicate;
use rewave_isa::{Opcode, kernel::Denormals};

use super::{Precision, by_format};
use crate::lir::{
    Builder,
    Format::{self, F16, F32, F64},
    Op, Ty, Value,
};

/// `hwreg(HW_REG_MODE, 4, 2)`: the two bits that say what becomes of `f32` denormals.
const F32_DENORMAL_MODE: u32 = 1 | 4 << 6 | 1 << 11;
/// The classes whose square root is the number itself: both zeros and positive infinity.
const OWN_ROOT: u32 = 0x260;

impl Builder {
    pub(crate) fn fdiv(
        &mut self,
        format: Format,
        a: Value,
        b: Value,
        precision: Precision,
    ) -> Value {
        let is_reciprocal = a == self.float(format, 1.0);
        let flushes = format == F32 && !precision.keeps_f32_denormals();
        if format != F64 && precision.approximate
            || flushes && is_reciprocal && precision.ulps >= 1.0
        {
            let reciprocal = self.rcp(format, b);
            return if is_reciprocal { reciprocal } else { self.fmul(format, a, reciprocal) };
        }
        match format {
            F16 => self.divide_halves(a, b),
            F32 if precision.ulps >= 2.5 => {
                // `v_rcp_f32` knows no denormals, so only the mantissas are divided.
                let divisor = self.mantissa(F32, b);
                let dividend = self.mantissa(F32, a);
                let reciprocal = self.rcp(F32, divisor);
                let quotient = self.fmul(F32, dividend, reciprocal);
                let up = self.exponent(F32, a);
                let down = self.exponent(F32, b);
                let exponent = self.sub(up, down);
                self.ldexp(F32, quotient, exponent)
            }
            _ => self.divide_exactly(format, a, b, precision),
        }
    }

    /// Divides in `f32`, whose correctly rounded quotient has enough bits to round again.
    fn divide_halves(&mut self, a: Value, b: Value) -> Value {
        let x = self.change_format(F16, F32, a);
        let y = self.change_format(F16, F32, b);
        let reciprocal = self.rcp(F32, y);
        let mut quotient = self.fmul(F32, x, reciprocal);
        for _ in 0..2 {
            let residue = self.fnma(F32, y, quotient, x);
            quotient = self.fma(F32, residue, reciprocal, quotient);
        }
        let quotient = self.change_format(F32, F16, quotient);
        self.valu(Opcode::v_div_fixup_f16, Ty::B32, &[quotient, b, a])
    }

    /// Newton's method between the hardware's own scaling and fix-up steps.
    fn divide_exactly(
        &mut self,
        format: Format,
        a: Value,
        b: Value,
        precision: Precision,
    ) -> Value {
        let ty = format.ty();
        let [scale, scaled_fma, fix_up] = match format {
            F64 => [Opcode::v_div_scale_f64, Opcode::v_div_fmas_f64, Opcode::v_div_fixup_f64],
            _ => [Opcode::v_div_scale_f32, Opcode::v_div_fmas_f32, Opcode::v_div_fixup_f32],
        };
        let divisor = self.emit_results(Op::Valu(scale), &[ty, Ty::Bool], &[b, b, a])[0];
        let mut reciprocal = self.rcp(format, divisor);
        let scaled = self.emit_results(Op::Valu(scale), &[ty, Ty::Bool], &[a, b, a]);
        let dividend = scaled[0];
        let one = self.float(format, 1.0);

        // The residues can be denormal even where the operands are not.
        let earlier_mode = if format == F32 { self.keep_f32_denormals(precision) } else { None };
        for _ in 0..ty.dwords() {
            let error = self.fnma(format, divisor, reciprocal, one);
            reciprocal = self.fma(format, error, reciprocal, reciprocal);
        }
        let mut quotient = self.fmul(format, dividend, reciprocal);
        let mut residue = self.fnma(format, divisor, quotient, dividend);
        if format == F32 {
            quotient = self.fma(format, residue, reciprocal, quotient);
            residue = self.fnma(format, divisor, quotient, dividend);
        }
        if let Some(mode) = earlier_mode {
            self.set_hardware_register(F32_DENORMAL_MODE, mode);
        }
        let quotient = self.valu(scaled_fma, ty, &[residue, reciprocal, quotient, scaled[1]]);
        self.valu(fix_up, ty, &[quotient, b, a])
    }

    /// Gives the mode to go back to, unless it is known to be this one.
    fn keep_f32_denormals(&mut self, precision: Precision) -> Option<Value> {
        let earlier = match precision.mode.f32_denormals {
            _ if precision.inherits_f32_denormals => self.hardware_register(F32_DENORMAL_MODE),
            Denormals::KEEP => return None,
            flushing => self.dword(flushing.bits()),
        };
        let keeping = self.dword(Denormals::KEEP.bits());
        self.set_hardware_register(F32_DENORMAL_MODE, keeping);
        Some(earlier)
    }

    /// Subtracts the largest power-of-two multiple of `b` until none fits. Every step is exact.
    pub(crate) fn frem(&mut self, format: Format, a: Value, b: Value) -> Value {
        use FloatPredicate::*;
        if format == F16 {
            return self.in_f32(&[a, b], |this, x| this.frem(F32, x[0], x[1]));
        }
        let x = self.fabs(format, a);
        let y = self.fabs(format, b);
        let finite = self.fcmp_constant(Olt, format, x, f64::INFINITY);
        let divides = self.fcmp_constant(Ogt, format, y, 0.0);
        let defined = self.and(finite, divides);
        let fits = self.fcmp(Oge, format, x, y);
        let reduces = self.and(defined, fits);
        let rest = self.when(reduces, &[x], |this| {
            let unit = this.exponent(format, y);
            this.repeat(&[x], |this, state| {
                let top = this.exponent(format, state[0]);
                let gap = this.sub(top, unit);
                let multiple = this.ldexp(format, y, gap);
                let too_large = this.fcmp(Ogt, format, multiple, state[0]);
                let step_down = this.number(too_large);
                let gap = this.sub(gap, step_down);
                let multiple = this.ldexp(format, y, gap);
                let rest = this.fsub(format, state[0], multiple);
                (this.fcmp(Oge, format, rest, y), [rest].into_iter().collect())
            })
        });
        let signed = self.copy_sign(format, rest[0], a);
        let nan = self.float(format, f64::NAN);
        self.select(defined, signed, nan)
    }

    pub(crate) fn sqrt(&mut self, format: Format, x: Value, precision: Precision) -> Value {
        let hardware = |this: &mut Self, x| {
            this.valu(by_format!(format, v_sqrt_f16 v_sqrt_f32 v_sqrt_f64), format.ty(), &[x])
        };
        let loose = format == F32 && precision.ulps >= 1.0;
        let keeps_denormals = precision.keeps_f32_denormals();
        if format == F16 || format == F32 && (precision.approximate || loose && !keeps_denormals) {
            return hardware(self, x);
        }
        // A tiny operand is scaled up by an even power of two, so that no residue underflows.
        let (threshold, power) = if format == F32 { (-96, 32) } else { (-767, 256) };
        let tiny = self.fcmp_constant(FloatPredicate::Olt, format, x, 2f64.powi(threshold));
        let up = self.select_constant(tiny, power, 0);
        let x = self.ldexp(format, x, up);
        let root = match format {
            _ if loose => hardware(self, x),
            // Its residues can be denormal.
            F32 if keeps_denormals && !precision.inherits_f32_denormals => {
                let estimate = hardware(self, x);
                self.nearest_root(x, estimate)
            }
            _ => self.root_by_newton(format, x),
        };
        let down = self.select_constant(tiny, (power / 2).wrapping_neg(), 0);
        let root = self.ldexp(format, root, down);
        if loose {
            return root;
        }
        let classes = self.dword(OWN_ROOT);
        let is_own_root = self.is_class(format, x, classes);
        self.select(is_own_root, x, root)
    }

    /// Chooses among an estimate that is within one unit of the last place, and its neighbours.
    fn nearest_root(&mut self, x: Value, estimate: Value) -> Value {
        let mut root = estimate;
        for (step, predicate) in [(u32::MAX, FloatPredicate::Ole), (1, FloatPredicate::Ogt)] {
            let neighbour = self.add(estimate, step);
            let residue = self.fnma(F32, neighbour, estimate, x);
            let nearer = self.fcmp_constant(predicate, F32, residue, 0.0);
            root = self.select(nearer, neighbour, root);
        }
        root
    }

    /// Goldschmidt's iteration on the root and half its reciprocal.
    fn root_by_newton(&mut self, format: Format, x: Value) -> Value {
        let estimate =
            self.valu(by_format!(format, v_rsq_f16 v_rsq_f32 v_rsq_f64), format.ty(), &[x]);
        let one_half = self.float(format, 0.5);
        let root = self.fmul(format, x, estimate);
        let half_reciprocal = self.fmul(format, estimate, one_half);
        let error = self.fnma(format, half_reciprocal, root, one_half);
        let mut root = self.fma(format, root, error, root);
        let half_reciprocal = self.fma(format, half_reciprocal, error, half_reciprocal);
        for _ in 0..format.ty().dwords() {
            let residue = self.fnma(format, root, root, x);
            root = self.fma(format, residue, half_reciprocal, root);
        }
        root
    }
}

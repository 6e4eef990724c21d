//! Floating-point operations that the hardware has, or nearly has.

use rewave_ir::{FloatPredicate, Type};
use rewave_isa::{Opcode, kernel::FloatMode, target::Features};

use crate::{
    lir::{Builder, Format, Op, Ty, Value},
    lower::Parts,
};

/// Picks among the `f16`, `f32` and `f64` forms of an opcode.
macro_rules! by_format {
    ($format:expr, $f16:ident $f32:ident $f64:ident) => {
        [Opcode::$f16, Opcode::$f32, Opcode::$f64][$format as usize]
    };
}
pub(crate) use by_format;

/// How many choices and moves between lanes a value is followed through, to see that it is quiet.
const QUIET_DEPTH: u32 = 3;

/// A floating-point type of the IR.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Float {
    Native(Format),
    Brain,
}

impl Float {
    pub(crate) fn of(ty: Type) -> Float {
        match ty {
            Type::HALF => Float::Native(Format::F16),
            Type::BFLOAT => Float::Brain,
            Type::DOUBLE => Float::Native(Format::F64),
            _ => Float::Native(Format::F32),
        }
    }

    /// The format that it is computed in.
    pub(crate) fn format(self) -> Format {
        if let Float::Native(format) = self { format } else { Format::F32 }
    }

    /// The format with its size.
    pub(crate) fn storage(self) -> Format {
        if let Float::Native(format) = self { format } else { Format::F16 }
    }
}

/// How exact a result must be, and the mode that it is computed in.
#[derive(Clone, Copy)]
pub(crate) struct Precision {
    pub(crate) approximate: bool,
    pub(crate) ulps: f32,
    pub(crate) mode: FloatMode,
    pub(crate) inherits_f32_denormals: bool,
}

impl Precision {
    pub(crate) fn keeps_f32_denormals(self) -> bool {
        self.mode.f32_denormals.bits() != 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extremum {
    Min,
    Max,
}

impl Builder {
    pub(crate) fn float_operand(&mut self, float: Float, parts: &[Value]) -> Value {
        if float == Float::Brain { self.shl(parts[0], 16) } else { self.pack(parts) }
    }

    pub(crate) fn float_result(&mut self, float: Float, value: Value) -> Parts {
        let value = if float == Float::Brain { self.round_to_brain(value) } else { value };
        self.limbs(value)
    }

    pub(crate) fn float(&mut self, format: Format, number: f64) -> Value {
        let bits = match format {
            Format::F16 => half::f16::from_f64(number).to_bits().into(),
            Format::F32 => (number as f32).to_bits().into(),
            Format::F64 => number.to_bits(),
        };
        self.constant(bits, format.ty())
    }

    pub(crate) fn fadd(&mut self, format: Format, a: Value, b: Value) -> Value {
        self.valu(by_format!(format, v_add_f16 v_add_f32 v_add_f64), format.ty(), &[a, b])
    }

    pub(crate) fn fsub(&mut self, format: Format, a: Value, b: Value) -> Value {
        if format == Format::F64 || self.as_constant(b).is_some() {
            let b = self.fneg(format, b);
            return self.fadd(format, a, b);
        }
        self.valu(
            if format == Format::F16 { Opcode::v_sub_f16 } else { Opcode::v_sub_f32 },
            Ty::B32,
            &[a, b],
        )
    }

    pub(crate) fn fmul(&mut self, format: Format, a: Value, b: Value) -> Value {
        self.valu(by_format!(format, v_mul_f16 v_mul_f32 v_mul_f64), format.ty(), &[a, b])
    }

    pub(crate) fn fma(&mut self, format: Format, a: Value, b: Value, c: Value) -> Value {
        self.valu(by_format!(format, v_fma_f16 v_fma_f32 v_fma_f64), format.ty(), &[a, b, c])
    }

    /// `c - a * b`, rounded once.
    pub(crate) fn fnma(&mut self, format: Format, a: Value, b: Value, c: Value) -> Value {
        let a = self.fneg(format, a);
        self.fma(format, a, b, c)
    }

    pub(crate) fn rcp(&mut self, format: Format, x: Value) -> Value {
        self.valu(by_format!(format, v_rcp_f16 v_rcp_f32 v_rcp_f64), format.ty(), &[x])
    }

    pub(crate) fn ftrunc(&mut self, format: Format, x: Value) -> Value {
        self.valu(by_format!(format, v_trunc_f16 v_trunc_f32 v_trunc_f64), format.ty(), &[x])
    }

    pub(crate) fn floor(&mut self, format: Format, x: Value) -> Value {
        self.valu(by_format!(format, v_floor_f16 v_floor_f32 v_floor_f64), format.ty(), &[x])
    }

    pub(crate) fn round_to_even(&mut self, format: Format, x: Value) -> Value {
        self.valu(by_format!(format, v_rndne_f16 v_rndne_f32 v_rndne_f64), format.ty(), &[x])
    }

    /// Rounds to an integer, with ties away from zero.
    pub(crate) fn round(&mut self, format: Format, x: Value) -> Value {
        let whole = self.ftrunc(format, x);
        let fraction = self.fsub(format, x, whole);
        let fraction = self.fabs(format, fraction);
        let half = self.float(format, 0.5);
        let away = self.fcmp(FloatPredicate::Oge, format, fraction, half);
        let one = self.float(format, 1.0);
        let zero = self.float(format, 0.0);
        let step = self.select(away, one, zero);
        let step = self.copy_sign(format, step, x);
        self.fadd(format, whole, step)
    }

    pub(crate) fn ldexp(&mut self, format: Format, x: Value, mut exponent: Value) -> Value {
        if format == Format::F16 {
            exponent = self.smin(exponent, 64);
            exponent = self.smax(exponent, -64i32 as u32);
        }
        self.valu(
            by_format!(format, v_ldexp_f16 v_ldexp_f32 v_ldexp_f64),
            format.ty(),
            &[x, exponent],
        )
    }

    pub(crate) fn mantissa(&mut self, format: Format, x: Value) -> Value {
        self.valu(
            by_format!(format, v_frexp_mant_f16 v_frexp_mant_f32 v_frexp_mant_f64),
            format.ty(),
            &[x],
        )
    }

    pub(crate) fn exponent(&mut self, format: Format, x: Value) -> Value {
        let opcode =
            by_format!(format, v_frexp_exp_i16_f16 v_frexp_exp_i32_f32 v_frexp_exp_i32_f64);
        let exponent = self.valu(opcode, Ty::B32, &[x]);
        if format == Format::F16 { self.sign_extend(exponent, 16) } else { exponent }
    }

    pub(crate) fn fneg(&mut self, format: Format, x: Value) -> Value {
        match self.op(x) {
            Op::Const(bits) => self.constant(bits ^ format.sign_bit(), format.ty()),
            Op::FNeg(inner) if inner == format => self.arg(x, 0),
            _ => self.emit(Op::FNeg(format), format.ty(), &[x]),
        }
    }

    pub(crate) fn fabs(&mut self, format: Format, x: Value) -> Value {
        match self.op(x) {
            Op::Const(bits) => self.constant(bits & !format.sign_bit(), format.ty()),
            _ => self.emit(Op::FAbs(format), format.ty(), &[x]),
        }
    }

    pub(crate) fn copy_sign(&mut self, format: Format, magnitude: Value, sign: Value) -> Value {
        let mut limbs = self.dwords(magnitude);
        let signs = self.dwords(sign);
        let top = limbs.len() - 1;
        let mask = self.dword(((format.sign_bit() - 1) >> (32 * top)) as u32);
        limbs[top] = self.valu(Opcode::v_bfi_b32, Ty::B32, &[mask, limbs[top], signs[top]]);
        self.pack(&limbs)
    }

    /// For operands that are no NaNs.
    pub(crate) fn raw_extremum(
        &mut self,
        which: Extremum,
        format: Format,
        a: Value,
        b: Value,
    ) -> Value {
        let opcode = match which {
            Extremum::Min => by_format!(format, v_min_f16 v_min_f32 v_min_f64),
            Extremum::Max => by_format!(format, v_max_f16 v_max_f32 v_max_f64),
        };
        self.valu(opcode, format.ty(), &[a, b])
    }

    pub(crate) fn canonicalize(&mut self, format: Format, x: Value) -> Value {
        self.raw_extremum(Extremum::Max, format, x, x)
    }

    /// The smaller or larger operand, or the number if one is a NaN. Older hardware does that
    /// only for a quiet NaN.
    pub(crate) fn extremum_number(
        &mut self,
        which: Extremum,
        format: Format,
        a: Value,
        b: Value,
    ) -> Value {
        let takes_any = self.target.has(Features::FIXED_NAN_MODE);
        let [a, b] = [a, b].map(|x| {
            let is_safe = takes_any || self.is_quiet(format, x, QUIET_DEPTH);
            if is_safe { x } else { self.canonicalize(format, x) }
        });
        self.raw_extremum(which, format, a, b)
    }

    /// The smaller or larger operand, or a NaN if either is one.
    pub(crate) fn extremum(
        &mut self,
        which: Extremum,
        format: Format,
        a: Value,
        b: Value,
    ) -> Value {
        let [of_two, of_three] = match which {
            Extremum::Min => [
                by_format!(format, v_minimum_f16 v_minimum_f32 v_minimum_f64),
                Opcode::v_minimum3_f32,
            ],
            Extremum::Max => [
                by_format!(format, v_maximum_f16 v_maximum_f32 v_maximum_f64),
                Opcode::v_maximum3_f32,
            ],
        };
        if self.target.forms(of_two).is_some() {
            return self.valu(of_two, format.ty(), &[a, b]);
        }
        if format == Format::F32 && self.target.forms(of_three).is_some() {
            return self.valu(of_three, Ty::B32, &[a, b, b]);
        }
        let result = self.raw_extremum(which, format, a, b);
        let nan = self.float(format, f64::NAN);
        let unordered = self.fcmp(FloatPredicate::Uno, format, a, b);
        self.select(unordered, nan, result)
    }

    /// Whether it is certainly not a signalling NaN.
    fn is_quiet(&self, format: Format, x: Value, depth: u32) -> bool {
        use Opcode::*;
        let args = &self.function.nodes[x].args;
        let are_quiet = |sources: &[Value]| {
            let is_quiet =
                |&it: &Value| self.op(it) == Op::Undef || self.is_quiet(format, it, depth - 1);
            depth > 0 && sources.iter().all(is_quiet)
        };
        match (self.op(x), format) {
            (Op::Const(bits), Format::F16) => !half::f16::from_bits(bits as u16).is_nan(),
            (Op::Const(bits), Format::F32) => !f32::from_bits(bits as u32).is_nan(),
            (Op::Const(bits), Format::F64) => !f64::from_bits(bits).is_nan(),
            (Op::Valu(opcode), Format::F16) => matches!(
                opcode,
                v_add_f16 | v_sub_f16 | v_mul_f16 | v_fma_f16 | v_min_f16 | v_max_f16
            ),
            (Op::Valu(opcode), Format::F32) => matches!(
                opcode,
                v_add_f32
                    | v_sub_f32
                    | v_mul_f32
                    | v_fma_f32
                    | v_min_f32
                    | v_max_f32
                    | v_div_fixup_f32
                    | v_cvt_f32_i32
                    | v_cvt_f32_u32
                    | v_cvt_f32_f16
                    | v_ldexp_f32
                    | v_exp_f32
                    | v_log_f32
                    | v_rcp_f32
                    | v_sqrt_f32
                    | v_floor_f32
            ),
            // A lane with no source gets zero, or what it had.
            (Op::MoveDpp(_), _) => are_quiet(args),
            (Op::Permute(..), _) => are_quiet(&args[args.len() - 1..]),
            (Op::Select, _) => are_quiet(&args[1..]),
            (Op::Extract(_), Format::F32) => matches!(self.op(self.arg(x, 0)), Op::Packed(..)),
            (Op::FNeg(inner) | Op::FAbs(inner), _) if inner == format => are_quiet(args),
            (Op::Valu(opcode), Format::F64) => {
                matches!(opcode, v_add_f64 | v_mul_f64 | v_fma_f64 | v_min_f64 | v_max_f64)
            }
            _ => false,
        }
    }

    /// Whether it is in one of the classes of `llvm.is.fpclass`, whose mask is the hardware's.
    pub(crate) fn is_class(&mut self, format: Format, x: Value, mask: Value) -> Value {
        self.valu(
            by_format!(format, v_cmp_class_f16 v_cmp_class_f32 v_cmp_class_f64),
            Ty::Bool,
            &[x, mask],
        )
    }

    pub(crate) fn fcmp(
        &mut self,
        predicate: FloatPredicate,
        format: Format,
        a: Value,
        b: Value,
    ) -> Value {
        use FloatPredicate::*;
        let opcode = match predicate {
            False | True => return self.boolean(predicate == True),
            Oeq => by_format!(format, v_cmp_eq_f16 v_cmp_eq_f32 v_cmp_eq_f64),
            Ogt => by_format!(format, v_cmp_gt_f16 v_cmp_gt_f32 v_cmp_gt_f64),
            Oge => by_format!(format, v_cmp_ge_f16 v_cmp_ge_f32 v_cmp_ge_f64),
            Olt => by_format!(format, v_cmp_lt_f16 v_cmp_lt_f32 v_cmp_lt_f64),
            Ole => by_format!(format, v_cmp_le_f16 v_cmp_le_f32 v_cmp_le_f64),
            One => by_format!(format, v_cmp_lg_f16 v_cmp_lg_f32 v_cmp_lg_f64),
            Ord => by_format!(format, v_cmp_o_f16 v_cmp_o_f32 v_cmp_o_f64),
            Uno => by_format!(format, v_cmp_u_f16 v_cmp_u_f32 v_cmp_u_f64),
            Ueq => by_format!(format, v_cmp_nlg_f16 v_cmp_nlg_f32 v_cmp_nlg_f64),
            Ugt => by_format!(format, v_cmp_nle_f16 v_cmp_nle_f32 v_cmp_nle_f64),
            Uge => by_format!(format, v_cmp_nlt_f16 v_cmp_nlt_f32 v_cmp_nlt_f64),
            Ult => by_format!(format, v_cmp_nge_f16 v_cmp_nge_f32 v_cmp_nge_f64),
            Ule => by_format!(format, v_cmp_ngt_f16 v_cmp_ngt_f32 v_cmp_ngt_f64),
            Une => by_format!(format, v_cmp_neq_f16 v_cmp_neq_f32 v_cmp_neq_f64),
        };
        self.valu(opcode, Ty::Bool, &[a, b])
    }

    pub(crate) fn fcmp_constant(
        &mut self,
        predicate: FloatPredicate,
        format: Format,
        x: Value,
        number: f64,
    ) -> Value {
        let number = self.float(format, number);
        self.fcmp(predicate, format, x, number)
    }
}

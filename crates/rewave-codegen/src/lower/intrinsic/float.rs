//! LLVM's generic intrinsics on floats.

use rewave_ir::{
    Flags, FloatPredicate,
    Generic::{self, *},
    Type,
};
use rewave_isa::Opcode;

use super::{Lowered, Site};
use crate::{
    lir::{Builder, Format, Value},
    lower::{
        Lowerer,
        arithmetic::{Arithmetic, Base, Extremum, by_format},
        shape::one,
    },
};

type Binary = fn(&mut Builder, Format, Value, Value) -> Value;

/// `minnum` and its relatives.
pub(super) fn extremum(op: Generic) -> Option<Binary> {
    Some(match op {
        MinNum | MinimumNum => |b, format, x, y| b.extremum_number(Extremum::Min, format, x, y),
        MaxNum | MaximumNum => |b, format, x, y| b.extremum_number(Extremum::Max, format, x, y),
        Minimum => |b, format, x, y| b.extremum(Extremum::Min, format, x, y),
        Maximum => |b, format, x, y| b.extremum(Extremum::Max, format, x, y),
        _ => return None,
    })
}

fn unary(op: Generic) -> Option<fn(&mut Builder, Format, Value) -> Value> {
    Some(match op {
        Floor => Builder::floor,
        Ceil => |b, format, x| {
            b.valu(by_format!(format, v_ceil_f16 v_ceil_f32 v_ceil_f64), format.ty(), &[x])
        },
        Trunc => Builder::ftrunc,
        Rint | NearbyInt | RoundEven => Builder::round_to_even,
        Round => Builder::round,
        Canonicalize => Builder::canonicalize,
        _ => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn float_intrinsic(&mut self, site: &Site, op: Generic) -> Lowered {
        let Site { ty, args, call, .. } = *site;
        let Some(&x) =
            args.first().filter(|&&x| self.types.is_float(self.types.scalar(self.source.ty(x))))
        else {
            return Ok(None);
        };
        if let Some(parts) = self.extremum_of_pairs(op, args, call.flags)? {
            return Ok(Some(parts));
        }
        let float = self.float_type(x);
        let precision = self.precision(call.flags, call.accuracy);
        let format = float.format();
        let result_bits = self.types.bits(self.types.scalar(ty)) as u32;
        let parts = match op {
            FMulAdd | Fma => self.arithmetic(Arithmetic::Fma, &site.exactly::<3>()?, None),
            MinNum | MaxNum | Minimum | Maximum if call.flags.contains(Flags::NNAN) => {
                let which =
                    if matches!(op, MinNum | Minimum) { Extremum::Min } else { Extremum::Max };
                self.map_floats(&site.exactly::<2>()?, |b, format, x| {
                    b.raw_extremum(which, format, x[0], x[1])
                })
            }
            FAbs => self.map_float_bits(&[x], |b, format, x| b.fabs(format, x[0])),
            CopySign => self.map_float_bits(&site.exactly::<2>()?, |b, format, x| {
                b.copy_sign(format, x[0], x[1])
            }),
            Sqrt => self.map_floats(&[x], |b, format, x| b.sqrt(format, x[0], precision)),
            _ if let Some(f) = extremum(op) => {
                self.map_floats(&site.exactly::<2>()?, |b, format, x| f(b, format, x[0], x[1]))
            }
            _ if let Some(f) = unary(op) => {
                self.map_floats(&[x], |b, format, x| f(b, format, x[0]))
            }
            Ldexp | Powi => {
                let [_, n] = site.exactly()?;
                let bits = self.scalar_bits(n);
                self.map_numbers(ty, &[x, n], |b, operands| {
                    let x = b.float_operand(float, operands[0]);
                    let n = b.saturate_to_dword(operands[1], bits);
                    let result = if op == Powi {
                        b.integer_power(format, x, n, precision)
                    } else {
                        b.ldexp(format, x, n)
                    };
                    b.float_result(float, result)
                })
            }
            Frexp => {
                let width = self
                    .types
                    .member(ty, 1)
                    .map_or(32, |(second, _)| self.types.bits(self.types.scalar(second)));
                self.map_to_pairs(&[x], |b, x| {
                    let x = b.float_operand(float, x[0]);
                    let mantissa = b.mantissa(format, x);
                    let exponent = b.exponent(format, x);
                    (b.float_result(float, mantissa), b.resize(&[exponent], 32, width as u32, true))
                })
            }
            Modf => self.map_to_pairs(&[x], |b, x| {
                let x = b.float_operand(float, x[0]);
                let whole = b.ftrunc(format, x);
                let rest = b.fsub(format, x, whole);
                let zero = b.float(format, 0.0);
                let is_whole = b.fcmp(FloatPredicate::Oeq, format, x, whole);
                let rest = b.select(is_whole, zero, rest);
                let rest = b.copy_sign(format, rest, x);
                (b.float_result(float, rest), b.float_result(float, whole))
            }),
            IsFpClass => {
                let mask = self.immediate(site, site.exactly::<2>()?[1])?;
                self.map(&[x], |b, x| {
                    let x = b.float_operand(float, x[0]);
                    let mask = b.dword(mask);
                    one(b.is_class(format, x, mask))
                })
            }
            LRound | LLRound | LRint | LLRint => self.map_numbers(ty, &[x], |b, x| {
                let x = b.float_operand(float, x[0]);
                let whole = if matches!(op, LRound | LLRound) {
                    b.round(format, x)
                } else {
                    b.round_to_even(format, x)
                };
                let whole = b.float_result(float, whole);
                b.float_to_integer(float, &whole, result_bits, true)
            }),
            FpToSiSat | FpToUiSat => self.map_numbers(ty, &[x], |b, x| {
                b.saturate_to_integer(float, x[0], result_bits, op == FpToSiSat)
            }),
            _ => return self.transcendental(site, op, format),
        };
        parts.map(Some)
    }

    fn transcendental(&mut self, site: &Site, op: Generic, format: Format) -> Lowered {
        let Site { args, call, .. } = *site;
        let precision = self.precision(call.flags, call.accuracy);
        let base = match op {
            Exp | Log | Sin | Cos | SinCos | Pow => Base::E,
            Exp2 | Log2 => Base::Two,
            Exp10 | Log10 => Base::Ten,
            _ => return Ok(None),
        };
        // The hardware has nothing for doubles to build on; device libraries have their own.
        if format == Format::F64 {
            return site.unsupported_type(self.types, Type::DOUBLE);
        }
        let float = self.float_type(args[0]);
        let parts =
            match op {
                Sin => self
                    .map_floats(args, |b, format, x| b.sinusoid(Opcode::v_sin_f32, format, x[0])),
                Cos => self
                    .map_floats(args, |b, format, x| b.sinusoid(Opcode::v_cos_f32, format, x[0])),
                SinCos => self.map_to_pairs(args, |b, x| {
                    let x = b.float_operand(float, x[0]);
                    let [sine, cosine] = [Opcode::v_sin_f32, Opcode::v_cos_f32]
                        .map(|opcode| b.sinusoid(opcode, format, x));
                    (b.float_result(float, sine), b.float_result(float, cosine))
                }),
                Pow => self.map_floats(&site.exactly::<2>()?, |b, format, x| match format {
                    Format::F16 => b.in_f32(x, |b, x| b.power(x[0], x[1], precision)),
                    _ => b.power(x[0], x[1], precision),
                }),
                Exp | Exp2 | Exp10 => {
                    self.map_floats(args, |b, format, x| b.exp(base, format, x[0], precision))
                }
                _ => self.map_floats(args, |b, format, x| b.log(base, format, x[0], precision)),
            };
        parts.map(Some)
    }
}

impl Builder {
    /// A signed integer, clamped to what a dword holds.
    fn saturate_to_dword(&mut self, limbs: &[Value], bits: u32) -> Value {
        let mut limbs = self.extend(limbs, bits, true);
        if limbs.len() > 1 {
            let most = self.limbs_where(limbs.len(), |bit| bit < 31);
            let least = self.limbs_where(limbs.len(), |bit| bit >= 31);
            limbs = self.pick(rewave_ir::IntPredicate::Slt, bits, &limbs, &most);
            limbs = self.pick(rewave_ir::IntPredicate::Sgt, bits, &limbs, &least);
        }
        limbs[0]
    }
}

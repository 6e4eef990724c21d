//! `pow`, `powr`, `pown` and `rootn`.

use rewave_ir::{Flags, Type};
use rewave_isa::Opcode;

use super::{Lowered, Site};
use crate::{
    lir::{Builder, Format, Ty, Value},
    lower::{Lowerer, arithmetic::Precision, instruction::one},
};

/// Each multiplication adds half a unit of error, and the libraries allow 16.
const MOST_FACTORS: f64 = 12.0;

impl Builder {
    /// `exponent` is a small whole number, or plus or minus a half.
    fn constant_power(
        &mut self,
        format: Format,
        x: Value,
        exponent: f64,
        precision: Precision,
    ) -> Value {
        let (one, count) = (self.float(format, 1.0), exponent.abs() as u32);
        let power = if exponent.abs() == 0.5 {
            // The root of -0 is -0, and the power is +0.
            let root = self.sqrt(format, x, precision);
            self.fabs(format, root)
        } else if count == 0 {
            one
        } else {
            (0..count.ilog2()).rev().fold(x, |power, bit| {
                let square = self.fmul(format, power, power);
                if count >> bit & 1 == 1 { self.fmul(format, square, x) } else { square }
            })
        };
        if exponent < 0.0 { self.fdiv(format, one, power, precision) } else { power }
    }
}

impl Lowerer<'_> {
    pub(super) fn power_call(&mut self, site: &Site) -> Lowered {
        let ([x, y], flags) = (site.exactly()?, site.call.flags);
        let precision = self.precision(flags, site.call.accuracy);
        let is_relaxed = flags.contains(Flags::AFN | Flags::NNAN | Flags::NINF);
        let exponent = match site.name {
            "pown" => self.source.signed_int(y).map(|n| n as f64),
            "rootn" => self.source.signed_int(y).map(|n| (n as f64).recip()),
            _ => self.uniform_constant(y)?,
        };
        let is_powr = site.name == "powr";
        let may_expand = |&exponent: &f64| match exponent {
            // `pow` takes -inf to +inf, where a root gives NaN.
            0.5 | -0.5 => site.name != "pow" || flags.contains(Flags::NINF),
            // `powr` of a negative number is NaN.
            0.0 | 1.0 | 2.0 | -1.0 => !is_powr || flags.contains(Flags::NNAN),
            _ => is_relaxed && exponent.fract() == 0.0 && exponent.abs() <= MOST_FACTORS,
        };
        let parts = match exponent.filter(may_expand) {
            Some(exponent) => self.map_floats(&[x], |b, format, x| {
                let drops_sign = is_powr && exponent.fract() == 0.0;
                let x = if drops_sign { b.fabs(format, x[0]) } else { x[0] };
                b.constant_power(format, x, exponent, precision)
            }),
            None if !is_relaxed || self.types.scalar(site.ty) != Type::FLOAT => return Ok(None),
            None => match site.name {
                "pow" => self.map_floats(&[x, y], |b, _, x| b.power(x[0], x[1], precision)),
                "powr" => {
                    self.map_floats(&[x, y], |b, _, x| b.power_of_size(x[0], x[1], precision))
                }
                "pown" => self.map(&[x, y], |b, operands| {
                    let (x, n) = (operands[0][0], operands[1][0]);
                    let y = b.valu(Opcode::v_cvt_f32_i32, Ty::B32, &[n]);
                    let (size, if_odd) = (b.power_of_size(x, y, precision), b.shl(n, 31));
                    let sign = b.and(if_odd, x);
                    one(b.or(sign, size))
                }),
                _ => return Ok(None),
            },
        };
        parts.map(Some)
    }
}

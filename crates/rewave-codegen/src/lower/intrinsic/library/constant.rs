//! Library calls whose arguments are all constants.

use rewave_ir::{self as ir, Flags};

use super::{Lowered, Site};
use crate::{
    diagnostic::Result,
    lir::Format,
    lower::{Lowerer, Parts},
};

/// From `libm`, so that every host gives the same code.
fn evaluate(name: &str, x: f64, y: f64) -> Option<f64> {
    use libm::*;
    Some(match name {
        "sin" => sin(x),
        "cos" => cos(x),
        "tan" => tan(x),
        "asin" => asin(x),
        "acos" => acos(x),
        "atan" => atan(x),
        "sinh" => sinh(x),
        "cosh" => cosh(x),
        "tanh" => tanh(x),
        "asinh" => asinh(x),
        "acosh" => acosh(x),
        "atanh" => atanh(x),
        "exp" => exp(x),
        "exp2" => exp2(x),
        "exp10" => exp10(x),
        "expm1" => expm1(x),
        "log" => log(x),
        "log2" => log2(x),
        "log10" => log10(x),
        "log1p" => log1p(x),
        "erf" => erf(x),
        "erfc" => erfc(x),
        "tgamma" => tgamma(x),
        "sqrt" => sqrt(x),
        "rsqrt" => sqrt(x).recip(),
        "cbrt" => cbrt(x),
        "atan2" => atan2(x, y),
        "hypot" => hypot(x, y),
        "pow" => pow(x, y),
        "powr" if x > 0.0 => pow(x, y),
        _ => return None,
    })
}

impl Lowerer<'_> {
    /// The elements of a float or a vector of floats, if they are all constants.
    pub(super) fn float_constants(&mut self, value: ir::Value) -> Result<Option<Vec<f64>>> {
        let (format, parts) = (self.float_type(value).format(), self.parts(value)?);
        let number = |limbs: &[_]| {
            let limb = |index: usize| self.b.as_constant(limbs[index]);
            Some(match format {
                Format::F16 => half::f16::from_bits(limb(0)? as u16).into(),
                Format::F32 => f32::from_bits(limb(0)? as u32).into(),
                Format::F64 => f64::from_bits(limb(0)? | limb(1)? << 32),
            })
        };
        Ok(parts.chunks(format.ty().dwords().into()).map(number).collect())
    }

    /// The number that is in every element.
    pub(super) fn uniform_constant(&mut self, value: ir::Value) -> Result<Option<f64>> {
        let all = self.float_constants(value)?;
        Ok(all.and_then(|all| all.iter().all(|&each| each == all[0]).then_some(all[0])))
    }

    /// Without `fast`, only the arguments at which every library gives the same result.
    pub(super) fn constant_call(&mut self, site: &Site) -> Lowered {
        let &last = site.args.last().expect("the signature has been checked");
        if self.source.ty(last) != site.ty {
            return Ok(None);
        }
        let (Some(firsts), Some(lasts)) =
            (self.float_constants(site.args[0])?, self.float_constants(last)?)
        else {
            return Ok(None);
        };
        let format = self.float_type(last).format();
        let smallest = [2f64.powi(-14), f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE];
        // What becomes of a denormal depends on the mode.
        let is_plain =
            |it: f64| it == 0.0 || it.is_finite() && it.abs() >= smallest[format as usize];
        let is_small_whole = |it: f64| it.fract() == 0.0 && it.abs() <= 1024.0;
        let mut parts = Parts::new();
        for (x, y) in firsts.into_iter().zip(lasts) {
            let is_allowed = |&result: &f64| {
                let is_exact = [x, y, result].into_iter().all(is_small_whole)
                    && (x.abs() <= 4.0 || site.name.starts_with("log"));
                let is_special = site.args.len() == 1 && (x == 0.0 || x.abs() == 1.0);
                [x, y, result].into_iter().all(is_plain)
                    && (is_exact || is_special || site.call.flags.contains(Flags::FAST))
            };
            let Some(result) = evaluate(site.name, x, y).filter(is_allowed) else {
                return Ok(None);
            };
            let result = self.b.float(format, result);
            parts.extend(self.b.limbs(result));
        }
        Ok(Some(parts))
    }
}

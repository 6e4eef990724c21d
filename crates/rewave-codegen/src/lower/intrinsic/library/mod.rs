//! Calls of OpenCL's and ROCm's maths libraries that need not be calls. Each is replaced only where
//! the result is at least as exact as the library promises, or as the call's flags allow.

mod constant;
mod power;
mod substitute;

use rewave_ir::{self as ir, Flags, Generic, Type};
use rewave_isa::Opcode;
use smallvec::SmallVec;

pub(in crate::lower) use self::substitute::Sinusoids;
pub use self::substitute::substitutes;
use super::{Lowered, Site};
use crate::{
    lir::{Builder, Format::F32, Ty, Value},
    lower::{
        Lowerer,
        arithmetic::{Base, Precision},
    },
};

/// How `float`, `double` and the two half types are mangled.
const ELEMENTS: [&str; 4] = ["f", "d", "Dh", "DF16_"];

/// `pow` of `_Z3powff` and of `__ocml_pow_f32`.
fn library_name(symbol: &str) -> Option<&str> {
    if let Some(rest) = symbol.strip_prefix("__ocml_") {
        let (name, suffix) = rest.rsplit_once('_')?;
        return matches!(suffix, "f16" | "2f16" | "f32" | "f64").then_some(name);
    }
    let rest = symbol.strip_prefix("_Z")?;
    let (length, rest) = rest.split_at(rest.find(|it: char| !it.is_ascii_digit())?);
    let (name, parameters) = rest.split_at_checked(length.parse().ok()?)?;
    // A class that holds one float is passed as that float, but its functions are the user's own.
    let vector = parameters.strip_prefix("Dv").and_then(|rest| rest.split_once('_'));
    let element = vector.map_or(parameters, |(_, element)| element);
    ELEMENTS.iter().any(|code| element.starts_with(code)).then_some(name)
}

/// What follows the first parameter, which has the result's type.
#[derive(Clone, Copy)]
enum Rest {
    /// This many more of the same.
    Floats(usize),
    Integer,
    Pointer,
}

fn signature(name: &str) -> Rest {
    match name {
        "fma" | "mad" | "fmuladd" => Rest::Floats(2),
        "copysign" | "fmin" | "fmax" | "pow" | "powr" | "divide" | "atan2" | "hypot" => {
            Rest::Floats(1)
        }
        "ldexp" | "pown" | "rootn" => Rest::Integer,
        "sincos" => Rest::Pointer,
        _ => Rest::Floats(0),
    }
}

type Expansion = fn(&mut Builder, &[Value], Precision) -> Value;

/// The hardware's own forms, for `float`.
fn native(name: &str) -> Option<Expansion> {
    Some(match name {
        "sin" => |b, x, _| b.sinusoid(Opcode::v_sin_f32, F32, x[0]),
        "cos" => |b, x, _| b.sinusoid(Opcode::v_cos_f32, F32, x[0]),
        "tan" => |b, x, precision| {
            let [sin, cos] =
                [Opcode::v_sin_f32, Opcode::v_cos_f32].map(|it| b.sinusoid(it, F32, x[0]));
            b.fdiv(F32, sin, cos, precision)
        },
        "exp" => |b, x, precision| b.exp(Base::E, F32, x[0], precision),
        "exp2" => |b, x, precision| b.exp(Base::Two, F32, x[0], precision),
        "exp10" => |b, x, precision| b.exp(Base::Ten, F32, x[0], precision),
        "log" => |b, x, precision| b.log(Base::E, F32, x[0], precision),
        "log2" => |b, x, precision| b.log(Base::Two, F32, x[0], precision),
        "log10" => |b, x, precision| b.log(Base::Ten, F32, x[0], precision),
        "sqrt" => |b, x, precision| b.sqrt(F32, x[0], precision),
        "rsqrt" => |b, x, _| b.valu(Opcode::v_rsq_f32, Ty::B32, x),
        "recip" => |b, x, _| b.rcp(F32, x[0]),
        "divide" => |b, x, precision| b.fdiv(F32, x[0], x[1], precision),
        "powr" => |b, x, precision| b.power_of_size(x[0], x[1], precision),
        _ => return None,
    })
}

impl Lowerer<'_> {
    /// `None` if it has to be a call.
    pub(in crate::lower) fn library_call(
        &mut self,
        this: ir::Value,
        callee: ir::Value,
        call: &ir::Call,
    ) -> Lowered {
        let name = self.source.global_name(callee).and_then(|symbol| library_name(symbol));
        let Some(name) = name.filter(|name| self.may_replace(name, call)) else { return Ok(None) };
        let bare = name.strip_prefix("native_");
        let args: SmallVec<[_; 4]> = call.arguments.iter().map(|argument| argument.value).collect();
        let site =
            Site { this, name: bare.unwrap_or(name), ty: self.source.ty(this), args: &args, call };
        if !self.has_signature(&site) {
            return Ok(None);
        }
        if bare.is_some() {
            return self.native_form(&site);
        }
        if let Some(parts) = self.constant_call(&site)? {
            return Ok(Some(parts));
        }
        let element = self.types.scalar(site.ty);
        let is_fast = element != Type::DOUBLE && call.flags.intersects(Flags::FAST);
        let intrinsic = match name {
            "fabs" => Generic::FAbs,
            "copysign" => Generic::CopySign,
            "floor" => Generic::Floor,
            "ceil" => Generic::Ceil,
            "trunc" => Generic::Trunc,
            "rint" => Generic::Rint,
            "round" => Generic::Round,
            "sqrt" => Generic::Sqrt,
            "fma" => Generic::Fma,
            "ldexp" => Generic::Ldexp,
            "fmin" => Generic::MinNum,
            "fmax" => Generic::MaxNum,
            "mad" | "fmuladd" => Generic::FMulAdd,
            "exp" if is_fast => Generic::Exp,
            "exp2" if is_fast => Generic::Exp2,
            "exp10" if is_fast => Generic::Exp10,
            "log" if is_fast => Generic::Log,
            "log2" if is_fast => Generic::Log2,
            "log10" if is_fast => Generic::Log10,
            "pow" | "powr" | "pown" | "rootn" => {
                return match self.power_call(&site)? {
                    None => self.simpler_power(&site),
                    parts => Ok(parts),
                };
            }
            "sin" | "cos" | "sincos" | "rsqrt"
                if call.flags.contains(Flags::AFN) && element == Type::FLOAT =>
            {
                return self.native_form(&site);
            }
            "sin" | "cos" => return self.joined_sinusoid(&site),
            _ => return Ok(None),
        };
        self.float_intrinsic(&site, intrinsic)
    }

    fn may_replace(&self, name: &str, call: &ir::Call) -> bool {
        let own = &self.source.attributes;
        let callee = self.callee_name(call).and_then(|name| self.module.symbol(name));
        let traits = callee.map(|facts| facts.traits()).unwrap_or_default();
        self.info.passes.contains(crate::Pass::FoldLibraryCalls)
            && (traits - ir::CalleeTraits::KEEPS_TYPE).is_empty()
            && !["nobuiltin", "strictfp"].iter().any(|it| call.attributes.has(it))
            && !own.has("no-builtins")
            && !own.has(&format!("no-builtin-{name}"))
    }

    fn has_signature(&self, site: &Site) -> bool {
        let (types, ty) = (self.types, |&value: &ir::Value| self.source.ty(value));
        let Some((first, rest)) = site.args.split_first() else { return false };
        let fits = match (signature(site.name), rest) {
            (Rest::Floats(count), _) => {
                rest.len() == count && rest.iter().all(|it| ty(it) == site.ty)
            }
            (Rest::Integer, [n]) => {
                types.scalar(ty(n)) == Type::I32
                    && types.vector_len(ty(n)) == types.vector_len(site.ty)
            }
            (Rest::Pointer, [pointer]) => types.address_space(ty(pointer)).is_some(),
            _ => false,
        };
        let is_float = matches!(types.scalar(site.ty), Type::HALF | Type::FLOAT | Type::DOUBLE);
        fits && is_float && ty(first) == site.ty
    }

    fn native_form(&mut self, site: &Site) -> Lowered {
        if self.types.scalar(site.ty) != Type::FLOAT {
            return Ok(None);
        }
        if site.name == "sincos" {
            let part = |name| Site { name, args: &site.args[..1], ..*site };
            if let Some(cosine) = self.native_form(&part("cos"))? {
                let place = self.place(site.args[1], 4)?;
                self.b.store(place, &cosine, 4 * cosine.len() as u32);
            }
            return self.native_form(&part("sin"));
        }
        let Some(form) = native(site.name) else { return Ok(None) };
        let precision = self.precision(Flags::AFN, site.call.accuracy);
        self.map_floats(site.args, |b, _, x| form(b, x, precision)).map(Some)
    }
}

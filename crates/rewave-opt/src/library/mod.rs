//! Calls of OpenCL's and ROCm's maths libraries that need not be calls. Each is replaced only where
//! the result is at least as exact as the library promises, or as the call's flags allow.

mod constant;
mod names;
mod native;
mod power;
mod site;
mod substitute;

use rewave_ir::{Builder, Flags, Function, Generic, Rewriter, Rewritten, Type, Value};

use self::{names::library_name, site::Site, substitute::Sinusoids};
pub use self::{site::Library, substitute::substitutes};

pub(crate) fn run(function: &Function, library: Library<'_>) -> Option<Rewritten> {
    if !function.globals.values().any(|symbol| library_name(symbol).is_some()) {
        return None;
    }
    let mut rewriter = Rewriter::new(function);
    let mut sinusoids = Sinusoids::default();
    for &block in &function.layout {
        for &this in &function[block].instructions {
            let Some(mut site) = Site::new(function, this, library) else { continue };
            // An argument may be a call that has become a constant.
            site.arguments.iter_mut().for_each(|argument| *argument = rewriter.resolve(*argument));
            match fold(&mut rewriter.before(this), &site, library) {
                Some(value) => rewriter.replace(this, value),
                None => sinusoids.join(&mut rewriter, block, site, library),
            }
        }
    }
    rewriter.finish()
}

/// Builds what stands for a call. If it has to stay one, nothing is built.
fn fold(b: &mut Builder<'_, '_>, site: &Site<'_>, library: Library<'_>) -> Option<Value> {
    if site.is_native {
        return native::fold(b, site);
    }
    if let Some(constant) = constant::fold(b, site) {
        return Some(constant);
    }
    if let Some(intrinsic) = equivalent(site) {
        b.set_fast_math(site.call.flags, site.call.accuracy);
        return Some(b.intrinsic(intrinsic, &site.arguments));
    }
    match site.name {
        "pow" | "powr" | "pown" | "rootn" => {
            power::fold(b, site).or_else(|| substitute::simpler_power(b, site, library))
        }
        "sin" | "cos" | "sincos" | "rsqrt" if site.call.flags.contains(Flags::AFN) => {
            native::fold(b, site)
        }
        _ => None,
    }
}

/// The intrinsic that does what a call does.
fn equivalent(site: &Site<'_>) -> Option<Generic> {
    // The hardware has nothing for doubles to build an exponential or a logarithm on.
    let is_fast = site.element != Type::DOUBLE && site.call.flags.intersects(Flags::FAST);
    Some(match site.name {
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
        _ => return None,
    })
}

//! The floating-point mode that a function's attributes ask for.

use rewave_ir::{
    Function,
    meaning::{Denormal, DenormalMode},
};
use rewave_isa::{
    Target,
    kernel::{Denormals, FloatMode},
    target::Features,
};

pub(super) fn float_mode(target: Target, function: &Function) -> FloatMode {
    let attributes = &function.attributes;
    let [float, others] = attributes.denormal_modes().unwrap_or_default();
    let is_on =
        |name| target.has(Features::FIXED_NAN_MODE) || attributes.get(name) != Some("false");
    FloatMode {
        ieee: is_on("amdgpu-ieee"),
        dx10_clamp: is_on("amdgpu-dx10-clamp"),
        f32_denormals: denormals(float),
        f64_f16_denormals: denormals(others),
    }
}

/// Whether its caller decides what becomes of `f32` denormals. A kernel sets its own mode.
pub(super) fn inherits_f32_denormals(function: &Function) -> bool {
    let [float, _] = function.attributes.denormal_modes().unwrap_or_default();
    !function.is_kernel() && [float.input, float.output].contains(&Denormal::Dynamic)
}

/// A dynamic mode counts as keeping. Code that needs denormals also asks [`inherits_f32_denormals`].
fn denormals(mode: DenormalMode) -> Denormals {
    Denormals { input: mode.input != Denormal::Flushed, output: mode.output != Denormal::Flushed }
}

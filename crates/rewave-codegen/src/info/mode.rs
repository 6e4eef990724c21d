//! The floating-point mode that a function's attributes ask for.

use rewave_ir::{
    Amdgcn, Callee, Function, Instruction, Intrinsic,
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

pub(super) fn is_changed_by(function: &Function) -> bool {
    const SETTERS: [&str; 3] = ["s_setreg", "s_round_mode", "s_denorm_mode"];
    function.values.iter().any(|(value, _)| {
        let Some(Instruction::Call(call)) = function.instruction(value) else { return false };
        match &call.callee {
            Callee::Intrinsic(intrinsic) => *intrinsic == Intrinsic::Amdgcn(Amdgcn::SSetreg),
            Callee::InlineAsm(assembly) => SETTERS.iter().any(|it| assembly.template.contains(it)),
            Callee::Value(_) => false,
        }
    })
}

/// Where `f32` denormals are flushed, `v_fma_mix*` is reported to flush subnormal halves too.
pub(super) fn allows_mixed_precision(function: &Function) -> bool {
    let [float, _] = function.attributes.denormal_modes().unwrap_or_default();
    let Denormals { input, output } = denormals(float);
    let features = function.attributes.get("target-features").unwrap_or_default();
    input && output && !inherits_f32_denormals(function) && !features.contains("-fma-mix-insts")
}

/// A dynamic mode counts as keeping. Code that needs denormals also asks [`inherits_f32_denormals`].
fn denormals(mode: DenormalMode) -> Denormals {
    Denormals { input: mode.input != Denormal::Flushed, output: mode.output != Denormal::Flushed }
}

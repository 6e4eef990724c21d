//! The floating-point mode that a function's attributes ask for.

use rewave_ir::Function;
use rewave_isa::{
    Target,
    kernel::{Denormals, FloatMode},
    target::Features,
};

pub(super) fn float_mode(target: Target, function: &Function) -> FloatMode {
    let attributes = &function.attributes;
    let general = attributes.get("denormal-fp-math").map_or(Denormals::KEEP, denormals);
    let is_on =
        |name| target.has(Features::FIXED_NAN_MODE) || attributes.get(name) != Some("false");
    FloatMode {
        ieee: is_on("amdgpu-ieee"),
        dx10_clamp: is_on("amdgpu-dx10-clamp"),
        f32_denormals: attributes.get("denormal-fp-math-f32").map_or(general, denormals),
        f64_f16_denormals: general,
    }
}

/// Reads `output,input` or one word for both. The hardware can only flush with the sign kept.
fn denormals(text: &str) -> Denormals {
    let (output, input) = text.split_once(',').unwrap_or((text, text));
    Denormals { input: input != "preserve-sign", output: output != "preserve-sign" }
}

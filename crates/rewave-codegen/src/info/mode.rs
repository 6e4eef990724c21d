//! The floating-point mode that a function's attributes ask for.

use rewave_ir::Function;
use rewave_isa::kernel::{Denormals, FloatMode};

pub(super) fn float_mode(function: &Function) -> FloatMode {
    let attributes = &function.attributes;
    let general = attributes.get("denormal-fp-math").map_or(Denormals::KEEP, denormals);
    FloatMode {
        ieee: attributes.get("amdgpu-ieee") != Some("false"),
        dx10_clamp: attributes.get("amdgpu-dx10-clamp") != Some("false"),
        f32_denormals: attributes.get("denormal-fp-math-f32").map_or(general, denormals),
        f64_f16_denormals: general,
    }
}

/// Reads `output,input` or one word for both. The hardware can only flush with the sign kept.
fn denormals(text: &str) -> Denormals {
    let (output, input) = text.split_once(',').unwrap_or((text, text));
    Denormals { input: input != "preserve-sign", output: output != "preserve-sign" }
}

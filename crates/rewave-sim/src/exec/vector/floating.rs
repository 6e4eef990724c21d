//! Vector floating-point arithmetic.

use half::{bf16, f16};
use rewave_isa::Opcode;

use super::operation::{Input, Layout, Operation, Output, each, inlined, with_mode};
use crate::float::special::{self, approximate, exactly};
use crate::float::{Float, division, product, sum};

pub(super) fn operation(opcode: Opcode) -> Option<Operation> {
    irregular(opcode).or_else(|| match opcode.name().strip_prefix("v_")?.rsplit_once('_')? {
        (stem, "f16") => in_any_precision::<f16>(stem),
        (stem, "f32") => in_any_precision::<f32>(stem),
        (stem, "f64") => in_any_precision::<f64>(stem),
        _ => None,
    })
}

/// The instructions whose operands all have the precision that their name ends in.
fn in_any_precision<F: Float + Input + Output>(stem: &str) -> Option<Operation> {
    // On gfx9, three-source instructions in half precision keep the destination's other half,
    // unless they are called legacy.
    let ternary = |operation: Operation| {
        if F::BITS == 16 && !stem.ends_with("legacy") {
            operation.keeping_half()
        } else {
            operation
        }
    };
    Some(match stem {
        "add" => inlined!(with_mode, |mode, (a, b): (F, F)| mode.add(a, b)),
        "sub" => inlined!(with_mode, |mode, (a, b): (F, F)| mode.add(a, -b)),
        "subrev" => inlined!(with_mode, |mode, (a, b): (F, F)| mode.add(b, -a)),
        "mul" => inlined!(with_mode, |mode, (a, b): (F, F)| mode.mul(a, b)),
        "mul_legacy" => inlined!(with_mode, |mode, (a, b): (F, F)| {
            if a.magnitude() == 0 || b.magnitude() == 0 { F::with_bits(0) } else { mode.mul(a, b) }
        }),
        "fma" | "fmac" | "fmaak" | "fmamk" | "fma_legacy" => {
            ternary(inlined!(with_mode, |mode, (a, b, c): (F, F, F)| mode.fma(a, b, c)))
        }
        "mad" | "mac" | "madak" | "madmk" | "mad_legacy" => {
            ternary(inlined!(with_mode, |mode, (a, b, c): (F, F, F)| mode.mad(a, b, c)))
        }

        "min" => inlined!(with_mode, |mode, (a, b): (F, F)| mode.min(a, b)),
        "max" => inlined!(with_mode, |mode, (a, b): (F, F)| mode.max(a, b)),
        "min3" => {
            ternary(inlined!(with_mode, |mode, (a, b, c): (F, F, F)| mode.min(mode.min(a, b), c)))
        }
        "max3" => {
            ternary(inlined!(with_mode, |mode, (a, b, c): (F, F, F)| mode.max(mode.max(a, b), c)))
        }
        "maxmin" => {
            ternary(inlined!(with_mode, |mode, (a, b, c): (F, F, F)| mode.min(mode.max(a, b), c)))
        }
        "minmax" => {
            ternary(inlined!(with_mode, |mode, (a, b, c): (F, F, F)| mode.max(mode.min(a, b), c)))
        }
        "minimum3" => ternary(inlined!(with_mode, |mode, (a, b, c): (F, F, F)| mode
            .min(mode.min(a, b), c)
            .unless_nan_among([a, b, c]))),
        "maximum3" => ternary(inlined!(with_mode, |mode, (a, b, c): (F, F, F)| mode
            .max(mode.max(a, b), c)
            .unless_nan_among([a, b, c]))),
        "minimum" => {
            inlined!(with_mode, |mode, (a, b): (F, F)| mode.min(a, b).unless_nan_among([a, b]))
        }
        "maximum" => {
            inlined!(with_mode, |mode, (a, b): (F, F)| mode.max(a, b).unless_nan_among([a, b]))
        }
        "minimummaximum" => ternary(inlined!(with_mode, |mode, (a, b, c): (F, F, F)| mode
            .max(mode.min(a, b), c)
            .unless_nan_among([a, b, c]))),
        "maximumminimum" => ternary(inlined!(with_mode, |mode, (a, b, c): (F, F, F)| mode
            .min(mode.max(a, b), c)
            .unless_nan_among([a, b, c]))),
        "med3" => ternary(inlined!(with_mode, |mode, (a, b, c): (F, F, F)| mode.median(a, b, c))),

        "trunc" => inlined!(each, |a: F| exactly(a, f64::trunc)),
        "ceil" => inlined!(each, |a: F| exactly(a, f64::ceil)),
        "floor" => inlined!(each, |a: F| exactly(a, f64::floor)),
        "rndne" => inlined!(each, |a: F| exactly(a, f64::round_ties_even)),
        "fract" => inlined!(with_mode, |mode, a: F| special::fract(mode, a)),
        "frexp_mant" => each(|a: F| special::frexp(a).0),
        "frexp_exp_i32" => each(|a: F| special::frexp(a).1),
        "frexp_exp_i16" => each(|a: F| special::frexp(a).1 as i16),
        "ldexp" if F::BITS == 16 => {
            inlined!(with_mode, |mode, (a, b): (F, i16)| mode.ldexp(a, b.into()))
        }
        "ldexp" => inlined!(with_mode, |mode, (a, b): (F, i32)| mode.ldexp(a, b)),

        "rcp" | "rcp_iflag" => {
            inlined!(with_mode, |mode, a: F| mode
                .bounded(special::reciprocal(a), &[a.widen().recip()]))
        }
        "rsq" => inlined!(each, |a: F| approximate(a, |a| a.sqrt().recip())),
        "sqrt" => inlined!(each, |a: F| approximate(a, f64::sqrt)),
        "exp" | "exp_legacy" => {
            inlined!(with_mode, |mode, a: F| mode.bounded(special::exp2(a), &[a.widen()]))
        }
        "log" | "log_legacy" => each(|a: F| approximate(a, f64::log2)),
        "sin" => each(|a: F| special::sine(a, 0.0)),
        "cos" => each(|a: F| special::sine(a, 0.25)),

        "div_scale" => {
            inlined!(with_mode, |mode, (a, b, c): (F, F, F)| division::scale(mode, a, b, c))
        }
        "div_fmas" => {
            with_mode(|mode, (a, b, c, vcc): (F, F, F, bool)| division::fmas(mode, a, b, c, vcc))
                .or_if_mask_is_clear(in_any_precision::<F>("fma")?)
        }
        "div_fixup" | "div_fixup_legacy" => {
            ternary(inlined!(with_mode, |_, (a, b, c): (F, F, F)| division::fixup(a, b, c)))
        }
        _ => return None,
    })
}

/// What a `v_pk_*_f16` does to each half.
pub(super) fn packed(opcode: Opcode) -> Option<Operation> {
    in_any_precision::<f16>(opcode.name().strip_prefix("v_pk_")?.strip_suffix("_f16")?)
}

fn irregular(opcode: Opcode) -> Option<Operation> {
    use Opcode::*;
    let cube = |part: usize| each(move |(x, y, z)| special::cube_face(x, y, z)[part]);
    let mixed_half = |high| {
        let operation = inlined!(with_mode, |mode, (a, b, c): (f32, f32, f32)| {
            mode.round::<f16>(mode.fma(a, b, c).widen())
        });
        operation.laid_out(Layout::Mixed { high })
    };
    Some(match opcode {
        v_fma_mix_f32 => operation(v_fma_f32)?.laid_out(Layout::Mixed { high: false }),
        v_fma_mixlo_f16 => mixed_half(false),
        v_fma_mixhi_f16 => mixed_half(true),
        v_dot2_f32_f16 => dot::<f16>().laid_out(Layout::Pairs),
        v_dot2c_f32_f16 => dot::<f16>(),
        v_dot2_f32_bf16 => dot::<bf16>().laid_out(Layout::Pairs),
        v_dot2c_f32_bf16 => dot::<bf16>(),
        v_dot2_f16_f16 => each(narrow_dot::<f16>),
        v_dot2_bf16_bf16 => each(narrow_dot::<bf16>),
        v_fma_legacy_f32 | v_fmac_legacy_f32 => {
            with_mode(
                |mode, (a, b, c): (f32, f32, f32)| {
                    if a == 0.0 || b == 0.0 { mode.add(0.0, c) } else { mode.fma(a, b, c) }
                },
            )
        }
        v_mad_legacy_f32 => {
            with_mode(
                |mode, (a, b, c): (f32, f32, f32)| {
                    if a == 0.0 || b == 0.0 { mode.mad(0.0, 0.0, c) } else { mode.mad(a, b, c) }
                },
            )
        }
        v_trig_preop_f64 => with_mode(|mode, (a, b)| special::trig_preop(mode, a, b)),
        v_cubeid_f32 => cube(0),
        v_cubesc_f32 => cube(1),
        v_cubetc_f32 => cube(2),
        v_cubema_f32 => cube(3),
        _ => return None,
    })
}

/// Single-precision denormals are lost whatever the mode.
fn dot<F: Float>() -> Operation {
    inlined!(each, |(a, b, c): (u32, u32, f32)| {
        let [low, high] = products::<F>(a, b);
        f32::nearest(low + high + c.flushed().widen()).flushed().or_nan_of([c])
    })
}

fn narrow_dot<F: Float>((a, b, c): (u32, u32, u16)) -> u16 {
    let [low, high] = products::<F>(a, b);
    F::nearest(sum(F::with_bits(c.into()).widen(), sum(low, high))).bits() as u16
}

#[inline(always)]
fn products<F: Float>(a: u32, b: u32) -> [f64; 2] {
    let low = product(F::with_bits(a.into()).widen(), F::with_bits(b.into()).widen());
    let high =
        product(F::with_bits((a >> 16).into()).widen(), F::with_bits((b >> 16).into()).widen());
    [low, high]
}

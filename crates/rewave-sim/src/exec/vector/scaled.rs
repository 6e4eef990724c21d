//! gfx950's conversions to and from 8- and 4-bit floats, which stand for their value times the
//! power of two in the last source's exponent.

use half::{bf16, f16};
use rewave_isa::{Opcode, Target};

use super::operation::{Context, Operation, with_context};
use crate::exec::bits::ones;
use crate::float::Float;
use crate::float::fp8::{self, Format};

pub(super) fn operation(target: Target, opcode: Opcode) -> Option<Operation> {
    let types = opcode.name().strip_prefix("v_cvt_scalef32_")?;
    let (is_packed, types) = types.strip_prefix("pk_").map_or((false, types), |rest| (true, rest));
    let [fp8, bf8] = fp8::formats(target);
    let format = |name| match name {
        "fp8" => Some(fp8),
        "bf8" => Some(bf8),
        "fp4" => Some(fp8::FP4),
        _ => None,
    };
    Some(match (is_packed, types.split_once('_')?) {
        (false, ("f32", from)) => {
            let from = format(from)?;
            with_context(move |context, sources| widen::<f32>(context, from, 1, sources) as u32)
        }
        (false, ("f16", from)) => {
            let from = format(from)?;
            with_context(move |context, sources| widen::<f16>(context, from, 1, sources) as u16)
                .keeping_half()
        }
        (true, ("f32", from)) => {
            let from = format(from)?;
            with_context(move |context, sources| widen::<f32>(context, from, 2, sources))
        }
        (true, ("f16", from)) => widen_to_halves::<f16>(format(from)?),
        (true, ("bf16", from)) => widen_to_halves::<bf16>(format(from)?),
        (true, (to, "f32")) => {
            let to = format(to)?;
            with_context(move |context, (a, b, scale, old): (f32, f32, u32, u32)| {
                narrow(context, to, [a.widen(), b.widen()], scale, old)
            })
        }
        (true, (to, "f16")) => narrow_halves::<f16>(format(to)?),
        (true, (to, "bf16")) => narrow_halves::<bf16>(format(to)?),
        _ => return None,
    })
}

fn factor(scale: u32) -> f64 {
    fp8::scale((scale >> 23) as u8)
}

/// The low bits of `op_sel` number the source's field.
fn widen<F: Float>(
    context: Context<'_>,
    from: Format,
    count: u32,
    (fields, scale): (u32, u32),
) -> u64 {
    let first = u32::from(context.modifiers.op_sel & 3) * count * from.bits % 32;
    let element = |n: u32| {
        let value = from.decode((fields >> (first + n * from.bits)) as u8).widen();
        F::nearest(value * factor(scale)).bits() << (n * F::BITS)
    };
    (0..count).map(element).sum()
}

fn widen_to_halves<F: Float>(from: Format) -> Operation {
    with_context(move |context, sources| widen::<F>(context, from, 2, sources) as u32)
}

/// The high bits of `op_sel` number the result's field.
fn narrow(context: Context<'_>, to: Format, values: [f64; 2], scale: u32, old: u32) -> u32 {
    let scaled = values.map(|value| to.bounded(context.mode, value / factor(scale)));
    let [low, high] = scaled.map(|value| u32::from(to.nearest(value)));
    let width = 2 * to.bits;
    let shift = u32::from(context.modifiers.op_sel >> 2 & 3) * 8 / width * width;
    old & !((ones(width) as u32) << shift) | (low | high << to.bits) << shift
}

fn narrow_halves<F: Float>(to: Format) -> Operation {
    with_context(move |context, (pair, scale, old): (u32, u32, u32)| {
        narrow(
            context,
            to,
            [pair, pair >> 16].map(|bits| F::with_bits(bits.into()).widen()),
            scale,
            old,
        )
    })
}

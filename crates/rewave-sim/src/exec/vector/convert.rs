//! Conversions and packing. Rust's casts saturate and turn NaN into zero, as the hardware's do.

use half::f16;
use rewave_isa::{Opcode, Target};
use rustc_apfloat::Round;

use super::operation::{Input, Layout, Operation, Output, each, inlined, with_context, with_mode};
use crate::exec::bits::signed;
use crate::float::fp8::{self, Format};
use crate::float::{Float, narrow, product, sum};

pub(super) fn operation(target: Target, opcode: Opcode) -> Option<Operation> {
    use Opcode::*;
    let [fp8, bf8] = fp8::formats(target);
    let byte = |n: u32| each(move |a: u32| f32::from((a >> (8 * n)) as u8));
    Some(match opcode {
        v_cvt_f16_f32 => to_float::<f32, f16>(),
        v_cvt_f32_f16 => inlined!(each, |a: f16| narrow::widen_f16(a)),
        v_cvt_f32_f64 => to_float::<f64, f32>(),
        v_cvt_f64_f32 => to_float::<f32, f64>(),
        v_cvt_f16_i16 => to_float::<i16, f16>(),
        v_cvt_f16_u16 => to_float::<u16, f16>(),
        v_cvt_f32_i32 => to_float::<i32, f32>(),
        v_cvt_f32_u32 => to_float::<u32, f32>(),
        v_cvt_f64_i32 => to_float::<i32, f64>(),
        v_cvt_f64_u32 => to_float::<u32, f64>(),
        v_cvt_f32_ubyte0 => byte(0),
        v_cvt_f32_ubyte1 => byte(1),
        v_cvt_f32_ubyte2 => byte(2),
        v_cvt_f32_ubyte3 => byte(3),
        v_cvt_off_f32_i4 => each(|a: u32| signed(a.into(), 4) as f32 / 16.0),

        v_cvt_i16_f16 => each(|a: f16| a.widen() as i16),
        v_cvt_u16_f16 => each(|a: f16| a.widen() as u16),
        v_cvt_i32_f32 => each(|a: f32| a as i32),
        v_cvt_u32_f32 => each(|a: f32| a as u32),
        v_cvt_i32_f64 => each(|a: f64| a as i32),
        v_cvt_u32_f64 => each(|a: f64| a as u32),
        v_cvt_flr_i32_f32 => each(|a: f32| a.floor() as i32),
        v_cvt_rpi_i32_f32 => each(|a: f32| (a.widen() + 0.5).floor() as i32),
        v_cvt_norm_i16_f16 => each(signed_normal::<f16>),
        v_cvt_norm_u16_f16 => each(unsigned_normal::<f16>),

        v_pack_b32_f16 => pack(f16::to_bits),
        v_cvt_pkrtz_f16_f32 => inlined!(with_context, |context, (a, b): (f32, f32)| {
            let low = f16::rounded(a.widen(), Round::TowardZero).encode(context);
            let high = f16::rounded(b.widen(), Round::TowardZero).encode(context);
            (low | high << 16) as u32
        }),
        v_cvt_pk_f16_f32 => inlined!(with_context, |context, (a, b): (f32, f32)| {
            let low = context.mode.round::<f16>(a.widen()).encode(context);
            let high = context.mode.round::<f16>(b.widen()).encode(context);
            (low | high << 16) as u32
        }),
        v_cvt_pk_bf16_f32 => pack(|a: f32| narrow::to_bf16(a).to_bits()),
        v_cvt_f32_bf16 => each(|a: u16| f32::from_bits(u32::from(a) << 16)),
        v_cvt_i32_i16 => each(|a: i16| i32::from(a)),
        v_cvt_u32_u16 => each(|a: u16| u32::from(a)),
        v_cvt_pk_i16_f32 => pack(|a: f32| a as i16 as u16),
        v_cvt_pk_u16_f32 => pack(|a: f32| a as u16),
        v_ashr_pk_i8_i32 => shift_and_pack(-128, 127),
        v_ashr_pk_u8_i32 => shift_and_pack(0, 255),
        v_cvt_pk_u16_u32 => pack(|a: u32| a.min(0xffff) as u16),
        v_cvt_pk_i16_i32 => pack(|a: i32| a.clamp(-0x8000, 0x7fff) as u16),
        v_cvt_pknorm_i16_f16 => pack(signed_normal::<f16>),
        v_cvt_pknorm_u16_f16 => pack(unsigned_normal::<f16>),
        v_cvt_pknorm_i16_f32 => pack(signed_normal::<f32>),
        v_cvt_pknorm_u16_f32 => pack(unsigned_normal::<f32>),
        v_cvt_pk_u8_f32 | v_cvt_pkaccum_u8_f32 => each(|(a, place, old): (f32, u32, u32)| {
            with_byte(old, place as usize & 3, a.round_ties_even() as u8)
        }),
        v_sat_pk_u8_i16 => each(|a: u32| {
            u16::from_le_bytes([a, a >> 16].map(|half| (half as i16).clamp(0, 255) as u8))
        }),

        v_cvt_f32_fp8 => widen_one(fp8),
        v_cvt_f32_bf8 => widen_one(bf8),
        v_dot4_f32_fp8_fp8 => dot(fp8, fp8),
        v_dot4_f32_fp8_bf8 => dot(fp8, bf8),
        v_dot4_f32_bf8_fp8 => dot(bf8, fp8),
        v_dot4_f32_bf8_bf8 => dot(bf8, bf8),
        v_cvt_pk_f32_fp8 => widen_two(fp8),
        v_cvt_pk_f32_bf8 => widen_two(bf8),
        v_cvt_pk_fp8_f32 => narrow_two(fp8),
        v_cvt_pk_bf8_f32 => narrow_two(bf8),
        v_cvt_sr_fp8_f32 => narrow_at_random(fp8),
        v_cvt_sr_bf8_f32 => narrow_at_random(bf8),
        _ => return None,
    })
}

fn to_float<From: Input + Into<f64>, To: Float + Output>() -> Operation {
    inlined!(with_mode, |mode, a: From| {
        let converted: To = mode.round(a.into());
        converted.or_nan_of([converted])
    })
}

fn pack<T: Input>(half: impl Fn(T) -> u16 + Send + Sync + 'static) -> Operation {
    inlined!(each, move |(a, b): (T, T)| u32::from(half(a)) | u32::from(half(b)) << 16)
}

fn shift_and_pack(min: i32, max: i32) -> Operation {
    each(move |(a, b, by): (i32, i32, u32)| {
        u16::from_le_bytes([a, b].map(|x| x.wrapping_shr(by).clamp(min, max) as u8))
    })
    .keeping_half()
}

fn signed_normal<F: Float>(x: F) -> u16 {
    (x.widen().clamp(-1.0, 1.0) * 32767.0).round_ties_even() as i16 as u16
}

fn unsigned_normal<F: Float>(x: F) -> u16 {
    (x.widen() * 65535.0).round_ties_even() as u16
}

fn with_byte(word: u32, place: usize, byte: u8) -> u32 {
    let mut bytes = word.to_le_bytes();
    bytes[place] = byte;
    u32::from_le_bytes(bytes)
}

/// `byte_sel` has its two bits the other way round in `op_sel`.
fn widen_one(format: Format) -> Operation {
    with_context(move |context, a: u32| {
        format.decode(a.to_le_bytes()[[0, 2, 1, 3][usize::from(context.modifiers.op_sel & 3)]])
    })
}

fn dot(first: Format, second: Format) -> Operation {
    each(move |(a, b, c): (u32, u32, f32)| {
        let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
        let products =
            pairs.map(|(a, b)| product(first.decode(a).widen(), second.decode(b).widen()));
        f32::nearest(sum(c.widen(), products.fold(-0.0, sum)))
    })
    .laid_out(Layout::Pairs)
}

fn widen_two(format: Format) -> Operation {
    inlined!(each, move |a: u32| {
        format.decode(a as u8).bits() | format.decode((a >> 8) as u8).bits() << 32
    })
}

fn narrow_two(format: Format) -> Operation {
    inlined!(with_mode, move |mode, (a, b): (f32, f32)| {
        let low = format.nearest(format.bounded(mode, a.widen()));
        let high = format.nearest(format.bounded(mode, b.widen()));
        u16::from_le_bytes([low, high])
    })
    .keeping_half()
}

fn narrow_at_random(format: Format) -> Operation {
    with_context(move |context, (a, random, old): (f32, u32, u32)| {
        let byte = format.stochastic(format.bounded(context.mode, a.widen()), random);
        with_byte(old, usize::from(context.modifiers.op_sel >> 2 & 3), byte)
    })
}

//! Vector integer and bit operations.

use rewave_isa::Opcode;

use super::operation::{
    Exact, Input, Layout, Operation, Output, each, exact, inlined, with_context,
};
use crate::exec::bits::{first_unlike_sign, ones, position, signed};

type Two = (u32, u32);
type Three = (u32, u32, u32);

pub(super) fn operation(opcode: Opcode) -> Option<Operation> {
    arithmetic(opcode).or_else(|| bitwise(opcode)).or_else(|| on_fields(opcode))
}

fn arithmetic(opcode: Opcode) -> Option<Operation> {
    use Opcode::*;
    Some(match opcode {
        v_add_u32 => add::<u32>(),
        v_add_i32 => add::<i32>(),
        v_add_u16 => add::<u16>(),
        v_add_i16 => add::<i16>().keeping_half(),
        v_sub_u32 => subtract::<u32>(),
        v_sub_i32 => subtract::<i32>(),
        v_sub_u16 => subtract::<u16>(),
        v_sub_i16 => subtract::<i16>().keeping_half(),
        v_subrev_u32 => each(|(a, b): Two| exact::<u32>(wide(b) - wide(a))),
        v_subrev_u16 => each(|(a, b): (u16, u16)| exact::<u16>(wide(b) - wide(a))),

        v_add_co_u32 => each(|(a, b): Two| carry(wide(a) + wide(b))),
        v_sub_co_u32 => each(|(a, b): Two| carry(wide(a) - wide(b))),
        v_subrev_co_u32 => each(|(a, b): Two| carry(wide(b) - wide(a))),
        v_addc_co_u32 => each(|(a, b, c): (u32, u32, bool)| carry(wide(a) + wide(b) + wide(c))),
        v_subb_co_u32 => each(|(a, b, c): (u32, u32, bool)| carry(wide(a) - wide(b) - wide(c))),
        v_subbrev_co_u32 => each(|(a, b, c): (u32, u32, bool)| carry(wide(b) - wide(a) - wide(c))),

        v_add3_u32 => each(|(a, b, c): Three| a.wrapping_add(b).wrapping_add(c)),
        v_xad_u32 => each(|(a, b, c): Three| (a ^ b).wrapping_add(c)),
        v_lshl_add_u32 => each(|(a, b, c): Three| a.wrapping_shl(b).wrapping_add(c)),
        v_add_lshl_u32 => each(|(a, b, c): Three| a.wrapping_add(b).wrapping_shl(c)),
        // The hardware shifts by 0 to 4 only, and takes the other amounts as 0.
        v_lshl_add_u64 => each(|(a, b, c): (u64, u32, u64)| {
            (a << if b & 7 > 4 { 0 } else { b & 7 }).wrapping_add(c)
        }),

        v_mul_lo_u16 => each(|(a, b): (u16, u16)| a.wrapping_mul(b)),
        v_mul_lo_u32 => each(|(a, b): Two| a.wrapping_mul(b)),
        v_mul_hi_u32 => each(|(a, b): Two| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        v_mul_hi_i32 => each(|(a, b): (i32, i32)| ((wide(a) * wide(b)) >> 32) as u32),
        v_mul_u32_u24 => each(|(a, b): Two| exact::<u32>(product_u24(a, b))),
        v_mul_i32_i24 => each(|(a, b): Two| exact::<i32>(product_i24(a, b))),
        v_mul_hi_u32_u24 => each(|(a, b): Two| (product_u24(a, b) >> 32) as u32),
        v_mul_hi_i32_i24 => each(|(a, b): Two| (product_i24(a, b) >> 32) as u32),
        v_mad_u32_u24 => each(|(a, b, c): Three| exact::<u32>(product_u24(a, b) + wide(c))),
        v_mad_i32_i24 => each(|(a, b, c): (_, _, i32)| exact::<i32>(product_i24(a, b) + wide(c))),
        v_mad_legacy_u16 => multiply_add::<u16, u16>(),
        v_mad_legacy_i16 => multiply_add::<i16, i16>(),
        v_mad_u16 => multiply_add::<u16, u16>().keeping_half(),
        v_mad_i16 => multiply_add::<i16, i16>().keeping_half(),
        v_mad_u32_u16 => multiply_add::<u16, u32>(),
        v_mad_i32_i16 => multiply_add::<i16, i32>(),
        v_mad_u64_u32 => with_context(|context, (a, b, c): (u32, u32, u64)| {
            let (sum, carry) = (u64::from(a) * u64::from(b)).overflowing_add(c);
            (if carry && context.modifiers.clamp { u64::MAX } else { sum }, carry)
        }),
        v_mad_i64_i32 => with_context(|context, (a, b, c): (i32, i32, i64)| {
            let product = wide(a) * wide(b);
            let sum = i128::from(product) + i128::from(c);
            (if context.modifiers.clamp { product.saturating_add(c) } else { sum as i64 }, sum < 0)
        }),

        v_min_u32 => each(|(a, b): Two| a.min(b)),
        v_max_u32 => each(|(a, b): Two| a.max(b)),
        v_min_i32 => each(|(a, b): (i32, i32)| a.min(b)),
        v_max_i32 => each(|(a, b): (i32, i32)| a.max(b)),
        v_min_u16 => each(|(a, b): (u16, u16)| a.min(b)),
        v_max_u16 => each(|(a, b): (u16, u16)| a.max(b)),
        v_min_i16 => each(|(a, b): (i16, i16)| a.min(b)),
        v_max_i16 => each(|(a, b): (i16, i16)| a.max(b)),
        v_maxmin_u32 => each(|(a, b, c): Three| a.max(b).min(c)),
        v_minmax_u32 => each(|(a, b, c): Three| a.min(b).max(c)),
        v_maxmin_i32 => each(|(a, b, c): (i32, i32, i32)| a.max(b).min(c)),
        v_minmax_i32 => each(|(a, b, c): (i32, i32, i32)| a.min(b).max(c)),
        v_min3_u32 => ranked::<u32, 0>(),
        v_med3_u32 => ranked::<u32, 1>(),
        v_max3_u32 => ranked::<u32, 2>(),
        v_min3_i32 => ranked::<i32, 0>(),
        v_med3_i32 => ranked::<i32, 1>(),
        v_max3_i32 => ranked::<i32, 2>(),
        v_min3_u16 => ranked::<u16, 0>().keeping_half(),
        v_med3_u16 => ranked::<u16, 1>().keeping_half(),
        v_max3_u16 => ranked::<u16, 2>().keeping_half(),
        v_min3_i16 => ranked::<i16, 0>().keeping_half(),
        v_med3_i16 => ranked::<i16, 1>().keeping_half(),
        v_max3_i16 => ranked::<i16, 2>().keeping_half(),
        _ => return None,
    })
}

fn bitwise(opcode: Opcode) -> Option<Operation> {
    use Opcode::*;
    Some(match opcode {
        v_mov_b32 | v_accvgpr_mov_b32 | v_accvgpr_read_b32 | v_accvgpr_write_b32 => {
            each(|a: u32| a)
        }
        // `indexed` has already applied M0.
        v_movrels_b32 | v_movreld_b32 | v_movrelsd_b32 => each(|a: u32| a),
        v_mov_b16 => each(|a: u16| a),
        v_cndmask_b16 => each(|(a, b, c): (u16, u16, bool)| if c { b } else { a }),
        v_mov_b64 => each(|a: u64| a),
        v_pk_mov_b32 => with_context(|context, (a, b): (u64, u64)| {
            let pick = |pair: u64, bit: u8| pair >> (32 * (context.modifiers.op_sel >> bit & 1));
            pick(a, 0) & ones(32) | pick(b, 1) << 32
        }),
        v_cndmask_b32 => each(|(a, b, c): (u32, u32, bool)| if c { b } else { a }),

        v_not_b32 => each(|a: u32| !a),
        v_and_b32 => each(|(a, b): Two| a & b),
        v_or_b32 => each(|(a, b): Two| a | b),
        v_xor_b32 => each(|(a, b): Two| a ^ b),
        v_xnor_b32 => each(|(a, b): Two| !(a ^ b)),
        v_not_b16 => each(|a: u16| !a),
        v_and_b16 => each(|(a, b): (u16, u16)| a & b),
        v_or_b16 => each(|(a, b): (u16, u16)| a | b),
        v_xor_b16 => each(|(a, b): (u16, u16)| a ^ b),
        v_xor3_b32 => each(|(a, b, c): Three| a ^ b ^ c),
        v_bitop3_b32 => {
            inlined!(with_context, |context, (a, b, c): Three| {
                by_table(context.modifiers.bitop3, [a, b, c])
            })
        }
        v_bitop3_b16 => with_context(|context, (a, b, c): (u16, u16, u16)| {
            by_table(context.modifiers.bitop3, [a, b, c].map(u32::from)) as u16
        })
        .keeping_half(),
        v_prng_b32 => each(|a: u32| (a << 1) ^ ((a >> 31) * 197)),
        v_or3_b32 => each(|(a, b, c): Three| a | b | c),
        v_and_or_b32 => each(|(a, b, c): Three| a & b | c),
        v_lshl_or_b32 => each(|(a, b, c): Three| a.wrapping_shl(b) | c),
        v_bfi_b32 => each(|(a, b, c): Three| a & b | !a & c),

        v_lshlrev_b16 => each(|(by, a): (u16, u16)| a.wrapping_shl(by.into())),
        v_lshrrev_b16 => each(|(by, a): (u16, u16)| a.wrapping_shr(by.into())),
        v_ashrrev_i16 => each(|(by, a): (u16, i16)| a.wrapping_shr(by.into())),
        v_lshlrev_b32 => each(|(by, a): Two| a.wrapping_shl(by)),
        v_lshrrev_b32 => each(|(by, a): Two| a.wrapping_shr(by)),
        v_ashrrev_i32 => each(|(by, a): (u32, i32)| a.wrapping_shr(by)),
        v_lshlrev_b64 => each(|(by, a): (u32, u64)| a.wrapping_shl(by)),
        v_lshrrev_b64 => each(|(by, a): (u32, u64)| a.wrapping_shr(by)),
        v_ashrrev_i64 => each(|(by, a): (u32, i64)| a.wrapping_shr(by)),
        v_alignbit_b32 => each(|(a, b, c): Three| (joined(a, b) >> (c & 31)) as u32),
        v_alignbyte_b32 => each(|(a, b, c): Three| (joined(a, b) >> (8 * (c & 3))) as u32),

        v_bfm_b32 => each(|(a, b): Two| (ones(a & 31) << (b & 31)) as u32),
        v_bfe_u32 => each(|(a, b, c): Three| a.wrapping_shr(b) & ones(c & 31) as u32),
        v_bfe_i32 => {
            each(|(a, b, c): (i32, u32, u32)| signed(a.wrapping_shr(b) as u64, c & 31) as i32)
        }
        v_bfrev_b32 => each(u32::reverse_bits),
        v_ffbh_u32 => each(|a: u32| position(a.leading_zeros(), 32)),
        v_ffbl_b32 => each(|a: u32| position(a.trailing_zeros(), 32)),
        v_ffbh_i32 => each(|a: u32| first_unlike_sign(a.into(), 32)),
        v_bcnt_u32_b32 => each(|(a, b): Two| a.count_ones().wrapping_add(b)),
        v_mbcnt_lo_u32_b32 => count_lower_lanes(0),
        v_mbcnt_hi_u32_b32 => count_lower_lanes(32),
        _ => return None,
    })
}

/// Operations on the bytes, nibbles or halves of their sources.
fn on_fields(opcode: Opcode) -> Option<Operation> {
    use Opcode::*;
    Some(match opcode {
        v_perm_b32 => inlined!(each, |(a, b, selectors): Three| {
            let mut bytes = 0;
            for shift in [0, 8, 16, 24] {
                bytes |= pick_byte(a, b, selectors >> shift & 0xff) << shift;
            }
            bytes
        }),
        v_lerp_u8 => each(|(a, b, c): Three| {
            let mean = |n| (field(a, 8, n) + field(b, 8, n) + (field(c, 8, n) & 1)) / 2;
            u32::from_le_bytes([0, 1, 2, 3].map(|n| mean(n) as u8))
        }),
        v_sad_u8 => each(|(a, b, c): Three| exact::<u32>(differences(a, b, 8) + wide(c))),
        v_sad_u16 => each(|(a, b, c): Three| exact::<u32>(differences(a, b, 16) + wide(c))),
        v_sad_u32 => each(|(a, b, c): Three| exact::<u32>(differences(a, b, 32) + wide(c))),
        v_sad_hi_u8 => {
            each(|(a, b, c): Three| exact::<u32>((differences(a, b, 8) << 16) + wide(c)))
        }
        v_msad_u8 => each(|(a, b, c): Three| exact::<u32>(masked_differences(a, b) + wide(c))),
        v_qsad_pk_u16_u8 => sliding(|a, b| differences(a, b, 8)),
        v_mqsad_pk_u16_u8 => sliding(masked_differences),

        v_dot2_u32_u16 => unsigned_dot::<16>().laid_out(Layout::Pairs),
        v_dot2_i32_i16 => signed_dot::<16>().laid_out(Layout::Pairs),
        v_dot2c_i32_i16 => signed_dot::<16>(),
        v_dot4_i32_iu8 => mixed_dot::<8>().laid_out(Layout::Signs),
        v_dot8_i32_iu4 => mixed_dot::<4>().laid_out(Layout::Signs),
        v_dot4_u32_u8 => unsigned_dot::<8>(),
        v_dot4_i32_i8 | v_dot4c_i32_i8 => signed_dot::<8>(),
        v_dot8_u32_u4 => unsigned_dot::<4>(),
        v_dot8_i32_i4 | v_dot8c_i32_i4 => signed_dot::<4>(),
        _ => return None,
    })
}

fn wide(value: impl Into<i64>) -> i64 {
    value.into()
}

fn joined(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn carry(sum: i64) -> (Exact<u32>, bool) {
    (exact(sum), sum >> 32 != 0)
}

fn add<T: Input + Into<i64>>() -> Operation
where
    Exact<T>: Output,
{
    each(|(a, b): (T, T)| exact::<T>(wide(a) + wide(b)))
}

fn subtract<T: Input + Into<i64>>() -> Operation
where
    Exact<T>: Output,
{
    each(|(a, b): (T, T)| exact::<T>(wide(a) - wide(b)))
}

fn multiply_add<Factor: Input + Into<i64>, Sum: Input + Into<i64>>() -> Operation
where
    Exact<Sum>: Output,
{
    each(|(a, b, c): (Factor, Factor, Sum)| exact::<Sum>(wide(a) * wide(b) + wide(c)))
}

fn product_u24(a: u32, b: u32) -> i64 {
    field(a, 24, 0) * field(b, 24, 0)
}

fn product_i24(a: u32, b: u32) -> i64 {
    signed(a.into(), 24) * signed(b.into(), 24)
}

/// The least, the middle or the greatest of three.
fn ranked<T: Input + Output + Ord, const RANK: usize>() -> Operation {
    each(|(a, b, c): (T, T, T)| {
        let low = a.min(b);
        let high = a.max(b);
        [low.min(c), c.max(low).min(high), high.max(c)][RANK]
    })
}

fn count_lower_lanes(first_lane: u32) -> Operation {
    with_context(move |context, (mask, base): Two| {
        (u64::from(mask) << first_lane & ones(context.lane as u32)).count_ones().wrapping_add(base)
    })
}

/// Selectors 0 to 7 take a byte, and 8 to 11 the sign of a half.
#[inline(always)]
fn pick_byte(high: u32, low: u32, selector: u32) -> u32 {
    let byte = if selector & 4 != 0 { high } else { low } >> (8 * (selector & 3)) & 0xff;
    let sign = if selector & 2 != 0 { high } else { low } >> (16 * (selector & 1) + 15) & 1;
    let is_filled = if selector < 12 { sign != 0 } else { selector > 12 };
    let filler = if is_filled { 0xff } else { 0 };
    if selector < 8 { byte } else { filler }
}

/// Field number `n` of those of this width.
fn field(word: u32, width: u32, n: u32) -> i64 {
    (u64::from(word) >> (width * n) & ones(width)) as i64
}

fn differences(a: u32, b: u32, width: u32) -> i64 {
    (0..32 / width).map(|n| (field(a, width, n) - field(b, width, n)).abs()).sum()
}

/// Leaves out the bytes where the reference is zero.
pub(super) fn masked_differences(a: u32, reference: u32) -> i64 {
    let counted = (0..4).filter(|&n| field(reference, 8, n) != 0);
    counted.map(|n| (field(a, 8, n) - field(reference, 8, n)).abs()).sum()
}

/// Compares four overlapping windows with a reference, each into its own 16-bit sum.
fn sliding(measure: fn(u32, u32) -> i64) -> Operation {
    with_context(move |context, (bytes, reference, sums): (u64, u32, u64)| {
        let sum = |n: u32| {
            let old = wide((sums >> (16 * n)) as u16);
            exact::<u16>(measure((bytes >> (8 * n)) as u32, reference) + old).encode(context)
        };
        (0..4).map(|n| sum(n) << (16 * n)).sum::<u64>()
    })
}

fn unsigned_dot<const WIDTH: u32>() -> Operation {
    each(|(a, b, c): Three| {
        let products = (0..32 / WIDTH).map(|n| field(a, WIDTH, n) * field(b, WIDTH, n));
        exact::<u32>(products.sum::<i64>() + wide(c))
    })
}

fn signed_dot<const WIDTH: u32>() -> Operation {
    each(|(a, b, c): (u32, u32, i32)| {
        let part = |word: u32, n: u32| signed(u64::from(word) >> (WIDTH * n), WIDTH);
        exact::<i32>((0..32 / WIDTH).map(|n| part(a, n) * part(b, n)).sum::<i64>() + wide(c))
    })
}

/// `neg` marks the sources whose fields are signed.
fn mixed_dot<const WIDTH: u32>() -> Operation {
    with_context(|context, (a, b, c): (u32, u32, i32)| {
        let part = |word: u32, source: u8, n: u32| match field(word, WIDTH, n) {
            bits if context.modifiers.neg >> source & 1 != 0 => signed(bits as u64, WIDTH),
            bits => bits,
        };
        exact::<i32>((0..32 / WIDTH).map(|n| part(a, 0, n) * part(b, 1, n)).sum::<i64>() + wide(c))
    })
}

/// Bit `4a + 2b + c` of the table is the result for those three bits.
#[inline(always)]
fn by_table(table: u8, [a, b, c]: [u32; 3]) -> u32 {
    let row = |n: u32| (u32::from(table) >> n & 1).wrapping_neg();
    let select = |by: u32, clear: u32, set: u32| !by & clear | by & set;
    let by_c = |n: u32| select(c, row(n), row(n + 1));
    select(a, select(b, by_c(0), by_c(2)), select(b, by_c(4), by_c(6)))
}

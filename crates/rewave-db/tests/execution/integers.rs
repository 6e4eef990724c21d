//! Integer operations of many widths, against Rust's own arithmetic.

use crate::operation::{Operation, mask};

const WIDTHS: [u32; 9] = [1, 5, 16, 24, 32, 48, 64, 100, 128];

/// Numbers of all sizes and at the edges of the range, with junk above their width.
pub(crate) fn cases(bits: u32) -> Vec<[u128; 3]> {
    let mut random = fastrand::Rng::with_seed(bits.into());
    let mut number = || {
        let (any, power) = (random.u128(..), 1 << random.u32(0..bits));
        let edges = [0, 1, 3, 7, u128::MAX, 1 << (bits - 1), mask(bits) >> 1, power, power - 1];
        let value = match random.u32(0..4) {
            0 => edges[random.usize(0..edges.len())],
            1 => any % power,
            2 => !(any % power),
            _ => any,
        };
        value & mask(bits) | random.u128(..) & !mask(bits)
    };
    (0..64).map(|_| [number(), number(), number()]).collect()
}

pub(crate) fn signed(value: u128, bits: u32) -> i128 {
    (value << (128 - bits)) as i128 >> (128 - bits)
}

/// Takes the operands and their width. `None` where the result is poison.
type Model = fn([u128; 3], u32) -> Option<u128>;

/// In the bodies, `T` stands for the type.
fn check(operations: &[(usize, &str, Model)]) {
    for &(count, body, model) in operations {
        for bits in
            WIDTHS.into_iter().filter(|bits| !body.contains("bswap") || bits.is_multiple_of(16))
        {
            let ty = format!("i{bits}");
            let operation = Operation::new(&vec![ty.as_str(); count], &ty, body.replace('T', &ty));
            let mut cases = cases(bits);
            if body.contains("sh") && !body.contains("fsh") {
                cases.iter_mut().for_each(|case| {
                    case[1] = (case[1] & !mask(bits)) | ((case[1] & mask(bits)) % u128::from(bits))
                });
            }
            operation.check(&cases, |x, result| {
                model(x, bits).is_none_or(|wanted| wanted & mask(bits) == result)
            });
        }
    }
}

fn in_range(value: Option<i128>, bits: u32) -> Option<i128> {
    value.filter(|&value| signed(value as u128, bits) == value)
}

fn saturated(value: Option<i128>, is_negative: bool, bits: u32) -> Option<u128> {
    Some(
        in_range(value, bits)
            .map_or(mask(bits) >> 1 ^ if is_negative { u128::MAX } else { 0 }, |value| {
                value as u128
            }),
    )
}

#[test]
fn arithmetic() {
    check(&[
        (2, "%r = add T %a, %b", |[a, b, _], _| Some(a.wrapping_add(b))),
        (2, "%r = sub T %a, %b", |[a, b, _], _| Some(a.wrapping_sub(b))),
        (2, "%r = mul T %a, %b", |[a, b, _], _| Some(a.wrapping_mul(b))),
        (2, "%r = shl T %a, %b", |[a, b, _], _| Some(a << b)),
        (2, "%r = lshr T %a, %b", |[a, b, _], _| Some(a >> b)),
        (2, "%r = ashr T %a, %b", |[a, b, _], n| Some((signed(a, n) >> b) as u128)),
        (3, "%t = icmp slt T %a, %c %r = select i1 %t, T %a, T %b", |[a, b, c], n| {
            Some(if signed(a, n) < signed(c, n) { a } else { b })
        }),
        (3, "%t = icmp uge T %a, %c %r = select i1 %t, T %a, T %b", |[a, b, c], _| {
            Some(if a >= c { a } else { b })
        }),
    ]);
}

#[test]
fn division() {
    check(&[
        (2, "%r = udiv T %a, %b", |[a, b, _], _| a.checked_div(b)),
        (2, "%r = urem T %a, %b", |[a, b, _], _| a.checked_rem(b)),
        (2, "%r = sdiv T %a, %b", |[a, b, _], n| {
            Some(in_range(signed(a, n).checked_div(signed(b, n)), n)? as u128)
        }),
        (2, "%r = srem T %a, %b", |[a, b, _], n| {
            Some(signed(a, n).checked_rem(signed(b, n))? as u128)
        }),
    ]);
}

#[test]
fn division_by_constants() {
    for bits in [32, 64] {
        for divisor in
            [3, 7, 10, 641, 1_000_003, 0x7fff_ffff, 0x8000_0001, 0xffff_fffe, mask(bits) - 4]
        {
            let ty = format!("i{bits}");
            let operation = Operation::new(
                &[&ty],
                &ty,
                format!("%r = udiv {ty} %a, {}", signed(divisor, bits)),
            );
            operation.check(&cases(bits), |[a, ..], result| result == a / divisor);
        }
    }
}

#[test]
fn bit_intrinsics() {
    check(&[
        (1, "%r = call T @llvm.ctpop(T %a)", |[a, ..], _| Some(a.count_ones().into())),
        (1, "%r = call T @llvm.ctlz(T %a, i1 false)", |[a, ..], n| {
            Some((a.leading_zeros() + n - 128).into())
        }),
        (1, "%r = call T @llvm.cttz(T %a, i1 false)", |[a, ..], n| {
            Some(a.trailing_zeros().min(n).into())
        }),
        (1, "%r = call T @llvm.bitreverse(T %a)", |[a, ..], n| Some(a.reverse_bits() >> (128 - n))),
        (1, "%r = call T @llvm.bswap(T %a)", |[a, ..], n| Some(a.swap_bytes() >> (128 - n))),
        (1, "%r = call T @llvm.abs(T %a, i1 false)", |[a, ..], n| {
            Some(signed(a, n).unsigned_abs())
        }),
        (2, "%r = call T @llvm.smax(T %a, T %b)", |[a, b, _], n| {
            Some(signed(a, n).max(signed(b, n)) as u128)
        }),
        (2, "%r = call T @llvm.umin(T %a, T %b)", |[a, b, _], _| Some(a.min(b))),
        (3, "%r = call T @llvm.fshl(T %a, T %b, T %c)", |[a, b, c], n| {
            let c = (c % u128::from(n)) as u32;
            Some(a << c | b.unbounded_shr(n - c))
        }),
        (3, "%r = call T @llvm.fshr(T %a, T %b, T %c)", |[a, b, c], n| {
            let c = (c % u128::from(n)) as u32;
            Some(a.unbounded_shl(n - c) | b >> c)
        }),
    ]);
}

#[test]
fn overflow() {
    check(&[
        (2, "%r = call T @llvm.uadd.sat(T %a, T %b)", |[a, b, _], n| {
            Some(a.saturating_add(b).min(mask(n)))
        }),
        (2, "%r = call T @llvm.usub.sat(T %a, T %b)", |[a, b, _], _| Some(a.saturating_sub(b))),
        (2, "%r = call T @llvm.sadd.sat(T %a, T %b)", |[a, b, _], n| {
            saturated(signed(a, n).checked_add(signed(b, n)), signed(a, n) < 0, n)
        }),
        (2, "%r = call T @llvm.ssub.sat(T %a, T %b)", |[a, b, _], n| {
            saturated(signed(a, n).checked_sub(signed(b, n)), signed(a, n) < 0, n)
        }),
        (2, "%r = call T @llvm.ushl.sat(T %a, T %b)", |[a, b, _], n| {
            Some(a.saturating_mul(1 << b).min(mask(n)))
        }),
        (
            2,
            "%p = call {T, i1} @llvm.umul.with.overflow(T %a, T %b) %o = extractvalue {T, i1} %p, 1 %r = select i1 %o, T 1, T 0",
            |[a, b, _], n| Some(a.checked_mul(b).is_none_or(|product| product > mask(n)).into()),
        ),
        (
            2,
            "%p = call {T, i1} @llvm.smul.with.overflow(T %a, T %b) %o = extractvalue {T, i1} %p, 1 %r = select i1 %o, T 1, T 0",
            |[a, b, _], n| {
                Some(in_range(signed(a, n).checked_mul(signed(b, n)), n).is_none().into())
            },
        ),
    ]);
}

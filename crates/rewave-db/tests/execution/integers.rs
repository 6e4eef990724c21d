//! Integer operations of many widths, against Rust's own arithmetic.

use std::cmp::Ordering;

use fastrand::Rng;

use crate::operation::{Operation, mask};

const WIDTHS: [u32; 9] = [1, 5, 16, 24, 32, 48, 64, 100, 128];

/// A number of any size, or at an edge of the range, with junk above its width.
pub(crate) fn any(bits: u32, random: &mut Rng) -> u128 {
    let (any, power) = (random.u128(..), 1 << random.u32(0..bits));
    let edges = [0, 1, 3, 7, u128::MAX, 1 << (bits - 1), mask(bits) >> 1, power, power - 1];
    let value = match random.u32(0..4) {
        0 => edges[random.usize(0..edges.len())],
        1 => any % power,
        2 => !(any % power),
        _ => any,
    };
    value & mask(bits) | random.u128(..) & !mask(bits)
}

pub(crate) fn cases(bits: u32) -> Vec<[u128; 3]> {
    let mut random = Rng::with_seed(bits.into());
    (0..64).map(|_| [(); 3].map(|()| any(bits, &mut random))).collect()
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
        (2, "%r = and T %a, %b", |[a, b, _], _| Some(a & b)),
        (2, "%r = or T %a, %b", |[a, b, _], _| Some(a | b)),
        (2, "%r = xor T %a, %b", |[a, b, _], _| Some(a ^ b)),
        (1, "%r = freeze T %a", |[a, ..], _| Some(a)),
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
fn comparisons() {
    type Holds = fn(Ordering) -> bool;
    let relations: [(&str, Holds); 4] = [
        ("lt", Ordering::is_lt),
        ("le", Ordering::is_le),
        ("gt", Ordering::is_gt),
        ("ge", Ordering::is_ge),
    ];
    for bits in WIDTHS {
        let ty = format!("i{bits}");
        let check = |predicate: &str, holds: Holds| {
            let body = format!("%r = icmp {predicate} {ty} %a, %b");
            Operation::new(&[&ty, &ty], "i1", body).check(&cases(bits), |[a, b, _], result| {
                let is_signed = predicate.starts_with('s');
                let order =
                    if is_signed { signed(a, bits).cmp(&signed(b, bits)) } else { a.cmp(&b) };
                result == holds(order).into()
            });
        };
        check("eq", Ordering::is_eq);
        check("ne", Ordering::is_ne);
        for (name, holds) in relations {
            check(&format!("s{name}"), holds);
            check(&format!("u{name}"), holds);
        }
        let order = |name: &str| {
            Operation::new(
                &[&ty, &ty],
                "i8",
                format!("%r = call i8 @llvm.{name}({ty} %a, {ty} %b)"),
            )
        };
        order("ucmp").check(&cases(bits), |[a, b, _], result| result as i8 == a.cmp(&b) as i8);
        order("scmp").check(&cases(bits), |[a, b, _], result| {
            result as i8 == signed(a, bits).cmp(&signed(b, bits)) as i8
        });
        Operation::new(&["i1", &ty, &ty], &ty, format!("%r = select i1 %a, {ty} %b, {ty} %c"))
            .check(&cases(bits), |[a, b, c], result| result == if a == 1 { b } else { c });
    }
}

#[test]
fn between_widths() {
    for (index, narrow) in WIDTHS.into_iter().enumerate() {
        for &wide in &WIDTHS[index + 1..] {
            let cast = |op: &str, from: u32, to: u32| {
                let body = format!("%r = {op} i{from} %a to i{to}");
                Operation::new(&[&format!("i{from}")], &format!("i{to}"), body)
            };
            cast("trunc", wide, narrow).check(&cases(wide), |[a, ..], it| it == a & mask(narrow));
            cast("zext", narrow, wide).check(&cases(narrow), |[a, ..], it| it == a);
            cast("sext", narrow, wide)
                .check(&cases(narrow), |[a, ..], it| signed(it, wide) == signed(a, narrow));
        }
    }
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
        (2, "%r = call T @llvm.smin(T %a, T %b)", |[a, b, _], n| {
            Some(signed(a, n).min(signed(b, n)) as u128)
        }),
        (2, "%r = call T @llvm.umax(T %a, T %b)", |[a, b, _], _| Some(a.max(b))),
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
        (2, "%r = call T @llvm.sshl.sat(T %a, T %b)", |[a, b, _], n| {
            let shifted = Some(signed(a, n) << b).filter(|it| it >> b == signed(a, n));
            saturated(shifted, signed(a, n) < 0, n)
        }),
    ]);
}

#[test]
fn overflow_flags() {
    type Unsigned = fn(u128, u128) -> (u128, bool);
    type Signed = fn(i128, i128) -> (i128, bool);
    let operations: [(&str, Unsigned, Signed); 3] = [
        ("add", u128::overflowing_add, i128::overflowing_add),
        ("sub", u128::overflowing_sub, i128::overflowing_sub),
        ("mul", u128::overflowing_mul, i128::overflowing_mul),
    ];
    for ((name, unsigned_op, signed_op), bits) in
        operations.into_iter().flat_map(|it| WIDTHS.map(|bits| (it, bits)))
    {
        // The flag inverts the result, so that one number shows both.
        let operation = |sign: char| {
            let body = format!(
                "%p = call {{T, i1}} @llvm.{sign}{name}.with.overflow(T %a, T %b) \
                 %v = extractvalue {{T, i1}} %p, 0  %o = extractvalue {{T, i1}} %p, 1 \
                 %m = select i1 %o, T -1, T 0  %r = xor T %v, %m"
            );
            let ty = format!("i{bits}");
            Operation::new(&[&ty, &ty], &ty, body.replace('T', &ty))
        };
        let shown = |value: u128, flag: bool| (if flag { !value } else { value }) & mask(bits);
        operation('u').check(&cases(bits), |[a, b, _], result| {
            let (value, wrapped) = unsigned_op(a, b);
            result == shown(value, wrapped || value > mask(bits))
        });
        operation('s').check(&cases(bits), |[a, b, _], result| {
            let (value, wrapped) = signed_op(signed(a, bits), signed(b, bits));
            result == shown(value as u128, wrapped || in_range(Some(value), bits).is_none())
        });
    }
}

/// The product is rounded down, which LLVM allows.
#[test]
fn fixed_point() {
    for bits in [5, 16, 32, 48, 64] {
        let ty = format!("i{bits}");
        let check = |name: &str, model: &dyn Fn(u128, u128) -> u128| {
            let body = format!("%r = call {ty} @llvm.{name}({ty} %a, {ty} %b, i32 3)");
            Operation::new(&[&ty, &ty], &ty, body)
                .check(&cases(bits), |[a, b, _], result| result == model(a, b) & mask(bits));
        };
        let product = |a, b| (signed(a, bits) * signed(b, bits)) >> 3;
        check("umul.fix", &|a, b| (a * b) >> 3);
        check("umul.fix.sat", &|a, b| ((a * b) >> 3).min(mask(bits)));
        check("smul.fix", &|a, b| product(a, b) as u128);
        check("smul.fix.sat", &|a, b| {
            saturated(Some(product(a, b)), product(a, b) < 0, bits).unwrap()
        });
    }
}

#[test]
fn amdgcn_instructions() {
    type Model = fn([u32; 3]) -> u32;
    fn product(a: u32, b: u32) -> u64 {
        u64::from(a & 0xff_ffff) * u64::from(b & 0xff_ffff)
    }
    fn signed_product(a: u32, b: u32) -> i128 {
        signed(a.into(), 24) * signed(b.into(), 24)
    }
    fn sum_over_bytes([a, b, c]: [u32; 3], term: fn(u32, u32) -> u32) -> u32 {
        let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
        pairs.fold(c, |sum, (a, b)| sum.wrapping_add(term(a.into(), b.into())))
    }
    let intrinsics: [(&str, usize, Model); 12] = [
        ("mul.u24", 2, |[a, b, _]| product(a, b) as u32),
        ("mulhi.u24", 2, |[a, b, _]| (product(a, b) >> 32) as u32),
        ("mul.i24", 2, |[a, b, _]| signed_product(a, b) as u32),
        ("mulhi.i24", 2, |[a, b, _]| (signed_product(a, b) >> 32) as u32),
        ("ubfe", 3, |[a, b, c]| a >> (b % 32) & !(u32::MAX << (c % 32))),
        ("sbfe", 3, |[a, b, c]| match c % 32 {
            0 => 0,
            width => signed((a as i32 >> (b % 32)) as u128, width) as u32,
        }),
        ("alignbyte", 3, |[a, b, c]| ((u64::from(a) << 32 | u64::from(b)) >> (c % 4 * 8)) as u32),
        ("sffbh", 1, |[a, ..]| match a.leading_zeros().max(a.leading_ones()) {
            32 => u32::MAX,
            count => count,
        }),
        ("sad.u8", 3, |x| sum_over_bytes(x, u32::abs_diff)),
        ("sad.hi.u8", 3, |x| sum_over_bytes(x, |a, b| a.abs_diff(b) << 16)),
        ("msad.u8", 3, |x| sum_over_bytes(x, |a, b| if b == 0 { 0 } else { a.abs_diff(b) })),
        ("sad.u16", 3, |[a, b, c]| {
            c.wrapping_add((a >> 16).abs_diff(b >> 16) + (a & 0xffff).abs_diff(b & 0xffff))
        }),
    ];
    for (name, count, model) in intrinsics {
        let arguments = ["i32 %a", "i32 %b", "i32 %c"][..count].join(", ");
        let body = format!("%r = call i32 @llvm.amdgcn.{name}({arguments})");
        Operation::new(&["i32"; 3][..count], "i32", body)
            .check(&cases(32), |x, result| result == model(x.map(|it| it as u32)).into());
    }
}

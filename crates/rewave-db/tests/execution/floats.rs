//! Floating-point operations and conversions, against the host's.

use std::{cmp::Ordering, sync::LazyLock};

use fastrand::Rng;
use half::{bf16, f16};

use crate::{
    integers::{self, signed},
    operation::{Operation, bits, mask},
};

const TYPES: [&str; 4] = ["half", "bfloat", "float", "double"];

pub(crate) fn value(ty: &str, bits: u128) -> f64 {
    match ty {
        "half" => f16::from_bits(bits as u16).to_f64(),
        "bfloat" => bf16::from_bits(bits as u16).to_f64(),
        "float" => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits as u64),
    }
}

/// The bits of the nearest number of the type.
pub(crate) fn nearest(ty: &str, number: f64) -> u128 {
    // Rounding to odd first, with bits to spare, keeps the second rounding right.
    let single = number as f32;
    let odd = match f64::from(single).abs().partial_cmp(&number.abs()) {
        Some(Ordering::Greater) => f32::from_bits((single.to_bits() - 1) | 1),
        Some(Ordering::Less) => f32::from_bits(single.to_bits() | 1),
        _ => single,
    };
    match ty {
        "half" => f16::from_f32(odd).to_bits().into(),
        "bfloat" => bf16::from_f32(odd).to_bits().into(),
        "float" => single.to_bits().into(),
        _ => number.to_bits().into(),
    }
}

pub(crate) fn is_within(ty: &str, result: u128, wanted: f64, ulps: u128) -> bool {
    if wanted.is_nan() {
        value(ty, result).is_nan()
    } else {
        result.abs_diff(nearest(ty, wanted)) <= ulps
    }
}

pub(crate) fn any(ty: &str, random: &mut Rng) -> u128 {
    let edges = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.0, f64::INFINITY, f64::NEG_INFINITY];
    match random.u32(0..8) {
        0 => nearest(ty, edges[random.usize(0..edges.len())]),
        1 => random.u128(..) & mask(bits(ty)) >> random.u32(0..bits(ty)),
        2 | 3 => random.u128(..) & mask(bits(ty)),
        4 => nearest(ty, (random.f64() - 0.5) * 2f64.powi(random.i32(0..130))),
        _ => nearest(ty, (random.f64() - 0.5) * 200.0),
    }
}

pub(crate) fn cases(ty: &str) -> &'static [[u128; 3]] {
    static CASES: LazyLock<[Vec<[u128; 3]>; 4]> = LazyLock::new(|| {
        let mut random = Rng::with_seed(7);
        TYPES.map(|ty| (0..256).map(|_| [(); 3].map(|()| any(ty, &mut random))).collect())
    });
    &CASES[TYPES.iter().position(|&it| it == ty).unwrap()]
}

type Model = fn(f64, f64) -> f64;

fn check(types: &[&str], ulps: u128, operations: &[(&str, Model)]) {
    for ty in types {
        for (body, model) in operations {
            let operands = if body.contains("%b") { vec![*ty; 2] } else { vec![*ty] };
            let operation = Operation::new(&operands, ty, body.replace('T', ty));
            operation.check(cases(ty), |[a, b, _], result| {
                is_within(ty, result, model(value(ty, a), value(ty, b)), ulps)
            });
        }
    }
}

#[test]
fn correctly_rounded() {
    check(
        &TYPES,
        0,
        &[
            ("%r = fneg T %a", |a, _| -a),
            ("%r = fadd T %a, %b", |a, b| a + b),
            ("%r = fsub T %a, %b", |a, b| a - b),
            ("%r = fmul T %a, %b", |a, b| a * b),
            ("%r = fdiv T %a, %b", |a, b| a / b),
            ("%r = frem T %a, %b", |a, b| a % b),
            ("%r = call T @llvm.sqrt(T %a)", |a, _| a.sqrt()),
            ("%r = call T @llvm.round(T %a)", |a, _| a.round()),
            ("%r = call T @llvm.roundeven(T %a)", |a, _| a.round_ties_even()),
            ("%r = call T @llvm.rint(T %a)", |a, _| a.round_ties_even()),
            ("%r = call T @llvm.nearbyint(T %a)", |a, _| a.round_ties_even()),
            ("%r = call T @llvm.floor(T %a)", |a, _| a.floor()),
            ("%r = call T @llvm.ceil(T %a)", |a, _| a.ceil()),
            ("%r = call T @llvm.trunc(T %a)", |a, _| a.trunc()),
            ("%r = call T @llvm.fabs(T %a)", |a, _| a.abs()),
            ("%r = call T @llvm.canonicalize(T %a)", |a, _| a),
            ("%r = call T @llvm.copysign(T %a, T %b)", f64::copysign),
            ("%p = call {T, T} @llvm.modf(T %a) %r = extractvalue {T, T} %p, 0", |a, _| {
                if a.is_infinite() { 0.0 } else { a.fract() }.copysign(a)
            }),
            ("%p = call {T, T} @llvm.modf(T %a) %r = extractvalue {T, T} %p, 1", |a, _| a.trunc()),
        ],
    );
}

#[test]
fn fused() {
    for (ty, name) in TYPES.iter().flat_map(|&ty| [(ty, "fma"), (ty, "fmuladd")]) {
        let body = format!("%r = call {ty} @llvm.{name}({ty} %a, {ty} %b, {ty} %c)");
        Operation::new(&[ty; 3], ty, body).check(cases(ty), |x, result| {
            let [a, b, c] = x.map(|it| value(ty, it));
            let wanted = match ty {
                // A bfloat is computed as a float.
                "float" | "bfloat" => (a as f32).mul_add(b as f32, c as f32).into(),
                _ => a.mul_add(b, c),
            };
            is_within(ty, result, wanted, 0)
        });
    }
}

#[test]
fn comparisons() {
    // The bits of a predicate's number stand for equal, greater, less and unordered.
    let predicates = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true";
    for ty in TYPES {
        for (number, predicate) in predicates.split(' ').enumerate() {
            let body = format!("%r = fcmp {predicate} {ty} %a, %b");
            Operation::new(&[ty; 2], "i1", body).check(cases(ty), |[a, b, _], result| {
                let bit = match value(ty, a).partial_cmp(&value(ty, b)) {
                    Some(Ordering::Equal) => 0,
                    Some(Ordering::Greater) => 1,
                    Some(Ordering::Less) => 2,
                    None => 3,
                };
                result as usize == number >> bit & 1
            });
        }
    }
}

fn is_signalling(ty: &str, bits: u128) -> bool {
    let quiet_bit = nearest(ty, 1.5) ^ nearest(ty, 1.0);
    value(ty, bits).is_nan() && bits & quiet_bit == 0
}

/// The bit of `llvm.is.fpclass` that a number has.
fn class(ty: &str, bits: u128) -> u32 {
    let number = value(ty, bits);
    let has_exponent = bits & nearest(ty, f64::INFINITY) != 0;
    let size = u32::from(number != 0.0) + u32::from(has_exponent) + u32::from(number.is_infinite());
    match number {
        _ if number.is_nan() => u32::from(!is_signalling(ty, bits)),
        _ if number.is_sign_negative() => 5 - size,
        _ => 6 + size,
    }
}

#[test]
fn classes() {
    for ty in TYPES {
        for classes in [0x1, 0x3, 0x60, 0x90, 0x1f8, 0x2a6] {
            let body = format!("%r = call i1 @llvm.is.fpclass({ty} %a, i32 {classes})");
            Operation::new(&[ty], "i1", body)
                .check(cases(ty), |[a, ..], result| result == classes >> class(ty, a) & 1);
        }
    }
}

#[test]
fn exponents() {
    for ty in TYPES {
        let mut with_exponents = cases(ty).to_vec();
        let mut random = Rng::with_seed(1);
        for case in &mut with_exponents {
            let most = random.choice([16, 300, 70_000, i32::MAX]).unwrap();
            case[1] = random.i32(-most..most) as u128;
        }
        let body = format!("%r = call {ty} @llvm.ldexp({ty} %a, i32 %b)");
        Operation::new(&[ty, "i32"], ty, body).check(&with_exponents, |[a, b, _], result| {
            is_within(ty, result, libm::ldexp(value(ty, a), b as i32), 0)
        });

        let pair = format!("{{{ty}, i32}}");
        let frexp = |member: u32| {
            format!("%p = call {pair} @llvm.frexp({ty} %a) %r = extractvalue {pair} %p, {member}")
        };
        Operation::new(&[ty], ty, frexp(0)).check(cases(ty), |[a, ..], result| {
            is_within(ty, result, libm::frexp(value(ty, a)).0, 0)
        });
        Operation::new(&[ty], "i32", frexp(1)).check(cases(ty), |[a, ..], result| {
            !value(ty, a).is_finite() || result as i32 == libm::frexp(value(ty, a)).1
        });
    }
}

#[test]
fn extrema() {
    fn larger(a: f64, b: f64) -> f64 {
        std::cmp::max_by(a, b, f64::total_cmp)
    }
    fn smaller(a: f64, b: f64) -> f64 {
        -larger(-a, -b)
    }
    // These may give a NaN for a signalling one.
    for (name, model) in [("minnum", f64::min as Model), ("maxnum", f64::max)] {
        for ty in TYPES {
            let body = format!("%r = call {ty} @llvm.{name}({ty} %a, {ty} %b)");
            Operation::new(&[ty; 2], ty, body).check(cases(ty), |[a, b, _], result| {
                let wanted = model(value(ty, a), value(ty, b));
                is_signalling(ty, a)
                    || is_signalling(ty, b)
                    || value(ty, result) == wanted
                    || is_within(ty, result, wanted, 0)
            });
        }
    }
    check(
        &TYPES,
        0,
        &[
            ("%r = call T @llvm.minimum(T %a, T %b)", |a, b| {
                if a.is_nan() || b.is_nan() { f64::NAN } else { smaller(a, b) }
            }),
            ("%r = call T @llvm.minimumnum(T %a, T %b)", |a, b| match (a.is_nan(), b.is_nan()) {
                (true, _) => b,
                (_, true) => a,
                _ => smaller(a, b),
            }),
            ("%r = call T @llvm.maximum(T %a, T %b)", |a, b| {
                if a.is_nan() || b.is_nan() { f64::NAN } else { larger(a, b) }
            }),
            ("%r = call T @llvm.maximumnum(T %a, T %b)", |a, b| match (a.is_nan(), b.is_nan()) {
                (true, _) => b,
                (_, true) => a,
                _ => larger(a, b),
            }),
        ],
    );
}

#[test]
fn approximations() {
    check(
        &["half", "float"],
        2,
        &[
            ("%r = call T @llvm.exp(T %a)", |a, _| a.exp()),
            ("%r = call T @llvm.exp2(T %a)", |a, _| a.exp2()),
            ("%r = call T @llvm.exp10(T %a)", |a, _| 10f64.powf(a)),
            ("%r = call T @llvm.log(T %a)", |a, _| a.ln()),
            ("%r = call T @llvm.log2(T %a)", |a, _| a.log2()),
            ("%r = call T @llvm.log10(T %a)", |a, _| a.log10()),
            ("%r = fdiv T %a, %b, !fpmath !{float 2.5}", |a, b| a / b),
            ("%r = call T @llvm.sqrt(T %a), !fpmath !{float 2.0}", |a, _| a.sqrt()),
        ],
    );
}

#[test]
fn between_floats() {
    for (from, to) in TYPES
        .iter()
        .flat_map(|from| TYPES.map(|to| (*from, to)))
        .filter(|(from, to)| bits(from) != bits(to))
    {
        let op = if bits(from) < bits(to) { "fpext" } else { "fptrunc" };
        let mut cases = cases(from).to_vec();
        // Just above a tie of each narrower type, where rounding twice goes wrong.
        for (case, precision) in cases.iter_mut().step_by(8).zip([8, 11, 24]) {
            case[0] = nearest(from, 1.0 + 0.5f64.powi(precision)) + 1;
        }
        let operation = Operation::new(&[from], to, format!("%r = {op} {from} %a to {to}"));
        operation.check(&cases, |[a, ..], result| is_within(to, result, value(from, a), 0));
    }
}

/// An integer as a double whose last bit records what was cut off, so that rounding it again to a
/// narrower type is right.
fn sticky(magnitude: u128) -> f64 {
    let cut = (128 - magnitude.leading_zeros()).saturating_sub(53);
    ((magnitude >> cut | u128::from(magnitude.trailing_zeros() < cut)) << cut) as f64
}

#[test]
fn from_integers() {
    for (ty, width) in
        TYPES.iter().flat_map(|ty| [1, 16, 32, 48, 64, 128].map(|width| (*ty, width)))
    {
        for op in ["uitofp", "sitofp"] {
            let operation = Operation::new(
                &[&format!("i{width}")],
                ty,
                format!("%r = {op} i{width} %a to {ty}"),
            );
            operation.check(&integers::cases(width), |[a, ..], result| {
                let is_negative = op == "sitofp" && signed(a, width) < 0;
                let magnitude = if is_negative { signed(a, width).unsigned_abs() } else { a };
                let size = if ty == "double" { magnitude as f64 } else { sticky(magnitude) };
                is_within(ty, result, if is_negative { -size } else { size }, 0)
            });
        }
    }
}

#[test]
fn to_integers() {
    for (ty, width) in TYPES.iter().flat_map(|ty| [8, 32, 48, 64, 128].map(|width| (*ty, width))) {
        let integer = format!("i{width}");
        let convert = |op| {
            Operation::new(&[ty], &integer, format!("%r = call {integer} @llvm.{op}.sat({ty} %a)"))
        };
        let most = (mask(width) >> 1) as i128;
        convert("fptoui")
            .check(cases(ty), |[a, ..], result| result == (value(ty, a) as u128).min(mask(width)));
        convert("fptosi").check(cases(ty), |[a, ..], result| {
            signed(result, width) == (value(ty, a) as i128).clamp(!most, most)
        });

        let whole = [
            ("fptoui T %a to I", f64::trunc as fn(f64) -> f64),
            ("fptosi T %a to I", f64::trunc),
            ("call I @llvm.lround(T %a)", f64::round),
            ("call I @llvm.lrint(T %a)", f64::round_ties_even),
        ];
        for (instruction, round) in whole {
            let body = format!("%r = {}", instruction.replace('T', ty).replace('I', &integer));
            let half = 2f64.powi(width as i32 - 1);
            let is_unsigned = instruction.starts_with("fptoui");
            let range = if is_unsigned { 0.0..2.0 * half } else { -half..half };
            Operation::new(&[ty], &integer, body).check(cases(ty), |[a, ..], result| {
                let wanted = round(value(ty, a));
                let bits = if is_unsigned { wanted as u128 } else { wanted as i128 as u128 };
                !range.contains(&wanted) || result == bits & mask(width)
            });
        }
    }
}

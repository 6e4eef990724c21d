//! Floating-point operations and conversions, against the host's.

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

/// The bits of the nearest number of the type, by search, so that nothing is rounded twice.
fn nearest(ty: &str, number: f64) -> u128 {
    let sign = 1 << (bits(ty) - 1);
    let (mut low, mut high) = (0, sign - 1);
    while low < high {
        let middle = u128::div_ceil(low + high, 2);
        if value(ty, middle) <= number.abs() { low = middle } else { high = middle - 1 }
    }
    let (below, above) = (value(ty, low), value(ty, low + 1));
    let gap = if above.is_infinite() { below - value(ty, low - 1) } else { above - below };
    let excess = number.abs() - below;
    let rounds_up = 2.0 * excess > gap || 2.0 * excess == gap && low % 2 == 1;
    low + u128::from(rounds_up) + if number.is_sign_negative() { sign } else { 0 }
}

pub(crate) fn is_within(ty: &str, result: u128, wanted: f64, ulps: u128) -> bool {
    if wanted.is_nan() {
        value(ty, result).is_nan()
    } else {
        result.abs_diff(nearest(ty, wanted)) <= ulps
    }
}

pub(crate) fn cases(ty: &str) -> Vec<[u128; 3]> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut number = || {
        let edges = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.0, f64::INFINITY, f64::NEG_INFINITY];
        match random.u32(0..8) {
            0 => nearest(ty, edges[random.usize(0..edges.len())]),
            1 => random.u128(..) & mask(bits(ty)) >> random.u32(0..bits(ty)),
            2 | 3 => random.u128(..) & mask(bits(ty)),
            4 => nearest(ty, (random.f64() - 0.5) * 2f64.powi(random.i32(0..130))),
            _ => nearest(ty, (random.f64() - 0.5) * 200.0),
        }
    };
    (0..256).map(|_| [number(), number(), number()]).collect()
}

type Model = fn(f64, f64) -> f64;

fn check(types: &[&str], ulps: u128, operations: &[(&str, Model)]) {
    for ty in types {
        for (body, model) in operations {
            let operands = if body.contains("%b") { vec![*ty; 2] } else { vec![*ty] };
            let operation = Operation::new(&operands, ty, body.replace('T', ty));
            operation.check(&cases(ty), |[a, b, _], result| {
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
            ("%r = fsub T %a, %b", |a, b| a - b),
            ("%r = fmul T %a, %b", |a, b| a * b),
            ("%r = fdiv T %a, %b", |a, b| a / b),
            ("%r = frem T %a, %b", |a, b| a % b),
            ("%r = call T @llvm.sqrt(T %a)", |a, _| a.sqrt()),
            ("%r = call T @llvm.round(T %a)", |a, _| a.round()),
            ("%r = call T @llvm.roundeven(T %a)", |a, _| a.round_ties_even()),
        ],
    );
}

#[test]
fn extrema() {
    fn larger(a: f64, b: f64) -> f64 {
        std::cmp::max_by(a, b, f64::total_cmp)
    }
    check(
        &TYPES,
        0,
        &[
            ("%r = call T @llvm.maximum(T %a, T %b)", |a, b| {
                if a.is_nan() || b.is_nan() { f64::NAN } else { larger(a, b) }
            }),
            ("%r = call T @llvm.maximumnum(T %a, T %b)", |a, b| {
                if a.is_nan() || b.is_nan() { a.max(b) } else { larger(a, b) }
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
        let mut cases = cases(from);
        // Just above a tie of each narrower type, where rounding twice goes wrong.
        cases.extend(
            [8, 11, 24].map(|precision| [nearest(from, 1.0 + 0.5f64.powi(precision)) + 1; 3]),
        );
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
            .check(&cases(ty), |[a, ..], result| result == (value(ty, a) as u128).min(mask(width)));
        convert("fptosi").check(&cases(ty), |[a, ..], result| {
            signed(result, width) == (value(ty, a) as i128).clamp(!most, most)
        });
    }
}

//! The read-modify-write operations of every memory.

use half::{bf16, f16};
use rewave_isa::Reg;

use crate::exec::bits::signed;
use crate::float::{Float, Mode};
use crate::sanitizer::Kind;

/// Rounds to nearest and keeps denormals.
const EXACT: Mode = Mode::new(0xf0, false, false);

#[derive(Clone, Copy)]
struct Values {
    old: u64,
    a: u64,
    b: u64,
    bits: u32,
    mode: Mode,
}

#[derive(Clone, Copy)]
pub(super) struct Atomic {
    pub(super) bytes: usize,
    update: fn(Values) -> u64,
    /// It is a swap or a compare-and-swap.
    exchanges: bool,
}

impl Atomic {
    /// From what follows `atomic_` in a mnemonic.
    pub(super) fn of_memory(name: &str) -> Option<Atomic> {
        let bytes = if name.ends_with("_x2") || name.ends_with("_f64") { 8 } else { 4 };
        let update = update(name.trim_end_matches("_x2"))?;
        Some(Atomic { bytes, update, exchanges: name.contains("swap") })
    }

    /// From the two ends of a `ds_` mnemonic, such as `min` and `i32`.
    pub(super) fn of_lds(stem: &str, ty: &str) -> Option<Atomic> {
        let update = match (stem, &ty[..1]) {
            ("wrxchg", _) => update("swap"),
            ("cmpstore", "b") => update("cmpswap"),
            ("cmpstore", _) => update(&format!("cmpswap_{ty}")),
            ("min" | "max", "i") => update(&format!("s{stem}")),
            ("min" | "max", "u") => update(&format!("u{stem}")),
            (_, "f") | ("pk_add", _) => update(&format!("{stem}_{ty}")),
            _ => update(stem),
        };
        let bytes = if ty.ends_with("64") { 8 } else { 4 };
        let exchanges = stem == "wrxchg" || stem.starts_with("cmpst");
        Some(Atomic { bytes, update: update?, exchanges })
    }

    pub(super) fn kind(self, returns: bool) -> Kind {
        match returns {
            _ if self.exchanges => Kind::Exchange,
            true => Kind::Update,
            false => Kind::Reduce,
        }
    }

    /// A compare-and-swap has both its operands in one run of registers.
    pub(super) fn split(self, data: Reg) -> [Option<Reg>; 2] {
        let dwords = self.bytes as u8 / 4;
        let second = (data.dwords > dwords).then(|| Reg::new(data.dword(dwords).first, dwords));
        [Some(Reg::new(data.first, dwords)), second]
    }

    /// Only LDS follows the wave's denormal mode.
    pub(super) fn apply(self, old: u64, a: u64, b: u64, lds_mode: Option<Mode>) -> u64 {
        let mode = lds_mode.unwrap_or(EXACT);
        (self.update)(Values { old, a, b, bits: 8 * self.bytes as u32, mode })
    }
}

fn update(name: &str) -> Option<fn(Values) -> u64> {
    Some(match name {
        "swap" => |v| v.a,
        "add" => |v| v.old.wrapping_add(v.a),
        "sub" => |v| v.old.wrapping_sub(v.a),
        "rsub" => |v| v.a.wrapping_sub(v.old),
        "and" => |v| v.old & v.a,
        "or" => |v| v.old | v.a,
        "xor" => |v| v.old ^ v.a,
        "umin" => |v| v.old.min(v.a),
        "umax" => |v| v.old.max(v.a),
        "smin" => |v| signed(v.old, v.bits).min(signed(v.a, v.bits)) as u64,
        "smax" => |v| signed(v.old, v.bits).max(signed(v.a, v.bits)) as u64,
        "inc" => |v| if v.old >= v.a { 0 } else { v.old + 1 },
        "dec" => |v| if v.old == 0 || v.old > v.a { v.a } else { v.old - 1 },
        "mskor" => |v| v.old & !v.a | v.b,
        "wrap" => |v| if v.old >= v.a { v.old - v.a } else { v.old + v.b },
        // The two families take the compared value and the new one in opposite orders.
        "cmpswap" => |v| if v.old == v.b { v.a } else { v.old },
        "cmpst" => |v| if v.old == v.a { v.b } else { v.old },
        "cmpswap_f32" => |v| compare_and_store::<f32>(Values { a: v.b, b: v.a, ..v }),
        "cmpswap_f64" => |v| compare_and_store::<f64>(Values { a: v.b, b: v.a, ..v }),
        "csub" | "sub_clamp" => |v| v.old.saturating_sub(v.a),
        "cond_sub" => |v| v.old.checked_sub(v.a).unwrap_or(v.old),
        "cmpst_f32" => compare_and_store::<f32>,
        "cmpst_f64" => compare_and_store::<f64>,
        "condxchg32" => |v| {
            let half = |shift: u32| match (v.a >> shift) as u32 {
                new if new >> 31 != 0 => u64::from(new & !(1 << 31)) << shift,
                _ => v.old & 0xffff_ffff << shift,
            };
            half(0) | half(32)
        },
        "add_f32" => |v| float::<f32>(v, Mode::add),
        "min_f32" => |v| float::<f32>(v, Mode::min),
        "max_f32" => |v| float::<f32>(v, Mode::max),
        "add_f64" => |v| float::<f64>(Values { mode: EXACT, ..v }, Mode::add),
        "min_f64" => |v| float::<f64>(v, Mode::min),
        "max_f64" => |v| float::<f64>(v, Mode::max),
        "pk_add_f16" => add_halves::<f16>,
        "pk_add_bf16" => add_halves::<bf16>,
        _ => return None,
    })
}

fn float<F: Float>(v: Values, function: fn(Mode, F, F) -> F) -> u64 {
    let [old, a] = [v.old, v.a].map(|bits| v.mode.input(F::with_bits(bits)));
    v.mode.output(function(EXACT, old, a)).bits()
}

fn compare_and_store<F: Float>(v: Values) -> u64 {
    if F::with_bits(v.old) == F::with_bits(v.a) { v.b } else { v.old }
}

fn add_halves<F: Float>(v: Values) -> u64 {
    let high = Values { old: v.old >> 16, a: v.a >> 16, ..v };
    float::<F>(v, Mode::add) | float::<F>(high, Mode::add) << 16
}

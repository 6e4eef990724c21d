//! LLVM's generic intrinsics on integers.

use rewave_ir::IntPredicate;

use super::{Lowered, Site};
use crate::{
    lir::IntOp,
    lower::{Lowerer, arithmetic::Overflowing, instruction::one},
};

/// The comparison that holds when `smax`, `umin` and the like give their first operand.
pub(super) fn extremum_predicate(name: &str) -> Option<IntPredicate> {
    match name {
        "smax" => Some(IntPredicate::Sgt),
        "smin" => Some(IntPredicate::Slt),
        "umax" => Some(IntPredicate::Ugt),
        "umin" => Some(IntPredicate::Ult),
        _ => None,
    }
}

/// Reads `sadd`, `umul` and the like: the operation, and whether it is signed.
fn overflowing(name: &str) -> Option<(Overflowing, bool)> {
    let op = match name.strip_prefix(['s', 'u'])? {
        "add" => Overflowing::Add,
        "sub" => Overflowing::Sub,
        "mul" => Overflowing::Mul,
        "shl" => Overflowing::Shl,
        _ => return None,
    };
    Some((op, name.starts_with('s')))
}

impl Lowerer<'_> {
    pub(super) fn integer_intrinsic(&mut self, site: &Site) -> Lowered {
        let Site { name, ty, args, .. } = *site;
        let element = |value| self.types.scalar(self.source.ty(value));
        let Some(bits) = args.first().and_then(|&first| self.types.int_bits(element(first))) else {
            return Ok(None);
        };
        let first = &args[..1];
        let parts = match name {
            "abs" => self.map_numbers(ty, first, |b, x| b.absolute(bits, x[0])),
            "ctpop" | "ctlz" | "cttz" => self.map_numbers(ty, first, |b, x| {
                let count = match name {
                    "ctpop" => b.count_ones(bits, x[0]),
                    "ctlz" => b.count_zeros(IntOp::LeadingZeros, bits, x[0]),
                    _ => b.count_zeros(IntOp::TrailingZeros, bits, x[0]),
                };
                b.widen(count, x[0].len())
            }),
            "bswap" | "bitreverse" => {
                self.map_numbers(ty, first, |b, x| b.reverse(bits, x[0], name == "bswap"))
            }
            "fshl" | "fshr" => self.map_numbers(ty, &site.exactly::<3>()?, |b, x| {
                b.funnel(name == "fshl", bits, x[0], x[1], x[2])
            }),
            "scmp" | "ucmp" => {
                use IntPredicate::*;
                let (order, width) = (
                    if name == "scmp" { [Sgt, Slt] } else { [Ugt, Ult] },
                    self.types.bits(self.types.scalar(ty)),
                );
                self.map_numbers(ty, &site.exactly::<2>()?, |b, x| {
                    let [above, below] =
                        order.map(|predicate| b.compare_integers(predicate, bits, x[0], x[1]));
                    let (otherwise, minus_one) = (b.number(above), b.dword(u32::MAX));
                    let sign = b.select(below, minus_one, otherwise);
                    b.resize(&[sign], 32, width as u32, true)
                })
            }
            _ if let Some(predicate) = extremum_predicate(name) => {
                self.map_numbers(ty, &site.exactly::<2>()?, |b, x| {
                    b.pick(predicate, bits, x[0], x[1])
                })
            }
            _ if let Some((op, signed)) = name.strip_suffix(".sat").and_then(overflowing) => self
                .map_numbers(ty, &site.exactly::<2>()?, |b, x| {
                    b.saturating(op, signed, bits, x[0], x[1])
                }),
            _ if let Some((op, signed)) =
                name.strip_suffix(".with.overflow").and_then(overflowing) =>
            {
                self.map_to_pairs(&site.exactly::<2>()?, |b, x| {
                    let (result, overflowed) = b.overflowing(op, signed, bits, x[0], x[1]);
                    (result, one(overflowed))
                })
            }
            "smul.fix" | "umul.fix" | "smul.fix.sat" | "umul.fix.sat" => {
                let [x, y, scale] = site.exactly()?;
                let (scale, signed) =
                    (self.immediate(site, scale)?.min(bits), name.starts_with('s'));
                self.map_numbers(ty, &[x, y], |b, x| {
                    b.fixed_product(signed, name.ends_with(".sat"), bits, scale, x[0], x[1])
                })
            }
            _ => return Ok(None),
        };
        parts.map(Some)
    }
}

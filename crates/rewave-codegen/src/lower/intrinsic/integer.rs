//! LLVM's generic intrinsics on integers.

use rewave_ir::{
    Generic::{self, *},
    IntPredicate,
};

use super::{Lowered, Site};
use crate::{
    lir::IntOp,
    lower::{Lowerer, shape::one},
};

impl Lowerer<'_> {
    pub(super) fn integer_intrinsic(&mut self, site: &Site, op: Generic) -> Lowered {
        let Site { ty, args, .. } = *site;
        let element = |value| self.types.scalar(self.source.ty(value));
        let Some(bits) = args.first().and_then(|&first| self.types.int_bits(element(first))) else {
            return Ok(None);
        };
        if let Some(parts) = self.intrinsic_on_pairs(op, args)? {
            return Ok(Some(parts));
        }
        let first = &args[..1];
        let parts = match op {
            Abs => self.map_numbers(ty, first, |b, x| b.absolute(bits, x[0])),
            Ctpop | Ctlz | Cttz => self.map_numbers(ty, first, |b, x| {
                let count = match op {
                    Ctpop => b.count_ones(bits, x[0]),
                    Ctlz => b.count_zeros(IntOp::LeadingZeros, bits, x[0]),
                    _ => b.count_zeros(IntOp::TrailingZeros, bits, x[0]),
                };
                b.widen(count, x[0].len())
            }),
            Bswap | BitReverse => {
                self.map_numbers(ty, first, |b, x| b.reverse(bits, x[0], op == Bswap))
            }
            Fshl | Fshr => self.map_numbers(ty, &site.exactly::<3>()?, |b, x| {
                b.funnel(op == Fshl, bits, x[0], x[1], x[2])
            }),
            SCmp | UCmp => {
                use IntPredicate::*;
                let order = if op == SCmp { [Sgt, Slt] } else { [Ugt, Ult] };
                let width = self.types.bits(self.types.scalar(ty));
                self.map_numbers(ty, &site.exactly::<2>()?, |b, x| {
                    let [above, below] =
                        order.map(|predicate| b.compare_integers(predicate, bits, x[0], x[1]));
                    let otherwise = b.number(above);
                    let minus_one = b.dword(u32::MAX);
                    let sign = b.select(below, minus_one, otherwise);
                    b.resize(&[sign], 32, width as u32, true)
                })
            }
            _ if let Some(predicate) = op.extremum_predicate() => {
                self.map_numbers(ty, &site.exactly::<2>()?, |b, x| {
                    b.pick(predicate, bits, x[0], x[1])
                })
            }
            _ if let Some((op, signed)) = op.saturating() => {
                self.map_numbers(ty, &site.exactly::<2>()?, |b, x| {
                    b.saturating(op, signed, bits, x[0], x[1])
                })
            }
            _ if let Some((op, signed)) = op.overflowing() => {
                self.map_to_pairs(&site.exactly::<2>()?, |b, x| {
                    let (result, overflowed) = b.overflowing(op, signed, bits, x[0], x[1]);
                    (result, one(overflowed))
                })
            }
            SMulFix | UMulFix | SMulFixSat | UMulFixSat => {
                let [x, y, scale] = site.exactly()?;
                let scale = self.immediate(site, scale)?.min(bits);
                let signed = matches!(op, SMulFix | SMulFixSat);
                let saturates = matches!(op, SMulFixSat | UMulFixSat);
                self.map_numbers(ty, &[x, y], |b, x| {
                    b.fixed_product(signed, saturates, bits, scale, x[0], x[1])
                })
            }
            _ => return Ok(None),
        };
        parts.map(Some)
    }
}

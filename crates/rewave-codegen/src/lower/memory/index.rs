//! Takes the constant out of an index, so that neighbouring accesses share the rest of their address.

use rewave_ir::{BinaryOp, CastOp, Flags, Function, Instruction, Value};
use smallvec::{SmallVec, smallvec};

/// How many operations deep a constant is looked for.
const DEPTH: u32 = 3;

/// An index as a sum of scaled values, which are all extended alike, and a constant.
pub(super) struct Sum {
    pub(super) terms: SmallVec<[(Value, i64); 2]>,
    pub(super) is_signed: bool,
    pub(super) constant: i64,
}

/// `width` is that of the pointer.
pub(super) fn split(function: &Function, index: Value, width: u32) -> Sum {
    let (narrow, is_signed) = match function.instruction(index) {
        Some(&Instruction::Cast { op: CastOp::SExt, value, .. }) => (value, true),
        Some(&Instruction::Cast { op: CastOp::ZExt, value, .. }) => (value, false),
        _ => (index, true),
    };
    let bits = |value| function.types.bits(function.types.scalar(function.ty(value)));
    let whole = || Sum { terms: smallvec![(index, 1)], is_signed: true, constant: 0 };
    let splitter = Splitter { function, is_signed, may_wrap: bits(narrow) >= width.into() };
    splitter.peel(narrow, DEPTH).unwrap_or_else(whole)
}

struct Splitter<'a> {
    function: &'a Function,
    is_signed: bool,
    /// Whether the arithmetic is as wide as the pointer's, and so wraps in the same way.
    may_wrap: bool,
}

impl Splitter<'_> {
    /// `None` unless there is a constant to take out.
    fn peel(&self, value: Value, depth: u32) -> Option<Sum> {
        let &Instruction::Binary { op, lhs, rhs, flags, .. } = self.function.instruction(value)?
        else {
            return None;
        };
        let no_wrap = if self.is_signed { Flags::NSW } else { Flags::NUW };
        let is_exact = self.may_wrap || flags.contains(no_wrap);
        let adds = op == BinaryOp::Add && is_exact
            || op == BinaryOp::Or && flags.contains(Flags::DISJOINT);
        let inner = |operand| self.peel(operand, depth.checked_sub(1)?);
        let constant = self.function.signed_int(rhs).filter(|&term| self.is_signed || term >= 0);
        let factor = match (op, constant) {
            (_, Some(constant)) if adds => {
                let terms = smallvec![(lhs, 1)];
                return Some(Sum { terms, is_signed: self.is_signed, constant });
            }
            (_, None) if adds => {
                return [(lhs, rhs), (rhs, lhs)].into_iter().find_map(|(operand, other)| {
                    let mut sum = inner(operand)?;
                    sum.terms.insert(0, (other, 1));
                    Some(sum)
                });
            }
            (BinaryOp::Shl, Some(amount @ 0..31)) if is_exact => 1 << amount,
            (BinaryOp::Mul, Some(factor)) if is_exact => factor,
            _ => return None,
        };
        let mut sum = inner(lhs)?;
        sum.terms.iter_mut().for_each(|term| term.1 = term.1.wrapping_mul(factor));
        sum.constant = sum.constant.wrapping_mul(factor);
        Some(sum)
    }
}

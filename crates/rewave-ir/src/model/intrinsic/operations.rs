//! The intrinsics that are a simpler operation done in some way.

use super::table::Generic;
use crate::model::operators::{BinaryOp, IntPredicate};

/// How a `vector.reduce` intrinsic joins two elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Binary(BinaryOp),
    Intrinsic(Generic),
}

impl Generic {
    pub fn reduction(self) -> Option<Reduction> {
        use {Generic::*, Reduction::*};
        Some(match self {
            ReduceAdd => Binary(BinaryOp::Add),
            ReduceMul => Binary(BinaryOp::Mul),
            ReduceAnd => Binary(BinaryOp::And),
            ReduceOr => Binary(BinaryOp::Or),
            ReduceXor => Binary(BinaryOp::Xor),
            ReduceFAdd => Binary(BinaryOp::FAdd),
            ReduceFMul => Binary(BinaryOp::FMul),
            ReduceSMin => Intrinsic(SMin),
            ReduceSMax => Intrinsic(SMax),
            ReduceUMin => Intrinsic(UMin),
            ReduceUMax => Intrinsic(UMax),
            ReduceFMin => Intrinsic(MinNum),
            ReduceFMax => Intrinsic(MaxNum),
            ReduceFMinimum => Intrinsic(Minimum),
            ReduceFMaximum => Intrinsic(Maximum),
            ReduceFMinimumNum => Intrinsic(MinimumNum),
            ReduceFMaximumNum => Intrinsic(MaximumNum),
            _ => return None,
        })
    }

    /// The operation of a `with.overflow` intrinsic, and whether it is signed.
    pub fn overflowing(self) -> Option<(BinaryOp, bool)> {
        use Generic::*;
        let op = match self {
            SAddWithOverflow | UAddWithOverflow => BinaryOp::Add,
            SSubWithOverflow | USubWithOverflow => BinaryOp::Sub,
            SMulWithOverflow | UMulWithOverflow => BinaryOp::Mul,
            _ => return None,
        };
        Some((op, matches!(self, SAddWithOverflow | SSubWithOverflow | SMulWithOverflow)))
    }

    /// The operation of `sadd.sat` and its like, and whether it is signed.
    pub fn saturating(self) -> Option<(BinaryOp, bool)> {
        use Generic::*;
        let op = match self {
            SAddSat | UAddSat => BinaryOp::Add,
            SSubSat | USubSat => BinaryOp::Sub,
            SShlSat | UShlSat => BinaryOp::Shl,
            _ => return None,
        };
        Some((op, matches!(self, SAddSat | SSubSat | SShlSat)))
    }

    /// The comparison that holds when `smax`, `umin` and the like give their first operand.
    pub fn extremum_predicate(self) -> Option<IntPredicate> {
        match self {
            Self::SMax => Some(IntPredicate::Sgt),
            Self::SMin => Some(IntPredicate::Slt),
            Self::UMax => Some(IntPredicate::Ugt),
            Self::UMin => Some(IntPredicate::Ult),
            _ => None,
        }
    }
}

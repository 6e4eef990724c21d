//! Follows a pointer back to the alloca that it points into.

use rewave_ir::{CastOp, Function, Instruction, Offsets, Value};
use smallvec::SmallVec;

/// How far back through casts and `getelementptr`s a pointer is followed.
const LOOK_BACK: usize = 8;

/// An offset in bytes: the sum of a constant and some terms.
#[derive(Default)]
pub(super) struct Offset {
    pub(super) constant: i64,
    pub(super) terms: SmallVec<[Term; 1]>,
}

/// An index that is not a constant, times a stride.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Term {
    pub(super) index: Value,
    pub(super) stride: u64,
    /// The `getelementptr` that adds it.
    pub(super) added_by: Value,
}

/// The alloca that a pointer points into, and where.
pub(super) fn trace(function: &Function, mut pointer: Value) -> Option<(Value, Offset)> {
    function.types.address_space(function.ty(pointer))?;
    let mut sum = Offset::default();
    for _ in 0..LOOK_BACK {
        pointer = match *function.instruction(pointer)? {
            Instruction::Alloca { .. } => return Some((pointer, sum)),
            Instruction::Cast { op: CastOp::AddrSpaceCast, value, .. } => value,
            Instruction::GetElementPtr { source, base, ref indices, .. } => {
                let offsets = Offsets::of(function, source, indices);
                sum.constant = sum.constant.wrapping_add(offsets.constant);
                let term = |(index, stride)| Term { index, stride, added_by: pointer };
                sum.terms.extend(offsets.scaled.into_iter().map(term));
                base
            }
            _ => return None,
        };
    }
    None
}

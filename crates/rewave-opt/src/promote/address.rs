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
pub(super) fn trace(function: &Function, pointer: Value) -> Option<(Value, Offset)> {
    function.types.address_space(function.ty(pointer))?;
    // Most pointers lead to no alloca, and their offsets are not worth adding up.
    let is_alloca =
        |&it: &Value| matches!(function.instruction(it), Some(Instruction::Alloca { .. }));
    let alloca = origins(function, pointer).find(is_alloca)?;
    let mut sum = Offset::default();
    for step in origins(function, pointer) {
        if let Some(Instruction::GetElementPtr { source, indices, .. }) = function.instruction(step)
        {
            let offsets = Offsets::of(function, *source, indices);
            sum.constant = sum.constant.wrapping_add(offsets.constant);
            let term = |(index, stride)| Term { index, stride, added_by: step };
            sum.terms.extend(offsets.scaled.into_iter().map(term));
        }
    }
    Some((alloca, sum))
}

/// A pointer, and those that it is derived from.
fn origins(function: &Function, pointer: Value) -> impl Iterator<Item = Value> {
    let origin = |&pointer: &Value| match *function.instruction(pointer)? {
        Instruction::Cast { op: CastOp::AddrSpaceCast, value, .. } => Some(value),
        Instruction::GetElementPtr { base, .. } => Some(base),
        _ => None,
    };
    std::iter::successors(Some(pointer), origin).take(LOOK_BACK)
}

//! What can be asked of any instruction: its operands, its successors and what it calls.

use smallvec::SmallVec;

use crate::{Block, Call, Callee, Instruction, Intrinsic, Value};

/// Visits the operands through either kind of reference.
macro_rules! each_operand {
    ($instruction:expr, $visit:expr, $($reference:tt)+) => {{
        use Instruction::*;
        let mut visit = $visit;
        match $instruction {
            FNeg { value: a, .. }
            | Cast { value: a, .. }
            | Freeze { value: a }
            | ExtractValue { aggregate: a, .. }
            | Load { pointer: a, .. }
            | VaArg { list: a }
            | Branch { condition: a, .. } => visit(a),
            Binary { lhs: a, rhs: b, .. }
            | ICmp { lhs: a, rhs: b, .. }
            | FCmp { lhs: a, rhs: b, .. }
            | ExtractElement { vector: a, index: b }
            | ShuffleVector { lhs: a, rhs: b, .. }
            | InsertValue { aggregate: a, element: b, .. }
            | Store { value: a, pointer: b, .. }
            | AtomicRmw { pointer: a, value: b, .. } => [a, b].into_iter().for_each(visit),
            Select { condition: a, if_true: b, if_false: c, .. }
            | InsertElement { vector: a, element: b, index: c }
            | CmpXchg { pointer: a, expected: b, new: c, .. } => {
                [a, b, c].into_iter().for_each(visit);
            }
            Alloca { count: value, .. } | Return { value } => value.into_iter().for_each(visit),
            Phi { incoming, .. } => incoming.into_iter().for_each(|(_, value)| visit(value)),
            GetElementPtr { base, indices, .. } => {
                visit(base);
                indices.into_iter().for_each(visit);
            }
            Call(call) => {
                if let Callee::Value(callee) = $($reference)+ call.callee {
                    visit(callee);
                }
                for argument in $($reference)+ call.arguments {
                    visit($($reference)+ argument.value);
                }
            }
            Switch { value, cases, .. } => {
                visit(value);
                cases.into_iter().for_each(|(case, _)| visit(case));
            }
            Fence { .. } | Jump { .. } | Unreachable => {}
        }
    }};
}

impl Instruction {
    /// Visits the operands in the order of the text, a callee first.
    pub fn for_each_operand(&self, mut visit: impl FnMut(Value)) {
        each_operand!(self, |operand: &Value| visit(*operand), &);
    }

    pub(crate) fn for_each_operand_mut(&mut self, visit: impl FnMut(&mut Value)) {
        each_operand!(self, visit, &mut);
    }

    /// The intrinsic that it calls, with the call.
    pub fn as_intrinsic(&self) -> Option<(&Intrinsic, &Call)> {
        match self {
            Self::Call(call) if let Callee::Intrinsic(intrinsic) = &call.callee => {
                Some((intrinsic, call))
            }
            _ => None,
        }
    }

    pub fn is_terminator(&self) -> bool {
        use Instruction::*;
        matches!(self, Return { .. } | Jump { .. } | Branch { .. } | Switch { .. } | Unreachable)
    }

    /// One block for each edge, so a block may appear more than once. A switch's default is first.
    pub fn successors(&self) -> SmallVec<[Block; 4]> {
        match *self {
            Self::Jump { target } => SmallVec::from_slice(&[target]),
            Self::Branch { if_true, if_false, .. } => SmallVec::from_slice(&[if_true, if_false]),
            Self::Switch { default, ref cases, .. } => {
                std::iter::once(default).chain(cases.iter().map(|&(_, block)| block)).collect()
            }
            _ => SmallVec::new(),
        }
    }
}

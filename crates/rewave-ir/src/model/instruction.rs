//! Instructions.

use smallvec::SmallVec;

use crate::{
    Accuracy, AtomicOp, Atomicity, Attributes, BinaryOp, Block, CallingConvention, CastOp, Flags,
    FloatPredicate, IntPredicate, IntRange, Intrinsic, MemoryFlags, Ordering, PassedAttributes,
    TailKind, Type, Value,
};

/// An instruction. Its result type is that of the [`ValueData`](crate::ValueData) around it.
/// Alignments are in bytes and always filled in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    Binary {
        op: BinaryOp,
        lhs: Value,
        rhs: Value,
        flags: Flags,
        accuracy: Accuracy,
    },
    FNeg {
        value: Value,
        flags: Flags,
    },
    Cast {
        op: CastOp,
        value: Value,
        flags: Flags,
    },
    ICmp {
        predicate: IntPredicate,
        lhs: Value,
        rhs: Value,
        flags: Flags,
    },
    FCmp {
        predicate: FloatPredicate,
        lhs: Value,
        rhs: Value,
        flags: Flags,
    },
    Select {
        condition: Value,
        if_true: Value,
        if_false: Value,
        flags: Flags,
    },
    Freeze {
        value: Value,
    },
    /// One entry for each edge, so a predecessor may appear more than once, with one value.
    Phi {
        incoming: Box<[(Block, Value)]>,
        flags: Flags,
    },

    ExtractElement {
        vector: Value,
        index: Value,
    },
    InsertElement {
        vector: Value,
        element: Value,
        index: Value,
    },
    /// `None` in the mask is a poison element.
    ShuffleVector {
        lhs: Value,
        rhs: Value,
        mask: Box<[Option<u32>]>,
    },
    ExtractValue {
        aggregate: Value,
        indices: Box<[u32]>,
    },
    InsertValue {
        aggregate: Value,
        element: Value,
        indices: Box<[u32]>,
    },

    Alloca {
        allocated: Type,
        count: Option<Value>,
        align: u32,
    },
    GetElementPtr {
        source: Type,
        base: Value,
        indices: Box<[Value]>,
        flags: Flags,
    },
    Load {
        pointer: Value,
        access: Access,
        atomic: Option<Atomicity>,
        range: Option<Box<IntRange>>,
    },
    Store {
        pointer: Value,
        value: Value,
        access: Access,
        atomic: Option<Atomicity>,
    },
    AtomicRmw {
        op: AtomicOp,
        pointer: Value,
        value: Value,
        access: Access,
        atomic: Atomicity,
    },
    CmpXchg {
        pointer: Value,
        expected: Value,
        new: Value,
        access: Access,
        atomic: Atomicity,
        failure: Ordering,
        weak: bool,
    },
    Fence {
        atomic: Atomicity,
    },

    Call(Box<Call>),
    VaArg {
        list: Value,
    },

    Return {
        value: Option<Value>,
    },
    Jump {
        target: Block,
    },
    Branch {
        condition: Value,
        if_true: Block,
        if_false: Block,
    },
    /// Each case is a distinct integer constant.
    Switch {
        value: Value,
        default: Block,
        cases: Box<[(Value, Block)]>,
    },
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub align: u32,
    pub flags: MemoryFlags,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub callee: Callee,
    pub arguments: Box<[Argument]>,
    /// For a variadic callee, how many arguments are its named parameters.
    pub fixed_parameters: Option<u32>,
    pub result: PassedAttributes,
    pub convention: CallingConvention,
    pub tail: Option<TailKind>,
    pub flags: Flags,
    pub accuracy: Accuracy,
    /// Those of the call site, not of the callee.
    pub attributes: Attributes,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    pub value: Value,
    pub attributes: PassedAttributes,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    /// A direct call if the value is a [`Constant::Global`](crate::Constant::Global).
    Value(Value),
    Intrinsic(Intrinsic),
    InlineAsm(Box<InlineAsm>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    pub template: Box<str>,
    pub constraints: Box<str>,
    pub side_effects: bool,
}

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

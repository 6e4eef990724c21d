//! Values: parameters, constants and instructions. They and blocks refer to each other.

use la_arena::Idx;
use smol_str::SmolStr;

use crate::{
    Accuracy, AtomicOp, Atomicity, Attributes, BinaryOp, CallingConvention, CastOp, Flags,
    FloatPredicate, IntPredicate, IntRange, Intrinsic, MemoryFlags, Metadata, Ordering,
    PassedAttributes, TailKind, Type,
};

pub type Value = Idx<ValueData>;
pub type Block = Idx<BlockData>;
/// An index into [`Function::globals`](crate::Function::globals).
pub type Global = Idx<SmolStr>;

// A large module has a million of these, so anything large or rare in one is boxed.
const _: () = assert!(size_of::<ValueData>() <= 40);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ValueData {
    pub ty: Type,
    pub kind: ValueKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind {
    Parameter(u32),
    Constant(Constant),
    Instruction(Instruction),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BlockData {
    /// Phis first, the terminator last.
    pub instructions: Box<[Value]>,
}

/// A constant. Its type is that of the [`ValueData`] around it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// An integer of at most 64 bits, zero-extended.
    Int(u64),
    /// An integer of more than 64 bits: all its words, lowest first, zero-extended.
    WideInt(Box<[u64]>),
    /// The bits of a number in its own format (16 of them for `half`).
    Float(u64),
    /// The pointer whose bits are all zero, in every address space.
    Null,
    /// `zeroinitializer` of a vector, array or struct. Scalars use the variants above.
    Zero,
    Undef,
    Poison,
    /// The members of a vector, array or struct, each a constant.
    Aggregate(Box<[Value]>),
    /// A vector with this constant in every element.
    Splat(Value),
    /// An array of `i8`.
    Bytes(Box<[u8]>),
    /// The address of a function or variable.
    Global(Global),
    /// A constant expression. Its operands are constants.
    Expression(Box<Instruction>),
    /// An argument of type `metadata`.
    Metadata(Box<Metadata>),
}

/// An instruction. Its result type is that of the [`ValueData`] around it.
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
    /// A direct call if the value is a [`Constant::Global`].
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

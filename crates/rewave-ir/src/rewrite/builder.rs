//! Makes constants and instructions. Nothing is folded, but a cast to the same type is left out.

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::rewriter::Rewriter;
use crate::{
    Access, Accuracy, Argument, Attributes, BinaryOp, Call, Callee, CallingConvention, CastOp,
    Constant, Flags, Function, Instruction, IntPredicate, Intrinsic, MemoryFlags, PassedAttributes,
    Type, TypeKind, Value,
};

/// Inserts before one instruction of the source, whose place in the text all that it makes gets.
pub struct Builder<'r, 'a> {
    rewriter: &'r mut Rewriter<'a>,
    anchor: Value,
    /// For the floating-point operations and the calls that are built.
    flags: Flags,
    accuracy: Accuracy,
}

impl<'a> Rewriter<'a> {
    pub fn before(&mut self, anchor: Value) -> Builder<'_, 'a> {
        Builder { rewriter: self, anchor, flags: Flags::empty(), accuracy: Accuracy::default() }
    }
}

impl<'a> Builder<'_, 'a> {
    /// A builder for another place, for a while.
    pub fn before(&mut self, anchor: Value) -> Builder<'_, 'a> {
        self.rewriter.before(anchor)
    }

    pub fn function(&self) -> &Function {
        self.rewriter.function()
    }

    pub fn ty(&self, value: Value) -> Type {
        self.function().ty(value)
    }

    /// See [`Rewriter::resolve`].
    pub fn resolve(&mut self, value: Value) -> Value {
        self.rewriter.resolve(value)
    }

    /// Sets what the floating-point operations and calls that follow may do.
    pub fn set_fast_math(&mut self, flags: Flags, accuracy: Accuracy) {
        self.flags = flags;
        self.accuracy = accuracy;
    }

    pub fn intern(&mut self, kind: TypeKind) -> Type {
        let known = self.function().types.find(&kind);
        known.unwrap_or_else(|| self.rewriter.function_mut().types.intern(kind))
    }

    /// `element`, or a vector of it if `shape` is a vector.
    pub fn in_shape_of(&mut self, shape: Type, element: Type) -> Type {
        let len = self.function().types.vector_len(shape);
        len.map_or(element, |len| self.intern(TypeKind::Vector { element, len }))
    }

    pub fn constant(&mut self, ty: Type, constant: Constant) -> Value {
        self.rewriter.add_constant(ty, constant, self.anchor)
    }

    /// A scalar, or a vector with it in every element.
    fn splat(&mut self, ty: Type, constant: Constant) -> Value {
        let element = self.function().types.scalar(ty);
        let scalar = self.constant(element, constant);
        if element == ty { scalar } else { self.constant(ty, Constant::Splat(scalar)) }
    }

    /// Of a type, or a vector, of at most 64 bits that `bits` fits in.
    pub fn int(&mut self, ty: Type, bits: u64) -> Value {
        self.splat(ty, Constant::Int(bits))
    }

    /// The nearest number of a floating-point type, or a vector of that.
    pub fn float(&mut self, ty: Type, number: f64) -> Value {
        let bits = match self.function().types.scalar(ty) {
            Type::HALF => half::f16::from_f64(number).to_bits().into(),
            Type::BFLOAT => half::bf16::from_f64(number).to_bits().into(),
            Type::FLOAT => (number as f32).to_bits().into(),
            _ => number.to_bits(),
        };
        self.splat(ty, Constant::Float(bits))
    }

    /// The address of a function, which the body need not have named before.
    pub fn function_address(&mut self, name: &SmolStr) -> Value {
        let global = self.rewriter.global(name);
        self.constant(Type::PTR, Constant::Global(global))
    }

    /// Any instruction, with the type of its result.
    pub fn insert(&mut self, ty: Type, instruction: Instruction) -> Value {
        self.rewriter.insert_before(self.anchor, ty, instruction)
    }

    pub fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        let (flags, accuracy) =
            if op.is_float() { (self.flags, self.accuracy) } else { Default::default() };
        self.insert(self.ty(lhs), Instruction::Binary { op, lhs, rhs, flags, accuracy })
    }

    /// An integer operation with a constant on the right.
    pub fn binary_with(&mut self, op: BinaryOp, lhs: Value, rhs: u64) -> Value {
        let rhs = self.int(self.ty(lhs), rhs);
        self.binary(op, lhs, rhs)
    }

    pub fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        if self.ty(value) == to {
            return value;
        }
        self.insert(to, Instruction::Cast { op, value, flags: Flags::empty() })
    }

    pub fn icmp(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
        let ty = self.in_shape_of(self.ty(lhs), Type::I1);
        self.insert(ty, Instruction::ICmp { predicate, lhs, rhs, flags: Flags::empty() })
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let select = Instruction::Select { condition, if_true, if_false, flags: Flags::empty() };
        self.insert(self.ty(if_true), select)
    }

    pub fn extract_element(&mut self, vector: Value, index: u32) -> Value {
        let ty = self.function().types.scalar(self.ty(vector));
        let index = self.int(Type::I32, index.into());
        self.insert(ty, Instruction::ExtractElement { vector, index })
    }

    pub fn insert_element(&mut self, vector: Value, element: Value, index: u32) -> Value {
        let index = self.int(Type::I32, index.into());
        self.insert(self.ty(vector), Instruction::InsertElement { vector, element, index })
    }

    pub fn extract_value(&mut self, aggregate: Value, index: u32) -> Value {
        let member = self.function().types.member(self.ty(aggregate), index.into());
        let (ty, _) = member.expect("the aggregate has this member");
        self.insert(ty, Instruction::ExtractValue { aggregate, indices: [index].into() })
    }

    pub fn insert_value(&mut self, aggregate: Value, element: Value, index: u32) -> Value {
        let indices = [index].into();
        self.insert(self.ty(aggregate), Instruction::InsertValue { aggregate, element, indices })
    }

    /// Builds an operation on scalars for each element of the operands, or once if they are
    /// scalars. The result has the first operand's type.
    pub fn each_element(
        &mut self,
        operands: &[Value],
        mut build: impl FnMut(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let ty = self.ty(operands[0]);
        let Some(len) = self.function().types.vector_len(ty) else { return build(self, operands) };
        let mut result = self.constant(ty, Constant::Poison);
        for index in 0..len {
            let elements: SmallVec<[Value; 3]> =
                operands.iter().map(|&vector| self.extract_element(vector, index)).collect();
            let element = build(self, &elements);
            result = self.insert_element(result, element, index);
        }
        result
    }

    pub fn load(&mut self, ty: Type, pointer: Value, align: u32) -> Value {
        let access = Access { align, flags: MemoryFlags::empty() };
        self.insert(ty, Instruction::Load { pointer, access, atomic: None, range: None })
    }

    pub fn store(&mut self, value: Value, pointer: Value, align: u32) {
        let access = Access { align, flags: MemoryFlags::empty() };
        self.insert(Type::VOID, Instruction::Store { pointer, value, access, atomic: None });
    }

    /// A call of an intrinsic whose result has the type of its first argument.
    pub fn intrinsic(&mut self, intrinsic: impl Into<Intrinsic>, arguments: &[Value]) -> Value {
        let callee = Callee::Intrinsic(intrinsic.into());
        self.call(self.ty(arguments[0]), CallingConvention::C, callee, arguments)
    }

    /// A call with no attributes.
    pub fn call(
        &mut self,
        result: Type,
        convention: CallingConvention,
        callee: Callee,
        arguments: &[Value],
    ) -> Value {
        let argument = |&value| Argument { value, attributes: PassedAttributes::default() };
        let call = Call {
            callee,
            arguments: arguments.iter().map(argument).collect(),
            fixed_parameters: None,
            result: PassedAttributes::default(),
            convention,
            tail: None,
            flags: self.flags,
            accuracy: self.accuracy,
            attributes: Attributes::default(),
        };
        self.insert(result, Instruction::Call(Box::new(call)))
    }
}

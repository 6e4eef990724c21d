//! Whether an instruction's operands suit it.

use super::{
    intrinsics,
    typing::{Operands, Result},
};
use crate::{
    Architecture, AtomicOp, Atomicity, Call, Callee, CastOp, Constant, Flags, InlineAsm,
    Instruction, Ordering, ParameterAttributes, Type, TypeKind, Value,
};

#[inline]
fn require(condition: bool, message: &str) -> Result {
    if condition { Ok(()) } else { Err(message.to_owned()) }
}

impl Operands<'_> {
    fn sized(&self, ty: Type) -> Result {
        self.need(self.types.is_sized(ty), ty, "a type with a size")
    }

    fn scalar_int(&self, value: Value) -> Result {
        self.need(self.types.int_bits(self.ty(value)).is_some(), self.ty(value), "an integer")
    }

    fn address(&self, value: Value) -> Result {
        self.need(self.types.address_space(self.ty(value)).is_some(), self.ty(value), "a pointer")
    }

    /// `ty` is the result's type, which the parser derived from the operands where it could.
    pub(crate) fn check(&self, ty: Type, instruction: &Instruction) -> Result {
        use Instruction::*;
        match *instruction {
            Binary { op, flags, .. } if op.is_float() => {
                require(Flags::FAST.contains(flags), "this flag is for integer operations")?;
                self.need(self.is_float(ty), ty, "floating-point operands")
            }
            Binary { flags, .. } => {
                require(!flags.intersects(Flags::FAST), "fast-math flags are for floating point")?;
                self.need(self.is_int(ty), ty, "integer operands")
            }
            FNeg { .. } => self.need(self.is_float(ty), ty, "a floating-point operand"),
            Cast { op, value, .. } => self.cast(op, self.ty(value), ty),
            ICmp { lhs, .. } => {
                let ty = self.ty(lhs);
                self.need(self.is_int(ty) || self.is_pointer(ty), ty, "integers or pointers")
            }
            FCmp { lhs, .. } => {
                self.need(self.is_float(self.ty(lhs)), self.ty(lhs), "floating-point operands")
            }
            Select { condition, .. } => {
                let condition = self.ty(condition);
                let lanes = self.types.vector_len(condition);
                let fits = lanes.is_none() || lanes == self.types.vector_len(ty);
                let is_boolean = self.types.scalar(condition) == Type::I1;
                self.need(is_boolean && fits, condition, "`i1`, or one for each element")?;
                self.sized(ty)
            }
            Freeze { .. } | Phi { .. } | ExtractValue { .. } | InsertValue { .. } => self.sized(ty),
            ExtractElement { index, .. } => self.scalar_int(index),
            InsertElement { element, index, .. } => {
                self.same(self.ty(element), self.types.scalar(ty), "the element")?;
                self.scalar_int(index)
            }
            ShuffleVector { lhs, rhs, ref mask } => {
                self.same(self.ty(rhs), self.ty(lhs), "the second vector")?;
                let available = 2 * self.types.vector_len(self.ty(lhs)).unwrap_or_default();
                let in_range = mask.iter().flatten().all(|&index| index < available);
                require(in_range, "the mask names an element that neither vector has")
            }
            Alloca { allocated, count, .. } => {
                self.sized(allocated)?;
                let (stack, message) = match self.types.architecture() {
                    Architecture::Amdgcn => {
                        (Type::PTR_PRIVATE, "on amdgcn an `alloca` needs `addrspace(5)`")
                    }
                    Architecture::Spirv64 => {
                        (Type::PTR, "on spirv64 an `alloca` is in address space 0")
                    }
                };
                require(ty == stack, message)?;
                count.map_or(Ok(()), |count| self.scalar_int(count))
            }
            GetElementPtr { source, ref indices, .. } => self.element_pointer(ty, source, indices),
            Load { pointer, atomic, .. } => {
                self.access(pointer, ty, atomic, &[Ordering::Release, Ordering::AcqRel])
            }
            Store { pointer, value, atomic, .. } => {
                self.access(pointer, self.ty(value), atomic, &[Ordering::Acquire, Ordering::AcqRel])
            }
            AtomicRmw { op, pointer, atomic, .. } => {
                let suits = match op {
                    AtomicOp::Xchg => true,
                    _ if op.is_float() => self.is_float(ty),
                    _ => self.types.int_bits(ty).is_some(),
                };
                self.need(suits, ty, "an operand that suits the operation")?;
                self.access(pointer, ty, Some(atomic), &[Ordering::Unordered])
            }
            CmpXchg { pointer, new, atomic, failure, .. } => {
                let ty = self.ty(new);
                let suits = matches!(self.types.kind(ty), TypeKind::Int(_) | TypeKind::Ptr(_));
                self.need(suits, ty, "an integer or a pointer")?;
                let loads =
                    matches!(failure, Ordering::Monotonic | Ordering::Acquire | Ordering::SeqCst);
                require(loads, "the failure ordering is `monotonic`, `acquire` or `seq_cst`")?;
                self.access(pointer, ty, Some(atomic), &[Ordering::Unordered])
            }
            Fence { atomic: Atomicity { ordering, .. } } => {
                require(ordering.acquires() || ordering.releases(), "a fence acquires or releases")
            }
            Call(ref call) => self.call(ty, call),
            VaArg { list } => self.address(list).and(self.sized(ty)),
            Switch { value, .. } => self.scalar_int(value),
            Return { .. } | Jump { .. } | Branch { .. } | Unreachable => Ok(()),
        }
    }

    fn cast(&self, op: CastOp, from: Type, to: Type) -> Result {
        let types = self.types;
        let a = types.scalar(from);
        let b = types.scalar(to);
        let same_shape = types.vector_len(from) == types.vector_len(to);
        let ints = self.is_int(a) && self.is_int(b);
        let floats = self.is_float(a) && self.is_float(b);
        let suits = match op {
            CastOp::Trunc => ints && types.bits(a) > types.bits(b),
            CastOp::ZExt | CastOp::SExt => ints && types.bits(a) < types.bits(b),
            CastOp::FpTrunc => floats && types.bits(a) > types.bits(b),
            CastOp::FpExt => floats && types.bits(a) < types.bits(b),
            CastOp::FpToUi | CastOp::FpToSi => self.is_float(a) && self.is_int(b),
            CastOp::UiToFp | CastOp::SiToFp => self.is_int(a) && self.is_float(b),
            CastOp::PtrToInt => self.is_pointer(a) && self.is_int(b),
            CastOp::IntToPtr => self.is_int(a) && self.is_pointer(b),
            CastOp::AddrSpaceCast => self.is_pointer(a) && self.is_pointer(b) && a != b,
            CastOp::Bitcast => {
                let is_number = |ty| self.is_int(ty) || self.is_float(ty);
                let alike = (is_number(a) && is_number(b)) || (self.is_pointer(a) && a == b);
                alike && types.bits(from) == types.bits(to)
            }
        };
        if suits && (same_shape || op == CastOp::Bitcast) {
            return Ok(());
        }
        Err(format!(
            "`{}` cannot turn `{}` into `{}`",
            op.keyword(),
            types.display(from),
            types.display(to)
        ))
    }

    fn element_pointer(&self, result: Type, source: Type, indices: &[Value]) -> Result {
        self.sized(source)?;
        let mut current = source;
        for (depth, &index) in indices.iter().enumerate() {
            let ty = self.ty(index);
            self.need(self.is_int(ty), ty, "an integer index")?;
            let lanes = self.types.vector_len(ty);
            require(
                lanes.is_none() || lanes == self.types.vector_len(result),
                "the vectors differ in length",
            )?;
            current = match *self.types.kind(current) {
                _ if depth == 0 => source,
                TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => element,
                TypeKind::Struct { .. } => {
                    let number = if self.types.scalar(ty) == Type::I32 {
                        self.uniform_int(index)
                    } else {
                        None
                    };
                    let field = number.and_then(|number| self.types.member(current, number));
                    field.ok_or("a struct's index is an `i32` constant that names a field")?.0
                }
                _ => return self.need(false, current, "a type to index into"),
            };
        }
        Ok(())
    }

    /// An integer constant, or the one that fills a vector.
    fn uniform_int(&self, value: Value) -> Option<u64> {
        match self.constant(value)? {
            &Constant::Int(number) => Some(number),
            Constant::Zero => Some(0),
            &Constant::Splat(element) => self.uniform_int(element),
            Constant::Aggregate(members) if members.iter().all(|&member| member == members[0]) => {
                self.uniform_int(*members.first()?)
            }
            _ => None,
        }
    }

    fn access(
        &self,
        pointer: Value,
        ty: Type,
        atomic: Option<Atomicity>,
        banned: &[Ordering],
    ) -> Result {
        self.address(pointer)?;
        self.sized(ty)?;
        let Some(Atomicity { ordering, .. }) = atomic else { return Ok(()) };
        if banned.contains(&ordering) {
            return Err(format!("this operation cannot be `{}`", ordering.keyword()));
        }
        let bits = self.types.bits(ty);
        let suits = bits >= 8 && bits.is_power_of_two() && !self.types.is_aggregate(ty);
        self.need(suits, ty, "a power of two of bytes for an atomic access")
    }

    /// A parameter, or an argument of a real call.
    pub(super) fn passed(&self, ty: Type, attributes: &ParameterAttributes) -> Result {
        self.sized(ty)?;
        let Some(pointee) = attributes.pointee else { return Ok(()) };
        self.need(
            self.types.address_space(ty).is_some(),
            ty,
            "a pointer for `byval`, `byref` or `sret`",
        )?;
        self.sized(pointee)
    }

    fn call(&self, result: Type, call: &Call) -> Result {
        require(!call.convention.is_kernel(), "a kernel cannot be called")?;
        match &call.callee {
            Callee::Intrinsic(intrinsic) => {
                return intrinsics::check(self, intrinsic, result, call);
            }
            Callee::InlineAsm(asm) => self.inline_asm(asm, result, call.arguments.len())?,
            Callee::Value(_) => {}
        }
        if result != Type::VOID {
            self.sized(result)?;
        }
        call.arguments
            .iter()
            .try_for_each(|argument| self.passed(self.ty(argument.value), &argument.attributes))
    }

    fn inline_asm(&self, asm: &InlineAsm, result: Type, arguments: usize) -> Result {
        let operands =
            asm.constraints.split(',').filter(|code| !code.is_empty() && !code.starts_with('~'));
        let outputs =
            operands.clone().filter(|code| code.starts_with('=') && !code.contains('*')).count();
        let results = match self.types.kind(result) {
            TypeKind::Void => 0,
            TypeKind::Struct { fields, .. } if outputs > 1 => fields.len(),
            _ => 1,
        };
        require(
            results == outputs && arguments == operands.count() - outputs,
            "the constraints do not match the results and arguments of this inline assembly",
        )
    }
}

//! Which memories an instruction can change, as the lane that runs it sees them.

use rewave_ir::{
    Call, Callee, Function, Generic, Instruction, Intrinsic, MemoryEffect, MemoryFlags, Role, Type,
    Value, address_space,
};

bitflags::bitflags! {
    /// Memories that do not overlap each other.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Memories: u8 {
        const GLOBAL = 1 << 0;
        const LDS = 1 << 1;
        const PRIVATE = 1 << 2;
        /// Those that other lanes can write.
        const SHARED = Self::GLOBAL.bits() | Self::LDS.bits();
    }
}

impl Memories {
    /// Those that a pointer's address space covers.
    pub(super) fn of(function: &Function, pointer: Value) -> Memories {
        use address_space::*;
        match function.types.address_space(function.ty(pointer)) {
            Some(GLOBAL | CONSTANT | CONSTANT_32BIT) => Memories::GLOBAL,
            Some(LDS) => Memories::LDS,
            Some(PRIVATE) => Memories::PRIVATE,
            _ => Memories::all(),
        }
    }
}

/// The memories in which a load may find something else after an instruction than before it.
pub fn clobbered(function: &Function, value: Value, instruction: &Instruction) -> Memories {
    use Instruction::*;
    match *instruction {
        Load { access, atomic: None, .. } if !access.flags.contains(MemoryFlags::VOLATILE) => {
            Memories::empty()
        }
        Store { pointer, access, atomic: None, .. }
            if !access.flags.contains(MemoryFlags::VOLATILE) =>
        {
            Memories::of(function, pointer)
        }
        // A volatile access counts as synchronising, since programs use it for that.
        Load { pointer, .. }
        | Store { pointer, .. }
        | AtomicRmw { pointer, .. }
        | CmpXchg { pointer, .. } => Memories::SHARED | Memories::of(function, pointer),
        Fence { .. } => Memories::SHARED,
        VaArg { .. } => Memories::all(),
        Call(ref call) => clobbered_by_call(call, function.ty(value)),
        _ => Memories::empty(),
    }
}

fn clobbered_by_call(call: &Call, result: Type) -> Memories {
    let Callee::Intrinsic(intrinsic) = &call.callee else { return Memories::all() };
    // The bytes of one alloca may pass to another here.
    if let Intrinsic::Generic(
        Generic::LifetimeStart | Generic::LifetimeEnd | Generic::StackRestore,
    ) = intrinsic
    {
        return Memories::PRIVATE;
    }
    match intrinsic.memory_effect() {
        MemoryEffect::None if result != Type::VOID || intrinsic.role() == Role::Hint => {
            Memories::empty()
        }
        // With no result and no write it is there to wait or to order, as `wave.barrier` is.
        MemoryEffect::None => Memories::SHARED,
        MemoryEffect::Any if call.arguments.is_empty() => Memories::SHARED,
        MemoryEffect::Any | MemoryEffect::WritesArgument(_) => Memories::all(),
    }
}

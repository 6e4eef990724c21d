//! Atomic operations and fences.

use rewave_ir::{AtomicOp, Atomicity, BinaryOp, Ordering, Value};
use rspirv::spirv::{Capability, MemorySemantics, Op, OpenclStd100Op as Std, Scope};

use super::{Lowering, lowering::Pointer, number::Number, types::Shape};
use crate::{Result, inexpressible, registry::Storage, stream::operands, unsupported};

/// Where an atomic operation works, with its scope and memory semantics.
#[derive(Clone, Copy)]
pub(super) struct Atomic {
    pub(super) pointer: Pointer,
    pub(super) scope: Number,
    pub(super) semantics: Number,
}

/// An ordering in OpenCL and in LLVM covers all the memory that work-items share.
const SHARED_MEMORY: MemorySemantics =
    MemorySemantics::WORKGROUP_MEMORY.union(MemorySemantics::CROSS_WORKGROUP_MEMORY);

pub(super) fn ordering_bits(ordering: Ordering) -> MemorySemantics {
    match ordering {
        Ordering::Unordered | Ordering::Monotonic => MemorySemantics::empty(),
        Ordering::Acquire => MemorySemantics::ACQUIRE,
        Ordering::Release => MemorySemantics::RELEASE,
        Ordering::AcqRel => MemorySemantics::ACQUIRE_RELEASE,
        Ordering::SeqCst => MemorySemantics::SEQUENTIALLY_CONSISTENT,
    }
}

pub(super) fn semantics(ordering: Ordering) -> u32 {
    let bits = ordering_bits(ordering);
    if bits.is_empty() { 0 } else { (bits | SHARED_MEMORY).bits() }
}

impl Lowering<'_> {
    fn scope(&mut self, scope: rewave_ir::Scope) -> Number {
        use rewave_ir::Scope::*;
        self.word(match scope {
            SingleThread => Scope::Invocation,
            Wavefront => Scope::Subgroup,
            Workgroup => Scope::Workgroup,
            Cluster | Agent => Scope::Device,
            System => Scope::CrossDevice,
        } as u32)
    }

    fn atomic(&mut self, pointer: Value, shape: Shape, atomicity: Atomicity) -> Result<Atomic> {
        let scope = self.scope(atomicity.scope);
        let semantics = self.word(semantics(atomicity.ordering));
        Ok(Atomic { pointer: self.atomic_pointer(pointer, shape)?, scope, semantics })
    }

    pub(super) fn atomic_pointer(&mut self, pointer: Value, shape: Shape) -> Result<Pointer> {
        match shape {
            Shape { bits: 32, lanes: 1, .. } => {}
            Shape { bits: 64, lanes: 1, .. } => self.require(Capability::Int64Atomics),
            _ => {
                return unsupported(
                    "an atomic operation on anything but a scalar of 32 or 64 bits",
                );
            }
        }
        let ty = self.shape_type(shape);
        match self.pointer_to(pointer, ty)? {
            Pointer { storage: Storage::UniformConstant | Storage::Input, .. } => {
                inexpressible("an atomic operation on read-only memory")
            }
            pointer => Ok(pointer),
        }
    }

    /// Atomic pointers are integers to SPIR-V.
    fn atomic_shape(&self, value: Value) -> Result<Shape> {
        let ty = self.ty(value);
        if self.storage(ty)?.is_some() { Ok(Shape::I64) } else { self.shape(ty) }
    }

    fn atomic_operand(&mut self, value: Value) -> Result<Number> {
        if self.storage(self.ty(value))?.is_some() {
            self.address_of(value)
        } else {
            self.number(value)
        }
    }

    /// The inverse of [`Self::atomic_operand`], for a result that has the type of `like`.
    fn atomic_result(&mut self, result: Number, like: Value) -> Result<crate::id::Id> {
        if self.storage(self.ty(like))?.is_none() {
            return Ok(result.id);
        }
        let ty = self.value_type(self.ty(like))?;
        Ok(self.emit(Op::ConvertUToPtr, ty, operands![result]))
    }

    pub(super) fn atomic_load(
        &mut self,
        value: Value,
        pointer: Value,
        atomicity: Atomicity,
    ) -> Result<()> {
        let shape = self.atomic_shape(value)?;
        let atomic = self.atomic(pointer, shape, atomicity)?;
        let loaded = self.atomic_op(Op::AtomicLoad, atomic, shape, None);
        let id = self.atomic_result(loaded, value)?;
        self.set(value, id)
    }

    pub(super) fn atomic_store(
        &mut self,
        pointer: Value,
        value: Value,
        atomicity: Atomicity,
    ) -> Result<()> {
        let stored = self.atomic_operand(value)?;
        let Atomic { pointer, scope, semantics } = self.atomic(pointer, stored.shape, atomicity)?;
        self.code.state(Op::AtomicStore, operands![pointer.id, scope, semantics, stored]);
        Ok(())
    }

    pub(super) fn atomic_update(
        &mut self,
        value: Value,
        op: AtomicOp,
        pointer: Value,
        operand: Value,
        atomicity: Atomicity,
    ) -> Result<()> {
        let operand = self.atomic_operand(operand)?;
        let atomic = self.atomic(pointer, operand.shape, atomicity)?;
        let old = self.update(op, atomic, operand);
        let id = self.atomic_result(old, value)?;
        self.set(value, id)
    }

    pub(super) fn compare_exchange(
        &mut self,
        value: Value,
        pointer: Value,
        [expected, new]: [Value; 2],
        mut atomicity: Atomicity,
        failure: Ordering,
    ) -> Result<()> {
        // SPIR-V wants success to be ordered at least as strongly as failure.
        atomicity.ordering = match (atomicity.ordering, failure) {
            (_, Ordering::SeqCst) => Ordering::SeqCst,
            (Ordering::Monotonic, Ordering::Acquire) => Ordering::Acquire,
            (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
            (success, _) => success,
        };
        let numbers @ [wanted, _] = [self.atomic_operand(expected)?, self.atomic_operand(new)?];
        let atomic = self.atomic(pointer, wanted.shape, atomicity)?;
        let failure = self.word(semantics(failure));
        let old = self.exchange_if(atomic, failure, numbers);
        let members = [self.atomic_result(old, new)?, self.compare(Op::IEqual, old, wanted).id];
        let ty = self.value_type(self.ty(value))?;
        let pair = self.composite(ty, members.into());
        self.set(value, pair)
    }

    pub(super) fn fence(&mut self, atomicity: Atomicity) {
        let operands =
            operands![self.scope(atomicity.scope), self.word(semantics(atomicity.ordering))];
        self.code.state(Op::MemoryBarrier, operands);
    }

    pub(super) fn atomic_op(
        &mut self,
        op: Op,
        atomic: Atomic,
        shape: Shape,
        operand: Option<Number>,
    ) -> Number {
        let mut operands = operands![atomic.pointer.id, atomic.scope, atomic.semantics];
        operands.extend(operand.map(Into::into));
        self.compute(op, shape, operands)
    }

    /// Gives the old value. It compares and exchanges integers only.
    pub(super) fn exchange_if(
        &mut self,
        atomic: Atomic,
        failure: Number,
        [expected, new]: [Number; 2],
    ) -> Number {
        let Atomic { pointer, scope, semantics } = atomic;
        let operands = operands![pointer.id, scope, semantics, failure, new, expected];
        self.compute(Op::AtomicCompareExchange, new.shape, operands)
    }

    /// Gives the old value. What core SPIR-V lacks is a loop, so that no extension is needed.
    pub(super) fn update(&mut self, op: AtomicOp, atomic: Atomic, operand: Number) -> Number {
        let shape = operand.shape;
        let native = match op {
            AtomicOp::Xchg => Op::AtomicExchange,
            AtomicOp::Add => Op::AtomicIAdd,
            AtomicOp::Sub => Op::AtomicISub,
            AtomicOp::And => Op::AtomicAnd,
            AtomicOp::Or => Op::AtomicOr,
            AtomicOp::Xor => Op::AtomicXor,
            AtomicOp::Max => Op::AtomicSMax,
            AtomicOp::Min => Op::AtomicSMin,
            AtomicOp::UMax => Op::AtomicUMax,
            AtomicOp::UMin => Op::AtomicUMin,
            _ => {
                let bits = shape.as_int(shape.bits);
                let ty = self.shape_type(bits);
                let relaxed = self.word(0);
                let atomic = Atomic { pointer: self.cast_pointer(atomic.pointer, ty), ..atomic };
                let first = self.atomic_op(
                    Op::AtomicLoad,
                    Atomic { semantics: relaxed, ..atomic },
                    bits,
                    None,
                );
                let old = self.iterate(first, |this, guess| {
                    let old = this.reinterpret(guess, shape);
                    let new = this.updated(op, old, operand);
                    let new = this.bits_of(new);
                    let found = this.exchange_if(atomic, relaxed, [guess, new]);
                    (found, this.compare(Op::IEqual, found, guess))
                });
                return self.reinterpret(old, shape);
            }
        };
        self.atomic_op(native, atomic, shape, Some(operand))
    }

    fn updated(&mut self, op: AtomicOp, old: Number, operand: Number) -> Number {
        match op {
            AtomicOp::FAdd => self.binary(Op::FAdd, old, operand),
            AtomicOp::FSub => self.binary(Op::FSub, old, operand),
            AtomicOp::FMax => self.library(Std::fmax, &[old, operand]),
            AtomicOp::FMin => self.library(Std::fmin, &[old, operand]),
            AtomicOp::FMaximum => self.extremum(old, operand, true, true),
            AtomicOp::FMinimum => self.extremum(old, operand, false, true),
            AtomicOp::UIncWrap => {
                let wraps = self.compare(Op::UGreaterThanEqual, old, operand);
                let zero = self.int(old.shape, 0);
                let next = self.binary_with(Op::IAdd, old, 1);
                self.choose(wraps, zero, next)
            }
            AtomicOp::UDecWrap => {
                // Zero wraps to the largest number, so one comparison finds both reasons to reload.
                let next = self.binary_with(Op::ISub, old, 1);
                self.library(Std::u_min, &[next, operand])
            }
            AtomicOp::USubCond => {
                let fits = self.compare(Op::UGreaterThanEqual, old, operand);
                let difference = self.binary(Op::ISub, old, operand);
                self.choose(fits, difference, old)
            }
            AtomicOp::USubSat => self.library(Std::u_sub_sat, &[old, operand]),
            AtomicOp::Nand => {
                let both = self.integer(BinaryOp::And, old, operand);
                self.compute(Op::Not, old.shape, operands![both])
            }
            _ => unreachable!("SPIR-V has an instruction for this"),
        }
    }
}

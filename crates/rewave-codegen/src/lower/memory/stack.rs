//! Allocas.
//!
//! Lanes can differ in how much they have allocated and freed, while a wave has one stack pointer.
//! So with dynamic allocas each lane keeps the top of its own stack in a slot of the frame, and the
//! stack pointer is put above the highest of them only when a call needs it.

use rewave_ir::{self as ir, IntPredicate};

use super::Place;
use crate::{
    convention::STACK_ALIGN,
    diagnostic::{Result, unsupported},
    lir::{Builder, IntOp, Op, Ty, Value, Values},
    lower::{Lowerer, Parts},
};

impl Builder {
    /// Folds a dword over the active lanes, one lane at a time.
    pub(crate) fn reduce_lanes(&mut self, op: IntOp, x: Value, identity: u32) -> Value {
        let all = self.boolean(true);
        let identity = self.dword(identity);
        let active = self.emit(Op::Ballot, Ty::B64, &[all]);
        let last = self.repeat(&[identity, active], |this, state| {
            let mask = this.dwords(state[1]);
            let lane = this.count_zeros(IntOp::TrailingZeros, 64, &mask);
            let value = this.emit(Op::ReadLane, Ty::B32, &[x, lane]);
            let below = this.add_constant(state[1], -1);
            let rest = this.and(state[1], below);
            (
                this.compare(IntPredicate::Ne, rest, 0),
                Values::from_slice(&[this.binary(op, state[0], value), rest]),
            )
        });
        last[0]
    }
}

impl Lowerer<'_> {
    /// Places the fixed allocas, which start at `start` in the frame.
    pub(in crate::lower) fn set_up_stack(&mut self, start: u64) -> Result<()> {
        let frame = &self.info.frame;
        let start = start.next_multiple_of(frame.align.into());
        self.grow_frame(if frame.bytes == 0 {
            self.b.function.stack.bytes.into()
        } else {
            start + frame.bytes
        })?;
        for object in frame.objects.iter().chain(&frame.temporaries) {
            let address = self.frame_address((start + object.offset) as u32);
            self.define(object.alloca, &[address]);
        }
        if frame.is_dynamic {
            let slot = self.stack_object(4, 4)?;
            let top = self.b.emit(Op::StackTop, Ty::B32, &[]);
            self.b.store(Place::stack(slot), &[top], 4);
            self.inputs.lane_stack_top = Some(slot);
            self.b.function.stack.is_dynamic = true;
        }
        Ok(())
    }

    pub(in crate::lower) fn alloca(
        &mut self,
        this: ir::Value,
        allocated: ir::Type,
        count: Option<ir::Value>,
        align: u32,
    ) -> Result<Parts> {
        if self.source.ty(this) != ir::Type::PTR_PRIVATE {
            return unsupported("an `alloca` outside address space 5");
        }
        if !self.ranges[this].is_empty() {
            return self.parts(this);
        }
        let count = match count {
            Some(count) => {
                let limbs = self.numbers(count)?;
                self.b.resize(&limbs, self.scalar_bits(count), 32, false)[0]
            }
            None => self.b.dword(1),
        };
        let bytes = self.b.mul(count, self.types.alloc_size(allocated) as u32);
        let top = self.save_stack();
        let start = if align > STACK_ALIGN { self.round_up(top, align) } else { top };
        let end = self.b.add(start, bytes);
        let end = self.round_up(end, STACK_ALIGN);
        self.restore_stack(end);
        Ok(Parts::from_slice(&[start]))
    }

    fn round_up(&mut self, value: Value, align: u32) -> Value {
        let raised = self.b.add(value, align - 1);
        self.b.and(raised, align.wrapping_neg())
    }

    pub(in crate::lower) fn save_stack(&mut self) -> Value {
        match self.inputs.lane_stack_top {
            Some(slot) => self.b.load(Place::stack(slot), 4)[0],
            None => self.b.dword(0),
        }
    }

    pub(in crate::lower) fn restore_stack(&mut self, top: Value) {
        if let Some(slot) = self.inputs.lane_stack_top {
            self.b.store(Place::stack(slot), &[top], 4);
        }
    }

    /// The stack pointer that a callee will see.
    pub(in crate::lower) fn stack_pointer_for_call(&mut self) -> Value {
        if self.inputs.lane_stack_top.is_none() {
            return self.b.emit(Op::StackTop, Ty::B32, &[]);
        }
        let top = self.save_stack();
        let highest = self.b.reduce_lanes(IntOp::UMax, top, 0);
        self.b.effect(Op::SetStackPointer, &[highest]);
        highest
    }
}

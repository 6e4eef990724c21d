//! The layout of the stack frame.
//!
//! Upwards from the incoming stack pointer lie the incoming arguments, the allocas, the spill slots
//! and the saved registers. In a realigned frame the saved registers follow the arguments, and the
//! rest starts at the aligned frame pointer. Either way the saves are addressed from the incoming
//! stack pointer, so that they can come first in the prologue and last in the epilogue.

use rewave_isa::{
    Reg, Target,
    convention::{FRAME_POINTER, STACK_ALIGN, STACK_POINTER},
};

use crate::{
    allocate::{Allocation, RegisterSet},
    diagnostic::{Result, frame_too_large},
    info::FunctionInfo,
    lir, mir,
};

pub(super) struct Frame {
    /// What spill slots are addressed from. A kernel's frame starts at zero.
    pub(super) base: Option<Reg>,
    /// The AGPRs that stand in for the first spill slots.
    pub(super) spill_agprs: Vec<Reg>,
    /// Where the other slots of the VGPRs start, and those of the AGPRs.
    pub(super) spill_offset: u32,
    pub(super) agpr_spill_offset: u32,
    /// Saved in the active lanes. The lane VGPRs follow them, saved in all lanes.
    pub(super) saved: Vec<Reg>,
    pub(super) save_offset: u32,
    pub(super) save_end: u32,
    /// From the frame's base to where the stack pointer goes.
    pub(super) size: u32,
    /// The most that it can take of the stack.
    pub(super) bytes: u32,
}

impl Frame {
    pub(super) fn lay_out(
        target: Target,
        info: &FunctionInfo,
        source: &lir::Function,
        function: &mir::Function,
        allocation: &Allocation,
    ) -> Result<Frame> {
        let stack = source.stack;
        let slots = allocation.vector.slots;
        let agprs = allocation.spare_agprs.iter().take(slots as usize);
        let spill_agprs: Vec<_> = agprs.map(|index| Reg::agpr(index, 1)).collect();
        let spill_offset = stack.bytes.next_multiple_of(4);
        let agpr_spill_offset = spill_offset + 4 * (slots - spill_agprs.len() as u32);
        let spill_end = agpr_spill_offset + 4 * allocation.accumulator.slots;

        let save_offset = if stack.realign.is_some() { stack.incoming_bytes } else { spill_end };
        let mut save_end = save_offset;
        let mut saved = Vec::new();
        let mut base = None;
        if info.kernel.is_none() {
            saved = saved_vector_registers(target, source, allocation);
            save_end += 4 * (saved.len() + allocation.lane_vgprs.len()) as u32;
            base = Some(if function.has_frame_pointer { FRAME_POINTER } else { STACK_POINTER });
        }

        let mut size = if stack.realign.is_some() { spill_end } else { save_end };
        if function.makes_calls || function.has_frame_pointer || stack.is_dynamic {
            // The stack pointer moves to its end.
            size = size.next_multiple_of(STACK_ALIGN);
        }
        let mut bytes = u64::from(size);
        if let Some(align) = stack.realign {
            // The saves and the padding lie below the frame's base.
            bytes += u64::from(save_end.next_multiple_of(STACK_ALIGN)) + u64::from(align);
        }
        if bytes > target.limits().max_frame_bytes.into() {
            return Err(frame_too_large(target, bytes));
        }
        let bytes = bytes as u32;
        Ok(Frame {
            base,
            spill_agprs,
            spill_offset,
            agpr_spill_offset,
            saved,
            save_offset,
            save_end,
            size,
            bytes,
        })
    }
}

/// The callee-saved VGPRs and AGPRs that the function writes.
fn saved_vector_registers(
    target: Target,
    source: &lir::Function,
    allocation: &Allocation,
) -> Vec<Reg> {
    let mut saved = Vec::new();
    for (base, allocated) in
        [(Reg::FIRST_VGPR, allocation.vector.used), (Reg::FIRST_AGPR, RegisterSet::EMPTY)]
    {
        let written = allocated | RegisterSet::in_file(base, source.named_registers());
        let indices = (written & RegisterSet::callee_saved(target, base)).iter();
        saved.extend(indices.map(|index| Reg::new(base + index, 1)));
    }
    saved
}

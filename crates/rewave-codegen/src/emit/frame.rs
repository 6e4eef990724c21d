//! The stack frame: its layout, and the code that sets it up and takes it down.
//!
//! Upwards from the incoming stack pointer lie the incoming arguments, the allocas, the spill slots
//! and the saved registers. In a realigned frame the saved registers follow the arguments, and the
//! rest starts at the aligned frame pointer. Either way the saves are addressed from the incoming
//! stack pointer, so that they can come first in the prologue and last in the epilogue.

use rewave_isa::{
    Inst, Opcode, Operand, Reg, Target, Waitcnt,
    kernel::{KernelInputs, KernelSetup},
};

use super::Emitter;
use crate::{
    FunctionInfo,
    allocate::{Allocation, RegisterSet},
    convention::{
        BASE_POINTER, FRAME_POINTER, STACK_ALIGN, STACK_BUFFER, STACK_POINTER, has_buffer_stack,
        stack_scale,
    },
    diagnostic::Result,
    finish::Item,
    lir::{self, Space, memory_opcode},
    mir::{self, Location, Move, Wave},
};

pub(super) struct Frame {
    /// What spill slots are addressed from. A kernel's frame starts at zero.
    pub(super) base: Option<Reg>,
    /// The AGPRs that stand in for the first spill slots.
    pub(super) spill_agprs: Vec<Reg>,
    pub(super) spill_offset: u32,
    /// Saved in the active lanes. The lane VGPRs follow them, saved in all lanes.
    saved: Vec<Reg>,
    save_offset: u32,
    save_end: u32,
    /// From the frame's base to where the stack pointer goes.
    size: u32,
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
        let (stack, is_callable) = (source.stack, info.kernel.is_none());
        let (named_agprs, kept_agprs) = (
            RegisterSet::in_file(Reg::FIRST_AGPR, source.named_registers()),
            RegisterSet::callee_saved(Reg::FIRST_AGPR),
        );
        let mut agprs = RegisterSet::below(info.budget.agprs as u16) - named_agprs;
        if function.makes_calls {
            agprs = agprs & kept_agprs;
        }
        if is_callable {
            // Saving one in order to spill to it would gain nothing.
            agprs -= kept_agprs;
        }
        let spill_agprs: Vec<_> = agprs
            .iter()
            .take(allocation.vector.slots as usize)
            .map(|index| Reg::agpr(index, 1))
            .collect();
        let spill_offset = stack.bytes.next_multiple_of(4);
        let spill_end = spill_offset + 4 * (allocation.vector.slots - spill_agprs.len() as u32);

        let mut saved = Vec::new();
        if is_callable {
            let written = allocation.vector.used
                | RegisterSet::in_file(Reg::FIRST_VGPR, source.named_registers());
            saved.extend(
                (written & RegisterSet::callee_saved(Reg::FIRST_VGPR))
                    .iter()
                    .map(|index| Reg::vgpr(index, 1)),
            );
            saved.extend((named_agprs & kept_agprs).iter().map(|index| Reg::agpr(index, 1)));
        }
        let save_offset = if stack.realign.is_some() { stack.incoming_bytes } else { spill_end };
        let save_end = save_offset
            + if is_callable { 4 * (saved.len() + allocation.lane_vgprs.len()) as u32 } else { 0 };

        let moves_stack_pointer =
            function.makes_calls || function.has_frame_pointer || stack.is_dynamic;
        let size = if stack.realign.is_some() { spill_end } else { save_end };
        let size = if moves_stack_pointer { size.next_multiple_of(STACK_ALIGN) } else { size };
        let bytes = u64::from(size)
            + stack.realign.map_or(0, |align| {
                u64::from(save_end.next_multiple_of(STACK_ALIGN)) + u64::from(align)
            });
        if bytes > target.limits().max_frame_bytes.into() {
            return Err(crate::diagnostic::frame_too_large(target, bytes));
        }
        let base = is_callable.then_some(if function.has_frame_pointer {
            FRAME_POINTER
        } else {
            STACK_POINTER
        });
        Ok(Frame {
            base,
            spill_agprs,
            spill_offset,
            saved,
            save_offset,
            save_end,
            size,
            bytes: bytes as u32,
        })
    }
}

fn number(value: u32) -> Operand {
    Operand::Const(value.into())
}

impl Emitter<'_> {
    pub(super) fn access_frame(
        &mut self,
        regs: Reg,
        base: Option<Reg>,
        offset: u32,
        is_store: bool,
    ) {
        let near = offset % self.target.scratch_offsets().end as u32;
        // No register is known to be free, so one is borrowed for an offset that is out of reach.
        let borrowed = (near != offset).then_some(Reg::sgpr(4, 1));
        if let Some(borrowed) = borrowed {
            self.add(Opcode::s_mov_b32, [Reg::M0.into(), borrowed.into()]);
            self.add(
                Opcode::s_add_i32,
                [
                    borrowed.into(),
                    base.map_or(number(0), Operand::Reg),
                    self.stack_units(offset - near),
                ],
            );
        }
        let address = borrowed.or(base).map_or(Operand::Off, Operand::Reg);
        let mut access = if has_buffer_stack(self.target) {
            let opcode =
                if is_store { Opcode::buffer_store_dword } else { Opcode::buffer_load_dword };
            Inst::new(
                opcode,
                [
                    regs.into(),
                    Operand::Off,
                    STACK_BUFFER.into(),
                    address.reg().map_or(number(0), Operand::Reg),
                ],
            )
        } else {
            let operands = if is_store {
                [Operand::Off, regs.into(), address]
            } else {
                [regs.into(), Operand::Off, address]
            };
            Inst::new(memory_opcode(Space::Private, 4 * regs.dwords, is_store), operands)
        };
        access.modifiers.offset = near as i32;
        self.push(access);
        if let Some(borrowed) = borrowed {
            self.add(Opcode::s_mov_b32, [borrowed.into(), Reg::M0.into()]);
        }
    }

    /// Saves or restores the vector registers. `vcc` is free both on entry and on return.
    fn transfer_vgprs(&mut self, is_store: bool) {
        let offsets = (self.frame.save_offset..).step_by(4).skip(self.frame.saved.len());
        let saved = self.frame.saved.clone();
        let mut rest = &saved[..];
        while let Some(first) = rest.first() {
            let most = if has_buffer_stack(self.target) || first.first % 2 == 1 { 1 } else { 4 };
            let follows = |&(step, reg): &(u16, &Reg)| reg.first == first.first + step;
            let count = (0..most).zip(rest).take_while(follows).count();
            let offset = self.frame.save_offset + 4 * (saved.len() - rest.len()) as u32;
            self.access_frame(
                Reg::new(first.first, count as u8),
                Some(STACK_POINTER),
                offset,
                is_store,
            );
            rest = &rest[count..];
        }
        let lane_vgprs = &self.allocation.lane_vgprs;
        if !lane_vgprs.is_empty() {
            let (wave, vcc) = (Wave(self.target), self.target.vcc().into());
            self.add(wave.opcode(Opcode::s_or_saveexec_b64), [vcc, Operand::Const(u64::MAX)]);
            lane_vgprs.iter().zip(offsets).for_each(|(&reg, offset)| {
                self.access_frame(reg, Some(STACK_POINTER), offset, is_store)
            });
            self.add(wave.opcode(Opcode::s_mov_b64), [self.target.exec().into(), vcc]);
        }
    }

    fn transfer_sgprs(&mut self, is_store: bool) {
        let scalar = &self.allocation.scalar;
        let places = scalar
            .saved
            .iter()
            .map(Location::Register)
            .zip((scalar.usage.slots..).map(Location::Slot));
        let step = |(register, slot)| {
            if is_store {
                Move::Copy { to: slot, from: register }
            } else {
                Move::Copy { to: register, from: slot }
            }
        };
        self.moves(&places.map(step).collect::<Vec<_>>());
    }

    fn stack_units(&self, bytes: u32) -> Operand {
        number(bytes.wrapping_mul(stack_scale(self.target)))
    }

    /// Where the hardware does not, points the stack's buffer and `flat_scratch` at this wave's part.
    fn find_wave_stack(&mut self, setup: &KernelSetup) {
        let has_stack = self.frame.bytes > 0 || self.function.makes_calls;
        if !has_stack || !has_buffer_stack(self.target) {
            return;
        }
        let wave_offset = Reg::sgpr(
            (setup.first_system_sgpr(self.target) + setup.inputs.workgroup_id_sgprs(self.target))
                as u16,
            1,
        );
        let initial = Reg::sgpr(setup.inputs.user_sgprs() as u16 - 2, 2);
        let flat = setup
            .inputs
            .contains(KernelInputs::FLAT_SCRATCH_INIT)
            .then_some((Reg::FLAT_SCRATCH, initial));
        for (to, from) in flat.into_iter().chain([(STACK_BUFFER, STACK_BUFFER)]) {
            self.add(
                Opcode::s_add_u32,
                [to.dword(0).into(), from.dword(0).into(), wave_offset.into()],
            );
            self.add(Opcode::s_addc_u32, [to.dword(1).into(), from.dword(1).into(), number(0)]);
        }
    }

    pub(super) fn prologue(&mut self) {
        let [sp, fp, bp] = [STACK_POINTER, FRAME_POINTER, BASE_POINTER].map(Operand::Reg);
        if let Some(kernel) = &self.info.kernel {
            self.find_wave_stack(&kernel.setup);
            if self.function.makes_calls || self.source.stack.is_dynamic {
                self.add(Opcode::s_mov_b32, [sp, self.stack_units(self.frame.size)]);
            }
            return;
        }
        self.transfer_vgprs(true);
        self.transfer_sgprs(true);
        if let Some(align) = self.source.stack.realign {
            self.add(Opcode::s_mov_b32, [bp, sp]);
            self.add(
                Opcode::s_add_i32,
                [fp, sp, self.stack_units(self.frame.save_end + align - 1)],
            );
            self.add(Opcode::s_and_b32, [fp, fp, self.stack_units(align.wrapping_neg())]);
        } else if self.function.has_frame_pointer {
            self.add(Opcode::s_mov_b32, [fp, sp]);
        }
        if self.function.has_frame_pointer {
            self.add(Opcode::s_add_i32, [sp, fp, self.stack_units(self.frame.size)]);
        }
    }

    pub(super) fn epilogue(&mut self) {
        if self.function.has_frame_pointer {
            let incoming =
                if self.source.stack.realign.is_some() { BASE_POINTER } else { FRAME_POINTER };
            self.add(Opcode::s_mov_b32, [STACK_POINTER.into(), incoming.into()]);
        }
        self.transfer_sgprs(false);
        self.transfer_vgprs(false);
    }

    /// Firmware that cannot preload arguments starts a kernel here, and any other 256 bytes on.
    pub(super) fn preload_header(&self) -> Vec<Item> {
        let Some(setup) = self
            .info
            .kernel
            .as_ref()
            .map(|kernel| &kernel.setup)
            .filter(|setup| setup.preload_dwords > 0)
        else {
            return Vec::new();
        };
        let earlier = KernelInputs::PRIVATE_SEGMENT_BUFFER
            | KernelInputs::DISPATCH_PTR
            | KernelInputs::QUEUE_PTR;
        let segment = Reg::sgpr((setup.inputs & earlier).user_sgprs() as u16, 2);
        let load = |index: u8| {
            let to = Reg::sgpr(setup.inputs.user_sgprs() as u16 + u16::from(index), 1);
            let mut load =
                Inst::new(Opcode::s_load_dword, [to.into(), segment.into(), Operand::Off]);
            load.modifiers.offset = 4 * i32::from(index);
            Item::Inst(load)
        };
        (0..setup.preload_dwords)
            .map(load)
            .chain([Item::SoftWait(Waitcnt::scalar(self.target))])
            .collect()
    }
}

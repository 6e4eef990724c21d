//! What a kernel does for itself where the hardware or the firmware does not.

use rewave_isa::{
    Inst, Opcode, Operand, Reg, Target, Waitcnt,
    convention::{STACK_BUFFER, STACK_POINTER, has_buffer_stack},
    kernel::{KernelInputs, KernelSetup, PRELOAD_HEADER_BYTES},
};

use super::emitter::Emitter;
use crate::{
    finish::{Block, Item},
    info::FunctionInfo,
};

/// All the bits of the hardware registers `FLAT_SCR_LO` and `FLAT_SCR_HI`.
const FLAT_SCRATCH_FIELDS: [Operand; 2] =
    [Operand::Const(20 | 31 << 11), Operand::Const(21 | 31 << 11)];

impl Emitter<'_> {
    pub(super) fn kernel_prologue(&mut self, setup: &KernelSetup) {
        let has_stack = self.frame.bytes > 0 || self.function.makes_calls;
        if has_stack && has_buffer_stack(self.target) {
            self.find_wave_stack(setup);
        }
        if self.function.makes_calls || self.source.stack.is_dynamic {
            let top = self.stack_units(self.frame.size);
            self.code.add(Opcode::s_mov_b32, [STACK_POINTER.into(), top]);
        }
    }

    /// Points the stack's buffer and `flat_scratch` at this wave's part of the scratch memory.
    fn find_wave_stack(&mut self, setup: &KernelSetup) {
        let after_ids =
            setup.first_system_sgpr(self.target) + setup.inputs.workgroup_id_sgprs(self.target);
        let wave_offset = Reg::sgpr(after_ids as u16, 1);
        if setup.inputs.contains(KernelInputs::FLAT_SCRATCH_INIT) {
            // It is the last of the inputs.
            let initial = Reg::sgpr(setup.inputs.user_sgprs() as u16 - 2, 2);
            self.set_flat_scratch(initial, wave_offset);
        }
        self.add_to_address(STACK_BUFFER, STACK_BUFFER, wave_offset);
    }

    fn set_flat_scratch(&mut self, initial: Reg, wave_offset: Reg) {
        if self.target.allocates_flat_scratch() {
            return self.add_to_address(Reg::FLAT_SCRATCH, initial, wave_offset);
        }
        self.add_to_address(initial, initial, wave_offset);
        for (field, half) in FLAT_SCRATCH_FIELDS.into_iter().zip(0..) {
            self.code.add(Opcode::s_setreg_b32, [field, initial.dword(half).into()]);
        }
    }

    fn add_to_address(&mut self, sum: Reg, address: Reg, offset: Reg) {
        let low = [sum.dword(0).into(), address.dword(0).into(), offset.into()];
        let high = [sum.dword(1).into(), address.dword(1).into(), Operand::Const(0)];
        self.code.add(Opcode::s_add_u32, low);
        self.code.add(Opcode::s_addc_u32, high);
    }
}

/// The first block of a kernel with preloaded arguments. Firmware that cannot preload them starts
/// here, and any other at the block after.
pub(super) fn preload_header(target: Target, info: &FunctionInfo) -> Option<Block> {
    let setup = &info.kernel.as_ref()?.setup;
    if setup.preload_dwords == 0 {
        return None;
    }
    let earlier =
        KernelInputs::PRIVATE_SEGMENT_BUFFER | KernelInputs::DISPATCH_PTR | KernelInputs::QUEUE_PTR;
    let segment = Reg::sgpr((setup.inputs & earlier).user_sgprs() as u16, 2);
    let mut header = Block::new();
    for index in 0..setup.preload_dwords {
        let to = Reg::sgpr(setup.inputs.user_sgprs() as u16 + u16::from(index), 1);
        let mut load = Inst::new(Opcode::s_load_dword, [to.into(), segment.into(), Operand::Off]);
        load.modifiers.offset = 4 * i32::from(index);
        header.push(Item::Inst(load));
    }
    header.push(Item::SoftWait(Waitcnt::scalar(target)));
    header.push(Item::Branch(Opcode::s_branch, 1));
    header.push(Item::Align(PRELOAD_HEADER_BYTES));
    Some(header)
}

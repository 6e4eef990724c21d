//! The code that sets a frame up and takes it down.

use rewave_isa::{
    Opcode, Operand, Reg,
    convention::{BASE_POINTER, FRAME_POINTER, STACK_POINTER, has_buffer_stack},
};

use super::{emitter::Emitter, moves::Direction};
use crate::mir::{Location, Move, Wave};

const SP: Operand = Operand::Reg(STACK_POINTER);
const FP: Operand = Operand::Reg(FRAME_POINTER);
const BP: Operand = Operand::Reg(BASE_POINTER);

impl Emitter<'_> {
    pub(super) fn prologue(&mut self) {
        if let Some(kernel) = &self.info.kernel {
            self.kernel_prologue(&kernel.setup);
            return;
        }
        // The VGPRs go first, since the SGPRs are saved in the lanes of some.
        self.transfer_vgprs(Direction::Store);
        self.transfer_sgprs(Direction::Store);
        if let Some(align) = self.source.stack.realign {
            // The frame pointer is the end of the saves, rounded up.
            let past_saves = self.stack_units(self.frame.save_end + align - 1);
            self.code.add(Opcode::s_mov_b32, [BP, SP]);
            self.code.add(Opcode::s_add_i32, [FP, SP, past_saves]);
            self.code.add(Opcode::s_and_b32, [FP, FP, self.stack_units(align.wrapping_neg())]);
        } else if self.function.has_frame_pointer {
            self.code.add(Opcode::s_mov_b32, [FP, SP]);
        }
        if self.function.has_frame_pointer {
            self.code.add(Opcode::s_add_i32, [SP, FP, self.stack_units(self.frame.size)]);
        }
    }

    pub(super) fn epilogue(&mut self) {
        if self.function.has_frame_pointer {
            let incoming = if self.source.stack.realign.is_some() { BP } else { FP };
            self.code.add(Opcode::s_mov_b32, [SP, incoming]);
        }
        self.transfer_sgprs(Direction::Load);
        self.transfer_vgprs(Direction::Load);
    }

    /// Saves or restores the vector registers.
    fn transfer_vgprs(&mut self, direction: Direction) {
        let mut offset = self.frame.save_offset;
        let mut rest = &self.frame.saved[..];
        while let Some(&Reg { first, .. }) = rest.first() {
            // Up to four neighbours go together, from an even register.
            let most = if has_buffer_stack(self.target) || first % 2 == 1 { 1 } else { 4 };
            let count =
                (first..first + most).zip(rest).take_while(|(at, reg)| reg.first == *at).count();
            self.access_frame(Reg::new(first, count as u8), Some(STACK_POINTER), offset, direction);
            offset += 4 * count as u32;
            rest = &rest[count..];
        }

        let lane_vgprs = &self.allocation.lane_vgprs;
        if lane_vgprs.is_empty() {
            return;
        }
        // SGPRs are spilled to inactive lanes too, so all are turned on. `vcc` can hold `exec`
        // meanwhile, as it is free both on entry and on return.
        let wave = Wave(self.target);
        let vcc = self.target.vcc().into();
        self.code.add(wave.opcode(Opcode::s_or_saveexec_b64), [vcc, Operand::Const(u64::MAX)]);
        for &reg in lane_vgprs {
            self.access_frame(reg, Some(STACK_POINTER), offset, direction);
            offset += 4;
        }
        self.code.add(wave.opcode(Opcode::s_mov_b64), [self.target.exec().into(), vcc]);
    }

    /// Saves or restores the scalar registers, in the slots after those of the spills.
    fn transfer_sgprs(&mut self, direction: Direction) {
        let scalar = &self.allocation.scalar;
        let registers = scalar.saved.iter().map(Location::Register);
        let slots = (scalar.usage.slots..).map(Location::Slot);
        let transfer = |(register, slot)| match direction {
            Direction::Store => Move::Copy { to: slot, from: register },
            Direction::Load => Move::Copy { to: register, from: slot },
        };
        let moves: Vec<_> = registers.zip(slots).map(transfer).collect();
        self.moves(&moves);
    }
}

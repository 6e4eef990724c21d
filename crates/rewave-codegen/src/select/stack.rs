//! The stack's pointers, and accesses to it on a target that reaches it through a buffer.

use rewave_isa::{Opcode, Reg};

use super::{Selector, operands::Operands};
use crate::{
    convention::{self, BASE_POINTER, FRAME_POINTER, STACK_POINTER},
    lir::{Access, BufferAccess, Op, Space, Value, buffer_opcodes},
    mir::{Bank, Kind, Operand},
};

impl Selector<'_> {
    fn stack_register(&self, op: Op) -> Option<Reg> {
        match op {
            Op::FrameBase if self.function.has_frame_pointer => Some(FRAME_POINTER),
            Op::ArgumentBase => Some(BASE_POINTER),
            Op::FrameBase | Op::StackTop => Some(STACK_POINTER),
            _ => None,
        }
    }

    /// The shift between a lane's address and the stack's pointers, where those count all lanes' bytes.
    fn stack_shift(&self) -> Option<Operand> {
        let shift = convention::stack_scale(self.target).ilog2();
        (shift > 0).then(|| Operand::dword(shift))
    }

    pub(super) fn stack_address(&mut self, op: Op) -> Operand {
        let register = Operand::physical(self.stack_register(op).unwrap_or(STACK_POINTER));
        match self.stack_shift() {
            Some(shift) => self.salu(Opcode::s_lshr_b32, &[register, shift]),
            None if matches!(op, Op::StackTop) && self.source.stack.is_dynamic => {
                self.copy(Bank::Scalar, register)
            }
            None => register,
        }
    }

    pub(super) fn set_stack_pointer(&mut self, top: Operand) -> Operand {
        let top = self.uniform(top);
        let register = Operand::physical(STACK_POINTER);
        match self.stack_shift() {
            Some(shift) => self.define(Kind::Machine(Opcode::s_lshl_b32), register, &[top, shift]),
            None => self.define(Kind::Machine(Opcode::s_mov_b32), register, &[top]),
        }
    }

    pub(super) fn is_through_stack_buffer(&self, access: Access) -> bool {
        access.space == Space::Private && convention::has_buffer_stack(self.target)
    }

    pub(super) fn access_stack_buffer(
        &mut self,
        address: Value,
        access: Access,
        result: Operand,
        data: Option<Value>,
    ) -> Operand {
        let pointer = self.locations[address];
        let (vector, scalar) = match self.stack_register(self.source.nodes[address].op) {
            Some(register) => (Operand::OFF, Operand::physical(register)),
            None if pointer.as_constant() == Some(0) => (Operand::OFF, pointer),
            None => (self.in_vgprs(pointer), Operand::dword(0)),
        };
        let mut operands =
            Operands::from_slice(&[vector, Operand::physical(convention::STACK_BUFFER), scalar]);
        operands.extend(data.map(|data| self.data(data)));
        let opcodes = buffer_opcodes(access.bytes.into()).expect("accesses are cut to size");
        let opcode = opcodes[usize::from(data.is_some())];
        let fields = BufferAccess {
            offset: access.offset as u16,
            cache: access.cache,
            is_indexed: false,
            is_ordered: access.ordered,
        };
        self.define(Kind::Buffer(opcode, fields), result, &operands);
        self.last_inst().is_pinned = access.ordered;
        result
    }
}

//! The wave's hardware registers.

use rewave_isa::Opcode;

use crate::lir::{Builder, Op, Ty, Value};

impl Builder {
    /// `field` is a `hwreg` operand: the register's number, a first bit and a width.
    pub(super) fn hardware_register(&mut self, field: u32) -> Value {
        let field = self.dword(field);
        self.emit(Op::Salu(Opcode::s_getreg_b32), Ty::B32, &[field])
    }

    pub(super) fn set_hardware_register(&mut self, field: u32, value: Value) {
        let opcode = match self.as_constant(value) {
            Some(_) => Opcode::s_setreg_imm32_b32,
            None => Opcode::s_setreg_b32,
        };
        let field = self.dword(field);
        self.effect(Op::Salu(opcode), &[field, value]);
    }
}

//! The constant bus, over which a vector instruction reads scalar registers and its literal.

use arrayvec::ArrayVec;

use crate::{Flags, Opcode, OperandType, Target};

/// The widest bus of any target.
const MAX_READS: usize = 2;

/// What one instruction has put on the bus so far. `R` tells its scalar registers apart.
pub(super) struct ConstantBus<R> {
    free: u32,
    registers: ArrayVec<R, MAX_READS>,
    /// Whether the literal is read as a dword or less, and as a pair. Each takes a place.
    literal_widths: [bool; 2],
}

impl<R: PartialEq> ConstantBus<R> {
    #[inline]
    pub(super) fn new(target: Target, opcode: Opcode) -> Self {
        let width = if opcode.is_wide_shift() { 1 } else { target.limits().constant_bus };
        let free = width - u32::from(opcode.is(Flags::READS_VCC));
        ConstantBus { free, registers: ArrayVec::new(), literal_widths: [false; 2] }
    }

    /// Says whether there was room. A register that is read twice takes one place.
    #[inline]
    pub(super) fn read_register(&mut self, register: R) -> bool {
        if self.registers.contains(&register) {
            return true;
        }
        if self.free == 0 {
            return false;
        }
        self.free -= 1;
        self.registers.push(register);
        true
    }

    /// Says whether there was room to read the instruction's one literal as this type.
    #[inline]
    pub(super) fn read_literal(&mut self, ty: OperandType) -> bool {
        let is_read = &mut self.literal_widths[usize::from(ty.bits() == 64)];
        if !*is_read && self.free > 0 {
            self.free -= 1;
            *is_read = true;
        }
        *is_read
    }
}

//! Traps, and what stands in for one that the hardware ignores.

use rewave_isa::{Erratum, Opcode::*, Operand, Reg};

use super::emitter::Emitter;

/// The number that makes the HSA trap handler end the dispatch.
const ABORT: Operand = Operand::Const(2);
const MSG_INTERRUPT: Operand = Operand::Const(1);
const MSG_RTN_GET_DOORBELL: Operand = Operand::Const(128);
const DOORBELL_ID: Operand = Operand::Const(0x3ff);
/// The bit of an interrupt's data that reports an aborted wave.
const WAVE_ABORT_BIT: Operand = Operand::Const(10);
const FATAL_HALT: Operand = Operand::Const(5);

impl Emitter<'_> {
    pub(super) fn trap(&mut self, number: Operand) {
        self.code.add(s_trap, [number]);
        if number == ABORT && self.target.has_erratum(Erratum::IgnoredTrap) {
            self.abort();
        }
    }

    /// Does what the trap handler would have done. The wave never goes on, so any register is free.
    fn abort(&mut self) {
        let data = Reg::sgpr(0, 1).into();
        self.code.add(s_sendmsg_rtn_b32, [data, MSG_RTN_GET_DOORBELL]);
        self.code.add(s_and_b32, [data, data, DOORBELL_ID]);
        self.code.add(s_bitset1_b32, [data, WAVE_ABORT_BIT]);
        self.code.add(s_mov_b32, [Reg::M0.into(), data]);
        self.code.add(s_sendmsg, [MSG_INTERRUPT]);

        // A debugger may wake the wave.
        let halt = self.code.new_label();
        self.code.go_to(halt);
        self.code.start(halt);
        self.code.add(s_sethalt, [FATAL_HALT]);
        self.code.go_to(halt);

        let never_reached = self.code.new_label();
        self.code.start(never_reached);
    }
}

//! The counters of `s_waitcnt_depctr`, which GFX12 calls `s_wait_alu`.

use rewave_isa::{Opcode, Reg};

use crate::{class::Class, op::Op};

/// Each has the mask of its field as its value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u16)]
pub(super) enum Depctr {
    SaSdst = 1,
    VaVcc = 1 << 1,
    VmVsrc = 7 << 2,
    VaSdst = 7 << 9,
    VaVdst = 15 << 12,
}

impl Depctr {
    /// The counter of an instruction's write to a scalar register.
    pub(super) fn of_write(op: &Op<'_>, reg: Reg) -> Depctr {
        if op.is(Class::VALU) { Depctr::of_vector_write(reg) } else { Depctr::SaSdst }
    }

    pub(super) fn of_vector_write(reg: Reg) -> Depctr {
        if reg.overlaps(Reg::VCC) { Depctr::VaVcc } else { Depctr::VaSdst }
    }

    pub(super) fn is_drained_by(self, op: &Op<'_>) -> bool {
        op.opcode() == Opcode::s_waitcnt_depctr && op.immediate() & self as u16 == 0
    }

    /// The operand that drains it.
    pub(super) fn operand(self) -> &'static str {
        match self {
            Depctr::SaSdst => "depctr_sa_sdst(0)",
            Depctr::VaVcc => "depctr_va_vcc(0)",
            Depctr::VmVsrc => "depctr_vm_vsrc(0)",
            Depctr::VaSdst => "depctr_va_sdst(0)",
            Depctr::VaVdst => "depctr_va_vdst(0)",
        }
    }
}

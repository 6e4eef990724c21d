//! Lane masks, which are one dword or two by the size of the wave.

use rewave_isa::{Opcode, Target};

use super::Operand;

#[derive(Clone, Copy)]
pub(crate) struct Wave(pub(crate) Target);

impl Wave {
    pub(crate) fn exec(self) -> Operand {
        Operand::physical(self.0.exec())
    }

    pub(crate) fn all_lanes(self) -> Operand {
        Operand::constant(u64::MAX, self.0.mask_dwords())
    }

    pub(crate) fn no_lanes(self) -> Operand {
        Operand::constant(0, self.0.mask_dwords())
    }

    /// The form of a 64-bit scalar operation that suits a mask.
    pub(crate) fn opcode(self, wide: Opcode) -> Opcode {
        use Opcode::*;
        match wide {
            _ if self.0.mask_dwords() == 2 => wide,
            s_mov_b64 => s_mov_b32,
            s_not_b64 => s_not_b32,
            s_and_b64 => s_and_b32,
            s_andn2_b64 => s_andn2_b32,
            s_or_b64 => s_or_b32,
            s_orn2_b64 => s_orn2_b32,
            s_xor_b64 => s_xor_b32,
            s_xnor_b64 => s_xnor_b32,
            s_cselect_b64 => s_cselect_b32,
            s_and_saveexec_b64 => s_and_saveexec_b32,
            s_andn1_saveexec_b64 => s_andn1_saveexec_b32,
            s_or_saveexec_b64 => s_or_saveexec_b32,
            _ => unreachable!("{wide} is not used on masks"),
        }
    }
}

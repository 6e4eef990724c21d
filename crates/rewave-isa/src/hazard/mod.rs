//! Pairs of instructions that the hardware does not interlock, and the wait states between them.
//!
//! An instruction leaves [`Hazard`]s on registers. A later one that [uses](Uses) such a register
//! must keep its distance. The figures, in `rules` and `matrix`, are those that LLVM keeps to;
//! none was measured for this project.

mod classify;
mod matrix;
mod rules;

pub use classify::{Touches, hazards_left_by, possible_uses, touches};

use crate::{Inst, Opcode, Reg, Target};
pub use matrix::Product;

/// Something that an instruction did to a register, and that takes time to settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hazard {
    pub cause: Cause,
    pub reg: Reg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Vector arithmetic wrote an SGPR, `vcc` or `exec`.
    ValuScalarWrite,
    ValuVectorWrite,
    LoadVectorWrite,
    TransWrite,
    /// Part of a VGPR was written.
    PartialWrite,
    /// A store has yet to fetch its more than 64 bits of data.
    WideStoreData,
    /// The same, for a buffer store that first reads an offset from an SGPR.
    DelayedStoreData,
    SaluM0Write,
    HardwareRegisterWrite,
    DotWrite(Opcode),
    MatrixWrite(Product),
    /// A matrix operation has yet to fetch its accumulator.
    MatrixAccumulator(Opcode),
    /// An f64 matrix operation occupies the f64 multipliers.
    DoubleMatrixIssue,
    /// `v_accvgpr_write_b32` wrote an AGPR.
    AgprWrite,
    /// `v_accvgpr_read_b32` wrote a VGPR.
    AgprRead,
    /// Either of those two occupies the matrix unit.
    AgprMoveIssue,
    /// An atomic operation on floats has yet to read the denormal mode.
    FloatAtomic,
}

bitflags::bitflags! {
    /// The ways in which an instruction uses a register.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Uses: u32 {
        /// By any vector arithmetic, as an operand.
        const VALU_READ = 1 << 0;
        const VALU_WRITE = 1 << 1;
        const NON_TRANS_READ = 1 << 2;
        /// By vector arithmetic that is no matrix operation.
        const PLAIN_READ = 1 << 3;
        const PLAIN_WRITE = 1 << 4;
        /// A scalar operand of vector memory, or its `exec`.
        const VMEM_SCALAR = 1 << 5;
        /// A vector operand of vector memory or LDS.
        const MEMORY_READ = 1 << 6;
        const LOAD_WRITE = 1 << 7;
        const LANE_SELECT = 1 << 8;
        /// The VGPR that `v_readlane` or `v_readfirstlane` reads.
        const LANE_READ = 1 << 9;
        const LANE_EXEC = 1 << 10;
        const DIV_FMAS_VCC = 1 << 11;
        /// A DPP source, or the destination's old value.
        const DPP_READ = 1 << 12;
        const DPP_EXEC = 1 << 13;
        const MESSAGE_M0 = 1 << 14;
        const HARDWARE_REGISTER = 1 << 15;
        const RETURN_FROM_TRAP = 1 << 16;
        const DOT_ACCUMULATOR = 1 << 17;
        /// A or B, or the sparse index.
        const MATRIX_FACTOR = 1 << 18;
        const MATRIX_ACCUMULATOR = 1 << 19;
        const MATRIX_EXEC = 1 << 20;
        const DOUBLE_FMA = 1 << 21;
        /// Either register of `v_permlane*_swap_b32`.
        const SWAP_READ = 1 << 22;
        /// Vector memory or LDS. Directly after an f64 matrix operation on gfx90a, or a move of an
        /// AGPR on gfx908, it could miss a result from just before that.
        const MEMORY_ISSUE = 1 << 23;
        /// The VGPR that `v_accvgpr_write_b32` reads, or its `exec`.
        const AGPR_SOURCE = 1 << 24;
        const DENORMAL_MODE = 1 << 25;
    }
}

impl Hazard {
    /// The wait states needed before `user` may use `reg`, which overlaps this hazard's.
    pub fn wait_states(self, target: Target, user: &Inst, reg: Reg, uses: Uses) -> u8 {
        match self.cause {
            Cause::MatrixWrite(producer) => {
                producer.wait_states(target, user, reg == self.reg, uses)
            }
            Cause::MatrixAccumulator(producer) => {
                matrix::timing(target, producer).after_accumulator(uses)
            }
            // A chain of one dot product forwards its accumulator.
            Cause::DotWrite(producer)
                if producer == user.opcode
                    && !uses.contains(Uses::DPP_READ)
                    && (uses.contains(Uses::DOT_ACCUMULATOR)
                        || !uses.contains(Uses::VALU_READ)) =>
            {
                0
            }
            cause => {
                let rule = rules::after(target, cause)
                    .iter()
                    .find(|(consumers, _)| consumers.intersects(uses));
                rule.map_or(0, |&(_, wait_states)| wait_states)
            }
        }
    }

    /// No other use ever has to wait for it.
    #[inline]
    pub fn concerns(self, target: Target) -> Uses {
        match self.cause {
            Cause::MatrixWrite(_) | Cause::MatrixAccumulator(_) => Uses::all(),
            cause => rules::after(target, cause).iter().map(|&(uses, _)| uses).collect(),
        }
    }

    /// The wait states after which any instruction may follow.
    #[inline]
    pub fn duration(self, target: Target) -> u8 {
        match self.cause {
            Cause::MatrixWrite(producer) => matrix::timing(target, producer.opcode).longest(),
            Cause::MatrixAccumulator(producer) => {
                matrix::timing(target, producer).after_accumulator(Uses::all())
            }
            cause => rules::after(target, cause).first().map_or(0, |&(_, wait_states)| wait_states),
        }
    }
}

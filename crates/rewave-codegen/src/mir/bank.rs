//! The classes of registers, and the graphs that they live on.

use rewave_isa::{Reg, Target, target::Features};

/// One of the two control-flow graphs over a function's blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cfg {
    /// The path that the wave takes.
    Linear,
    /// The path that each lane takes.
    Logical,
}

impl Cfg {
    pub(crate) const ALL: [Cfg; 2] = [Cfg::Linear, Cfg::Logical];
}

/// A class of registers that is allocated by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bank {
    Scalar,
    Vector,
    /// The AGPRs. Selection never chooses them, but the scheduler may move temporaries there.
    Accumulator,
}

impl Bank {
    pub(crate) const ALL: [Bank; 3] = [Bank::Scalar, Bank::Vector, Bank::Accumulator];

    pub(crate) const fn of(reg: Reg) -> Bank {
        match reg.first {
            ..Reg::FIRST_VGPR => Bank::Scalar,
            Reg::FIRST_VGPR..Reg::FIRST_AGPR => Bank::Vector,
            Reg::FIRST_AGPR.. => Bank::Accumulator,
        }
    }

    /// The graph that its temporaries are live on. Only this ties a bank to a graph.
    #[inline]
    pub(crate) fn cfg(self) -> Cfg {
        match self {
            Bank::Scalar => Cfg::Linear,
            Bank::Vector | Bank::Accumulator => Cfg::Logical,
        }
    }

    /// The flat number of its first register.
    pub(crate) fn base(self) -> u16 {
        match self {
            Bank::Scalar => 0,
            Bank::Vector => Reg::FIRST_VGPR,
            Bank::Accumulator => Reg::FIRST_AGPR,
        }
    }

    /// What the first register of a tuple must be a multiple of.
    pub(crate) fn alignment(self, target: Target, dwords: u8) -> u8 {
        match (self, dwords) {
            (_, 1) => 1,
            (Bank::Scalar, 2) => 2,
            (Bank::Scalar, _) => 4,
            _ if target.has(Features::ALIGNED_VGPR_TUPLES) => 2,
            _ => 1,
        }
    }

    /// What its registers are called.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Bank::Scalar => "SGPRs",
            Bank::Vector => "VGPRs",
            Bank::Accumulator => "AGPRs",
        }
    }
}

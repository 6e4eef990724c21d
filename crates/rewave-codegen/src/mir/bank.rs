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
}

impl Bank {
    pub(crate) const ALL: [Bank; 2] = [Bank::Scalar, Bank::Vector];

    pub(crate) fn of(reg: Reg) -> Bank {
        if reg.is_scalar() { Bank::Scalar } else { Bank::Vector }
    }

    /// The graph that its temporaries are live on. Only this ties a bank to a graph.
    #[inline]
    pub(crate) fn cfg(self) -> Cfg {
        match self {
            Bank::Scalar => Cfg::Linear,
            Bank::Vector => Cfg::Logical,
        }
    }

    /// The flat number of its first register.
    pub(crate) fn base(self) -> u16 {
        match self {
            Bank::Scalar => 0,
            Bank::Vector => Reg::FIRST_VGPR,
        }
    }

    /// What the first register of a tuple must be a multiple of.
    pub(crate) fn alignment(self, target: Target, dwords: u8) -> u8 {
        match (self, dwords) {
            (_, 1) => 1,
            (Bank::Vector, _) if !target.has(Features::ALIGNED_VGPR_TUPLES) => 1,
            (Bank::Vector, _) | (Bank::Scalar, 2) => 2,
            (Bank::Scalar, _) => 4,
        }
    }
}

//! What one bank's allocation must respect.

use rewave_isa::Target;

use super::register_set::RegisterSet;
use crate::{
    lir,
    mir::{Bank, Cfg, Kind},
};

pub(super) struct Constraints<'a> {
    pub(super) target: Target,
    pub(super) bank: Bank,
    /// The graph that the bank is allocated on.
    pub(super) cfg: Cfg,
    pub(super) allocatable: RegisterSet,
    pub(super) callee_saved: RegisterSet,
    /// Registers that this function would have to save in order to use, or that are better kept for
    /// what crosses its calls.
    pub(super) costly: RegisterSet,
    /// The function's inline assembly, for what it clobbers.
    pub(super) assembly: &'a [lir::Assembly],
    /// Raises a count of registers to the most that cost no more, which mostly means no wave.
    pub(super) round_up: &'a dyn Fn(u32) -> u32,
}

impl Constraints<'_> {
    /// The registers that an instruction overwrites besides its definitions.
    pub(super) fn clobbers(&self, kind: &Kind) -> RegisterSet {
        match *kind {
            Kind::Call { .. } => RegisterSet::below(RegisterSet::CAPACITY) - self.callee_saved,
            Kind::Assembly(site) => {
                let clobbers = &self.assembly[site as usize].clobbers;
                RegisterSet::in_file(self.bank.base(), clobbers.iter().copied())
            }
            _ => RegisterSet::EMPTY,
        }
    }

    /// What the first register of a tuple must be a multiple of.
    #[inline]
    pub(super) fn alignment(&self, dwords: u8) -> u8 {
        self.bank.alignment(self.target, dwords)
    }

    /// The lowest `count` registers, and all above them that cost no more.
    pub(super) fn as_cheap_as(&self, count: u32) -> RegisterSet {
        RegisterSet::below((self.round_up)(count) as u16)
    }
}

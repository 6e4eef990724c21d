//! What the walk over the blocks decides, before any of it is written into the function.

use std::ops::Range;

use super::register_set::RegisterSet;
use crate::{
    index::Table,
    mir::{Block, Temp, TempData},
};

/// Where a dword is, while spilled temporaries have no slots yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    /// By its index in the bank.
    Register(u16),
    Spill(Temp, u8),
    /// It is rematerialised, and so needs no slot.
    Constant(u32),
}

impl Home {
    /// That of one dword of a temporary, given its first register if it has one.
    pub(super) fn of(
        temps: &Table<Temp, TempData>,
        temp: Temp,
        register: Option<u16>,
        dword: u8,
    ) -> Home {
        match (register, temps[temp].constant) {
            (Some(register), _) => Home::Register(register + u16::from(dword)),
            (None, Some(bits)) => Home::Constant((bits >> (32 * dword)) as u32),
            (None, None) => Home::Spill(temp, dword),
        }
    }

    pub(super) fn register(self) -> Option<u16> {
        match self {
            Home::Register(index) => Some(index),
            Home::Spill(..) | Home::Constant(_) => None,
        }
    }
}

/// Destinations and their sources, all copied at once.
pub(super) type ParallelCopy = Vec<(Home, Home)>;

/// The state of the register file, as a range of [`Assignment::residents`].
pub(super) type Snapshot = Range<usize>;

#[derive(Default)]
pub(super) struct Boundaries {
    /// Empty if no edge into the block can need moves.
    pub(super) entry: Snapshot,
    pub(super) exit: Snapshot,
}

#[derive(Default)]
pub(super) struct Assignment {
    /// The register of every operand and parameter of the bank, in the order of the blocks, with a
    /// block's parameters first. A parameter that arrives in memory has none.
    pub(super) registers: Vec<Option<u16>>,
    /// What must happen before an instruction, by its position.
    pub(super) copies: Vec<(u32, ParallelCopy)>,
    pub(super) boundaries: Table<Block, Boundaries>,
    /// Temporaries with their first registers. Many blocks change nothing, and share a snapshot.
    pub(super) residents: Vec<(Temp, u16)>,
    pub(super) is_spilled: Table<Temp, bool>,
    pub(super) used: RegisterSet,
}

impl Assignment {
    pub(super) fn on_entry(&self, block: Block) -> &[(Temp, u16)] {
        &self.residents[self.boundaries[block].entry.clone()]
    }

    pub(super) fn on_exit(&self, block: Block) -> &[(Temp, u16)] {
        &self.residents[self.boundaries[block].exit.clone()]
    }
}

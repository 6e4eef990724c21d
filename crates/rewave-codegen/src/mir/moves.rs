//! The copying that allocation adds.

use rewave_isa::Reg;

use super::bank::Bank;

/// A dword of storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Location {
    /// By its flat number.
    Register(u16),
    /// A dword of the bank's spill area.
    Slot(u32),
}

/// The copy of one dword. At most one of its locations is a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Copy { to: Location, from: Location },
    Set { to: u16, bits: u32 },
    Swap(u16, u16),
}

impl Move {
    /// The bank that it writes, or whose spill area it writes.
    pub(crate) fn bank(self) -> Bank {
        let number = match self {
            Move::Copy { to: Location::Register(number), .. }
            | Move::Copy { from: Location::Register(number), .. }
            | Move::Set { to: number, .. }
            | Move::Swap(number, _) => number,
            Move::Copy { .. } => unreachable!("a copy between slots goes through a register"),
        };
        Bank::of(Reg::new(number, 1))
    }
}

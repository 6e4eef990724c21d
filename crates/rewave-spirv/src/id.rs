//! The ids by which instructions and registry entries name each other.

use rspirv::dr::Operand;
use serde::{Deserialize, Serialize};

/// Until linking, an id is an index into its fragment's registry, or local to its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Id(pub(crate) u32);

impl Id {
    const SHARED: u32 = 1 << 31;

    /// That of the registry's entry at this index.
    pub(crate) fn of_entry(index: usize) -> Id {
        Id(Self::SHARED + index as u32)
    }

    /// Its index, if it is an entry's.
    pub(crate) fn entry(self) -> Option<usize> {
        self.0.checked_sub(Self::SHARED).map(|index| index as usize)
    }
}

impl From<Id> for Operand {
    fn from(id: Id) -> Self {
        Self::IdRef(id.0)
    }
}

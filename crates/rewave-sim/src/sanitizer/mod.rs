//! Finds what a kernel leaves to chance: races, and storage that is read before it is written.
//!
//! Two accesses race unless a barrier or a chain of atomic operations orders them, so a race is
//! found whichever of the two the simulator happened to run first.

mod access;
mod cell;
mod global;
mod inputs;
mod knowledge;
mod lds;
mod order;
mod probe;
mod races;
mod registers;
mod shadow;
mod unwritten;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use access::{Fence, Kind, Origin, Store};
pub(crate) use global::GlobalRaces;
pub(crate) use knowledge::Knowledge;
pub(crate) use lds::{LdsRaces, Progress};
pub(crate) use probe::{Contested, Probe, Subject};
pub(crate) use races::{Lack, Race, Races, Space};
pub(crate) use registers::Written;
pub(crate) use unwritten::Storage;

/// What the sanitizer keeps for one workgroup.
pub(crate) struct Watch {
    /// The workgroup's number in the launch.
    pub(crate) group: u32,
    pub(crate) probe: Option<Arc<Probe>>,
    /// A probe looks for no races.
    pub(crate) lds: Option<LdsRaces>,
    /// The first of each instruction.
    pub(crate) unwritten_reads: BTreeMap<u32, Storage>,
}

/// What the sanitizer does in one run of a launch.
#[derive(Clone, Copy)]
pub(crate) enum Checks<'a> {
    None,
    All,
    Probe(&'a Arc<Probe>),
}

impl Checks<'_> {
    pub(crate) fn watch(self, group: u32, waves: usize, lds_bytes: usize) -> Option<Watch> {
        let (lds, probe) = match self {
            Checks::None => return None,
            // One wave has no other to race with.
            Checks::All => ((waves > 1).then(|| LdsRaces::new(waves, lds_bytes)), None),
            Checks::Probe(probe) => (None, Some(probe.clone())),
        };
        Some(Watch { group, probe, lds, unwritten_reads: BTreeMap::new() })
    }
}

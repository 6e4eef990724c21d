//! The races found so far.

use rustc_hash::FxHashSet;

use super::access::{Kind, Stamp};

/// Pairs of instructions beyond this many are dropped.
const MAX_PAIRS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    Lds,
    Global,
}

/// What would have ordered the two accesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lack {
    Synchronisation,
    /// There is a barrier, but the earlier access was still pending at it.
    Wait,
    /// An atomic operation hands the data over, but without this fence.
    Release,
    Acquire,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Race {
    pub(crate) space: Space,
    pub(crate) address: u64,
    pub(crate) earlier: Stamp,
    pub(crate) later: Stamp,
    pub(crate) lack: Lack,
}

#[derive(Default)]
pub(crate) struct Races {
    /// The first of each pair of instructions.
    found: Vec<Race>,
    pairs: FxHashSet<(u32, u32)>,
    /// Loads that give a compare-and-swap its first guess. Compilers make them plain loads, though
    /// they stand for part of an atomic operation.
    guesses: FxHashSet<u32>,
}

impl Races {
    pub(super) fn has(&self, earlier: &Stamp, later: &Stamp) -> bool {
        self.pairs.contains(&(earlier.at, later.at))
    }

    #[cold]
    pub(super) fn add(&mut self, race: Race) {
        if self.found.len() < MAX_PAIRS && self.pairs.insert((race.earlier.at, race.later.at)) {
            self.found.push(race);
        }
    }

    pub(super) fn note_guess(&mut self, load: Option<&Stamp>) {
        self.guesses.extend(load.map(|load| load.at));
    }

    /// Adds those of a workgroup's LDS.
    pub(crate) fn merge(&mut self, other: Races, group: u32) {
        self.guesses.extend(other.guesses);
        for mut race in other.found {
            race.earlier.group = group;
            race.later.group = group;
            self.add(race);
        }
    }

    /// The first race of each instruction.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = &Race> {
        let is_guess = |load: &Stamp, other: &Stamp| {
            load.kind == Kind::Read && other.kind.is_atomic() && self.guesses.contains(&load.at)
        };
        let real = self.found.iter().filter(move |Race { earlier, later, .. }| {
            !is_guess(earlier, later) && !is_guess(later, earlier)
        });
        let mut seen = FxHashSet::default();
        real.filter(move |race| seen.insert(race.later.at))
    }
}

//! The races found so far.

use std::collections::BTreeSet;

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

impl Race {
    /// The plain load and the store, if it is between two such by waves of one workgroup.
    pub(super) fn within_group(earlier: Stamp, later: Stamp) -> Option<(Stamp, Stamp)> {
        let (load, store) = if earlier.kind.writes() { (later, earlier) } else { (earlier, later) };
        (load.kind == Kind::Read && load.group == store.group).then_some((load, store))
    }

    fn load_within_group(&self) -> Option<u32> {
        Race::within_group(self.earlier, self.later).map(|(load, _)| load.at)
    }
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

    /// The loads that race with a store of their own workgroup, sorted.
    pub(crate) fn loads_within_groups(&self) -> Vec<u32> {
        let loads = self.real().filter_map(Race::load_within_group);
        BTreeSet::from_iter(loads).into_iter().collect()
    }

    /// Drops those races of these loads, whose values have proved to go nowhere.
    pub(crate) fn acquit(&mut self, loads: &[u32]) {
        self.found
            .retain(|race| race.load_within_group().is_none_or(|load| !loads.contains(&load)));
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
        let mut seen = FxHashSet::default();
        self.real().filter(move |race| seen.insert(race.later.at))
    }

    fn real(&self) -> impl Iterator<Item = &Race> {
        let is_guess = |load: &Stamp, other: &Stamp| {
            load.kind == Kind::Read && other.kind.is_atomic() && self.guesses.contains(&load.at)
        };
        self.found.iter().filter(move |Race { earlier, later, .. }| {
            !is_guess(earlier, later) && !is_guess(later, earlier)
        })
    }
}

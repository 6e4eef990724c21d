//! The accesses to some bytes that a later one could still race with.

use super::access::{Kind, Stamp};

pub(super) trait Judge {
    fn is_ordered(&mut self, earlier: &Stamp, now: &Stamp) -> bool;
}

/// How many accesses of a kind are remembered where one workgroup has the memory, and where all have.
pub(super) const ONE_GROUP: usize = 2;
pub(super) const ALL_GROUPS: usize = 3;

/// The latest access of some kind, the latest by another wave of its workgroup, and the latest by
/// another workgroup. If any access is not ordered by a barrier with the next, one of these is not.
#[derive(Clone, Copy)]
struct Latest<const N: usize>([Stamp; N]);

impl<const N: usize> Default for Latest<N> {
    fn default() -> Self {
        Latest([Stamp::default(); N])
    }
}

impl<const N: usize> Latest<N> {
    #[inline]
    fn push(&mut self, now: &Stamp) {
        let last = self.0[0];
        if N == ALL_GROUPS && last.group != now.group {
            self.0[N - 1] = last;
        } else if last.wave != now.wave {
            self.0[1] = last;
        }
        self.0[0] = *now;
    }

    #[inline(always)]
    fn rival<J: Judge>(&self, now: &Stamp, judge: &mut J) -> Option<Stamp> {
        (0..N).find(|&slot| races(&self.0[slot], now, judge)).map(|slot| self.0[slot])
    }
}

#[derive(Clone, Copy, Default)]
struct Atomics<const N: usize> {
    writes: Latest<N>,
    reads: Latest<N>,
}

/// What has happened since a plain store last changed the value.
#[derive(Clone, Default)]
pub(super) struct Cell<const N: usize> {
    /// All have left the same value.
    writes: Latest<N>,
    reads: Latest<N>,
    atomics: Option<Box<Atomics<N>>>,
}

impl<const N: usize> Cell<N> {
    pub(super) fn last_plain_store(&self) -> &Stamp {
        &self.writes.0[0]
    }

    /// The plain load that a compare-and-swap has taken its first guess from.
    pub(super) fn guess_for(&self, now: &Stamp) -> Option<&Stamp> {
        if now.kind != Kind::Exchange {
            return None;
        }
        self.reads.0.iter().find(|it| it.is_some() && it.shares_wave_with(now))
    }

    #[inline]
    pub(super) fn remember_load(&mut self, now: &Stamp) {
        match now.kind.is_atomic() {
            true => self.atomics.get_or_insert_default().reads.push(now),
            false => self.reads.push(now),
        }
    }

    /// Remembers a load, and gives a store that it races with.
    #[inline]
    pub(super) fn load<J: Judge>(&mut self, now: &Stamp, judge: &mut J) -> Option<Stamp> {
        self.remember_load(now);
        // It is enough to come after one of several stores that agree.
        let last = self.last_plain_store();
        let mut others = self.writes.0[1..].iter().filter(|other| other.is_some());
        if races(last, now, judge) && others.all(|other| races(other, now, judge)) {
            return Some(*last);
        }
        self.atomics.as_ref()?.writes.rival(now, judge)
    }

    /// Remembers a store or a read-modify-write, and gives an access that it races with.
    #[inline]
    pub(super) fn store<J: Judge>(
        &mut self,
        now: &Stamp,
        keeps_value: impl FnOnce() -> bool,
        judge: &mut J,
    ) -> Option<Stamp> {
        let is_plain = !now.kind.is_atomic();
        let is_updated = self.atomics.as_ref().is_some_and(|atomics| atomics.writes.0[0].is_some());
        // Storing again what was stored before changes no result, in any order.
        if is_plain && !is_updated && self.last_plain_store().is_some() && keeps_value() {
            // The wave's first store of the value may be the one that a later load comes after.
            if !self.writes.0[1].is_some() {
                self.writes.0[1] = self.writes.0[0];
            }
            self.writes.push(now);
            return None;
        }
        let rival = self.writes.rival(now, judge).or_else(|| self.reads.rival(now, judge));
        if !is_plain {
            self.atomics.get_or_insert_default().writes.push(now);
            return rival;
        }
        self.writes = Latest::default();
        self.writes.0[0] = *now;
        self.reads = Latest::default();
        let Some(atomics) = self.atomics.take() else { return rival };
        rival
            .or_else(|| atomics.writes.rival(now, judge))
            .or_else(|| atomics.reads.rival(now, judge))
    }
}

#[inline(always)]
fn races<J: Judge>(earlier: &Stamp, now: &Stamp, judge: &mut J) -> bool {
    earlier.is_some()
        && !earlier.shares_wave_with(now)
        && earlier.kind.conflicts_with(now.kind)
        && !judge.is_ordered(earlier, now)
}

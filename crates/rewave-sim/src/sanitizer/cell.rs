//! The accesses to some bytes that a later one could still race with.

use super::access::Stamp;

/// Who can race with whom, and what orders them.
pub(super) trait Judge {
    /// Whether one agent made both: one wave for LDS, and one workgroup for global memory.
    fn is_one_agent(a: &Stamp, b: &Stamp) -> bool;
    fn is_ordered(&mut self, earlier: &Stamp, now: &Stamp) -> bool;
}

/// The latest access of some kind, and the latest by another agent. Whoever comes next differs from
/// one of the two, which is all that a race needs.
#[derive(Clone, Copy, Default)]
struct Latest([Stamp; 2]);

impl Latest {
    #[inline]
    fn push<J: Judge>(&mut self, now: &Stamp) {
        if !J::is_one_agent(&self.0[0], now) {
            self.0[1] = self.0[0];
        }
        self.0[0] = *now;
    }

    #[inline]
    fn rival<J: Judge>(&self, now: &Stamp, judge: &mut J) -> Option<Stamp> {
        self.0.iter().find(|earlier| races(earlier, now, judge)).copied()
    }
}

#[derive(Clone, Copy, Default)]
struct Atomics {
    writes: Latest,
    reads: Latest,
}

/// What has happened since a plain store last changed the value.
#[derive(Clone, Default)]
pub(super) struct Cell {
    /// Both have left the same value.
    writes: Latest,
    reads: Latest,
    atomics: Option<Box<Atomics>>,
}

impl Cell {
    pub(super) fn last_plain_store(&self) -> &Stamp {
        &self.writes.0[0]
    }

    /// A plain load by the same wave, if it is still remembered.
    pub(super) fn load_before(&self, now: &Stamp) -> Option<&Stamp> {
        self.reads.0.iter().find(|it| it.is_some() && (it.group, it.wave) == (now.group, now.wave))
    }

    /// Remembers a load, and gives a store that it races with.
    #[inline]
    pub(super) fn load<J: Judge>(&mut self, now: &Stamp, judge: &mut J) -> Option<Stamp> {
        match now.kind.is_atomic() {
            true => self.atomics.get_or_insert_default().reads.push::<J>(now),
            false => self.reads.push::<J>(now),
        }
        // It is enough to come after one of two stores that agree.
        let [last, other] = &self.writes.0;
        if races(last, now, judge) && (!other.is_some() || races(other, now, judge)) {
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
            self.writes.push::<J>(now);
            return None;
        }
        let rival = self.writes.rival(now, judge).or_else(|| self.reads.rival(now, judge));
        if !is_plain {
            self.atomics.get_or_insert_default().writes.push::<J>(now);
            return rival;
        }
        self.writes = Latest([*now, Stamp::default()]);
        self.reads = Latest::default();
        let Some(atomics) = self.atomics.take() else { return rival };
        rival
            .or_else(|| atomics.writes.rival(now, judge))
            .or_else(|| atomics.reads.rival(now, judge))
    }
}

#[inline]
fn races<J: Judge>(earlier: &Stamp, now: &Stamp, judge: &mut J) -> bool {
    earlier.is_some()
        && !J::is_one_agent(earlier, now)
        && earlier.kind.conflicts_with(now.kind)
        && !judge.is_ordered(earlier, now)
}

//! The accesses to some bytes that a later one could still race with.

use super::access::Stamp;

/// Who can race with whom, and what orders them.
pub(super) trait Judge {
    /// Whether one agent made both: one wave for LDS, and one workgroup for global memory.
    fn is_one_agent(a: &Stamp, b: &Stamp) -> bool;
    fn is_ordered(&mut self, earlier: &Stamp, now: &Stamp) -> bool;
}

/// Each pair is the latest access and the latest by another agent. Whoever comes next differs from
/// one of the two, which is all that a race needs.
#[derive(Clone, Default)]
pub(super) struct Cell {
    writes: [Stamp; 2],
    reads: [Stamp; 2],
    /// Both writes left the same value, so a load needs to come after only one.
    writes_agree: bool,
}

impl Cell {
    pub(super) fn last_write(&self) -> &Stamp {
        &self.writes[0]
    }

    /// A load by the same wave, if it is still remembered.
    pub(super) fn load_before(&self, now: &Stamp) -> Option<&Stamp> {
        self.reads.iter().find(|it| it.is_some() && (it.group, it.wave) == (now.group, now.wave))
    }

    /// Remembers a load, and gives a store that it races with.
    #[inline]
    pub(super) fn load<J: Judge>(&mut self, now: Stamp, judge: &mut J) -> Option<Stamp> {
        push::<J>(&mut self.reads, now);
        let [last, other] = &self.writes;
        let races_last = races(last, &now, judge);
        if !other.is_some() {
            return races_last.then_some(*last);
        }
        match (races_last, races(other, &now, judge)) {
            (true, true) => Some(*last),
            _ if self.writes_agree => None,
            (true, false) => Some(*last),
            (false, true) => Some(*other),
            (false, false) => None,
        }
    }

    /// Remembers a store or a read-modify-write, and gives an access that it races with.
    #[inline]
    pub(super) fn store<J: Judge>(
        &mut self,
        now: Stamp,
        keeps_value: bool,
        judge: &mut J,
    ) -> Option<Stamp> {
        let [last, other] = &self.writes;
        // Storing again what was stored before changes no result, in any order.
        if keeps_value && last.is_some() && !now.kind.modifies() && !last.kind.modifies() {
            self.writes_agree |= !other.is_some() || !J::is_one_agent(last, &now);
            push::<J>(&mut self.writes, now);
            return None;
        }
        let mut earlier = self.writes.iter().chain(&self.reads);
        let rival = earlier.find(|earlier| races(earlier, &now, judge)).copied();
        if now.kind.is_atomic() {
            push::<J>(&mut self.writes, now);
            self.writes_agree = false;
        } else {
            *self = Cell { writes: [now, Stamp::default()], ..Cell::default() };
        }
        rival
    }
}

#[inline]
fn races<J: Judge>(earlier: &Stamp, now: &Stamp, judge: &mut J) -> bool {
    earlier.is_some()
        && !J::is_one_agent(earlier, now)
        && earlier.kind.conflicts_with(now.kind)
        && !judge.is_ordered(earlier, now)
}

#[inline]
fn push<J: Judge>(pair: &mut [Stamp; 2], now: Stamp) {
    if !J::is_one_agent(&pair[0], &now) {
        pair[1] = pair[0];
    }
    pair[0] = now;
}

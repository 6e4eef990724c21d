//! One of the hardware's counters of outstanding memory operations.

use rewave_isa::Reg;

use super::{dataflow::join_nearest, registers::Registers};

/// The count that waits for nothing.
pub(super) const NO_WAIT: u8 = u8::MAX;

/// Stands for the contents of LDS, which a load to LDS writes. No register has its number.
pub(super) const LDS: Reg = Reg::new(255, 1);
/// Likewise, what the newest asynchronous load writes, and what the newest before each mark does.
/// The marks go from new to old, and the last stands for all older ones too.
pub(super) const ASYNC: Reg = Reg::new(254, 1);
const MARKS: Reg = Reg::new(208, 16);

bitflags::bitflags! {
    /// Kinds of operation that a counter counts.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct Events: u8 {
        /// Vector memory on `vmcnt`, and LDS on `lgkmcnt`: these complete in order.
        const ORDERED = 1 << 0;
        const FLAT = 1 << 1;
        const SCALAR = 1 << 2;
        const MESSAGE = 1 << 3;
    }
}

#[derive(Clone, Default)]
pub(super) struct Counter {
    /// The registers yet to be written, each with the fewest operations issued since.
    writes: Vec<(Reg, u8)>,
    /// At least those registers. Most that are asked about are none of them.
    pending: Registers,
    /// The kinds that may be outstanding.
    pub(super) events: Events,
}

impl Counter {
    pub(super) fn is_idle(&self) -> bool {
        self.events.is_empty()
    }

    /// Only then does a count above zero say which operations are done.
    pub(super) fn is_ordered(&self) -> bool {
        self.events == Events::ORDERED
    }

    #[inline]
    pub(super) fn may_write(&self, reg: Reg) -> bool {
        !self.writes.is_empty() && self.pending.overlaps(reg)
    }

    /// The count at which `reg` has its value.
    #[inline]
    pub(super) fn count_for(&self, reg: Reg) -> u8 {
        if !self.may_write(reg) {
            return NO_WAIT;
        }
        let writes = self.writes.iter().filter(|(written, _)| written.overlaps(reg));
        match writes.map(|&(_, later)| later).min() {
            None => NO_WAIT,
            Some(later) if self.is_ordered() => later,
            Some(_) => 0,
        }
    }

    pub(super) fn wait(&mut self, count: u8) {
        if count == 0 {
            self.writes.clear();
            self.pending = Registers::default();
            self.events = Events::empty();
        } else if count != NO_WAIT && self.is_ordered() {
            self.writes.retain(|&(_, later)| later < count);
            self.pending = Registers::default();
            self.pending.extend(self.writes.iter().map(|&(reg, _)| reg));
        }
    }

    /// `limit` is the counter's largest value, for which one cannot wait.
    pub(super) fn issue(&mut self, event: Events, written: Option<Reg>, limit: u8) {
        self.events |= event;
        self.writes.retain_mut(|(reg, later)| {
            // Counting too few only makes a wait stricter.
            *later = (*later + 1).min(limit - 1);
            Some(*reg) != written
        });
        self.writes.extend(written.map(|reg| (reg, 0)));
        self.pending.extend(written);
    }

    /// Closes a group of asynchronous loads, which makes every earlier mark one older.
    pub(super) fn add_mark(&mut self) {
        let oldest = MARKS.dword(MARKS.dwords - 1).first;
        let aged = |&(reg, later): &(Reg, u8)| match reg {
            ASYNC => Some((MARKS.dword(0), later)),
            _ if reg.overlaps(MARKS) => Some((Reg::new((reg.first + 1).min(oldest), 1), later)),
            _ => None,
        };
        let marks: Vec<_> = self.writes.iter().filter_map(aged).collect();
        self.writes.retain(|(reg, _)| !reg.overlaps(MARKS));
        join_nearest(&mut self.writes, &marks);
        self.pending.insert(MARKS);
    }

    /// The count at which only the newest `pending` marks can be incomplete.
    pub(super) fn count_for_marks(&self, pending: u16) -> u8 {
        let skipped = pending.min(u16::from(MARKS.dwords) - 1);
        self.count_for(Reg::new(MARKS.first + skipped, MARKS.dwords - skipped as u8))
    }

    pub(super) fn join(&mut self, other: &Counter) -> bool {
        let adds_events = !self.events.contains(other.events);
        self.events |= other.events;
        self.pending.insert_all(&other.pending);
        join_nearest(&mut self.writes, &other.writes) | adds_events
    }
}

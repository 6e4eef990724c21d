//! The loads that may not have answered yet.

use rewave_isa::Reg;

use super::counters::{Counter, Counters, Ticket};
use crate::{dataflow::State, op::Part};

/// LDS, as if it were a register that a load to LDS writes.
pub(super) const LDS: Part = Part::whole(Reg::new(u16::MAX, 1));
/// Likewise, what every access writes where a barrier must wait for them all.
pub(super) const ANY_ACCESS: Part = Part::whole(Reg::new(u16::MAX - 1, 1));

#[derive(Clone, Copy)]
pub(super) struct Load {
    pub(super) result: Part,
    pub(super) ticket: Ticket,
    /// The fewest accesses, on any path, that cannot complete before it. A wait for that count
    /// proves it done.
    pub(super) younger: u8,
    /// Its instruction, or `None` for whatever the caller has left pending.
    pub(super) by: Option<usize>,
}

impl Load {
    fn key(&self) -> (Part, Ticket) {
        (self.result, self.ticket)
    }

    /// Of two loads to a register the younger matters, and of two to LDS the older.
    fn replaces(&self, other: &Load) -> bool {
        if self.result == LDS { self.younger > other.younger } else { self.younger < other.younger }
    }

    /// Whether it is a load of this function's.
    pub(super) fn is_own(&self) -> bool {
        self.by.is_some() && self.result != ANY_ACCESS
    }

    /// The count to advise. Which of the loads to LDS a read needs is not known.
    pub(super) fn safe_count(&self) -> u8 {
        if self.result == LDS { 0 } else { self.younger }
    }
}

#[derive(Clone, Default)]
pub(super) struct Pending {
    /// Sorted by result and ticket, with one for each.
    pub(super) loads: Vec<Load>,
    /// On some path, something has been put into LDS.
    pub(super) is_lds_filled: bool,
}

impl Pending {
    /// A caller need not wait for anything.
    pub(super) fn on_entry(counters: &Counters) -> Pending {
        let end = if counters.has_vgpr_banks() { Reg::COUNT_WITH_BANKS } else { Reg::COUNT };
        let vectors = (Reg::FIRST_VGPR..end as u16).step_by(128).map(|it| Reg::new(it, 128));
        let vectors = vectors.flat_map(|reg| [(reg, Counter::Vm), (reg, Counter::Lgkm)]);
        let scalars = (Reg::sgpr(0, Reg::SGPR_COUNT as u8), counters.scalar());
        let load = |(reg, counter)| Load {
            result: Part::whole(reg),
            ticket: Ticket { counter, is_in_order: false },
            younger: 0,
            by: None,
        };
        let mut loads: Vec<_> = vectors.chain([scalars]).map(load).collect();
        loads.sort_by_key(Load::key);
        Pending { loads, is_lds_filled: true }
    }

    /// Tells whether that was anything new.
    pub(super) fn add(&mut self, load: Load) -> bool {
        match self.loads.binary_search_by_key(&load.key(), Load::key) {
            Ok(index) if !load.replaces(&self.loads[index]) => return false,
            Ok(index) => self.loads[index] = load,
            Err(index) => self.loads.insert(index, load),
        }
        true
    }

    pub(super) fn awaits_lds(&self) -> bool {
        self.loads.iter().any(|load| load.result == LDS)
    }

    /// Counts an access that completes in order.
    pub(super) fn count(&mut self, ticket: Ticket, capacity: u8) {
        for load in self.loads.iter_mut().filter(|load| load.ticket == ticket) {
            load.younger += 1;
        }
        self.complete(|load| load.ticket == ticket && load.younger >= capacity);
    }

    pub(super) fn complete(&mut self, is_done: impl Fn(&Load) -> bool) {
        for load in self.loads.extract_if(.., |load| is_done(load)) {
            self.is_lds_filled |= load.result == LDS;
        }
    }
}

impl State for Pending {
    fn join(&mut self, other: &Pending) -> bool {
        let mut is_new = other.is_lds_filled && !self.is_lds_filled;
        self.is_lds_filled |= other.is_lds_filled;
        if self.loads.is_empty() {
            self.loads.clone_from(&other.loads);
            return is_new || !other.loads.is_empty();
        }
        for &load in &other.loads {
            is_new |= self.add(load);
        }
        is_new
    }
}

//! The spill area: a slot for each web of spilled temporaries, and after them those that copies borrow.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    assignment::{Assignment, Home},
    constraints::Constraints,
    parallel_copy::{Input, Scratch, sequentialise},
    slot_webs::{self, Web},
};
use crate::{
    index::Table,
    liveness::Liveness,
    mir::{Bank, Function, Location, Move, Temp},
};

pub(super) struct Slots {
    bank: Bank,
    /// The first slot of each spilled temporary. It is empty if none is spilled.
    first: Table<Temp, u32>,
    scratch: Scratch,
    pub(super) spilled_dwords: u32,
}

impl Slots {
    /// A linear scan for each size: webs share a slot if their intervals do not overlap.
    pub(super) fn assign(
        function: &Function,
        constraints: &Constraints,
        liveness: &Liveness,
        assignment: &Assignment,
    ) -> Slots {
        let dwords = |temp: Temp| u32::from(function.temps[temp].dwords);
        let interval = |temps: &[Temp]| {
            let intervals = temps.iter().map(|&temp| liveness.intervals[temp].clone());
            let hull = intervals.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
            hull.expect("no web is empty")
        };
        let mut webs =
            slot_webs::find(function, constraints.bank, liveness, &assignment.is_spilled);
        webs.sort_by_cached_key(|web| (Reverse(dwords(web.temps[0])), interval(&web.temps).start));

        let mut first = Table::filled(0, if webs.is_empty() { 0 } else { function.temps.len() });
        let mut count = 0;
        for same_size in webs.chunk_by(|a, b| dwords(a.temps[0]) == dwords(b.temps[0])) {
            // Each slot with the position from which it is free, the earliest first.
            let mut by_end = BinaryHeap::<Reverse<(u32, u32)>>::new();
            for Web { temps, .. } in same_size {
                let interval = interval(temps);
                let mut slot = count;
                match by_end.peek() {
                    Some(&Reverse((end, free))) if end <= interval.start => {
                        by_end.pop();
                        slot = free;
                    }
                    _ => count += dwords(temps[0]),
                }
                temps.iter().for_each(|&temp| first[temp] = slot);
                by_end.push(Reverse((interval.end, slot)));
            }
        }

        let bank = constraints.bank;
        let register = bank.base() + constraints.allocatable.first().unwrap_or(0);
        let scratch = Scratch { register, first_slot: count, slots_used: 0 };
        let spilled = webs.iter().flat_map(|web| &web.temps);
        Slots { bank, first, scratch, spilled_dwords: spilled.copied().map(dwords).sum() }
    }

    /// The size of the area so far, in dwords.
    pub(super) fn len(&self) -> u32 {
        self.scratch.first_slot + self.scratch.slots_used
    }

    pub(super) fn has_spills(&self) -> bool {
        !self.first.is_empty()
    }

    /// The first slot of a temporary that is spilled.
    pub(super) fn of(&self, temp: Temp) -> u32 {
        self.first[temp]
    }

    fn locate(&self, home: Home) -> Input {
        match home {
            Home::Register(index) => Input::From(Location::Register(self.bank.base() + index)),
            Home::Spill(temp, dword) => {
                Input::From(Location::Slot(self.of(temp) + u32::from(dword)))
            }
            Home::Constant(bits) => Input::Constant(bits),
        }
    }

    /// The moves that do a parallel copy. They may need more slots.
    pub(super) fn moves_for(&mut self, copy: &[(Home, Home)]) -> Vec<Move> {
        let locate_both = |&(to, from)| match self.locate(to) {
            Input::From(to) => (to, self.locate(from)),
            Input::Constant(_) => unreachable!("a constant is never a destination"),
        };
        let copies = copy.iter().map(locate_both).collect();
        sequentialise(copies, &mut self.scratch)
    }
}

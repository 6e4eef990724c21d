//! The spill area: a slot for each spilled temporary, and after them those that copies borrow.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    assignment::{Assignment, Home},
    constraints::Constraints,
    parallel_copy::{Input, Scratch, sequentialise},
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
    /// A linear scan for each size: temporaries share a slot if their intervals do not overlap.
    pub(super) fn assign(
        function: &Function,
        constraints: &Constraints,
        liveness: &Liveness,
        assignment: &Assignment,
    ) -> Slots {
        let dwords = |temp: Temp| u32::from(function.temps[temp].dwords);
        let mut spilled: Vec<Temp> =
            function.temps.ids().filter(|&temp| assignment.is_spilled[temp]).collect();
        spilled.sort_by_key(|&temp| (Reverse(dwords(temp)), liveness.intervals[temp].start));

        let mut first = Table::filled(0, if spilled.is_empty() { 0 } else { function.temps.len() });
        let mut count = 0;
        for same_size in spilled.chunk_by(|&a, &b| dwords(a) == dwords(b)) {
            // Each slot with the position from which it is free, the earliest first.
            let mut by_end = BinaryHeap::<Reverse<(u32, u32)>>::new();
            for &temp in same_size {
                let interval = &liveness.intervals[temp];
                match by_end.peek() {
                    Some(&Reverse((end, slot))) if end <= interval.start => {
                        by_end.pop();
                        first[temp] = slot;
                    }
                    _ => {
                        first[temp] = count;
                        count += dwords(temp);
                    }
                }
                by_end.push(Reverse((interval.end, first[temp])));
            }
        }

        let bank = constraints.bank;
        let register = bank.base() + constraints.allocatable.first().unwrap_or(0);
        let scratch = Scratch { register, first_slot: count, slots_used: 0 };
        Slots { bank, first, scratch, spilled_dwords: spilled.into_iter().map(dwords).sum() }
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

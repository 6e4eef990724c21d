//! How soon a temporary is needed again, which decides what is spilled.
//!
//! This is Belady's rule with Braun and Hack's weight on leaving a loop. Distances are measured
//! along the layout, in which every loop is contiguous.

use std::{cell::OnceCell, ops::Range};

use crate::{
    index::Groups,
    liveness::Liveness,
    mir::{Bank, Function, Temp},
};

/// What leaving one loop adds to a distance: more than any distance within it.
const PER_LOOP: u64 = 1 << 32;

pub(super) struct NextUses<'a> {
    function: &'a Function,
    bank: Bank,
    liveness: &'a Liveness<'a>,
    /// The positions at which each temporary is read. Most functions never ask.
    uses: OnceCell<Groups<Temp, u32>>,
    /// Where the walk is.
    pub(super) position: u32,
    /// The positions of the loops round it, the innermost last.
    pub(super) loops: Vec<Range<u32>>,
}

impl<'a> NextUses<'a> {
    pub(super) fn new(function: &'a Function, bank: Bank, liveness: &'a Liveness<'a>) -> Self {
        NextUses { function, bank, liveness, uses: OnceCell::new(), position: 0, loops: Vec::new() }
    }

    /// Moves on to the start of a block, and out of the loops that end before it.
    pub(super) fn advance_to(&mut self, position: u32) {
        self.position = position;
        while self.loops.last().is_some_and(|innermost| innermost.end <= position) {
            self.loops.pop();
        }
    }

    fn find_uses(&self) -> Groups<Temp, u32> {
        let mut uses = Vec::new();
        for (block, data) in self.function.blocks.entries() {
            let first = self.liveness.positions[block].start + 1;
            for (position, inst) in (first..).zip(&data.insts) {
                let temps = inst.uses().iter().filter_map(|operand| operand.temp_in(self.bank));
                uses.extend(temps.map(|(temp, _)| (temp, position)));
            }
            let position = self.liveness.position_of_edges(block);
            let args = data.links(self.bank.cfg()).edges.iter().flat_map(|edge| &edge.args);
            uses.extend(args.filter_map(|arg| arg.temp()).map(|temp| (temp, position)));
        }
        Groups::new(self.function.temps.len(), &uses)
    }

    fn first_use_from(&self, temp: Temp, position: u32) -> Option<u32> {
        let uses = &self.uses.get_or_init(|| self.find_uses())[temp];
        uses.get(uses.partition_point(|&at| at < position)).copied()
    }

    pub(super) fn is_read_in_innermost_loop(&self, temp: Temp) -> bool {
        let Some(innermost) = self.loops.last() else { return false };
        self.first_use_from(temp, innermost.start).is_some_and(|at| at < innermost.end)
    }

    pub(super) fn is_defined_before_innermost_loop(&self, temp: Temp) -> bool {
        let definition = self.liveness.intervals[temp].start;
        self.loops.last().is_some_and(|innermost| definition < innermost.start)
    }

    /// A use in a later iteration is nearer than one after the loop, so what a deep loop reads is
    /// the last to go.
    pub(super) fn distance(&self, temp: Temp) -> u64 {
        let position = self.position;
        let next = self.first_use_from(temp, position);
        let mut for_loops_left = 0;
        for range in self.loops.iter().rev() {
            if next.is_some_and(|at| at < range.end) {
                break;
            }
            // Only what is defined before a loop has the same value in its next iteration.
            if self.liveness.intervals[temp].start < range.start
                && let Some(at) = self.first_use_from(temp, range.start)
                && at < position
            {
                return for_loops_left + u64::from(range.end - position + at - range.start);
            }
            for_loops_left += PER_LOOP;
        }
        for_loops_left + u64::from(next.unwrap_or(u32::MAX) - position)
    }
}

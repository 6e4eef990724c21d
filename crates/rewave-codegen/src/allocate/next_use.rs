//! How soon a temporary is needed again, which decides what is spilled.

use std::ops::Range;

use super::liveness::Liveness;
use crate::{
    index::{Groups, Table},
    mir::{Bank, Function, Temp},
};

/// What leaving one loop adds to a distance: more than any distance within it.
const PER_LOOP: u64 = 1 << 32;

pub(super) struct Uses(Groups<Temp, u32>);

impl Uses {
    pub(super) fn find(
        function: &Function,
        bank: Bank,
        positions: &Table<crate::mir::Block, Range<u32>>,
    ) -> Uses {
        let mut uses = Vec::new();
        for (block, data) in function.blocks.entries() {
            for (position, inst) in (positions[block].start + 1..).zip(&data.insts) {
                uses.extend(
                    inst.uses()
                        .iter()
                        .filter_map(|operand| Some((operand.temp_in(bank)?.0, position))),
                );
            }
            let args = data.links(bank).edges.iter().flat_map(|edge| &edge.args);
            uses.extend(args.filter_map(|arg| Some((arg.temp()?, positions[block].end - 1))));
        }
        Uses(Groups::new(function.temps.len(), &uses))
    }

    fn first_from(&self, temp: Temp, position: u32) -> Option<u32> {
        let uses = &self.0[temp];
        uses.get(uses.partition_point(|&at| at < position)).copied()
    }

    pub(super) fn any_within(&self, temp: Temp, range: &Range<u32>) -> bool {
        self.first_from(temp, range.start).is_some_and(|at| at < range.end)
    }

    /// `loops` are those round `position`, the innermost last. A use in a later iteration is nearer
    /// than one after the loop, so what a deep loop reads is the last to go.
    pub(super) fn distance(
        &self,
        temp: Temp,
        position: u32,
        loops: &[Range<u32>],
        liveness: &Liveness,
    ) -> u64 {
        let next = self.first_from(temp, position);
        let mut left = 0;
        for range in loops.iter().rev() {
            if next.is_some_and(|at| at < range.end) {
                break;
            }
            if liveness.extent[temp].start < range.start
                && let Some(at) = self.first_from(temp, range.start).filter(|&at| at < position)
            {
                return left + u64::from(range.end - position + at - range.start);
            }
            left += PER_LOOP;
        }
        left + u64::from(next.unwrap_or(u32::MAX) - position)
    }
}

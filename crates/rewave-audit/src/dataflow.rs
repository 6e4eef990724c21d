//! Forward dataflow over a function's blocks, for what may stay pending at any distance.

use std::collections::{BTreeMap, BTreeSet};

use rewave_graph::postorder;

use crate::{code::Code, op::Op};

/// What may hold before an instruction. The default is that nothing is pending.
pub(crate) trait State: Clone + Default {
    /// Adds what another path brings, and tells whether that was anything new.
    fn join(&mut self, other: &Self) -> bool;
}

/// Runs `transfer` to a fixed point, and gives what it noted in the final states.
///
/// A block that no branch is seen to reach starts with the default, since a jump through a register
/// may lead there.
pub(crate) fn solve<S: State, T>(
    code: &Code<'_>,
    entry: S,
    transfer: impl Fn(&mut S, &Op<'_>, &mut Vec<T>),
) -> Vec<T> {
    let blocks = &code.flow.blocks;
    let mut order = postorder(code.flow, 0..blocks.len());
    order.reverse();
    let mut ranks = vec![0; blocks.len()];
    for (rank, &block) in order.iter().enumerate() {
        ranks[block] = rank;
    }
    let mut states = vec![S::default(); blocks.len()];
    if let Some(first) = states.first_mut() {
        *first = entry;
    }

    let mut notes = BTreeMap::new();
    let mut state = S::default();
    let mut round: BTreeSet<usize> = (0..blocks.len()).collect();
    // Back edges wait for the next round, so that many of them cost one more pass and not one each.
    let mut next_round = BTreeSet::new();
    while let Some(rank) = round.pop_first() {
        let block = order[rank];
        let mut noted = Vec::new();
        state.clone_from(&states[block]);
        for op in &code.ops[blocks[block].steps.clone()] {
            transfer(&mut state, op, &mut noted);
        }
        if noted.is_empty() {
            notes.remove(&block);
        } else {
            notes.insert(block, noted);
        }
        for &successor in &blocks[block].successors {
            if states[successor].join(&state) {
                let is_ahead = ranks[successor] > rank;
                if is_ahead { &mut round } else { &mut next_round }.insert(ranks[successor]);
            }
        }
        if round.is_empty() {
            std::mem::swap(&mut round, &mut next_round);
        }
    }
    notes.into_values().flatten().collect()
}

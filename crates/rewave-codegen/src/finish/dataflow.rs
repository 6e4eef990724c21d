//! Forward dataflow over blocks in layout order, by a worklist.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    item::{Block, Item},
    padding::Padding,
};

/// What may be pending at a point of the program. The default is that nothing is.
pub(super) trait Lattice: Clone + Default {
    /// Adds what is pending in `other`, and tells whether that changed anything.
    fn join(&mut self, other: &Self) -> bool;
}

/// Calls `step` on every item, with the rest of its block, until the padding that it decides
/// covers every path.
///
/// Padding clears what is pending, so more at a block's start can leave less at its end. But what
/// each block starts with only grows, which ends the iteration, and its last visit sees all of that.
pub(super) fn solve<S: Lattice>(
    blocks: &[Block],
    padding: &mut [Vec<Padding>],
    on_entry: S,
    mut step: impl FnMut(&mut S, &[Item], &mut Padding),
) {
    let mut solver = Solver::new(blocks.len(), on_entry);
    while let Some(index) = solver.next_block() {
        let block = &blocks[index];
        let mut state = solver.starts[index].clone();
        for (position, (item, padding)) in block.iter().zip(&mut padding[index]).enumerate() {
            step(&mut state, &block[position..], padding);
            if let Item::Branch(_, to) = *item {
                solver.flow(&state, to);
            }
            if !item.falls_through() {
                state = S::default();
            }
        }
        solver.flow(&state, index + 1);
    }
}

struct Solver<S> {
    /// The state at the start of each block.
    starts: Vec<S>,
    /// The blocks from this one on have not been visited yet.
    unvisited: usize,
    /// Earlier blocks whose state has grown. They go first, so that a loop is done before what follows.
    worklist: BinaryHeap<Reverse<usize>>,
    is_queued: Vec<bool>,
}

impl<S: Lattice> Solver<S> {
    fn new(blocks: usize, on_entry: S) -> Self {
        let mut starts = vec![S::default(); blocks];
        if let Some(first) = starts.first_mut() {
            *first = on_entry;
        }
        Solver { starts, unvisited: 0, worklist: BinaryHeap::new(), is_queued: vec![true; blocks] }
    }

    fn next_block(&mut self) -> Option<usize> {
        let index = self.worklist.pop().map_or(self.unvisited, |Reverse(index)| index);
        *self.is_queued.get_mut(index)? = false;
        self.unvisited = self.unvisited.max(index + 1);
        Some(index)
    }

    fn flow(&mut self, state: &S, to: usize) {
        // The last block may fall through to none.
        let Some(start) = self.starts.get_mut(to) else { return };
        if start.join(state) && !self.is_queued[to] {
            self.is_queued[to] = true;
            self.worklist.push(Reverse(to));
        }
    }
}

/// Joins flags, and tells whether that set it.
pub(super) fn join_flag(into: &mut bool, from: bool) -> bool {
    let is_new = from && !*into;
    *into |= from;
    is_new
}

/// Joins lists that give each key the distance travelled since: the shorter distance counts.
pub(super) fn join_nearest<K: Copy + PartialEq>(into: &mut Vec<(K, u8)>, from: &[(K, u8)]) -> bool {
    if into.is_empty() {
        into.extend_from_slice(from);
        return !from.is_empty();
    }
    let mut changed = false;
    for &(key, distance) in from {
        match into.iter_mut().find(|(known, _)| *known == key) {
            Some((_, known)) if *known <= distance => continue,
            Some((_, known)) => *known = distance,
            None => into.push((key, distance)),
        }
        changed = true;
    }
    changed
}

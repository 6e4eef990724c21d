//! Forward dataflow over blocks in layout order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Block, Item, Padding};

/// What is owed at a point of the program. The default owes nothing.
pub(super) trait Debts: Clone + Default {
    /// Takes on what `other` owes too, and tells whether that added anything.
    fn join(&mut self, other: &Self) -> bool;
}

/// Calls `step` on every item, with the rest of its block, until the padding that it decides
/// covers every path.
///
/// Padding pays debts, so more at a block's start can leave less at its end. But what each block
/// starts with only grows, which ends the iteration, and its last visit sees all of that.
pub(super) fn solve<D: Debts>(
    blocks: &[Block],
    padding: &mut [Vec<Padding>],
    on_entry: D,
    mut step: impl FnMut(&mut D, &[Item], &mut Padding),
) {
    let mut starts = vec![D::default(); blocks.len()];
    if let Some(first) = starts.first_mut() {
        *first = on_entry;
    }
    // Blocks from `unvisited` on are still to come; earlier ones wait in `again`.
    let mut unvisited = 0;
    let mut again = BinaryHeap::new();
    let mut is_queued = vec![true; blocks.len()];
    loop {
        let index = again.pop().map_or(unvisited, |Reverse(index)| index);
        let Some(block) = blocks.get(index) else { return };
        unvisited = unvisited.max(index + 1);
        is_queued[index] = false;
        let mut debts = starts[index].clone();
        let mut flow = |debts: &D, to: usize| {
            if starts.get_mut(to).is_some_and(|start| start.join(debts)) && !is_queued[to] {
                is_queued[to] = true;
                again.push(Reverse(to));
            }
        };
        for (position, (item, padding)) in block.iter().zip(&mut padding[index]).enumerate() {
            step(&mut debts, &block[position..], padding);
            if let Item::Branch(_, to) = *item {
                flow(&debts, to);
            }
            if !item.falls_through() {
                debts = D::default();
            }
        }
        flow(&debts, index + 1);
    }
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

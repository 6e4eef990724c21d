//! Numbers the blocks in the order in which a wave visits them.
//!
//! Afterwards a loop is the run of blocks from its header to its only latch, the block before the
//! header is the only way in, and the block that returns is last.

use super::{
    graph,
    loops::{Forest, Loop},
    reducible::make_reducible,
};
use crate::{
    index::Table,
    lir::{Block, Function, Terminator},
};

pub(crate) struct Order {
    pub(crate) forest: Forest,
    pub(crate) idom: Table<Block, Block>,
    /// For each loop, the blocks outside it that its edges lead to.
    pub(crate) exits: Table<Loop, Vec<Block>>,
}

/// Expects the blocks in reverse postorder.
pub(crate) fn put_in_order(function: &mut Function) -> Order {
    let forest = Forest::find(function, &function.predecessors()).unwrap_or_else(|| {
        make_reducible(function);
        sort(function)
    });
    let forest =
        if give_loops_one_entry_and_latch(function, &forest) { sort(function) } else { forest };
    let idom = dominators(function);
    let order = nest(function, &forest, &idom);
    let new = graph::renumber(function, &order);

    let mut loops = forest.loops;
    loops
        .iter_mut()
        .for_each(|data| (data.header, data.latch) = (new[data.header], new[data.latch]));
    let forest =
        Forest { loops, innermost: order.iter().map(|&old| forest.innermost[old]).collect() };
    let mut exits = Table::<Loop, Vec<Block>>::filled(Vec::new(), forest.loops.len());
    for (block, data) in function.blocks.entries() {
        data.successors()
            .for_each(|to| forest.left(block, to).for_each(|left| exits[left].push(to)));
    }
    for targets in exits.iter_mut() {
        targets.sort_unstable();
        targets.dedup();
    }
    Order { forest, idom: order.iter().map(|&old| new[idom[old]]).collect(), exits }
}

fn sort(function: &mut Function) -> Forest {
    let order = graph::reverse_postorder(function);
    graph::renumber(function, &order);
    Forest::find(function, &function.predecessors()).expect("the graph has been made reducible")
}

/// Says whether it added a block.
fn give_loops_one_entry_and_latch(function: &mut Function, forest: &Forest) -> bool {
    let (predecessors, count) = (function.predecessors(), function.blocks.len());
    for (this, data) in forest.loops.entries() {
        let (entries, latches): (Vec<Block>, Vec<Block>) =
            predecessors[data.header].iter().partition(|&&from| from < data.header);
        let only_enters = |from: Block| {
            matches!(function.blocks[from].terminator, Terminator::Jump(_))
                && forest.innermost[from] == data.parent
        };
        if !matches!(entries[..], [from] if only_enters(from)) {
            graph::funnel(function, &entries, data.header);
        }
        if !matches!(latches[..], [from] if forest.innermost[from] == Some(this)) {
            graph::funnel(function, &latches, data.header);
        }
    }
    function.blocks.len() > count
}

/// In a reducible graph back edges change nothing, so one pass in reverse postorder is enough.
fn dominators(function: &Function) -> Table<Block, Block> {
    let mut idom = Table::filled(Function::ENTRY, function.blocks.len());
    for (block, predecessors) in function.predecessors().entries() {
        // From the last predecessor up, the walks do not repeat each other.
        let forward = predecessors.iter().rev().copied().filter(|&from| from < block);
        let common = forward.reduce(|mut a, mut b| {
            while a != b {
                (a, b) = (idom[a.max(b)], a.min(b));
            }
            a
        });
        idom[block] = common.unwrap_or(block);
    }
    idom
}

/// Walks the dominator tree, except that a block which a loop's inside dominates from without comes
/// after the whole loop.
fn nest(function: &Function, forest: &Forest, idom: &Table<Block, Block>) -> Vec<Block> {
    let mut children =
        Table::<Block, Vec<(bool, Block)>>::filled(Vec::new(), function.blocks.len());
    for block in function.blocks.ids().skip(1) {
        match forest.left(idom[block], block).last() {
            Some(outermost) => children[forest.loops[outermost].header].push((true, block)),
            None => children[idom[block]].push((false, block)),
        }
    }
    let (mut order, mut pending) = (Vec::with_capacity(children.len()), vec![Function::ENTRY]);
    while let Some(block) = pending.pop() {
        order.push(block);
        children[block].sort_unstable();
        pending.extend(children[block].iter().rev().map(|&(_, child)| child));
    }
    order
}

//! Numbers the blocks in the order in which a wave visits them.
//!
//! Afterwards a loop is the run of blocks from its header to its only latch, the block before the
//! header is the only way in, and the block that returns is last.

use rewave_graph::{Dominators, Loop, LoopForest};

use super::{graph, reducible::make_reducible};
use crate::{
    index::Table,
    lir::{Block, Function, Terminator},
};

type Forest = LoopForest<Block>;

pub(crate) struct Order {
    pub(crate) forest: Forest,
    pub(crate) idom: Table<Block, Block>,
    /// For each loop, the blocks outside it that its edges lead to.
    pub(crate) exits: Table<Loop, Vec<Block>>,
}

impl Order {
    /// A block and its dominators, from the nearest. The entry repeats without end.
    pub(crate) fn dominators(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(Some(block), |&it| Some(self.idom[it]))
    }
}

/// Expects the blocks in reverse postorder.
pub(crate) fn put_in_order(function: &mut Function) -> Order {
    let mut forest = find_loops(function);
    if !forest.is_reducible {
        make_reducible(function);
        forest = sort(function);
    }
    if give_loops_one_entry_and_latch(function, &forest) {
        forest = sort(function);
    }
    let dominators = Dominators::new(function, Function::ENTRY);
    let order = nest(function, &forest, &dominators);
    let new = graph::renumber(function, &order);

    for data in forest.loops.iter_mut() {
        data.header = new[data.header];
        data.latch = new[data.latch];
    }
    forest.innermost = order.iter().map(|&old| forest.innermost[old]).collect();
    let mut exits = Table::<Loop, Vec<Block>>::filled(Vec::new(), forest.loops.len());
    for (block, data) in function.blocks.entries() {
        data.successors()
            .for_each(|to| forest.left(block, to).for_each(|left| exits[left].push(to)));
    }
    for targets in exits.iter_mut() {
        targets.sort_unstable();
        targets.dedup();
    }
    let idom = order.iter().map(|&old| new[dominators.immediate(old)]).collect();
    Order { forest, idom, exits }
}

fn find_loops(function: &Function) -> Forest {
    LoopForest::new(function.blocks.len(), &function.predecessors())
}

fn sort(function: &mut Function) -> Forest {
    let order = graph::reverse_postorder(function);
    graph::renumber(function, &order);
    let forest = find_loops(function);
    assert!(forest.is_reducible, "the graph has been made reducible");
    forest
}

/// Says whether it added a block.
fn give_loops_one_entry_and_latch(function: &mut Function, forest: &Forest) -> bool {
    let predecessors = function.predecessors();
    let count = function.blocks.len();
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

/// Walks the dominator tree, except that a block which a loop's inside dominates from without comes
/// after the whole loop.
fn nest(function: &Function, forest: &Forest, dominators: &Dominators<Block>) -> Vec<Block> {
    let mut children =
        Table::<Block, Vec<(bool, Block)>>::filled(Vec::new(), function.blocks.len());
    for block in function.blocks.ids().skip(1) {
        let idom = dominators.immediate(block);
        match forest.left(idom, block).last() {
            Some(outermost) => children[forest.loops[outermost].header].push((true, block)),
            None => children[idom].push((false, block)),
        }
    }
    let mut order = Vec::with_capacity(children.len());
    let mut worklist = vec![Function::ENTRY];
    while let Some(block) = worklist.pop() {
        order.push(block);
        children[block].sort_unstable();
        worklist.extend(children[block].iter().rev().map(|&(_, child)| child));
    }
    order
}

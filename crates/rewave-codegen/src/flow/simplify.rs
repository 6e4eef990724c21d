//! Drops unreachable and empty blocks and joins straight runs of them. Afterwards every block can
//! reach the one that returns.

use super::graph;
use crate::{
    index::Table,
    lir::{Block, BlockData, Edge, Function, Op, Terminator, Ty},
};

pub(crate) fn simplify(function: &mut Function) {
    let order = graph::reverse_postorder(function);
    let mut is_reachable = Table::filled(false, function.blocks.len());
    order.iter().for_each(|&block| is_reachable[block] = true);
    for block in
        function.blocks.ids().filter(|&block| !is_reachable[block] && block != Function::EXIT)
    {
        function.blocks[block] = BlockData::default();
    }
    skip_empty_blocks(function, &order);
    connect_endless_loops(function);
    join_blocks(function);
}

/// Drops unreachable blocks and joins straight runs. The rest are then in reverse postorder.
pub(crate) fn join_blocks(function: &mut Function) {
    let order = graph::reverse_postorder(function);
    graph::renumber(function, &order);
    if join_runs(function) {
        let order = graph::reverse_postorder(function);
        graph::renumber(function, &order);
    }
}

fn skip_empty_blocks(function: &mut Function, order: &[Block]) {
    // Going backwards, a chain of empty blocks collapses in one pass.
    for &block in order.iter().rev() {
        for side in 0..function.blocks[block].terminator.edges().len() {
            let edges = function.blocks[block].terminator.edges();
            let BlockData { params, body, terminator: Terminator::Jump(onward) } =
                &function.blocks[edges[side].target]
            else {
                continue;
            };
            if params.is_empty()
                && body.is_empty()
                && edges.iter().all(|edge| edge.target != onward.target)
            {
                let onward = onward.clone();
                function.blocks[block].terminator.edges_mut()[side] = onward;
            }
        }
    }
}

/// Gives each loop that has no way out a branch to the exit that is never taken.
fn connect_endless_loops(function: &mut Function) {
    let predecessors = function.predecessors();
    let mut returns = Table::filled(false, function.blocks.len());
    let spread = |returns: &mut Table<Block, bool>, start| {
        let mut worklist = vec![start];
        while let Some(block) = worklist.pop() {
            if !std::mem::replace(&mut returns[block], true) {
                worklist.extend(&predecessors[block]);
            }
        }
    };
    spread(&mut returns, Function::EXIT);
    for block in graph::reverse_postorder(function).into_iter().rev() {
        if !returns[block] {
            let terminator = std::mem::take(&mut function.blocks[block].terminator);
            let onward = function.blocks.add(BlockData { terminator, ..BlockData::default() });
            let results = function.blocks[Function::EXIT].params.len();
            let exit = Edge {
                target: Function::EXIT,
                args: (0..results).map(|_| function.add_undef(Ty::B32)).collect(),
            };
            let always = function.add_node(Op::Const(1), Ty::Bool, &[]);
            function.blocks[block].terminator = Terminator::Branch(always, [onward.into(), exit]);
            spread(&mut returns, block);
        }
    }
}

/// A block with one predecessor loses its parameters, and joins that block if it is its only
/// successor. Says whether any did.
fn join_runs(function: &mut Function) -> bool {
    let predecessors = function.predecessors();
    let mut has_joined = false;
    for block in function.blocks.ids() {
        loop {
            let mut terminator = std::mem::take(&mut function.blocks[block].terminator);
            for edge in terminator
                .edges_mut()
                .iter_mut()
                .filter(|edge| predecessors[edge.target].len() == 1)
            {
                graph::bind_params(function, edge.target, &std::mem::take(&mut edge.args));
            }
            match terminator {
                Terminator::Jump(Edge { target, .. }) if predecessors[target].len() == 1 => {
                    let next = std::mem::take(&mut function.blocks[target]);
                    function.blocks[block].body.extend(next.body);
                    function.blocks[block].terminator = next.terminator;
                    has_joined = true;
                }
                _ => {
                    function.blocks[block].terminator = terminator;
                    break;
                }
            }
        }
    }
    has_joined
}

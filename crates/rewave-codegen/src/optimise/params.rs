//! Removes the block parameters that get the same value on every edge, such as the elements of a
//! vector that a loop leaves alone.

use crate::lir::{Function, Op, Value, Values};

/// Each sweep frees the parameters of one more enclosing loop.
const SWEEPS: usize = 3;

pub(super) fn remove_constant_params(function: &mut Function) {
    if function.blocks.iter().all(|data| data.params.is_empty()) {
        return;
    }
    let predecessors = function.predecessors();
    let mut sweep = || {
        let mut changed = false;
        for (block, data) in function.blocks.entries() {
            for (position, &param) in data.params.iter().enumerate() {
                let nodes = &function.nodes;
                let source = |mut value: Value| {
                    while matches!(nodes[value].op, Op::Copy) {
                        value = nodes[value].args[0];
                    }
                    value
                };
                let mut args = (predecessors[block].iter())
                    .flat_map(|&from| function.blocks[from].terminator.edges())
                    .filter(|edge| edge.target == block)
                    .map(|edge| source(edge.args[position]))
                    .filter(|&arg| arg != param);
                if matches!(nodes[param].op, Op::Param)
                    && let Some(only) = args.next().filter(|&it| !matches!(nodes[it].op, Op::Undef))
                    && args.all(|arg| arg == only)
                {
                    let node = &mut function.nodes[param];
                    (node.op, node.args, changed) = (Op::Copy, Values::from_slice(&[only]), true);
                }
            }
        }
        changed
    };
    (0..SWEEPS).take_while(|_| sweep()).for_each(drop);
}

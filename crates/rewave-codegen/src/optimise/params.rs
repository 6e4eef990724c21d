//! Removes the block parameters that get the same value on every edge, such as the elements of a
//! vector that a loop leaves alone.

use crate::lir::{Block, Function, Op, Value};

/// Each sweep frees the parameters of one more enclosing loop.
const SWEEPS: usize = 3;

pub(super) fn remove_constant_params(function: &mut Function) {
    if function.blocks.iter().all(|data| data.params.is_empty()) {
        return;
    }
    let predecessors = function.predecessors();
    for _ in 0..SWEEPS {
        let mut changed = false;
        for (block, data) in function.blocks.entries() {
            for (position, &param) in data.params.iter().enumerate() {
                if let Some(only) = only_argument(function, &predecessors[block], block, position) {
                    function.nodes[param].become_copy_of(only);
                    changed = true;
                }
            }
        }
        if !changed {
            break;
        }
    }
}

/// The one value that every edge passes to a parameter, apart from the parameter itself.
fn only_argument(
    function: &Function,
    predecessors: &[Block],
    block: Block,
    position: usize,
) -> Option<Value> {
    let param = function.blocks[block].params[position];
    if !matches!(function.nodes[param].op, Op::Param) {
        // An earlier sweep has made it a copy.
        return None;
    }
    let mut args = predecessors
        .iter()
        .flat_map(|&from| function.blocks[from].terminator.edges())
        .filter(|edge| edge.target == block)
        .map(|edge| through_copies(function, edge.args[position]))
        .filter(|&arg| arg != param);
    let first = args.next()?;
    if matches!(function.nodes[first].op, Op::Undef) {
        return None;
    }
    args.all(|arg| arg == first).then_some(first)
}

fn through_copies(function: &Function, mut value: Value) -> Value {
    while matches!(function.nodes[value].op, Op::Copy) {
        value = function.nodes[value].args[0];
    }
    value
}

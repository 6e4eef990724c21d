//! Removes copies, and the nodes and block parameters that no effect depends on.

use crate::{
    index::Table,
    lir::{Block, Function, Op, Value},
};

pub(crate) fn remove_dead_code(function: &mut Function) {
    bypass_copies(function);
    sweep(function);
}

/// Expects nothing to read a copy.
pub(super) fn sweep(function: &mut Function) {
    let live = mark(function);
    for block in function.blocks.ids() {
        let mut terminator = std::mem::take(&mut function.blocks[block].terminator);
        for edge in terminator.edges_mut() {
            let mut params = function.blocks[edge.target].params.iter();
            edge.args.retain(|_| params.next().is_some_and(|&param| live[param]));
        }
        function.blocks[block].terminator = terminator;
    }
    for data in function.blocks.iter_mut() {
        data.params.retain(|&param| live[param]);
        data.body.retain(|&value| live[value]);
    }
}

pub(super) fn bypass_copies(function: &mut Function) {
    if function.nodes.iter().all(|node| node.op != Op::Copy) {
        return;
    }
    let mut source: Table<Value, Value> = function
        .nodes
        .entries()
        .map(|(value, node)| if node.op == Op::Copy { node.args[0] } else { value })
        .collect();
    let mut resolve = |value: &mut Value| {
        while source[*value] != *value {
            source[*value] = source[source[*value]];
            *value = source[*value];
        }
    };
    for data in function.blocks.iter_mut() {
        data.body
            .iter()
            .for_each(|&value| function.nodes[value].args.iter_mut().for_each(&mut resolve));
        data.terminator.for_each_use_mut(&mut resolve);
    }
}

pub(super) fn mark(function: &Function) -> Table<Value, bool> {
    let predecessors = function.predecessors();
    let mut param_site =
        Table::<Value, (Block, u32)>::filled((Function::ENTRY, 0), function.nodes.len());
    let mut pending = Vec::new();
    for (block, data) in function.blocks.entries() {
        (0..)
            .zip(&data.params)
            .for_each(|(position, &param)| param_site[param] = (block, position));
        pending.extend(data.body.iter().filter(|&&value| function.nodes[value].op.has_effect()));
        pending.extend(data.terminator.operands());
    }
    let mut live = Table::filled(false, function.nodes.len());
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut live[value], true) {
            continue;
        }
        let node = &function.nodes[value];
        node.args.iter().filter(|&&arg| !live[arg]).for_each(|&arg| pending.push(arg));
        if node.op == Op::Param {
            let (block, position) = param_site[value];
            let edges = predecessors[block]
                .iter()
                .flat_map(|&from| function.blocks[from].terminator.edges());
            pending.extend(
                edges.filter(|edge| edge.target == block).map(|edge| edge.args[position as usize]),
            );
        }
    }
    live
}

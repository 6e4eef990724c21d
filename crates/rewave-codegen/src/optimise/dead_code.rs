//! Removes copies, and the nodes and block parameters that no effect depends on.

use crate::{
    index::{Groups, Table},
    lir::{Function, Node, Op, Value},
};

pub(crate) fn remove_dead_code(function: &mut Function) {
    bypass_copies(function);
    sweep(function);
}

/// Expects nothing to read a copy.
pub(super) fn sweep(function: &mut Function) {
    let live = mark(function);
    for block in function.blocks.ids() {
        if function.blocks[block].terminator.edges().iter().all(|edge| edge.args.is_empty()) {
            continue;
        }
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
    let count = function.nodes.len() as u32;
    // What each value is a copy of, or the value itself. It stays empty if there is no copy.
    let mut source = Table::<Value, Value>::default();
    for (value, node) in (0..).map(Value).zip(function.nodes.iter_mut()) {
        if matches!(node.op, Op::Copy) {
            if source.is_empty() {
                source = (0..count).map(Value).collect();
            }
            source[value] = node.args[0];
            // So that it is not bypassed a second time.
            node.op = Op::Undef;
            node.args.clear();
        }
    }
    if source.is_empty() {
        return;
    }
    // Each walk halves the chain that it follows, so long chains are not walked over and over.
    let mut resolve = |value: &mut Value| {
        while source[*value] != *value {
            source[*value] = source[source[*value]];
            *value = source[*value];
        }
    };
    for data in function.blocks.iter_mut() {
        for &value in &data.body {
            function.nodes[value].args.iter_mut().for_each(&mut resolve);
        }
        data.terminator.for_each_use_mut(&mut resolve);
    }
}

/// Goes backwards, and so meets nearly every value after its readers.
pub(super) fn mark(function: &Function) -> Table<Value, bool> {
    let mut passed: Vec<(Value, Value)> = Vec::new();
    for edge in function.blocks.iter().flat_map(|data| data.terminator.edges()) {
        let params = function.blocks[edge.target].params.iter().copied();
        passed.extend(params.zip(edge.args.iter().copied()));
    }
    let passed = (!passed.is_empty()).then(|| Groups::new(function.nodes.len(), &passed));
    // A parameter reads what the edges pass to it.
    let reads = |value: Value| match (&function.nodes[value], &passed) {
        (Node { op: Op::Param, .. }, Some(passed)) => &passed[value],
        (node, _) => &node.args[..],
    };

    let mut live = Table::filled(false, function.nodes.len());
    // The values that the walk has come to. It will not come to them again.
    let mut is_behind = live.clone();
    // The worklist of those among them that then turn out to be live, as along a back edge.
    let mut late = Vec::new();
    for &root in function.blocks.iter().flat_map(|data| data.terminator.operands()) {
        live[root] = true;
    }
    for data in function.blocks.iter().rev() {
        for &next in data.params.iter().chain(&data.body).rev() {
            is_behind[next] = true;
            live[next] = live[next] || function.nodes[next].op.has_effect();
            let mut found = live[next].then_some(next);
            while let Some(value) = found {
                for &arg in reads(value) {
                    if is_behind[arg] && !live[arg] {
                        late.push(arg);
                    }
                    live[arg] = true;
                }
                found = late.pop();
            }
        }
    }
    live
}

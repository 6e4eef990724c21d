//! Does 64-bit arithmetic in 32 bits where only one half is read.

use super::dead_code::mark;
use crate::{
    index::Table,
    lir::{Function, IntOp, Op, Ty, Value, Values},
};

/// Expects each value's extracts right after it, as the builder leaves them, and nothing to read a copy.
pub(crate) fn narrow(function: &mut Function) {
    if !function.nodes.iter().any(|node| matches!((node.op, node.ty), (Op::Int(_), Ty::B64))) {
        return;
    }
    let live = mark(function);
    // How many live readers each value has, apart from its own extracts.
    let mut readers = Table::<Value, u32>::filled(0, function.nodes.len());
    for data in function.blocks.iter() {
        let nodes =
            data.body.iter().filter(|&&value| live[value]).map(|&value| &function.nodes[value]);
        let args =
            nodes.filter(|node| !matches!(node.op, Op::Extract(_))).flat_map(|node| &node.args);
        let passed = data.terminator.edges().iter().flat_map(|edge| &edge.args);
        args.chain(passed).chain(data.terminator.operands()).for_each(|&value| readers[value] += 1);
    }
    // From the readers up, so that a whole chain goes in one pass.
    for block in function.blocks.ids().rev() {
        for position in (0..function.blocks[block].body.len()).rev() {
            let wide = function.blocks[block].body[position];
            let node = &function.nodes[wide];
            let (Op::Int(op), Ty::B64, &[a, b]) = (node.op, node.ty, &node.args[..]) else {
                continue;
            };
            let halves = [Value(wide.0 + 1), Value(wide.0 + 2)];
            if !live[wide] || readers[wide] > 0 {
                continue;
            }
            let is_constant_shift =
                function.constant(b).is_some_and(|amount| (1..32).contains(&amount));
            let (result, narrow, sources): (_, _, &[_]) =
                match (op, halves.map(|half| readers[half] > 0)) {
                    (IntOp::Add | IntOp::Sub, [_, false]) => (0, Op::Int(op), &[(a, 0), (b, 0)]),
                    (IntOp::MulWideUnsigned | IntOp::MulWideSigned, [_, false]) => {
                        (0, Op::Int(IntOp::Mul), &[(a, 0), (b, 0)])
                    }
                    (IntOp::MulWideUnsigned, [false, _]) => {
                        (1, Op::Int(IntOp::MulHighUnsigned), &[(a, 0), (b, 0)])
                    }
                    _ if !is_constant_shift => continue,
                    (IntOp::Shl, [_, false]) => (0, Op::Int(op), &[(a, 0), (b, 0)]),
                    (IntOp::Shl, [false, _]) => {
                        let rest = function.constant(b).map_or(0, |amount| 32 - amount);
                        (
                            1,
                            Op::FunnelRight,
                            &[
                                (a, 1),
                                (a, 0),
                                (function.add_node(Op::Const(rest), Ty::B32, &[]), 0),
                            ],
                        )
                    }
                    (IntOp::LShr | IntOp::AShr, [_, false]) => {
                        (0, Op::FunnelRight, &[(a, 1), (a, 0), (b, 0)])
                    }
                    (IntOp::LShr | IntOp::AShr, [false, _]) => (1, Op::Int(op), &[(a, 1), (b, 0)]),
                    _ => continue,
                };
            let args: Values =
                sources.iter().map(|&(value, index)| half(function, value, index)).collect();
            readers.resize(function.nodes.len(), 0);
            args.iter().for_each(|&arg| readers[arg] += 1);
            for arg in [a, b] {
                readers[arg] -= 1;
                if matches!(function.nodes[arg].op, Op::Pack) && readers[arg] == 0 {
                    function.nodes[arg].args.iter().for_each(|&dword| readers[dword] -= 1);
                }
            }
            let node = &mut function.nodes[halves[result]];
            (node.op, node.args) = (narrow, args);
        }
    }
}

fn half(function: &mut Function, value: Value, index: u32) -> Value {
    let node = &function.nodes[value];
    match node.op {
        _ if node.ty == Ty::B32 => value,
        Op::Pack => node.args[index as usize],
        Op::Const(bits) => {
            function.add_node(Op::Const(bits >> (32 * index) & u64::from(u32::MAX)), Ty::B32, &[])
        }
        Op::Undef => function.add_undef(Ty::B32),
        _ => Value(value.0 + 1 + index),
    }
}

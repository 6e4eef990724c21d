//! Does 64-bit arithmetic in 32 bits where only one half is read.

use super::dead_code::mark;
use crate::{
    index::Table,
    lir::{Function, IntOp, Op, Ty, Value, Values},
};

#[derive(Clone, Copy)]
enum Half {
    Low,
    High,
}

/// A 32-bit operation that gives one half of a 64-bit one.
struct Narrowed {
    gives: Half,
    op: Op,
    args: Values,
}

/// Expects each value's extracts right after it, as the builder leaves them, and nothing to read a copy.
pub(crate) fn narrow(function: &mut Function) {
    if !function.nodes.iter().any(|node| matches!((node.op, node.ty), (Op::Int(_), Ty::B64))) {
        return;
    }
    let live = mark(function);
    let mut readers = count_readers(function, &live);
    // From the readers up, so that a whole chain goes in one pass.
    for block in function.blocks.ids().rev() {
        for position in (0..function.blocks[block].body.len()).rev() {
            let wide = function.blocks[block].body[position];
            let node = &function.nodes[wide];
            let (Op::Int(op), Ty::B64, &[a, b]) = (node.op, node.ty, &node.args[..]) else {
                continue;
            };
            if !live[wide] || readers[wide] > 0 {
                continue;
            }
            let is_read = [Half::Low, Half::High].map(|half| readers[extract_of(wide, half)] > 0);
            let Some(narrowed) = narrowed(function, op, a, b, is_read) else { continue };

            // The wide operation is now dead, which may leave half of an operand unread in turn.
            readers.resize(function.nodes.len(), 0);
            for &arg in &narrowed.args {
                readers[arg] += 1;
            }
            for arg in [a, b] {
                readers[arg] -= 1;
                if matches!(function.nodes[arg].op, Op::Pack) && readers[arg] == 0 {
                    for &dword in &function.nodes[arg].args {
                        readers[dword] -= 1;
                    }
                }
            }
            let extract = &mut function.nodes[extract_of(wide, narrowed.gives)];
            extract.op = narrowed.op;
            extract.args = narrowed.args;
        }
    }
}

/// How many live readers each value has, apart from its own extracts.
fn count_readers(function: &Function, live: &Table<Value, bool>) -> Table<Value, u32> {
    let mut readers = Table::filled(0, function.nodes.len());
    for data in function.blocks.iter() {
        for &value in &data.body {
            let node = &function.nodes[value];
            if live[value] && !matches!(node.op, Op::Extract(_)) {
                for &arg in &node.args {
                    readers[arg] += 1;
                }
            }
        }
        let passed = data.terminator.edges().iter().flat_map(|edge| &edge.args);
        for &value in passed.chain(data.terminator.operands()) {
            readers[value] += 1;
        }
    }
    readers
}

/// What can stand for `a op b`, given whether its low and its high half are read.
fn narrowed(
    function: &mut Function,
    op: IntOp,
    a: Value,
    b: Value,
    is_read: [bool; 2],
) -> Option<Narrowed> {
    use Half::*;
    let gives = match is_read {
        [_, false] => Low,
        [false, true] => High,
        [true, true] => return None,
    };
    let short_shift = function.constant(b).filter(|amount| (1..32).contains(amount));
    let (op, operands): (Op, &[(Value, Half)]) = match (op, gives, short_shift) {
        // Carries and left shifts only go upwards, so the low half needs nothing of the high ones.
        (IntOp::Add | IntOp::Sub, Low, _) | (IntOp::Shl, Low, Some(_)) => {
            (Op::Int(op), &[(a, Low), (b, Low)])
        }
        // The factors of a widening product are dwords already.
        (IntOp::MulWideUnsigned | IntOp::MulWideSigned, Low, _) => {
            (Op::Int(IntOp::Mul), &[(a, Low), (b, Low)])
        }
        (IntOp::MulWideUnsigned, High, _) => {
            (Op::Int(IntOp::MulHighUnsigned), &[(a, Low), (b, Low)])
        }
        (IntOp::LShr | IntOp::AShr, High, Some(_)) => (Op::Int(op), &[(a, High), (b, Low)]),
        // The half that a shift moves towards takes bits from both.
        (IntOp::LShr | IntOp::AShr, Low, Some(_)) => {
            (Op::FunnelRight, &[(a, High), (a, Low), (b, Low)])
        }
        (IntOp::Shl, High, Some(amount)) => {
            let rest = function.add_node(Op::Const(32 - amount), Ty::B32, &[]);
            (Op::FunnelRight, &[(a, High), (a, Low), (rest, Low)])
        }
        _ => return None,
    };
    let args = operands.iter().map(|&(value, half)| half_of(function, value, half)).collect();
    Some(Narrowed { gives, op, args })
}

fn extract_of(pair: Value, half: Half) -> Value {
    Value(pair.0 + 1 + half as u32)
}

/// A dword, such as the amount of a shift, is its own half.
fn half_of(function: &mut Function, value: Value, half: Half) -> Value {
    let node = &function.nodes[value];
    match node.op {
        _ if node.ty == Ty::B32 => value,
        Op::Pack => node.args[half as usize],
        Op::Const(bits) => function.add_node(
            Op::Const(bits >> (32 * half as u32) & u64::from(u32::MAX)),
            Ty::B32,
            &[],
        ),
        Op::Undef => function.add_undef(Ty::B32),
        _ => extract_of(value, half),
    }
}

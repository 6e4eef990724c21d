//! Strength reduction: where a loop multiplies its counter by a factor that it does not change, the
//! product becomes a counter too. Both wrap alike, so this is exact.
//!
//! Only the vector unit's full multiplication is replaced, which takes four times as long as a sum.

use rewave_graph::LoopData;

use super::remove_dead_code;
use crate::{
    flow::{Class, Divergence, Order},
    index::Table,
    lir::{Block, Function, IntOp, Op, Ty, Value},
};

/// Each new counter takes a register throughout its loop.
const COUNTERS_PER_LOOP: usize = 4;
/// How many of the blocks that run in every iteration are searched.
const CLIMB: usize = 16;

/// The value `first + offset + n * step` in iteration `n`.
struct Progression {
    first: Value,
    offset: Option<Value>,
    step: Value,
}

struct Reducer<'a> {
    function: &'a mut Function,
    divergence: &'a mut Divergence,
    homes: &'a Table<Value, Block>,
    header: Block,
    latch: Block,
}

pub(crate) fn reduce_strength(function: &mut Function, order: &Order, divergence: &mut Divergence) {
    if order.forest.loops.is_empty() {
        return;
    }
    let homes = function.homes();
    let mut counters = Vec::new();
    for &LoopData { header, latch, .. } in order.forest.loops.iter() {
        let innermost = &order.forest.innermost;
        let dominators = order.dominators(latch).take(CLIMB).take_while(|&it| it >= header);
        let own_blocks = dominators.filter(|&it| innermost[it] == innermost[header]);
        let values = own_blocks.flat_map(|block| &function.blocks[block].body);
        let is_slow = |&it: &Value| is_slow_product(function, divergence, it);
        let products: Vec<Value> = values.copied().filter(is_slow).collect();

        let mut reducer = Reducer { function, divergence, homes: &homes, header, latch };
        let reduced = products.into_iter().filter_map(|it| Some((it, reducer.reduce(it)?)));
        counters.extend(reduced.take(COUNTERS_PER_LOOP));
    }
    if counters.is_empty() {
        return;
    }
    for (product, counter) in counters {
        function.nodes[product].become_copy_of(counter);
    }
    // The products go, and with them the counters that nothing else reads.
    remove_dead_code(function);
}

fn is_slow_product(function: &Function, divergence: &Divergence, value: Value) -> bool {
    let Some((a, b)) = function.as_binary(value, IntOp::Mul) else { return false };
    divergence.class[value] != Class::Scalar && function.narrow_product(&[a, b]).is_none()
}

impl Reducer<'_> {
    /// Adds the counter that can stand for a product.
    fn reduce(&mut self, product: Value) -> Option<Value> {
        let (varying, factor) = self.with_invariant(product, IntOp::Mul)?;
        let Progression { mut first, offset, step } = self.progression(varying)?;

        let before = Block(self.header.0 - 1);
        if let Some(offset) = offset {
            first = self.emit(before, IntOp::Add, [first, offset], product);
        }
        let first = self.emit(before, IntOp::Mul, [first, factor], product);
        let step = self.emit(before, IntOp::Mul, [step, factor], product);

        let counter = self.function.add_param(self.header, Ty::B32);
        self.function.nodes[counter].known = self.function.nodes[product].known;
        self.divergence.add(self.divergence.class[product], self.divergence.use_counts[product]);
        let next = self.emit(self.latch, IntOp::Add, [counter, step], product);
        for (from, value) in [(before, first), (self.latch, next)] {
            let edges = self.function.blocks[from].terminator.edges_mut();
            edges
                .iter_mut()
                .filter(|it| it.target == self.header)
                .for_each(|it| it.args.push(value));
            self.divergence.use_counts[value] += 1;
        }
        Some(counter)
    }

    fn progression(&self, value: Value) -> Option<Progression> {
        let sum = self.with_invariant(value, IntOp::Add);
        let counter = sum.map_or(value, |(counter, _)| counter);
        let index =
            self.function.blocks[self.header].params.iter().position(|&it| it == counter)?;
        let passed_from = |block: Block| {
            let mut edges = self.function.blocks[block].terminator.edges().iter();
            edges.find(|edge| edge.target == self.header).map(|edge| edge.args[index])
        };
        let first = passed_from(Block(self.header.0 - 1))?;
        let (previous, step) = self.with_invariant(passed_from(self.latch)?, IntOp::Add)?;
        let offset = sum.map(|(_, offset)| offset);
        (previous == counter).then_some(Progression { first, offset, step })
    }

    /// The operands of a commutative operation, of which the second is from before the loop.
    fn with_invariant(&self, value: Value, op: IntOp) -> Option<(Value, Value)> {
        let (a, b) = self.function.as_binary(value, op)?;
        let is_invariant =
            |value: Value| self.homes.get(value.0 as usize).is_some_and(|&home| home < self.header);
        [(a, b), (b, a)].into_iter().find(|&(_, other)| is_invariant(other))
    }

    /// Computes an operation at the end of a block, unless one operand settles it.
    fn emit(&mut self, block: Block, op: IntOp, [a, b]: [Value; 2], purpose: Value) -> Value {
        match (op, self.function.constant(a)) {
            (IntOp::Add, Some(0)) | (IntOp::Mul, Some(1)) => return b,
            (IntOp::Mul, Some(0)) => return a,
            _ => {}
        }
        let value = self.function.add_node(Op::Int(op), Ty::B32, &[a, b]);
        self.function.nodes[value].origin = self.function.nodes[purpose].origin;
        self.function.blocks[block].body.push(value);
        self.divergence.add(self.divergence.class[a].max(self.divergence.class[b]), 0);
        self.divergence.use_counts[a] += 1;
        self.divergence.use_counts[b] += 1;
        value
    }
}

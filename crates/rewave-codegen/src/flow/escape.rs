//! Gives each value that is read after its loop an [`Op::Escape`] for those reads.
//!
//! Lanes may leave a loop in different iterations, so a value that is uniform inside it can differ
//! between lanes outside. The escape node is where that shows, and it keeps later passes from
//! looking through to operands that the wave has since overwritten.

use rewave_graph::{Loop, LoopForest};
use rustc_hash::FxHashMap;

use crate::{
    index::Table,
    lir::{Block, Function, Op, Value},
};

/// Gives, for each loop, the escapes of the values that leave it.
pub(super) fn insert_escapes(
    function: &mut Function,
    forest: &LoopForest<Block>,
) -> Table<Loop, Vec<Value>> {
    let mut leaving = Table::<Loop, Vec<Value>>::filled(Vec::new(), forest.loops.len());
    if forest.loops.is_empty() {
        return leaving;
    }
    let mut home = Table::<Value, Block>::filled(Function::ENTRY, function.nodes.len());
    // The last block in which a value can be read without leaving a loop.
    let mut reach = Table::<Value, Block>::filled(Block(u32::MAX), function.nodes.len());
    for (block, data) in function.blocks.entries() {
        let Some(inner) = forest.innermost[block] else { continue };
        for &value in data.params.iter().chain(&data.body) {
            home[value] = block;
            reach[value] = forest.loops[inner].latch;
        }
    }
    // Each value's escape, and the outermost loop that it is listed under.
    let mut escapes = FxHashMap::<Value, (Value, Option<Loop>)>::default();
    let mut appended = Vec::new();
    let mut redirect = |function: &mut Function, value: Value, user: Block| {
        if user <= reach[value] {
            return value;
        }
        let is_inside = |inner: Loop| user <= forest.loops[inner].latch;
        let (escape, listed) = escapes.entry(value).or_insert_with(|| {
            let escape = function.add_node(Op::Escape, function.nodes[value].ty, &[value]);
            function.nodes[escape].known = function.nodes[value].known;
            appended.push((home[value], escape));
            (escape, None)
        });
        for left in forest.around(home[value]).take_while(|&it| !is_inside(it)) {
            if *listed < Some(left) {
                leaving[left].push(*escape);
                *listed = Some(left);
            }
        }
        *escape
    };
    for block in function.blocks.ids() {
        let mut data = std::mem::take(&mut function.blocks[block]);
        for &user in &data.body {
            if function.nodes[user].args.iter().all(|&arg| block <= reach[arg]) {
                continue;
            }
            for position in 0..function.nodes[user].args.len() {
                function.nodes[user].args[position] =
                    redirect(function, function.nodes[user].args[position], block);
            }
        }
        data.terminator.for_each_use_mut(|value| *value = redirect(function, *value, block));
        function.blocks[block] = data;
    }
    appended.into_iter().for_each(|(block, escape)| function.blocks[block].body.push(escape));
    leaving
}

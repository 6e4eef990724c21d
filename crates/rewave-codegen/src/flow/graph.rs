//! Traversals and small edits of the control-flow graph.

use rewave_graph::Graph;

use crate::{
    index::{Id, Table},
    lir::{Block, BlockData, Edge, Function, Op, Terminator, Value, Values},
};

impl Graph for Function {
    type Node = Block;

    fn node_count(&self) -> usize {
        self.blocks.len()
    }

    fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> {
        self.blocks[block].terminator.edges().iter().map(|edge| edge.target)
    }
}

/// The reachable blocks. Of two arms that could go either way, the true one comes first.
pub(super) fn reverse_postorder(function: &Function) -> Vec<Block> {
    rewave_graph::reverse_postorder(function, Function::ENTRY)
}

/// Keeps just these blocks, numbered in this order. Gives each old block's new number.
pub(super) fn renumber(function: &mut Function, order: &[Block]) -> Table<Block, Block> {
    let mut new = Table::filled(Function::ENTRY, function.blocks.len());
    order.iter().enumerate().for_each(|(position, &block)| new[block] = Block::new(position));
    function.blocks =
        order.iter().map(|&block| std::mem::take(&mut function.blocks[block])).collect();
    for edge in function.blocks.iter_mut().flat_map(|data| data.terminator.edges_mut()) {
        edge.target = new[edge.target];
    }
    new
}

/// Sends the edges from `sources` to `target` through one new block.
pub(super) fn funnel(function: &mut Function, sources: &[Block], target: Block) {
    let middle = function.blocks.add(BlockData::default());
    let mut args = Values::new();
    if sources.len() > 1 {
        let params = function.blocks[target].params.clone();
        args.extend(
            params.iter().map(|&param| function.add_param(middle, function.nodes[param].ty)),
        );
    }
    for &source in sources {
        for edge in function.blocks[source]
            .terminator
            .edges_mut()
            .iter_mut()
            .filter(|edge| edge.target == target)
        {
            edge.target = middle;
            // A block with one predecessor has no parameters.
            if sources.len() == 1 {
                args = std::mem::take(&mut edge.args);
            }
        }
    }
    function.blocks[middle].terminator = Terminator::Jump(Edge { target, args });
}

/// Makes a block's parameters copies of these values.
pub(super) fn bind_params(function: &mut Function, block: Block, values: &[Value]) {
    for (param, &value) in
        std::mem::take(&mut function.blocks[block].params).into_iter().zip(values)
    {
        // The parameter may have been frozen, so all its readers must see one value.
        let is_undefined = matches!(function.nodes[value].op, Op::Undef);
        let value = if is_undefined {
            function.add_node(Op::Const(0), function.nodes[value].ty, &[])
        } else {
            value
        };
        function.nodes[param].become_copy_of(value);
    }
}

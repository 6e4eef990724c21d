//! Sinks loads and arithmetic to their first readers, where that takes no more registers.
//!
//! The block is ordered from its end. A node keeps its turn in the old order, unless it can go as
//! soon as all that must follow it have gone. A product gives up its turn to one that reuses factors.

use std::collections::BTreeSet;

use super::{
    graph::{Graph, Node, Value},
    unit::Unit,
};
use crate::index::Table;

/// How many products are compared for one turn.
const CHOICE: usize = 32;

struct Sinker<'a> {
    graph: &'a Graph,
    /// For each value, about how many dwords stay live if it is needed later: its own, or its share
    /// of what it is computed from, if the computation will sink as well.
    weights: Table<Value, f32>,
    is_live: Table<Value, bool>,
    /// How many of each node's successors have not been placed.
    followers: Table<Node, usize>,
    is_placed: Table<Node, bool>,
    /// The products that could be placed.
    products: BTreeSet<Node>,
    worklist: Vec<Node>,
    backwards: Vec<Node>,
}

pub(super) fn reorder(graph: &Graph) -> Vec<usize> {
    let is_last_product =
        |&node: &Node| graph.nodes[node].unit == Unit::Matrix && graph.successors[node].is_empty();
    let mut sinker = Sinker {
        graph,
        weights: weigh(graph),
        is_live: graph.values.iter().map(|value| value.is_live_out).collect(),
        followers: graph.nodes.ids().map(|node| graph.successors[node].len()).collect(),
        is_placed: Table::filled(false, graph.nodes.len()),
        products: graph.nodes.ids().filter(is_last_product).collect(),
        worklist: Vec::new(),
        backwards: Vec::with_capacity(graph.nodes.len()),
    };
    for next in graph.nodes.ids().rev() {
        while !sinker.is_placed[next] {
            sinker.take_turn(next);
        }
    }
    graph.expand(sinker.backwards.into_iter().rev())
}

fn weigh(graph: &Graph) -> Table<Value, f32> {
    let mut weights: Table<Value, f32> = graph.values.iter().map(|it| it.dwords.into()).collect();
    for (node, data) in graph.nodes.entries() {
        if let &[result] = &graph.results[node]
            && data.is_effect_free
            && data.unit.is_arithmetic()
        {
            let dying = graph.operands[node].iter().filter(|&&it| !graph.values[it].is_live_out);
            let shares = dying.map(|&it| weights[it] / graph.readers[it].len() as f32);
            weights[result] = weights[result].min(shares.sum());
        }
    }
    weights
}

impl Sinker<'_> {
    /// Places a node or a better product, and all that sinks to it.
    fn take_turn(&mut self, next: Node) {
        let is_product = self.graph.nodes[next].unit == Unit::Matrix;
        self.place(if is_product { self.cheapest_product() } else { next });
        while let Some(node) = self.worklist.pop() {
            if self.graph.nodes[node].is_effect_free && self.growth(node) <= 0.0 {
                self.place(node);
            }
        }
    }

    /// Of equals, the latest.
    fn cheapest_product(&self) -> Node {
        let candidates = self.products.iter().rev().take(CHOICE).map(|&it| (it, self.growth(it)));
        let cheapest = candidates.min_by(|a, b| a.1.total_cmp(&b.1));
        cheapest.expect("the product whose turn it is can be placed").0
    }

    fn place(&mut self, node: Node) {
        let graph = self.graph;
        self.is_placed[node] = true;
        self.backwards.push(node);
        if graph.nodes[node].unit == Unit::Matrix {
            self.products.remove(&node);
        }
        for &value in &graph.operands[node] {
            self.is_live[value] = true;
        }
        let first_new = self.worklist.len();
        for &earlier in &graph.predecessors[node] {
            self.followers[earlier] -= 1;
            if self.followers[earlier] > 0 {
                continue;
            }
            if graph.nodes[earlier].unit == Unit::Matrix {
                self.products.insert(earlier);
            } else {
                self.worklist.push(earlier);
            }
        }
        // The latest comes off first, so those that sink together keep their order.
        self.worklist[first_new..].sort_unstable();
    }

    /// How many more dwords are live before a node than after it, if it is placed now.
    fn growth(&self, node: Node) -> f32 {
        let graph = self.graph;
        let results = graph.results[node].iter().filter(|&&it| graph.is_needed(it));
        let freed: f32 = results.map(|&it| f32::from(graph.values[it].dwords)).sum();
        let extended = graph.operands[node].iter().filter(|&&it| !self.is_live[it]);
        extended.map(|&it| self.weights[it]).sum::<f32>() - freed
    }
}

//! Follows the pipeline that `sched.group.barrier`s spell out, such as one load, two products, one load.
//! `iglp.opt` stands for such a pipeline, with a pair of groups for each product.
//!
//! Between two `sched.barrier`s, each group in turn takes the first instructions of its kinds that are
//! left. What these depend on goes with them, so a pipeline that cannot be had is only approached.

use std::collections::VecDeque;

use super::{
    graph::{Graph, Node},
    unit::Unit,
};
use crate::{index::Table, lir::Directive};

struct Arranger<'a> {
    graph: &'a Graph,
    is_placed: Table<Node, bool>,
    order: Vec<Node>,
}

pub(super) fn reorder(graph: &Graph) -> Vec<usize> {
    let is_placed = Table::filled(false, graph.nodes.len());
    let mut arranger = Arranger { graph, is_placed, order: Vec::with_capacity(graph.nodes.len()) };
    let nodes: Vec<Node> = graph.nodes.ids().collect();
    let is_barrier =
        |&node: &Node| matches!(graph.nodes[node].directive, Some(Directive::Barrier(_)));
    for region in nodes.split_inclusive(is_barrier) {
        arranger.region(region);
    }
    graph.expand(arranger.order.into_iter())
}

/// The mask and size of each group. Those that are spelled out take precedence.
fn pipeline(graph: &Graph, region: &[Node]) -> Vec<(u16, u16)> {
    const PRODUCTS: u16 = 0x8;
    let mut groups = Vec::new();
    let mut before_product = None;
    for directive in region.iter().filter_map(|&node| graph.nodes[node].directive) {
        match directive {
            Directive::Group { mask, size } => groups.push((mask, size)),
            Directive::Interleave { mask, size } => before_product = Some((mask, size)),
            Directive::Barrier(_) => {}
        }
    }
    if let Some(group) = before_product
        && groups.is_empty()
    {
        let products = region.iter().filter(|&&node| graph.nodes[node].unit == Unit::Matrix);
        groups.extend(products.flat_map(|_| [group, (PRODUCTS, 1)]));
    }
    groups
}

impl Arranger<'_> {
    fn region(&mut self, region: &[Node]) {
        let graph = self.graph;
        let groups = pipeline(graph, region);
        let all_masks = groups.iter().fold(0, |all, (mask, _)| all | mask);
        let mut by_unit: [VecDeque<Node>; Unit::COUNT] = Default::default();
        let mut ungrouped = VecDeque::new();
        for &node in region {
            let unit = graph.nodes[node].unit;
            if unit != Unit::Copy && Unit::MASK_BITS[unit as usize] & all_masks != 0 {
                by_unit[unit as usize].push_back(node);
            } else {
                ungrouped.push_back(node);
            }
        }

        for (mask, size) in groups {
            for _ in 0..size {
                let Some(member) = self.first_left(&mut by_unit, mask) else { break };
                // The others keep their places, unless they wait for a later group.
                while let Some(node) = ungrouped.pop_front_if(|node| *node < member) {
                    if graph.predecessors[node].iter().all(|&earlier| self.is_placed[earlier]) {
                        self.place(node);
                    }
                }
                self.place(member);
            }
        }
        for &node in region {
            self.place(node);
        }
    }

    fn first_left(&self, by_unit: &mut [VecDeque<Node>], mask: u16) -> Option<Node> {
        let named = by_unit.iter_mut().zip(Unit::MASK_BITS).filter(|(_, bits)| bits & mask != 0);
        let firsts = named.filter_map(|(nodes, _)| {
            while nodes.pop_front_if(|node| self.is_placed[*node]).is_some() {}
            nodes.front().copied()
        });
        firsts.min()
    }

    /// Places a node, after all that it depends on.
    fn place(&mut self, node: Node) {
        let start = self.order.len();
        self.add(node);
        let mut next = start;
        while let Some(&node) = self.order.get(next) {
            next += 1;
            for &earlier in &self.graph.predecessors[node] {
                self.add(earlier);
            }
        }
        self.order[start..].sort_unstable();
    }

    fn add(&mut self, node: Node) {
        if !std::mem::replace(&mut self.is_placed[node], true) {
            self.order.push(node);
        }
    }
}

//! Loop nesting forests (Havlak, 1997).

use std::ops::Index;

use crate::{
    graph::Graph,
    order::postorder,
    table::{Groups, Id, Table},
};

/// An inner loop has a lower number than the loops round it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loop(u32);

impl Id for Loop {
    #[inline]
    fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub struct LoopData<N> {
    pub header: N,
    /// The last node with an edge back to the header.
    pub latch: N,
    pub parent: Option<Loop>,
}

#[derive(Clone, Debug)]
pub struct LoopForest<N> {
    pub loops: Table<Loop, LoopData<N>>,
    pub innermost: Table<N, Option<Loop>>,
    /// Whether every loop is entered only at its header.
    pub is_reducible: bool,
}

impl<N: Id> LoopForest<N> {
    /// Takes the predecessors of `count` nodes that are numbered in reverse postorder.
    pub fn new<P>(count: usize, predecessors: &P) -> Self
    where
        P: Index<N, Output: AsRef<[N]>>,
    {
        let innermost = Table::filled(None, count);
        let mut forest = Self { loops: Table::default(), innermost, is_reducible: true };
        // Leads from a node towards the header of the outermost loop found round it so far.
        let mut collapsed: Table<N, N> = forest.innermost.ids().collect();
        let mut worklist = Vec::new();
        // Inner loops come first, and each is then passed as one node: its header.
        for header in forest.innermost.ids().rev() {
            worklist.extend(predecessors[header].as_ref().iter().filter(|&&from| from >= header));
            let Some(&latch) = worklist.iter().max() else { continue };
            let this = forest.loops.add(LoopData { header, latch, parent: None });
            forest.innermost[header] = Some(this);
            while let Some(mut node) = worklist.pop() {
                while collapsed[node] != node {
                    collapsed[node] = collapsed[collapsed[node]];
                    node = collapsed[node];
                }
                if node < header {
                    forest.is_reducible = false;
                } else if node > header {
                    match forest.innermost[node] {
                        Some(inner) => forest.loops[inner].parent = Some(this),
                        None => forest.innermost[node] = Some(this),
                    }
                    collapsed[node] = header;
                    worklist.extend_from_slice(predecessors[node].as_ref());
                }
            }
        }
        forest
    }

    /// The loops round a node, from the inside out.
    pub fn around(&self, node: N) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost[node], |&inner| self.loops[inner].parent)
    }

    pub fn headed_by(&self, node: N) -> Option<Loop> {
        self.innermost[node].filter(|&it| self.loops[it].header == node)
    }

    /// The loops that hold `from` but not `to`, from the inside out.
    pub fn left(&self, from: N, to: N) -> impl Iterator<Item = Loop> {
        let mut around_to = self.around(to).peekable();
        self.around(from).take_while(move |&candidate| {
            while around_to.next_if(|&it| it < candidate).is_some() {}
            around_to.peek() != Some(&candidate)
        })
    }
}

/// How many loops each node is in, however the nodes are numbered. 0 for one that is not reachable.
pub fn loop_depths<G: Graph + ?Sized>(graph: &G, entry: G::Node) -> Table<G::Node, u32> {
    let order: Table<u32, G::Node> = postorder(graph, [entry]).into_iter().rev().collect();
    let mut positions = Table::filled(0, graph.node_count());
    for (position, &node) in order.entries() {
        positions[node] = position;
    }
    let mut edges = Vec::new();
    for (from, &node) in order.entries() {
        edges.extend(graph.successors(node).map(|to| (positions[to], from)));
    }
    let forest = LoopForest::new(order.len(), &Groups::new(order.len(), &edges));

    let mut of_loop = Table::filled(0, forest.loops.len());
    for (this, data) in forest.loops.entries().rev() {
        of_loop[this] = 1 + data.parent.map_or(0, |parent| of_loop[parent]);
    }
    let mut depths = Table::filled(0, graph.node_count());
    for (position, &node) in order.entries() {
        depths[node] = forest.innermost[position].map_or(0, |inner| of_loop[inner]);
    }
    depths
}

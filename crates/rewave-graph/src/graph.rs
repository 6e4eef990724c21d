//! What the algorithms ask of a graph.

use crate::table::Id;

pub trait Graph {
    type Node: Id;

    /// Every node's index is below this.
    fn node_count(&self) -> usize;

    /// One for each edge, so a node may appear more than once.
    fn successors(&self, node: Self::Node) -> impl DoubleEndedIterator<Item = Self::Node>;
}

/// Adjacency lists.
impl<N: Id> Graph for [Vec<N>] {
    type Node = N;

    fn node_count(&self) -> usize {
        self.len()
    }

    fn successors(&self, node: N) -> impl DoubleEndedIterator<Item = N> {
        self[node.index()].iter().copied()
    }
}

/// The same graph, with each node's edges listed from last to first.
pub(crate) struct LastFirst<'a, G: ?Sized>(pub(crate) &'a G);

impl<G: Graph + ?Sized> Graph for LastFirst<'_, G> {
    type Node = G::Node;

    fn node_count(&self) -> usize {
        self.0.node_count()
    }

    fn successors(&self, node: G::Node) -> impl DoubleEndedIterator<Item = G::Node> {
        self.0.successors(node).rev()
    }
}

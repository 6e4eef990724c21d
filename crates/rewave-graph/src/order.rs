//! Depth-first search, and the orders that it gives.

use crate::{
    graph::{Graph, LastFirst},
    table::{Id, Table},
};

pub(crate) enum Event<N> {
    /// A node is reached for the first time. A root has no parent.
    Enter { node: N, parent: Option<N> },
    /// An edge to a node that has been entered before. A back edge leads to one not yet left.
    Revisit { from: N, to: N, is_back_edge: bool },
    /// All of a node's edges have been followed.
    Leave { node: N, parent: Option<N> },
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    New,
    OnPath,
    Left,
}

/// Searches from each root in turn, and follows each node's edges in order.
pub(crate) fn depth_first<G: Graph + ?Sized>(
    graph: &G,
    roots: impl IntoIterator<Item = G::Node>,
    mut visit: impl FnMut(Event<G::Node>),
) {
    /// Most paths fit, and a large graph may still be shallow.
    const USUAL_DEPTH: usize = 64;
    let mut states = Table::filled(State::New, graph.node_count());
    let mut path = Vec::with_capacity(graph.node_count().min(USUAL_DEPTH));
    for root in roots {
        if states[root] != State::New {
            continue;
        }
        states[root] = State::OnPath;
        visit(Event::Enter { node: root, parent: None });
        path.push((root, graph.successors(root)));
        while let Some((node, successors)) = path.last_mut() {
            let node = *node;
            match successors.next() {
                Some(next) if states[next] == State::New => {
                    states[next] = State::OnPath;
                    visit(Event::Enter { node: next, parent: Some(node) });
                    path.push((next, graph.successors(next)));
                }
                Some(to) => {
                    let is_back_edge = states[to] == State::OnPath;
                    visit(Event::Revisit { from: node, to, is_back_edge });
                }
                None => {
                    states[node] = State::Left;
                    path.pop();
                    visit(Event::Leave { node, parent: path.last().map(|frame| frame.0) });
                }
            }
        }
    }
}

/// The nodes that the roots reach, each after its successors but for those along a back edge.
pub fn postorder<G: Graph + ?Sized>(
    graph: &G,
    roots: impl IntoIterator<Item = G::Node>,
) -> Vec<G::Node> {
    let mut order = Vec::with_capacity(graph.node_count());
    depth_first(graph, roots, |event| {
        if let Event::Leave { node, .. } = event {
            order.push(node);
        }
    });
    order
}

/// The nodes that the entry reaches, each after those that dominate it. Of two successors that
/// could go either way, the first comes first.
pub fn reverse_postorder<G: Graph + ?Sized>(graph: &G, entry: G::Node) -> Vec<G::Node> {
    let mut order = postorder(&LastFirst(graph), [entry]);
    order.reverse();
    order
}

/// Edges that close a cycle, as source and target. Every cycle has one.
pub fn back_edges<G: Graph + ?Sized>(graph: &G) -> Vec<(G::Node, G::Node)> {
    let mut edges = Vec::new();
    depth_first(graph, (0..graph.node_count()).map(Id::new), |event| {
        if let Event::Revisit { from, to, is_back_edge: true } = event {
            edges.push((from, to));
        }
    });
    edges
}

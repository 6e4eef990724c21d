//! Dominance, by the semi-NCA algorithm (Georgiadis, 2005).
//!
//! Within this file a node goes by its *number*, its position in depth-first preorder.

use std::ops::Range;

use crate::{
    graph::{Graph, LastFirst},
    order::{Event, depth_first},
    table::{Id, Table},
};

const NONE: u32 = u32::MAX;

pub struct Dominators<N> {
    /// [`NONE`] for a node that the entry does not reach.
    numbers: Table<N, u32>,
    vertices: Table<u32, Vertex<N>>,
    preorder: Vec<N>,
}

struct Vertex<N> {
    node: N,
    /// Starts as the parent in the search.
    immediate: u32,
    semidominator: u32,
    /// Starts as the parent too, and moves up as paths are compressed.
    ancestor: u32,
    /// The least semidominator on the path from here to `ancestor`.
    lowest: u32,
    /// The head of the list of its incoming edges.
    last_edge: u32,
    /// Where it and all that it dominates stand in the tree's preorder.
    subtree: Range<u32>,
}

/// An edge in the list of those into one vertex.
struct Incoming {
    source: u32,
    previous: u32,
}

impl<N: Id> Dominators<N> {
    pub fn new(graph: &(impl Graph<Node = N> + ?Sized), entry: N) -> Self {
        let numbers = Table::filled(NONE, graph.node_count());
        let vertices = Table::with_capacity(graph.node_count());
        let mut this = Self { numbers, vertices, preorder: Vec::new() };
        let edges = this.search(graph, entry);
        this.find_semidominators(&edges);
        this.find_immediate_dominators();
        this.lay_out_tree();
        this
    }

    /// Numbers the nodes, and lists the edges that are not part of the search tree.
    fn search(
        &mut self,
        graph: &(impl Graph<Node = N> + ?Sized),
        entry: N,
    ) -> Table<u32, Incoming> {
        let mut edges = Table::default();
        depth_first(&LastFirst(graph), [entry], |event| match event {
            Event::Enter { node, parent } => {
                let parent = parent.map_or(0, |parent| self.numbers[parent]);
                let number = self.vertices.len() as u32;
                self.numbers[node] = number;
                self.vertices.push(Vertex {
                    node,
                    immediate: parent,
                    semidominator: parent,
                    ancestor: parent,
                    lowest: number,
                    last_edge: NONE,
                    subtree: 0..1,
                });
            }
            Event::Revisit { from, to, .. } => {
                let head = &mut self.vertices[self.numbers[to]].last_edge;
                *head = edges.add(Incoming { source: self.numbers[from], previous: *head });
            }
            Event::Leave { .. } => {}
        });
        edges
    }

    fn find_semidominators(&mut self, edges: &Table<u32, Incoming>) {
        let mut path = Vec::new();
        for number in self.vertices.ids().skip(1).rev() {
            let mut semidominator = self.vertices[number].semidominator;
            let mut next = self.vertices[number].last_edge;
            while let Some(edge) = edges.get(next as usize) {
                self.compress(edge.source, number, &mut path);
                semidominator = semidominator.min(self.vertices[edge.source].lowest);
                next = edge.previous;
            }
            self.vertices[number].semidominator = semidominator;
            self.vertices[number].lowest = semidominator;
        }
    }

    /// Shortens the path up from `start` through the vertices numbered above `limit`.
    fn compress(&mut self, start: u32, limit: u32, path: &mut Vec<u32>) {
        let vertices = &mut self.vertices;
        let mut top = start;
        while top > limit && vertices[top].ancestor > limit {
            path.push(top);
            top = vertices[top].ancestor;
        }
        while let Some(below) = path.pop() {
            vertices[below].lowest = vertices[below].lowest.min(vertices[top].lowest);
            vertices[below].ancestor = vertices[top].ancestor;
            top = below;
        }
    }

    /// Each is the nearest common ancestor of the parent and the semidominator.
    fn find_immediate_dominators(&mut self) {
        let vertices = &mut self.vertices;
        for number in vertices.ids().skip(1) {
            while vertices[number].immediate > vertices[number].semidominator {
                vertices[number].immediate = vertices[vertices[number].immediate].immediate;
            }
        }
    }

    fn lay_out_tree(&mut self) {
        let vertices = &mut self.vertices;
        // First each range is as long as its subtree. A dominator has the lower number.
        for number in vertices.ids().skip(1).rev() {
            let dominator = vertices[number].immediate;
            vertices[dominator].subtree.end += vertices[number].subtree.end;
        }
        // Then it shrinks to its root, and grows back as the children take their places in it.
        vertices[0].subtree = 0..1;
        self.preorder = vec![vertices[0].node; vertices.len()];
        for number in vertices.ids().skip(1) {
            let dominator = vertices[number].immediate;
            let start = vertices[dominator].subtree.end;
            vertices[dominator].subtree.end += vertices[number].subtree.end;
            vertices[number].subtree = start..start + 1;
            self.preorder[start as usize] = vertices[number].node;
        }
    }

    fn vertex(&self, node: N) -> Option<&Vertex<N>> {
        self.vertices.get(self.numbers[node] as usize)
    }

    /// The reachable nodes, each followed by all that it dominates.
    pub fn preorder(&self) -> &[N] {
        &self.preorder
    }

    /// The immediate dominator of a reachable node. The entry is its own.
    pub fn immediate(&self, node: N) -> N {
        let dominator = self.vertices[self.numbers[node]].immediate;
        self.vertices[dominator].node
    }

    pub fn is_reachable(&self, node: N) -> bool {
        self.numbers[node] != NONE
    }

    /// A node dominates itself. One that is not reachable dominates none, and none dominates it.
    pub fn dominates(&self, above: N, below: N) -> bool {
        match (self.vertex(above), self.vertex(below)) {
            (Some(above), Some(below)) => above.subtree.contains(&below.subtree.start),
            _ => false,
        }
    }

    /// For each node, the joins at which its dominance ends, in ascending order. No edge may lead
    /// to the entry.
    pub fn frontiers(&self, graph: &(impl Graph<Node = N> + ?Sized)) -> Table<N, Vec<N>> {
        let mut edges = Vec::new();
        for &source in &self.preorder {
            edges.extend(graph.successors(source).map(|join| (join, source)));
        }
        edges.sort_unstable();
        let mut frontiers = Table::<N, Vec<N>>::filled(Vec::new(), graph.node_count());
        for (join, mut node) in edges {
            // A node that has this join has passed it to all above it.
            while node != self.immediate(join) && frontiers[node].last() != Some(&join) {
                frontiers[node].push(join);
                node = self.immediate(node);
            }
        }
        frontiers
    }
}

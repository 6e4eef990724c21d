//! List scheduling against a clock, within a limit on registers.
//!
//! The old order, which needs few registers, is the one to fall back on. Its first node that is left
//! may always go. Any other may go only if there is room for its results at every point that it
//! passes, so the rest can always be finished within the limit.
//!
//! A node's deadline is when it would have to start for the old order to run without a stall. Of the
//! nodes that can start, a product goes first, to keep its pipe busy, and then the earliest deadline.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    graph::{Graph, Node},
    profile::{Dwords, Profile},
    unit::Unit,
};
use crate::{index::Table, mir::Bank};

/// The most nodes that one may pass, which bounds the work.
const WINDOW: u32 = 512;
/// So that loads from LDS can run ahead, the last VGPRs go only to what is due within a few cycles.
const KEPT_BACK: i16 = 16;
const SOON: u32 = 128;

/// Nodes, the one with the lowest key first.
#[derive(Default)]
struct Queue(BinaryHeap<Reverse<u64>>);

impl Queue {
    fn push(&mut self, key: u32, node: Node) {
        self.0.push(Reverse(u64::from(key) << 32 | u64::from(node.0)));
    }

    fn first_key(&self) -> Option<u32> {
        self.0.peek().map(|&Reverse(entry)| (entry >> 32) as u32)
    }

    fn pop(&mut self) -> Option<Node> {
        self.0.pop().map(|Reverse(entry)| Node(entry as u32))
    }

    fn pop_up_to(&mut self, key: u32) -> Option<Node> {
        if self.first_key()? <= key { self.pop() } else { None }
    }
}

struct Scheduler<'a> {
    graph: &'a Graph,
    profile: Profile<'a>,
    limits: Dwords,
    kept_back: i16,
    /// When each node starts in the old order, if nothing stalls.
    old_starts: Table<Node, u32>,
    deadlines: Table<Node, u32>,
    /// How many of each node's predecessors have not been issued.
    missing: Table<Node, u32>,
    /// When those that have been allow it to start.
    earliest: Table<Node, u32>,
    /// Those that miss nothing are in one of these. By their earliest start:
    stalled: Queue,
    /// By where the front must be for them to find registers:
    crowded_out: Queue,
    /// By their deadlines:
    products: Queue,
    others: Queue,
    /// The first node of the old order that has not been issued.
    front: Node,
    clock: u32,
    matrix_pipe_free: u32,
}

/// `peak` is what the block needs in its old order.
pub(super) fn reorder(graph: &Graph, peak: Dwords, limits: Dwords) -> Vec<usize> {
    let count = graph.nodes.len();
    let (old_starts, deadlines) = plan(graph);
    let reads_lds = graph.nodes.iter().any(|node| node.unit == Unit::LdsRead);
    let mut scheduler = Scheduler {
        graph,
        profile: Profile::new(graph, peak),
        limits,
        kept_back: if reads_lds { KEPT_BACK } else { 0 },
        old_starts,
        deadlines,
        missing: graph.nodes.ids().map(|node| graph.predecessors[node].len() as u32).collect(),
        earliest: graph.nodes.iter().map(|node| node.earliest).collect(),
        stalled: Queue::default(),
        crowded_out: Queue::default(),
        products: Queue::default(),
        others: Queue::default(),
        front: Node(0),
        clock: 0,
        matrix_pipe_free: 0,
    };
    for node in graph.nodes.ids().filter(|&node| graph.predecessors[node].is_empty()) {
        scheduler.offer(node);
    }
    graph.expand((0..count).map(|_| scheduler.issue_next()))
}

/// Gives each node's start in the old order, and its deadline.
fn plan(graph: &Graph) -> (Table<Node, u32>, Table<Node, u32>) {
    // Deadlines can lie long before the block begins.
    let mut clock = u32::MAX / 4;
    let mut starts = Table::with_capacity(graph.nodes.len());
    for node in graph.nodes.iter() {
        starts.add(clock);
        clock += if node.unit == Unit::Matrix { node.cycles.latency } else { node.cycles.issue };
    }
    let mut deadlines: Table<Node, u32> = starts.clone();
    for (node, data) in graph.nodes.entries().rev() {
        // Memory is often slower than is assumed.
        let is_load = matches!(data.unit, Unit::MemoryRead | Unit::LdsRead | Unit::ScalarMemory);
        let margin = if is_load { data.cycles.latency / 2 } else { 0 };
        let mut deadline = deadlines[node].min(clock - data.cycles.latency - margin);
        for &(later, delay) in &graph.successors[node] {
            let lead = if delay > 0 { delay + margin } else { data.cycles.issue };
            deadline = deadline.min(deadlines[later].saturating_sub(lead));
        }
        deadlines[node] = deadline;
    }
    (starts, deadlines)
}

impl Scheduler<'_> {
    /// Queues a node whose predecessors have all been issued.
    fn offer(&mut self, node: Node) {
        if self.earliest[node] > self.clock {
            self.stalled.push(self.earliest[node], node);
        } else if self.graph.nodes[node].unit == Unit::Matrix {
            self.products.push(self.deadlines[node], node);
        } else {
            self.others.push(self.deadlines[node], node);
        }
    }

    fn issue_next(&mut self) -> Node {
        while let Some(node) = self.crowded_out.pop_up_to(self.front.0) {
            self.offer(node);
        }
        loop {
            while let Some(node) = self.stalled.pop_up_to(self.clock) {
                self.offer(node);
            }
            let product =
                if self.matrix_pipe_free <= self.clock { self.products.pop() } else { None };
            let Some(node) = product.or_else(|| self.others.pop()) else {
                let next_product = self.products.first_key().map(|_| self.matrix_pipe_free);
                let next = next_product.into_iter().chain(self.stalled.first_key()).min();
                self.clock = next.expect("the front node is never crowded out");
                continue;
            };
            match self.held_until(node) {
                Some(front) => self.crowded_out.push(front, node),
                None => {
                    self.issue(node);
                    return node;
                }
            }
        }
    }

    /// Where the front must be before the node is tried again, if it cannot go now.
    fn held_until(&self, node: Node) -> Option<u32> {
        let graph = self.graph;
        if node == self.front {
            return None;
        }
        if node.0 - self.front.0 > WINDOW {
            return Some(node.0 - WINDOW / 2);
        }
        let growth = self.profile.growth(node);
        // An update that passed a reader of the old value would need a copy in each iteration.
        let is_for_later = |&value| graph.readers[value].is_empty();
        if growth != Dwords::default()
            && growth.iter().all(|&dwords| dwords >= 0)
            && graph.nodes[node].unit.is_arithmetic()
            && graph.results[node].iter().all(is_for_later)
        {
            return Some(node.0);
        }

        let soon_from = self.old_starts[node] - SOON;
        let mut limits = self.limits;
        let mut latest = node.0;
        if self.kept_back > 0 && self.old_starts[self.front] < soon_from {
            limits[Bank::Vector as usize] -= self.kept_back;
            latest = self.old_starts.partition_point(|&start| start < soon_from) as u32;
        }
        let obstacle = self.profile.obstacle(self.front, node, growth, limits)?;
        Some(latest.min(obstacle.0 + 1))
    }

    fn issue(&mut self, node: Node) {
        let graph = self.graph;
        let data = &graph.nodes[node];
        self.profile.issue(self.front, node);
        while self.profile.is_issued.get(self.front.0 as usize) == Some(&true) {
            self.front.0 += 1;
        }
        let start = self.clock;
        self.clock += data.cycles.issue;
        if data.unit == Unit::Matrix {
            self.matrix_pipe_free = start + data.cycles.latency;
        }
        for &(later, delay) in &graph.successors[node] {
            self.earliest[later] = self.earliest[later].max(start + delay);
            self.missing[later] -= 1;
            if self.missing[later] == 0 {
                self.offer(later);
            }
        }
    }
}

//! How many registers are live at each point of a block's old order, as nodes leave it for the front.

use super::graph::{Graph, Node, Value};
use crate::{index::Table, mir::Bank};

/// A count of dwords for each [`Bank`].
pub(super) type Dwords = [i16; Bank::ALL.len()];

pub(super) fn dwords(sgprs: u32, vgprs: u32, agprs: u32) -> Dwords {
    // No file is nearly as large, and this leaves room for sums.
    [sgprs, vgprs, agprs].map(|count| count.min(1 << 14) as i16)
}

pub(super) struct Profile<'a> {
    graph: &'a Graph,
    /// For each bank, what is live before each node and after the last.
    live: [Vec<i16>; Bank::ALL.len()],
    /// How many of each value's readers have not been issued.
    reads_left: Table<Value, u32>,
    /// Its readers from this index on have been.
    readers_end: Table<Value, u32>,
    pub(super) is_issued: Table<Node, bool>,
}

impl<'a> Profile<'a> {
    /// `peak` is what the block needs at its worst.
    pub(super) fn new(graph: &'a Graph, peak: Dwords) -> Self {
        let mut live = Bank::ALL.map(|_| vec![0i16; graph.nodes.len() + 1]);
        for (value, data) in graph.values.entries().filter(|&(it, _)| graph.is_needed(it)) {
            let changes = &mut live[data.bank as usize];
            if let Some(definition) = data.definition {
                let change = &mut changes[definition.0 as usize + 1];
                *change = change.saturating_add(data.dwords);
            }
            if let Some(last) = graph.readers[value].last()
                && !data.is_live_out
            {
                let change = &mut changes[last.0 as usize + 1];
                *change = change.saturating_sub(data.dwords);
            }
        }
        for (live, peak) in live.iter_mut().zip(peak).filter(|&(_, peak)| peak > 0) {
            for at in 1..live.len() {
                live[at] = live[at].saturating_add(live[at - 1]);
            }
            // So far it counts from the start of the block. The peak tells what was live there.
            let on_entry = peak.saturating_sub(live.iter().copied().max().unwrap_or(0));
            add(live, on_entry);
        }
        let reads_left: Table<Value, u32> =
            graph.values.ids().map(|value| graph.readers[value].len() as u32).collect();
        let is_issued = Table::filled(false, graph.nodes.len());
        Profile { graph, live, readers_end: reads_left.clone(), reads_left, is_issued }
    }

    /// The registers that a node takes, less those that it frees if it goes now.
    pub(super) fn growth(&self, node: Node) -> Dwords {
        let graph = self.graph;
        let mut growth = Dwords::default();
        for &value in graph.results[node].iter().filter(|&&it| graph.is_needed(it)) {
            growth[graph.values[value].bank as usize] += graph.values[value].dwords;
        }
        for &value in &graph.operands[node] {
            let data = &graph.values[value];
            if self.reads_left[value] == 1 && !data.is_live_out {
                growth[data.bank as usize] -= data.dwords;
            }
        }
        growth
    }

    /// The last point from `front` to `node` that has no room for more registers.
    pub(super) fn obstacle(
        &self,
        front: Node,
        node: Node,
        growth: Dwords,
        limits: Dwords,
    ) -> Option<Node> {
        let in_bank = |bank: usize| {
            let passed = &self.live[bank][front.0 as usize..=node.0 as usize];
            let most = limits[bank] - growth[bank];
            // The maximum is much quicker to find than the place.
            if growth[bank] <= 0 || passed.iter().fold(0, |peak, &live| peak.max(live)) <= most {
                return None;
            }
            passed.iter().rposition(|&live| live > most)
        };
        let distance = (0..Bank::ALL.len()).filter_map(in_bank).max()?;
        Some(Node(front.0 + distance as u32))
    }

    /// Moves a node before `front`, the first that has not been issued.
    pub(super) fn issue(&mut self, front: Node, node: Node) {
        let graph = self.graph;
        let end = node.0 as usize + 1;
        self.is_issued[node] = true;
        for &value in graph.results[node].iter().filter(|&&it| graph.is_needed(it)) {
            let data = &graph.values[value];
            add(&mut self.live[data.bank as usize][front.0 as usize..end], data.dwords);
        }
        for &value in &graph.operands[node] {
            self.reads_left[value] -= 1;
            let data = &graph.values[value];
            let readers = &graph.readers[value][..self.readers_end[value] as usize];
            if data.is_live_out || readers.last() != Some(&node) {
                continue;
            }
            // It now dies at the last reader that is left.
            let last = readers.iter().rposition(|&reader| !self.is_issued[reader]);
            self.readers_end[value] = last.map_or(0, |index| index as u32 + 1);
            let dead_from = last.map_or(front.0, |index| readers[index].0 + 1) as usize;
            add(&mut self.live[data.bank as usize][dead_from..end], -data.dwords);
        }
    }
}

fn add(points: &mut [i16], dwords: i16) {
    for live in points {
        *live = live.saturating_add(dwords);
    }
}

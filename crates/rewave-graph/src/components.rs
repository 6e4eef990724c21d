//! The strongly connected components of a call graph.

use crate::order::{Event, depth_first};

/// Components are numbered callees first: every edge leads to the same or a lower number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Components {
    of_node: Vec<u32>,
    members: Rows,
    exits: Rows,
    is_cycle: Vec<bool>,
}

/// Lists of numbers, end to end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Rows {
    items: Vec<u32>,
    ends: Vec<u32>,
}

impl Rows {
    fn push(&mut self, row: &mut Vec<u32>) {
        row.sort_unstable();
        row.dedup();
        self.items.append(row);
        self.ends.push(self.items.len() as u32);
    }

    fn get(&self, index: u32) -> &[u32] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.items[start as usize..self.ends[index as usize] as usize]
    }
}

/// The component of a node that is in none yet.
const OPEN: u32 = u32::MAX;

impl Components {
    /// Tarjan's algorithm. `edges[n]` lists the nodes that node `n` calls.
    pub fn new(edges: &[Vec<u32>]) -> Self {
        let mut components = Self { of_node: vec![OPEN; edges.len()], ..Self::default() };
        // The nodes that have been entered and are in no component yet.
        let mut open = Vec::new();
        // For each of those, the lowest position in `open` that it is known to reach.
        let mut lowest = vec![0; edges.len()];
        let mut members = Vec::new();
        let mut exits = Vec::new();
        depth_first(edges, 0..edges.len() as u32, |event| match event {
            Event::Enter { node, .. } => {
                lowest[node as usize] = open.len();
                open.push(node);
            }
            Event::Leave { node, .. } if open[lowest[node as usize]] == node => {
                members.extend(open.drain(lowest[node as usize]..));
                components.close(&mut members, &mut exits, edges);
            }
            Event::Revisit { from, to, .. } | Event::Leave { node: to, parent: Some(from) } => {
                if components.of(to) == OPEN {
                    lowest[from as usize] = lowest[from as usize].min(lowest[to as usize]);
                }
            }
            Event::Leave { parent: None, .. } => unreachable!("a root reaches nothing below it"),
        });
        components
    }

    /// Makes a component of `members`, and leaves both lists empty for the next.
    fn close(&mut self, members: &mut Vec<u32>, exits: &mut Vec<u32>, edges: &[Vec<u32>]) {
        let number = self.count();
        members.iter().for_each(|&member| self.of_node[member as usize] = number);
        let callees = members.iter().flat_map(|&member| &edges[member as usize]);
        exits.extend(callees.map(|&callee| self.of(callee)));
        self.is_cycle.push(exits.contains(&number));
        exits.retain(|&exit| exit != number);
        self.exits.push(exits);
        self.members.push(members);
    }

    pub fn count(&self) -> u32 {
        self.is_cycle.len() as u32
    }

    pub fn of(&self, node: u32) -> u32 {
        self.of_node[node as usize]
    }

    /// Its nodes, in ascending order.
    pub fn members(&self, component: u32) -> &[u32] {
        self.members.get(component)
    }

    /// The other components that it calls.
    pub fn exits(&self, component: u32) -> &[u32] {
        self.exits.get(component)
    }

    pub fn is_cycle(&self, component: u32) -> bool {
        self.is_cycle[component as usize]
    }

    /// For each component, the sum of the weights of the nodes that it reaches, each counted once.
    ///
    /// Reachability is carried as a bit mask, for 64 weighted nodes at a time, so memory stays
    /// linear and a graph without weights costs nothing.
    pub fn sums_over_reach(&self, weights: &[(u32, u32)]) -> Vec<u32> {
        let mut sums = vec![0u32; self.count() as usize];
        for batch in weights.chunks(64) {
            let mut masks = vec![0u64; sums.len()];
            for (bit, &(node, _)) in batch.iter().enumerate() {
                masks[self.of(node) as usize] |= 1 << bit;
            }
            let weigh = |mask: u64| {
                let reached = batch.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1);
                reached.fold(0u32, |sum, (_, &(_, weight))| sum.saturating_add(weight))
            };
            // Neighbours mostly reach the same nodes.
            let mut last = (0, 0);
            for (component, sum) in (0..).zip(&mut sums) {
                let own = masks[component as usize];
                let mask = self
                    .exits(component)
                    .iter()
                    .fold(own, |mask, &exit| mask | masks[exit as usize]);
                masks[component as usize] = mask;
                if mask != last.0 {
                    last = (mask, weigh(mask));
                }
                *sum = sum.saturating_add(last.1);
            }
        }
        sums
    }
}

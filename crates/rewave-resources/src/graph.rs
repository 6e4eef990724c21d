//! The strongly connected components of a call graph.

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

const UNSEEN: u32 = u32::MAX;

impl Components {
    /// Tarjan's algorithm with an explicit stack. `edges[n]` lists the nodes that node `n` calls.
    pub fn new(edges: &[Vec<u32>]) -> Self {
        let mut components = Self { of_node: vec![UNSEEN; edges.len()], ..Self::default() };
        // A node's place on `open` serves as its depth-first number.
        let (mut places, mut open) = (vec![UNSEEN; edges.len()], Vec::new());
        let mut path = Vec::new();
        for root in 0..edges.len() {
            let mut entering = (places[root] == UNSEEN).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    places[node] = open.len() as u32;
                    open.push(node as u32);
                    path.push((node, edges[node].iter(), places[node]));
                }
                let Some((node, callees, lowest)) = path.last_mut() else { break };
                match callees.next().map(|&callee| callee as usize) {
                    Some(callee) if places[callee] == UNSEEN => entering = Some(callee),
                    Some(callee) if components.of_node[callee] == UNSEEN => {
                        *lowest = places[callee].min(*lowest);
                    }
                    Some(_) => {}
                    None => {
                        let (node, lowest) = (*node, *lowest);
                        path.pop();
                        if lowest == places[node] {
                            components.close(open.split_off(lowest as usize), edges);
                        } else if let Some((_, _, above)) = path.last_mut() {
                            *above = lowest.min(*above);
                        }
                    }
                }
            }
        }
        components
    }

    fn close(&mut self, mut members: Vec<u32>, edges: &[Vec<u32>]) {
        let number = self.count();
        members.iter().for_each(|&member| self.of_node[member as usize] = number);
        let callees = members.iter().flat_map(|&member| &edges[member as usize]);
        let mut exits: Vec<_> = callees.map(|&callee| self.of(callee)).collect();
        self.is_cycle.push(exits.contains(&number));
        exits.retain(|&exit| exit != number);
        self.exits.push(&mut exits);
        self.members.push(&mut members);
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Every graph of four nodes, against its transitive closure.
    #[test]
    fn agrees_with_reachability() {
        for bits in 0..=u16::MAX {
            let row = |from: u32| u32::from(bits) >> (4 * from) & 15;
            let edges: Vec<Vec<u32>> =
                (0..4).map(|from| (0..4).filter(|to| row(from) >> to & 1 == 1).collect()).collect();
            let mut reach = [0, 1, 2, 3].map(row);
            for (via, from) in (0..16).map(|pair| (pair / 4, pair % 4)) {
                reach[from] |= (reach[from] >> via & 1) * reach[via];
            }
            let components = Components::new(&edges);
            let sums = components.sums_over_reach(&[(0, 1), (1, 2), (2, 4), (3, 8)]);
            for (a, b) in (0..16).map(|pair| (pair / 4, pair % 4)) {
                let reaches = |a: u32, b: u32| reach[a as usize] >> b & 1 == 1;
                let (of_a, of_b) = (components.of(a), components.of(b));
                assert_eq!(of_a == of_b, a == b || (reaches(a, b) && reaches(b, a)));
                assert!(!reaches(a, b) || of_b <= of_a);
                assert_eq!(components.is_cycle(of_a), reaches(a, a));
                assert_eq!(sums[of_a as usize], reach[a as usize] | 1 << a);
            }
        }
    }

    #[test]
    fn a_long_ring_is_one_component() {
        let edges: Vec<_> = (1..=200_000).map(|next| vec![next % 200_000]).collect();
        assert_eq!(Components::new(&edges).count(), 1);
    }
}

//! The happens-before order between workgroups.
//!
//! A vector clock over a million workgroups would make every atomic operation slow. So a clock is a
//! node in a graph of joins, which is walked only when two accesses conflict.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::access::{Kind, Stamp};

/// How many walks are kept for later questions about the same clock.
const KEPT_WALKS: usize = 8;
/// Bounds the graph's memory. Then all its clocks become one, which may hide a race but makes none up.
const MAX_NODES: usize = 1 << 22;
const MAX_WITNESSES: usize = 1 << 16;

/// A set of releases. Later clocks have higher numbers, and zero is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Clock(u64);

/// What a wave hands over with one atomic operation. All times are its workgroup's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Release {
    pub(super) group: u32,
    pub(super) wave: u8,
    /// The operation has this time to itself.
    pub(super) time: u32,
    /// Before this, the other waves' accesses count too.
    pub(super) barrier: u32,
    /// Plain stores count only before this.
    pub(super) fence: u32,
}

impl Release {
    fn follows(&self, access: &Stamp) -> bool {
        if access.wave == self.wave { access.time <= self.time } else { access.time < self.barrier }
    }

    fn has_flushed(&self, access: &Stamp) -> bool {
        let is_plain = matches!(access.kind, Kind::Write | Kind::UnmarkedWrite);
        !is_plain || access.time < self.fence || access.time == self.time
    }
}

#[derive(Clone, Copy)]
enum Node {
    Release(usize),
    Join(Clock, Clock),
}

/// The latest release of each wave, by workgroup.
#[derive(Default)]
struct Latest(FxHashMap<u32, Vec<Release>>);

impl Latest {
    fn add(&mut self, release: Release) {
        let releases = self.0.entry(release.group).or_default();
        match releases.iter_mut().find(|other| other.wave == release.wave) {
            Some(other) if other.time < release.time => *other = release,
            Some(_) => {}
            None => releases.push(release),
        }
    }

    fn answers(&self, question: Question) -> bool {
        self.0.get(&question.access.group).into_iter().flatten().any(|it| question.is_met_by(it))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Question {
    access: Stamp,
    needs_fence: bool,
}

impl Question {
    fn is_met_by(self, release: &Release) -> bool {
        let Question { access, needs_fence } = self;
        release.group == access.group
            && release.follows(&access)
            && (!needs_fence || release.has_flushed(&access))
    }
}

/// The part of a clock's graph that has been needed so far, from the latest node back.
struct Walk {
    root: Clock,
    frontier: BinaryHeap<Clock>,
    seen: Latest,
}

#[derive(Default)]
pub(super) struct Order {
    /// The clocks up to this one have no nodes any more, and each stands for all of `forgotten`.
    last_forgotten: u64,
    forgotten: Latest,
    nodes: Vec<Node>,
    releases: Vec<Release>,
    walks: Vec<Walk>,
    /// The last clock that has met each question. Many workgroups in a chain ask the same one.
    witnesses: FxHashMap<Question, Clock>,
}

impl Order {
    pub(super) fn release(&mut self, release: Release) -> Clock {
        self.make_room();
        self.releases.push(release);
        self.add(Node::Release(self.releases.len() - 1))
    }

    pub(super) fn join(&mut self, a: Clock, b: Clock) -> Clock {
        let older = a.min(b);
        let newer = a.max(b);
        if older == Clock::default() || older == newer {
            return newer;
        }
        // A wave that polls joins the same clock again, and so do the lanes of one instruction.
        match (self.node(newer), self.nodes.last()) {
            (None, _) => newer,
            (Some(Node::Join(x, y)), _) if x == older || y == older => newer,
            (_, Some(&Node::Join(x, y))) if (x, y) == (older, newer) => self.latest(),
            _ => {
                self.make_room();
                self.add(Node::Join(older, newer))
            }
        }
    }

    fn add(&mut self, node: Node) -> Clock {
        self.nodes.push(node);
        self.latest()
    }

    fn latest(&self) -> Clock {
        Clock(self.last_forgotten + self.nodes.len() as u64)
    }

    fn node(&self, clock: Clock) -> Option<Node> {
        Some(self.nodes[clock.0.checked_sub(self.last_forgotten + 1)? as usize])
    }

    fn make_room(&mut self) {
        if self.nodes.len() >= MAX_NODES {
            self.forget();
        }
    }

    fn forget(&mut self) {
        self.last_forgotten = self.latest().0;
        self.releases.drain(..).for_each(|release| self.forgotten.add(release));
        self.nodes.clear();
        self.walks.clear();
    }

    /// Whether the access happened before the clock.
    pub(super) fn covers(&mut self, clock: Clock, &access: &Stamp) -> bool {
        self.ask(clock, Question { access, needs_fence: true })
    }

    /// Whether it would have, had there been a release fence.
    pub(super) fn follows(&mut self, clock: Clock, &access: &Stamp) -> bool {
        self.ask(clock, Question { access, needs_fence: false })
    }

    fn ask(&mut self, root: Clock, question: Question) -> bool {
        if root == Clock::default() {
            return false;
        }
        let witness = self.witnesses.get(&question).copied();
        if witness == Some(root) {
            return true;
        }
        let mut walk = match self.walks.iter().position(|walk| walk.root == root) {
            Some(index) => self.walks.remove(index),
            None => Walk { root, frontier: [root].into(), seen: Latest::default() },
        };
        let is_met = walk.seen.answers(question) || self.walk_on(&mut walk, question, witness);
        self.walks.truncate(KEPT_WALKS - 1);
        self.walks.insert(0, walk);
        if self.witnesses.len() == MAX_WITNESSES {
            self.witnesses.clear();
        }
        if is_met {
            self.witnesses.insert(question, root);
        }
        is_met
    }

    fn walk_on(&self, walk: &mut Walk, question: Question, witness: Option<Clock>) -> bool {
        while let Some(&clock) = walk.frontier.peek() {
            if Some(clock) == witness {
                return true;
            }
            let Some(node) = self.node(clock) else { return self.forgotten.answers(question) };
            while walk.frontier.peek() == Some(&clock) {
                walk.frontier.pop();
            }
            match node {
                Node::Join(a, b) => walk.frontier.extend([a, b]),
                Node::Release(index) => {
                    walk.seen.add(self.releases[index]);
                    if question.is_met_by(&self.releases[index]) {
                        return true;
                    }
                }
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn released(order: &mut Order, group: u32) -> Clock {
        order.release(Release { group, wave: 0, time: 5, barrier: 0, fence: 5 })
    }

    fn store(group: u32, time: u32) -> Stamp {
        Stamp { at: 0, group, time, wave: 0, kind: Kind::Write }
    }

    #[test]
    fn a_clock_covers_what_was_joined_into_it_even_once_its_nodes_are_forgotten() {
        let mut order = Order::default();
        let [a, b, _] = [0, 1, 2].map(|group| released(&mut order, group));
        let both = order.join(a, b);
        assert!(order.covers(both, &store(0, 1)));
        assert!(!order.covers(both, &store(2, 1)));
        order.forget();
        let later = released(&mut order, 3);
        let all = order.join(both, later);
        assert!(order.covers(all, &store(1, 1)) && order.covers(all, &store(3, 1)));
        assert!(!order.covers(all, &store(1, 6)) && !order.covers(later, &store(0, 1)));
    }
}

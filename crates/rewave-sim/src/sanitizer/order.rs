//! The happens-before order between workgroups.
//!
//! A vector clock over a million workgroups would make every atomic operation slow. So a clock is a
//! node in a graph of joins, which is walked only when two accesses conflict.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::access::{Kind, Stamp};

/// How many walks are kept for later questions about the same clock.
const KEPT_WALKS: usize = 8;

/// A set of releases. Later clocks have higher numbers, and zero is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Clock(u32);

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
    Release(u32),
    Join(Clock, Clock),
}

/// The part of a clock's graph that has been needed so far, from the latest node back.
struct Walk {
    root: Clock,
    frontier: BinaryHeap<Clock>,
    /// The latest release of each wave, by workgroup.
    seen: FxHashMap<u32, Vec<Release>>,
}

#[derive(Default)]
pub(super) struct Order {
    nodes: Vec<Node>,
    releases: Vec<Release>,
    walks: Vec<Walk>,
}

impl Order {
    pub(super) fn release(&mut self, release: Release) -> Clock {
        self.releases.push(release);
        self.add(Node::Release(self.releases.len() as u32 - 1))
    }

    pub(super) fn join(&mut self, a: Clock, b: Clock) -> Clock {
        let older = a.min(b);
        let newer = a.max(b);
        if older == Clock::default() || older == newer {
            return newer;
        }
        // A wave that polls joins the same clock again, and so do the lanes of one instruction.
        match (self.nodes[newer.0 as usize - 1], self.nodes.last()) {
            (Node::Join(x, y), _) if x == older || y == older => newer,
            (_, Some(&Node::Join(x, y))) if (x, y) == (older, newer) => self.latest(),
            _ => self.add(Node::Join(older, newer)),
        }
    }

    fn add(&mut self, node: Node) -> Clock {
        self.nodes.push(node);
        self.latest()
    }

    fn latest(&self) -> Clock {
        Clock(self.nodes.len() as u32)
    }

    /// Whether the access happened before the clock.
    pub(super) fn covers(&mut self, clock: Clock, access: &Stamp) -> bool {
        self.any(clock, access.group, |it| it.follows(access) && it.has_flushed(access))
    }

    /// Whether it would have, had there been a release fence.
    pub(super) fn follows(&mut self, clock: Clock, access: &Stamp) -> bool {
        self.any(clock, access.group, |it| it.follows(access))
    }

    fn any(&mut self, root: Clock, group: u32, wanted: impl Fn(&Release) -> bool) -> bool {
        if root == Clock::default() {
            return false;
        }
        let index = self.walks.iter().position(|walk| walk.root == root).unwrap_or_else(|| {
            self.walks.truncate(KEPT_WALKS - 1);
            self.walks
                .insert(0, Walk { root, frontier: [root].into(), seen: FxHashMap::default() });
            0
        });
        let Walk { frontier, seen, .. } = &mut self.walks[index];
        let mut is_found = seen.get(&group).is_some_and(|releases| releases.iter().any(&wanted));
        while !is_found && let Some(clock) = frontier.pop() {
            while frontier.peek() == Some(&clock) {
                frontier.pop();
            }
            match self.nodes[clock.0 as usize - 1] {
                Node::Join(a, b) => frontier.extend([a, b]),
                Node::Release(index) => {
                    let release = self.releases[index as usize];
                    let releases = seen.entry(release.group).or_default();
                    if releases.iter().all(|later| later.wave != release.wave) {
                        releases.push(release);
                        is_found = release.group == group && wanted(&release);
                    }
                }
            }
        }
        is_found
    }
}

//! Finds the cycles of calls, without making any function's depend on every body.
//!
//! The symbols that a body mentions bound its calls, and stay the same while it is typed in. A
//! *region* is a strongly connected component of the graph of those possible calls. Every real cycle
//! lies within one, so each region is searched on its own, and most are a single function.

use super::graph::{
    Graph, callees, edges_have_focus, possible_address_takers, possible_addresses_taken,
};
use crate::{
    database::Db,
    inputs::Item,
    queries::source::{Producer, follow, functions, is_callable, producer},
};

/// About how deep the queries of callers and callees may nest between checkpoints.
const MOST_NESTING: usize = 32;

#[salsa::tracked]
fn regions(db: &dyn Db) -> Graph {
    let mut nodes = functions(db).to_vec();
    nodes.push(db.indirect());
    let successors = nodes.iter().map(|&node| possible_callees(db, node));
    Graph::new(nodes.clone(), successors)
}

/// At least the callees of a node that anything can call.
///
/// The back end may turn a kernel's call of one library function into a call of another, which is
/// not mentioned. But no cycle passes through a kernel of ours.
fn possible_callees(db: &dyn Db, node: Item) -> Vec<Item> {
    match producer(db) {
        Producer::Native if node == db.indirect() => {
            let takers = possible_address_takers(db).iter();
            takers.flat_map(|&symbol| possible_addresses_taken(db, symbol)).collect()
        }
        Producer::Native if is_callable(db, node) => {
            let mentioned = node.mentions(db).iter().map(|(name, _)| follow(db, name));
            // Mentions do not tell whether there is a call through a pointer.
            mentioned.chain([db.indirect()]).collect()
        }
        Producer::Native | Producer::Spirv => Vec::new(),
        // Another compiler's calls are known only from its code.
        Producer::Llc | Producer::Clang | Producer::Assembly | Producer::Binary => {
            callees(db, node).to_vec()
        }
    }
}

/// The leader of a node's region, unless the node is alone in it.
#[salsa::tracked(returns(copy))]
fn region(db: &dyn Db, node: Item) -> Option<Item> {
    regions(db).shared_leader(node)
}

#[salsa::tracked(returns(deref))]
fn region_members(db: &dyn Db, region: Item) -> Vec<Item> {
    regions(db).component_members(region)
}

#[derive(PartialEq, Eq)]
struct RegionGraph {
    calls: Graph,
    /// Whether the calls depend on the function that is being edited.
    has_focus: bool,
}

/// The real calls within a region.
#[salsa::tracked]
fn region_graph(db: &dyn Db, region: Item) -> RegionGraph {
    let members = region_members(db, region);
    RegionGraph {
        calls: Graph::new(members.to_vec(), members.iter().map(|&member| callees(db, member))),
        has_focus: members.iter().any(|&member| edges_have_focus(db, member)),
    }
}

/// A node's place in the call graph. It stays equal while its region's other calls change.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Membership {
    /// That of its component, unless it is alone there.
    pub(super) leader: Option<Item>,
    /// Whether that depends on the function that is being edited.
    pub(super) has_focus: bool,
}

pub(super) fn membership(db: &dyn Db, node: Item) -> Membership {
    region(db, node).and_then(|_| component(db, node)).unwrap_or_default()
}

/// `None` if the node is alone in its region.
#[salsa::tracked(returns(copy))]
fn component(db: &dyn Db, node: Item) -> Option<Membership> {
    let RegionGraph { calls, has_focus } = region_graph(db, region(db, node)?);
    Some(Membership { leader: calls.shared_leader(node), has_focus: *has_focus })
}

#[salsa::tracked(returns(deref))]
pub(super) fn cycle_members(db: &dyn Db, leader: Item) -> Vec<Item> {
    let graph = region(db, leader).map(|region| region_graph(db, region));
    graph.map(|graph| graph.calls.component_members(leader)).unwrap_or_default()
}

/// Nodes to ask about, in this order, so that no chain of calls nests queries deeply.
pub(crate) fn checkpoints(db: &dyn Db) -> impl Iterator<Item = Item> {
    checkpoints_among_regions(db).iter().flat_map(move |&(leader, size)| {
        let within = if size > 1 { checkpoints_within(db, leader) } else { &[] };
        within.iter().copied().chain([leader])
    })
}

/// The leaders of regions, with their sizes.
#[salsa::tracked(returns(deref))]
fn checkpoints_among_regions(db: &dyn Db) -> Vec<(Item, usize)> {
    let regions = regions(db);
    let size = |region| regions.members(region).len();
    let cuts = cut_long_paths(regions, size);
    cuts.into_iter().map(|region| (regions.leader(region), size(region))).collect()
}

/// If calls leave the region, all its components are needed, or a path could run through region
/// after region and meet none. No call leaves the one that can be large, that of function pointers.
#[salsa::tracked(returns(deref))]
fn checkpoints_within(db: &dyn Db, region: Item) -> Vec<Item> {
    let regions = regions(db);
    let is_closed =
        regions.component(region).is_some_and(|it| regions.components.exits(it).is_empty());
    let graph = &region_graph(db, region).calls;
    let cuts = cut_long_paths(graph, |_| if is_closed { 1 } else { MOST_NESTING });
    cuts.into_iter().map(|component| graph.leader(component)).collect()
}

/// Callees first, some components of which every path of [`MOST_NESTING`] passes one.
fn cut_long_paths(graph: &Graph, length: impl Fn(u32) -> usize) -> Vec<u32> {
    let mut cuts = Vec::new();
    // For each component, the longest path from it that passes no cut.
    let mut depths: Vec<usize> = Vec::new();
    for component in 0..graph.components.count() {
        let exits = graph.components.exits(component).iter();
        let depth = length(component) + exits.map(|&exit| depths[exit as usize]).max().unwrap_or(0);
        if depth < MOST_NESTING {
            depths.push(depth);
        } else {
            depths.push(0);
            cuts.push(component);
        }
    }
    cuts
}

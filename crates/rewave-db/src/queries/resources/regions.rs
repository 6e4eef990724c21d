//! Finds the cycles of calls, without making any function's depend on every body.
//!
//! The symbols that a body mentions bound its calls, and stay the same while it is typed in. A
//! *region* is a strongly connected component of the graph of those possible calls. Every real cycle
//! lies within one, so each region is searched on its own, and most are a single function.

use super::graph::{Graph, callees, possible_address_takers, possible_addresses_taken};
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
        Producer::Llc | Producer::Assembly | Producer::Binary => callees(db, node).to_vec(),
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

/// The real calls within a region.
#[salsa::tracked]
fn region_graph(db: &dyn Db, region: Item) -> Graph {
    let members = region_members(db, region);
    Graph::new(members.to_vec(), members.iter().map(|&member| callees(db, member)))
}

/// The leader of a node's component of the call graph, unless the node is alone in it.
pub(super) fn cycle_leader(db: &dyn Db, node: Item) -> Option<Item> {
    region(db, node).and_then(|_| component(db, node))
}

/// [`cycle_leader`] for a node in a region. It stays equal while the region's other calls change.
#[salsa::tracked(returns(copy))]
fn component(db: &dyn Db, node: Item) -> Option<Item> {
    region_graph(db, region(db, node)?).shared_leader(node)
}

#[salsa::tracked(returns(deref))]
pub(super) fn cycle_members(db: &dyn Db, leader: Item) -> Vec<Item> {
    let graph = region(db, leader).map(|region| region_graph(db, region));
    graph.map(|graph| graph.component_members(leader)).unwrap_or_default()
}

/// Nodes to ask about, in this order, so that no chain of calls nests queries deeply.
pub(crate) fn checkpoints(db: &dyn Db) -> impl Iterator<Item = Item> {
    checkpoint_regions(db).iter().flat_map(move |&(leader, is_alone)| {
        let graph = (!is_alone).then(|| region_graph(db, leader));
        let within = graph.into_iter().flat_map(|graph| {
            (0..graph.components.count()).map(|component| graph.leader(component))
        });
        within.chain([leader])
    })
}

/// Callees first, the leaders of regions that cut every long path, and whether each is alone.
#[salsa::tracked(returns(deref))]
fn checkpoint_regions(db: &dyn Db) -> Vec<(Item, bool)> {
    let regions = regions(db);
    let mut checkpoints = Vec::new();
    // For each region, the most nodes on a path from it that passes no checkpoint.
    let mut depths: Vec<usize> = Vec::new();
    for region in 0..regions.components.count() {
        let exits = regions.components.exits(region).iter();
        let below = exits.map(|&exit| depths[exit as usize]).max().unwrap_or(0);
        let size = regions.members(region).len();
        if size + below < MOST_NESTING {
            depths.push(size + below);
        } else {
            depths.push(0);
            checkpoints.push((regions.leader(region), size == 1));
        }
    }
    checkpoints
}

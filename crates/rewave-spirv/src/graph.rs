//! Which fragments use which.

use rustc_hash::FxHashMap;

use crate::Fragment;

/// For each fragment, the indices of those that it uses and that are in the list.
pub(crate) fn edges(fragments: &[&Fragment]) -> Vec<Vec<usize>> {
    let indices: FxHashMap<_, _> = fragments.iter().map(|each| &each.name).zip(0..).collect();
    let used = |each: &&Fragment| each.uses().filter_map(|it| indices.get(it.0)).copied().collect();
    fragments.iter().map(used).collect()
}

/// The uses that close a circle, as indices of the user and the used. Every circle has one.
/// Functions in a circle are recursive, and variables in one hold each other's addresses.
pub fn cycles(fragments: &[&Fragment]) -> Vec<(usize, usize)> {
    rewave_graph::back_edges(edges(fragments).as_slice())
}

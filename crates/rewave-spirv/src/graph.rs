//! Which fragments use which.

use rustc_hash::FxHashMap;

use crate::Fragment;

/// For each fragment, the indices of those that it uses and that are in the list.
pub(crate) fn edges(fragments: &[&Fragment]) -> Vec<Vec<usize>> {
    let indices: FxHashMap<_, _> = fragments.iter().map(|each| &each.name).zip(0..).collect();
    let used = |each: &&Fragment| each.uses().filter_map(|it| indices.get(it.0)).copied().collect();
    fragments.iter().map(used).collect()
}

/// Gives the nodes with each after those that it uses, and the edges that make this impossible.
pub(crate) fn postorder(edges: &[Vec<usize>]) -> (Vec<usize>, Vec<(usize, usize)>) {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Done,
    }
    let mut states = vec![State::New; edges.len()];
    let (mut order, mut back_edges, mut path) = (Vec::new(), Vec::new(), Vec::new());
    for root in 0..edges.len() {
        if states[root] == State::New {
            states[root] = State::Open;
            path.push((root, edges[root].iter()));
        }
        while let Some((node, rest)) = path.last_mut() {
            match rest.next().map(|&next| (next, states[next])) {
                Some((next, State::New)) => {
                    states[next] = State::Open;
                    path.push((next, edges[next].iter()));
                }
                Some((next, State::Open)) => back_edges.push((*node, next)),
                Some((_, State::Done)) => {}
                None => {
                    states[*node] = State::Done;
                    order.push(*node);
                    path.pop();
                }
            }
        }
    }
    (order, back_edges)
}

/// The uses that close a circle, as indices of the user and the used. Every circle has one.
/// Functions in a circle are recursive, and variables in one hold each other's addresses.
pub fn cycles(fragments: &[&Fragment]) -> Vec<(usize, usize)> {
    postorder(&edges(fragments)).1
}

//! Algorithms on directed graphs whose nodes are dense indices: control-flow graphs and call graphs.
//!
//! Nothing here recurses, so a graph may be as deep as memory allows.
//!
//! This crate is internal to rewave and has no stable API.

mod components;
mod dominators;
mod graph;
mod loops;
mod order;
mod table;

pub use self::{
    components::Components,
    dominators::Dominators,
    graph::Graph,
    loops::{Loop, LoopData, LoopForest, loop_depths},
    order::{back_edges, postorder, reverse_postorder},
    table::{Groups, Id, Table},
};

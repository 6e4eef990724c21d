//! What each function uses, alone and with all that it reaches.

pub(crate) mod foreign;
pub(crate) mod graph;
pub(crate) mod hints;
pub(crate) mod interface;
pub(crate) mod kernels;
pub(crate) mod launch;
pub(crate) mod local;
mod program;
pub(crate) mod reach;
pub(crate) mod regions;
pub(crate) mod totals;

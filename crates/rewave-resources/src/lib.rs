//! What a function uses, what it uses with all that it can reach, and the occupancy that follows.
//!
//! Everything here works on machine code, whoever generated it. No result depends on the order of
//! definitions, and nothing recurses over the call graph.
//!
//! This crate is internal to rewave and has no stable API.

mod flow;
mod join;
mod lds;
mod local;
mod names;
mod occupancy;
mod pressure;
pub mod recover;

pub use rewave_object::write::{Maxima, Resources};

pub use self::{
    flow::{Block, Flow, Step},
    join::{Reach, join},
    lds::{KernelLds, LdsVariable},
    local::{LocalUsage, UndecodableCode, maxima},
    names::NameSet,
    occupancy::{Demand, Limiter},
    pressure::{Live, LiveRun, Pressure},
};

//! Follows every path of a function's machine code, for missing waits, unpadded hazards and errata.
//!
//! The rules share nothing with the passes that insert waits and padding, nor with the simulator's,
//! so each of the three can find a mistake in the others. `docs/audit.md` lists them.
//!
//! This crate is internal to rewave and has no stable API.

mod class;
mod code;
mod dataflow;
mod errata;
mod finding;
mod generation;
mod hazards;
mod op;
mod rule;
mod waits;

use rewave_isa::Target;
use rewave_resources::Flow;

use self::code::Code;
pub use self::{
    code::Entry,
    finding::Finding,
    rule::{Hazard, Rule, Wait},
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Audit {
    /// In the order of the code. No instruction breaks a rule twice.
    pub findings: Vec<Finding>,
    /// Whether it calls while a load of its own may be pending, as the convention allows. A finding of
    /// [`Wait::Entry`] matters only in a function that is called so.
    pub leaves_loads_to_callees: bool,
}

pub fn audit(target: Target, flow: &Flow, entry: Entry) -> Audit {
    let code = Code::new(target, flow, entry);
    let mut findings = Vec::new();
    let leaves_loads_to_callees = waits::check(&code, &mut findings);
    hazards::check(&code, &mut findings);
    errata::check(&code, &mut findings);
    finding::put_in_order(&mut findings);
    Audit { findings, leaves_loads_to_callees }
}

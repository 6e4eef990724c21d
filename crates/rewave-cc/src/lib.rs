//! Compiles a HIP file as its compiler would, but reuses the code of every kernel that is unchanged.
//!
//! The compiler's driver is asked which jobs it would run. Those are run as they are, except that each
//! front end stops before the optimiser, and its IR goes on in parts. The modules form layers:
//!
//! 1. `reason`, `tally` and `run` stand alone.
//! 2. `plan` reads the driver's answer, `front_end` runs one of its jobs, and `inputs` records what those
//!    read. `lines` finds where kernels are defined.
//! 3. `parts` compiles the parts, of which `device` makes a code object and `host` the object.
//! 4. `compile` gives the whole result.
//!
//! This crate is internal to rewave and has no stable API.

mod compile;
mod device;
mod front_end;
mod host;
mod inputs;
mod lines;
mod parts;
mod plan;
mod reason;
mod run;
pub mod tally;

pub use self::{
    compile::{Compiled, Launcher},
    parts::{BackEnd, Generated},
    reason::{Failure, Reason},
};

//! Compiles a HIP file as its compiler would, but reuses the code of every kernel that is unchanged.
//!
//! The compiler's driver is asked which jobs it would run. Those are run as they are, except that
//! the device's stops before the optimiser, and its IR goes on in parts. The modules form layers:
//!
//! 1. `reason`, `tally`, `jobserver` and `job` stand alone.
//! 2. `plan` reads the driver's answer, `programs` identifies its tools, and `inputs` what they read.
//!    `lines` finds where kernels are defined.
//! 3. `device` makes a code object, and `compile` the whole result.
//!
//! This crate is internal to rewave and has no stable API.

mod compile;
mod device;
mod inputs;
mod job;
mod jobserver;
mod lines;
mod plan;
mod programs;
mod reason;
pub mod tally;

pub use self::{
    compile::{Compiled, Launcher},
    device::{BackEnd, Generated},
    reason::{Failure, Reason},
};

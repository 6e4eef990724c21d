//! Executes an AMDGPU code object on the CPU, as the runtime and the hardware would.
//!
//! This crate is internal to rewave and has no stable API.
//!
//! | Module | Job |
//! |---|---|
//! | `launch`, `cases` | The JSON formats |
//! | `runtime` | Loads the image, lays out arguments, starts workgroups and takes them in turns |
//! | `program` | Decodes each instruction once, when it is first reached |
//! | `source` | The source lines of instructions |
//! | `exec` | What each instruction does |
//! | `port` | Global memory as one of many workgroups reaches it |
//! | `timing` | Missing waits and hazards |
//! | `sanitizer` | Races, and reads of what was never written |
//!
//! The simulator judges rewave's back end, so it shares only the decoder with it: which registers
//! an instruction touches, and every timing rule, is worked out again here.

mod bytes;
mod cases;
mod exec;
mod fault;
mod float;
mod launch;
mod memory;
mod outcome;
mod port;
mod program;
mod runtime;
mod sanitizer;
mod source;
#[cfg(test)]
mod tests;
mod timing;
mod usage;
mod wave;

pub use cases::{check_cases, check_cases_allowing};
pub use fault::{Cause, Fault, RunError};
pub use launch::{
    Argument, ElementType, Elements, Extent, Launch, LaunchFile, Pointer, Save, WrittenArgument,
};
pub use outcome::{Element, Finding, FindingKind, Outcome, Site, Stats};
pub use runtime::{Device, LoadError, MemoryError, Options, Simulator};
pub use source::{CodePlace, Frame, SourceLines};

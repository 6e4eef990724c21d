//! Finds and runs LLVM's tools, and reads a project's flags for clang.
//!
//! The modules form layers, from the lowest:
//!
//! 1. `text`, `footprint` and `cleanup` know only the operating system.
//! 2. `process` runs a program, `rocm` finds ROCm's parts, and `tool` finds a program.
//! 3. `flags` and `project` work out clang's command line, and `jobs` runs what its driver makes of one.
//! 4. `clang`, `llc` and `bitcode` each drive one tool.
//!
//! This crate is internal to rewave and has no stable API.

pub mod bitcode;
mod clang;
pub mod cleanup;
mod flags;
mod footprint;
pub mod jobs;
mod llc;
pub mod process;
mod project;
pub mod rocm;
pub mod text;
mod tool;

pub use self::{
    clang::{
        Clang, Interrupted, Level, Message, Product, Request, Translation, front_end_footprint,
    },
    flags::{SPIRV, Unfamiliar, is_source, vet_arguments},
    footprint::{Footprint, Found, Stamp},
    llc::{Llc, LlcNotFound},
    project::is_for_device,
    tool::{Tool, find_program, version_number},
};

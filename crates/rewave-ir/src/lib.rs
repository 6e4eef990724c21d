//! LLVM IR, one symbol at a time.
//!
//! This crate is internal to rewave and has no stable API.

mod model;

pub use model::*;

//! Takes a source file through the user's clang to optimised IR, and to LLVM's code if that is wanted.
//!
//! Only the front end runs on the whole file. Its IR is cut into parts, and what the optimiser and the
//! code generator make of each is a memoized query. The modules form layers, from the lowest:
//!
//! 1. `code` is LLVM's assembly once it is read, and `generated` that of a whole file.
//! 2. `queries` is the database of parts, and `warnings` puts what clang says of one in its place.
//! 3. `built` joins the parts' results, and `scheduler` chooses which to ask for first.
//! 4. `source` takes all the steps.
//!
//! This crate is internal to rewave and has no stable API.

mod built;
mod code;
mod generated;
mod queries;
mod scheduler;
mod source;
mod warnings;

pub use self::{
    built::Compiled,
    code::Code,
    generated::Generated,
    queries::IsUnwanted,
    source::{Goal, Request, Source},
};

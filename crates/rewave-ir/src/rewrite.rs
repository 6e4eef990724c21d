//! Changing a function: a [`Rewriter`] gathers edits, a [`Builder`] makes the instructions that it
//! inserts, and a [`Rewritten`] is the result.

mod builder;
mod rewriter;
mod rewritten;

pub use self::{builder::Builder, rewriter::Rewriter, rewritten::Rewritten};

//! The `rewave` command, as a library for its binary and for the Python package.
//!
//! This library is internal to rewave and has no stable API.

mod changes;
pub mod cli;
mod commands;
mod config;
mod diagnostics;
pub mod embed;
mod input;
mod lsp;
mod markup;
mod output;
mod progress;
mod reports;
mod selection;
mod survey;
mod text;
mod usage;
mod user_cache;

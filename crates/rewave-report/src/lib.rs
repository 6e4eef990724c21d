//! What rewave tells of machine code: its figures, why they are what they are, and whether they
//! pass a check.
//!
//! Everything here is plain data or a pure function. Only the names at the root, which `rewave-db`
//! exports too, are a stable API.

// Each module uses only those above it.
mod model;

pub mod analysis;
pub mod saved;

pub mod figures;

pub mod print;

pub mod check;
pub mod join;
pub mod summary;

pub mod select;

pub use self::{model::*, print::Paragraph};

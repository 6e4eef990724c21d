//! What rewave tells of machine code: its figures, and why they are what they are.
//!
//! Everything here is plain data or a pure function. Only the names at the root, which `rewave-db`
//! exports too, are a stable API.

// Each module uses only those above it.
mod model;

mod print;

pub mod analysis;

pub use self::{model::*, print::Paragraph};

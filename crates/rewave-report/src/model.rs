//! The plain data that hosts get.

#![warn(missing_docs)]

mod explanation;
mod function;
mod hints;
mod listing;
mod place;
mod report;
mod target;

pub use self::{explanation::*, function::*, hints::*, listing::*, place::*, report::*, target::*};

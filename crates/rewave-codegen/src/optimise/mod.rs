//! Passes over the low IR that only make the code better.

mod dead_code;
mod merge_loads;
mod narrow;

pub(crate) use self::{dead_code::remove_dead_code, merge_loads::merge_loads, narrow::narrow};

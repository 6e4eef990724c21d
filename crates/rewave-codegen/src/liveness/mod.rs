//! Where temporaries are live, which both the scheduler and the allocator go by.
//!
//! It is found in two steps. [`LiveIn`] gives the set at the start of each block, and is found once.
//! [`Liveness`] follows one bank through each block's instructions, and is found again whenever
//! their order has changed.

mod live_in;
mod scan;

pub(crate) use self::{live_in::LiveIn, scan::Liveness};

//! What hosts ask for.

pub(crate) mod audit;
pub(crate) mod diagnostics;
pub(crate) mod dump;
pub(crate) mod explain;
pub(crate) mod findings;
pub(crate) mod outline;
pub(crate) mod output;
pub(crate) mod report;

//! Cuts unoptimised IR into modules that can be compiled apart, and joins what comes of them.
//!
//! The text is only split and scanned, never parsed, so it may be of any release of LLVM.

mod device;
mod groups;
mod host;
mod merge;
mod symbols;

pub use self::{
    device::{Linking, Partition, partition},
    host::{HostPartition, PLACEHOLDER, partition_host},
    merge::{Merged, OptimisedPart, merge, without_use_list_orders},
};

//! Performance hints, with the accesses that cause them.

use serde::{Deserialize, Serialize};

use super::place::Place;

/// LLVM's advice on a function and its callees. It counts instructions, and ignores how often
/// loops run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hints {
    /// Accesses are over half of its cost, or loads are over half of one of its blocks.
    pub memory_bound: bool,
    /// A kernel whose accesses may run faster with fewer waves.
    pub wave_limiter: bool,
    /// The share of accesses in its cost.
    pub memory_percent: u32,
    /// The widest few of each cause. Empty if neither hint is given.
    pub accesses: Vec<HintedAccess>,
}

/// An access that counts towards a hint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HintedAccess {
    /// The function that it is in.
    pub function: String,
    /// Why it counts.
    pub cause: AccessCause,
    /// For each lane.
    pub dwords: u32,
    /// Where it is.
    pub place: Place,
}

/// Why an access counts towards a hint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum AccessCause {
    /// Its address comes from a load.
    Indirect,
    /// It is more than 64 bytes from the access before it.
    Strided,
    /// It loads in a block that does little else.
    Dense,
    /// Only by its size.
    Volume,
}

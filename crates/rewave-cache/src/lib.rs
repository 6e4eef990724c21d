//! A folder of results that outlive the process, each named by a hash of all that it depends on.
//!
//! [`memoize`] is the only way to read or write one. An entry appears by a rename and carries a
//! checksum, so readers need no lock, and whatever a crash or a bad disk leaves is a miss. A cache
//! that cannot be used only makes builds slower.
//!
//! This crate is internal to rewave and has no stable API.

mod digest;
mod folder;
mod key;

use std::hash::Hash;

use serde::{Serialize, de::DeserializeOwned};

use self::key::Key;
pub use self::{
    digest::{Digest, digest},
    folder::{Cache, CacheUsage},
};

/// The result of `compute`, from the cache if it has one for these `inputs`.
///
/// A result for which `is_usable` is false is neither stored nor taken from the cache. Among those
/// for which it is true, the result must follow from `inputs` alone.
pub fn memoize<T: Serialize + DeserializeOwned>(
    cache: &Cache,
    inputs: impl Hash,
    is_usable: impl Fn(&T) -> bool,
    compute: impl FnOnce() -> T,
) -> T {
    let Some(key) = Key::of::<T>(digest(inputs)) else { return compute() };
    if let Some(stored) = cache.load(key)
        && is_usable(&stored)
    {
        return stored;
    }
    let value = compute();
    if is_usable(&value) {
        // Failing to store it costs only time.
        _ = cache.store(key, &value);
    }
    value
}

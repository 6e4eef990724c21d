//! A folder of results that outlive the process, each named by a hash of all that it depends on.
//!
//! [`memoize`] is the only way to read or write one. An entry appears by a rename and carries a
//! checksum, so readers need no lock, and whatever a crash or a bad disk leaves is a miss. A cache
//! that cannot be used only makes builds slower. A [`Server`] is a second tier, which machines share.
//!
//! This crate is internal to rewave and has no stable API.

mod digest;
mod folder;
mod key;
mod server;

use std::{hash::Hash, time::Instant};

use serde::{Serialize, de::DeserializeOwned};

pub use self::{
    digest::{Digest, digest},
    folder::{Cache, CacheUsage},
    key::set_library,
    server::{Access, Failure, Layout, Server, ServerSettings, SettingsError},
};
use self::{key::Key, server::Lookup};

/// The result of `compute`, from the cache if it has one for these `inputs`.
///
/// A result for which `is_usable` is false is neither stored nor taken from the cache. Among those
/// for which it is true, the result must follow from `inputs` alone, on any machine,
/// unless the cache is [`Cache::local`].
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
    let mut is_wanted = false;
    if let Some(server) = cache.server() {
        let accept = |payload: &[u8]| postcard::from_bytes(payload).ok().filter(&is_usable);
        match server.look_up(key, cache.folder(), accept) {
            Lookup::Hit { value, payload } => {
                _ = cache.store(key, payload);
                return value;
            }
            Lookup::Miss => is_wanted = true,
            Lookup::Unknown => {}
        }
    }
    let start = Instant::now();
    let value = compute();
    let cost = start.elapsed();
    if let Some(server) = cache.server() {
        server.note_computed(cost);
    }
    if is_usable(&value)
        && let Ok(payload) = postcard::to_stdvec(&value)
    {
        if is_wanted && let Some(server) = cache.server() {
            server.offer(key, cache.folder(), &payload, cost);
        }
        // Failing to store it costs only time.
        _ = cache.store(key, payload);
    }
    value
}

//! The names of entries.

use std::{
    any::type_name,
    env, fmt,
    fs::File,
    path::PathBuf,
    sync::{LazyLock, OnceLock},
};

use crate::digest::{Digest, digest};

/// A hash of the running program, so that no other build's entry is ever read.
static PROGRAM: LazyLock<Option<blake3::Hash>> = LazyLock::new(|| {
    let path = LIBRARY.get().cloned().or_else(|| env::current_exe().ok())?;
    let program = File::open(path).ok()?;
    Some(blake3::Hasher::new().update_reader(program).ok()?.finalize())
});

static LIBRARY: OnceLock<PathBuf> = OnceLock::new();

/// Names the shared library that holds the compiler, which then tells builds apart in place of the
/// program that has loaded it. Call it before any use of a cache.
pub fn set_library(path: PathBuf) {
    LIBRARY.get_or_init(|| path);
}

#[derive(Clone, Copy)]
pub(crate) struct Key(blake3::Hash);

impl Key {
    /// `None` if this build of the compiler cannot be told from others.
    pub(crate) fn of<T>(inputs: Digest) -> Option<Self> {
        let whole = digest((env!("CARGO_PKG_VERSION"), type_name::<T>(), inputs));
        Some(Self(blake3::keyed_hash(PROGRAM.as_ref()?.as_bytes(), &whole)))
    }

    pub(crate) fn as_bytes(&self) -> &Digest {
        self.0.as_bytes()
    }

    pub(crate) fn shard(self, shards: u8) -> u8 {
        self.0.as_bytes()[0] % shards
    }

    /// A number that is as good as random, and independent of the shard.
    pub(crate) fn random(self) -> u64 {
        self.0.as_bytes()[1..9].iter().fold(0, |all, &byte| all << 8 | u64::from(byte))
    }

    /// It covers the key too, so an entry under the wrong name is a miss.
    pub(crate) fn checksum(self, payload: &[u8]) -> [u8; 32] {
        blake3::keyed_hash(self.0.as_bytes(), payload).into()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

//! The names of entries.

use std::{any::type_name, env, fmt, fs::File, sync::LazyLock};

use crate::digest::{Digest, digest};

/// A hash of the running program, so that no other build's entry is ever read.
static PROGRAM: LazyLock<Option<blake3::Hash>> = LazyLock::new(|| {
    let program = File::open(env::current_exe().ok()?).ok()?;
    Some(blake3::Hasher::new().update_reader(program).ok()?.finalize())
});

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

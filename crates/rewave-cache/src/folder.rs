//! The entries on disk, and the limit on their size.

use std::{
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

use serde::{Serialize, de::DeserializeOwned};

use crate::{key::Key, server::Server};

/// Each keeps to its own share of the limit, so that trimming never reads the whole cache.
const SHARDS: u8 = 32;
/// What a file takes on disk is rounded up to this.
const BLOCK: u64 = 4096;
/// An entry that is used is marked as recent no more often than this.
const AGE_STEP: Duration = Duration::from_secs(3600);
const ENTRY_SUFFIX: &str = ".rewave";

/// A disk cache of generated code, which processes and machines may share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cache {
    folder: Arc<Path>,
    limit: u64,
    server: Option<Arc<Server>>,
}

/// What a [`Cache`] holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CacheUsage {
    /// How many results.
    pub entries: u64,
    /// Their size on disk.
    pub bytes: u64,
}

/// Ordered by age.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    last_used: SystemTime,
    bytes: u64,
    path: PathBuf,
}

impl Cache {
    /// A cache that keeps to about `limit` bytes, by dropping what was used longest ago. The folder
    /// is made when the first result is stored.
    pub fn new(folder: impl Into<PathBuf>, limit: u64) -> Self {
        Self { folder: folder.into().into(), limit, server: None }
    }

    /// Adds a second tier, which is asked for what the folder lacks.
    #[doc(hidden)]
    pub fn with_server(self, server: Server) -> Self {
        Self { server: Some(Arc::new(server)), ..self }
    }

    /// The second tier.
    #[doc(hidden)]
    pub fn server(&self) -> Option<&Server> {
        self.server.as_deref()
    }

    /// The folder alone, for results that hold only on this machine or are not worth a request.
    #[doc(hidden)]
    pub fn local(&self) -> Self {
        Self { folder: self.folder.clone(), limit: self.limit, server: None }
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The size that it keeps to, in bytes.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// Counts what it holds.
    pub fn usage(&self) -> io::Result<CacheUsage> {
        let mut usage = CacheUsage::default();
        for shard in 0..SHARDS {
            for entry in self.list(shard)? {
                usage.entries += 1;
                usage.bytes += entry.bytes;
            }
        }
        Ok(usage)
    }

    /// Removes every entry, and nothing else in the folder.
    pub fn clear(&self) -> io::Result<()> {
        (0..SHARDS).try_for_each(|shard| self.trim(shard, 0))
    }

    fn shard(&self, number: u8) -> PathBuf {
        self.folder.join(format!("{number:02x}"))
    }

    fn path(&self, key: Key) -> PathBuf {
        self.shard(key.shard(SHARDS)).join(format!("{key}{ENTRY_SUFFIX}"))
    }

    pub(crate) fn load<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        let mut file = fs::File::open(self.path(key)).ok()?;
        let metadata = file.metadata().ok()?;
        if metadata.len() > self.limit {
            return None;
        }
        let mut bytes = vec![0; metadata.len() as usize];
        file.read_exact(&mut bytes).ok()?;
        let (payload, checksum) = bytes.split_last_chunk()?;
        if key.checksum(payload) != *checksum {
            return None;
        }
        if metadata.modified().ok()?.elapsed().is_ok_and(|age| age > AGE_STEP) {
            _ = file.set_modified(SystemTime::now());
        }
        postcard::from_bytes(payload).ok()
    }

    pub(crate) fn store(&self, key: Key, payload: Vec<u8>) -> io::Result<()> {
        let mut bytes = payload;
        bytes.extend(key.checksum(&bytes));
        let size = (bytes.len() as u64).next_multiple_of(BLOCK);
        let share = self.limit / u64::from(SHARDS);
        let trimmed_share = share * 3 / 4;
        if size > trimmed_share {
            return Ok(());
        }
        let shard = self.shard(key.shard(SHARDS));
        let create = || {
            tempfile::Builder::new()
                .suffix(ENTRY_SUFFIX)
                .make_in(&shard, |it| fs::File::create_new(it))
        };
        let mut draft = create().or_else(|_| fs::create_dir_all(&shard).and_then(|()| create()))?;
        draft.write_all(&bytes)?;
        draft.persist(self.path(key))?;
        // By chance, a shard is trimmed about once for each sixteenth of its share that is written.
        // So processes have no tally to agree on.
        if key.random() % (share / 16).max(1) < size {
            self.trim(key.shard(SHARDS), trimmed_share)?;
        }
        Ok(())
    }

    /// Drafts that a crash left count too.
    fn list(&self, shard: u8) -> io::Result<Vec<Entry>> {
        let files = match fs::read_dir(self.shard(shard)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            files => files?.flatten(),
        };
        let describe = |file: fs::DirEntry| {
            if !file.file_name().to_str()?.ends_with(ENTRY_SUFFIX) {
                return None;
            }
            let metadata = file.metadata().ok()?;
            Some(Entry {
                last_used: metadata.modified().ok()?,
                bytes: metadata.len().next_multiple_of(BLOCK),
                path: file.path(),
            })
        };
        Ok(files.filter_map(describe).collect())
    }

    fn trim(&self, shard: u8, limit: u64) -> io::Result<()> {
        let mut entries = self.list(shard)?;
        entries.sort_unstable();
        let mut total = 0;
        for entry in entries.into_iter().rev() {
            total += entry.bytes.max(1);
            if total > limit
                && let Err(error) = fs::remove_file(entry.path)
                && error.kind() != io::ErrorKind::NotFound
            {
                return Err(error);
            }
        }
        Ok(())
    }
}

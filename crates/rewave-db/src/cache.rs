//! A folder of results that outlive the process, each named by a hash of all that it depends on.
//!
//! An entry appears by a rename and carries a checksum, so readers need no lock, and whatever a
//! crash or a bad disk leaves is a miss. A cache that cannot be used only makes builds slower.

use std::{
    env, fs,
    hash::{Hash, Hasher},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::OnceLock,
    time::{Duration, SystemTime},
};

use serde::{Serialize, de::DeserializeOwned};

use crate::timings::Stopwatch;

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
    folder: PathBuf,
    limit: u64,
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

#[derive(Clone, Copy)]
struct Key(blake3::Hash);

impl Cache {
    /// A cache that keeps to about `limit` bytes, by dropping what was used longest ago. The folder
    /// is made when the first result is stored.
    pub fn new(folder: impl Into<PathBuf>, limit: u64) -> Self {
        Self { folder: folder.into(), limit }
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
            for (_, bytes, _) in self.list(shard)? {
                (usage.entries, usage.bytes) = (usage.entries + 1, usage.bytes + bytes);
            }
        }
        Ok(usage)
    }

    /// Removes every entry, and nothing else in the folder.
    pub fn clear(&self) -> io::Result<()> {
        (0..SHARDS).try_for_each(|shard| self.trim(shard, 0))
    }

    /// The result of `make`, which must follow from `inputs` alone. Only those that `keep` are stored.
    pub(crate) fn get_or<T: Serialize + DeserializeOwned>(
        cache: Option<&Self>,
        stopwatch: &Stopwatch,
        inputs: impl Hash,
        make: impl FnOnce() -> T,
        keep: impl FnOnce(&T) -> bool,
    ) -> T {
        let Some(cache) = cache else { return make() };
        let (inputs, found) = stopwatch.time("read the cache", || {
            let inputs = digest(inputs);
            (inputs, cache.get(inputs))
        });
        found.unwrap_or_else(|| {
            let value = make();
            if keep(&value) {
                stopwatch.time("write the cache", || cache.put(inputs, &value));
            }
            value
        })
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, inputs: Digest) -> Option<T> {
        self.load(Key::of::<T>(inputs)?)
    }

    pub(crate) fn put<T: Serialize>(&self, inputs: Digest, value: &T) {
        Key::of::<T>(inputs).map(|key| self.store(key, value));
    }

    fn shard(&self, number: u8) -> PathBuf {
        self.folder.join(format!("{number:02x}"))
    }

    fn path(&self, key: Key) -> PathBuf {
        self.shard(key.shard()).join(format!("{}{ENTRY_SUFFIX}", key.0))
    }

    fn load<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        let file = fs::File::open(self.path(key)).ok()?;
        let metadata = file.metadata().ok().filter(|it| it.len() <= self.limit)?;
        let mut bytes = vec![0; metadata.len() as usize];
        (&file).read_exact(&mut bytes).ok()?;
        let (payload, _) =
            bytes.split_last_chunk().filter(|(it, sum)| key.checksum(it) == **sum)?;
        if metadata.modified().ok()?.elapsed().is_ok_and(|age| age > AGE_STEP) {
            file.set_modified(SystemTime::now()).ok();
        }
        postcard::from_bytes(payload).ok()
    }

    fn store(&self, key: Key, value: &impl Serialize) -> io::Result<()> {
        let mut bytes = postcard::to_stdvec(value).map_err(io::Error::other)?;
        bytes.extend(key.checksum(&bytes));
        let (size, share) =
            ((bytes.len() as u64).next_multiple_of(BLOCK), self.limit / u64::from(SHARDS));
        if size > share * 3 / 4 {
            return Ok(());
        }
        let shard = self.shard(key.shard());
        let create = || {
            tempfile::Builder::new()
                .suffix(ENTRY_SUFFIX)
                .make_in(&shard, |it| fs::File::create_new(it))
        };
        let mut draft = create().or_else(|_| fs::create_dir_all(&shard).and_then(|()| create()))?;
        draft.write_all(&bytes)?;
        draft.persist(self.path(key))?;
        // The key is a fair lot, so a shard is trimmed about once for each sixteenth of its share
        // that is written, and processes have no tally to agree on.
        if key.lot() % (share / 16).max(1) < size {
            self.trim(key.shard(), share * 3 / 4)?;
        }
        Ok(())
    }

    /// When each entry was last used, its size and its path. Drafts that a crash left count too.
    fn list(&self, shard: u8) -> io::Result<Vec<(SystemTime, u64, PathBuf)>> {
        let entries = match fs::read_dir(self.shard(shard)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?.flatten(),
        };
        let describe = |entry: fs::DirEntry| {
            entry.file_name().to_str().filter(|name| name.ends_with(ENTRY_SUFFIX))?;
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len().next_multiple_of(BLOCK), entry.path()))
        };
        Ok(entries.filter_map(describe).collect())
    }

    fn trim(&self, shard: u8, limit: u64) -> io::Result<()> {
        let (mut entries, mut total) = (self.list(shard)?, 0);
        entries.sort_unstable();
        for (_, bytes, path) in entries.into_iter().rev() {
            total += bytes.max(1);
            if total > limit
                && let Err(error) = fs::remove_file(path)
                && error.kind() != io::ErrorKind::NotFound
            {
                return Err(error);
            }
        }
        Ok(())
    }
}

impl Key {
    /// `None` if this build of the compiler cannot be told from others.
    fn of<T>(inputs: Digest) -> Option<Self> {
        static COMPILER: OnceLock<Option<blake3::Hash>> = OnceLock::new();
        let compiler = COMPILER.get_or_init(|| {
            let program = fs::File::open(env::current_exe().ok()?).ok()?;
            Some(blake3::Hasher::new().update_reader(program).ok()?.finalize())
        });
        let whole = digest((env!("CARGO_PKG_VERSION"), std::any::type_name::<T>(), inputs));
        Some(Self(blake3::keyed_hash(compiler.as_ref()?.as_bytes(), &whole)))
    }

    fn shard(self) -> u8 {
        self.0.as_bytes()[0] % SHARDS
    }

    fn lot(self) -> u64 {
        self.0.as_bytes()[1..9].iter().fold(0, |lot, &byte| lot << 8 | u64::from(byte))
    }

    /// It covers the key too, so an entry under the wrong name is a miss.
    fn checksum(self, payload: &[u8]) -> [u8; 32] {
        blake3::keyed_hash(self.0.as_bytes(), payload).into()
    }
}

/// A hash that stands for a value.
pub(crate) type Digest = [u8; 32];

pub(crate) fn digest(value: impl Hash) -> Digest {
    let mut transcript = Transcript(Vec::with_capacity(1 << 12));
    value.hash(&mut transcript);
    blake3::hash(&transcript.0).into()
}

/// Gathers what [`Hash`] writes, since BLAKE3 is fast only on long runs.
struct Transcript(Vec<u8>);

impl Hasher for Transcript {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Lengths and discriminants are mostly small, and would otherwise be mostly zeroes.
    #[inline]
    fn write_usize(&mut self, value: usize) {
        match u8::try_from(value) {
            Ok(small) if small < u8::MAX => self.0.push(small),
            _ => self.0.extend([u8::MAX].into_iter().chain(value.to_le_bytes())),
        }
    }

    fn finish(&self) -> u64 {
        Key(blake3::hash(&self.0)).lot()
    }
}

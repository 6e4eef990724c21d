//! The second tier: an HTTP server that machines share, and that is trusted with nothing.
//!
//! [`seal`] keeps it from giving a wrong result, and [`patience`] from taking much time.

mod http;
mod patience;
mod seal;
mod settings;

use std::{
    fmt, fs,
    path::{Path, PathBuf},
    ptr,
    sync::{Mutex, MutexGuard, Once, PoisonError},
    time::{Duration, Instant},
};

use self::{
    http::Client,
    patience::{Patience, REST},
    seal::{Opened, Seal},
    settings::Endpoint,
};
pub use self::{
    http::Failure,
    settings::{Access, Layout, ServerSettings, SettingsError},
};
use crate::{digest::digest, key::Key};

/// An edit waits for the queries that it cancels, and so for their requests.
const INTERACTIVE_TIMEOUT: Duration = Duration::from_secs(2);
const CONTENT_TOO_LARGE: u16 = 413;

/// A server that stores what is `PUT` and gives it back to a `GET`. It prints without credentials.
pub struct Server {
    client: Client,
    layout: Layout,
    access: Access,
    secret: seal::Secret,
    patience: Mutex<Patience>,
    has_read_marker: Once,
}

pub(crate) enum Lookup<T> {
    Hit {
        value: T,
        payload: Vec<u8>,
    },
    /// It has nothing, or something damaged, forged or stale, which is worth replacing.
    Miss,
    /// It was not asked, or did not answer.
    Unknown,
}

impl Server {
    /// Nothing is sent until an entry is needed.
    pub fn new(settings: ServerSettings) -> Result<Self, SettingsError> {
        let ServerSettings { url, secret, token, layout, access, mut timeout } = settings;
        if access == Access::Interactive {
            timeout = timeout.min(INTERACTIVE_TIMEOUT);
        }
        Ok(Self {
            client: Client::new(Endpoint::parse(&url, token.as_deref())?, timeout),
            layout,
            access,
            secret: seal::Secret::new(&secret).ok_or(SettingsError::Secret)?,
            patience: Mutex::new(Patience::new(access)),
            has_read_marker: Once::new(),
        })
    }

    /// Tries what a build would do, on one small entry that is kept for this.
    pub fn probe(&self) -> Result<(), Failure> {
        let seal = self.secret.seal(&digest("a probe"));
        if self.access != Access::ReadWrite {
            return self.get(seal).map(drop);
        }
        self.get(seal)?;
        self.put(seal, &[], Duration::ZERO)?;
        self.get(seal)?.map(drop).ok_or(Failure::Forgetful)
    }

    /// `accept` sees only authentic payloads. `folder` is that of the first tier.
    pub(crate) fn look_up<T>(
        &self,
        key: Key,
        folder: &Path,
        accept: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Lookup<T> {
        self.has_read_marker.call_once(|| self.read_marker(folder));
        let start = Instant::now();
        if !self.patience().may_read(start) {
            return Lookup::Unknown;
        }
        let answer = self.get(self.secret.seal(key.as_bytes()));
        self.patience().waited(start.elapsed());
        match answer {
            Ok(entry) => {
                if let Some(Opened { payload, cost }) = entry
                    && let Some(value) = accept(&payload)
                {
                    self.patience().hit(cost);
                    return Lookup::Hit { value, payload };
                }
                self.patience().missed(Instant::now());
                Lookup::Miss
            }
            Err(failure) => {
                self.patience().rest_until(Instant::now() + REST);
                self.mark_timeout(failure, folder);
                Lookup::Unknown
            }
        }
    }

    pub(crate) fn note_computed(&self, cost: Duration) {
        self.patience().computed(cost);
    }

    /// Uploads a result that was missed, and took `cost` to compute.
    pub(crate) fn offer(&self, key: Key, folder: &Path, payload: &[u8], cost: Duration) {
        let start = Instant::now();
        if payload.len() as u64 > seal::MAX_PAYLOAD || !self.patience().may_write(start) {
            return;
        }
        let answer = self.put(self.secret.seal(key.as_bytes()), payload, cost);
        if let Err(failure) = answer {
            self.mark_timeout(failure, folder);
        }
        let mut patience = self.patience();
        patience.waited(start.elapsed());
        if answer.is_err_and(|failure| failure != Failure::WriteStatus(CONTENT_TOO_LARGE)) {
            patience.stop_writing_until(Instant::now() + REST);
        }
    }

    fn get(&self, seal: Seal) -> Result<Option<Opened>, Failure> {
        self.client.get(&self.layout.path(&seal.name()), move |body| seal.open(body))
    }

    fn put(&self, seal: Seal, payload: &[u8], cost: Duration) -> Result<(), Failure> {
        self.client.put(&self.layout.path(&seal.name()), seal.close(payload, cost))
    }

    fn patience(&self) -> MutexGuard<'_, Patience> {
        self.patience.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A file whose time is that of the last timeout. A build is a process for each source file, and
    /// only the first of them should wait for a silent server.
    fn marker(&self, folder: &Path) -> PathBuf {
        let name = blake3::hash(self.client.url().as_bytes()).to_hex();
        folder.join(format!("{}.timeout", &name[..16]))
    }

    fn mark_timeout(&self, failure: Failure, folder: &Path) {
        // An editor gives up sooner than a build would, so it does not speak for builds.
        if failure == Failure::Timeout && self.access != Access::Interactive {
            _ = fs::create_dir_all(folder);
            _ = fs::write(self.marker(folder), []);
        }
    }

    fn read_marker(&self, folder: &Path) {
        let marker = self.marker(folder);
        let Ok(written) = fs::metadata(&marker).and_then(|it| it.modified()) else { return };
        match written.elapsed() {
            Ok(age) if age < REST => self.patience().rest_until(Instant::now() + (REST - age)),
            _ => _ = fs::remove_file(marker),
        }
    }
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let access = if self.access == Access::ReadWrite { "read and write" } else { "read only" };
        write!(f, "{} ({}, {access})", self.client.url(), self.layout.name())
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Each has connections and a history of its own.
impl PartialEq for Server {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Server {}

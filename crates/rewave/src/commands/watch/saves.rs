//! Waits until a file has been saved, in place or by renaming another over it.

use std::{
    path::PathBuf,
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use camino::Utf8Path;
use notify::{
    Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher,
    event::{AccessKind, AccessMode, ModifyKind, RenameMode},
};

/// How long a file must rest before it counts as saved, when nothing says that it is complete.
/// Linux does say so, and there the wait only covers a writer that keeps the file open.
const QUIET: Duration = Duration::from_millis(if cfg!(target_os = "linux") { 500 } else { 50 });

pub(super) struct Saves {
    /// The file, and its target if it is a link.
    paths: Vec<PathBuf>,
    events: Receiver<notify::Result<Event>>,
    _watcher: RecommendedWatcher,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Untouched,
    BeingWritten,
    Saved,
}

impl Saves {
    pub(super) fn of(path: &Utf8Path) -> Result<Saves> {
        Self::start(path).with_context(|| format!("cannot watch {path}"))
    }

    fn start(path: &Utf8Path) -> Result<Saves> {
        let absolute = std::path::absolute(path)?;
        let (folder, name) =
            absolute.parent().zip(absolute.file_name()).context("it is not a file")?;
        let paths = vec![folder.canonicalize()?.join(name), path.canonicalize()?];
        let (sender, events) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(sender)?;
        // A save by renaming replaces the file, so it is the folder that is watched.
        for folder in paths.iter().filter_map(|path| path.parent()) {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
        Ok(Saves { paths, events, _watcher: watcher })
    }

    pub(super) fn wait(&mut self) -> Result<()> {
        let (mut state, mut touched) = (State::Untouched, Instant::now());
        loop {
            let event = match state {
                State::Untouched => Some(self.events.recv()?),
                State::BeingWritten => {
                    self.events.recv_timeout(QUIET.saturating_sub(touched.elapsed())).ok()
                }
                // A later save may have begun already.
                State::Saved => self.events.try_recv().ok(),
            };
            let Some(event) = event else { return Ok(()) };
            if let Some(next) = self.state_after(&event?) {
                (state, touched) = (next, Instant::now());
            }
        }
    }

    fn state_after(&self, event: &Event) -> Option<State> {
        if event.need_rescan() {
            return Some(State::BeingWritten);
        }
        // A rename lists its destination last.
        event.paths.last().filter(|path| self.paths.contains(path))?;
        match event.kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write))
            | EventKind::Modify(ModifyKind::Name(RenameMode::To | RenameMode::Both)) => {
                Some(State::Saved)
            }
            EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)) => None,
            _ => Some(State::BeingWritten),
        }
    }
}

//! Waits until files have been saved, in place or by renaming another over it.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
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
    /// Each file, and its target if it is a link, with the inputs that are made from it.
    files: HashMap<PathBuf, BTreeSet<usize>>,
    folders: HashSet<PathBuf>,
    events: Receiver<notify::Result<Event>>,
    watcher: RecommendedWatcher,
    /// The inputs that have been touched since they were last asked for.
    due: BTreeSet<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Untouched,
    BeingWritten,
    Saved,
}

impl Saves {
    pub(super) fn new() -> Result<Saves> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(sender).context("cannot watch files")?;
        Ok(Saves {
            files: HashMap::new(),
            folders: HashSet::new(),
            events,
            watcher,
            due: BTreeSet::new(),
        })
    }

    /// Fails if the file does not exist, but watches for it all the same if its folder does.
    pub(super) fn add(&mut self, path: &Utf8Path, input: usize) -> Result<()> {
        let absolute = std::path::absolute(path)?;
        let (folder, name) =
            absolute.parent().zip(absolute.file_name()).context("it is not a file")?;
        for file in [folder.canonicalize().map(|it| it.join(name)), path.canonicalize()] {
            let file = file?;
            // A save by renaming replaces the file, so it is the folder that is watched.
            if let Some(folder) = file.parent().filter(|&it| !self.folders.contains(it)) {
                self.watcher.watch(folder, RecursiveMode::NonRecursive)?;
                self.folders.insert(folder.into());
            }
            self.files.entry(file).or_default().insert(input);
        }
        Ok(())
    }

    /// Gives the inputs that have to be read again.
    pub(super) fn wait(&mut self) -> Result<BTreeSet<usize>> {
        self.follow(if self.due.is_empty() { State::Untouched } else { State::Saved })?;
        Ok(std::mem::take(&mut self.due))
    }

    /// Waits for a save that may have just begun, whose events can still be on their way.
    pub(super) fn settle(&mut self) -> Result<()> {
        self.follow(State::BeingWritten)
    }

    fn follow(&mut self, mut state: State) -> Result<()> {
        let mut touched = Instant::now();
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

    fn state_after(&mut self, event: &Event) -> Option<State> {
        if event.need_rescan() {
            self.due.extend(self.files.values().flatten());
            return Some(State::BeingWritten);
        }
        // A rename lists its destination last.
        let inputs = self.files.get(event.paths.last()?)?;
        let state = match event.kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write))
            | EventKind::Modify(ModifyKind::Name(RenameMode::To | RenameMode::Both)) => {
                Some(State::Saved)
            }
            EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)) => None,
            _ => Some(State::BeingWritten),
        };
        state.inspect(|_| self.due.extend(inputs))
    }
}

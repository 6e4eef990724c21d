//! Waits until the file system has made a result stale, for `watch` and the language server.
//!
//! The system's events tell of that at once. Footprints are also checked now and then, for where
//! there are none: on a network's file system, or beyond the system's limit on watches.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    time::{Duration, Instant},
};

use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
    event::{AccessKind, AccessMode, ModifyKind, RenameMode},
};
use rewave_tools::Footprint;

/// How long a file must rest before it counts as saved, when nothing says that it is complete.
/// Linux does say so, and there the wait only covers a writer that keeps the file open, and changes
/// to folders.
const QUIET: Duration = Duration::from_millis(if cfg!(target_os = "linux") { 500 } else { 50 });
/// Between two checks of every footprint lies at least this, and a hundred times what one takes.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// The caller names each result by a key of its own.
pub(crate) struct Changes<K> {
    followed: BTreeMap<K, Followed>,
    messages: Receiver<Message<K>>,
    watcher: Option<RecommendedWatcher>,
    /// A save by renaming replaces a file, so it is folders that are watched.
    watched: HashSet<PathBuf>,
    /// The results that have gone stale since they were last asked for.
    due: BTreeSet<K>,
    next_check: Instant,
    _sender: Sender<Message<K>>,
}

/// Tells [`Changes`] what to follow, from any thread.
#[derive(Clone)]
pub(crate) struct Follower<K>(Sender<Message<K>>);

enum Message<K> {
    Event(Event),
    Follow(K, Option<Footprint>),
}

struct Followed {
    footprint: Footprint,
    /// It is known to be stale, and so is not checked again.
    is_stale: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Untouched,
    BeingWritten,
    Saved,
}

impl<K> Follower<K> {
    /// It takes the place of the key's last. A change since it was taken counts too.
    pub(crate) fn follow(&self, key: K, footprint: Footprint) {
        _ = self.0.send(Message::Follow(key, Some(footprint)));
    }

    pub(crate) fn forget(&self, key: K) {
        _ = self.0.send(Message::Follow(key, None));
    }
}

impl<K: Clone + Ord + Send + 'static> Changes<K> {
    pub(crate) fn new() -> (Changes<K>, Follower<K>) {
        let (sender, messages) = mpsc::channel();
        let events = sender.clone();
        let forward = move |event: notify::Result<Event>| {
            _ = event.map(|event| events.send(Message::Event(event)));
        };
        let kinds =
            (EventKindMask::CORE - EventKindMask::MODIFY_META) | EventKindMask::ACCESS_CLOSE;
        let changes = Changes {
            followed: BTreeMap::new(),
            messages,
            watcher: RecommendedWatcher::new(forward, Config::default().with_event_kinds(kinds))
                .ok(),
            watched: HashSet::new(),
            due: BTreeSet::new(),
            next_check: Instant::now() + CHECK_INTERVAL,
            _sender: sender.clone(),
        };
        (changes, Follower(sender))
    }

    /// Gives the results that have to be made again.
    pub(crate) fn wait(&mut self) -> BTreeSet<K> {
        self.run(if self.due.is_empty() { State::Untouched } else { State::Saved });
        std::mem::take(&mut self.due)
    }

    /// Waits for a save that may have just begun, whose events can still be on their way.
    pub(crate) fn settle(&mut self) {
        self.run(State::BeingWritten);
    }

    fn run(&mut self, mut state: State) {
        let mut touched = Instant::now();
        loop {
            let deadline = match state {
                State::Untouched => self.next_check,
                State::BeingWritten => touched + QUIET,
                // A later save may have begun already.
                State::Saved => touched,
            };
            let patience = deadline.saturating_duration_since(Instant::now());
            let next = match self.messages.recv_timeout(patience) {
                Ok(Message::Event(event)) => self.state_after(&event),
                Ok(Message::Follow(key, footprint)) => {
                    let is_stale = self.follow(key, footprint);
                    (is_stale && state == State::Untouched).then_some(State::BeingWritten)
                }
                Err(_) if state == State::Untouched => self.check().then_some(State::BeingWritten),
                Err(_) => return,
            };
            if let Some(next) = next {
                state = next;
                touched = Instant::now();
            }
        }
    }

    /// Says whether it is stale already.
    fn follow(&mut self, key: K, footprint: Option<Footprint>) -> bool {
        let before = self.followed.remove(&key);
        let Some(footprint) = footprint else {
            self.watch_folders();
            return false;
        };
        // If nothing has changed since the try before, a clock must be wrong.
        let is_torn =
            footprint.is_torn() && before.is_none_or(|it| !it.footprint.agrees_with(&footprint));
        self.followed.insert(key.clone(), Followed { footprint, is_stale: false });
        // Watching starts before the check, so that no change falls in between.
        self.watch_folders();
        let followed = self.followed.get_mut(&key).expect("it has been inserted");
        followed.is_stale = is_torn || !followed.footprint.is_current();
        self.due.extend(followed.is_stale.then_some(key));
        followed.is_stale
    }

    /// Says whether any has gone stale with no event.
    fn check(&mut self) -> bool {
        let started = Instant::now();
        for (key, followed) in self.followed.iter_mut().filter(|it| !it.1.is_stale) {
            followed.is_stale = !followed.footprint.is_current();
            self.due.extend(followed.is_stale.then(|| key.clone()));
        }
        self.next_check = Instant::now() + CHECK_INTERVAL.max(100 * started.elapsed());
        !self.due.is_empty()
    }

    fn watch_folders(&mut self) {
        let wanted = self.followed.values().flat_map(|followed| followed.footprint.folders());
        let wanted: HashSet<_> = wanted.map(PathBuf::from).collect();
        self.unwatch(|folder| !wanted.contains(folder));
        for folder in wanted {
            if !self.watched.contains(&folder)
                && let Some(watcher) = &mut self.watcher
                && watcher.watch(&folder, RecursiveMode::NonRecursive).is_ok()
            {
                self.watched.insert(folder);
            }
        }
    }

    fn unwatch(&mut self, is_unwanted: impl Fn(&Path) -> bool) {
        for folder in self.watched.extract_if(|folder| is_unwanted(folder)) {
            // The watch of a removed folder has ended already.
            _ = self.watcher.as_mut().map(|watcher| watcher.unwatch(&folder));
        }
    }

    fn state_after(&mut self, event: &Event) -> Option<State> {
        if event.need_rescan() {
            self.unwatch(|_| true);
            return self.mark(|_| true).then_some(State::BeingWritten);
        }
        let is_moved = match event.kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => false,
            EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)) => return None,
            // It repeats two earlier events, and may come after the build that those began.
            EventKind::Modify(ModifyKind::Name(RenameMode::Both)) => return None,
            EventKind::Modify(kind) => matches!(kind, ModifyKind::Name(_)),
            _ => true,
        };
        let mut state = None;
        let is_complete = matches!(
            event.kind,
            EventKind::Access(_) | EventKind::Modify(ModifyKind::Name(RenameMode::To))
        );
        for path in &event.paths {
            if self.watched.contains(path) {
                if !is_moved {
                    continue;
                }
                // A watch stays with the folder that was there before.
                self.unwatch(|folder| folder.starts_with(path));
            }
            if self.mark(|footprint| footprint.contains(path)) {
                state = Some(if is_complete { State::Saved } else { State::BeingWritten });
            }
        }
        state
    }

    /// Says whether there are any.
    fn mark(&mut self, is_stale: impl Fn(&Footprint) -> bool) -> bool {
        let mut is_any = false;
        for (key, followed) in self.followed.iter_mut().filter(|it| is_stale(&it.1.footprint)) {
            followed.is_stale = true;
            self.due.insert(key.clone());
            is_any = true;
        }
        is_any
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_by_renaming_is_due_once() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let path = file.path().canonicalize().unwrap();
        let mut footprint = Footprint::default();
        footprint.note(&path);
        let (mut changes, _) = Changes::new();
        changes.follow((), Some(footprint));
        let renamed = |mode| Event::new(EventKind::Modify(ModifyKind::Name(mode)));

        changes.state_after(&renamed(RenameMode::To).add_path(path.clone()));
        assert!(changes.due.remove(&()));
        changes.state_after(&renamed(RenameMode::Both).add_path("draft".into()).add_path(path));
        assert!(changes.due.is_empty());
    }
}

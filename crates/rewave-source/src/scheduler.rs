//! Chooses which part to ask for, and on which thread. It never supplies an answer.

use std::{
    cmp::Reverse,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU32, Ordering},
    },
    time::{Duration, Instant},
};

use rewave_tools::jobs::Jobserver;
use rustc_hash::FxHashSet;
use salsa::plumbing::AsId;

use crate::queries::{Cut, Database, Db, code, cut, identity, optimised};

/// After the first part, results are shown no more often than this.
const BETWEEN_SHOWINGS: Duration = Duration::from_secs(1);

/// Someone who waits for one place of the file.
#[derive(Clone, Copy)]
pub(crate) struct Viewer<'a> {
    /// A line of the source, which may move meanwhile.
    pub(crate) cursor: &'a AtomicU32,
    /// Is given the positions of the parts that are ready.
    pub(crate) show: &'a (dyn Fn(&dyn Db, &[usize]) + Sync),
}

#[derive(Default)]
pub(crate) struct Scheduler {
    /// The parts that have been asked for to the end.
    ready: Mutex<FxHashSet<salsa::Id>>,
}

/// One run's parts that no thread has taken yet, by their positions.
struct Queue {
    waiting: Vec<usize>,
    last_shown: Option<Instant>,
}

impl Scheduler {
    /// Every part has to be computed again.
    pub(crate) fn forget(&mut self) {
        lock(&self.ready).clear();
    }

    pub(crate) fn run(&self, db: &Database, threads: &Jobserver, viewer: Option<Viewer<'_>>) {
        let Some(parts) = cut(db) else { return };
        // A thread that was waiting for it could not be interrupted cleanly.
        identity(db);
        let ids = Vec::from_iter(parts.parts.iter().map(AsId::as_id));
        let current = FxHashSet::from_iter(&ids);
        lock(&self.ready).retain(|id| current.contains(id));
        let ready = || {
            let ready = lock(&self.ready);
            (0..ids.len()).partition::<Vec<_>, _>(|&position| ready.contains(&ids[position]))
        };
        let (_, waiting) = ready();
        let turns = Vec::from_iter(0..waiting.len());
        let queue = Mutex::new(Queue { waiting, last_shown: None });
        // A part is bound to the handle that gave it, so each thread looks its own up.
        let handle = Mutex::new(db.clone());
        threads.map(&turns, |&turn| {
            let db = &lock(&handle).clone();
            let Some(parts) = cut(db) else { return };
            let Some(position) = lock(&queue).take(db, parts, viewer) else { return };
            let part = parts.parts[position];
            optimised(db, part);
            code(db, part);
            lock(&self.ready).insert(ids[position]);

            // Holding the queue keeps what is shown in order.
            let mut queue = lock(&queue);
            let (ready, unready) = ready();
            let is_due = queue.last_shown.map_or(turn == 0, |it| it.elapsed() > BETWEEN_SHOWINGS);
            if let Some(viewer) = viewer
                && is_due
                && !unready.is_empty()
            {
                (viewer.show)(db, &ready);
                queue.last_shown = Some(Instant::now());
            }
        });
    }
}

impl Queue {
    /// A viewer gets the nearest part, and the smallest of those. Otherwise the largest go first, so
    /// that no thread is left alone with one at the end.
    fn take(&mut self, db: &dyn Db, cut: &Cut<'_>, viewer: Option<Viewer<'_>>) -> Option<usize> {
        let size = |index: usize| cut.parts[self.waiting[index]].text(db).len();
        let indices = 0..self.waiting.len();
        let next = match viewer {
            None => indices.min_by_key(|&index| Reverse(size(index))),
            Some(viewer) => {
                let line = viewer.cursor.load(Ordering::Relaxed);
                let distance = |index: usize| cut.origins[self.waiting[index]].distance_from(line);
                indices.min_by_key(|&index| (distance(index).unwrap_or(u32::MAX), size(index)))
            }
        };
        Some(self.waiting.swap_remove(next?))
    }
}

/// An interruption unwinds, and leaves what is behind these locks whole.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! Asks questions on several threads.
//!
//! Threads start here, outside any query, and end here: an idle pool would spin, and hold memory
//! for each of its threads.

use std::{
    num::NonZeroUsize,
    panic::resume_unwind,
    sync::{
        LazyLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use crate::{
    database::{Database, Db},
    timings::QUERIES,
};

/// A thread costs about a millisecond, mostly for its heap, and is started for no less work than this.
const MICROS_PER_THREAD: usize = 8_000;

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));

/// Asks about each task, in order, on as many of `jobs` threads as the work repays. `micros` guesses
/// a task's time. The answers stay in the database.
pub(super) fn for_each<T: Sync>(
    db: &Database,
    jobs: Option<NonZeroUsize>,
    tasks: &[T],
    micros: impl Fn(&T) -> usize,
    ask: impl Fn(&dyn Db, &T) + Sync,
) {
    let next = AtomicUsize::new(0);
    let work = |db: &dyn Db| {
        while let Some(task) = tasks.get(next.fetch_add(1, Ordering::Relaxed)) {
            ask(db, task);
        }
        db.stopwatch().lap(QUERIES);
    };
    let helpers = helpers_repaid(tasks.iter().map(micros));
    let helpers = helpers.min(jobs.map_or(usize::MAX, |jobs| jobs.get() - 1));
    if helpers == 0 {
        return work(db);
    }
    thread::scope(|scope| {
        let start = |_| {
            let db = db.clone();
            let help = move || {
                db.services.stopwatch.restart();
                work(&db);
            };
            thread::Builder::new().spawn_scoped(scope, help).ok()
        };
        let threads: Vec<_> = (0..helpers.min(*CORES - 1)).map_while(start).collect();
        work(db);
        for thread in threads {
            // Cancellation unwinds, and must arrive as what it is.
            thread.join().unwrap_or_else(|payload| resume_unwind(payload));
        }
    });
    db.services.stopwatch.restart();
}

/// How many more threads some tasks repay. The longest cannot be shared.
fn helpers_repaid(micros: impl ExactSizeIterator<Item = usize>) -> usize {
    let others = micros.len().saturating_sub(1);
    let mut total = 0;
    let mut longest = 0;
    for task in micros {
        total += task;
        longest = longest.max(task);
    }
    others.min((total - longest) / MICROS_PER_THREAD)
}

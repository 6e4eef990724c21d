//! The side of the database that answers.

use std::{
    fmt,
    num::NonZeroUsize,
    panic::{AssertUnwindSafe, resume_unwind},
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    thread,
};

use crate::{
    BuildError, Diagnostic, DumpError, Emit, FunctionReport, Progress, Report, Severity, Stage,
    Text, Timing,
    database::{Database, Db, Item},
    diagnostic, output,
    queries::{report, spirv::is_spirv},
    source::Source,
    timings::QUERIES,
};

/// A thread costs about a millisecond, mostly for its heap, and is started for no less work than this.
const MICROS_PER_THREAD: usize = 8_000;

/// A view of one file of a [`Host`](crate::Host). It can be cloned and sent to other threads.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) source: Arc<Source>,
    pub(crate) is_analysed: Arc<AtomicBool>,
    /// Dropped last, so that a host that waits for it finds `source` unshared.
    pub(crate) db: Database,
}

/// The module changed before the answer was ready. Drop the snapshot and take a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the module changed before the answer was ready")
    }
}

impl std::error::Error for Cancelled {}

impl Snapshot {
    /// The module's text.
    pub fn text(&self) -> &Text {
        &self.source.text
    }

    /// A handle on how far the analysis of this file has come, now and after later changes.
    pub fn progress(&self) -> Progress {
        self.db.progress().clone()
    }

    /// Errors and warnings, in the order of the text.
    pub fn diagnostics(&self) -> Result<Vec<Diagnostic>, Cancelled> {
        self.answer(|| diagnostic::collect(&self.db, &self.source, &self.db.ledger()))
    }

    /// The resource usage of every function. One with errors is listed without figures.
    pub fn report(&self) -> Result<Report, Cancelled> {
        self.answer(|| report::report(&self.db, self.db.ledger().reports.clone()))
    }

    /// One function's part of the report, by its name without `@`.
    pub fn function(&self, name: &str) -> Result<Option<FunctionReport>, Cancelled> {
        self.answer(|| {
            let ledger = self.db.ledger();
            Some(ledger.reports.get(ledger.position(self.db.symbol(name))?).clone())
        })
    }

    /// The compiled module.
    pub fn build(&self, emit: Emit) -> Result<Vec<u8>, BuildError> {
        if self.diagnostics()?.iter().any(|each| each.severity == Severity::Error) {
            return Err(BuildError::HasErrors);
        }
        self.answer(|| {
            crate::spirv::write(&self.db, emit)
                .or_else(|| crate::import::write(&self.db, &self.source, emit))
                .unwrap_or_else(|| output::write(&self.db, &self.db.ledger(), emit))
        })?
    }

    /// Where the time spent on this file has gone, in the order in which the stages were first
    /// reached. Empty unless [`Options::records_timings`](crate::Options::records_timings) is set.
    pub fn timings(&self) -> Vec<Timing> {
        self.db.stopwatch.totals()
    }

    /// One function as text, at a stage of the native back end.
    pub fn dump(&self, function: &str, stage: Stage) -> Result<String, DumpError> {
        self.answer(|| crate::dump::dump(&self.db, function, stage))?
    }

    pub(crate) fn answer<T>(&self, question: impl FnOnce() -> T) -> Result<T, Cancelled> {
        salsa::Cancelled::catch(AssertUnwindSafe(|| {
            salsa::Database::unwind_if_revision_cancelled(&self.db);
            self.db.stopwatch.restart();
            if !self.is_analysed.load(Ordering::Acquire) {
                self.analyse();
            }
            self.db.stopwatch.time(QUERIES, question)
        }))
        .map_err(|_| Cancelled)
    }

    fn analyse(&self) {
        let mut ledger = self.db.ledger();
        if !self.is_analysed.load(Ordering::Acquire) {
            ledger.update(self);
            self.is_analysed.store(true, Ordering::Release);
        }
    }

    /// Asks about each task, on as many threads as the work repays. `micros` guesses a task's time.
    /// Threads are started here, outside any query, and end here: an idle pool would spin, and hold
    /// memory for each of its threads.
    /// The answers come in no particular order.
    pub(crate) fn in_parallel<T: Sync, A: Send>(
        &self,
        tasks: &[T],
        micros: impl Fn(&T) -> usize,
        ask: impl Fn(&Database, &T) -> A + Sync,
    ) -> Vec<A> {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
        let next = AtomicUsize::new(0);
        let work = |db: &Database| {
            let taken = std::iter::from_fn(|| tasks.get(next.fetch_add(1, Ordering::Relaxed)));
            let answers: Vec<_> = taken.map(|task| ask(db, task)).collect();
            db.stopwatch.lap(QUERIES);
            answers
        };
        // The longest task cannot be shared.
        let (total, longest) =
            tasks.iter().map(micros).fold((0, 0), |(sum, most), it| (sum + it, it.max(most)));
        let wanted = ((total - longest) / MICROS_PER_THREAD).min(tasks.len().saturating_sub(1));
        let helpers = wanted.min(self.db.jobs.map_or(usize::MAX, |jobs| jobs.get() - 1));
        if helpers == 0 {
            return work(&self.db);
        }
        let answers = thread::scope(|scope| {
            let start = |_| {
                let db = self.db.clone();
                let help = move || {
                    db.stopwatch.restart();
                    work(&db)
                };
                thread::Builder::new().spawn_scoped(scope, help).ok()
            };
            let threads: Vec<_> = (0..helpers.min(*CORES - 1)).map_while(start).collect();
            let mut answers = work(&self.db);
            for thread in threads {
                // Cancellation unwinds, and must arrive as what it is.
                answers.extend(thread.join().unwrap_or_else(|payload| resume_unwind(payload)));
            }
            answers
        });
        self.db.stopwatch.restart();
        answers
    }
}

/// About how long it takes to compile a function, in microseconds.
pub(crate) fn micros_to_compile(db: &Database, function: Item) -> usize {
    let bytes_per_micro = if is_spirv(db) { 100 } else { 24 };
    let imported = function.imported(db).as_ref().map_or(0, |it| it.code.bytes.len());
    10 + (function.text(db).len() + imported) / bytes_per_micro
}

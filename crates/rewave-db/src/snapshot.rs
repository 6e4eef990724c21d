//! The side of the database that answers.

use std::{
    cmp::Reverse,
    fmt,
    num::NonZeroUsize,
    panic::AssertUnwindSafe,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
};

use crate::{
    BuildError, Diagnostic, Emit, Report, Severity,
    database::Database,
    diagnostic, output,
    queries::{self, calls, code, symbols},
    source::Source,
};

/// A view of a [`Host`](crate::Host)'s module. It can be cloned and sent to other threads.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) source: Arc<Source>,
    pub(crate) is_analysed: Arc<AtomicBool>,
    pub(crate) jobs: Option<NonZeroUsize>,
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
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Errors and warnings, in the order of the text.
    pub fn diagnostics(&self) -> Result<Vec<Diagnostic>, Cancelled> {
        self.answer(|| diagnostic::collect(&self.db, &self.source))
    }

    /// The resource usage of every function. One with errors is listed without figures.
    pub fn report(&self) -> Result<Report, Cancelled> {
        self.answer(|| queries::report::report(&self.db).clone())
    }

    /// The compiled module.
    pub fn build(&self, emit: Emit) -> Result<Vec<u8>, BuildError> {
        if self.diagnostics()?.iter().any(|each| each.severity == Severity::Error) {
            return Err(BuildError::HasErrors);
        }
        self.answer(|| output::write(&self.db, emit))?
    }

    fn answer<T>(&self, question: impl FnOnce() -> T) -> Result<T, Cancelled> {
        salsa::Cancelled::catch(AssertUnwindSafe(|| {
            salsa::Database::unwind_if_revision_cancelled(&self.db);
            if !self.is_analysed.load(Ordering::Acquire) {
                self.compile_functions();
                calls::join_callees_first(&self.db);
                self.is_analysed.store(true, Ordering::Release);
            }
            question()
        }))
        .map_err(|_| Cancelled)
    }

    /// Runs the per-function queries on all cores. Threads are started here, outside any query.
    fn compile_functions(&self) {
        let mut functions = symbols::functions(&self.db).to_vec();
        // The largest go first, so that no thread is left alone with one at the end.
        functions.sort_by_cached_key(|function| Reverse(function.text(&self.db).len()));
        let next = AtomicUsize::new(0);
        let work = |db: &Database| {
            while let Some(&function) = functions.get(next.fetch_add(1, Ordering::Relaxed)) {
                code::local_usage(db, function);
                calls::callees(db, function);
                calls::addresses_taken(db, function);
            }
        };
        let jobs = self.jobs.map_or_else(rayon::current_num_threads, NonZeroUsize::get);
        if jobs.min(functions.len()) <= 1 {
            return work(&self.db);
        }
        rayon::in_place_scope(|scope| {
            for _ in 1..jobs.min(rayon::current_num_threads()) {
                let db = self.db.clone();
                scope.spawn(move |_| work(&db));
            }
            work(&self.db);
        });
    }
}

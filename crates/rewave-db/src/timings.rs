//! Where the time goes.

use std::{
    cell::Cell,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

/// Whatever no other stage claims: salsa, the call graph, descriptors and reports.
pub(crate) const QUERIES: &str = "queries";

/// The time that one stage of the work has taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// A name to show. Which stages there are differs between releases.
    pub stage: &'static str,
    /// Summed over the threads.
    pub duration: Duration,
}

/// Splits one thread's time into laps. Its clones are for other threads, and add to the same totals.
#[derive(Clone, Default)]
pub(crate) struct Stopwatch {
    /// `None` unless timings are wanted.
    totals: Option<Arc<Mutex<Vec<Timing>>>>,
    since: Cell<Option<Instant>>,
}

impl Stopwatch {
    pub(crate) fn set_running(&mut self, is_running: bool) {
        self.totals = is_running.then(|| self.totals.take().unwrap_or_default());
    }

    /// Leaves out the time since the last lap.
    pub(crate) fn restart(&self) {
        self.since.set(self.totals.as_ref().map(|_| Instant::now()));
    }

    /// Gives the time since the last lap to a stage.
    pub(crate) fn lap(&self, stage: &'static str) {
        let (Some(totals), Some(since)) = (&self.totals, self.since.get()) else { return };
        let now = Instant::now();
        self.since.set(Some(now));
        let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
        match totals.iter_mut().find(|timing| timing.stage == stage) {
            Some(timing) => timing.duration += now - since,
            None => totals.push(Timing { stage, duration: now - since }),
        }
    }

    /// Times a piece of work within the queries.
    pub(crate) fn time<T>(&self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        self.lap(QUERIES);
        let result = work();
        self.lap(stage);
        result
    }

    pub(crate) fn totals(&self) -> Vec<Timing> {
        let totals = self.totals.as_ref();
        totals.map_or(Vec::new(), |it| it.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }
}

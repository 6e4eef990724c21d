//! Does work without the GIL.
//!
//! Each piece of work has a thread of its own, which ends with it. So its stack does not depend on
//! the caller's, a panic ends only that thread, and a forked child misses no thread.

use std::{
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use pyo3::prelude::*;

use crate::errors;

/// That of a program's main thread on Linux.
const STACK_BYTES: usize = 8 << 20;
const SIGNAL_POLL: Duration = Duration::from_millis(50);

pub(crate) fn run<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> PyResult<T> + Send,
) -> PyResult<T> {
    run_until_signal(py, &AtomicBool::new(false), work)
}

/// If a signal's handler raises an exception, as that of Ctrl-C does, this sets `interrupt`, waits
/// for the work to end, and gives the exception.
pub(crate) fn run_until_signal<T: Send>(
    py: Python<'_>,
    interrupt: &AtomicBool,
    work: impl FnOnce() -> PyResult<T> + Send,
) -> PyResult<T> {
    py.detach(|| {
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            let worker = builder.spawn_scoped(scope, move || {
                let _dropped_at_the_end = running;
                work()
            });
            let worker = worker.map_err(errors::message)?;
            let mut signal = Ok(());
            while signal.is_ok()
                && ended.recv_timeout(SIGNAL_POLL) == Err(RecvTimeoutError::Timeout)
            {
                signal = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
            }
            interrupt.store(signal.is_err(), Ordering::Relaxed);
            let result = worker.join();
            signal?;
            result.map_err(errors::of_panic)?
        })
    })
}

/// A panic has been reported already, and leaves the value fit for use.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

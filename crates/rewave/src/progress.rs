//! A bar on the terminal for work that takes a while.

use std::{
    io::{self, IsTerminal},
    sync::{
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};
use rewave_db::Progress;

/// Work that is done sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(300);

pub(crate) fn show<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    let steps = || [progress.done(), progress.total()].map(|it| it as u64);
    show_bar("compiling [{bar:30}] {pos}/{len}", steps, work)
}

/// How many bytes of all the inputs have been read.
pub(crate) struct Meter {
    done: AtomicU64,
    total: u64,
}

impl Meter {
    pub(crate) fn new(total: u64) -> Meter {
        Meter { done: AtomicU64::new(0), total }
    }

    pub(crate) fn show<T>(&self, work: impl FnOnce() -> T) -> T {
        let bytes = || [self.done.load(Relaxed), self.total];
        show_bar("reading [{bar:30}] {bytes}/{total_bytes}", bytes, work)
    }

    pub(crate) fn share(&self, size: u64) -> Share<'_> {
        Share { meter: self, size, reached: AtomicU64::new(0) }
    }
}

/// One file's part of a [`Meter`]. It is all done once this is dropped.
pub(crate) struct Share<'a> {
    meter: &'a Meter,
    size: u64,
    reached: AtomicU64,
}

impl Share<'_> {
    pub(crate) fn reach(&self, position: u64) {
        let before = self.reached.fetch_max(position, Relaxed);
        self.meter.done.fetch_add(position.saturating_sub(before), Relaxed);
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        self.reach(self.size);
    }
}

/// `steps` gives how many are done, and how many there are.
fn show_bar<T>(template: &str, steps: impl Fn() -> [u64; 2] + Send, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let style = ProgressStyle::with_template(template);
            let style = style.expect("the template is valid").progress_chars("=> ");
            let (mut bar, mut wait) = (None, PATIENCE);
            while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let bar =
                    bar.get_or_insert_with(|| ProgressBar::no_length().with_style(style.clone()));
                let [done, total] = steps();
                bar.set_length(total);
                bar.set_position(done);
                wait = PATIENCE / 4;
            }
            bar.inspect(ProgressBar::finish_and_clear);
        });
        work()
    })
}

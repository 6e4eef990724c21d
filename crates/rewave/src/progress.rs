//! A bar on the terminal for work that takes a while.

use std::{
    io::{self, IsTerminal},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};
use rewave_db::Progress;

/// Work that is done sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(300);

pub(crate) fn show<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let style = ProgressStyle::with_template("compiling [{bar:30}] {pos}/{len}");
            let style = style.expect("the template is valid").progress_chars("=> ");
            let (mut bar, mut wait) = (None, PATIENCE);
            while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let bar =
                    bar.get_or_insert_with(|| ProgressBar::no_length().with_style(style.clone()));
                bar.set_length(progress.total() as u64);
                bar.set_position(progress.done() as u64);
                wait = PATIENCE / 4;
            }
            bar.inspect(ProgressBar::finish_and_clear);
        });
        work()
    })
}

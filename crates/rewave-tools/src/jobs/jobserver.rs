//! Runs tasks on as many cores as Make's jobserver allows, or on all if there is none.

use std::{
    env,
    fs::File,
    io::{Read, Write},
    num::NonZeroUsize,
    panic::resume_unwind,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::Duration,
};

/// How often a thread that has no token tries for one.
const POLL: Duration = Duration::from_millis(10);

pub enum Jobserver {
    /// There is none, so there may be this many threads.
    None(NonZeroUsize),
    /// The pipe that holds a token for each job that may start. Reading it never blocks.
    Pipe(File),
    /// Make has one, but gives its pipe only to commands that it takes for another Make.
    Withheld,
}

/// Goes back when it is dropped.
struct Token<'a>(Option<(&'a File, u8)>);

impl Drop for Token<'_> {
    fn drop(&mut self) {
        if let Some((mut pipe, byte)) = self.0 {
            _ = pipe.write_all(&[byte]);
        }
    }
}

impl Jobserver {
    /// Call it before opening any file, which could get the number of a pipe that was withheld.
    pub fn of_make() -> Jobserver {
        Self::from_flags(&env::var("MAKEFLAGS").unwrap_or_default())
    }

    /// For all cores by default.
    pub fn with_threads(most: Option<NonZeroUsize>) -> Jobserver {
        Jobserver::None(most.unwrap_or(NonZeroUsize::MAX))
    }

    fn from_flags(flags: &str) -> Jobserver {
        let mut words = flags.split(' ').rev();
        let Some(auth) = words.find_map(|word| word.strip_prefix("--jobserver-auth=")) else {
            return Jobserver::with_threads(None);
        };
        let path = match auth.strip_prefix("fifo:") {
            Some(path) => path.to_owned(),
            None => format!("/proc/self/fd/{}", auth.split(',').next().unwrap_or_default()),
        };
        open_pipe(&path).map_or(Jobserver::Withheld, Jobserver::Pipe)
    }

    fn try_acquire(&self) -> Option<Token<'_>> {
        match self {
            Jobserver::None(_) => Some(Token(None)),
            Jobserver::Withheld => None,
            Jobserver::Pipe(pipe) => {
                let mut byte = [0];
                (&*pipe).read_exact(&mut byte).ok()?;
                Some(Token(Some((pipe, byte[0]))))
            }
        }
    }

    /// The result of each task, in order. This thread needs no token, since Make has counted it.
    pub fn map<T: Sync, R: Send>(&self, tasks: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let take = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            Some((index, work(tasks.get(index)?)))
        };
        let help = || {
            let mut results = Vec::new();
            while next.load(Ordering::Relaxed) < tasks.len() {
                match self.try_acquire() {
                    Some(_token) => results.extend(take()),
                    None => thread::sleep(POLL),
                }
            }
            results
        };
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = if let Jobserver::None(most) = self { cores.min(most.get()) } else { cores };
        let mut results = thread::scope(|scope| {
            let start = |_| thread::Builder::new().spawn_scoped(scope, help).ok();
            let helpers = Vec::from_iter((1..threads.min(tasks.len())).map_while(start));
            let mut results = Vec::from_iter(std::iter::from_fn(take));
            for helper in helpers {
                results.extend(helper.join().unwrap_or_else(|payload| resume_unwind(payload)));
            }
            results
        });
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// Opening it anew keeps the flag that it does not block from Make's own end of it.
#[cfg(unix)]
fn open_pipe(path: &str) -> Option<File> {
    use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
    if !std::fs::metadata(path).ok()?.file_type().is_fifo() {
        return None;
    }
    let flags = rustix::fs::OFlags::NONBLOCK.bits() as i32;
    File::options().read(true).write(true).custom_flags(flags).open(path).ok()
}

#[cfg(not(unix))]
fn open_pipe(_: &str) -> Option<File> {
    None
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn tokens_are_taken_while_there_are_any_and_given_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("jobs");
        assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
        let server =
            Jobserver::from_flags(&format!("-j2 --jobserver-auth=fifo:{}", path.display()));
        File::options().write(true).open(&path).unwrap().write_all(b"+").unwrap();
        let token = server.try_acquire().unwrap();
        assert!(server.try_acquire().is_none());
        assert_eq!(server.map(&[1, 2, 3], |n| n * 2), [2, 4, 6]);
        drop(token);
        assert_eq!(server.map(&[1, 2, 3], |n| n * 2), [2, 4, 6]);
        assert!(server.try_acquire().is_some());
    }

    #[test]
    fn a_pipe_that_make_withheld_allows_no_more_jobs() {
        assert!(Jobserver::from_flags(" -j8 --jobserver-auth=998,999").try_acquire().is_none());
        assert!(Jobserver::from_flags("s").try_acquire().is_some());
    }
}

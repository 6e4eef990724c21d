//! Temporary files and running programs that end with rewave, even when a signal ends it.

use std::{
    fs, io,
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, ExitStatus},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

struct Leftovers {
    paths: Vec<PathBuf>,
    children: Vec<Weak<Mutex<Child>>>,
}

/// After a signal it stays locked, so that nothing more is made.
static LEFTOVERS: Mutex<Leftovers> =
    Mutex::new(Leftovers { paths: Vec::new(), children: Vec::new() });

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file or folder that is removed when this is dropped, unless it has been renamed by then.
pub struct Temporary(PathBuf);

impl Temporary {
    /// A folder that only this user can enter.
    pub fn folder() -> io::Result<Temporary> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut leftovers = lock(&LEFTOVERS);
        let path = builder.prefix("rewave").tempdir()?.keep();
        leftovers.paths.push(path.clone());
        Ok(Temporary(path))
    }

    /// A hidden file in `folder`, opened with `options`.
    pub fn file(folder: &Path, options: &fs::OpenOptions) -> io::Result<(fs::File, Temporary)> {
        let create = |path: &Path| options.clone().create_new(true).open(path);
        let mut leftovers = lock(&LEFTOVERS);
        let (file, path) =
            tempfile::Builder::new().prefix(".rewave").make_in(folder, create)?.keep()?;
        leftovers.paths.push(path.clone());
        Ok((file, Temporary(path)))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut leftovers = lock(&LEFTOVERS);
        leftovers.paths.retain(|path| *path != self.0);
        _ = remove(&self.0);
    }
}

fn remove(path: &Path) -> io::Result<()> {
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}

/// A program that is ended when this is dropped.
pub(crate) struct Running(Arc<Mutex<Child>>);

impl Running {
    pub(crate) fn start(command: &mut Command) -> io::Result<Running> {
        let mut leftovers = lock(&LEFTOVERS);
        let child = Arc::new(Mutex::new(command.spawn()?));
        leftovers.children.retain(|child| child.strong_count() > 0);
        leftovers.children.push(Arc::downgrade(&child));
        Ok(Running(child))
    }

    pub(crate) fn take_stdout(&self) -> Option<ChildStdout> {
        lock(&self.0).stdout.take()
    }

    pub(crate) fn try_wait(&self) -> io::Result<Option<ExitStatus>> {
        let status = lock(&self.0).try_wait();
        // After a signal this thread stops here, and does not report the program's end as a failure.
        drop(lock(&LEFTOVERS));
        status
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        end(&self.0);
    }
}

fn end(child: &Mutex<Child>) {
    let mut child = lock(child);
    // It may have ended already.
    _ = child.kill();
    _ = child.wait();
}

/// From now on, a signal that asks the process to end first clears all of these away.
#[cfg(unix)]
pub fn on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let ignored = ignored_signals().unwrap_or(0);
    let heeded = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|it| ignored & (1 << (it - 1)) == 0);
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    std::thread::Builder::new().spawn(move || {
        let signal = signals.forever().next()?;
        let leftovers = lock(&LEFTOVERS);
        leftovers.children.iter().filter_map(Weak::upgrade).for_each(|child| end(&child));
        for path in &leftovers.paths {
            // Another thread may have been adding a file to the folder.
            _ = remove(path).or_else(|_| remove(path));
        }
        signal_hook::low_level::emulate_default_handler(signal).ok()
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub fn on_signals() -> io::Result<()> {
    Ok(())
}

/// A bit for each signal that the parent, such as `nohup`, has told this process to ignore.
#[cfg(unix)]
fn ignored_signals() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}

//! Counts the commands that went to the compiler as they were.
//!
//! Each reason has a file, and each command appends a byte to it. So no process needs a lock.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::reason::Reason;

fn folder(cache: &Path) -> PathBuf {
    cache.join("passed-on")
}

pub fn count(cache: &Path, reason: &Reason) -> io::Result<()> {
    fs::create_dir_all(folder(cache))?;
    let path = folder(cache).join(reason.to_string());
    fs::OpenOptions::new().append(true).create(true).open(path)?.write_all(b".")
}

/// Each reason with its count, the commonest first.
pub fn read(cache: &Path) -> Vec<(String, u64)> {
    let files = fs::read_dir(folder(cache)).into_iter().flatten().flatten();
    let counted = |file: fs::DirEntry| {
        Some((file.file_name().into_string().ok()?, file.metadata().ok()?.len()))
    };
    let mut counts = Vec::from_iter(files.filter_map(counted));
    counts.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    counts
}

pub fn clear(cache: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder(cache)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

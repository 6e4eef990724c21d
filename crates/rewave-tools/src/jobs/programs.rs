//! Tells one compiler from another, by the contents of its programs and their libraries.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    process::Command,
};

use rewave_cache::{Cache, Digest, digest, memoize};

use crate::{
    footprint::{Footprint, Stamp},
    process,
    tool::find_program,
};

/// It is the same on any machine. `None` for a script, which may run anything at all. Adds the files
/// that make up the program to `footprint`.
pub fn identity(program: &Path, cache: &Cache, footprint: &mut Footprint) -> Option<Digest> {
    let path = find_program(program)?;
    if starts_with(&path, b"#!").ok()? {
        return None;
    }
    let mut digests = Vec::new();
    for file in libraries(&path)?.into_iter().chain([path]) {
        footprint.note(&file);
        digests.push(contents(&file, cache)?);
    }
    Some(digest(digests))
}

fn starts_with(path: &Path, magic: &[u8; 2]) -> io::Result<bool> {
    let mut start = [0; 2];
    io::Read::read_exact(&mut File::open(path)?, &mut start)?;
    Ok(start == *magic)
}

/// Most of a distribution's clang is in LLVM's shared libraries. The loader lists them as it does for
/// `ldd`, and a static program prints its version instead.
fn libraries(program: &Path) -> Option<Vec<PathBuf>> {
    let mut command = Command::new(program);
    command.arg("--version").env("LD_TRACE_LOADED_OBJECTS", "1");
    let listed = process::run(&mut command, b"").ok()?.stdout;
    let library = |line: &str| {
        let (name, found) = line.split_once(" => ")?;
        let is_llvms = ["LLVM", "clang", "lld"].iter().any(|part| name.contains(part));
        let (path, _address) = found.rsplit_once(" (")?;
        is_llvms.then(|| PathBuf::from(path))
    };
    Some(String::from_utf8_lossy(&listed).lines().filter_map(library).collect())
}

/// These files are large, so each is read once for as long as it stays the same file.
fn contents(path: &Path, cache: &Cache) -> Option<Digest> {
    let read = || {
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(File::open(path).ok()?).ok()?;
        Some(Digest::from(hasher.finalize()))
    };
    let before = Stamp::at(path).ok()?;
    let is_settled =
        |digest: &Option<Digest>| digest.is_some() && Stamp::at(path).ok() == Some(before);
    memoize(&cache.local(), (path, before), is_settled, read)
}

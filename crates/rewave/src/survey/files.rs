//! The files that the command line names, and those in its folders that hold GPU code.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    io::{self, Read},
    path::Path,
};

use anyhow::{Context, Error, Result, anyhow};
use camino::{Utf8Path, Utf8PathBuf};
use rewave_object::read::HEADER_BYTES;

use crate::input::ending;

/// Files that differ only in these endings are one configuration, read from the first that is there.
/// Machine code is what runs, and assembly tells more of it than a binary.
const ENDINGS: [&str; 5] = ["amdgcn", "hsaco", "co", "llir", "ll"];
/// Assembly for a GPU names its target within this many.
const TELLING_BYTES: usize = 1 << 16;

pub(super) struct File {
    pub(super) path: Utf8PathBuf,
    /// From the folder that the command line names, or else its name alone.
    pub(super) tail: Utf8PathBuf,
    pub(super) size: u64,
    pub(super) origin: Origin,
    /// The code objects of its configuration, in case it cannot be read.
    pub(super) stand_ins: Vec<File>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// It is on the command line, and so must hold what is asked for.
    Named,
    /// It is in a folder, and its ending says that it is for a GPU.
    Ending,
    /// It is in a folder, and may be for the host alone.
    Content,
}

impl File {
    fn new(path: Utf8PathBuf, folder: &Utf8Path, origin: Origin) -> File {
        let tail = path.strip_prefix(folder).unwrap_or(&path).into();
        let size = path.metadata().map_or(0, |it| it.len());
        File { path, tail, size, origin, stand_ins: Vec::new() }
    }
}

/// Each file once, whatever links lead to it, and what went wrong in the search.
pub(super) fn find<'a>(paths: impl Iterator<Item = &'a Utf8PathBuf>) -> (Vec<File>, Vec<Error>) {
    let mut files = Vec::new();
    let mut errors = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(in_folder(path, &mut errors));
        } else {
            files.push(File::new(path.clone(), path.parent().unwrap_or(path), Origin::Named));
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| {
        seen.insert(file.path.canonicalize().unwrap_or_else(|_| file.path.clone().into()))
    });
    (files, errors)
}

/// Sorted by path.
fn in_folder(folder: &Utf8Path, errors: &mut Vec<Error>) -> Vec<File> {
    let errors_before = errors.len();
    let mut files = Vec::new();
    let mut configurations = BTreeMap::<_, BTreeMap<_, _>>::new();
    let mut add = |entry: walkdir::Result<walkdir::DirEntry>| -> Result<()> {
        let path = entry?.into_path();
        let unreadable = || format!("cannot read {}", path.display());
        let rank = ENDINGS.iter().position(|it| has_ending(&path, it));
        if !path.is_file() || rank.is_none() && !may_hold_code(&path).with_context(unreadable)? {
            return Ok(());
        }
        let path =
            Utf8Path::from_path(&path).context("its name is not UTF-8").with_context(unreadable)?;
        match rank {
            Some(rank) => {
                let configuration = configurations.entry(path.with_extension("")).or_default();
                configuration.insert(
                    (rank, path.to_owned()),
                    File::new(path.into(), folder, Origin::Ending),
                );
            }
            None => files.push(File::new(path.into(), folder, Origin::Content)),
        }
        Ok(())
    };
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    errors.extend(entries.filter_map(|entry| add(entry).err()));
    for configuration in configurations.into_values() {
        let mut ranked = configuration.into_values();
        let best = ranked.next();
        let stand_ins = ranked.filter(|it| matches!(&*ending(&it.path), "hsaco" | "co")).collect();
        files.extend(best.map(|best| File { stand_ins, ..best }));
    }
    if files.is_empty() && errors.len() == errors_before {
        let endings = ENDINGS.join(", .");
        errors.push(anyhow!("{folder} holds no binary, and no file that ends in .{endings}"));
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending))
}

fn may_hold_code(path: &Path) -> io::Result<bool> {
    let is_assembly = has_ending(path, "s");
    let mut start = Vec::new();
    let telling = if is_assembly { TELLING_BYTES } else { HEADER_BYTES };
    fs::File::open(path)?.take(telling as u64).read_to_end(&mut start)?;
    if !is_assembly {
        return Ok(has_ending(path, "hipfb") || rewave_db::is_binary(&start));
    }
    // This passes over the zeros of UTF-16.
    start.retain(|&byte| byte != 0);
    Ok(String::from_utf8_lossy(&start).contains(".amdgcn_target"))
}

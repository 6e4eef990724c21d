//! The files that the command line names, and those in its folders that hold GPU code.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    io::Read,
};

use anyhow::{Context, Error, Result, anyhow};
use camino::{Utf8Path, Utf8PathBuf};

use crate::input::{ending, names_target};

/// Files that differ only in these endings are one configuration, read from the first that is there.
/// Machine code is what runs, and assembly tells more of it than a binary.
const ENDINGS: [&str; 5] = ["amdgcn", "hsaco", "co", "llir", "ll"];
/// Enough to tell a binary, or assembly for a GPU.
const TELLING_BYTES: u64 = 1 << 13;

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
        let path = Utf8PathBuf::try_from(entry?.into_path())?;
        if !path.is_file() {
            return Ok(());
        }
        if let Some(rank) = ENDINGS.iter().position(|&it| it == ending(&path)) {
            let configuration = configurations.entry(path.with_extension("")).or_default();
            configuration.insert((rank, path.clone()), File::new(path, folder, Origin::Ending));
        } else if may_hold_code(&path).with_context(|| format!("cannot read {path}"))? {
            files.push(File::new(path, folder, Origin::Content));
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

fn may_hold_code(path: &Utf8Path) -> Result<bool> {
    let mut start = Vec::new();
    fs::File::open(path)?.take(TELLING_BYTES).read_to_end(&mut start)?;
    Ok(match &*ending(path) {
        "s" => names_target(&start),
        "hipfb" => true,
        _ => rewave_db::is_binary(&start),
    })
}

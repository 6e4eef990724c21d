//! The files that the command line names, and those in its folders that hold GPU code.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Error, Result, anyhow};
use camino::{Utf8Path, Utf8PathBuf};
use rewave_object::read::HEADER_BYTES;
use rewave_report::print::names::printable;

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
    /// The code object of its configuration, in case it cannot be read.
    pub(super) stand_in: Option<Box<File>>,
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
        File { path, tail, size, origin, stand_in: None }
    }
}

/// What a search comes to.
#[derive(Default)]
pub(super) struct Listed {
    pub(super) files: Vec<File>,
    pub(super) errors: Vec<Error>,
    pub(super) warnings: Vec<String>,
}

/// Lists each file once, whatever links lead to it.
pub(super) fn find<'a>(paths: impl Iterator<Item = &'a Utf8PathBuf>) -> Listed {
    let mut listed = Listed::default();
    let mut folders = Vec::new();
    let mut links = Vec::new();
    for path in paths {
        if path.is_dir() {
            listed.files.extend(in_folder(path, &mut listed.errors, &mut links));
            folders.push(real(path));
        } else {
            listed.files.push(File::new(
                path.clone(),
                path.parent().unwrap_or(path),
                Origin::Named,
            ));
        }
    }
    links.retain(|link| !folders.iter().any(|folder| real(link).starts_with(folder)));
    let warning = |link: &PathBuf| {
        format!("{} is a link to a folder, which is searched only if you name it", link.display())
    };
    listed.warnings = links.iter().map(warning).collect();

    // A file that is named must hold what is asked for, even if a folder has it too.
    let named = listed.files.iter().filter(|file| file.origin == Origin::Named);
    let named: HashSet<_> = named.map(|file| real(&file.path)).collect();
    let mut seen = HashSet::new();
    listed.files.retain(|file| {
        let path = real(&file.path);
        (file.origin == Origin::Named || !named.contains(&path)) && seen.insert(path)
    });
    listed
}

fn real(path: &impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// Sorted by path. The links to folders, which are not followed, are added to `links`.
fn in_folder(folder: &Utf8Path, errors: &mut Vec<Error>, links: &mut Vec<PathBuf>) -> Vec<File> {
    let errors_before = errors.len();
    let mut files = Vec::new();
    let mut configurations = BTreeMap::<_, BTreeMap<_, _>>::new();
    let mut add = |entry: walkdir::Result<walkdir::DirEntry>| -> Result<()> {
        let entry = entry?;
        let path = entry.path();
        if entry.path_is_symlink() && path.is_dir() {
            links.push(path.into());
        }
        let unreadable = || format!("cannot read {}", printable(&path.to_string_lossy()));
        let rank = ENDINGS.iter().position(|it| has_ending(path, it));
        let is_wanted = match rank {
            // A link that leads nowhere is an error here, since its name promises code.
            Some(_) => path.metadata().with_context(unreadable)?.is_file(),
            None => path.is_file() && may_hold_code(path).with_context(unreadable)?,
        };
        if !is_wanted {
            return Ok(());
        }
        let path =
            Utf8Path::from_path(path).context("its name is not UTF-8").with_context(unreadable)?;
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
        files.extend(chosen(configuration.into_values()));
    }
    if files.is_empty() && errors.len() == errors_before {
        let endings = ENDINGS.join(", .");
        errors.push(anyhow!("{folder} holds no binary, and no file that ends in .{endings}"));
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files
}

/// Those of a configuration's files that are read: the best, and any code object but the first,
/// since one build does not leave two.
fn chosen(mut ranked: impl Iterator<Item = File>) -> Vec<File> {
    let is_code_object = |file: &File| matches!(&*ending(&file.path), "hsaco" | "co");
    let Some(mut best) = ranked.next() else { return Vec::new() };
    let mut code_objects = ranked.filter(is_code_object);
    if !is_code_object(&best) {
        best.stand_in = code_objects.next().map(Box::new);
    }
    [best].into_iter().chain(code_objects).collect()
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
    Ok(opening(&start).contains(".amdgcn_target"))
}

/// As much of some assembly as it takes to find its target.
pub(super) fn opening(assembly: &[u8]) -> String {
    // This passes over the zeros of UTF-16.
    let bytes = assembly.iter().take(TELLING_BYTES).filter(|&&byte| byte != 0);
    String::from_utf8_lossy(&Vec::from_iter(bytes.copied())).into()
}

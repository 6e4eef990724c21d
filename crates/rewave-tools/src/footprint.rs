//! What a result took from the file system, so that it can be told when the result is stale.

use std::{
    ffi::OsString,
    fs, io,
    path::{self, Component, Path, PathBuf},
    time::{Duration, SystemTime},
};

use rustc_hash::FxHashMap;

/// As many links as Linux follows in one path.
const MOST_LINKS: u32 = 40;

/// Every directory entry that was looked at, and what was there: the files that were read, the
/// folders and links on the way to them, and the places where nothing was found.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// By absolute paths with no link before their last component.
    entries: FxHashMap<OsString, Entry>,
    /// When the last of them became what it is.
    latest: Option<SystemTime>,
    is_torn: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Entry {
    Absent,
    Folder,
    Link(PathBuf),
    File(Stamp),
    /// A device or a pipe.
    Other,
}

/// What is at a path, without what tells one version of a file from another.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Found {
    Absent,
    Folder,
    Link(PathBuf),
    File,
    /// A device or a pipe.
    Other,
}

impl Found {
    pub fn at(path: &Path) -> Found {
        look(path).0.found()
    }
}

impl Entry {
    fn found(&self) -> Found {
        match self {
            Entry::Absent => Found::Absent,
            Entry::Folder => Found::Folder,
            Entry::Link(target) => Found::Link(target.clone()),
            Entry::File(_) => Found::File,
            Entry::Other => Found::Other,
        }
    }
}

/// Tells one version of a file from another without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    inode: u64,
    bytes: u64,
    modified: Option<SystemTime>,
    changed: Option<SystemTime>,
}

impl Stamp {
    /// That of the file which a path leads to, through any links.
    pub fn at(path: &Path) -> io::Result<Stamp> {
        Ok(Stamp::of(&fs::metadata(path)?))
    }

    /// Any program can set the time of modification, but not that of the inode's last change.
    #[cfg(unix)]
    fn of(metadata: &fs::Metadata) -> Stamp {
        use std::os::unix::fs::MetadataExt;
        let age = Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32);
        let changed = SystemTime::UNIX_EPOCH.checked_add(age);
        let modified = metadata.modified().ok();
        Stamp { inode: metadata.ino(), bytes: metadata.len(), modified, changed }
    }

    #[cfg(not(unix))]
    fn of(metadata: &fs::Metadata) -> Stamp {
        let modified = metadata.modified().ok();
        Stamp { inode: 0, bytes: metadata.len(), modified, changed: modified }
    }
}

/// What is at a path, and since when.
fn look(path: &Path) -> (Entry, Option<SystemTime>) {
    let Ok(metadata) = fs::symlink_metadata(path) else { return (Entry::Absent, None) };
    let stamp = Stamp::of(&metadata);
    if metadata.is_file() {
        (Entry::File(stamp), stamp.changed)
    } else if metadata.is_symlink() {
        (fs::read_link(path).map_or(Entry::Absent, Entry::Link), stamp.changed)
    } else if !metadata.is_dir() {
        (Entry::Other, None)
    } else if stamp.changed == stamp.modified {
        // A change to a folder's entries sets both times, and a move of the folder only one.
        (Entry::Folder, None)
    } else {
        (Entry::Folder, stamp.changed)
    }
}

impl Footprint {
    /// Records the way to a path, and says whether it ends at a file. Call it before reading.
    pub fn note(&mut self, path: impl AsRef<Path>) -> bool {
        let real = self.resolve(path.as_ref());
        real.is_some_and(|real| matches!(self.entries.get(real.as_os_str()), Some(Entry::File(_))))
    }

    /// Records the way to a path, and gives it without links if something is there.
    pub(crate) fn resolve(&mut self, path: &Path) -> Option<PathBuf> {
        self.resolve_in(Path::new(""), &path::absolute(path).ok()?)
    }

    /// The same from a folder that has been resolved.
    pub(crate) fn resolve_in(&mut self, folder: &Path, path: &Path) -> Option<PathBuf> {
        self.walk(folder.into(), path, &mut 0)
    }

    fn walk(&mut self, mut real: PathBuf, path: &Path, links: &mut u32) -> Option<PathBuf> {
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => _ = real.pop(),
                Component::Prefix(_) | Component::RootDir => real.push(component),
                Component::Normal(name) => {
                    real.push(name);
                    match self.entry(&real) {
                        Entry::Absent => return None,
                        Entry::Link(_) if *links == MOST_LINKS => return None,
                        Entry::Link(target) => {
                            *links += 1;
                            real.pop();
                            real = self.walk(real, &target, links)?;
                        }
                        _ => {}
                    }
                }
            }
        }
        Some(real)
    }

    /// The first look counts, so a change after it makes the footprint stale.
    fn entry(&mut self, path: &Path) -> Entry {
        if let Some(entry) = self.entries.get(path.as_os_str()) {
            return entry.clone();
        }
        let (entry, since) = look(path);
        self.latest = self.latest.max(since);
        self.entries.insert(path.into(), entry.clone());
        entry
    }

    /// Adds what was looked at later.
    pub fn add(&mut self, later: &Footprint) {
        self.is_torn |= later.is_torn;
        self.latest = self.latest.max(later.latest);
        self.entries.reserve(later.entries.len());
        for (path, entry) in &later.entries {
            self.entries.entry(path.clone()).or_insert_with(|| entry.clone());
        }
    }

    /// Records a file that another program has read.
    pub(crate) fn note_read(&mut self, path: &Path) {
        self.is_torn |= self.resolve(path).is_none();
    }

    /// For what another program has read since `started`, and could only be noted afterwards.
    pub fn tear_if_changed_since(&mut self, started: SystemTime) {
        let rounded_up = |time: SystemTime| {
            let age = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            // Some file systems keep only whole seconds.
            time + Duration::from_secs((age.subsec_nanos() == 0).into())
        };
        self.is_torn |= self.latest.is_some_and(|latest| rounded_up(latest) >= started);
    }

    /// Whether the result may be stale though the footprint is current, since a file changed while
    /// clang ran.
    pub fn is_torn(&self) -> bool {
        self.is_torn
    }

    /// Whether both found the same, so that nothing changed between them.
    pub fn agrees_with(&self, other: &Footprint) -> bool {
        self.entries == other.entries
    }

    /// Whether everything is still as it was found.
    pub fn is_current(&self) -> bool {
        self.entries.iter().all(|(path, entry)| look(path.as_ref()).0 == *entry)
    }

    /// Each place, with what was there.
    pub fn places(&self) -> impl Iterator<Item = (&Path, Found)> {
        self.entries.iter().map(|(path, entry)| (Path::new(path), entry.found()))
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.entries.contains_key(path.as_os_str())
    }

    /// The folders in which a change can make it stale, the root aside.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.entries.iter().filter(|it| *it.1 == Entry::Folder).map(|it| Path::new(it.0))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn any_change_on_the_way_to_a_file_makes_it_stale() {
        type Change = fn(&Path) -> io::Result<()>;
        let changes: [(bool, Change); 7] = [
            (true, |root| fs::write(root.join("a/other.h"), "")),
            (true, |root| fs::write(root.join("b/n.h"), "")),
            (false, |root| fs::write(root.join("a/n.h"), "22")),
            (false, |root| fs::create_dir(root.join("absent"))),
            (false, |root| fs::rename(root.join("b"), root.join("a/sub"))),
            (false, |root| {
                fs::rename(root.join("a"), root.join("old"))?;
                fs::rename(root.join("b"), root.join("a"))
            }),
            (false, |root| {
                fs::remove_file(root.join("link"))?;
                symlink("b", root.join("link"))
            }),
        ];
        for (index, (stays_current, change)) in changes.into_iter().enumerate() {
            let folder = tempfile::tempdir().unwrap();
            let root = folder.path();
            for name in ["a", "b"] {
                fs::create_dir(root.join(name)).unwrap();
                fs::write(root.join(name).join("n.h"), "1").unwrap();
            }
            symlink("a", root.join("link")).unwrap();
            symlink("loop", root.join("loop")).unwrap();
            let mut footprint = Footprint::default();
            assert!(footprint.note(root.join("link/../link/n.h")));
            for name in ["absent/n.h", "link/sub/n.h", "loop", "a"] {
                assert!(!footprint.note(root.join(name)));
            }
            assert!(footprint.is_current());
            change(root).unwrap();
            assert_eq!(footprint.is_current(), stays_current, "change {index}");
        }
    }

    #[test]
    fn a_file_that_changed_while_it_was_read_tears_the_footprint() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut read = Footprint::default();
        read.note_read(file.path());
        let margin = Duration::from_secs(3600);
        read.tear_if_changed_since(SystemTime::now() + margin);
        assert!(!read.is_torn());
        read.tear_if_changed_since(SystemTime::now() - margin);
        assert!(read.is_torn());
    }
}

//! Finds LLVM's programs. Every path given is absolute, so it means the same in any folder.

use std::{
    env,
    ffi::OsStr,
    path::{self, Path, PathBuf},
    process::Command,
};

use crate::{footprint::Footprint, process, rocm};

/// The first LLVM with gfx942.
const OLDEST_LLC: u32 = 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Clang,
    Opt,
    Llc,
    LlvmDis,
}

#[derive(Clone, Copy)]
enum Location {
    /// Under its own name, on the path.
    Plain,
    /// With a release's number, on the path. The newest comes first.
    Numbered,
    Rocm,
}

/// The program at a path, or that of this name on the path.
pub fn find_program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    path::absolute(which::which(name).ok()?).ok()
}

pub(crate) fn rocm_folder() -> PathBuf {
    env::var_os("ROCM_PATH").unwrap_or("/opt/rocm".into()).into()
}

/// What a program says to `--version`.
pub(crate) fn version(program: &Path) -> Option<String> {
    let output = process::run(Command::new(program).arg("--version"), b"").ok()?;
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Such as `22.1.0`.
pub fn version_number(program: &Path) -> Option<String> {
    let version = version(program)?;
    let (_, rest) = version.split_once("LLVM version ").or(version.split_once("clang version "))?;
    rest.split_whitespace().next().map(String::from)
}

fn release(program: &Path) -> Option<u32> {
    version_number(program)?.split('.').next()?.parse().ok()
}

impl Tool {
    fn name(self) -> &'static str {
        match self {
            Tool::Clang => "clang",
            Tool::Opt => "opt",
            Tool::Llc => "llc",
            Tool::LlvmDis => "llvm-dis",
        }
    }

    /// The environment variable that names it, and so ends the search.
    fn variable(self) -> Option<&'static str> {
        match self {
            Tool::Clang => Some("CLANG"),
            Tool::Opt | Tool::Llc => None,
            Tool::LlvmDis => Some("LLVM_DIS"),
        }
    }

    fn locations(self) -> [Location; 3] {
        match self {
            // ROCm's own is the one that knows its headers and device libraries.
            Tool::Clang => [Location::Rocm, Location::Numbered, Location::Plain],
            Tool::Opt | Tool::Llc => [Location::Plain, Location::Numbered, Location::Rocm],
            // A release reads the bitcode of earlier ones.
            Tool::LlvmDis => [Location::Numbered, Location::Plain, Location::Rocm],
        }
    }

    /// Its name in the packages of one release.
    pub fn numbered(self, release: u32) -> PathBuf {
        format!("{}-{release}", self.name()).into()
    }

    fn names_in(self, location: Location) -> Vec<PathBuf> {
        let name = self.name();
        match location {
            Location::Plain => vec![name.into()],
            Location::Numbered => {
                let releases = rocm::RELEASES.filter(|&it| self != Tool::Llc || it >= OLDEST_LLC);
                releases.rev().map(|release| self.numbered(release)).collect()
            }
            Location::Rocm => {
                let prefixes = rocm::prefixes(None, &mut Footprint::default());
                let within =
                    |prefix: PathBuf| ["llvm/bin", "lib/llvm/bin"].map(|it| prefix.join(it));
                prefixes.into_iter().flat_map(within).map(|folder| folder.join(name)).collect()
            }
        }
    }

    /// The best that is installed. An llc that is too old for the supported targets is passed over.
    pub fn find(self) -> Option<PathBuf> {
        let is_too_old = |path: &Path| {
            let is_plain_llc = self == Tool::Llc && path.file_stem() == Some("llc".as_ref());
            is_plain_llc && release(path).is_some_and(|release| release < OLDEST_LLC)
        };
        self.find_all(None).find(|path| !is_too_old(path))
    }

    /// All that are installed, the best first. The last are those of the same LLVM as `relative`.
    pub fn find_all(self, relative: Option<&Path>) -> impl Iterator<Item = PathBuf> {
        let mut names: Vec<PathBuf> = Vec::new();
        if let Some(named) = self.variable().and_then(env::var_os) {
            names.push(named.into());
        } else {
            names.extend(self.locations().into_iter().flat_map(|it| self.names_in(it)));
            let real = relative.and_then(|it| it.canonicalize().ok());
            let relatives = relative.into_iter().chain(real.as_deref());
            names.extend(relatives.map(|it| it.with_file_name(self.name())));
        }
        names.into_iter().filter_map(find_program)
    }
}

//! The folders that ROCm may be installed in.

use std::{
    env, fs,
    ops::RangeInclusive,
    path::{self, Path, PathBuf},
};

use crate::footprint::Footprint;

/// The releases of LLVM whose numbers are tried in names, from the first whose IR rewave reads.
/// Numbers are tried, since a footprint can follow a name but not a folder's listing.
pub(crate) const RELEASES: RangeInclusive<u32> = 16..=40;
/// The same for the minor versions of Python 3.
const PYTHONS: RangeInclusive<u32> = 9..=24;
/// The folders of AMD's wheels. The first is only there once `rocm-sdk init` has unpacked it.
const WHEELS: [&str; 2] = ["_rocm_sdk_devel", "_rocm_sdk_core"];
const SYSTEM: [&str; 2] = ["/usr/local", "/usr"];

/// The folder that an environment variable names.
pub(super) fn named_by(variable: &str) -> Option<PathBuf> {
    path::absolute(env::var_os(variable)?).ok()
}

/// The best first, whether or not they exist. `ROCM_PATH` ends the search.
pub(crate) fn prefixes(clang: Option<&Path>, footprint: &mut Footprint) -> Vec<PathBuf> {
    if let Some(named) = named_by("ROCM_PATH") {
        return vec![named];
    }
    let mut prefixes = clang.map(|clang| around(clang, footprint)).unwrap_or_default();
    let python = which::which("python3").ok().and_then(|program| above_bin(&program));
    let environments = [named_by("VIRTUAL_ENV"), named_by("CONDA_PREFIX"), python];
    for environment in environments.into_iter().flatten().filter(|it| !is_system(it)) {
        prefixes.extend(wheels(&environment, footprint));
        prefixes.push(environment);
    }
    prefixes.push("/opt/rocm".into());
    prefixes.extend(releases_in("/opt".as_ref()));
    if let Some(home) = named_by("HOME") {
        prefixes.extend(wheels(&home.join(".local"), footprint));
    }
    for system in SYSTEM {
        prefixes.extend(wheels(system.as_ref(), footprint));
        prefixes.push(system.into());
    }
    prefixes
}

/// Whether it is one whose headers and programs are found without being named.
pub(super) fn is_system(prefix: &Path) -> bool {
    let real = prefix.canonicalize().unwrap_or_else(|_| prefix.into());
    real == Path::new("/") || SYSTEM.iter().any(|system| real == Path::new(system))
}

fn above_bin(program: &Path) -> Option<PathBuf> {
    Some(program.parent()?.parent()?.into())
}

/// The ROCm that clang is a part of, if any, and its own LLVM. What came with it suits it best.
fn around(clang: &Path, footprint: &mut Footprint) -> Vec<PathBuf> {
    let Some(llvm) = footprint.resolve(clang).and_then(|real| above_bin(&real)) else {
        return Vec::new();
    };
    let levels = if llvm.ends_with("lib/llvm") { 2 } else { llvm.ends_with("llvm").into() };
    let rocm = llvm.ancestors().nth(levels).unwrap_or(&llvm);
    [rocm, &llvm].into_iter().filter(|it| !is_system(it)).map(PathBuf::from).collect()
}

fn wheels(environment: &Path, footprint: &mut Footprint) -> Vec<PathBuf> {
    let Some(environment) = footprint.resolve(environment) else { return Vec::new() };
    let mut folders = vec!["Lib/site-packages".to_owned()];
    for minor in PYTHONS.rev() {
        folders.extend(["site", "dist"].map(|kind| format!("lib/python3.{minor}/{kind}-packages")));
    }
    let folders = folders.iter().filter_map(|it| footprint.resolve_in(&environment, it.as_ref()));
    folders.flat_map(|folder| WHEELS.map(|wheel| folder.join(wheel))).collect()
}

/// The folders such as `rocm-6.4.1`, the newest first.
fn releases_in(folder: &Path) -> Vec<PathBuf> {
    let mut releases = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if let Some(version) = entry.file_name().to_string_lossy().strip_prefix("rocm-") {
            let numbers = version.split(['.', '-']).map_while(|it| it.parse::<u32>().ok());
            releases.push((Vec::from_iter(numbers), entry.path()));
        }
    }
    releases.sort();
    releases.into_iter().rev().map(|(_, path)| path).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_are_ordered_by_number() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["rocm-7.2.0", "other", "rocm-7.10.0-3", "rocm-6.4.1"] {
            fs::create_dir(folder.path().join(name)).unwrap();
        }
        let expected = ["rocm-7.10.0-3", "rocm-7.2.0", "rocm-6.4.1"];
        assert_eq!(releases_in(folder.path()), expected.map(|name| folder.path().join(name)));
    }
}

//! The device libraries: the bitcode behind HIP's and OpenCL's built-in functions.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use bstr::ByteSlice;

use super::prefixes::{RELEASES, named_by, prefixes};
use crate::footprint::Footprint;

/// The folders of a prefix that may hold `amdgcn/bitcode`. `{N}` is a release of LLVM.
const LAYOUTS: &[&str] = &[
    // AMD's packages.
    "",
    // AMD's wheels.
    "lib/llvm",
    "lib/llvm/lib/clang/{N}/lib",
    // conda-forge.
    "lib",
    // Among a clang's own files.
    "lib/clang/{N}/lib",
    "lib/clang/{N}",
    // Debian since 13, and before.
    "lib/llvm-{N}/lib/clang/{N}",
    "lib/{ARCH}-linux-gnu",
];
/// What one clang or another refuses the folder without, apart from `ocml` and the processor's.
const PARTS: &[&str] = &["ockl", "opencl", "hip"];
const ABI_VERSIONS: [u32; 3] = [400, 500, 600];
const SWITCHES: &[&str] =
    &["correctly_rounded_sqrt", "daz_opt", "finite_only", "unsafe_math", "wavefrontsize64"];

/// An installed copy of the device libraries.
pub struct Libraries {
    pub folder: PathBuf,
}

impl Libraries {
    pub const ADVICE: &str = "install ROCm from AMD, or `rocm-device-libs` from conda-forge or \
        Debian 13, or set HIP_DEVICE_LIB_PATH to the folder that holds `ocml.bc`";

    /// The best for this clang that know the processor, or else the best that do not.
    /// `HIP_DEVICE_LIB_PATH` ends the search, as it does clang's.
    pub fn find(
        clang: Option<&Path>,
        processor: &str,
        footprint: &mut Footprint,
    ) -> Option<Libraries> {
        let named = named_by("HIP_DEVICE_LIB_PATH").map(|folder| vec![folder]);
        let mut too_old = None;
        for folder in named.unwrap_or_else(|| folders(clang, footprint)) {
            if !footprint.note(folder.join("ocml.bc")) {
                continue;
            }
            let libraries = Libraries { folder };
            if footprint.note(libraries.file_of(processor)) {
                libraries.note_parts(footprint);
                return Some(libraries);
            }
            too_old.get_or_insert(libraries);
        }
        too_old
    }

    fn file_of(&self, processor: &str) -> PathBuf {
        self.folder.join(format!("oclc_isa_version_{}.bc", processor.trim_start_matches("gfx")))
    }

    pub fn know(&self, processor: &str) -> bool {
        self.file_of(processor).is_file()
    }

    /// They may be found while they are being installed.
    fn note_parts(&self, footprint: &mut Footprint) {
        let mut names = Vec::from_iter(PARTS.iter().map(ToString::to_string));
        names.extend(ABI_VERSIONS.map(|version| format!("oclc_abi_version_{version}")));
        for switch in SWITCHES {
            names.extend(["on", "off"].map(|state| format!("oclc_{switch}_{state}")));
        }
        for name in names {
            footprint.note(self.folder.join(name + ".bc"));
        }
    }

    /// The version of the LLVM that built them. They have none of their own.
    pub fn producer(&self) -> Option<String> {
        let bitcode = fs::read(self.folder.join("ocml.bc")).ok()?;
        let (_, rest) = bitcode.split_once_str("clang version ")?;
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit());
        Some(digits.map(|&digit| char::from(digit)).collect())
    }

    /// The flag that gives them to clang.
    pub(crate) fn flag(&self) -> String {
        format!("--rocm-device-lib-path={}", self.folder.display())
    }
}

/// Those that exist, the best first.
fn folders(clang: Option<&Path>, footprint: &mut Footprint) -> Vec<PathBuf> {
    let mut layouts = Vec::new();
    for layout in LAYOUTS {
        let layout = layout.replace("{ARCH}", env::consts::ARCH);
        layouts.extend(RELEASES.rev().map(|release| layout.replace("{N}", &release.to_string())));
    }
    layouts.dedup();
    let mut folders = Vec::new();
    for prefix in prefixes(clang, footprint) {
        let Some(real) = footprint.resolve(&prefix) else { continue };
        for layout in &layouts {
            let folder = Path::new(layout).join("amdgcn/bitcode");
            if footprint.resolve_in(&real, &folder).is_some() {
                folders.push(prefix.join(folder));
            }
        }
    }
    folders
}

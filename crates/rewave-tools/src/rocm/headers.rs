//! HIP's headers.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

use super::prefixes::{is_system, named_by, prefixes};
use crate::footprint::Footprint;

/// The first HIP whose headers do without `__AMDGCN_WAVEFRONT_SIZE`.
const FIRST_WITHOUT_WAVE_MACRO: u32 = 7;

/// An installed copy of HIP's headers.
pub struct Headers {
    /// The folder that holds `include/hip`.
    pub prefix: PathBuf,
    pub version: Version,
}

/// The major, minor and patch numbers.
pub struct Version([u32; 3]);

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}

impl Headers {
    pub const ADVICE: &str = "install ROCm from AMD, conda-forge's `hip-devel` or Debian's \
        `libamdhip64-dev`, or set ROCM_PATH to the folder that holds `include/hip`";

    /// The best for this clang. `HIP_PATH` ends the search, as it does clang's.
    pub fn find(clang: Option<&Path>, footprint: &mut Footprint) -> Option<Headers> {
        let named = named_by("HIP_PATH").map(|prefix| vec![prefix]);
        let prefixes = named.unwrap_or_else(|| prefixes(clang, footprint));
        prefixes.into_iter().find_map(|prefix| Headers::under(prefix, footprint))
    }

    fn under(prefix: PathBuf, footprint: &mut Footprint) -> Option<Headers> {
        let version_file = prefix.join("include/hip/hip_version.h");
        let runtime = prefix.join("include/hip/hip_runtime.h");
        if !footprint.note(&version_file) || !footprint.note(runtime) {
            return None;
        }
        let text = fs::read_to_string(version_file).ok()?;
        let number = |part: &str| {
            let (_, rest) = text.split_once(&format!("#define HIP_VERSION_{part} "))?;
            rest.split_whitespace().next()?.parse().ok()
        };
        let version = Version([number("MAJOR")?, number("MINOR")?, number("PATCH")?]);
        Some(Headers { prefix, version })
    }

    /// The flags that give them to clang, for waves of so many lanes.
    pub(crate) fn flags(&self, wave_size: u32) -> Vec<String> {
        // clang reads the version from a file that not every package has.
        let mut flags = vec![
            format!("--hip-path={}", self.prefix.display()),
            format!("--hip-version={}", self.version),
        ];
        // clang searches `--hip-path` last, and so would prefer a distribution's headers. This flag
        // comes after the user's `-isystem` and before the system's folders.
        if !is_system(&self.prefix) {
            let include = self.prefix.join("include");
            flags.extend(["-cxx-isystem".into(), include.display().to_string()]);
        }
        // clang 22 no longer defines these. An older one gives them the same value.
        if self.version.0[0] < FIRST_WITHOUT_WAVE_MACRO {
            flags.push(format!("-D__AMDGCN_WAVEFRONT_SIZE={wave_size}"));
            flags.push(format!("-D__AMDGCN_WAVEFRONT_SIZE__={wave_size}"));
        }
        flags
    }
}

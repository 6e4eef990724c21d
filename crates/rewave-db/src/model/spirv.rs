//! The settings of SPIR-V output.

use std::{collections::BTreeSet, fmt, str::FromStr};

use rewave_spirv::Environment;

/// What the runtime that will read a SPIR-V module accepts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpirvOptions {
    /// The version that is written.
    pub version: SpirvVersion,
    /// Those that may be used. The module declares only those that it does use.
    pub extensions: BTreeSet<SpirvExtension>,
}

/// A version of SPIR-V, parsed from `1.0` to `1.6`. The default is 1.4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpirvVersion {
    minor: u8,
}

/// An extension of SPIR-V, parsed from its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SpirvExtension {
    /// `SPV_INTEL_inline_assembly`. Without it, inline assembly is an error.
    InlineAssembly,
    /// `SPV_KHR_linkonce_odr`. Without it, such definitions are exported like any other.
    LinkOnceOdr,
}

/// Text that names no [`SpirvVersion`] or [`SpirvExtension`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UnknownSpirvSetting(String);

impl SpirvOptions {
    pub(crate) fn environment(&self) -> Environment {
        Environment {
            minor_version: self.version.minor,
            inline_assembly: self.extensions.contains(&SpirvExtension::InlineAssembly),
            linkonce_odr: self.extensions.contains(&SpirvExtension::LinkOnceOdr),
        }
    }
}

impl Default for SpirvVersion {
    fn default() -> Self {
        Self { minor: 4 }
    }
}

impl fmt::Display for SpirvVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

impl FromStr for SpirvVersion {
    type Err = UnknownSpirvSetting;

    fn from_str(text: &str) -> Result<Self, UnknownSpirvSetting> {
        find(text, "version", &[0, 1, 2, 3, 4, 5, 6].map(|minor| Self { minor }))
    }
}

impl fmt::Display for SpirvExtension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InlineAssembly => "SPV_INTEL_inline_assembly",
            Self::LinkOnceOdr => "SPV_KHR_linkonce_odr",
        })
    }
}

impl FromStr for SpirvExtension {
    type Err = UnknownSpirvSetting;

    fn from_str(text: &str) -> Result<Self, UnknownSpirvSetting> {
        find(text, "extension", &[Self::InlineAssembly, Self::LinkOnceOdr])
    }
}

fn find<T: Copy + ToString>(text: &str, what: &str, all: &[T]) -> Result<T, UnknownSpirvSetting> {
    all.iter().copied().find(|each| each.to_string() == text).ok_or_else(|| {
        let known = Vec::from_iter(all.iter().map(T::to_string)).join(", ");
        UnknownSpirvSetting(format!("the SPIR-V {what} `{text}` is not one of {known}"))
    })
}

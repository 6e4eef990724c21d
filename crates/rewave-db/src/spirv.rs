//! SPIR-V output, and its settings.

use std::{cmp::Reverse, collections::BTreeSet, fmt, str::FromStr};

use rewave_spirv::Environment;

use crate::{
    BuildError, Emit, Snapshot,
    database::{Db, Module},
    queries::spirv::{environment, fragment, fragments, is_definition, is_spirv},
};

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
#[derive(Clone, Debug, PartialEq, Eq)]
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

impl fmt::Display for UnknownSpirvSetting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UnknownSpirvSetting {}

impl Snapshot {
    /// Whether the module is `spirv64` IR, which is built as SPIR-V and has no resource figures.
    /// It waits for no analysis.
    pub fn is_spirv(&self) -> Result<bool, crate::Cancelled> {
        let ask = std::panic::AssertUnwindSafe(|| is_spirv(&self.db));
        salsa::Cancelled::catch(ask).map_err(|_| crate::Cancelled)
    }
}

/// Lowers every definition, on all threads.
pub(crate) fn lower_all(snapshot: &Snapshot) {
    let db = &snapshot.db;
    let mut symbols = Module::get(db).symbols(db).to_vec();
    // So that no thread is left alone with a large one at the end.
    symbols.sort_by_cached_key(|symbol| Reverse(symbol.text(db).len()));
    db.progress().start(symbols.len());
    let micros = |&symbol: &_| crate::snapshot::micros_to_compile(db, symbol);
    snapshot.in_parallel(&symbols, micros, |db, &symbol| {
        if is_definition(db, symbol) {
            fragment(db, symbol);
        }
        db.progress().advance();
    });
}

/// `None` if neither the module nor the form is SPIR-V. Expects a module with no errors.
pub(crate) fn write(db: &dyn Db, emit: Emit) -> Option<Result<Vec<u8>, BuildError>> {
    let unwritable = |reason: &str| Some(Err(BuildError::Unwritable(reason.into())));
    match (is_spirv(db), matches!(emit, Emit::Spirv | Emit::SpirvAssembly)) {
        (false, false) => return None,
        (false, true) => {
            return unwritable("SPIR-V is made only from IR whose triple is `spirv64`");
        }
        (true, false) => return unwritable("`spirv64` IR can be written only as SPIR-V"),
        (true, true) => {}
    }
    let fragments = Vec::from_iter(fragments(db).into_iter().map(|(_, fragment)| fragment));
    let environment = environment(db);
    let words = db.stopwatch().time("link", || rewave_spirv::link(environment, &fragments));
    let bytes = words.and_then(|words| match emit {
        Emit::Spirv => Ok(Vec::from_iter(words.into_iter().map(u32::to_le_bytes)).into_flattened()),
        _ => rewave_spirv::disassemble(&words).map(String::into_bytes),
    });
    Some(bytes.map_err(|error| BuildError::Unwritable(error.message)))
}

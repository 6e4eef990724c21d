//! The kinds of document.

use camino::Utf8Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Ir,
    Assembly,
    /// It reaches the database as the IR that clang makes of it.
    Source,
}

impl Language {
    pub fn of(path: &Utf8Path) -> Option<Self> {
        match path.extension()? {
            "ll" | "llir" => Some(Self::Ir),
            "s" | "amdgcn" => Some(Self::Assembly),
            _ if rewave_tools::is_source(path) => Some(Self::Source),
            _ => None,
        }
    }
}

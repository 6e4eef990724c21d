//! What an input holds, once it is read.

use camino::Utf8Path;
use rewave_db::FileId;

/// A command that has one input keeps it under this id.
pub(crate) const FILE: FileId = FileId(0);

pub(crate) enum Module {
    Ir(String),
    Assembly(String),
    Binary(Vec<u8>),
}

impl Module {
    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Module::Ir(text) | Module::Assembly(text) => Some(text),
            Module::Binary(_) => None,
        }
    }
}

/// In lower case, without its dot.
pub(crate) fn ending(path: &Utf8Path) -> String {
    path.extension().unwrap_or_default().to_ascii_lowercase()
}

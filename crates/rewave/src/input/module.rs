//! What an input holds, once it is read.

use camino::Utf8Path;
use rewave_db::FileId;
use rewave_source::Generated;

/// A command that has one input keeps it under this id.
pub(crate) const FILE: FileId = FileId(0);

pub(crate) enum Module {
    Ir(String),
    /// IR with clang's code for it.
    Compiled(String, Box<Generated>),
    Assembly(String),
    Binary(Vec<u8>),
}

impl Module {
    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Module::Ir(text) | Module::Compiled(text, _) | Module::Assembly(text) => Some(text),
            Module::Binary(_) => None,
        }
    }

    pub(crate) fn code(&self) -> Option<&Generated> {
        if let Module::Compiled(_, code) = self { Some(code) } else { None }
    }
}

/// In lower case, without its dot.
pub(crate) fn ending(path: &Utf8Path) -> String {
    path.extension().unwrap_or_default().to_ascii_lowercase()
}

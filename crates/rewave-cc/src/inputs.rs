//! All that a compilation found in the file system, by content, so that it can be checked later.

use std::{
    fs,
    path::{Path, PathBuf},
};

use bstr::ByteSlice;
use rewave_cache::Digest;
use rewave_tools::{Footprint, Found, jobs::has_reading_directive};
use serde::{Deserialize, Serialize};

const CLOCK_MACROS: [&str; 3] = ["__DATE__", "__TIME__", "__TIMESTAMP__"];

#[derive(Serialize, Deserialize)]
pub(crate) struct Inputs(Vec<Input>);

#[derive(Serialize, Deserialize)]
struct Input {
    path: PathBuf,
    found: Found,
    /// For a file.
    contents: Option<Digest>,
}

/// Whether a text may make a result depend on the clock, or on files that cannot be known.
pub(crate) fn is_untraceable(text: &[u8]) -> bool {
    CLOCK_MACROS.iter().any(|name| text.contains_str(name)) || has_reading_directive(text)
}

impl Inputs {
    /// `None` if a later run could give another result from the same inputs, or if they are not
    /// those that the compiler saw.
    pub(crate) fn record(footprint: &Footprint) -> Option<Inputs> {
        let mut inputs = Vec::new();
        for (path, found) in footprint.places() {
            let contents = match found {
                Found::File => Some(fs::read(path).ok().filter(|text| !is_untraceable(text))?),
                Found::Other => return None,
                _ => None,
            };
            let contents = contents.map(|text| blake3::hash(&text).into());
            inputs.push(Input { path: path.into(), found, contents });
        }
        (footprint.is_current() && !footprint.is_torn()).then_some(Inputs(inputs))
    }

    pub(crate) fn are_current(&self) -> bool {
        self.0.iter().all(|Input { path, found, contents }| {
            Found::at(path) == *found && contents.is_none_or(|was| read_digest(path) == Some(was))
        })
    }
}

pub(crate) fn read_digest(path: &Path) -> Option<Digest> {
    Some(blake3::hash(&fs::read(path).ok()?).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_go_by_content_and_by_what_was_absent() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name, text| fs::write(folder.path().join(name), text).unwrap();
        let record = || {
            let mut footprint = Footprint::default();
            for name in ["a.h", "absent.h"] {
                footprint.note(folder.path().join(name));
            }
            Inputs::record(&footprint)
        };
        write("a.h", "1");
        let inputs = record().unwrap();
        write("a.h", "2");
        assert!(!inputs.are_current());
        write("a.h", "1");
        assert!(inputs.are_current());
        write("absent.h", "");
        assert!(!inputs.are_current());
        write("a.h", "puts(__TIME__);");
        assert!(record().is_none());
    }
}

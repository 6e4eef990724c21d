//! Places in the module's text, and in the source that it was compiled from.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Where something comes from, as far as the input tells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// In bytes from the start of the module's text.
    pub offset: Option<usize>,
    /// In the module's text, from 1.
    pub line: Option<usize>,
    /// By debug information: the place itself, then each call that it was inlined through.
    pub source: Vec<SourceLine>,
}

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// As the debug information spells it.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1.
    pub column: Option<u32>,
    /// The function that the source has here.
    pub function: Option<String>,
}

impl SourceLine {
    pub(crate) fn new(file: &str, line: u32, column: u32, function: Option<&str>) -> SourceLine {
        // Debug information has 0 for a column that is not known.
        let column = (column > 0).then_some(column);
        SourceLine { file: file.into(), line, column, function: function.map(Into::into) }
    }
}

impl Place {
    /// Whether the input tells anything.
    pub fn is_known(&self) -> bool {
        self.line.is_some() || !self.source.is_empty()
    }

    /// Equal for places on one line.
    pub(crate) fn line_key(&self) -> (Option<String>, Option<usize>) {
        match self.source.first() {
            Some(own) => (Some(own.file.clone()), Some(own.line as usize)),
            None => (None, self.line),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((own, calls)) = self.source.split_first() else {
            return match self.line {
                Some(line) => write!(f, "line {line}"),
                None => f.write_str("an unknown line"),
            };
        };
        write!(f, "{}:{}", own.file, own.line)?;
        let mut separator = ", inlined at";
        // A file is named only where it differs from the one before.
        for (call, inner) in calls.iter().zip(&self.source) {
            if call.file == inner.file {
                write!(f, "{separator} line {}", call.line)?;
            } else {
                write!(f, "{separator} {}:{}", call.file, call.line)?;
            }
            separator = ",";
        }
        Ok(())
    }
}

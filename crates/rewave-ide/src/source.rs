//! A source file, and the way from places in its IR back to it.

use std::ops::Range;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use rewave_db::{Encoding, Position, SourceLine, Text};
use rewave_tools::Translation;

use crate::drift::Drift;

#[derive(Clone)]
pub(crate) struct Source {
    path: Utf8PathBuf,
    pub(crate) text: Text,
    pub(crate) drift: Drift,
    /// Whether the module lacks kernels that are still being compiled.
    pub(crate) is_partial: bool,
    /// The last that clang gave, without its IR.
    pub(crate) translation: Translation,
}

impl Source {
    pub(crate) fn new(path: &Utf8Path) -> Self {
        Self {
            path: plain(path),
            text: Text::default(),
            drift: Drift::default(),
            is_partial: false,
            translation: Translation::default(),
        }
    }

    pub(crate) fn is(&self, file: &Utf8Path) -> bool {
        plain(&self.translation.directory.join(file)) == self.path
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.translation.messages.iter().any(|it| it.level == rewave_tools::Level::Error)
    }

    /// The innermost of some inlined places that is in this file.
    pub(crate) fn offset(&self, lines: &[SourceLine]) -> Option<usize> {
        let line = lines.iter().find(|line| self.is(line.file.as_ref()))?;
        let now = self.drift.follow(line.line as usize)?;
        Some(self.word(now, line.column.unwrap_or(0) as usize).start)
    }

    /// The word at a line and a column in bytes, both from 1. Without a column, the whole line.
    pub(crate) fn word(&self, line: usize, column: usize) -> Range<usize> {
        let line = line.saturating_sub(1);
        let Some(column) = column.checked_sub(1) else { return self.text.line_range(line) };
        self.text.word_at(self.text.offset(Position { line, column }, Encoding::Utf8))
    }
}

/// Without `.` and `..`.
fn plain(path: &Utf8Path) -> Utf8PathBuf {
    path.components().fold(Utf8PathBuf::new(), |mut plain, component| {
        match component {
            Utf8Component::ParentDir => drop(plain.pop()),
            Utf8Component::CurDir => {}
            _ => plain.push(component),
        }
        plain
    })
}

//! Diagnostics in the files that the user wrote.

use anyhow::Result;
use camino::Utf8PathBuf;
use rewave_db::{Diagnostic, DiagnosticCode, Encoding, Position, Snapshot, SourceLine, Text};
use serde::Serialize;

use super::flags::Input;
use crate::diagnostics;

/// A diagnostic, with the file that its location is in.
#[derive(Serialize)]
pub(crate) struct Placed {
    file: String,
    #[serde(flatten)]
    diagnostic: Diagnostic,
}

impl Input {
    /// What the paths of the debug information are relative to, if clang has made it.
    pub(crate) fn compilation_folder(&self) -> Utf8PathBuf {
        self.clang.folder()
    }

    /// Moves the diagnostics of a source file from its IR to its own lines.
    pub(crate) fn place(&self, snapshot: &Snapshot, found: Vec<Diagnostic>) -> Result<Vec<Placed>> {
        if !self.is_source() {
            let as_it_is = |diagnostic| Placed { file: self.name().into(), diagnostic };
            return Ok(found.into_iter().map(as_it_is).collect());
        }
        let folder = self.compilation_folder();
        let here = camino::absolute_utf8(".").unwrap_or_default();
        // Neighbours are mostly in one file, which is then read once.
        let mut last_file = Utf8PathBuf::new();
        let mut text = Text::default();
        let mut placed = Vec::new();
        for mut diagnostic in found {
            let lines = snapshot.source_lines(diagnostic.location.offset)?;
            let innermost = lines.first();
            let file = innermost.map_or(self.path.clone(), |line| folder.join(&line.file));
            if file != last_file {
                text = self.clang.text_of(&file).unwrap_or_default().into();
                last_file.clone_from(&file);
            }
            move_to(&mut diagnostic, &text, innermost);
            let file = file.strip_prefix(&here).unwrap_or(&file).to_string();
            placed.push(Placed { file, diagnostic });
        }
        Ok(placed)
    }

    pub(crate) fn show(&self, snapshot: &Snapshot, found: &[Placed]) {
        diagnostics::print(&self.render(snapshot, found));
    }

    pub(crate) fn render(&self, snapshot: &Snapshot, found: &[Placed]) -> String {
        let mut rendered = String::new();
        for group in found.chunk_by(|a, b| a.file == b.file) {
            let file = &group[0].file;
            let mut all: Vec<_> = group.iter().map(|it| it.diagnostic.clone()).collect();
            if !self.is_source() {
                return diagnostics::render(file, snapshot.text(), &all);
            }
            all.retain(|it| {
                it.code != DiagnosticCode::UnknownCallee
                    || !self.clang.names_missing_symbol(&it.message)
            });
            let text = self.clang.text_of(file.as_ref()).unwrap_or_default();
            // The file may have changed since the diagnostics were placed.
            let fits = all.iter().all(|it| text.get(it.range()).is_some());
            rendered += &diagnostics::render(file, if fits { &text } else { "" }, &all);
        }
        rendered
    }
}

/// With no line, it goes to the start.
fn move_to(diagnostic: &mut Diagnostic, text: &Text, place: Option<&SourceLine>) {
    let line = place.map_or(1, |it| it.line) as usize;
    let column = place.and_then(|it| it.column).unwrap_or(1) as usize;
    let offset = text.offset(Position { line: line - 1, column: column - 1 }, Encoding::Utf8);
    diagnostic.location = text.locate(offset);
    diagnostic.end = text.locate(text.word_at(offset).end);
    // The file may be unreadable, or shorter than it was.
    diagnostic.location.line = line;
    diagnostic.end.line = line;
}

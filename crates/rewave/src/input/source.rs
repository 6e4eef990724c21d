//! Source files, which go through clang.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use rewave_db::{Diagnostic, Encoding, Position, Snapshot, Text};
use rewave_tools::{Clang, Footprint, Request, Translation};
use serde::Serialize;

use super::{Input, Module, ending};
use crate::{diagnostics, text::printable};

#[derive(Clone, clap::Args)]
pub(super) struct ClangFlags {
    /// A flag for clang; may be repeated. So is everything after `--`
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    clang_arg: Vec<String>,
    #[arg(skip)]
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// Kept only if the input is read again and again.
    clang: Option<Clang>,
    /// The last that clang gave, without its IR.
    last: Translation,
    /// Of the last try, whatever came of it.
    footprint: Footprint,
}

/// A diagnostic, with the file that its location is in.
#[derive(Serialize)]
pub(crate) struct Placed {
    file: String,
    #[serde(flatten)]
    diagnostic: Diagnostic,
}

impl Input {
    fn state(&self) -> MutexGuard<'_, State> {
        self.clang.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The same flags, for a file that will be read after each save.
    pub(crate) fn watching(&self, path: &Utf8Path) -> Input {
        let state = State { clang: Some(Clang::new(path.into())), ..State::default() };
        let clang = ClangFlags { state: Arc::new(state.into()), ..self.clang.clone() };
        Input { path: path.into(), clang, ..self.clone() }
    }

    pub(super) fn translate(&self) -> Result<String> {
        let (mut state, target) = (self.state(), self.target()?.map(|target| target.to_string()));
        let request = Request {
            flags: &self.clang.clang_arg,
            target: if self.is_for_spirv { Some(rewave_tools::SPIRV) } else { target.as_deref() },
            is_repeated: state.clang.is_some(),
            ..Request::default()
        };
        let mut once = Clang::new(self.path.clone());
        let State { clang, last, footprint } = &mut *state;
        *last = clang.as_mut().unwrap_or(&mut once).translate(request, footprint)?;
        for line in state.last.log.lines() {
            _ = writeln!(io::stderr(), "{}", printable(line));
        }
        state.last.ir.take().with_context(|| {
            let first =
                state.last.messages.iter().find(|it| it.level == rewave_tools::Level::Error);
            format!(
                "clang cannot compile {}: {}",
                self.name(),
                first.map(ToString::to_string).unwrap_or_default()
            )
        })
    }

    /// Reads the input, and gives with it all that has to stay as it is for the result to hold.
    pub(crate) fn read_with_footprint(&self) -> (Result<Module>, Footprint) {
        let mut footprint = Footprint::default();
        footprint.note(&self.path);
        if ending(&self.path) == "llir" {
            footprint.note(self.path.with_extension("json"));
        }
        self.state().footprint = footprint;
        let module = self.read_module();
        (module, std::mem::take(&mut self.state().footprint))
    }

    /// The files that the input was last made from, itself included.
    pub(crate) fn dependencies(&self) -> Vec<PathBuf> {
        let mut files = self.state().last.dependencies.clone();
        if files.is_empty() && !self.is_standard_input() {
            files.push(self.path.clone().into());
            let json = self.path.with_extension("json");
            files.extend((ending(&self.path) == "llir" && json.is_file()).then(|| json.into()));
        }
        files
    }

    /// What the paths of the debug information are relative to, if clang has made it.
    pub(crate) fn compilation_folder(&self) -> Utf8PathBuf {
        self.state().last.directory.clone()
    }

    /// The text of a file that clang has read. `#line` can name any other, which is not shown.
    fn source_text(&self, file: &Utf8Path) -> Option<String> {
        let real = file.canonicalize().ok()?;
        let is_same = |read: &PathBuf| {
            read.file_name() == file.as_std_path().file_name()
                && read.canonicalize().is_ok_and(|read| read == real)
        };
        if !self.state().last.dependencies.iter().any(is_same) {
            return None;
        }
        // Each stray byte keeps its width, as clang counts columns in bytes.
        let bytes = fs::read(real).ok()?;
        let chunks = bytes.utf8_chunks();
        Some(chunks.map(|it| it.valid().to_owned() + &"?".repeat(it.invalid().len())).collect())
    }

    /// Moves the diagnostics of a source file from its IR to its own lines.
    pub(crate) fn place(&self, snapshot: &Snapshot, found: Vec<Diagnostic>) -> Result<Vec<Placed>> {
        let (directory, here) =
            (self.compilation_folder(), camino::absolute_utf8(".").unwrap_or_default());
        let mut last_read = (Utf8PathBuf::new(), Text::default());
        let place = |mut diagnostic: Diagnostic| {
            if !rewave_tools::is_source(&self.path) {
                return Ok(Placed { file: self.name().into(), diagnostic });
            }
            let line = snapshot.source_lines(diagnostic.location.offset)?.into_iter().next();
            let file = line.as_ref().map_or(self.path.clone(), |line| directory.join(&line.file));
            if last_read.0 != file {
                last_read = (file.clone(), self.source_text(&file).unwrap_or_default().into());
            }
            let (line, column) =
                line.map_or((1, 1), |it| (it.line as usize, it.column.unwrap_or(1) as usize));
            let offset =
                last_read.1.offset(Position { line: line - 1, column: column - 1 }, Encoding::Utf8);
            diagnostic.location = last_read.1.locate(offset);
            diagnostic.end = last_read.1.locate(last_read.1.word_at(offset).end);
            // The file may be unreadable, or shorter than it was.
            diagnostic.location.line = line;
            diagnostic.end.line = line;
            Ok(Placed { file: file.strip_prefix(&here).unwrap_or(&file).to_string(), diagnostic })
        };
        found.into_iter().map(place).collect()
    }

    pub(crate) fn show(&self, snapshot: &Snapshot, found: &[Placed]) {
        for group in found.chunk_by(|a, b| a.file == b.file) {
            let (file, all) =
                (&group[0].file, Vec::from_iter(group.iter().map(|it| it.diagnostic.clone())));
            if !rewave_tools::is_source(&self.path) {
                return diagnostics::show(file, snapshot.text(), &all);
            }
            // The file may have changed since the diagnostics were placed.
            let text = self.source_text(file.as_ref());
            let text = text.filter(|text| all.iter().all(|it| text.get(it.range()).is_some()));
            diagnostics::show(file, &text.unwrap_or_default(), &all);
        }
    }
}

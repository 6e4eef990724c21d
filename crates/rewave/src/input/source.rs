//! Source files, which go through clang.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use rewave_report::print::names::printable;
use rewave_source::{Compiled, Request, Source};
use rewave_tools::{Footprint, Level, Translation};

use super::module::Module;

// A doc comment here would become every command's help.
#[derive(Clone, clap::Args)]
pub(super) struct ClangFlags {
    /// A flag for clang; may be repeated. So is everything after `--`
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    clang_arg: Vec<String>,
    #[arg(skip)]
    state: Arc<Mutex<State>>,
}

/// What came of clang's last run. Clones of the flags share it.
#[derive(Default)]
struct State {
    /// Kept only if the input is read again and again.
    source: Option<Source>,
    /// The last that clang gave, without its IR.
    last: Translation,
    /// Of the last try, whatever came of it.
    footprint: Footprint,
}

impl ClangFlags {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The same flags, with nothing of clang's last run.
    pub(super) fn unshared(&self) -> ClangFlags {
        ClangFlags { clang_arg: self.clang_arg.clone(), state: Arc::default() }
    }

    /// The same flags, for a file that will be read after each save.
    pub(super) fn watching(&self, path: &Utf8Path) -> ClangFlags {
        let state = State { source: Some(Source::new(path.into())), ..State::default() };
        ClangFlags { clang_arg: self.clang_arg.clone(), state: Arc::new(state.into()) }
    }

    /// Adds these flags to the request, and shows what clang said.
    pub(super) fn compile(&self, path: &Utf8Path, request: Request<'_>) -> Result<Module> {
        let State { source, last, footprint } = &mut *self.state();
        let request = Request { flags: &self.clang_arg, is_repeated: source.is_some(), ..request };
        let mut once = None;
        let source = source.as_mut().unwrap_or_else(|| once.insert(Source::new(path.into())));
        let Compiled { translation, code, .. } = source.compile(&request, footprint)?;
        *last = translation;
        for line in last.log.lines() {
            _ = writeln!(io::stderr(), "{}", printable(line));
        }
        let ir = last.ir.take().with_context(|| {
            let first = last.messages.iter().find(|message| message.level == Level::Error);
            let first = first.map(ToString::to_string).unwrap_or_default();
            format!("clang cannot compile {path}: {first}")
        })?;
        Ok(match code {
            Some(code) => Module::Compiled(ir, Box::new(code)),
            None => Module::Ir(ir),
        })
    }

    /// Sets the footprint that translations add to, and gives the one that they have added to so far.
    pub(super) fn replace_footprint(&self, footprint: Footprint) -> Footprint {
        std::mem::replace(&mut self.state().footprint, footprint)
    }

    /// Empty unless clang has run.
    pub(super) fn dependencies(&self) -> Vec<PathBuf> {
        self.state().last.dependencies.clone()
    }

    /// Whether a message names a symbol of the device libraries, whose lack has been told of.
    pub(super) fn names_missing_symbol(&self, message: &str) -> bool {
        let missing = &self.state().last.missing_symbols;
        missing.iter().any(|symbol| message.contains(&format!("`@{symbol}`")))
    }

    pub(super) fn folder(&self) -> Utf8PathBuf {
        self.state().last.directory.clone()
    }

    /// The text of a file that clang has read. `#line` can name any other, which is not shown.
    pub(super) fn text_of(&self, file: &Utf8Path) -> Option<String> {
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
}

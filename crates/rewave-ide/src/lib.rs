//! Editor features as plain data, over IR, assembly and source files. It knows no protocol.
//!
//! A [`Document`] takes changes, and a [`View`] of it answers on any thread. All places are byte
//! offsets into the text that the user sees.
//!
//! This crate is internal to rewave and has no stable API.

mod annotations;
mod figures;
mod history;
mod hover;
mod navigation;
mod problems;
mod source;

use std::{
    ops::Range,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use camino::Utf8Path;
use rewave_clang::Translation;
use rewave_db::{BadRange, Cancelled, FunctionReport, Host, Options, Progress, Snapshot, Text};

pub use self::{
    annotations::{CodeLine, Lens, Pressure},
    figures::{Figure, Figures},
    hover::Hover,
    navigation::{Call, Reference, Symbol, SymbolKind},
    problems::{Level, Problem},
};
use self::{history::History, source::Source};

pub type Result<T> = std::result::Result<T, Cancelled>;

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
            _ => rewave_clang::is_source(path).then_some(Self::Source),
        }
    }
}

/// Gives a sentence for each budget that a function breaks.
pub type Budgets = Arc<dyn Fn(&FunctionReport) -> Vec<String> + Send + Sync>;

pub struct Document {
    language: Language,
    host: Host,
    source: Option<Arc<Source>>,
    history: Arc<Mutex<History>>,
}

/// The document as it was when the view was taken. The next change cancels it, and waits for it.
#[derive(Clone)]
pub struct View {
    language: Language,
    source: Option<Arc<Source>>,
    history: Arc<Mutex<History>>,
    snapshot: Snapshot,
}

impl Document {
    pub fn new(path: &Utf8Path, language: Language, text: String, options: Options) -> Self {
        let source = (language == Language::Source).then(|| Arc::new(Source::new(path)));
        let mut document =
            Self { language, host: Host::new(options), source, history: Arc::default() };
        document.set_text(text);
        document
    }

    pub fn text(&self) -> &Text {
        self.source.as_ref().map_or(self.host.text(), |source| &source.text)
    }

    pub fn set_text(&mut self, text: String) {
        match &mut self.source {
            Some(source) => Arc::make_mut(source).text = text.into(),
            None if self.language == Language::Assembly => self.host.set_assembly(text),
            None => self.host.set_text(text),
        }
    }

    pub fn edit(&mut self, range: Range<usize>, text: &str) -> std::result::Result<(), BadRange> {
        match &mut self.source {
            Some(source) => Arc::make_mut(source).text.edit(range, text),
            None => self.host.edit(range, text),
        }
    }

    /// Takes what clang made of a source file. After an error the last good IR stays.
    pub fn set_translation(&mut self, mut translation: Translation) {
        if let Some(ir) = translation.ir.take() {
            self.host.set_text(ir);
        }
        if let Some(source) = &mut self.source {
            Arc::make_mut(source).translation = translation;
        }
    }

    /// Whether clang read this file for the document, or may have failed for want of it.
    pub fn depends_on(&self, file: &Utf8Path) -> bool {
        self.source.as_ref().is_some_and(|source| source.depends_on(file))
    }

    pub fn set_options(&mut self, options: Options) {
        self.host.set_options(options);
    }

    pub fn set_budgets(&mut self, budgets: Option<Budgets>) {
        self.history.lock().unwrap_or_else(PoisonError::into_inner).set_budgets(budgets);
    }

    pub fn cancel(&mut self) {
        self.host.cancel();
    }

    pub fn progress(&self) -> Progress {
        self.host.progress()
    }

    pub fn view(&self) -> View {
        let (source, history) = (self.source.clone(), self.history.clone());
        View { language: self.language, source, history, snapshot: self.host.snapshot() }
    }
}

impl View {
    pub fn text(&self) -> &Text {
        self.source.as_ref().map_or(self.snapshot.text(), |source| &source.text)
    }

    /// The history, brought up to this view. No view of an older text can still exist.
    fn history(&self) -> Result<MutexGuard<'_, History>> {
        let report = self.snapshot.report()?;
        let mut history = self.history.lock().unwrap_or_else(PoisonError::into_inner);
        history.observe(report);
        Ok(history)
    }

    /// From 0.
    fn line_of(&self, offset: usize) -> usize {
        self.text().position(offset, rewave_db::Encoding::Utf8).line
    }
}

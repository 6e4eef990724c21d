//! Editor features as plain data, over IR, assembly and source files. It knows no protocol.
//!
//! A [`Workspace`] takes changes, and a [`View`] of one document answers on any thread. All places are byte
//! offsets into the text that the user sees.
//!
//! This crate is internal to rewave and has no stable API.

mod annotations;
mod bounds;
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
use rewave_db::{
    BadRange, Cancelled, FileId, FunctionReport, Host, Options, Progress, Snapshot, Text,
};
use rewave_tools::Translation;
use rustc_hash::FxHashMap;

pub use self::{
    annotations::{CodeLine, Lens, Pressure},
    bounds::{Bound, Figure, Unknowns},
    figures::Figures,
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
            _ => rewave_tools::is_source(path).then_some(Self::Source),
        }
    }
}

/// Gives a sentence for each budget that a function breaks.
pub type Budgets = Arc<dyn Fn(&FunctionReport) -> Vec<String> + Send + Sync>;

/// The open documents. Each method but `open` expects one that is open.
pub struct Workspace {
    host: Host,
    documents: FxHashMap<FileId, Document>,
}

struct Document {
    language: Language,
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

impl Workspace {
    pub fn new(options: Options) -> Self {
        Self { host: Host::new(options), documents: FxHashMap::default() }
    }

    pub fn open(&mut self, path: &Utf8Path, language: Language, text: String) -> FileId {
        let mut unused = (0..).map(FileId).filter(|it| !self.documents.contains_key(it));
        let file = unused.next().expect("there are fewer documents than numbers");
        let source = (language == Language::Source).then(|| Arc::new(Source::new(path)));
        self.documents.insert(file, Document { language, source, history: Arc::default() });
        self.set_text(file, text);
        // An edit moves the text into a rope. Made now, it spares the first keystroke, and the
        // analysis reuses the memory of the flat text.
        if language == Language::Ir {
            self.host.edit(file, 0..0, "").expect("every text has this range");
        }
        file
    }

    pub fn close(&mut self, file: FileId) {
        self.host.remove(file);
        self.documents.remove(&file);
    }

    /// Ends every analysis, and leaves the memory to the end of the process.
    pub fn abandon(mut self) {
        self.documents.keys().for_each(|&file| self.host.cancel(file));
        std::mem::forget(self);
    }

    fn source(&mut self, file: FileId) -> Option<&mut Source> {
        self.documents.get_mut(&file)?.source.as_mut().map(Arc::make_mut)
    }

    pub fn text(&self, file: FileId) -> &Text {
        self.documents[&file].source.as_ref().map_or(self.host.text(file), |source| &source.text)
    }

    pub fn set_text(&mut self, file: FileId, text: String) {
        match (self.documents[&file].language, self.source(file)) {
            (_, Some(source)) => source.text = text.into(),
            (Language::Assembly, None) => self.host.set_assembly(file, text),
            (_, None) => self.host.set_text(file, text),
        }
    }

    pub fn edit(
        &mut self,
        file: FileId,
        range: Range<usize>,
        text: &str,
    ) -> std::result::Result<(), BadRange> {
        match self.source(file) {
            Some(source) => source.text.edit(range, text),
            None => self.host.edit(file, range, text),
        }
    }

    /// Takes what clang made of a source file. After an error the last good IR stays.
    pub fn set_translation(&mut self, file: FileId, mut translation: Translation) {
        if let Some(ir) = translation.ir.take() {
            self.host.set_text(file, ir);
        }
        if let Some(source) = self.source(file) {
            source.translation = translation;
        }
    }

    pub fn options(&self) -> &Options {
        self.host.options()
    }

    pub fn set_options(&mut self, options: Options) {
        self.host.set_options(options);
    }

    pub fn set_budgets(&mut self, file: FileId, budgets: Option<Budgets>) {
        let history = self.documents[&file].history.lock();
        history.unwrap_or_else(PoisonError::into_inner).set_budgets(budgets);
    }

    pub fn progress(&self, file: FileId) -> Progress {
        self.host.snapshot(file).progress()
    }

    pub fn view(&self, file: FileId) -> View {
        let Document { language, source, history } = &self.documents[&file];
        let (source, history) = (source.clone(), history.clone());
        View { language: *language, source, history, snapshot: self.host.snapshot(file) }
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

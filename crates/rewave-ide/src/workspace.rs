//! The side that takes changes.

use std::{
    ops::Range,
    sync::{Arc, Mutex, PoisonError},
};

use camino::Utf8Path;
use rewave_db::{BadRange, FileId, Host, Options, Progress, Text};
use rewave_report::check::Config;
use rewave_source::{Compiled, Generated};
use rustc_hash::FxHashMap;

use crate::{history::History, language::Language, source::Source, view::View};

/// The open documents. Each method but `open` expects one that is open.
pub struct Workspace {
    host: Host,
    documents: FxHashMap<FileId, Document>,
}

struct Document {
    language: Language,
    source: Option<Arc<Source>>,
    history: Arc<Mutex<History>>,
    /// The last IR of a source file that had all its kernels, with any code.
    last_whole: Option<(String, Option<Generated>)>,
}

impl Workspace {
    pub fn new(options: Options) -> Self {
        Self { host: Host::new(options), documents: FxHashMap::default() }
    }

    pub fn open(&mut self, path: &Utf8Path, language: Language, text: String) -> FileId {
        let mut unused = (0..).map(FileId).filter(|it| !self.documents.contains_key(it));
        let file = unused.next().expect("there are fewer documents than numbers");
        let source = (language == Language::Source).then(|| Arc::new(Source::new(path)));
        self.documents
            .insert(file, Document { language, source, history: Arc::default(), last_whole: None });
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

    pub fn edit(&mut self, file: FileId, range: Range<usize>, text: &str) -> Result<(), BadRange> {
        match self.source(file) {
            Some(source) => source.drift.edit(&mut source.text, range, text),
            None => self.host.edit(file, range, text),
        }
    }

    /// Takes what clang made of a source file. After an error the last whole IR stays, or comes back.
    pub fn set_compiled(&mut self, file: FileId, compiled: Compiled) {
        let Compiled { mut translation, code, is_partial } = compiled;
        let document = self.documents.get_mut(&file).expect("the document is open");
        let Some(source) = document.source.as_mut().map(Arc::make_mut) else { return };
        let ir = translation.ir.take();
        let was_partial = std::mem::replace(&mut source.is_partial, is_partial);
        source.translation = translation;
        if let Some(ir) = ir {
            source.drift.catch_up(is_partial);
            if !is_partial {
                document.last_whole = Some((ir.clone(), code.clone()));
            }
            self.host.set_text_and_code(file, ir, code);
        } else if was_partial && let Some((ir, code)) = document.last_whole.clone() {
            source.drift.fall_back();
            self.host.set_text_and_code(file, ir, code);
        }
    }

    pub fn options(&self) -> &Options {
        self.host.options()
    }

    pub fn set_options(&mut self, options: Options) {
        self.host.set_options(options);
    }

    /// The budgets and waivers that a file's problems follow.
    pub fn set_config(&mut self, file: FileId, config: Config) {
        let history = self.documents[&file].history.lock();
        history.unwrap_or_else(PoisonError::into_inner).set_config(config);
    }

    pub fn progress(&self, file: FileId) -> Progress {
        self.host.snapshot(file).progress()
    }

    pub fn view(&self, file: FileId) -> View {
        let Document { language, source, history, .. } = &self.documents[&file];
        let snapshot = self.host.snapshot(file);
        View { language: *language, source: source.clone(), history: history.clone(), snapshot }
    }
}

//! The open documents, and the analyses that follow their changes.

use std::{collections::BTreeMap, sync::mpsc::Sender, thread};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use lsp_server::Response;
use lsp_types::{
    CodeLensRefreshRequest, Diagnostic, InlayHintRefreshRequest, PublishDiagnosticsNotification,
    PublishDiagnosticsParams, TextDocumentItem, TextDocumentPositionParams, Uri,
    VersionedTextDocumentIdentifier,
};
use rewave_db::{BadRange, FileId, Options};
use rewave_ide::{Language, Level, Problem, View, Workspace};
use rewave_source::Compiled;
use rewave_tools::Footprint;
use serde::Deserialize;
use serde_json::Value;

use super::{
    client::{Client, path_of},
    event::{Basis, Event, Key, Revision},
    progress::Work,
    settings::Settings,
    translator::{Job, Translator},
    wire,
};
use crate::{changes::Follower, config};

pub(super) struct Documents {
    pub(super) client: Client,
    pub(super) settings: Settings,
    workspace: Workspace,
    open: BTreeMap<FileId, Document>,
    events: Sender<Event>,
    follower: Follower<Key>,
}

struct Document {
    uri: Uri,
    path: Utf8PathBuf,
    language: Language,
    /// Not while it is C or C++ for a CPU. Its text is kept, since its flags may change.
    is_ours: bool,
    /// The client's.
    version: i32,
    revision: Revision,
    needs_analysis: bool,
    /// The figures may move without an edit, so the client must be told to ask for them again.
    needs_refresh: bool,
    /// Some of its kernels are still being compiled.
    is_partial: bool,
    /// For a source file that is ours.
    translator: Option<Translator>,
    /// While the published diagnostics are behind.
    work: Option<Work>,
}

/// The parameters of `didChange`. The protocol's own type would take a change with a malformed range
/// for one that has none, and so replace the whole document by it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Changes {
    text_document: VersionedTextDocumentIdentifier,
    content_changes: Vec<Change>,
}

#[derive(Deserialize)]
struct Change {
    range: Option<lsp_types::Range>,
    text: String,
}

impl Documents {
    pub(super) fn new(options: Options, events: Sender<Event>, follower: Follower<Key>) -> Self {
        Self {
            client: Client::default(),
            settings: Settings::default(),
            workspace: Workspace::new(options),
            open: BTreeMap::new(),
            events,
            follower,
        }
    }

    /// Ends every analysis, and leaves the memory to the end of the process.
    pub(super) fn abandon(self) {
        self.workspace.abandon();
    }

    fn find(&self, uri: &Uri) -> Option<FileId> {
        self.open.iter().find(|(_, document)| document.uri == *uri).map(|(&file, _)| file)
    }

    fn document(&mut self, file: FileId) -> &mut Document {
        self.open.get_mut(&file).expect("the document is open")
    }

    fn is_current(&self, revision: Revision) -> bool {
        self.open.get(&revision.file).is_some_and(|document| document.revision == revision)
    }

    pub(super) fn uris(&self) -> impl Iterator<Item = &Uri> {
        self.open.values().map(|document| &document.uri)
    }

    /// `None` unless the document is open and ours.
    pub(super) fn view(&self, uri: &Uri) -> Option<View> {
        let file = self.find(uri).filter(|file| self.open[file].is_ours)?;
        Some(self.workspace.view(file))
    }

    pub(super) fn open(&mut self, item: TextDocumentItem) -> Result<()> {
        let path = path_of(&item.uri).unwrap_or_default();
        let Some(language) = language_of(&path, &item) else { return Ok(()) };
        self.close(&item.uri);
        let file = self.workspace.open(&path, language, item.text);
        let document = Document {
            uri: item.uri,
            path,
            language,
            is_ours: language != Language::Source,
            version: item.version,
            revision: Revision { file, number: 0 },
            needs_analysis: false,
            needs_refresh: false,
            is_partial: false,
            translator: None,
            work: None,
        };
        self.open.insert(file, document);
        self.decide_ownership(file);
        self.invalidate(file);
        self.read_budgets(file)
    }

    pub(super) fn change(&mut self, changes: Changes) -> Result<()> {
        let identifier = changes.text_document;
        let Some(file) = self.find(&identifier.text_document_identifier.uri) else { return Ok(()) };
        let applied = changes.content_changes.into_iter().try_for_each(|it| self.apply(file, it));
        // The changes before a bad one stand.
        self.document(file).version = identifier.version;
        self.invalidate(file);
        Ok(applied?)
    }

    fn apply(&mut self, file: FileId, change: Change) -> Result<(), BadRange> {
        let Some(range) = change.range else {
            self.workspace.set_text(file, change.text);
            return Ok(());
        };
        // Not every client tells where its cursor is.
        self.open[&file].translator.as_ref().inspect(|it| it.move_cursor(range.start.line));
        let range = self.client.offsets(self.workspace.text(file), range);
        self.workspace.edit(file, range, &change.text)
    }

    pub(super) fn move_cursor(&self, place: &TextDocumentPositionParams) {
        let file = self.find(&place.text_document.uri);
        if let Some(translator) = file.and_then(|file| self.open[&file].translator.as_ref()) {
            translator.move_cursor(place.position.line);
        }
    }

    pub(super) fn close(&mut self, uri: &Uri) {
        let Some(file) = self.find(uri) else { return };
        let was_ours = self.open[&file].is_ours;
        // This waits for its translator, which must not ask for anything to be followed afterwards.
        self.open.remove(&file);
        self.workspace.close(file);
        self.follower.forget((file, Basis::Translation));
        self.follower.forget((file, Basis::Budgets));
        if was_ours {
            let params = PublishDiagnosticsParams::new(uri.clone(), None, Vec::new());
            wire::notify::<PublishDiagnosticsNotification>(params);
        }
    }

    /// Bad settings leave the last good ones in force.
    pub(super) fn configure(&mut self, given: &Value) -> Result<()> {
        const REFUSAL: &str = "the settings are ignored";
        if !given.is_object() {
            return Ok(());
        }
        let settings = Settings::deserialize(given).context(REFUSAL)?;
        if settings == self.settings {
            return Ok(());
        }
        let options = settings.apply(self.workspace.options().clone()).context(REFUSAL)?;
        self.workspace.set_options(options);
        self.settings = settings;
        for file in Vec::from_iter(self.open.keys().copied()) {
            self.reconfigure(file);
        }
        let lack_llc = self.settings.lack_llc(self.workspace.options());
        ensure!(!lack_llc, "no llc was found, so files of IR get the native engine");
        Ok(())
    }

    /// Something that a document rests on has changed on disk.
    pub(super) fn refresh(&mut self, (file, basis): Key) -> Result<()> {
        if !self.open.contains_key(&file) {
            return Ok(());
        }
        self.reconfigure(file);
        if basis == Basis::Budgets { self.read_budgets(file) } else { Ok(()) }
    }

    fn reconfigure(&mut self, file: FileId) {
        self.document(file).needs_refresh = true;
        self.decide_ownership(file);
        self.invalidate(file);
    }

    /// Takes up a source file or lets it go, as its flags now have it.
    fn decide_ownership(&mut self, file: FileId) {
        let document = self.open.get_mut(&file).expect("the document is open");
        if document.language != Language::Source {
            return;
        }
        let mut footprint = Footprint::default();
        let flags = &self.settings.clang_args;
        let is_for_device = rewave_tools::is_for_device(&document.path, flags, &mut footprint);
        let was_ours = document.is_ours;
        // While the project's files are broken, it stays as it was.
        document.is_ours = is_for_device.unwrap_or(was_ours);
        if document.is_ours {
            document.translator.get_or_insert_with(|| {
                Translator::start(document.path.clone(), self.events.clone(), self.follower.clone())
            });
            return;
        }
        document.translator = None;
        self.follower.follow((file, Basis::Translation), footprint);
        if was_ours {
            document.needs_refresh = true;
            document.is_partial = false;
            document.publish(self.client, Vec::new());
        }
    }

    /// Budgets that cannot be read leave the last good ones in force.
    fn read_budgets(&mut self, file: FileId) -> Result<()> {
        let document = &self.open[&file];
        let mut footprint = Footprint::default();
        let config = config::load(None, &document.path, &mut footprint);
        self.follower.follow((file, Basis::Budgets), footprint);
        if config.is_ok() || document.is_ours {
            self.workspace.set_config(file, config?);
        }
        Ok(())
    }

    /// Starts a new revision, and the work on it.
    fn invalidate(&mut self, file: FileId) {
        let document = self.open.get_mut(&file).expect("the document is open");
        document.revision.number = wire::unique_number();
        if !document.is_ours {
            document.needs_analysis = false;
            return;
        }
        document.work.get_or_insert_with(|| Work::new(&document.path));
        match &document.translator {
            Some(translator) => translator.submit(Job {
                revision: document.revision,
                text: self.workspace.text(file).to_string(),
                target: self.workspace.options().target.map(|target| target.to_string()),
                flags: self.settings.clang_args.clone(),
                goal: self.settings.goal(),
                cache: self.workspace.options().cache.clone(),
            }),
            None => document.needs_analysis = true,
        }
    }

    pub(super) fn take_translation(&mut self, revision: Revision, compiled: Compiled) {
        if self.is_current(revision) {
            let is_partial = compiled.is_partial;
            self.workspace.set_compiled(revision.file, compiled);
            let document = self.document(revision.file);
            document.is_partial = is_partial;
            document.needs_analysis = true;
            document.needs_refresh = true;
        }
    }

    pub(super) fn start_analyses(&mut self) {
        for document in self.open.values_mut().filter(|it| it.needs_analysis) {
            document.needs_analysis = false;
            let revision = document.revision;
            let view = self.workspace.view(revision.file);
            let client = self.client;
            let events = self.events.clone();
            thread::spawn(move || {
                let diagnostics = diagnose(view, client)?;
                events.send(Event::Analysed(revision, diagnostics)).ok()
            });
        }
    }

    pub(super) fn take_analysis(&mut self, revision: Revision, diagnostics: Vec<Diagnostic>) {
        if self.is_current(revision) {
            let client = self.client;
            self.document(revision.file).publish(client, diagnostics);
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.open.values().any(|document| document.work.is_some())
    }

    pub(super) fn show_progress(&mut self) {
        if !self.client.shows_progress {
            return;
        }
        for (&file, document) in &mut self.open {
            if let Some(work) = &mut document.work {
                work.tick(|| self.workspace.progress(file));
            }
        }
    }

    pub(super) fn take_response(&mut self, response: &Response) {
        for work in self.open.values_mut().filter_map(|document| document.work.as_mut()) {
            work.take_response(response);
        }
    }
}

impl Document {
    fn publish(&mut self, client: Client, diagnostics: Vec<Diagnostic>) {
        let params =
            PublishDiagnosticsParams::new(self.uri.clone(), Some(self.version), diagnostics);
        wire::notify::<PublishDiagnosticsNotification>(params);
        if !self.is_partial {
            self.work = None;
        }
        if std::mem::take(&mut self.needs_refresh) {
            if client.refreshes_lenses {
                wire::ask::<CodeLensRefreshRequest>(());
            }
            if client.refreshes_hints {
                wire::ask::<InlayHintRefreshRequest>(());
            }
        }
    }
}

/// `None` for a document that is no business of rewave's.
fn language_of(path: &Utf8Path, item: &TextDocumentItem) -> Option<Language> {
    // This ending is shared with code for CPUs.
    let signs = ["amdgcn", "amdhsa", "s_endpgm", "s_setpc"];
    if path.extension() == Some("s") && !signs.iter().any(|sign| item.text.contains(sign)) {
        return None;
    }
    let by_id = match item.language_id.as_str() {
        "llvm" => Some(Language::Ir),
        "amdgpu" | "amdgcn" | "asm" => Some(Language::Assembly),
        _ => None,
    };
    Language::of(path).or(by_id)
}

/// `None` if a change came first. The view ends here, since the next change waits for that.
fn diagnose(view: View, client: Client) -> Option<Vec<Diagnostic>> {
    let problems = match wire::guarded(|| Ok(view.problems())) {
        Ok(answer) => answer.ok()?,
        Err(bug) => {
            vec![Problem { range: 0..0, level: Level::Error, code: None, message: bug.to_string() }]
        }
    };
    Some(problems.into_iter().map(|problem| client.diagnostic(view.text(), problem)).collect())
}

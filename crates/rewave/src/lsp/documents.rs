//! The open documents, and the analyses that follow their changes.

use std::{sync::Arc, thread};

use anyhow::Result;
use camino::Utf8PathBuf;
use rewave_db::FileId;
use rewave_ide::{Budgets, Language, Level, Problem};
use rewave_tools::{Footprint, Translation};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Event, Server,
    convert::{self, Span},
    guarded, notify,
    progress::Work,
    translator::{Job, Translator},
};
use crate::commands::check::{config::Config, verdicts};

/// What a document takes from other files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Basis {
    Budgets,
    /// Its flags and headers.
    Translation,
}

/// The document's URI, and the basis.
pub(super) type Key = (String, Basis);

pub(super) struct Open {
    pub(super) file: FileId,
    path: Utf8PathBuf,
    language: Language,
    /// Not while it is C or C++ for a CPU. Its text is kept, since its flags may change.
    pub(super) is_ours: bool,
    version: i64,
    /// Changes with anything that makes earlier results stale.
    generation: u64,
    needs_analysis: bool,
    /// The figures may move without an edit, so the client must be told to ask for them again.
    needs_refresh: bool,
    /// For a source file that is ours.
    translator: Option<Translator>,
    /// While the published diagnostics are behind.
    pub(super) work: Option<Work>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Opened {
    uri: String,
    language_id: String,
    version: i64,
    text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Changed {
    text_document: Versioned,
    content_changes: Vec<Change>,
}

#[derive(Deserialize)]
struct Versioned {
    uri: String,
    version: i64,
}

#[derive(Deserialize)]
struct Change {
    range: Option<Span>,
    text: String,
}

impl Server {
    pub(super) fn open(
        &mut self,
        Opened { uri, language_id, version, text }: Opened,
    ) -> Result<()> {
        let path = convert::path(&uri);
        let by_id = match language_id.as_str() {
            "llvm" => Some(Language::Ir),
            "amdgpu" | "amdgcn" | "asm" => Some(Language::Assembly),
            _ => None,
        };
        let Some(language) = path.as_deref().and_then(Language::of).or(by_id) else {
            return Ok(());
        };
        let path = path.unwrap_or_default();
        // This ending is shared with code for CPUs.
        let signs = ["amdgcn", "amdhsa", "s_endpgm", "s_setpc"];
        if path.extension() == Some("s") && !signs.iter().any(|sign| text.contains(sign)) {
            return Ok(());
        }
        self.close(&uri);
        let open = Open {
            file: self.workspace.open(&path, language, text),
            path,
            language,
            is_ours: language != Language::Source,
            version,
            generation: 0,
            needs_analysis: false,
            needs_refresh: false,
            translator: None,
            work: None,
        };
        self.documents.insert(uri.clone(), open);
        self.decide_ownership(&uri);
        self.invalidate(&uri);
        self.read_budgets(&uri)
    }

    /// Takes up a source file or lets it go, as its flags now have it.
    fn decide_ownership(&mut self, uri: &str) {
        let Some(open) = self.documents.get_mut(uri).filter(|it| it.language == Language::Source)
        else {
            return;
        };
        let mut footprint = Footprint::default();
        let flags = &self.settings.clang_args;
        let was_ours = open.is_ours;
        // While the project's files are broken, it stays as it was.
        open.is_ours =
            rewave_tools::is_for_device(&open.path, flags, &mut footprint).unwrap_or(was_ours);
        if open.is_ours {
            let (events, follower) = (self.events.clone(), self.follower.clone());
            let start = || Translator::start(uri.into(), open.path.clone(), events, follower);
            open.translator.get_or_insert_with(start);
            return;
        }
        open.translator = None;
        self.follower.follow((uri.into(), Basis::Translation), footprint);
        if was_ours {
            open.needs_refresh = true;
            let generation = open.generation;
            self.publish(uri, generation, json!([]));
        }
    }

    pub(super) fn change(
        &mut self,
        Changed { text_document, content_changes }: Changed,
    ) -> Result<()> {
        let Some(open) = self.documents.get_mut(&text_document.uri) else { return Ok(()) };
        let (workspace, file) = (&mut self.workspace, open.file);
        let applied =
            content_changes.into_iter().try_for_each(|Change { range, text }| match range {
                Some(span) => {
                    workspace.edit(file, self.client.bytes(workspace.text(file), span), &text)
                }
                None => {
                    workspace.set_text(file, text);
                    Ok(())
                }
            });
        open.version = text_document.version;
        self.invalidate(&text_document.uri);
        Ok(applied?)
    }

    pub(super) fn close(&mut self, uri: &str) {
        let Some(open) = self.documents.remove(uri) else { return };
        let Open { file, is_ours, .. } = open;
        // Its translator must not ask for anything to be followed after this.
        drop(open);
        self.workspace.close(file);
        self.follower.forget((uri.into(), Basis::Translation));
        self.follower.forget((uri.into(), Basis::Budgets));
        if is_ours {
            notify("textDocument/publishDiagnostics", json!({"uri": uri, "diagnostics": []}));
        }
    }

    pub(super) fn refresh(&mut self, (uri, basis): Key) -> Result<()> {
        self.reconfigure(&uri);
        if basis == Basis::Budgets { self.read_budgets(&uri) } else { Ok(()) }
    }

    /// Budgets that cannot be read leave the last good ones in force.
    fn read_budgets(&mut self, uri: &str) -> Result<()> {
        let Some(open) = self.documents.get(uri) else { return Ok(()) };
        let mut footprint = Footprint::default();
        let config = Config::load(None, &open.path, &mut footprint);
        self.follower.follow((uri.into(), Basis::Budgets), footprint);
        if config.is_ok() || open.is_ours {
            let config = config?;
            let budgets: Budgets = Arc::new(move |it| verdicts::broken_budgets(&config, it));
            self.workspace.set_budgets(open.file, Some(budgets));
        }
        Ok(())
    }

    pub(super) fn reconfigure(&mut self, uri: &str) {
        if let Some(open) = self.documents.get_mut(uri) {
            open.needs_refresh = true;
        }
        self.decide_ownership(uri);
        self.invalidate(uri);
    }

    fn invalidate(&mut self, uri: &str) {
        let generation = self.next_number();
        let Some(open) = self.documents.get_mut(uri) else { return };
        open.generation = generation;
        if !open.is_ours {
            open.needs_analysis = false;
            return;
        }
        open.work.get_or_insert_with(|| Work::new(&open.path));
        match &open.translator {
            Some(translator) => translator.submit(Job {
                generation,
                text: self.workspace.text(open.file).to_string(),
                target: self.workspace.options().target.map(|target| target.to_string()),
                flags: self.settings.clang_args.clone(),
            }),
            None => open.needs_analysis = true,
        }
    }

    pub(super) fn translated(&mut self, uri: &str, generation: u64, translation: Translation) {
        if let Some(open) = self.documents.get_mut(uri).filter(|it| it.generation == generation) {
            self.workspace.set_translation(open.file, translation);
            (open.needs_analysis, open.needs_refresh) = (true, true);
        }
    }

    pub(super) fn start_analyses(&mut self) {
        for (uri, open) in self.documents.iter_mut().filter(|it| it.1.needs_analysis) {
            open.needs_analysis = false;
            let (view, generation) = (self.workspace.view(open.file), open.generation);
            let (uri, client, events) = (uri.clone(), self.client, self.events.clone());
            thread::spawn(move || {
                let problems = guarded(|| Ok(view.problems().ok())).unwrap_or_else(|error| {
                    Some(vec![Problem {
                        range: 0..0,
                        level: Level::Error,
                        message: error.to_string(),
                    }])
                })?;
                let diagnostics =
                    problems.iter().map(|it| client.diagnostic(view.text(), it)).collect();
                drop(view);
                events.send(Event::Analysed { uri, generation, diagnostics }).ok()
            });
        }
    }

    pub(super) fn publish(&mut self, uri: &str, generation: u64, diagnostics: Value) {
        let Some(open) = self.documents.get_mut(uri).filter(|it| it.generation == generation)
        else {
            return;
        };
        let mut params = json!({"uri": uri, "version": open.version});
        params["diagnostics"] = diagnostics;
        notify("textDocument/publishDiagnostics", params);
        open.work = None;
        if std::mem::take(&mut open.needs_refresh) {
            if self.client.refreshes_lenses {
                self.ask("workspace/codeLens/refresh", Value::Null);
            }
            if self.client.refreshes_hints {
                self.ask("workspace/inlayHint/refresh", Value::Null);
            }
        }
    }
}

//! The open documents, and the analyses that follow their changes.

use std::{sync::Arc, thread};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use rewave_clang::Translation;
use rewave_db::FileId;
use rewave_ide::{Budgets, Language, Level, Problem};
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

pub(super) struct Open {
    pub(super) file: FileId,
    path: Utf8PathBuf,
    version: i64,
    /// Changes with anything that makes earlier results stale.
    generation: u64,
    needs_analysis: bool,
    /// The figures may move without an edit, so the client must be told to ask for them again.
    needs_refresh: bool,
    /// For a source file.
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
        // These endings are shared with code for CPUs.
        let is_ours = match language {
            Language::Source => rewave_clang::is_for_device(&path, &self.settings.clang_args),
            _ if path.extension() == Some("s") => {
                ["amdgcn", "amdhsa", "s_endpgm", "s_setpc"].iter().any(|it| text.contains(it))
            }
            _ => true,
        };
        if !is_ours {
            return Ok(());
        }
        self.close(&uri);
        let start = || Translator::start(uri.clone(), path.clone(), self.events.clone());
        let open = Open {
            translator: (language == Language::Source).then(start),
            file: self.workspace.open(&path, language, text),
            path,
            version,
            generation: 0,
            needs_analysis: false,
            needs_refresh: false,
            work: None,
        };
        self.documents.insert(uri.clone(), open);
        self.invalidate(&uri);
        self.read_budgets(&uri)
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
        if let Some(open) = self.documents.remove(uri) {
            self.workspace.close(open.file);
            notify("textDocument/publishDiagnostics", json!({"uri": uri, "diagnostics": []}));
        }
    }

    /// Any file has changed on disk.
    pub(super) fn saved(&mut self, uri: &Value) -> Result<()> {
        let Some(file) = uri.as_str().and_then(convert::path) else { return Ok(()) };
        let is_configuration =
            matches!(file.file_name(), Some("rewave.toml" | "compile_commands.json"));
        let affected = self
            .documents
            .iter()
            .filter(|it| is_configuration || self.workspace.depends_on(it.1.file, &file));
        let affected: Vec<_> = affected.map(|(uri, _)| uri.clone()).collect();
        affected.iter().for_each(|uri| self.reconfigure(uri));
        affected.iter().try_for_each(|uri| self.read_budgets(uri))
    }

    fn read_budgets(&mut self, uri: &str) -> Result<()> {
        if let Some(open) = self.documents.get(uri) {
            self.workspace.set_budgets(open.file, Some(budgets(&open.path)?));
        }
        Ok(())
    }

    pub(super) fn reconfigure(&mut self, uri: &str) {
        if let Some(open) = self.documents.get_mut(uri) {
            open.needs_refresh = true;
        }
        self.invalidate(uri);
    }

    fn invalidate(&mut self, uri: &str) {
        let generation = self.next_number();
        let Some(open) = self.documents.get_mut(uri) else { return };
        open.generation = generation;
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

fn budgets(path: &Utf8Path) -> Result<Budgets> {
    let config = Config::load(None, path)?;
    Ok(Arc::new(move |function| verdicts::broken_budgets(&config, function)))
}

//! The server's own thread: the protocol's stages, and where each event goes.

use std::{
    collections::HashSet,
    sync::mpsc::{Receiver, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::{
    CancelParams, DidChangeConfigurationParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, Id, LspNotificationMethod, LspRequestMethod, Notification as _,
};
use serde_json::Value;

use super::{
    client::Client, documents::Documents, event::Event, extension::CursorNotification,
    progress::TICK, requests, wire,
};

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Starting,
    Running,
    ShutDown,
}

pub(super) struct Server {
    stage: Stage,
    documents: Documents,
    /// The requests that have neither an answer nor a cancellation yet.
    unanswered: HashSet<RequestId>,
    events: Sender<Event>,
}

impl Server {
    pub(super) fn new(documents: Documents, events: Sender<Event>) -> Self {
        Self { stage: Stage::Starting, documents, unanswered: HashSet::new(), events }
    }

    /// Says whether the client shut the server down before it left.
    pub(super) fn run(mut self, queue: &Receiver<Event>) -> bool {
        loop {
            let event = self.next_event(queue);
            if is_last(&event) {
                break;
            }
            if let Err(error) = wire::guarded(|| self.take(event)) {
                wire::show_error(&error);
            }
        }
        self.documents.abandon();
        self.stage == Stage::ShutDown
    }

    /// Analyses start only when no event waits, so that of a burst of changes only the last has one.
    fn next_event(&mut self, queue: &Receiver<Event>) -> Event {
        if let Ok(event) = queue.try_recv() {
            return event;
        }
        self.documents.start_analyses();
        loop {
            self.documents.show_progress();
            match queue.recv_timeout(if self.documents.is_busy() { TICK } else { Duration::MAX }) {
                Ok(event) => return event,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Event::Disconnected,
            }
        }
    }

    fn take(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Client(Message::Request(request)) => self.request(request)?,
            Event::Client(Message::Notification(notification)) if self.stage == Stage::Running => {
                self.notification(notification)?;
            }
            Event::Client(Message::Response(response)) => self.documents.take_response(&response),
            Event::Answered(response) if self.unanswered.remove(&response.id) => {
                wire::send(response);
            }
            Event::Analysed(revision, found) => self.documents.take_analysis(revision, found),
            Event::Translated(revision, compiled) => {
                self.documents.take_translation(revision, *compiled)
            }
            Event::Stale(key) => self.documents.refresh(key)?,
            _ => {}
        }
        Ok(())
    }

    fn request(&mut self, Request { id, method, params }: Request) -> Result<()> {
        match (self.stage, LspRequestMethod::from(method.as_str())) {
            (Stage::Starting, LspRequestMethod::Initialize) => self.initialize(id, &params)?,
            (Stage::Starting, _) => {
                wire::refuse(id, ErrorCode::ServerNotInitialized, "not initialized");
            }
            (Stage::Running, LspRequestMethod::Initialize) | (Stage::ShutDown, _) => {
                wire::refuse(id, ErrorCode::InvalidRequest, "it is too late for this request");
            }
            (Stage::Running, LspRequestMethod::Shutdown) => {
                self.stage = Stage::ShutDown;
                wire::send(Response::new_ok(id, ()));
            }
            (Stage::Running, method) => self.start_answer(id, method, params),
        }
        Ok(())
    }

    /// The parameters are not read as a whole, so that no odd field among them keeps a client out.
    fn initialize(&mut self, id: RequestId, params: &Value) -> Result<()> {
        self.stage = Stage::Running;
        self.documents.client = Client::new(&params["capabilities"]);
        wire::send(Response::new_ok(id, requests::capabilities(self.documents.client)));
        self.documents.configure(&params["initializationOptions"])
    }

    fn start_answer(&mut self, id: RequestId, method: LspRequestMethod<'_>, params: Value) {
        match requests::prepare(&self.documents, method, params) {
            None => {
                wire::refuse(id, ErrorCode::MethodNotFound, format!("`{method}` is not supported"))
            }
            Some(Err(error)) => wire::refuse(id, ErrorCode::InvalidParams, error.to_string()),
            Some(Ok(answer)) => {
                self.unanswered.insert(id.clone());
                let events = self.events.clone();
                thread::spawn(move || {
                    events.send(Event::Answered(wire::response(id, answer))).ok()
                });
            }
        }
    }

    fn notification(&mut self, Notification { method, params }: Notification) -> Result<()> {
        let unreadable = || format!("`{method}` is ignored");
        match LspNotificationMethod::from(method.as_str()) {
            LspNotificationMethod::CancelRequest => {
                let params: CancelParams = wire::parse(params).with_context(unreadable)?;
                self.cancel(params.id);
            }
            LspNotificationMethod::WorkspaceDidChangeConfiguration => {
                // Some clients send it bare, to say that the settings can be asked for.
                let params: DidChangeConfigurationParams = wire::parse(params).unwrap_or_default();
                self.documents.configure(&params.settings["rewave"])?;
            }
            LspNotificationMethod::TextDocumentDidOpen => {
                let params: DidOpenTextDocumentParams =
                    wire::parse(params).with_context(unreadable)?;
                self.documents.open(params.text_document)?;
            }
            LspNotificationMethod::TextDocumentDidChange => {
                self.documents.change(wire::parse(params).with_context(unreadable)?)?;
            }
            LspNotificationMethod::TextDocumentDidClose => {
                let params: DidCloseTextDocumentParams =
                    wire::parse(params).with_context(unreadable)?;
                self.documents.close(&params.text_document.uri);
            }
            method if method == CursorNotification::METHOD => {
                self.documents.move_cursor(&wire::parse(params).with_context(unreadable)?);
            }
            _ => {}
        }
        Ok(())
    }

    fn cancel(&mut self, id: Id) {
        let id = match id {
            Id::Int(number) => RequestId::from(number),
            Id::String(text) => RequestId::from(text),
        };
        if self.unanswered.remove(&id) {
            wire::refuse(id, ErrorCode::RequestCanceled, "cancelled");
        }
    }
}

fn is_last(event: &Event) -> bool {
    match event {
        Event::Client(Message::Notification(notification)) => {
            LspNotificationMethod::from(notification.method.as_str()) == LspNotificationMethod::Exit
        }
        Event::Disconnected => true,
        _ => false,
    }
}

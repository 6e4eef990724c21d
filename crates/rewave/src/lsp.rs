//! `rewave lsp`: the language server.
//!
//! One thread owns the documents and takes every change in order. Each question runs on a thread of
//! its own with a view, which the next change to its document cancels.

mod convert;
mod documents;
mod progress;
mod requests;
mod settings;
mod translator;

use std::{
    collections::{BTreeMap, HashSet},
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    process::ExitCode,
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};

use anyhow::Result;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use rewave_ide::Workspace;
use serde_json::{Value, json};

use self::{
    convert::Client,
    documents::{Key, Open},
    settings::Settings,
};
use crate::changes::{Changes, Follower};

/// How often progress is looked at.
const TICK: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Neither read nor write the disk cache
    #[arg(long)]
    no_cache: bool,
    /// Some clients pass this; there is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

enum Event {
    Client(Message),
    Disconnected,
    Answered(Response),
    /// The diagnostics of one generation of a document.
    Analysed {
        uri: String,
        generation: u64,
        diagnostics: Value,
    },
    Translated {
        uri: String,
        generation: u64,
        translation: rewave_tools::Translation,
    },
    /// The file system has changed under part of what a document's figures rest on.
    Stale(Key),
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Starting,
    Running,
    ShutDown,
}

struct Server {
    stage: Stage,
    client: Client,
    settings: Settings,
    workspace: Workspace,
    documents: BTreeMap<String, Open>,
    /// The requests that have neither an answer nor a cancellation yet.
    unanswered: HashSet<RequestId>,
    events: Sender<Event>,
    follower: Follower<Key>,
    /// Numbers the generations of documents, and our own requests.
    counter: u64,
}

pub(crate) fn serve(flags: &Options) -> Result<ExitCode> {
    // A server lives for days and mostly idles, so what an analysis frees goes back at once.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    // Linux would fill those gaps again, to make huge pages of them.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    let (events, queue) = mpsc::channel();
    let reader = events.clone();
    thread::spawn(move || read(&reader));
    // A client's own watching covers only its workspace, and not every client has any.
    let (mut changes, follower) = Changes::new();
    let stale = events.clone();
    thread::spawn(move || {
        let mut keys = std::iter::repeat_with(|| changes.wait()).flatten();
        keys.try_for_each(|key| stale.send(Event::Stale(key)).ok())
    });
    let mut options = rewave_db::Options::default();
    options.cache = crate::commands::cache::of_user(flags.no_cache)?;
    let (client, settings, documents, unanswered) = Default::default();
    let mut server = Server {
        stage: Stage::Starting,
        client,
        settings,
        workspace: Workspace::new(options),
        documents,
        unanswered,
        events,
        follower,
        counter: 0,
    };
    loop {
        // Of a burst of changes, only the last is analysed.
        let event = queue.try_recv().or_else(|_| {
            server.start_analyses();
            server.show_progress();
            let is_busy = server.documents.values().any(|open| open.work.is_some());
            queue.recv_timeout(if is_busy { TICK } else { Duration::MAX })
        });
        match event {
            Err(RecvTimeoutError::Timeout) => {}
            Ok(Event::Client(Message::Notification(it))) if it.method == "exit" => break,
            Ok(Event::Disconnected) | Err(_) => break,
            Ok(event) => {
                if let Err(error) = guarded(|| server.take(event)) {
                    show_error(&error);
                }
            }
        }
    }
    let is_orderly = server.stage == Stage::ShutDown;
    server.workspace.abandon();
    Ok(if is_orderly { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn read(events: &Sender<Event>) -> Option<()> {
    let mut input = io::stdin().lock();
    loop {
        match Message::read(&mut input) {
            Ok(Some(message)) => events.send(Event::Client(message)).ok()?,
            Err(error) if error.kind() == io::ErrorKind::InvalidData => show_error(&error.into()),
            _ => return events.send(Event::Disconnected).ok(),
        }
    }
}

/// Turns a panic into an error.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        anyhow::bail!("internal error, which is a bug in rewave: {cause}")
    })
}

fn respond(id: RequestId, work: impl FnOnce() -> Result<Value>) -> Response {
    let error = match guarded(work) {
        Ok(result) => return Response { id, response_result: Ok(result) },
        Err(error) => error,
    };
    let code = if error.is::<rewave_db::Cancelled>() {
        ErrorCode::ContentModified
    } else if error.is::<serde_json::Error>() {
        ErrorCode::InvalidParams
    } else {
        ErrorCode::InternalError
    };
    Response::new_err(id, code as i32, format!("{error:#}"))
}

fn send(message: impl Into<Message>) {
    // If the client has gone, the reader ends the server.
    _ = message.into().write(&mut io::BufWriter::new(io::stdout().lock()));
}

fn notify(method: &str, params: Value) {
    send(Notification { method: method.into(), params });
}

fn show_error(error: &anyhow::Error) {
    notify("window/showMessage", json!({"type": 1, "message": format!("rewave: {error:#}")}));
}

impl Server {
    fn next_number(&mut self) -> u64 {
        self.counter += 1;
        self.counter
    }

    fn ask(&mut self, method: &str, params: Value) -> RequestId {
        let id = RequestId::from(format!("rewave/{}", self.next_number()));
        send(Request { id: id.clone(), method: method.into(), params });
        id
    }

    fn take(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Client(Message::Request(request)) => self.request(request)?,
            Event::Client(Message::Notification(it)) if self.stage == Stage::Running => {
                self.notification(&it.method, it.params)?;
            }
            Event::Client(Message::Response(response)) => self.begin_progress(&response),
            Event::Answered(response) if self.unanswered.remove(&response.id) => send(response),
            Event::Analysed { uri, generation, diagnostics } => {
                self.publish(&uri, generation, diagnostics)
            }
            Event::Translated { uri, generation, translation } => {
                self.translated(&uri, generation, translation)
            }
            Event::Stale(key) => self.refresh(key)?,
            _ => {}
        }
        Ok(())
    }

    fn request(&mut self, Request { id, method, params }: Request) -> Result<()> {
        let refusal =
            |code: ErrorCode, why: &str| Response::new_err(id.clone(), code as i32, why.into());
        match (self.stage, method.as_str()) {
            (Stage::Starting, "initialize") => {
                (self.stage, self.client) = (Stage::Running, Client::new(&params["capabilities"]));
                send(Response::new_ok(id, requests::capabilities(self.client)));
                self.configure(&params["initializationOptions"])?;
            }
            (Stage::Starting, _) => {
                send(refusal(ErrorCode::ServerNotInitialized, "not initialized"))
            }
            (Stage::Running, "initialize") | (Stage::ShutDown, _) => {
                send(refusal(ErrorCode::InvalidRequest, "it is too late for this request"));
            }
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                send(Response::new_ok(id, Value::Null));
            }
            _ => match requests::prepare(self, &method, params) {
                None => send(refusal(
                    ErrorCode::MethodNotFound,
                    &format!("`{method}` is not supported"),
                )),
                Some(answer) => {
                    self.unanswered.insert(id.clone());
                    let events = self.events.clone();
                    thread::spawn(move || events.send(Event::Answered(respond(id, answer))).ok());
                }
            },
        }
        Ok(())
    }

    fn notification(&mut self, method: &str, mut params: Value) -> Result<()> {
        match method {
            "$/cancelRequest" => {
                let id = serde_json::from_value(params["id"].take())?;
                if self.unanswered.remove(&id) {
                    send(Response::new_err(
                        id,
                        ErrorCode::RequestCanceled as i32,
                        "cancelled".into(),
                    ));
                }
            }
            "workspace/didChangeConfiguration" => self.configure(&params["settings"]["rewave"])?,
            "textDocument/didOpen" => {
                self.open(serde_json::from_value(params["textDocument"].take())?)?
            }
            "textDocument/didChange" => self.change(serde_json::from_value(params)?)?,
            "textDocument/didClose" => {
                self.close(params["textDocument"]["uri"].as_str().unwrap_or_default())
            }
            _ => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_the_error_of_its_request() {
        let response = respond(7.into(), || std::panic::resume_unwind(Box::new("no such line")));
        let error = response.response_result.unwrap_err();
        assert_eq!(error.code, ErrorCode::InternalError as i32);
        assert!(error.message.ends_with("no such line"));
    }
}

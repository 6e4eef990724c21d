//! Tells the client how a long analysis is going.

use std::time::{Duration, Instant};

use camino::Utf8Path;
use lsp_server::{RequestId, Response};
use serde_json::{Value, json};

use super::{Server, TICK, notify};

/// Work that is done sooner than this is not mentioned.
const PATIENCE: Duration = Duration::from_millis(300);

/// Its end is reported when it is dropped.
pub(super) struct Work {
    title: String,
    /// When it began, or was last reported.
    since: Instant,
    state: State,
}

enum State {
    Quiet,
    /// The client has been asked to accept a token.
    Offered(RequestId, String),
    Shown(String),
}

fn report(token: &str, value: Value) {
    notify("$/progress", json!({"token": token, "value": value}));
}

impl Work {
    pub(super) fn new(path: &Utf8Path) -> Self {
        let title = format!("Compiling {}", path.file_name().unwrap_or("GPU code"));
        Self { title, since: Instant::now(), state: State::Quiet }
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        if let State::Shown(token) = &self.state {
            report(token, json!({"kind": "end"}));
        }
    }
}

impl Server {
    pub(super) fn show_progress(&mut self) {
        let mut documents = std::mem::take(&mut self.documents);
        for open in documents.values_mut() {
            let Some(work) = &mut open.work else { continue };
            match &work.state {
                State::Quiet if self.client.shows_progress && work.since.elapsed() >= PATIENCE => {
                    let token = format!("rewave/progress/{}", self.next_number());
                    let id = self.ask("window/workDoneProgress/create", json!({"token": token}));
                    work.state = State::Offered(id, token);
                }
                State::Shown(token) if work.since.elapsed() >= TICK => {
                    let progress = self.workspace.progress(open.file);
                    let (done, total) = (progress.done(), progress.total());
                    if done < total {
                        let (message, percentage) = (format!("{done}/{total}"), 100 * done / total);
                        report(
                            token,
                            json!({"kind": "report", "message": message, "percentage": percentage}),
                        );
                    }
                    work.since = Instant::now();
                }
                _ => {}
            }
        }
        self.documents = documents;
    }

    pub(super) fn begin_progress(&mut self, response: &Response) {
        for work in self.documents.values_mut().filter_map(|open| open.work.as_mut()) {
            if let State::Offered(id, token) = &work.state
                && *id == response.id
                && response.response_result.is_ok()
            {
                report(token, json!({"kind": "begin", "title": work.title, "percentage": 0}));
                work.state = State::Shown(token.clone());
            }
        }
    }
}

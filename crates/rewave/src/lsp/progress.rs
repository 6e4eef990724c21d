//! Tells the client how a long analysis is going.

use std::time::{Duration, Instant};

use camino::Utf8Path;
use lsp_server::{RequestId, Response};
use lsp_types::{
    ProgressNotification, ProgressParams, ProgressToken, WorkDoneProgressBegin,
    WorkDoneProgressCreateParams, WorkDoneProgressCreateRequest, WorkDoneProgressEnd,
    WorkDoneProgressReport,
};
use rewave_db::Progress;
use serde::Serialize;

use super::wire;

/// How often progress is looked at.
pub(super) const TICK: Duration = Duration::from_millis(200);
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
    Offered(RequestId, ProgressToken),
    Shown(ProgressToken),
}

impl Work {
    pub(super) fn new(path: &Utf8Path) -> Self {
        let title = format!("Compiling {}", path.file_name().unwrap_or("GPU code"));
        Self { title, since: Instant::now(), state: State::Quiet }
    }

    /// Tells the client whatever is due.
    pub(super) fn tick(&mut self, progress: impl FnOnce() -> Progress) {
        match &self.state {
            State::Quiet if self.since.elapsed() >= PATIENCE => {
                let token =
                    ProgressToken::from(format!("rewave/progress/{}", wire::unique_number()));
                let params = WorkDoneProgressCreateParams { token: token.clone() };
                self.state =
                    State::Offered(wire::ask::<WorkDoneProgressCreateRequest>(params), token);
            }
            State::Shown(token) if self.since.elapsed() >= TICK => {
                report_share(token, &progress());
                self.since = Instant::now();
            }
            _ => {}
        }
    }

    /// Begins to show the work, if this is the client's acceptance of its token.
    pub(super) fn take_response(&mut self, response: &Response) {
        if let State::Offered(id, token) = &self.state
            && *id == response.id
            && response.response_result.is_ok()
        {
            let title = self.title.clone();
            report(
                token,
                WorkDoneProgressBegin { title, percentage: Some(0), ..Default::default() },
            );
            self.state = State::Shown(token.clone());
        }
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        if let State::Shown(token) = &self.state {
            report(token, WorkDoneProgressEnd::default());
        }
    }
}

fn report_share(token: &ProgressToken, progress: &Progress) {
    let done = progress.done();
    let total = progress.total();
    if done < total {
        let message = Some(format!("{done}/{total}"));
        let percentage = Some((100 * done / total) as u32);
        report(token, WorkDoneProgressReport { message, percentage, cancellable: None });
    }
}

fn report(token: &ProgressToken, step: impl Serialize) {
    let value = serde_json::to_value(step).expect("every key of a step is a string");
    wire::notify::<ProgressNotification>(ProgressParams { token: token.clone(), value });
}

//! Typed messages, to and from the client's streams.

use std::{
    io::{self, Write},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::atomic::{AtomicU64, Ordering},
};

use anyhow::Result;
use lsp_server::{ErrorCode, Message, RequestId, Response, ResponseError};
use lsp_types::{MessageType, Notification, Request, ShowMessageNotification, ShowMessageParams};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

/// The next message that can be read. `None` once the client has gone.
pub(super) fn receive() -> Option<Message> {
    loop {
        match Message::read(&mut io::stdin().lock()) {
            Err(error) if error.kind() == io::ErrorKind::InvalidData => refuse_unreadable(error),
            read => return read.ok().flatten(),
        }
    }
}

fn refuse_unreadable(error: io::Error) {
    /// Its id is `null`, since that of the message is not known.
    #[derive(Serialize)]
    struct Refusal {
        id: (),
        error: ResponseError,
    }
    let code = ErrorCode::ParseError as i32;
    let message = error.to_string();
    send(Refusal { id: (), error: ResponseError { code, message, data: None } });
    show_error(&error.into());
}

/// Reads a message's parameters.
pub(super) fn parse<P: DeserializeOwned>(mut params: Value) -> serde_json::Result<P> {
    clamp_positions(&mut params);
    serde_json::from_value(params)
}

/// For "the end", some clients give the largest number of their own language, and not the protocol's.
/// serde_json reads nothing that is nested deeply enough to overflow the stack here.
fn clamp_positions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(clamp_positions),
        Value::Object(fields) => {
            for (name, field) in fields {
                let is_too_large = field.as_f64().is_some_and(|it| it > u32::MAX.into());
                if is_too_large && matches!(name.as_str(), "line" | "character") {
                    *field = u32::MAX.into();
                }
                clamp_positions(field);
            }
        }
        _ => {}
    }
}

/// Goes straight to bytes. A tree of JSON on the way would cost each keystroke thousands of
/// allocations, since all the diagnostics are sent again.
pub(super) fn send(message: impl Serialize) {
    #[derive(Serialize)]
    struct Envelope<M> {
        jsonrpc: &'static str,
        #[serde(flatten)]
        message: M,
    }
    let body = serde_json::to_vec(&Envelope { jsonrpc: "2.0", message });
    let body = body.expect("every key of a message is a string");
    let mut out = io::stdout().lock();
    let written = write!(out, "Content-Length: {}\r\n\r\n", body.len());
    // If the client has gone, the reader ends the server.
    _ = written.and_then(|()| out.write_all(&body)).and_then(|()| out.flush());
}

pub(super) fn notify<N: Notification>(params: N::Params) {
    #[derive(Serialize)]
    struct Notice<P> {
        method: &'static str,
        params: P,
    }
    send(Notice { method: N::METHOD.as_str(), params });
}

/// Gives the id that the client's response will have.
pub(super) fn ask<R: Request>(params: R::Params) -> RequestId {
    let id = RequestId::from(format!("rewave/{}", unique_number()));
    send(lsp_server::Request::new(id.clone(), R::METHOD.to_string(), params));
    id
}

pub(super) fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub(super) fn refuse(id: RequestId, code: ErrorCode, why: impl Into<String>) {
    send(Response::new_err(id, code as i32, why.into()));
}

pub(super) fn show_error(error: &anyhow::Error) {
    let message = format!("rewave: {error:#}");
    notify::<ShowMessageNotification>(ShowMessageParams { kind: MessageType::Error, message });
}

/// Turns a panic into an error.
pub(super) fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        anyhow::bail!("internal error, which is a bug in rewave: {cause}")
    })
}

/// The response to a request, whatever comes of the work on it.
pub(super) fn response(id: RequestId, work: impl FnOnce() -> Result<Value>) -> Response {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_the_error_of_its_request() {
        let response = response(7.into(), || std::panic::resume_unwind(Box::new("no such line")));
        let error = response.response_result.unwrap_err();
        assert_eq!(error.code, ErrorCode::InternalError as i32);
        assert!(error.message.ends_with("no such line"));
    }
}

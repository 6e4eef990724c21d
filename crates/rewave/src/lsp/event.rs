//! What reaches the server's own thread.

use lsp_server::{Message, Response};
use lsp_types::Diagnostic;
use rewave_db::FileId;
use rewave_source::Compiled;

pub(super) enum Event {
    Client(Message),
    Disconnected,
    Answered(Response),
    Analysed(Revision, Vec<Diagnostic>),
    Translated(Revision, Box<Compiled>),
    /// The file system has changed under part of what a document's figures rest on.
    Stale(Key),
}

/// One state of one document. Anything that makes earlier results stale starts another.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Revision {
    pub(super) file: FileId,
    /// No two revisions share one, though a closed document's id is used again.
    pub(super) number: u64,
}

/// What a document takes from other files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Basis {
    Budgets,
    /// Its flags and headers.
    Translation,
}

/// What the files that are followed are known by.
pub(super) type Key = (FileId, Basis);

//! One document at one moment. Each feature adds its questions in a module of its own.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rewave_db::{Cancelled, Encoding, Snapshot, Text};

use crate::{history::History, language::Language, source::Source};

pub type Result<T> = std::result::Result<T, Cancelled>;

/// The document as it was when the view was taken. The next change cancels it, and waits for it.
#[derive(Clone)]
pub struct View {
    pub(crate) language: Language,
    pub(crate) source: Option<Arc<Source>>,
    pub(crate) history: Arc<Mutex<History>>,
    pub(crate) snapshot: Snapshot,
}

impl View {
    pub fn text(&self) -> &Text {
        self.source.as_ref().map_or(self.snapshot.text(), |source| &source.text)
    }

    /// The history, brought up to this view. No view of an older text can still exist.
    pub(crate) fn history(&self) -> Result<MutexGuard<'_, History>> {
        let report = self.snapshot.report()?;
        let mut history = self.history.lock().unwrap_or_else(PoisonError::into_inner);
        history.observe(report, self.is_partial());
        Ok(history)
    }

    pub(crate) fn is_partial(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.is_partial)
    }

    /// From 0.
    pub(crate) fn line_of(&self, offset: usize) -> usize {
        self.text().position(offset, Encoding::Utf8).line
    }
}

//! Diagnostics, placed in the module's text.

use rewave_ir::split::Key;
use serde::Serialize;

use crate::{
    database::Db,
    queries::{
        findings::{Finding, findings},
        symbols::Scope,
    },
    source::Source,
};

/// An error or warning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops a build.
    pub severity: Severity,
    /// One sentence, with no place in it.
    pub message: String,
    /// The function or variable that it is about, if any.
    pub symbol: Option<String>,
    /// Where it is.
    #[serde(flatten)]
    pub location: Location,
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The module cannot be built.
    Error,
    /// The module can be built, but perhaps not as its author meant.
    Warning,
}

/// A place in the module's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// In bytes from the start.
    pub offset: usize,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

impl Location {
    /// Moves forward to `offset`.
    fn advance(&mut self, text: &str, offset: usize) {
        let mut passed = &text[self.offset..offset];
        if let Some(last) = memchr::memrchr(b'\n', passed.as_bytes()) {
            self.line += memchr::memchr_iter(b'\n', passed.as_bytes()).count();
            (self.column, passed) = (1, &passed[last + 1..]);
        }
        self.column += passed.trim_start_matches('\u{feff}').chars().count();
        self.offset = offset;
    }
}

pub(crate) fn collect(db: &dyn Db, source: &Source) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let mut location = Location { offset: 0, line: 1, column: 1 };
    let mut add = |start: u32, key: Option<&Key>, Finding { severity, offset, message }| {
        location.advance(&source.text, (start + offset) as usize);
        let symbol = if let Some(Key::Symbol(name)) = key { Some(name.to_string()) } else { None };
        diagnostics.push(Diagnostic { severity, message, symbol, location });
    };
    if source.is_too_large {
        add(
            0,
            None,
            Finding::error(0, format!("the module is over {} bytes", crate::MAX_MODULE_BYTES)),
        );
    }
    for (start, key, finding) in source.import.iter().flat_map(|import| import.findings(db)) {
        add(start, key, finding);
    }
    for (piece, item) in source.pieces.iter().zip(&source.items) {
        let add = |finding| add(piece.span.start, piece.key.as_ref(), finding);
        match (item, &piece.key) {
            (&Some(item), _) => findings(db, item).iter().cloned().for_each(add),
            (None, Some(key)) => {
                [Finding::error(0, format!("{key} is defined twice"))].into_iter().for_each(add);
            }
            (None, None) => {
                let fault = rewave_ir::check_item(piece.text(&source.text), &Scope(db));
                fault.iter().map(Finding::from).for_each(add);
            }
        }
    }
    diagnostics
}

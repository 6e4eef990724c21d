//! Diagnostics, placed in the module's text.

use rewave_ir::split::Key;
use serde::Serialize;

use crate::{
    database::Db,
    ledger::Ledger,
    queries::{findings::Finding, symbols::Scope},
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

pub(crate) fn collect(db: &dyn Db, source: &Source, ledger: &Ledger) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let mut add = |start: u32, key: Option<&Key>, Finding { severity, offset, message }| {
        let location = source.text.locate((start + offset) as usize);
        let symbol = if let Some(Key::Symbol(name)) = key { Some(name.to_string()) } else { None };
        diagnostics.push(Diagnostic { severity, message, symbol, location });
    };
    if source.is_too_large {
        let message = format!("the module is over {} bytes", crate::MAX_MODULE_BYTES);
        add(0, None, Finding::error(0, message));
    }
    for (start, key, finding) in source.import.iter().flat_map(|import| import.findings(db)) {
        add(start, key, finding);
    }
    let faulty = ledger.findings.keys().filter_map(|item| source.places.get(item).copied());
    let mut faulty: Vec<_> = faulty.chain(source.strays.iter().copied()).collect();
    faulty.sort_unstable();
    for index in faulty {
        let piece = &source.pieces[index];
        let add = |finding| add(piece.span.start, piece.key.as_ref(), finding);
        match (&source.items[index], &piece.key) {
            (Some(item), _) => ledger.findings[item].iter().cloned().for_each(add),
            (None, Some(key)) => {
                [Finding::error(0, format!("{key} is defined twice"))].into_iter().for_each(add);
            }
            (None, None) => {
                let text = source.text.slice(source.range(index)).unwrap_or_default();
                rewave_ir::check_item(&text, &Scope(db)).iter().map(Finding::from).for_each(add);
            }
        }
    }
    diagnostics
}

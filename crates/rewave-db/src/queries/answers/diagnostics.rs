//! Diagnostics: the findings, placed in the module's text.

use rewave_ir::{limits::MODULE_BYTES, split::Key};

use super::findings::{Finding, check_engine, module_findings};
use crate::{
    database::Db,
    inputs::{Document, Import},
    model::{Diagnostic, DiagnosticCode},
    queries::{resources::local::usage, source::Scope},
};

/// A finding, with the offset that it counts from and the item that it is about.
type Anchored<'a> = (usize, Option<&'a Key>, Finding);

/// Errors and warnings, in the order of the text.
#[salsa::tracked(returns(deref))]
pub fn diagnostics(db: &dyn Db) -> Vec<Diagnostic> {
    let document = db.document();
    let mut found = Vec::new();
    if document.is_too_large {
        let message = format!("the module is over {MODULE_BYTES} bytes");
        found.push((0, None, Finding::error(DiagnosticCode::TooLarge, 0, message)));
    }
    found.extend(check_engine(db).map(|finding| (0, None, finding)));
    found.extend(document.import.iter().flat_map(assembly_errors));
    // Where assembly has errors, they are why a function cannot be decoded.
    let is_garbled = document.import.as_ref().is_some_and(|import| !import.errors.is_empty());
    for (item, finding) in module_findings(db) {
        if !is_garbled || usage(db, *item).is_some() {
            let start = document.start_of(*item, item.name(db)).unwrap_or(0);
            found.push((start, Some(item.key(db)), finding.clone()));
        }
    }
    for &piece in &document.strays {
        let start = document.range(piece).start;
        let key = document.pieces[piece].key.as_ref();
        found.extend(stray_findings(db, document, piece).into_iter().map(|it| (start, key, it)));
    }
    found.sort_by_key(|&(start, ..)| start);
    found.into_iter().map(|anchored| place(document, anchored)).collect()
}

fn assembly_errors(import: &Import) -> impl Iterator<Item = Anchored<'_>> {
    import.errors.iter().map(|error| {
        let finding = Finding::error(DiagnosticCode::UnreadableAssembly, 0, &error.message);
        (error.offset as usize, None, finding)
    })
}

fn stray_findings(db: &dyn Db, document: &Document, piece: usize) -> Vec<Finding> {
    if let Some(key) = &document.pieces[piece].key {
        let message = format!("{key} is defined twice");
        return vec![Finding::error(DiagnosticCode::DuplicateDefinition, 0, message)];
    }
    let text = document.text.slice(document.range(piece)).unwrap_or_default();
    rewave_ir::check_item(&text, &Scope(db)).iter().map(Finding::unreadable).collect()
}

fn place(document: &Document, (start, key, finding): Anchored<'_>) -> Diagnostic {
    let word = document.text.word_at(start + finding.offset as usize);
    Diagnostic {
        severity: finding.severity,
        code: finding.code,
        rule: finding.rule,
        message: finding.message,
        symbol: match key {
            Some(Key::Symbol(name)) => Some(name.to_string()),
            _ => None,
        },
        location: document.text.locate(word.start),
        end: document.text.locate(word.end),
    }
}

//! From a function's text to its IR.

use std::hash::{Hash, Hasher};

use rewave_ir::{Error, Function, Positions};

use super::{
    scope::RecordingScope,
    symbols::{check_references, declaration, is_emitted_function},
};
use crate::{database::Db, inputs::Item};

/// One version of a function's IR, as the key of all that is compiled from it.
///
/// Its content is its identity, and holds no positions, value names or numbers of attributes and
/// metadata. So a query that is keyed by it does not depend on the text at all: it survives a
/// renumbering, is not even checked when a body changes, and is freed with its version.
#[salsa::tracked]
pub(crate) struct Ir<'db> {
    #[returns(copy)]
    pub(crate) item: Item,
    content: Content,
}

/// salsa compares the fields of structs whose hashes are equal, so a cheap hash will do.
#[derive(PartialEq, Eq)]
pub(crate) struct Content(Box<Function>);

impl Hash for Content {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.values.len().hash(state);
    }
}

impl<'db> Ir<'db> {
    pub(crate) fn function(self, db: &'db dyn Db) -> &'db Function {
        &self.content(db).0
    }
}

#[derive(Default, salsa::SalsaValue)]
pub(crate) struct ParsedFunction<'db> {
    /// `None` if errors leave nothing to compile.
    ir: Option<Ir<'db>>,
    pub(crate) positions: Positions,
    pub(crate) errors: Box<[Error]>,
    /// Of the symbols that it names.
    pub(crate) unresolved: Box<[Error]>,
    /// The types, metadata and attribute groups that were read.
    pub(crate) reads: Box<[Item]>,
}

/// Changes with any edit to the function's text, so costly work is keyed by its [`Ir`] instead.
#[salsa::tracked(no_eq)]
pub(crate) fn parsed_function(db: &dyn Db, function: Item) -> ParsedFunction<'_> {
    if !declaration(db, function).is_some_and(is_emitted_function) {
        return ParsedFunction::default();
    }
    let scope = RecordingScope::new(db);
    let parse = || rewave_ir::parse_function(function.text(db), &scope);
    let (parsed, positions) = db.stopwatch().time("parse and verify", parse);
    let unresolved = check_references(db, &parsed.references);
    let ir = match parsed.value {
        Some(ir) if unresolved.is_empty() => Some(Ir::new(db, function, Content(Box::new(ir)))),
        _ => None,
    };
    let reads = scope.into_reads();
    ParsedFunction { ir, positions, errors: parsed.errors, unresolved: unresolved.into(), reads }
}

/// Verified IR. `None` if the symbol is not a function with a body, or has errors.
pub(crate) fn function_ir(db: &dyn Db, function: Item) -> Option<Ir<'_>> {
    parsed_function(db, function).ir
}

pub(crate) fn function_body(db: &dyn Db, function: Item) -> Option<&Function> {
    Some(function_ir(db, function)?.function(db))
}

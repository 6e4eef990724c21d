//! What one symbol may know of another. All of it comes from headers, and none from a body.

use rewave_ir::{
    Declaration, DeclarationKind, Error, Linkage, Lookup, Parsed, Reference, Resolved, SymbolFacts,
};

use super::scope::Scope;
use crate::{
    database::Db,
    inputs::{Format, Item},
};

/// `None` for a name that the module lacks.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn parsed_declaration(db: &dyn Db, symbol: Item) -> Option<Parsed<Declaration>> {
    let header = symbol.header(db);
    if header.is_empty() {
        return None;
    }
    let parse = || rewave_ir::parse_declaration(header, &Scope(db));
    Some(db.stopwatch().time("parse declarations", parse))
}

pub(crate) fn declaration(db: &dyn Db, symbol: Item) -> Option<&Declaration> {
    parsed_declaration(db, symbol)?.value.as_ref()
}

#[salsa::tracked(returns(as_ref))]
pub(crate) fn resolved(db: &dyn Db, symbol: Item) -> Option<Resolved> {
    declaration(db, symbol)?.resolve(|name| declaration(db, db.symbol(name)))
}

pub(crate) fn facts(db: &dyn Db, symbol: Item) -> Option<&SymbolFacts> {
    Some(&resolved(db, symbol)?.facts)
}

/// The symbol that a name stands for, with aliases followed.
pub(crate) fn follow(db: &dyn Db, name: &str) -> Item {
    let symbol = db.symbol(name);
    match resolved(db, symbol) {
        Some(Resolved { aliasee: Some((target, _)), .. }) => db.symbol(target),
        _ => symbol,
    }
}

#[salsa::tracked(returns(copy))]
pub(crate) fn lookup(db: &dyn Db, symbol: Item) -> Lookup {
    match parsed_declaration(db, symbol) {
        None => Lookup::Undefined,
        Some(Parsed { value: Some(declaration), .. }) if resolved(db, symbol).is_some() => {
            Lookup::Found { address_space: declaration.address_space() }
        }
        Some(_) => Lookup::Broken,
    }
}

pub(crate) fn check_references(db: &dyn Db, references: &[Reference]) -> Vec<Error> {
    references.iter().filter_map(|each| each.check(lookup(db, db.symbol(&each.name)))).collect()
}

/// Whether a variable only instructs the compiler, as `llvm.used` does, and is not emitted.
pub(crate) fn is_directive(name: &str, declaration: &Declaration) -> bool {
    name.starts_with("llvm.") || declaration.section.as_deref() == Some("llvm.metadata")
}

/// Whether a symbol is a function that this module emits.
pub(crate) fn is_emitted_function(declaration: &Declaration) -> bool {
    matches!(declaration.kind, DeclarationKind::Function { has_body: true, .. })
        && declaration.linkage != Linkage::AvailableExternally
}

/// Whether a symbol is one of the [`functions`].
pub(crate) fn is_function(db: &dyn Db, symbol: Item) -> bool {
    match db.module().format(db) {
        Format::Ir => declaration(db, symbol).is_some_and(is_emitted_function),
        Format::Assembly(_) | Format::Binary(_) => symbol.imported(db).is_some(),
    }
}

/// Whether the module has a symbol's contents, and not only its name.
pub(crate) fn is_defined(db: &dyn Db, symbol: Item) -> bool {
    match facts(db, symbol) {
        Some(facts) => facts.defined,
        None => symbol.imported(db).is_some(),
    }
}

pub(crate) fn is_kernel(db: &dyn Db, function: Item) -> bool {
    match facts(db, function) {
        Some(facts) => facts.is_kernel(),
        None => function.imported(db).as_ref().is_some_and(|it| it.declared.is_some()),
    }
}

/// Whether a symbol is a function, defined or not, that a call can lead to.
pub(crate) fn is_callable(db: &dyn Db, symbol: Item) -> bool {
    facts(db, symbol).is_some_and(|facts| facts.is_function() && !facts.is_kernel())
}

/// The functions that the module defines, in the order of its text.
#[salsa::tracked(returns(deref))]
pub fn functions(db: &dyn Db) -> Vec<Item> {
    let symbols = db.module().symbols(db).iter().copied();
    symbols.filter(|&symbol| is_function(db, symbol)).collect()
}

//! From an item's text to its IR, and to what other symbols may know of it.

use std::{cell::RefCell, sync::Arc};

use rewave_ir::{
    Attributes, Declaration, DeclarationKind, Error, Function, Linkage, Lookup, ModuleScope,
    Parsed, Positions, Reference, Resolved, SymbolFacts, split::Key,
};
use rustc_hash::FxHashSet;

use crate::database::{Db, Item};

/// The rest of the module, read so that salsa records just what was looked at.
pub(crate) struct Scope<'db>(pub(crate) &'db dyn Db);

impl Scope<'_> {
    pub(crate) fn text(&self, key: Key) -> Option<&str> {
        Some(self.0.item(key).text(self.0)).filter(|text| !text.is_empty())
    }
}

impl ModuleScope for Scope<'_> {
    fn type_definition(&self, name: &str) -> Option<&str> {
        self.text(Key::Type(name.into()))
    }

    fn metadata_definition(&self, id: u32) -> Option<&str> {
        self.text(Key::Metadata(id))
    }

    fn attribute_group(&self, id: u32) -> Option<&Attributes> {
        attribute_group(self.0, self.0.item(Key::AttributeGroup(id))).as_ref()
    }

    fn architecture(&self) -> rewave_ir::Architecture {
        super::spirv::architecture(self.0)
    }
}

/// A scope that lists what is looked at.
struct Recording<'db> {
    scope: Scope<'db>,
    reads: RefCell<FxHashSet<Key>>,
}

impl ModuleScope for Recording<'_> {
    fn type_definition(&self, name: &str) -> Option<&str> {
        self.reads.borrow_mut().insert(Key::Type(name.into()));
        self.scope.type_definition(name)
    }

    fn metadata_definition(&self, id: u32) -> Option<&str> {
        self.reads.borrow_mut().insert(Key::Metadata(id));
        self.scope.metadata_definition(id)
    }

    fn attribute_group(&self, id: u32) -> Option<&Attributes> {
        self.reads.borrow_mut().insert(Key::AttributeGroup(id));
        self.scope.attribute_group(id)
    }

    fn architecture(&self) -> rewave_ir::Architecture {
        self.scope.architecture()
    }
}

impl rewave_codegen::ModuleFacts for Scope<'_> {
    fn symbol(&self, name: &str) -> Option<&SymbolFacts> {
        facts(self.0, self.0.symbol(name))
    }

    fn after_pass(&self, pass: &'static str) {
        self.0.stopwatch().lap(pass);
        self.0.unwind_if_revision_cancelled();
    }
}

#[salsa::tracked]
pub(crate) fn attribute_group(db: &dyn Db, group: Item) -> Option<Attributes> {
    rewave_ir::parse_attribute_group(group.text(db), &Scope(db))
}

/// `None` for a name that the module lacks.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn parsed_declaration(db: &dyn Db, symbol: Item) -> Option<Parsed<Declaration>> {
    let text = symbol.text(db);
    let parse = || rewave_ir::parse_declaration(text, &Scope(db));
    (!text.is_empty()).then(|| db.stopwatch().time("parse declarations", parse))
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

/// Whether a symbol is a function that this module emits.
pub(crate) fn is_emitted_function(declaration: &Declaration) -> bool {
    matches!(declaration.kind, DeclarationKind::Function { has_body: true, .. })
        && declaration.linkage != Linkage::AvailableExternally
}

/// The functions to compile, in the order of the text.
pub(crate) fn functions(db: &dyn Db) -> &[Item] {
    &super::settled::outline(db).functions
}

#[derive(Default, PartialEq, Eq)]
pub(crate) struct ParsedFunction {
    ir: Option<Arc<Function>>,
    pub(crate) positions: Positions,
    pub(crate) errors: Box<[Error]>,
    /// The types, metadata and attribute groups that were read.
    pub(crate) reads: Box<[Item]>,
}

/// Changes with any edit to the function's text, so only diagnostics may depend on it.
#[salsa::tracked(no_eq)]
pub(crate) fn parsed_function(db: &dyn Db, function: Item) -> ParsedFunction {
    if !declaration(db, function).is_some_and(is_emitted_function) {
        return ParsedFunction::default();
    }
    let scope = Recording { scope: Scope(db), reads: RefCell::default() };
    let parse = || rewave_ir::parse_function(function.text(db), &scope);
    let (parsed, positions) = db.stopwatch().time("parse and verify", parse);
    let undefined = check_references(db, &parsed.references);
    let ir = parsed.value.filter(|_| undefined.is_empty()).map(Arc::new);
    let errors = parsed.errors.into_iter().chain(undefined).collect();
    let reads = scope.reads.take().into_iter().map(|key| db.item(key)).collect();
    ParsedFunction { ir, positions, errors, reads }
}

/// Verified IR, which holds no positions, value names or numbers of attributes and metadata.
#[salsa::tracked(returns(as_deref))]
pub(crate) fn function_ir(db: &dyn Db, function: Item) -> Option<Arc<Function>> {
    parsed_function(db, function).ir.clone()
}

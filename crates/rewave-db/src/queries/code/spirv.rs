//! From a `spirv64` module's symbols to their SPIR-V.
//!
//! A function's fragment depends on the [`interface`] of each symbol that it names, and not on
//! that symbol's body. So an edit lowers one function again, and its callers only if its deduced
//! signature moves.

use rewave_ir::{CalleeTraits, DeclarationKind, Linkage, Prototype, Variable, split::Key};
use rewave_spirv::{Environment, Error, Fragment, Interface, ModuleFacts};
use rustc_hash::{FxHashMap, FxHashSet};

use super::panics::{Failure, contain};
use crate::{
    database::Db,
    inputs::Item,
    queries::source::{
        Ir, Scope, declaration, facts, function_ir, is_directive, is_emitted_function,
    },
};

type Lowered = Result<Fragment, Failure<Error>>;

/// A triple such as `spirv64v1.2` names the newest version that may be written.
#[salsa::tracked(returns(copy))]
pub(crate) fn environment(db: &dyn Db) -> Environment {
    let triple = rewave_ir::parse_triple(db.item(Key::Triple).text(db)).unwrap_or_default();
    let newest = triple.split('-').find_map(|it| it.strip_prefix("spirv64v1.")?.parse().ok());
    let asked = db.module().spirv(db).environment();
    Environment { minor_version: asked.minor_version.min(newest.unwrap_or(u8::MAX)), ..asked }
}

impl ModuleFacts for Scope<'_> {
    fn interface(&self, name: &str) -> Option<&Interface> {
        interface(self.0, self.0.symbol(name))
    }

    fn forbids_calls(&self, name: &str) -> bool {
        let facts = facts(self.0, self.0.symbol(name));
        facts.is_some_and(|facts| facts.traits().contains(CalleeTraits::CALL_IS_ERROR))
    }

    fn defines(&self, name: &str) -> bool {
        facts(self.0, self.0.symbol(name)).is_some_and(|facts| facts.defined)
    }

    fn poll_cancelled(&self) {
        self.0.unwind_if_revision_cancelled();
    }
}

#[salsa::tracked(returns(as_ref))]
fn variable(db: &dyn Db, symbol: Item) -> Option<Variable> {
    rewave_ir::parse_variable(symbol.header(db), &Scope(db))
}

fn prototype(db: &dyn Db, symbol: Item) -> Option<Prototype> {
    rewave_ir::parse_prototype(symbol.header(db), &Scope(db))
}

/// A function's deduced signature, or a variable's type.
#[salsa::tracked(returns(as_ref))]
fn interface(db: &dyn Db, symbol: Item) -> Option<Interface> {
    let interface = match (&declaration(db, symbol)?.kind, function_ir(db, symbol)) {
        (_, Some(ir)) => rewave_spirv::function_interface(ir.function(db)),
        (DeclarationKind::Function { .. }, None) => {
            rewave_spirv::prototype_interface(&prototype(db, symbol)?)
        }
        _ => rewave_spirv::variable_interface(variable(db, symbol)?),
    };
    interface.ok()
}

/// Whether a symbol is in the output even if nothing uses it.
pub(crate) fn is_definition(db: &dyn Db, symbol: Item) -> bool {
    declaration(db, symbol).is_some_and(|declaration| match &declaration.kind {
        DeclarationKind::Function { .. } => is_emitted_function(declaration),
        DeclarationKind::Variable { initializer, .. } => {
            initializer.is_some()
                && declaration.linkage != Linkage::AvailableExternally
                && !is_directive(symbol.name(db), declaration)
        }
        DeclarationKind::Alias { .. } => true,
    })
}

/// `None` if the symbol does not parse.
pub(crate) fn fragment(db: &dyn Db, symbol: Item) -> Option<&Lowered> {
    if is_emitted_function(declaration(db, symbol)?) {
        Some(function_fragment(db, function_ir(db, symbol)?))
    } else {
        declared_fragment(db, symbol)
    }
}

#[salsa::tracked]
fn function_fragment<'db>(db: &'db dyn Db, ir: Ir<'db>) -> Lowered {
    let environment = environment(db);
    let function = ir.function(db);
    let scope = Scope(db);
    // Lowering learns of the module only through the symbols that the function names.
    let inputs = || {
        let facts = |name| (scope.interface(name), scope.defines(name), scope.forbids_calls(name));
        let symbols: Vec<_> = function.globals.values().map(|name| facts(name)).collect();
        Some((environment, function, symbols))
    };
    db.cached_locally(inputs, Result::is_ok, || {
        let lowered = lower(db, || rewave_spirv::lower_function(environment, function, &scope));
        lowered.inspect(|_| db.note_compiled(ir.item(db)))
    })
}

/// That of a symbol with no body.
#[salsa::tracked(returns(as_ref))]
fn declared_fragment(db: &dyn Db, symbol: Item) -> Option<Lowered> {
    let environment = environment(db);
    let name = symbol.name(db);
    Some(match declaration(db, symbol)?.kind {
        DeclarationKind::Function { .. } => {
            let prototype = prototype(db, symbol)?;
            lower(db, || rewave_spirv::lower_import(environment, name, &prototype))
        }
        DeclarationKind::Variable { .. } => {
            let variable = variable(db, symbol)?;
            lower(db, || rewave_spirv::lower_variable(environment, name, variable, &Scope(db)))
        }
        DeclarationKind::Alias { .. } => {
            Err(Failure::Refused(Error::new("SPIR-V cannot express an alias")))
        }
    })
}

fn lower(db: &dyn Db, work: impl FnOnce() -> Result<Fragment, Error>) -> Lowered {
    db.stopwatch().time("lower to SPIR-V", || contain(work))
}

/// The module's definitions in the order of the text, then the declarations that they use.
pub(crate) fn fragments(db: &dyn Db) -> Vec<(Item, &Fragment)> {
    let lowered = |symbol| Some((symbol, fragment(db, symbol)?.as_ref().ok()?));
    let mut symbols = db.module().symbols(db).to_vec();
    symbols.retain(|&symbol| is_definition(db, symbol));
    let mut seen: FxHashSet<_> = symbols.iter().map(|symbol| symbol.name(db)).collect();
    let mut all: Vec<_> = symbols.into_iter().filter_map(lowered).collect();
    let used = all.iter().flat_map(|(_, fragment)| fragment.uses()).map(|(name, _)| name);
    let imports = used.filter(|&name| seen.insert(name)).map(|name| db.symbol(name));
    let imports: Vec<_> = imports.filter_map(lowered).collect();
    all.extend(imports);
    all
}

/// For each symbol that closes a circle of uses, those through which it does.
#[salsa::tracked]
pub(crate) fn cycles(db: &dyn Db) -> FxHashMap<Item, FxHashSet<Item>> {
    let (symbols, fragments): (Vec<_>, Vec<_>) = fragments(db).into_iter().unzip();
    let mut cycles = FxHashMap::<_, FxHashSet<_>>::default();
    for (user, used) in rewave_spirv::cycles(&fragments) {
        cycles.entry(symbols[user]).or_default().insert(symbols[used]);
    }
    cycles
}

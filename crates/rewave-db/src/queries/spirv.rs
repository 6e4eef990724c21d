//! From a `spirv64` module's symbols to their SPIR-V.
//!
//! A function's fragment depends on the [`interface`] of each symbol that it names, and not on
//! that symbol's body. So an edit lowers one function again, and its callers only if its deduced
//! signature moves.

use rewave_ir::{
    Architecture, Declaration, DeclarationKind, Linkage, Prototype, Variable, split::Key,
};
use rewave_spirv::{Environment, Error, Fragment, Interface};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    calls::is_directive,
    code::contain,
    findings::Finding,
    foreign::is_foreign,
    symbols::{Scope, declaration, facts, function_ir, is_emitted_function, parsed_function},
};
use crate::{
    Cache,
    database::{Db, Item, Module},
};

#[salsa::tracked(returns(copy))]
pub(crate) fn architecture(db: &dyn Db) -> Architecture {
    let triple = rewave_ir::parse_triple(db.item(Key::Triple).text(db));
    Architecture::of_triple(&triple.unwrap_or_default())
}

/// Whether the module is IR that is lowered to SPIR-V.
pub(crate) fn is_spirv(db: &dyn Db) -> bool {
    architecture(db) == Architecture::Spirv64 && !is_foreign(db)
}

/// A triple such as `spirv64v1.2` names the newest version that may be written.
#[salsa::tracked(returns(copy))]
pub(crate) fn environment(db: &dyn Db) -> Environment {
    let triple = rewave_ir::parse_triple(db.item(Key::Triple).text(db)).unwrap_or_default();
    let newest = triple.split('-').find_map(|it| it.strip_prefix("spirv64v1.")?.parse().ok());
    let asked = Module::get(db).spirv(db).environment();
    Environment { minor_version: asked.minor_version.min(newest.unwrap_or(u8::MAX)), ..asked }
}

impl rewave_spirv::ModuleFacts for Scope<'_> {
    fn interface(&self, name: &str) -> Option<&Interface> {
        interface(self.0, self.0.symbol(name))
    }

    fn forbids_calls(&self, name: &str) -> bool {
        let facts = facts(self.0, self.0.symbol(name));
        facts.is_some_and(|it| it.traits().contains(rewave_ir::CalleeTraits::CALL_IS_ERROR))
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
    rewave_ir::parse_variable(symbol.text(db), &Scope(db))
}

fn prototype(db: &dyn Db, symbol: Item) -> Option<Prototype> {
    rewave_ir::parse_prototype(symbol.text(db), &Scope(db))
}

/// A function's deduced signature, or a variable's type.
#[salsa::tracked(returns(as_ref))]
fn interface(db: &dyn Db, symbol: Item) -> Option<Interface> {
    match (&declaration(db, symbol)?.kind, function_ir(db, symbol)) {
        (_, Some(function)) => rewave_spirv::function_interface(function),
        (DeclarationKind::Function { .. }, None) => {
            rewave_spirv::prototype_interface(&prototype(db, symbol)?)
        }
        _ => rewave_spirv::variable_interface(variable(db, symbol)?),
    }
    .ok()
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
#[salsa::tracked(returns(as_ref))]
pub(crate) fn fragment(db: &dyn Db, symbol: Item) -> Option<Result<Fragment, Error>> {
    let (environment, name, scope) = (environment(db), symbol.name(db), Scope(db));
    let guarded = |lower: &dyn Fn() -> Result<Fragment, Error>| {
        db.stopwatch()
            .time("lower to SPIR-V", || contain(lower))
            .unwrap_or_else(|bug| Err(Error::new(bug.message)))
    };
    Some(match declaration(db, symbol)? {
        function if is_emitted_function(function) => {
            let ir = function_ir(db, symbol)?;
            let lower = || {
                let lowered = guarded(&|| rewave_spirv::lower_function(environment, ir, &scope));
                lowered.inspect(|_| db.note_compiled(symbol))
            };
            // Lowering learns of the module only through the symbols that the function names.
            let facts = |name| {
                let module: &dyn rewave_spirv::ModuleFacts = &scope;
                (module.interface(name), module.defines(name))
            };
            let named = db.cache().map(|_| Vec::from_iter(ir.globals.values().map(|it| facts(it))));
            Cache::get_or(
                db.cache(),
                db.stopwatch(),
                (environment, ir, named),
                lower,
                Result::is_ok,
            )
        }
        Declaration { kind: DeclarationKind::Function { .. }, .. } => {
            let prototype = prototype(db, symbol)?;
            guarded(&|| rewave_spirv::lower_import(environment, name, &prototype))
        }
        Declaration { kind: DeclarationKind::Variable { .. }, .. } => {
            let variable = variable(db, symbol)?;
            guarded(&|| rewave_spirv::lower_variable(environment, name, variable, &scope))
        }
        Declaration { kind: DeclarationKind::Alias { .. }, .. } => {
            Err(Error::new("SPIR-V cannot express an alias"))
        }
    })
}

/// The module's definitions in the order of the text, then the declarations that they use.
pub(crate) fn fragments(db: &dyn Db) -> Vec<(Item, &Fragment)> {
    let lowered = |symbol| Some((symbol, fragment(db, symbol)?.as_ref().ok()?));
    let mut symbols = Module::get(db).symbols(db).to_vec();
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
fn cycles(db: &dyn Db) -> FxHashMap<Item, FxHashSet<Item>> {
    let (symbols, fragments): (Vec<_>, Vec<_>) = fragments(db).into_iter().unzip();
    let mut cycles = FxHashMap::<_, FxHashSet<_>>::default();
    for (user, used) in rewave_spirv::cycles(&fragments) {
        cycles.entry(symbols[user]).or_default().insert(symbols[used]);
    }
    cycles
}

/// What SPIR-V cannot express in a definition.
pub(crate) fn findings(db: &dyn Db, symbol: Item) -> Vec<Finding> {
    let is_function = function_ir(db, symbol).is_some();
    let place = |at: Option<rewave_ir::Value>| {
        let positions = &parsed_function(db, symbol).positions;
        at.filter(|_| is_function).map_or(positions.name, |value| positions.of(value))
    };
    let (fragment, closing) = match fragment(db, symbol) {
        Some(Err(error)) => return vec![Finding::error(place(error.at()), &error.message)],
        Some(Ok(fragment)) if let Some(closing) = cycles(db).get(&symbol) => (fragment, closing),
        _ => return Vec::new(),
    };
    let uses = fragment.uses().filter(|(name, _)| closing.contains(&db.symbol(name)));
    let finding = |(used, at)| {
        let name = symbol.name(db);
        let message = if is_function {
            format!(
                "SPIR-V cannot express recursion: this call of `@{used}` leads back to `@{name}`"
            )
        } else {
            format!(
                "SPIR-V cannot express an initialiser that leads back to its own variable, \
                 as this one does through `@{used}`"
            )
        };
        Finding::error(place(Some(at)), message)
    };
    uses.map(finding).collect()
}

//! From a function's IR to its machine code, by rewave's back end. Nothing here reads another body.

use std::hash::Hash;

use rewave_codegen::{Compiled, Diagnostic, Footprints, FunctionInfo, ModuleFacts, Pass, Severity};
use rewave_ir::{Amdgcn, Function, SymbolFacts, SymbolKind};
use rewave_isa::{Target, code::RegisterCounts};

use super::panics::{Failure, contain};
use crate::{
    database::Db,
    inputs::Item,
    queries::source::{Ir, Scope, facts, function_ir, function_target, source_version, target},
};

pub(crate) type Outcome<T> = Result<T, Failure<Diagnostic>>;

impl ModuleFacts for Scope<'_> {
    fn symbol(&self, name: &str) -> Option<&SymbolFacts> {
        facts(self.0, self.0.symbol(name))
    }

    fn after_pass(&self, pass: &'static str) {
        self.0.stopwatch().lap(pass);
        self.0.unwind_if_revision_cancelled();
    }
}

/// `None` also if the target is one that rewave only reads.
fn native_target(db: &dyn Db, ir: Ir<'_>) -> Option<Target> {
    function_target(db, ir.item(db)).filter(|target| target.is_compiled())
}

/// A function's inputs, frame, mode and budget. `None` if there is no target.
#[salsa::tracked(returns(as_ref))]
fn function_info<'db>(db: &'db dyn Db, ir: Ir<'db>) -> Option<Outcome<FunctionInfo>> {
    let target = native_target(db, ir)?;
    let passes = db.module().passes(db);
    let find = || Ok(rewave_codegen::function_info(target, passes, ir.function(db), &Scope(db)));
    Some(db.stopwatch().time("function info", || contain(find)))
}

pub(crate) fn info(db: &dyn Db, function: Item) -> Option<&FunctionInfo> {
    function_info(db, function_ir(db, function)?)?.as_ref().ok()
}

pub(crate) fn register_budget(info: &FunctionInfo) -> RegisterCounts {
    let budget = &info.budget;
    RegisterCounts { vgprs: budget.vgprs, agprs: budget.agprs, sgprs: budget.sgprs, vcc: true }
}

/// That of a function which knows only its callees' headers. `None` if there is no target.
#[salsa::tracked(returns(as_ref))]
pub(super) fn machine_code<'db>(db: &'db dyn Db, ir: Ir<'db>) -> Option<Outcome<Compiled>> {
    generate(db, ir, &Footprints::default())
}

pub(super) fn generate<'db>(
    db: &'db dyn Db,
    ir: Ir<'db>,
    footprints: &Footprints,
) -> Option<Outcome<Compiled>> {
    let target = native_target(db, ir)?;
    let function = ir.function(db);
    let inputs = || {
        let symbols: Vec<_> = consulted(db, function).map(|symbol| facts(db, symbol)).collect();
        Some((settings(db), function, symbols, footprints))
    };
    let has_code = |outcome: &Outcome<Compiled>| outcome.as_ref().is_ok_and(|it| it.code.is_some());
    let generate = || {
        let info = function_info(db, ir).expect("there is a target");
        let info = info.as_ref().map_err(Clone::clone)?;
        let compile = || {
            check_hidden_arguments(function, source_version(db))?;
            Ok(rewave_codegen::compile(target, function, info, &Scope(db), footprints))
        };
        let compiled = db.stopwatch().time("finish", || contain(compile))?;
        if compiled.code.is_some() {
            db.note_compiled(ir.item(db));
        }
        Ok(compiled)
    };
    Some(db.cached_locally(inputs, has_code, generate))
}

/// The functions whose footprints a kernel is to be told. Only an internal one cannot be replaced
/// when the module is linked or loaded.
pub(super) fn summarised_callees(db: &dyn Db, function: &Function) -> Vec<Item> {
    if !function.is_kernel() || !db.module().passes(db).contains(Pass::CalleeFootprints) {
        return Vec::new();
    }
    let is_internal = |facts: &SymbolFacts| {
        facts.linkage.is_local() && matches!(facts.kind, SymbolKind::Function { kernel: false, .. })
    };
    let mut callees: Vec<_> = function.globals.values().map(|name| db.symbol(name)).collect();
    callees.retain(|&symbol| facts(db, symbol).is_some_and(is_internal));
    if !callees.is_empty() && Footprints::can_help(function) { callees } else { Vec::new() }
}

/// The only symbols through which the back end learns of the module.
pub(super) fn consulted(db: &dyn Db, function: &Function) -> impl Iterator<Item = Item> {
    let named = function.globals.values().cloned();
    named.chain(rewave_codegen::substitutes(function)).map(|name| db.symbol(&name))
}

/// All that code depends on beyond its function and the symbols that it consults.
pub(super) fn settings(db: &dyn Db) -> impl Hash {
    (target(db), source_version(db), db.module().passes(db))
}

/// IR for an older code object is fine unless it reads hidden arguments, which have moved since.
fn check_hidden_arguments(function: &Function, version: u32) -> Result<(), Diagnostic> {
    if version >= 5 {
        return Ok(());
    }
    let Some(at) = function.find_call(Amdgcn::ImplicitargPtr) else { return Ok(()) };
    let message = format!(
        "the hidden arguments of code object version {version} are not supported: \
         compile the source with `-mcode-object-version=5`"
    );
    Err(Diagnostic { severity: Severity::Error, message, at: Some(at) })
}

//! From a function's IR to its machine code and local usage. Nothing here reads another body.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use rewave_codegen::{Compiled, Diagnostic, FunctionInfo, PassSet, Severity};
use rewave_ir::{Amdgcn, Function};
use rewave_isa::code::{MachineCode, RegisterCounts};
use rewave_resources::{LocalUsage, UndecodableCode};

use super::{
    calls::callees,
    foreign::{is_foreign, recovered},
    recall::recalled,
    settings::{function_target, source_version, target},
    symbols::{Scope, facts, function_ir},
};
use crate::{
    Cache,
    database::{Db, Item, Module},
};

/// Turns a panic of the back end into an error of the function that caused it.
pub(crate) fn contain<T>(work: impl FnOnce() -> T) -> Result<T, Diagnostic> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        if payload.is::<salsa::Cancelled>() {
            resume_unwind(payload);
        }
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        let message = format!("internal error, which is a bug in rewave: {cause}");
        Diagnostic { severity: Severity::Error, message, at: None }
    })
}

/// `None` if there is no IR or no target.
#[salsa::tracked(returns(as_ref))]
fn function_info(db: &dyn Db, function: Item) -> Option<Result<FunctionInfo, Diagnostic>> {
    let (target, ir) = (function_target(db, function)?, function_ir(db, function)?);
    let passes = match Module::get(db).effort(db) {
        crate::Effort::Minimal => PassSet::NONE,
        crate::Effort::Full => PassSet::ALL,
    };
    let find = || contain(|| rewave_codegen::function_info(target, passes, ir, &Scope(db)));
    Some(db.stopwatch().time("function info", find))
}

pub(crate) fn info(db: &dyn Db, function: Item) -> Option<&FunctionInfo> {
    function_info(db, function)?.as_ref().ok()
}

/// The only symbols through which the back end learns of the module.
pub(crate) fn consulted(db: &dyn Db, function: &Function) -> impl Iterator<Item = Item> {
    let named = function.globals.values().cloned();
    named.chain(rewave_codegen::substitutes(function)).map(|name| db.symbol(&name))
}

/// All that code depends on beyond its function and the symbols that it consults.
pub(crate) fn code_settings(db: &dyn Db) -> impl std::hash::Hash {
    (target(db), source_version(db), Module::get(db).effort(db))
}

#[salsa::tracked(returns(as_ref))]
pub(crate) fn machine_code(db: &dyn Db, function: Item) -> Option<Compiled> {
    let (target, ir) = (function_target(db, function)?, function_ir(db, function)?);
    let failed = |error| Compiled { diagnostics: vec![error], ..Compiled::default() };
    let generate = || {
        let info = function_info(db, function).expect("there is IR, and a target");
        let compiled = info.as_ref().map_err(Clone::clone).and_then(|info| {
            check_hidden_arguments(ir, source_version(db))?;
            let compile = || contain(|| rewave_codegen::compile(target, ir, info, &Scope(db)));
            db.stopwatch().time("finish", compile)
        });
        let compiled = compiled.unwrap_or_else(failed);
        if compiled.code.is_some() {
            db.note_compiled(function);
        }
        compiled
    };
    let named = db.cache().map(|_| Vec::from_iter(consulted(db, ir).map(|it| facts(db, it))));
    let inputs = (code_settings(db), ir, named);
    Some(Cache::get_or(db.cache(), db.stopwatch(), inputs, generate, |compiled| {
        compiled.code.is_some()
    }))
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

pub(crate) fn code(db: &dyn Db, function: Item) -> Option<&MachineCode> {
    if is_foreign(db) {
        return Some(&recovered(db, function)?.code);
    }
    if let Some(memento) = recalled(db, function) {
        return Some(&memento.code);
    }
    machine_code(db, function)?.code.as_ref()
}

/// What the instructions alone tell. `None` if there is no code.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn measure(db: &dyn Db, function: Item) -> Option<Result<LocalUsage, UndecodableCode>> {
    let (target, code) = (target(db)?, code(db, function)?);
    let budget = match info(db, function) {
        Some(FunctionInfo { budget: it, .. }) => {
            RegisterCounts { vgprs: it.vgprs, agprs: it.agprs, sgprs: it.sgprs, vcc: true }
        }
        None => recovered(db, function)?.budget(target),
    };
    Some(db.stopwatch().time("count registers", || LocalUsage::measure(target, code, budget)))
}

/// `None` if there is no code.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn local_usage(
    db: &dyn Db,
    function: Item,
) -> Option<Result<LocalUsage, UndecodableCode>> {
    let measured = match recalled(db, function).filter(|_| !is_foreign(db)) {
        Some(memento) => Ok(memento.usage()),
        None => measure(db, function)?.clone(),
    };
    Some(measured.map(|mut usage| {
        let direct = &callees(db, function).direct;
        let is_declared = |&callee: &Item| {
            !facts(db, callee).map_or_else(|| callee.imported(db).is_some(), |it| it.defined)
        };
        usage.resources.has_indirect_call |= direct.iter().any(is_declared);
        usage.resources.has_recursion = direct.contains(&function);
        usage
    }))
}

pub(crate) fn usage(db: &dyn Db, function: Item) -> Option<&LocalUsage> {
    local_usage(db, function)?.as_ref().ok()
}

/// A function's own spilled VGPRs and SGPRs.
#[salsa::tracked(returns(copy))]
pub(crate) fn local_spills(db: &dyn Db, function: Item) -> [u32; 2] {
    code(db, function).map_or([0; 2], |code| [code.vgpr_spills, code.sgpr_spills])
}

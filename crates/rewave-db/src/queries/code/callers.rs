//! The one way in which a function's code depends on another body: a large kernel is told the
//! [`Footprint`] of each internal leaf that it calls. Nothing calls a kernel, so there is no cycle.

use rewave_codegen::{Compiled, Footprint, Footprints};
use rewave_isa::code::MachineCode;

use super::{
    batches::batched,
    native::{Outcome, generate, machine_code, summarised_callees},
};
use crate::{
    database::Db,
    inputs::Item,
    queries::source::{Ir, function_ir},
};

/// As with an [`Ir`], its content is its identity. So an edit of a callee that leaves its footprint
/// alone does not reach the kernel's code, even though it makes that callee less durable.
#[salsa::tracked]
struct Caller<'db> {
    #[returns(copy)]
    ir: Ir<'db>,
    footprints: Footprints,
}

#[salsa::tracked(returns(copy))]
fn caller<'db>(db: &'db dyn Db, ir: Ir<'db>) -> Option<Caller<'db>> {
    let with_footprint =
        |callee: Item| Some((callee.name(db).clone(), Footprint::of(code(db, callee)?)?));
    let callees = summarised_callees(db, ir.function(db));
    let footprints = Footprints(callees.into_iter().filter_map(with_footprint).collect());
    (!footprints.0.is_empty()).then(|| Caller::new(db, ir, footprints))
}

#[salsa::tracked(returns(as_ref))]
fn caller_code<'db>(db: &'db dyn Db, caller: Caller<'db>) -> Option<Outcome<Compiled>> {
    generate(db, caller.ir(db), caller.footprints(db))
}

fn as_caller<'db>(db: &'db dyn Db, ir: Ir<'db>) -> Option<Caller<'db>> {
    if ir.function(db).is_kernel() { caller(db, ir) } else { None }
}

pub(crate) fn footprints<'db>(db: &'db dyn Db, ir: Ir<'db>) -> Footprints {
    as_caller(db, ir).map(|caller| caller.footprints(db).clone()).unwrap_or_default()
}

/// `None` if there is no target.
pub(crate) fn outcome<'db>(db: &'db dyn Db, ir: Ir<'db>) -> Option<&'db Outcome<Compiled>> {
    match as_caller(db, ir) {
        Some(caller) => caller_code(db, caller),
        None => machine_code(db, ir),
    }
}

pub(crate) fn compiled<'db>(db: &'db dyn Db, ir: Ir<'db>) -> Option<&'db Compiled> {
    outcome(db, ir)?.as_ref().ok()
}

pub(super) fn code(db: &dyn Db, function: Item) -> Option<&MachineCode> {
    match batched(db, function) {
        Some(batched) => Some(&batched.code),
        None => compiled(db, function_ir(db, function)?)?.code.as_ref(),
    }
}

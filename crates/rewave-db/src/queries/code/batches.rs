//! The code of neighbouring functions by their text, so that a fresh process need not parse them.
//!
//! The disk cache knows a single function by its IR, which takes parsing and a file for each. A
//! batch's key is only its text. Its entry lists what else its functions read of the module, and
//! counts while all of that is as it was.

use rewave_cache::{Digest, digest};
use rewave_ir::{debug::is_debug_node, split::Key};
use rewave_isa::code::{MachineCode, RegisterCounts};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::native::{consulted, info, machine_code, register_budget, settings, summarised_callees};
use crate::{
    database::Db,
    inputs::{Batch, Item},
    queries::source::{
        attribute_group, facts, function_body, function_ir, is_function, lookup, parsed_function,
    },
};

#[derive(Serialize, Deserialize)]
pub(crate) struct BatchCode {
    reads: Vec<(Key, Digest)>,
    /// `None` for a function that has diagnostics, which need its positions, or whose code depends
    /// on other bodies.
    functions: Vec<Option<BatchedFunction>>,
}

/// All that a build and a report take from a function's body.
#[derive(Serialize, Deserialize)]
pub(crate) struct BatchedFunction {
    pub(crate) code: MachineCode,
    pub(crate) budget: RegisterCounts,
    pub(crate) align: Option<u32>,
    pub(crate) addresses_taken: Vec<SmolStr>,
}

/// The answers are the same with and without it.
pub(crate) fn batched(db: &dyn Db, function: Item) -> Option<&BatchedFunction> {
    let (batch, position) = function.batch(db)?;
    batch_code(db, batch)?.functions[position as usize].as_ref()
}

/// `None` if a function has no IR, since what it reads is then not known.
#[salsa::tracked(no_eq, returns(as_ref))]
pub(crate) fn batch_code(db: &dyn Db, batch: Batch) -> Option<BatchCode> {
    let functions = batch.functions(db);
    let inputs = || {
        let texts: Vec<_> = functions.iter().map(|function| function.text(db)).collect();
        Some((settings(db), texts))
    };
    let holds = |(key, was): &(Key, Digest)| item_digest(db, db.item(key.clone())) == *was;
    let is_current =
        |code: &Option<BatchCode>| code.as_ref().is_some_and(|code| code.reads.iter().all(holds));
    db.cached_locally(inputs, is_current, || compile_batch(db, functions))
}

fn compile_batch(db: &dyn Db, functions: &[Item]) -> Option<BatchCode> {
    let mut reads = FxHashSet::default();
    for &function in functions.iter().filter(|&&function| is_function(db, function)) {
        reads.extend(consulted(db, function_body(db, function)?));
        reads.extend(&parsed_function(db, function).reads);
    }
    let with_digest = |item: Item| (item.key(db).clone(), item_digest(db, item));
    Some(BatchCode {
        reads: reads.into_iter().map(with_digest).collect(),
        functions: functions.iter().map(|&function| compile_function(db, function)).collect(),
    })
}

fn compile_function(db: &dyn Db, function: Item) -> Option<BatchedFunction> {
    let ir = function_ir(db, function)?;
    if !summarised_callees(db, ir.function(db)).is_empty() {
        return None;
    }
    let compiled = machine_code(db, ir)?.as_ref().ok()?;
    if !compiled.diagnostics.is_empty() || !parsed_function(db, function).errors.is_empty() {
        return None;
    }
    Some(BatchedFunction {
        code: compiled.code.clone()?,
        budget: register_budget(info(db, function)?),
        align: ir.function(db).align,
        addresses_taken: ir.function(db).addresses_taken().into_iter().cloned().collect(),
    })
}

/// Of all that a function's code can take from an item that it names.
#[salsa::tracked(returns(copy))]
fn item_digest(db: &dyn Db, item: Item) -> Digest {
    match item.key(db) {
        Key::Symbol(_) => digest((lookup(db, item), facts(db, item))),
        Key::AttributeGroup(_) => digest(attribute_group(db, item)),
        // A loop's node lists its source lines, which move with any edit above it.
        Key::Metadata(_) if is_debug_node(item.text(db)) => digest("a debug node"),
        _ => digest(item.text(db)),
    }
}

//! What an earlier process made of a function's text, so that a fresh one need not even parse it.
//!
//! The cache knows a function by its IR, which takes parsing and a file for each. In front of that
//! stand batches of neighbouring functions, known by their text alone. Each function there lists what
//! else it read of the module, and counts only while all of that is as it was.

use std::sync::Arc;

use rewave_ir::split::Key;
use rewave_isa::code::{MachineCode, RegisterCounts};
use rewave_resources::{LocalUsage, Resources};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{
    code::{code_settings, consulted, machine_code, measure},
    symbols::{attribute_group, facts, function_ir, lookup, parsed_function},
};
use crate::{
    Snapshot,
    cache::{self, Digest},
    database::{Db, Item},
};

/// A batch has about this much text. One with an edit in it is parsed whole.
const BATCH_BYTES: u64 = 1 << 17;
/// Roughly what reading or writing one takes.
const BATCH_MICROS: usize = 500;

/// All that a build and a report take from the body of a function that has no diagnostics.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Memento {
    reads: Vec<(Key, Digest)>,
    pub(crate) code: MachineCode,
    resources: Resources,
    budget: RegisterCounts,
    pub(crate) align: Option<u32>,
    pub(crate) addresses_taken: Vec<SmolStr>,
}

impl Memento {
    fn of(db: &dyn Db, function: Item) -> Option<Self> {
        let (ir, parsed) = (function_ir(db, function)?, parsed_function(db, function));
        let compiled = machine_code(db, function)
            .filter(|compiled| compiled.diagnostics.is_empty() && parsed.errors.is_empty())?;
        let LocalUsage { resources, budget, .. } = *measure(db, function)?.as_ref().ok()?;
        let reads = parsed.reads.iter().copied().chain(consulted(db, ir));
        Some(Self {
            reads: reads.map(|item| (item.key(db).clone(), digest(db, item))).collect(),
            code: compiled.code.clone()?,
            resources,
            budget,
            align: ir.align,
            addresses_taken: ir.addresses_taken().into_iter().cloned().collect(),
        })
    }

    pub(crate) fn usage(&self) -> LocalUsage {
        let lds_variables = self.code.lds_variables.iter().cloned().collect();
        LocalUsage { resources: self.resources, budget: self.budget, lds_variables }
    }
}

/// Of all that a function's code can take from an item that it names.
#[salsa::tracked(returns(copy))]
fn digest(db: &dyn Db, item: Item) -> Digest {
    match item.key(db) {
        Key::Symbol(_) => cache::digest((lookup(db, item), facts(db, item))),
        Key::AttributeGroup(_) => cache::digest(attribute_group(db, item)),
        _ => cache::digest(item.text(db)),
    }
}

/// It depends on all that the code does. Once any of that changes it runs again, finds no offer, and
/// so hands the function back to the other queries for good.
#[salsa::tracked(returns(as_deref))]
fn accepted(db: &dyn Db, function: Item) -> Option<Arc<Memento>> {
    let Some(memento) = db.take_offer(function) else {
        // A result that depends on nothing would count as never having changed.
        db.report_untracked_read();
        return None;
    };
    // These are in the batch's key, and are read here only to depend on them.
    let _ = (function.text(db), code_settings(db));
    let holds = |(key, was): &(Key, Digest)| digest(db, db.item(key.clone())) == *was;
    memento.reads.iter().all(holds).then_some(memento)
}

/// The answers are the same with and without it.
pub(crate) fn recalled(db: &dyn Db, function: Item) -> Option<&Memento> {
    db.cache().and_then(|_| accepted(db, function))
}

/// A batch that the cache lacks or has out of date, with its key.
pub(crate) struct Missed<'a>(&'a [Item], Digest);

pub(crate) fn load<'a>(snapshot: &Snapshot, functions: &'a [Item]) -> Vec<Missed<'a>> {
    let db = &snapshot.db;
    let Some(cache) = db.cache() else { return Vec::new() };
    // Each function draws its own lot, so an edit moves no boundary but that after itself.
    let continues = |function: &Item, _: &Item| {
        let lot = std::hash::BuildHasher::hash_one(&FxBuildHasher, function.name(db));
        lot % BATCH_BYTES >= function.text(db).len() as u64
    };
    let missed = snapshot.in_parallel(
        &Vec::from_iter(functions.chunk_by(continues)),
        |_| BATCH_MICROS,
        |db, &batch| {
            db.stopwatch().lap(crate::timings::QUERIES);
            let texts = Vec::from_iter(batch.iter().map(|function| function.text(db)));
            let key = cache::digest((code_settings(db), texts));
            let found: Option<Vec<Option<Memento>>> = cache.get(key);
            db.stopwatch().lap("read the cache");
            let mut is_current = found.is_some();
            for (&function, memento) in batch.iter().zip(found.into_iter().flatten()) {
                if let Some(memento) = memento {
                    db.offer(function, memento);
                    is_current &= accepted(db, function).is_some();
                }
            }
            (!is_current).then_some(Missed(batch, key))
        },
    );
    missed.into_iter().flatten().collect()
}

pub(crate) fn store(snapshot: &Snapshot, missed: &[Missed<'_>]) {
    snapshot.in_parallel(
        missed,
        |_| BATCH_MICROS,
        |db, &Missed(batch, key)| {
            let mementos = Vec::from_iter(batch.iter().map(|&function| Memento::of(db, function)));
            db.stopwatch().lap(crate::timings::QUERIES);
            db.cache().inspect(|cache| cache.put(key, &mementos));
            db.stopwatch().lap("write the cache");
        },
    );
}

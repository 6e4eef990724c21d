//! Performance hints, with the accesses that cause them.

use std::sync::Arc;

use rewave_ir::hints::Cause;
use serde::Serialize;

use super::{Place, places::Places};
use crate::{
    Cancelled, FunctionReport, Report, Snapshot,
    database::Item,
    queries::{hints, kernels::is_kernel, symbols::functions},
};

/// LLVM's advice on a function and its callees. It counts instructions, and ignores how often
/// loops run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hints {
    /// Accesses are over half of its cost, or loads are over half of one of its blocks.
    pub memory_bound: bool,
    /// A kernel whose accesses may run faster with fewer waves.
    pub wave_limiter: bool,
    /// The share of accesses in its cost.
    pub memory_percent: u32,
    /// The widest few of each cause. Empty if neither hint is given.
    pub accesses: Vec<HintedAccess>,
}

/// An access that counts towards a hint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HintedAccess {
    /// The function that it is in.
    pub function: String,
    /// Why it counts.
    pub cause: AccessCause,
    /// For each lane.
    pub dwords: u32,
    /// Where it is.
    pub place: Place,
}

/// Why an access counts towards a hint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum AccessCause {
    /// Its address comes from a load.
    Indirect,
    /// It is more than 64 bytes from the access before it.
    Strided,
    /// It loads in a block that does little else.
    Dense,
    /// Only by its size.
    Volume,
}

impl Snapshot {
    /// [`report`](Self::report), with the [`Hints`] of each function that has IR.
    pub fn report_with_hints(&self) -> Result<Report, Cancelled> {
        let mut report = self.report()?;
        if self.source.import.is_some() {
            return Ok(report);
        }
        self.answer(|| {
            let micros =
                |&function: &_| crate::snapshot::micros_to_compile(&self.db, function) / 10;
            self.in_parallel(functions(&self.db), micros, |db, &function| {
                _ = hints::survey(db, function)
            });
            let places = Places::new(self);
            let hinted = |(plain, &function): (&FunctionReport, &Item)| {
                Arc::new(FunctionReport { hints: hints(&places, function), ..plain.clone() })
            };
            report.functions = report.functions().zip(functions(&self.db)).map(hinted).collect();
            report
        })
    }
}

pub(super) fn hints(places: &Places<'_>, function: Item) -> Option<Hints> {
    let db = places.db;
    let (survey, joined) = (hints::survey(db, function)?, hints::joined(db).get(&function)?);
    let is_voluminous = joined.costs.is_memory_bound();
    let wave_limiter = is_kernel(db, function) && joined.costs.limits_waves();
    let access = |&(within, value, cause, dwords): &hints::Example| {
        let cause = match cause {
            Cause::Indirect if wave_limiter => AccessCause::Indirect,
            Cause::Strided if wave_limiter => AccessCause::Strided,
            Cause::Dense if within == function => AccessCause::Dense,
            _ if is_voluminous => AccessCause::Volume,
            Cause::Indirect if survey.has_dense_block && within == function => {
                AccessCause::Indirect
            }
            Cause::Strided if survey.has_dense_block && within == function => AccessCause::Strided,
            _ => return None,
        };
        let (function, place) = (within.name(db).to_string(), places.of_values(within)(value));
        Some(HintedAccess { function, cause, dwords: dwords as u32, place })
    };
    Some(Hints {
        memory_bound: is_voluminous || survey.has_dense_block,
        wave_limiter,
        memory_percent: joined.costs.memory_percent() as u32,
        accesses: joined.examples.iter().filter_map(access).collect(),
    })
}

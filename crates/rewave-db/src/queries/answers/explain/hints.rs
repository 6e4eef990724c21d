//! Performance hints, with the accesses that cause them.

use std::sync::Arc;

use rewave_ir::hints::Cause;

use super::places::Places;
use crate::{
    database::Db,
    inputs::Item,
    model::{AccessCause, FunctionReport, HintedAccess, Hints, Pages, Report},
    queries::{
        answers::report::report,
        resources::hints,
        source::{function_ir, functions, is_kernel},
    },
};

#[salsa::tracked]
pub(crate) fn report_with_hints(db: &dyn Db) -> Report {
    let plain = report(db);
    let hinted = |(report, &function): (&FunctionReport, &Item)| {
        Arc::new(FunctionReport { hints: hints(db, function), ..report.clone() })
    };
    let page = plain.functions().zip(functions(db)).map(hinted).collect();
    Report { functions: Pages::new([page].into()), ..plain.clone() }
}

pub(super) fn hints(db: &dyn Db, function: Item) -> Option<Hints> {
    let survey = hints::survey(db, function_ir(db, function)?);
    let joined = hints::total_costs(db, function)?;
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
        let function = within.name(db).to_string();
        let place = Places::of(db, within).value(value);
        Some(HintedAccess { function, cause, dwords: dwords as u32, place })
    };
    Some(Hints {
        memory_bound: is_voluminous || survey.has_dense_block,
        wave_limiter,
        memory_percent: joined.costs.memory_percent() as u32,
        accesses: joined.examples.iter().filter_map(access).collect(),
    })
}

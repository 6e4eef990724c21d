//! Why a function's figures are what they are.

mod source;

use rewave_report::analysis;

pub use self::source::start;
use super::report::{audited_report, function_report};
use crate::{
    database::Db,
    inputs::Item,
    model::{Explanation, Hints, Listing, Occupancy, Report, WhatIf},
    queries::{
        resources::hints::{survey, total_costs},
        source::{Scope, function_ir, functions, producer},
    },
};

/// A function's instructions, with their places and the registers that are live at each.
/// `None` if it has no code.
// These and explanations are large, so only those that were last asked for outlive an edit.
#[salsa::tracked(returns(as_ref), lru = 32)]
pub fn listing(db: &dyn Db, function: Item) -> Option<Listing> {
    analysis::listing(&Scope(db), function)
}

/// [`listing`], but with places in IR counted from the function's [`start`], as if its text were
/// the whole module. So unlike that, it does not change with an edit above the function.
#[salsa::tracked(returns(as_ref), lru = 32)]
pub fn local_listing(db: &dyn Db, function: Item) -> Option<Listing> {
    analysis::local_listing(&Scope(db), function)
}

/// What limits a function's occupancy, in the launch that it was compiled for, and what fills its
/// scratch.
#[salsa::tracked(lru = 8)]
pub fn explanation(db: &dyn Db, function: Item) -> Explanation {
    let mut report = function_report(db, function).clone();
    report.hints = hints(db, function);
    analysis::explanation(&Scope(db), function, report, producer(db).generator())
}

pub(crate) fn occupancy(db: &dyn Db, kernel: Item, what_if: WhatIf) -> Option<Occupancy> {
    analysis::occupancy(&Scope(db), kernel, what_if)
}

#[salsa::tracked]
pub(crate) fn report_with_hints(db: &dyn Db) -> Report {
    let hints = functions(db).iter().map(|&function| hints(db, function));
    analysis::with_hints(audited_report(db), hints)
}

/// `None` if the function has no IR.
fn hints(db: &dyn Db, function: Item) -> Option<Hints> {
    let survey = survey(db, function_ir(db, function)?);
    let total = total_costs(db, function)?;
    Some(analysis::hints(&Scope(db), function, survey, total.costs, &total.examples))
}

//! Why a function's figures are what they are.

mod hints;
mod launch;
mod places;
mod profile;
mod scratch;

use self::profile::Profile;
pub(crate) use self::{hints::report_with_hints, launch::occupancy};
use super::report::function_report;
use crate::{
    database::Db,
    inputs::Item,
    model::{Explanation, Listing, Maximum, RegisterFile, WhatIf},
    queries::{
        resources::{
            local::usage,
            reach::reach,
            reached::{Reached, lds_uses},
        },
        source::producer,
    },
};

/// A function's instructions, with their places and the registers that are live at each.
/// `None` if it has no code.
// These and explanations are large, so only those that were last asked for outlive an edit.
#[salsa::tracked(returns(as_ref), lru = 32)]
pub fn listing(db: &dyn Db, function: Item) -> Option<Listing> {
    Some(Profile::new(db, function)?.listing())
}

/// What limits a function's occupancy, in the launch that it was compiled for, and what fills its
/// scratch.
#[salsa::tracked(lru = 8)]
pub fn explanation(db: &dyn Db, function: Item) -> Explanation {
    let reached = Reached::by(db, function);
    let mut report = function_report(db, function).clone();
    report.hints = hints::hints(db, function);
    let maxima = RegisterFile::ALL.into_iter().filter_map(|file| maximum(db, &reached, file));
    let widest = reached.heaviest(db, RegisterFile::Vgpr).map(|(function, _)| function);
    Explanation {
        engine: producer(db).generator(),
        occupancy: occupancy(db, function, WhatIf::default()),
        maxima: maxima.collect(),
        peak: widest.and_then(|function| Profile::new(db, function)?.peak()),
        deepest_stack: reached.deepest_stack(db),
        frames: reached.nodes.iter().filter_map(|&it| scratch::frame(db, it)).collect(),
        spills: reached.nodes.iter().filter_map(|&it| scratch::spills(db, it)).collect(),
        calls: reached.calls(db),
        cycles: scratch::cycles(db, &reached),
        lds: lds_uses(db, &reached),
        report,
    }
}

fn maximum(db: &dyn Db, reached: &Reached, file: RegisterFile) -> Option<Maximum> {
    let count = file.count(&reach(db, reached.nodes[0]).resources);
    let (user, known) = reached.heaviest(db, file).filter(|_| count > 0)?;
    let is_unknown = |&node: &Item| {
        usage(db, node).is_none()
            && (node != db.indirect() || reach(db, node).unknown_callees.contains(node.name(db)))
    };
    let assumed = reached.nodes.iter().copied().find(is_unknown).filter(|_| known < count);
    let path = reached.path(db, assumed.unwrap_or(user));
    Some(Maximum { file, count, path, is_assumed: assumed.is_some() })
}

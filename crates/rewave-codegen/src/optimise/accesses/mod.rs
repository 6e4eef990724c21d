//! Passes that join or remove the loads and stores of a block.
//!
//! `events.rs` says which of them may change places, `runs.rs` and `pairs.rs` choose those that one
//! instruction can do, and `join.rs` makes that instruction.

mod dead_stores;
mod events;
mod join;
mod pairs;
mod runs;

use rewave_isa::Target;
use rewave_opt::alias::AliasAnalysis;

pub(super) use self::dead_stores::remove_dead_stores;
use self::events::{Direction, Events};
use crate::lir::Function;

/// Joins loads into the first of them, and stores into the last.
pub(super) fn merge_accesses(target: Target, aliases: &AliasAnalysis, function: &mut Function) {
    let mut events = Events::new(aliases);
    for block in function.blocks.ids() {
        events.survey(function, block);
        if events.list.len() < 2 {
            continue;
        }
        for direction in [Direction::Load, Direction::Store] {
            runs::join_runs(target, function, &mut events, direction);
            pairs::join_pairs(target, function, &mut events, direction);
        }
        pairs::share_bases(target, function, &mut events);
        events.insert_added(function, block);
    }
}

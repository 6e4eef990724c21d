//! Removes a store if a later one in its block overwrites it before anything can read it. The same
//! lanes run both, and another lane may read in between only if this one synchronises there.

use rewave_opt::alias::AliasAnalysis;

use super::events::{Direction, Event, Events};
use crate::lir::{Function, Op};

/// The most later stores that one is compared with.
const CAPACITY: usize = 64;

pub(in crate::optimise) fn remove_dead_stores(aliases: &AliasAnalysis, function: &mut Function) {
    let mut events = Events::new(aliases);
    for block in function.blocks.ids() {
        events.survey(function, block);
        // The later stores whose bytes nothing reads from here to there, the nearest last.
        let mut later: Vec<&Event> = Vec::new();
        for event in events.list.iter().rev() {
            let (Direction::Store, Some(store)) = (event.direction, event.plain) else {
                later.retain(|other| !events.touches_bytes(other, event));
                continue;
            };
            let is_overwritten =
                later.iter().filter_map(|other| other.plain.as_ref()).any(|other| {
                    other.has_address_of(&store)
                        && other.access.offset <= store.access.offset
                        && store.end() <= other.end()
                });
            if is_overwritten {
                // Without its effect it is dead code.
                function.nodes[event.value].op = Op::Undef;
                continue;
            }
            if later.len() == CAPACITY {
                later.remove(0);
            }
            later.push(event);
        }
    }
}

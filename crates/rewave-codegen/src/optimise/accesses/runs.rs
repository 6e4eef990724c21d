//! Chooses accesses of consecutive bytes that one wide access can do.

use rewave_isa::Target;

use super::{
    events::{Direction, Events, Member},
    join::{join_loads, join_stores},
};
use crate::{
    convention::has_buffer_stack,
    lir::{Access, Function, Op, Space},
};

/// The most bytes between two arguments that are loaded along with them.
const MOST_SKIPPED: i32 = 8;
/// How many bytes to each side of an anchor are cut into runs.
const SURROUNDINGS: u32 = 64;

/// Whether a wide access may start where this one does. Global memory takes any address.
fn is_aligned(access: Access) -> bool {
    access.align >= 4 || access.space == Space::Global
}

pub(super) fn join_runs(
    target: Target,
    function: &mut Function,
    events: &mut Events,
    direction: Direction,
) {
    let is_candidate = |access: Access| match access.bytes {
        _ if access.space == Space::Private && has_buffer_stack(target) => false,
        // Narrow loads were joined as they were lowered.
        2 => direction == Direction::Store,
        bytes => bytes >= 4 && is_aligned(access),
    };
    let mut near = Vec::new();
    for step in 0..events.list.len() {
        let Some(anchor) = events.anchor(step, direction) else { continue };
        let Access { offset, bytes, .. } = anchor.plain.access;
        let is_full = bytes >= 16 && !anchor.plain.access.suits_scalar_load();
        if is_full || !is_candidate(anchor.plain.access) {
            continue;
        }
        near.clear();
        near.push(anchor);
        near.extend(events.neighbours(anchor).filter(|&other| {
            other.plain.access.offset.abs_diff(offset) <= SURROUNDINGS
                && is_candidate(other.plain.access)
                && events.can_move(other, anchor)
        }));
        // The sort is stable, so of those at one offset the nearest is kept.
        near.sort_by_key(|it| it.plain.access.offset);
        near.dedup_by_key(|it| it.plain.access.offset);
        let run = run_with(function, &near, anchor, direction);
        let [first, .., last] = run else { continue };
        let bytes = (last.plain.end() - first.plain.access.offset) as u8;
        let access = Access { bytes, ..first.plain.access };
        match direction {
            Direction::Load => join_loads(function, events, anchor, run, access),
            Direction::Store => join_stores(function, events, anchor, run, access),
        }
    }
}

/// Cuts sorted accesses into runs, and gives the anchor's.
fn run_with<'a>(
    function: &Function,
    mut list: &'a [Member],
    anchor: Member,
    direction: Direction,
) -> &'a [Member] {
    loop {
        let (run, rest) = list.split_at(run_length(function, list, direction));
        if run.iter().any(|it| it.index == anchor.index) {
            return run;
        }
        list = rest;
    }
}

/// How many of the first accesses one instruction can do.
fn run_length(function: &Function, list: &[Member], direction: Direction) -> usize {
    let first = list[0].plain;
    let is_scalar = direction == Direction::Load && first.access.suits_scalar_load();
    // Only an input register is known to be uniform so early, and to point at a whole block.
    let is_block =
        is_scalar && matches!(function.nodes[first.address].op, Op::Input(reg) if reg.is_scalar());
    let fits = |bytes: i32| match (first.access.space, bytes) {
        _ if !is_aligned(first.access) => false,
        (_, 32) => is_block,
        (Space::Lds, 16) => first.access.align >= 8,
        (Space::Lds, 12) => first.access.align >= 16,
        (_, 12) => !is_scalar,
        _ => matches!(bytes, 4 | 8 | 16),
    };
    let mut best = 1;
    for (index, pair) in list.windows(2).take(7).enumerate() {
        let next = pair[1].plain;
        let gap = next.access.offset - pair[0].plain.end();
        let follows = gap == 0 || is_block && [4, MOST_SKIPPED].contains(&gap);
        let starts_dword = (next.access.offset - first.access.offset) % 4 == 0;
        if !follows || next.access.bytes >= 4 && !starts_dword {
            break;
        }
        if fits(next.end() - first.access.offset) {
            best = index + 2;
        }
    }
    best
}

//! Resource symbols: registers and private segment, joined over the call graph.

use std::slice;

use rewave_resources::Reach;
use rustc_hash::FxHashSet;

use super::{
    graph::{callees, edges_have_focus},
    local::usage,
    regions::{Membership, cycle_members, membership},
};
use crate::{database::Db, inputs::Item, queries::source::target};

#[derive(Clone, PartialEq, Eq)]
struct Joined {
    reach: Reach,
    /// Whether it depends on the function that is being edited.
    ///
    /// A result keeps its durability until it runs again. So the callers of every function that was
    /// ever edited would be checked on each keystroke, unless moving the focus changed their answers.
    has_focus: bool,
}

/// What a node uses, with all that it can reach.
pub(crate) fn reach(db: &dyn Db, node: Item) -> &Reach {
    &joined(db, node).reach
}

/// A cycle is flattened: its leader joins all its members at once, and the others take that answer.
/// So queries never form a cycle, and need no fixed point.
#[salsa::tracked]
fn joined(db: &dyn Db, node: Item) -> Joined {
    let Membership { leader, has_focus } = membership(db, node);
    let mut result = match leader {
        None => join(db, slice::from_ref(&node), |callee| callee == node),
        Some(leader) if leader != node => joined(db, leader).clone(),
        Some(leader) => {
            let members = cycle_members(db, leader);
            let within: FxHashSet<_> = members.iter().copied().collect();
            join(db, members, |callee| within.contains(&callee))
        }
    };
    result.has_focus |= has_focus;
    result
}

/// Joins the members of one component with the components that they call.
fn join(db: &dyn Db, members: &[Item], is_member: impl Fn(Item) -> bool) -> Joined {
    let leader = members[0];
    let usages: Vec<_> = members.iter().filter_map(|&member| usage(db, member)).collect();
    let mut has_focus = members.iter().any(|&member| edges_have_focus(db, member));
    let mut is_cycle = false;
    let mut exits = Vec::new();
    for &callee in members.iter().flat_map(|&member| callees(db, member)) {
        if is_member(callee) {
            is_cycle = true;
        } else {
            let exit = joined(db, callee);
            exits.push(&exit.reach);
            has_focus |= exit.has_focus;
        }
    }
    // A pointer has no code of its own, and is known by the functions that it may lead to.
    let is_known = !usages.is_empty() || (leader == db.indirect() && !exits.is_empty());
    let reach = match target(db) {
        Some(target) if is_known => rewave_resources::join(target, &usages, is_cycle, &exits),
        _ => Reach::unknown(leader.name(db).clone()),
    };
    Joined { reach, has_focus }
}

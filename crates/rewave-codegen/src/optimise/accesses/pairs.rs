//! Chooses two accesses of LDS, with a gap between them, that one paired instruction can do.

use rewave_isa::Target;
use rustc_hash::FxHashMap;

use super::{
    events::{Direction, Events, Member, Plain, REACH},
    join::{join_loads, join_stores},
};
use crate::lir::{Access, Function, IntOp, Op, PairOffsets, Space, Ty, Value};

/// A new base costs an instruction, as much as one pair saves. So it must serve two pairs.
const LEAST_PARTNERS: usize = 3;
/// How many partners of an access are tried, and with how many of the latest bases.
const MOST_PARTNERS: usize = 12;
const RECENT_BASES: usize = 16;
/// For how many nodes after its last use a base is kept.
const BASE_REACH: u32 = 2 * REACH;

fn can_be_half(access: Access) -> bool {
    access.space == Space::Lds
        && matches!(access.bytes, 4 | 8)
        && access.align >= access.bytes
        && access.gap == 0
}

/// The access that would do both.
fn pair(a: Access, b: Access) -> Option<Access> {
    if a.bytes != b.bytes || !can_be_half(b) {
        return None;
    }
    let gap = a.offset.abs_diff(b.offset).checked_sub(a.bytes.into())?;
    let gap = u16::try_from(gap).ok()?;
    let offset = a.offset.min(b.offset);
    Some(Access { offset, bytes: 2 * a.bytes, align: a.bytes, gap, ..a })
}

/// Whether the offsets can hold the rest, once `displacement` has been added to the address.
fn reaches(target: Target, displacement: i32, pair: Access) -> bool {
    let offset = pair.offset - displacement;
    offset >= 0
        && PairOffsets::of(target, Access { offset, ..pair }).is_some_and(|it| it.displacement == 0)
}

struct Pairing {
    partner: Member,
    access: Access,
    displacement: i32,
}

/// The nearest partner that can be had at no cost, or with a new base that pays for itself.
fn choose(
    target: Target,
    events: &Events,
    bases: &[(Value, i32)],
    anchor: Member,
) -> Option<Pairing> {
    let partners = || {
        let with_access = |it: Member| Some((it, pair(anchor.plain.access, it.plain.access)?));
        events.neighbours(anchor).filter_map(with_access).take(MOST_PARTNERS)
    };
    partners().find_map(|(partner, access)| {
        let usual = PairOffsets::of(target, access)?.displacement;
        let own_bases = bases.iter().rev().filter(|base| base.0 == anchor.plain.address);
        let mut free = [0].into_iter().chain(own_bases.map(|base| base.1));
        let pays = |&displacement: &i32| {
            let served = partners().filter(|&(_, it)| reaches(target, displacement, it));
            served.count() >= LEAST_PARTNERS
        };
        let displacement = free
            .find(|&displacement| reaches(target, displacement, access))
            .or_else(|| [usual, access.offset].into_iter().find(pays))?;
        let is_legal = reaches(target, displacement, access) && events.can_move(partner, anchor);
        is_legal.then_some(Pairing { partner, access, displacement })
    })
}

pub(super) fn join_pairs(
    target: Target,
    function: &mut Function,
    events: &mut Events,
    direction: Direction,
) {
    // The addresses and displacements of the pairs so far that need one.
    let mut bases = Vec::new();
    for step in 0..events.list.len() {
        let Some(anchor) = events.anchor(step, direction) else { continue };
        if !can_be_half(anchor.plain.access) {
            continue;
        }
        let recent = &bases[bases.len().saturating_sub(RECENT_BASES)..];
        let Some(Pairing { partner, access, displacement }) =
            choose(target, events, recent, anchor)
        else {
            continue;
        };
        if displacement != 0 {
            bases.push((anchor.plain.address, displacement));
        }
        events.list[anchor.index].displacement = Some(displacement);
        let mut both = [anchor, partner];
        both.sort_by_key(|it| it.plain.access.offset);
        match direction {
            Direction::Load => join_loads(function, events, anchor, &both, access),
            Direction::Store => join_stores(function, events, anchor, &both, access),
        }
    }
}

/// Adds to the address of each pair what its offsets cannot hold. Selection would do that for each
/// by itself, while these sums are shared and can leave a loop.
pub(super) fn share_bases(target: Target, function: &mut Function, events: &mut Events) {
    let mut bases = FxHashMap::default();
    for event in &mut events.list {
        let Some(Plain { address, access }) = event.plain else { continue };
        let Some(usual) = PairOffsets::of(target, access) else { continue };
        let displacement = event.displacement.unwrap_or(usual.displacement);
        if displacement == 0 || function.constant(address).is_some() {
            continue;
        }
        let base = match bases.get(&(address, displacement)) {
            Some(&(base, used_at)) if event.position - used_at <= BASE_REACH => base,
            _ => {
                let term = function.add_node(Op::Const(displacement as u64), Ty::B32, &[]);
                let base = function.add_node(Op::Int(IntOp::Add), Ty::B32, &[address, term]);
                event.added.insert(0, base);
                base
            }
        };
        bases.insert((address, displacement), (base, event.position));
        let node = &mut function.nodes[event.value];
        node.args[0] = base;
        if let Op::Load(access) | Op::Store(access) = &mut node.op {
            access.offset -= displacement;
        }
    }
}

//! Joins loads, and stores, of neighbouring dwords into wide ones.

use rewave_isa::Target;

use crate::{
    convention::has_buffer_stack,
    lir::{Access, Function, Op, Space, Stability, Ty, Value, Values},
};

/// An access is not moved past more nodes than this, which bounds the registers that it ties up.
const REACH: u32 = 96;
/// The most bytes between two arguments that are loaded along with them.
const MOST_SKIPPED: i32 = 8;

#[derive(Clone, Copy)]
struct Candidate {
    /// Those of one epoch may change places.
    epoch: u32,
    address: Value,
    access: Access,
    position: u32,
    value: Value,
}

impl Candidate {
    fn end(&self) -> i32 {
        self.access.offset + i32::from(self.access.bytes)
    }

    /// Whether they differ only in which bytes they touch, and are near each other in the block.
    fn may_join(&self, other: &Candidate) -> bool {
        let Access { offset, bytes, align, .. } = self.access;
        self.epoch == other.epoch
            && self.address == other.address
            && self.access == Access { offset, bytes, align, ..other.access }
            && self.position.abs_diff(other.position) <= REACH
    }
}

struct Insertion {
    /// The position of the node that the new ones go before.
    position: u32,
    nodes: Values,
}

pub(super) fn merge_accesses(target: Target, function: &mut Function) {
    let mut loads = Vec::new();
    let mut stores = Vec::new();
    let mut insertions = Vec::new();
    for block in function.blocks.ids() {
        survey(target, function, &function.blocks[block].body, &mut loads, &mut stores);
        for (list, are_loads) in [(&mut loads, true), (&mut stores, false)] {
            list.sort_unstable_by_key(|it| (it.epoch, it.address, it.access.offset, it.position));
            let mut rest = &list[..];
            while !rest.is_empty() {
                let (run, later) = rest.split_at(run_length(target, function, rest, are_loads));
                rest = later;
                match run {
                    [_] => {}
                    _ if are_loads => insertions.push(merge_loads(function, run)),
                    _ => insertions.push(merge_stores(function, run)),
                }
            }
            list.clear();
        }
        if !insertions.is_empty() {
            insertions.sort_unstable_by_key(|it| std::cmp::Reverse(it.position));
            let body = &mut function.blocks[block].body;
            for (position, value) in (0..).zip(std::mem::take(body)) {
                if let Some(insertion) = insertions.pop_if(|it| it.position == position) {
                    body.extend(insertion.nodes);
                }
                body.push(value);
            }
        }
    }
}

/// Finds the accesses that may be merged, with their epochs.
fn survey(
    target: Target,
    function: &Function,
    body: &[Value],
    loads: &mut Vec<Candidate>,
    stores: &mut Vec<Candidate>,
) {
    // By space, the position of the last write, counted from 1. Loads after it share an epoch.
    let mut last_write = [0; 4];
    // By space, where among `stores` the epoch starts that a further store may still join.
    let mut open = [None::<usize>; 4];
    for (position, &value) in (1..).zip(body) {
        let node = &function.nodes[value];
        let (access, is_store) = match node.op {
            Op::Load(access) if !access.ordered => (access, false),
            Op::Store(access) if !access.ordered => (access, true),
            op if op.has_effect() || matches!(op, Op::Buffer(..)) => {
                last_write = [position; 4];
                open = [None; 4];
                continue;
            }
            _ => continue,
        };
        let is_candidate = access.bytes >= 4
            && access.align >= 4
            && !(access.space == Space::Private && has_buffer_stack(target));
        let space = access.space as usize;
        let is_invariant = access.stability == Stability::Invariant;
        let epoch = if is_invariant { 0 } else { last_write[space] + 1 };
        let mut this =
            Candidate { epoch, address: node.args[0], access, position: position - 1, value };
        let continued = match open[space] {
            Some(first) if is_store && continues_epoch(&stores[first..], &this) => Some(first),
            _ => None,
        };
        // Merging moves stores down, which must not take them past an access that may overlap.
        if is_store || !is_invariant {
            for other in (0..4).filter(|&other| access.space.may_overlap(other)) {
                open[other] = None;
                if is_store {
                    last_write[other] = position;
                }
            }
        }
        if is_candidate && is_store {
            this.epoch = continued.map_or(position, |first| stores[first].epoch);
            open[space] = continued.or(Some(stores.len()));
            stores.push(this);
        } else if is_candidate {
            loads.push(this);
        }
    }
}

/// Whether a store may change places with all those in the epoch of the first of `stores`.
fn continues_epoch(stores: &[Candidate], store: &Candidate) -> bool {
    let epoch = stores[0].epoch;
    let is_apart =
        |it: &Candidate| it.end() <= store.access.offset || store.end() <= it.access.offset;
    stores[0].may_join(&Candidate { epoch, ..*store })
        && stores.iter().filter(|it| it.epoch == epoch).all(is_apart)
}

impl Space {
    fn may_overlap(self, other: usize) -> bool {
        self == Space::Flat || [self as usize, Space::Flat as usize].contains(&other)
    }
}

/// How many of the first accesses one instruction can do.
fn run_length(target: Target, function: &Function, list: &[Candidate], are_loads: bool) -> usize {
    let first = &list[0];
    let is_scalar = are_loads && first.access.suits_scalar_load();
    // Only an input register is known to be uniform so early, and to point at a whole block.
    let is_block =
        is_scalar && matches!(function.nodes[first.address].op, Op::Input(reg) if reg.is_scalar());
    let fits = |bytes: i32| match (first.access.space, bytes) {
        (_, 32) => is_block,
        (Space::Lds, 16) => first.access.align >= 8,
        (Space::Lds, 12) => first.access.align >= 16,
        (_, 12) => !is_scalar,
        _ => bytes == 8 || bytes == 16,
    };
    let mut best = 1;
    for (index, pair) in list.windows(2).take(7).enumerate() {
        let gap = pair[1].access.offset - pair[0].end();
        let follows = gap == 0 || is_block && [4, MOST_SKIPPED].contains(&gap);
        if !follows || !first.may_join(&pair[1]) {
            break;
        }
        if fits(pair[1].end() - first.access.offset) {
            best = index + 2;
        }
    }
    if best == 1 && starts_with_far_pair(target, list) { 2 } else { best }
}

/// Whether the first two accesses are dwords of LDS, with a gap, that one paired access reaches.
fn starts_with_far_pair(target: Target, list: &[Candidate]) -> bool {
    let [first, second, rest @ ..] = list else { return false };
    let is_dword = |it: &Candidate| it.access.bytes == 4 && it.access.offset % 4 == 0;
    let reach = 4 * target.lds_pair_offsets().end as i32;
    first.access.space == Space::Lds
&& first.may_join(second)
&& is_dword(first)
&& is_dword(second)
&& (first.access.offset + 8..reach).contains(&second.access.offset)
// The second is better joined with a neighbour, if it has one.
&& rest.first().is_none_or(|third| third.access.offset != second.end())
}

/// The access that does a whole run, and the dword of it at which each of the run starts.
fn widen(run: &[Candidate]) -> (Access, impl Iterator<Item = usize>) {
    let first = run[0];
    let last = run[run.len() - 1];
    // A pair in LDS leaves out what lies between its dwords. A scalar load fetches that too.
    let gap = if first.access.space == Space::Lds { run[1].access.offset - first.end() } else { 0 };
    let bytes = (last.end() - first.access.offset - gap) as u8;
    let align = if gap > 0 { 4 } else { first.access.align };
    let start =
        move |it: &Candidate| (it.access.offset - first.access.offset - gap).max(0) as usize / 4;
    (Access { bytes, align, gap: gap as u16, ..first.access }, run.iter().map(start))
}

/// The wide load and its dwords take the place of the first load.
fn merge_loads(function: &mut Function, run: &[Candidate]) -> Insertion {
    let (access, starts) = widen(run);
    let wide = function.add_node(Op::Load(access), Ty::Dwords(access.bytes / 4), &[run[0].address]);
    function.nodes[wide].origin = function.nodes[run[0].value].origin;
    let dword = |index| function.add_node(Op::Extract(index), Ty::B32, &[wide]);
    let dwords: Values = (0..access.bytes / 4).map(dword).collect();
    for (load, start) in run.iter().zip(starts) {
        let own = &dwords[start..][..load.access.bytes as usize / 4];
        let node = &mut function.nodes[load.value];
        node.op = if own.len() == 1 { Op::Copy } else { Op::Pack };
        node.args = Values::from_slice(own);
    }
    let position = run.iter().map(|load| load.position).min().unwrap_or(0);
    let nodes = [wide].into_iter().chain(dwords).collect();
    Insertion { position, nodes }
}

/// The last store becomes the wide one.
fn merge_stores(function: &mut Function, run: &[Candidate]) -> Insertion {
    let (access, _) = widen(run);
    let mut added = Values::new();
    let mut dwords = Values::new();
    for store in run {
        let data = function.nodes[store.value].args[1];
        match function.nodes[data].op {
            _ if store.access.bytes == 4 => dwords.push(data),
            Op::Pack => dwords.extend_from_slice(&function.nodes[data].args),
            _ => {
                for index in 0..store.access.bytes / 4 {
                    let dword = function.add_node(Op::Extract(index), Ty::B32, &[data]);
                    added.push(dword);
                    dwords.push(dword);
                }
            }
        }
        // Without its effect it is dead code.
        function.nodes[store.value].op = Op::Undef;
    }
    let data = function.add_node(Op::Pack, Ty::Dwords(access.bytes / 4), &dwords);
    added.push(data);
    let last = run.iter().max_by_key(|store| store.position).expect("a run is not empty");
    let node = &mut function.nodes[last.value];
    node.op = Op::Store(access);
    node.args[1] = data;
    Insertion { position: last.position, nodes: added }
}

//! Joins a spilled parameter with its spilled arguments, where they are never live together. With
//! one slot for all of them, their edges need not copy from memory to memory.
//!
//! An edge may then write a slot that is still live along the edge beside it. That is safe because
//! `edges` confines every write of a vector slot to the lanes that take its edge, and SGPRs follow
//! the wave's own branches, of which it takes only one.

use std::{cmp::Reverse, collections::BTreeMap, ops::Range};

use rustc_hash::FxHashMap;

use crate::{
    index::Table,
    liveness::Liveness,
    mir::{Bank, Block, Function, Operand, Temp},
};

/// Temporaries of one size that take turns in a slot.
pub(super) struct Web {
    pub(super) temps: Vec<Temp>,
    /// The positions at which one of them is live: for each start, its end.
    ranges: BTreeMap<u32, u32>,
}

impl Web {
    fn meets(&self, other: &Web) -> bool {
        other.ranges.iter().any(|(&start, &end)| {
            let last_before_end = self.ranges.range(..end).next_back();
            last_before_end.is_some_and(|(_, &own_end)| own_end > start)
        })
    }

    /// Ranges come from the last to the first.
    fn prepend(&mut self, range: Range<u32>) {
        let end = self.ranges.remove(&range.end).unwrap_or(range.end);
        self.ranges.insert(range.start, end);
    }
}

/// Each spilled temporary is in one of them.
pub(super) fn find(
    function: &Function,
    bank: Bank,
    liveness: &Liveness,
    is_spilled: &Table<Temp, bool>,
) -> Vec<Web> {
    let spilled = function.temps.ids().filter(|&temp| is_spilled[temp]);
    let mut webs: Vec<Web> =
        spilled.map(|temp| Web { temps: vec![temp], ranges: BTreeMap::new() }).collect();
    if webs.len() < 2 {
        return webs;
    }
    let copies = copies_between_slots(function, bank, is_spilled);
    if copies.is_empty() {
        return webs;
    }
    let mut web_of: FxHashMap<Temp, usize> = webs.iter().map(|web| web.temps[0]).zip(0..).collect();
    let mut is_copied = Table::filled(false, function.temps.len());
    copies.iter().flatten().for_each(|&temp| is_copied[temp] = true);
    for block in function.blocks.ids().rev().filter(|&block| liveness.has_block(block)) {
        for (temp, range) in live_ranges(function, bank, liveness, &is_copied, block) {
            webs[web_of[&temp]].prepend(range);
        }
    }

    for pair in copies {
        let mut indices = pair.map(|temp| web_of[&temp]);
        // Only the smaller is walked, which keeps a long chain of joins quick.
        indices.sort_by_key(|&index| webs[index].ranges.len() + webs[index].temps.len());
        let Ok([smaller, larger]) = webs.get_disjoint_mut(indices) else {
            // They are one web already.
            continue;
        };
        if !larger.meets(smaller) {
            web_of.extend(smaller.temps.iter().map(|&temp| (temp, indices[1])));
            larger.temps.append(&mut smaller.temps);
            larger.ranges.extend(std::mem::take(&mut smaller.ranges));
        }
    }
    webs.retain(|web| !web.temps.is_empty());
    webs
}

/// Each spilled parameter with a spilled temporary that is passed to it whole, the deepest in loops first.
fn copies_between_slots(
    function: &Function,
    bank: Bank,
    is_spilled: &Table<Temp, bool>,
) -> Vec<[Temp; 2]> {
    let mut copies = Vec::new();
    for (block, data) in function.blocks.entries() {
        for edge in &data.links(bank.cfg()).edges {
            let params = &function.blocks[edge.target].links(bank.cfg()).params;
            let pairs = params.iter().zip(&edge.args).filter_map(|(param, arg)| {
                let [param, arg] = [param.temp_in(bank)?.0, arg.temp_in(bank)?.0];
                let is_whole = function.temps[param].dwords == function.temps[arg].dwords;
                (is_whole && is_spilled[param] && is_spilled[arg]).then_some([param, arg])
            });
            copies.extend(pairs.map(|pair| (block, pair)));
        }
    }
    let depths = function.loop_depths();
    copies.sort_by_key(|&(block, _)| Reverse(depths[block]));
    copies.into_iter().map(|(_, pair)| pair).collect()
}

/// Where each wanted temporary is live in a block. A reload comes before its reader and a store after
/// its definition, so one range may end at the position where another starts.
fn live_ranges(
    function: &Function,
    bank: Bank,
    liveness: &Liveness,
    is_wanted: &Table<Temp, bool>,
    block: Block,
) -> FxHashMap<Temp, Range<u32>> {
    let data = &function.blocks[block];
    let links = data.links(bank.cfg());
    let Range { start, end } = liveness.positions[block];
    let own = |operand: &Operand| Some(operand.temp_in(bank)?.0).filter(|&temp| is_wanted[temp]);

    let mut ranges = FxHashMap::default();
    for edge in &links.edges {
        let live_on = liveness.live_in[edge.target].iter().copied().filter(|&it| is_wanted[it]);
        let live_out = edge.args.iter().filter_map(own).chain(live_on);
        ranges.extend(live_out.map(|temp| (temp, start..end)));
    }
    for (inst, position) in data.insts.iter().zip(start + 1..end - 1).rev() {
        for temp in inst.definitions().iter().filter_map(own) {
            ranges.entry(temp).or_insert(position..position + 1).start = position;
        }
        for temp in inst.uses().iter().filter_map(own) {
            ranges.entry(temp).or_insert(start..position);
        }
    }
    for temp in links.params.iter().filter_map(own) {
        ranges.entry(temp).or_insert(start..start + 1);
    }
    ranges
}

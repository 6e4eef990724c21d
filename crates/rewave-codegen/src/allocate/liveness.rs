//! Where one bank's temporaries are live, on that bank's graph, and how many registers they need.

use std::ops::Range;

use super::LiveIn;
use crate::{
    index::{Groups, Table},
    mir::{Bank, Block, Function, Kind, Temp, TempData},
};

pub(super) struct Liveness<'a> {
    pub(super) predecessors: &'a Groups<Block, Block>,
    pub(super) live_in: &'a Groups<Block, Temp>,
    /// A block's first position is that of its parameters, and its last that of its edges.
    pub(super) positions: Table<Block, Range<u32>>,
    /// From the first to the last position at which each temporary is live.
    pub(super) extent: Table<Temp, Range<u32>>,
    pub(super) crosses_call: Table<Temp, bool>,
    /// The most dwords that are live at once in each block.
    pub(super) demand: Table<Block, u32>,
}

impl<'a> Liveness<'a> {
    /// Also marks each operand after which its temporary is dead.
    pub(super) fn compute(function: &mut Function, bank: Bank, live_in: &'a LiveIn) -> Self {
        let (blocks, temps) = (function.blocks.len(), function.temps.len());
        let mut next = 0;
        let position = |data: &crate::mir::BlockData| {
            let start = next;
            next += data.insts.len() as u32 + 2;
            start..next
        };
        let positions = function.blocks.iter().map(position).collect();
        let mut liveness = Liveness {
            live_in: &live_in.temps,
            predecessors: &live_in.predecessors,
            positions,
            extent: Table::filled(0..0, temps),
            crosses_call: Table::filled(false, temps),
            demand: Table::filled(0, blocks),
        };
        let state = |data: &TempData| State { last_read: 0, calls: 0, dwords: data.dwords };
        let states = function.temps.iter().map(state).collect();
        let mut scan = Scan { states, calls: 0, dwords: 0, last_block: None };
        for block in function.blocks.ids().rev() {
            liveness.scan_block(function, bank, block, &mut scan);
        }
        liveness
    }

    fn scan_block(&mut self, function: &mut Function, bank: Bank, block: Block, scan: &mut Scan) {
        if self.predecessors[block].is_empty() && block != Function::ENTRY {
            return;
        }
        let (blocks, mut position) = (&mut function.blocks, self.positions[block].end - 1);
        let links = blocks[block].links(bank);
        if blocks[block].insts.is_empty() && links.params.is_empty() {
            for &temp in &self.live_in[block] {
                self.demand[block] += u32::from(scan.states[temp].dwords);
                self.extent[temp].end = self.extent[temp].end.max(position + 1);
            }
            return;
        }
        let last = scan.last_block.replace(block);
        if let Some(last) = last.filter(|&last| links.edges.iter().all(|it| it.target != last)) {
            self.live_in[last].iter().for_each(|&temp| _ = scan.bury(temp, &mut self.crosses_call));
        }
        for edge in &links.edges {
            let mut revive = |temp| scan.revive(temp, position, &mut self.extent);
            edge.args.iter().filter_map(|arg| arg.temp()).for_each(&mut revive);
            if Some(edge.target) != last {
                self.live_in[edge.target].iter().copied().for_each(revive);
            }
        }
        let mut demand = scan.dwords;
        for inst in blocks[block].insts.iter_mut().rev() {
            position -= 1;
            let is_call = matches!(inst.kind, Kind::Call { is_tail: false, .. });
            if !is_call && !inst.has_temps_in(bank) {
                continue;
            }
            let (definitions, uses) = inst.split_mut();
            let mut unread = 0;
            let after = scan.dwords;
            for operand in definitions {
                let Some((temp, _)) = operand.temp_in(bank) else { continue };
                operand.set_last(!scan.bury(temp, &mut self.crosses_call));
                unread += if operand.is_last() { operand.dwords().into() } else { 0 };
                self.extent[temp] = position..self.extent[temp].end.max(position + 1);
            }
            demand = demand.max(after + unread);
            scan.calls += u32::from(is_call);
            for operand in uses {
                let Some((temp, _)) = operand.temp_in(bank) else { continue };
                scan.revive(temp, position, &mut self.extent);
                operand.set_last(scan.states[temp].last_read == position);
            }
        }
        self.demand[block] = demand.max(scan.dwords);
        for operand in &mut blocks[block].links_mut(bank).params {
            let Some(temp) = operand.temp() else { continue };
            operand.set_last(!scan.bury(temp, &mut self.crosses_call));
            // A parameter's slot is written on the edges that lead here.
            let edges = self.predecessors[block].iter().map(|&from| self.positions[from].end - 1);
            let (first, last) = edges.fold((position - 1, position), |(first, last), at| {
                (first.min(at), last.max(at + 1))
            });
            self.extent[temp] = first..self.extent[temp].end.max(last);
        }
        let dwords = self.live_in[block].iter().map(|&temp| u32::from(scan.states[temp].dwords));
        debug_assert_eq!(scan.dwords, dwords.sum());
    }
}

#[derive(Clone, Copy)]
struct State {
    /// Where it came alive, or 0 while it is dead.
    last_read: u32,
    /// How many calls had been passed then.
    calls: u32,
    dwords: u8,
}

/// The live set, going backwards through the blocks.
struct Scan {
    states: Table<Temp, State>,
    calls: u32,
    dwords: u32,
    /// Between blocks, the set is what is live into this one, as most of that stays live.
    last_block: Option<Block>,
}

impl Scan {
    #[inline]
    fn revive(&mut self, temp: Temp, position: u32, extent: &mut Table<Temp, Range<u32>>) {
        let state = &mut self.states[temp];
        if state.last_read == 0 {
            (state.last_read, state.calls) = (position, self.calls);
            self.dwords += u32::from(state.dwords);
            extent[temp].end = extent[temp].end.max(position + 1);
        }
    }

    /// Says whether it was live.
    #[inline]
    fn bury(&mut self, temp: Temp, crosses_call: &mut Table<Temp, bool>) -> bool {
        let state = &mut self.states[temp];
        let was_live = std::mem::take(&mut state.last_read) != 0;
        if was_live {
            self.dwords -= u32::from(state.dwords);
            if state.calls != self.calls {
                crosses_call[temp] = true;
            }
        }
        was_live
    }
}

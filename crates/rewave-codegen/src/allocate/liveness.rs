//! Where one bank's temporaries are live, on that bank's graph, and how many registers they need.

use std::ops::Range;

use super::LiveIn;
use crate::{
    index::{Groups, Table},
    mir::{Bank, Block, Function, Kind, Temp},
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
        let mut scan = Scan { states: Table::filled(State::default(), temps), calls: 0, dwords: 0 };
        for block in function.blocks.ids().rev() {
            liveness.scan_block(function, bank, block, &mut scan);
        }
        liveness
    }

    fn scan_block(&mut self, function: &mut Function, bank: Bank, block: Block, scan: &mut Scan) {
        if self.predecessors[block].is_empty() && block != Function::ENTRY {
            return;
        }
        let Function { temps, blocks, .. } = function;
        let mut position = self.positions[block].end - 1;
        for edge in &blocks[block].links(bank).edges {
            let args = edge.args.iter().filter_map(|arg| arg.temp());
            for temp in args.chain(self.live_in[edge.target].iter().copied()) {
                scan.revive(temp, temps[temp].dwords, position, &mut self.extent);
            }
        }
        let mut demand = scan.dwords;
        for inst in blocks[block].insts.iter_mut().rev() {
            position -= 1;
            let is_call = matches!(inst.kind, Kind::Call { is_tail: false, .. });
            let (definitions, uses) = inst.split_mut();
            let mut unread = 0;
            demand = demand.max(scan.dwords);
            let after = scan.dwords;
            for operand in definitions {
                let Some((temp, _)) = operand.temp_in(bank) else { continue };
                operand.is_last = !scan.bury(temp, temps[temp].dwords, &mut self.crosses_call);
                unread += if operand.is_last { operand.dwords().into() } else { 0 };
                self.extent[temp] = position..self.extent[temp].end.max(position + 1);
            }
            demand = demand.max(after + unread);
            scan.calls += u32::from(is_call);
            for operand in uses {
                let Some((temp, _)) = operand.temp_in(bank) else { continue };
                scan.revive(temp, temps[temp].dwords, position, &mut self.extent);
                operand.is_last = scan.states[temp].last_read == position;
            }
        }
        self.demand[block] = demand.max(scan.dwords);
        for operand in &mut blocks[block].links_mut(bank).params {
            let Some(temp) = operand.temp() else { continue };
            operand.is_last = !scan.bury(temp, temps[temp].dwords, &mut self.crosses_call);
            // A parameter's slot is written on the edges that lead here.
            let edges = self.predecessors[block].iter().map(|&from| self.positions[from].end - 1);
            let (first, last) = edges.fold((position - 1, position), |(first, last), at| {
                (first.min(at), last.max(at + 1))
            });
            self.extent[temp] = first..self.extent[temp].end.max(last);
        }
        for &temp in &self.live_in[block] {
            scan.bury(temp, temps[temp].dwords, &mut self.crosses_call);
        }
        debug_assert_eq!(scan.dwords, 0);
    }
}

#[derive(Clone, Copy, Default)]
struct State {
    /// Where it came alive, or 0 while it is dead.
    last_read: u32,
    /// How many calls had been passed then.
    calls: u32,
}

/// The live set, going backwards through a block.
struct Scan {
    states: Table<Temp, State>,
    calls: u32,
    dwords: u32,
}

impl Scan {
    fn revive(
        &mut self,
        temp: Temp,
        dwords: u8,
        position: u32,
        extent: &mut Table<Temp, Range<u32>>,
    ) {
        if self.states[temp].last_read == 0 {
            self.states[temp] = State { last_read: position, calls: self.calls };
            self.dwords += u32::from(dwords);
            extent[temp].end = extent[temp].end.max(position + 1);
        }
    }

    /// Says whether it was live.
    fn bury(&mut self, temp: Temp, dwords: u8, crosses_call: &mut Table<Temp, bool>) -> bool {
        let State { last_read: 1.., calls } = std::mem::take(&mut self.states[temp]) else {
            return false;
        };
        self.dwords -= u32::from(dwords);
        crosses_call[temp] |= calls != self.calls;
        true
    }
}

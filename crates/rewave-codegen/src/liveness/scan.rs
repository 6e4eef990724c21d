//! One bank's live ranges and register pressure, by a single scan backwards through the function.
//!
//! Every block's parameters, each of its instructions and its edges have a *position*, which rises
//! through the layout.

use std::ops::Range;

use super::live_in::LiveIn;
use crate::{
    index::{Groups, Table},
    mir::{Bank, Block, BlockData, Function, Inst, Kind, Links, Operand, Temp},
};

pub(crate) struct Liveness<'a> {
    /// In the graph that the bank lives on.
    pub(crate) predecessors: &'a Groups<Block, Block>,
    pub(crate) live_in: &'a Groups<Block, Temp>,
    /// A block's first position is that of its parameters, and its last that of its edges.
    pub(crate) positions: Table<Block, Range<u32>>,
    /// From the first to the last position at which each temporary is live, holes included.
    pub(crate) intervals: Table<Temp, Range<u32>>,
    pub(crate) crosses_call: Table<Temp, bool>,
    /// The most dwords that are live at once in each block.
    pub(crate) pressure: Table<Block, u32>,
}

impl<'a> Liveness<'a> {
    /// Also marks each operand after which its temporary is dead.
    pub(crate) fn compute(function: &mut Function, bank: Bank, live_in: &'a LiveIn) -> Self {
        let live_in = live_in.of(bank);
        let result = Liveness {
            predecessors: &live_in.predecessors,
            live_in: &live_in.temps,
            positions: number_positions(function),
            intervals: Table::filled(0..0, function.temps.len()),
            crosses_call: Table::filled(false, function.temps.len()),
            pressure: Table::filled(0, function.blocks.len()),
        };
        let dead = |dwords| State { last_use: DEAD, calls_passed: 0, dwords };
        let states = function.temps.iter().map(|data| dead(data.dwords)).collect();
        let mut scan =
            Scan { bank, result, states, calls_passed: 0, live_dwords: 0, previous: None };
        for block in function.blocks.ids().rev() {
            if scan.result.has_block(block) {
                scan.block(block, &mut function.blocks[block]);
            }
        }
        scan.result
    }

    /// Whether the block is part of the bank's graph. Some are only in the other.
    pub(crate) fn has_block(&self, block: Block) -> bool {
        block == Function::ENTRY || !self.predecessors[block].is_empty()
    }

    pub(crate) fn position_of_edges(&self, block: Block) -> u32 {
        self.positions[block].end - 1
    }
}

fn number_positions(function: &Function) -> Table<Block, Range<u32>> {
    let mut next = 0;
    let number = |data: &BlockData| {
        let start = next;
        next += data.insts.len() as u32 + 2;
        start..next
    };
    function.blocks.iter().map(number).collect()
}

/// Nothing is read at position 0, which belongs to the entry's parameters.
const DEAD: u32 = 0;

#[derive(Clone, Copy)]
struct State {
    /// Where the scan found it live, or [`DEAD`].
    last_use: u32,
    /// How many calls the scan had passed then.
    calls_passed: u32,
    dwords: u8,
}

struct Scan<'a> {
    bank: Bank,
    result: Liveness<'a>,
    states: Table<Temp, State>,
    calls_passed: u32,
    live_dwords: u32,
    /// The block that was scanned last. Between blocks the live set is what is live into it, since
    /// most of that stays live.
    previous: Option<Block>,
}

impl Scan<'_> {
    fn block(&mut self, block: Block, data: &mut BlockData) {
        let cfg = self.bank.cfg();
        let mut position = self.result.position_of_edges(block);
        if data.insts.is_empty() && data.links(cfg).params.is_empty() {
            // Nothing is defined here, so the live set need not be built.
            for &temp in &self.result.live_in[block] {
                self.result.pressure[block] += u32::from(self.states[temp].dwords);
                self.extend_interval(temp, position);
            }
            return;
        }
        self.start_from_edges(data.links(cfg), position);
        self.previous = Some(block);

        let mut pressure = self.live_dwords;
        for inst in data.insts.iter_mut().rev() {
            position -= 1;
            let is_call = matches!(inst.kind, Kind::Call { is_tail: false, .. });
            if is_call || inst.has_temps_in(self.bank) {
                pressure = pressure.max(self.instruction(inst, is_call, position));
            }
        }
        self.result.pressure[block] = pressure.max(self.live_dwords);

        for param in &mut data.links_mut(cfg).params {
            self.parameter(block, param);
        }
        let live_in = self.result.live_in[block].iter();
        debug_assert_eq!(
            self.live_dwords,
            live_in.map(|&it| u32::from(self.states[it].dwords)).sum()
        );
    }

    /// Makes the live set what is live out of a block.
    fn start_from_edges(&mut self, links: &Links, position: u32) {
        let live_in = self.result.live_in;
        if let Some(previous) = self.previous
            && links.edges.iter().all(|edge| edge.target != previous)
        {
            for &temp in &live_in[previous] {
                self.kill(temp);
            }
        }
        for edge in &links.edges {
            let bank = self.bank;
            for (temp, _) in edge.args.iter().filter_map(|arg| arg.temp_in(bank)) {
                self.make_live(temp, position);
            }
            if Some(edge.target) != self.previous {
                for &temp in &live_in[edge.target] {
                    self.make_live(temp, position);
                }
            }
        }
    }

    /// Gives the pressure just after the instruction, where even a result that nothing reads needs
    /// its registers.
    #[inline]
    fn instruction(&mut self, inst: &mut Inst, is_call: bool, position: u32) -> u32 {
        let mut pressure = self.live_dwords;
        let (definitions, uses) = inst.split_mut();
        for operand in definitions {
            let Some((temp, _)) = operand.temp_in(self.bank) else { continue };
            let is_read = self.kill(temp);
            operand.set_last(!is_read);
            if !is_read {
                pressure += u32::from(operand.dwords());
            }
            self.result.intervals[temp].start = position;
            self.extend_interval(temp, position);
        }
        // Counted between the two, so that neither a call's results nor its arguments cross it.
        self.calls_passed += u32::from(is_call);
        for operand in uses {
            let Some((temp, _)) = operand.temp_in(self.bank) else { continue };
            self.make_live(temp, position);
            operand.set_last(self.states[temp].last_use == position);
        }
        pressure
    }

    fn parameter(&mut self, block: Block, param: &mut Operand) {
        let Some((temp, _)) = param.temp_in(self.bank) else { return };
        let is_read = self.kill(temp);
        param.set_last(!is_read);
        // If it is spilled, its slot is written on the edges that lead here.
        let mut start = self.result.positions[block].start;
        let mut end = self.result.intervals[temp].end.max(start + 1);
        for &from in &self.result.predecessors[block] {
            let edge = self.result.position_of_edges(from);
            start = start.min(edge);
            end = end.max(edge + 1);
        }
        self.result.intervals[temp] = start..end;
    }

    #[inline]
    fn extend_interval(&mut self, temp: Temp, position: u32) {
        let interval = &mut self.result.intervals[temp];
        interval.end = interval.end.max(position + 1);
    }

    #[inline]
    fn make_live(&mut self, temp: Temp, position: u32) {
        let state = &mut self.states[temp];
        if state.last_use == DEAD {
            state.last_use = position;
            state.calls_passed = self.calls_passed;
            self.live_dwords += u32::from(state.dwords);
            self.extend_interval(temp, position);
        }
    }

    /// Says whether it was live.
    #[inline]
    fn kill(&mut self, temp: Temp) -> bool {
        let state = &mut self.states[temp];
        if state.last_use == DEAD {
            return false;
        }
        state.last_use = DEAD;
        self.live_dwords -= u32::from(state.dwords);
        if state.calls_passed != self.calls_passed {
            self.result.crosses_call[temp] = true;
        }
        true
    }
}

//! Where one bank's temporaries are live, on that bank's graph, and how many registers they need.

use std::ops::Range;

use crate::{
    index::{Groups, Table},
    mir::{Bank, Block, Function, Kind, Temp},
};

pub(super) struct Liveness {
    pub(super) predecessors: Groups<Block, Block>,
    /// Without the block's parameters.
    pub(super) live_in: Groups<Block, Temp>,
    /// A block's first position is that of its parameters, and its last that of its edges.
    pub(super) positions: Table<Block, Range<u32>>,
    /// From the first to the last position at which each temporary is live.
    pub(super) extent: Table<Temp, Range<u32>>,
    pub(super) crosses_call: Table<Temp, bool>,
    /// The most dwords that are live at once in each block.
    pub(super) demand: Table<Block, u32>,
}

impl Liveness {
    /// Also marks each operand after which its temporary is dead.
    pub(super) fn compute(function: &mut Function, bank: Bank) -> Liveness {
        let (blocks, temps) = (function.blocks.len(), function.temps.len());
        let mut next = 0;
        let position = |data: &crate::mir::BlockData| {
            let start = next;
            next += data.insts.len() as u32 + 2;
            start..next
        };
        let positions = function.blocks.iter().map(position).collect();
        let predecessors = function.predecessors(bank);
        let mut liveness = Liveness {
            live_in: find_live_in(function, bank, &predecessors),
            predecessors,
            positions,
            extent: Table::filled(0..0, temps),
            crosses_call: Table::filled(false, temps),
            demand: Table::filled(0, blocks),
        };
        let mut scan = Scan { since: Table::filled(None, temps), calls: 0, dwords: 0 };
        for block in function.blocks.ids().rev() {
            liveness.scan_block(function, bank, block, &mut scan);
        }
        liveness
    }

    fn scan_block(&mut self, function: &mut Function, bank: Bank, block: Block, scan: &mut Scan) {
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
            for operand in uses.iter_mut() {
                operand.is_last = operand
                    .temp_in(bank)
                    .map_or(operand.is_last, |(temp, _)| scan.since[temp].is_none());
            }
            for (temp, _) in uses.iter().filter_map(|operand| operand.temp_in(bank)) {
                scan.revive(temp, temps[temp].dwords, position, &mut self.extent);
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

/// The live set, going backwards through a block.
struct Scan {
    /// For each live temporary, how many calls had been passed when it came alive.
    since: Table<Temp, Option<u32>>,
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
        if self.since[temp].is_none() {
            self.since[temp] = Some(self.calls);
            self.dwords += u32::from(dwords);
            extent[temp].end = extent[temp].end.max(position + 1);
        }
    }

    /// Says whether it was live.
    fn bury(&mut self, temp: Temp, dwords: u8, crosses_call: &mut Table<Temp, bool>) -> bool {
        let Some(calls) = self.since[temp].take() else { return false };
        self.dwords -= u32::from(dwords);
        crosses_call[temp] |= calls != self.calls;
        true
    }
}

/// Walks up from each use to the definition, a temporary at a time, so that the work is that of the
/// answer.
fn find_live_in(
    function: &Function,
    bank: Bank,
    predecessors: &Groups<Block, Block>,
) -> Groups<Block, Temp> {
    let mut home = Table::<Temp, Block>::filled(Function::ENTRY, function.temps.len());
    let mut far_uses = Vec::new();
    for (block, data) in function.blocks.entries() {
        let links = data.links(bank);
        links.params.iter().filter_map(|param| param.temp()).for_each(|temp| home[temp] = block);
        for inst in &data.insts {
            let uses = inst.uses().iter().filter_map(|operand| operand.temp_in(bank));
            far_uses.extend(
                uses.filter(|&(temp, _)| home[temp] != block).map(|(temp, _)| (temp, block)),
            );
            inst.definitions()
                .iter()
                .filter_map(|operand| operand.temp())
                .for_each(|temp| home[temp] = block);
        }
        let args = links.edges.iter().flat_map(|edge| &edge.args).filter_map(|arg| arg.temp());
        far_uses.extend(args.filter(|&temp| home[temp] != block).map(|temp| (temp, block)));
    }
    far_uses.sort_unstable();
    let mut last_seen = Table::<Block, Option<Temp>>::filled(None, function.blocks.len());
    let (mut live_in, mut pending) = (Vec::new(), Vec::new());
    for (temp, block) in far_uses {
        pending.push(block);
        while let Some(block) = pending.pop() {
            if block != home[temp] && last_seen[block].replace(temp) != Some(temp) {
                assert!(
                    !predecessors[block].is_empty(),
                    "{temp:?} is read on a path that does not define it"
                );
                live_in.push((block, temp));
                pending.extend_from_slice(&predecessors[block]);
            }
        }
    }
    Groups::new(function.blocks.len(), &live_in)
}

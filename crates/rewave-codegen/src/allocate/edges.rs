//! Resolves the edges: gives each the moves that take the registers from how its source leaves them
//! to how its target expects them, parameters included.

use smallvec::SmallVec;

use super::{
    assignment::{Assignment, Home, ParallelCopy},
    register_set::RegisterSet,
    slots::Slots,
};
use crate::{
    index::Table,
    liveness::Liveness,
    mir::{Bank, Edge, Function, Source, Temp},
};

/// Expects the parameters to have their registers.
pub(super) fn resolve_edges(
    function: &mut Function,
    bank: Bank,
    liveness: &Liveness,
    assignment: &Assignment,
    slots: &mut Slots,
) {
    let cfg = bank.cfg();
    // The registers at the end of the block at hand.
    let mut on_exit = Table::<Temp, Option<u16>>::filled(None, function.temps.len());
    for block in function.blocks.ids() {
        let edges = &function.blocks[block].links(cfg).edges;
        // A block with one predecessor has inherited its registers.
        if edges.iter().all(|edge| liveness.predecessors[edge.target].len() == 1) {
            continue;
        }
        for &(temp, register) in assignment.on_exit(block) {
            on_exit[temp] = Some(register);
        }
        let find = |edge| EdgeCopy::find(function, bank, edge, assignment, &on_exit);
        let copies: SmallVec<[EdgeCopy; 2]> = edges.iter().map(find).collect();
        for &(temp, _) in assignment.on_exit(block) {
            on_exit[temp] = None;
        }

        for (side, copy) in copies.iter().enumerate() {
            let moves = slots.moves_for(&copy.changes);
            if moves.is_empty() {
                continue;
            }
            let other_side = copies.get(1 - side).map_or(RegisterSet::EMPTY, |it| it.registers);
            let edge = &mut function.blocks[block].links_mut(cfg).edges[side];
            // Another bank may have moves here already.
            edge.needs_mask |= copy.may_overwrite(other_side);
            edge.moves.extend(moves);
        }
    }
}

/// What gives an edge's target all that it expects.
#[derive(Default)]
struct EdgeCopy {
    changes: ParallelCopy,
    /// Those that it reads, writes or counts on to stay as they are.
    registers: RegisterSet,
}

impl EdgeCopy {
    fn find(
        function: &Function,
        bank: Bank,
        edge: &Edge,
        assignment: &Assignment,
        on_exit: &Table<Temp, Option<u16>>,
    ) -> EdgeCopy {
        let temps = &function.temps;
        let target = function.blocks[edge.target].links(bank.cfg());
        let mut copy = EdgeCopy::default();

        let is_own = |&&(temp, _): &&(Temp, u32)| temps[temp].bank == bank;
        let mut spilled_params = target.spilled_params.iter().filter(is_own).peekable();
        let mut param_registers = RegisterSet::EMPTY;
        for (param, arg) in target.params.iter().zip(&edge.args) {
            let Some((temp, _)) = param.temp_in(bank) else { continue };
            let is_spilled = spilled_params.next_if(|&&(spilled, _)| spilled == temp).is_some();
            if param.is_last() {
                continue;
            }
            let mut register = None;
            if !is_spilled {
                register = Some(param.reg().index());
                param_registers |= RegisterSet::of(param.reg());
            }
            for dword in 0..param.dwords() {
                let from = match arg.slice(dword, 1).source() {
                    Source::Temp(source, offset) => {
                        Home::of(temps, source, on_exit[source], offset)
                    }
                    Source::Const(bits) => Home::Constant(bits as u32),
                    Source::Undef | Source::Physical | Source::Off => continue,
                };
                copy.add(Home::of(temps, temp, register, dword), from);
            }
        }

        // What the target expects in memory has been there since its definition.
        for &(temp, register) in assignment.on_entry(edge.target) {
            if param_registers.contains(register) {
                continue;
            }
            if on_exit[temp] == Some(register) {
                copy.registers |= RegisterSet::run(register, temps[temp].dwords);
                continue;
            }
            for dword in 0..temps[temp].dwords {
                let to = Home::of(temps, temp, Some(register), dword);
                copy.add(to, Home::of(temps, temp, on_exit[temp], dword));
            }
        }
        copy
    }

    fn add(&mut self, to: Home, from: Home) {
        for register in [to, from].into_iter().filter_map(Home::register) {
            self.registers |= RegisterSet::run(register, 1);
        }
        if to != from {
            self.changes.push((to, from));
        }
    }

    /// Whether it writes any of these registers, or a slot, whose other users are not known here.
    fn may_overwrite(&self, registers: RegisterSet) -> bool {
        self.changes.iter().any(|(to, _)| to.register().is_none_or(|it| registers.contains(it)))
    }
}

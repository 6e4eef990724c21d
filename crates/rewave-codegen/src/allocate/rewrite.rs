//! Writes an assignment into the function: registers, spill slots, and the moves before
//! instructions and on edges.

use std::{cmp::Reverse, collections::BinaryHeap};

use smallvec::SmallVec;

use super::{
    RegisterSet, Rules,
    assign::{Assignment, Home, ParallelCopy, home_of},
    liveness::Liveness,
    sequence::{Input, Spare, sequence},
};
use crate::{
    index::Table,
    mir::{Bank, Edge, Function, Inst, Kind, Move, Operand, Place, Source, Temp},
};

/// What one bank's allocation came to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Usage {
    pub(crate) used: RegisterSet,
    /// The size of its spill area, in dwords.
    pub(crate) slots: u32,
    pub(crate) spilled_dwords: u32,
}

struct Rewriter<'a> {
    bank: Bank,
    assignment: &'a Assignment,
    slots: Table<Temp, u32>,
    spare: Spare,
}

pub(super) fn rewrite(
    function: &mut Function,
    bank: Bank,
    rules: &Rules,
    liveness: &Liveness,
    assignment: &Assignment,
) -> Usage {
    let spilled: Vec<_> =
        assignment.is_spilled.entries().filter(|entry| *entry.1).map(|entry| entry.0).collect();
    let (slots, first_slot) = share_slots(function, liveness, &spilled);
    let register = bank.base() + rules.allowed.first().unwrap_or(0);
    let mut rewriter =
        Rewriter { bank, assignment, slots, spare: Spare { register, first_slot, slots_used: 0 } };
    rewriter.instructions(function, liveness);
    rewriter.edges(function, liveness);
    let spilled_dwords = spilled.iter().map(|&temp| u32::from(function.temps[temp].dwords)).sum();
    Usage { used: assignment.used, slots: first_slot + rewriter.spare.slots_used, spilled_dwords }
}

/// Temporaries of one size share a slot if their extents do not overlap. Gives each one's slot, and
/// how many there are.
fn share_slots(
    function: &Function,
    liveness: &Liveness,
    spilled: &[Temp],
) -> (Table<Temp, u32>, u32) {
    let mut slots = Table::filled(0, if spilled.is_empty() { 0 } else { function.temps.len() });
    let mut order = spilled.to_vec();
    order.sort_by_key(|&temp| (Reverse(function.temps[temp].dwords), liveness.extent[temp].start));
    let mut count = 0;
    for same_size in order.chunk_by(|&a, &b| function.temps[a].dwords == function.temps[b].dwords) {
        let mut by_end = BinaryHeap::<Reverse<(u32, u32)>>::new();
        for &temp in same_size {
            let extent = &liveness.extent[temp];
            slots[temp] = match by_end.peek() {
                Some(&Reverse((end, slot))) if end <= extent.start => {
                    by_end.pop();
                    slot
                }
                _ => {
                    count += u32::from(function.temps[temp].dwords);
                    count - u32::from(function.temps[temp].dwords)
                }
            };
            by_end.push(Reverse((extent.end, slots[temp])));
        }
    }
    (slots, count)
}

impl Rewriter<'_> {
    fn moves(&mut self, copy: &[(Home, Home)]) -> Vec<Move> {
        let input = |home| match home {
            Home::Register(index) => Input::Place(Place::Register(self.bank.base() + index)),
            Home::Spill(temp, dword) => {
                Input::Place(Place::Slot(self.slots[temp] + u32::from(dword)))
            }
            Home::Constant(bits) => Input::Constant(bits),
        };
        let transfer = |&(to, from)| match input(to) {
            Input::Place(to) => (to, input(from)),
            Input::Constant(_) => unreachable!("a constant is never a destination"),
        };
        sequence(copy.iter().map(transfer).collect(), &mut self.spare)
    }

    /// The stores of those among these definitions that are spilled somewhere.
    fn stores<'o>(&self, definitions: impl IntoIterator<Item = &'o Operand>) -> Vec<Move> {
        let mut moves = Vec::new();
        for operand in definitions {
            if let Some((temp, _)) =
                operand.temp_in(self.bank).filter(|&(temp, _)| self.assignment.is_spilled[temp])
            {
                let slots = (self.slots[temp]..).map(Place::Slot);
                moves.extend(
                    slots
                        .zip(operand.reg().range())
                        .map(|(to, from)| Move::Copy { to, from: Place::Register(from as u16) }),
                );
            }
        }
        moves
    }

    fn instructions(&mut self, function: &mut Function, liveness: &Liveness) {
        let (bank, assignment) = (self.bank, self.assignment);
        let (mut registers, mut copies) =
            (assignment.registers.iter().copied(), assignment.copies.iter().peekable());
        for block in function.blocks.ids() {
            let data = &mut function.blocks[block];
            let links = data.links_mut(bank);
            let mut in_registers = Vec::new();
            for (param, register) in links.params.iter_mut().zip(&mut registers) {
                match (register, param.temp()) {
                    (Some(register), _) => {
                        param.assign(bank.base() + register);
                        in_registers.extend((!self.slots.is_empty()).then_some(*param));
                    }
                    (None, temp) => {
                        links.spilled_params.extend(temp.map(|temp| (temp, self.slots[temp])))
                    }
                }
            }
            // Each list of moves, with the index of the instruction that it goes before.
            let mut insertions = Vec::new();
            if !in_registers.is_empty() {
                insertions.push((0, self.stores(&in_registers)));
            }
            for (index, inst) in data.insts.iter_mut().enumerate() {
                let operands =
                    if inst.has_temps_in(bank) { &mut inst.operands[..] } else { &mut [] };
                for operand in operands.iter_mut().filter(|it| it.temp_in(bank).is_some()) {
                    let register =
                        registers.next().flatten().expect("every operand has a register");
                    operand.assign(bank.base() + register);
                }
                let position = liveness.positions[block].start + 1 + index as u32;
                if let Some((_, copy)) = copies.next_if(|copy| copy.0 == position) {
                    insertions.push((index, self.moves(copy)));
                }
                if !self.slots.is_empty() {
                    let stores = self.stores(inst.definitions());
                    if !stores.is_empty() {
                        insertions.push((index + 1, stores));
                    }
                }
            }
            insertions.retain(|(_, moves)| !moves.is_empty());
            if !insertions.is_empty() {
                insert(&mut data.insts, insertions, &mut function.moves);
            }
        }
    }

    fn edges(&mut self, function: &mut Function, liveness: &Liveness) {
        let mut at_end = Table::<Temp, Option<u16>>::filled(None, function.temps.len());
        for block in function.blocks.ids() {
            let edges = &function.blocks[block].links(self.bank).edges;
            if edges.iter().all(|edge| liveness.predecessors[edge.target].len() == 1) {
                continue;
            }
            let residents = self.assignment.on_exit(block);
            residents.iter().for_each(|&(temp, register)| at_end[temp] = Some(register));
            let copies: SmallVec<[_; 2]> =
                edges.iter().map(|edge| self.edge_copy(function, edge, &at_end)).collect();
            residents.iter().for_each(|&(temp, _)| at_end[temp] = None);

            for (side, copy) in copies.iter().enumerate().filter(|it| !it.1.changes.is_empty()) {
                let others = copies.iter().enumerate().filter(|&(other, _)| other != side);
                let needed = others.fold(RegisterSet::EMPTY, |all, (_, it)| all | it.registers);
                let edge = &mut function.blocks[block].links_mut(self.bank).edges[side];
                edge.needs_mask = copy.changes.iter().any(|&(to, _)| {
                    register_of(to).is_none_or(|register| needed.contains(register))
                });
                edge.moves = self.moves(&copy.changes);
            }
        }
    }

    fn edge_copy(
        &self,
        function: &Function,
        edge: &Edge,
        at_end: &Table<Temp, Option<u16>>,
    ) -> EdgeCopy {
        let (temps, links) = (&function.temps, function.blocks[edge.target].links(self.bank));
        let mut copy = EdgeCopy::default();
        let mut spilled = links.spilled_params.iter().peekable();
        let mut of_params = RegisterSet::EMPTY;
        for (param, arg) in links.params.iter().zip(&edge.args) {
            let Some(temp) = param.temp() else { continue };
            let register =
                spilled.next_if(|entry| entry.0 == temp).is_none().then(|| param.reg().index());
            if param.is_last() {
                continue;
            }
            of_params |= register.map_or(RegisterSet::EMPTY, |_| RegisterSet::of(param.reg()));
            for dword in 0..param.dwords() {
                let from = match arg.slice(dword, 1).source() {
                    Source::Temp(source, offset) => home_of(temps, source, at_end[source], offset),
                    Source::Const(bits) => Home::Constant(bits as u32),
                    _ => continue,
                };
                copy.add(home_of(temps, temp, register, dword), from);
            }
        }
        for &(temp, register) in self.assignment.on_entry(edge.target) {
            if of_params.contains(register) {
            } else if at_end[temp] == Some(register) {
                copy.registers |= RegisterSet::run(register, temps[temp].dwords);
            } else {
                for dword in 0..temps[temp].dwords {
                    let [to, from] =
                        [Some(register), at_end[temp]].map(|it| home_of(temps, temp, it, dword));
                    copy.add(to, from);
                }
            }
        }
        copy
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
    fn add(&mut self, to: Home, from: Home) {
        for register in [to, from].into_iter().filter_map(register_of) {
            self.registers |= RegisterSet::run(register, 1);
        }
        if to != from {
            self.changes.push((to, from));
        }
    }
}

fn register_of(home: Home) -> Option<u16> {
    if let Home::Register(index) = home { Some(index) } else { None }
}

fn insert(insts: &mut Vec<Inst>, insertions: Vec<(usize, Vec<Move>)>, lists: &mut Vec<Vec<Move>>) {
    let mut old =
        std::mem::replace(insts, Vec::with_capacity(insts.len() + insertions.len())).into_iter();
    let mut taken = 0;
    for (index, moves) in insertions {
        insts.extend(old.by_ref().take(index - taken));
        // A store belongs to the definition before it, and anything else to the reader after it.
        let is_store = matches!(moves[0], Move::Copy { to: Place::Slot(_), .. });
        let neighbour = if is_store { insts.last() } else { old.as_slice().first() };
        let origin = neighbour.and_then(|inst| inst.origin);
        insts.push(Inst::new(Kind::Moves(lists.len() as u32), origin));
        lists.push(moves);
        taken = index;
    }
    insts.extend(old);
}

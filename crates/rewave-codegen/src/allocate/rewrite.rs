//! Writes an assignment into the blocks: the registers of operands, the moves and reloads before
//! instructions, and the stores after definitions.

use std::{iter::Peekable, slice};

use super::{
    assignment::{Assignment, ParallelCopy},
    constraints::Constraints,
    slots::Slots,
};
use crate::{
    liveness::Liveness,
    mir::{Bank, Function, Inst, Kind, Links, Location, Move, Operand},
};

/// Moves, and the index of the instruction that they go before.
type Insertion = (usize, Vec<Move>);

/// Meets the operands and copies in the order in which they were assigned.
struct Rewriter<'a> {
    bank: Bank,
    assignment: &'a Assignment,
    slots: &'a mut Slots,
    registers: slice::Iter<'a, Option<u16>>,
    copies: Peekable<slice::Iter<'a, (u32, ParallelCopy)>>,
    /// Those of the block at hand, in order.
    insertions: Vec<Insertion>,
}

pub(super) fn rewrite(
    function: &mut Function,
    constraints: &Constraints,
    liveness: &Liveness,
    assignment: &Assignment,
    slots: &mut Slots,
) {
    let mut rewriter = Rewriter {
        bank: constraints.bank,
        assignment,
        slots,
        registers: assignment.registers.iter(),
        copies: assignment.copies.iter().peekable(),
        insertions: Vec::new(),
    };
    for block in function.blocks.ids() {
        let data = &mut function.blocks[block];
        rewriter.params(data.links_mut(constraints.cfg));
        let first_position = liveness.positions[block].start + 1;
        for (index, inst) in data.insts.iter_mut().enumerate() {
            rewriter.instruction(inst, index, first_position + index as u32);
        }
        if !rewriter.insertions.is_empty() {
            insert(&mut data.insts, &mut rewriter.insertions, &mut function.moves);
        }
    }
}

impl Rewriter<'_> {
    fn params(&mut self, links: &mut Links) {
        let mut stores = Vec::new();
        let bank = self.bank;
        for param in links.params.iter_mut().filter(|param| param.temp_in(bank).is_some()) {
            match self.registers.next().expect("every parameter has been assigned") {
                Some(register) => {
                    param.assign(self.bank.base() + register);
                    self.store_if_spilled(param, &mut stores);
                }
                None => {
                    let temp = param.temp().expect("a parameter is a temporary");
                    links.spilled_params.push((temp, self.slots.of(temp)));
                }
            }
        }
        self.insert_before(0, stores);
    }

    #[inline]
    fn instruction(&mut self, inst: &mut Inst, index: usize, position: u32) {
        if inst.has_temps_in(self.bank) {
            for operand in inst.operands.iter_mut().filter(|it| it.temp_in(self.bank).is_some()) {
                let register = self.registers.next().copied().flatten();
                operand.assign(self.bank.base() + register.expect("every operand has a register"));
            }
        }
        if let Some((_, copy)) = self.copies.next_if(|(at, _)| *at == position) {
            let moves = self.slots.moves_for(copy);
            self.insert_before(index, moves);
        }
        if self.slots.has_spills() {
            let mut stores = Vec::new();
            for definition in inst.definitions() {
                self.store_if_spilled(definition, &mut stores);
            }
            self.insert_before(index + 1, stores);
        }
    }

    /// A definition dominates all uses, so this one store serves every reload.
    fn store_if_spilled(&self, definition: &Operand, stores: &mut Vec<Move>) {
        if let Some((temp, _)) = definition.temp_in(self.bank)
            && self.assignment.is_spilled[temp]
        {
            for (slot, number) in (self.slots.of(temp)..).zip(definition.reg().range()) {
                let from = Location::Register(number as u16);
                stores.push(Move::Copy { to: Location::Slot(slot), from });
            }
        }
    }

    fn insert_before(&mut self, index: usize, moves: Vec<Move>) {
        if !moves.is_empty() {
            self.insertions.push((index, moves));
        }
    }
}

/// Adds a [`Kind::Moves`] for each insertion, whose moves go to `lists`.
fn insert(insts: &mut Vec<Inst>, insertions: &mut Vec<Insertion>, lists: &mut Vec<Vec<Move>>) {
    let merged = Vec::with_capacity(insts.len() + insertions.len());
    let mut rest = std::mem::replace(insts, merged).into_iter();
    let mut taken = 0;
    for (index, moves) in insertions.drain(..) {
        insts.extend(rest.by_ref().take(index - taken));
        taken = index;
        // A store belongs to the definition before it, and anything else to the reader after it.
        let is_store = matches!(moves[0], Move::Copy { to: Location::Slot(_), .. });
        let neighbour = if is_store { insts.last() } else { rest.as_slice().first() };
        let origin = neighbour.and_then(|inst| inst.origin);
        insts.push(Inst::new(Kind::Moves(lists.len() as u32), origin));
        lists.push(moves);
    }
    insts.extend(rest);
}

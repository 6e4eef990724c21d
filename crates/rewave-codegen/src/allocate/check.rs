//! Verifies an allocation by following every value through its moves, spills and edges, on every
//! path. It uses nothing that the allocator worked out, only the function as it was left.
//!
//! This is abstract interpretation. The state says what each location is known to hold, and a join
//! keeps what all its edges agree on. States only shrink, so the worklist runs out.

use std::collections::{BTreeMap, BTreeSet};

use rewave_isa::Reg;

use super::constraints::Constraints;
use crate::{
    index::Table,
    mir::{Bank, Block, Edge, Function, Inst, Kind, Location, Move, Operand, Source, Temp},
    verify::{Verdict, require},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Content {
    Dword(Temp, u8),
    Constant(u32),
}

#[derive(Clone, Default)]
struct State(BTreeMap<Location, Content>);

impl State {
    fn get(&self, location: Location) -> Option<Content> {
        self.0.get(&location).copied()
    }

    fn set(&mut self, location: Location, content: Option<Content>) {
        match content {
            Some(content) => self.0.insert(location, content),
            None => self.0.remove(&location),
        };
    }

    /// Anything will do for an undefined value.
    fn expect(&self, location: Location, wanted: Option<Content>) -> Verdict {
        let found = self.get(location);
        require!(
            wanted.is_none() || found == wanted,
            "{location} should hold {wanted:?}, but holds {found:?}"
        );
        Ok(())
    }

    /// Keeps what `other` knows too, and says whether anything went.
    fn meet(&mut self, other: &State) -> bool {
        let before = self.0.len();
        self.0.retain(|&location, &mut content| other.get(location) == Some(content));
        self.0.len() != before
    }
}

struct Checker<'a> {
    function: &'a Function,
    constraints: &'a Constraints<'a>,
}

pub(super) fn check(function: &Function, constraints: &Constraints) -> Verdict {
    let checker = Checker { function, constraints };
    let mut on_entry = Table::<Block, Option<State>>::filled(None, function.blocks.len());
    let mut worklist = BTreeSet::from([Function::ENTRY]);
    while let Some(block) = worklist.pop_first() {
        let data = &function.blocks[block];
        let mut state = on_entry[block].clone().unwrap_or_default();
        for (index, inst) in data.insts.iter().enumerate() {
            let verdict = checker.instruction(inst, &mut state);
            verdict.map_err(|error| format!("{block:?}, instruction {index}: {error}"))?;
        }
        let edges = &data.links(constraints.cfg).edges;
        for edge in edges {
            let mut state = state.clone();
            // Moves that are not masked also happen in the lanes that go the other way.
            for other in edges.iter().filter(|&it| std::ptr::eq(it, edge) || !it.needs_mask) {
                checker.moves(&other.moves, &mut state);
            }
            let verdict = checker.pass_arguments(edge, &mut state);
            verdict.map_err(|error| format!("{block:?} to {:?}: {error}", edge.target))?;
            let has_changed = match &mut on_entry[edge.target] {
                Some(known) => known.meet(&state),
                unvisited => {
                    *unvisited = Some(state);
                    true
                }
            };
            if has_changed {
                worklist.insert(edge.target);
            }
        }
    }
    Ok(())
}

/// Each dword of an operand, with its register.
fn dwords(operand: &Operand) -> impl Iterator<Item = (u8, Location)> + use<> {
    (0..).zip(operand.reg().range().map(|number| Location::Register(number as u16)))
}

impl Checker<'_> {
    fn own<'o>(&self, operands: &'o [Operand]) -> impl Iterator<Item = &'o Operand> + use<'o> {
        let bank = self.constraints.bank;
        operands.iter().filter(move |operand| operand.temp_in(bank).is_some())
    }

    fn content(&self, operand: &Operand, dword: u8) -> Option<Content> {
        match operand.slice(dword, 1).source() {
            Source::Temp(temp, offset) => Some(match self.function.temps[temp].constant {
                Some(bits) => Content::Constant((bits >> (32 * offset)) as u32),
                None => Content::Dword(temp, offset),
            }),
            Source::Const(bits) => Some(Content::Constant(bits as u32)),
            Source::Undef | Source::Physical | Source::Off => None,
        }
    }

    fn moves(&self, moves: &[Move], state: &mut State) {
        // Each bank has a spill area of its own, and the register tells which is meant.
        let is_own = |location: Location| match location {
            Location::Register(number) => Bank::of(Reg::new(number, 1)) == self.constraints.bank,
            Location::Slot(_) => true,
        };
        for &step in moves {
            match step {
                Move::Copy { to, from } if is_own(to) && is_own(from) => {
                    state.set(to, state.get(from))
                }
                Move::Copy { .. } => {}
                Move::Set { to, bits } => {
                    state.set(Location::Register(to), Some(Content::Constant(bits)));
                }
                Move::Swap(a, b) => {
                    let [a, b] = [a, b].map(Location::Register);
                    let was_in_a = state.get(a);
                    state.set(a, state.get(b));
                    state.set(b, was_in_a);
                }
            }
        }
    }

    fn instruction(&self, inst: &Inst, state: &mut State) -> Verdict {
        if let Kind::Moves(list) = inst.kind {
            self.moves(&self.function.moves[list as usize], state);
        }
        for operand in self.own(&inst.operands).filter(|operand| !operand.is_precoloured()) {
            let reg = operand.reg();
            let alignment = self.constraints.alignment(reg.dwords);
            require!(reg.index().is_multiple_of(alignment.into()), "{reg} is not aligned");
        }
        for operand in self.own(inst.uses()) {
            for (dword, location) in dwords(operand) {
                state.expect(location, self.content(operand, dword))?;
            }
        }
        for index in self.constraints.clobbers(&inst.kind).iter() {
            state.set(Location::Register(self.constraints.bank.base() + index), None);
        }
        for operand in self.own(inst.definitions()) {
            if !operand.is_precoloured() {
                self.chosen_register(inst, operand.reg())?;
            }
            for (dword, location) in dwords(operand) {
                state.set(location, self.content(operand, dword));
            }
        }
        Ok(())
    }

    /// Checks a register that the allocator chose for a definition.
    fn chosen_register(&self, inst: &Inst, reg: Reg) -> Verdict {
        if inst.clobbers_early() {
            for operand in self.own(inst.uses()) {
                let is_accumulator = inst.accumulator().is_some_and(|it| std::ptr::eq(it, operand));
                let is_updated = is_accumulator && operand.reg() == reg;
                require!(
                    is_updated || !operand.reg().overlaps(reg),
                    "{reg} is written before it is read"
                );
            }
        }
        require!(
            reg.first == Reg::VCC.first
                || self.constraints.allocatable.has_run(reg.index(), reg.dwords),
            "{reg} is reserved or beyond the budget"
        );
        Ok(())
    }

    /// Checks that each argument is where its parameter lives, and renames it.
    fn pass_arguments(&self, edge: &Edge, state: &mut State) -> Verdict {
        let target = self.function.blocks[edge.target].links(self.constraints.cfg);
        // An argument may be another parameter, so nothing is renamed until all are checked.
        let mut renamed = Vec::new();
        for (param, arg) in target.params.iter().zip(&edge.args) {
            if param.is_last() || param.temp_in(self.constraints.bank).is_none() {
                continue;
            }
            let spilled =
                target.spilled_params.iter().find(|(temp, _)| Some(*temp) == param.temp());
            for (dword, register) in dwords(param) {
                let location =
                    spilled.map_or(register, |(_, slot)| Location::Slot(slot + u32::from(dword)));
                state.expect(location, self.content(arg, dword))?;
                renamed.push((location, self.content(param, dword)));
            }
        }
        for (location, content) in renamed {
            state.set(location, content);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rewave_isa::{Opcode, Target};

    use super::*;
    use crate::{allocate::RegisterSet, mir::BlockData};

    /// Defines a pair at `defined`, does `between`, and reads the pair at `read`, with eight VGPRs.
    fn verdict(defined: u16, between: Kind, moves: &[Move], read: u16) -> Verdict {
        let mut function = Function { moves: vec![moves.to_vec()], ..Function::default() };
        let pair = function.new_temp(Bank::Vector, 2);
        let at = |index: u16| {
            let mut operand = pair;
            operand.assign(Reg::FIRST_VGPR + index);
            [operand]
        };
        let mov = Kind::Machine(Opcode::v_mov_b64);
        let mut insts = [mov, between, mov].map(|kind| Inst::new(kind, None));
        insts[0].set_operands(&at(defined), &[]);
        insts[2].set_operands(&[], &at(read));
        function.blocks.push(BlockData { insts: insts.into(), ..BlockData::default() });
        let constraints = Constraints {
            target: Target::GFX942,
            bank: Bank::Vector,
            cfg: Bank::Vector.cfg(),
            allocatable: RegisterSet::below(8),
            callee_saved: RegisterSet::EMPTY,
            costly: RegisterSet::EMPTY,
            assembly: &[],
            round_up: &|count| count,
        };
        check(&function, &constraints)
    }

    #[test]
    fn values_are_followed_through_moves_and_calls() {
        let swap = |a: u16, b: u16| Move::Swap(Reg::FIRST_VGPR + a, Reg::FIRST_VGPR + b);
        let moves = Kind::Moves(0);
        let call = Kind::Call { address: None, is_tail: false };
        assert_eq!(verdict(0, moves, &[swap(0, 2), swap(1, 3)], 2), Ok(()));
        let wrong = [
            (
                verdict(0, moves, &[swap(0, 2)], 2),
                "v3 should hold Some(Dword(%0, 1)), but holds None",
            ),
            (verdict(0, moves, &[swap(0, 1)], 0), "but holds Some(Dword(%0, 1))"),
            (verdict(0, call, &[], 0), "v0 should hold Some(Dword(%0, 0)), but holds None"),
            (verdict(1, moves, &[], 1), "v[1:2] is not aligned"),
            (verdict(8, moves, &[], 8), "v[8:9] is reserved or beyond the budget"),
        ];
        for (verdict, expected) in wrong {
            assert!(verdict.as_ref().is_err_and(|it| it.ends_with(expected)), "{verdict:?}");
        }
    }
}

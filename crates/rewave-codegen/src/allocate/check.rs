//! Verifies an allocation by following every value through its moves, spills and edges, on every
//! path. It uses nothing that the allocator worked out, only the function as it was left.

use std::collections::{BTreeMap, BTreeSet};

use super::Rules;
use crate::{
    index::Table,
    mir::{Bank, Block, Edge, Function, Inst, Kind, Move, Operand, Place, Source, Temp},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Content {
    Dword(Temp, u8),
    Constant(u32),
}

/// What each place is known to hold.
type State = BTreeMap<Place, Content>;

struct Checker<'a> {
    function: &'a Function,
    bank: Bank,
    rules: &'a Rules<'a>,
}

pub(super) fn check(function: &Function, bank: Bank, rules: &Rules) -> Result<(), String> {
    let checker = Checker { function, bank, rules };
    let mut on_entry = Table::<Block, Option<State>>::filled(None, function.blocks.len());
    on_entry[Function::ENTRY] = Some(State::new());
    let mut pending = BTreeSet::from([Function::ENTRY]);
    while let Some(block) = pending.pop_first() {
        let (data, mut state) =
            (&function.blocks[block], on_entry[block].clone().unwrap_or_default());
        for (index, inst) in data.insts.iter().enumerate() {
            checker
                .step(inst, &mut state)
                .map_err(|error| format!("{block:?}, instruction {index}: {error}"))?;
        }
        let edges = &data.links(bank).edges;
        for edge in edges {
            let mut state = state.clone();
            // Moves that are not masked also happen in the lanes that go the other way.
            let reaches = |other: &&Edge| std::ptr::eq(*other, edge) || !other.needs_mask;
            edges.iter().filter(reaches).for_each(|other| checker.apply(&other.moves, &mut state));
            checker
                .pass_arguments(edge, &mut state)
                .map_err(|error| format!("{block:?} to {:?}: {error}", edge.target))?;
            let size = on_entry[edge.target].as_ref().map(State::len);
            let known = on_entry[edge.target].get_or_insert_with(|| state.clone());
            known.retain(|place, content| state.get(place) == Some(content));
            if size != Some(known.len()) {
                pending.insert(edge.target);
            }
        }
    }
    Ok(())
}

fn places(operand: &Operand) -> impl Iterator<Item = Place> + use<> {
    operand.reg().range().map(|number| Place::Register(number as u16))
}

impl Checker<'_> {
    fn content(&self, operand: &Operand, dword: u8) -> Option<Content> {
        match operand.slice(dword, 1).source() {
            Source::Temp(temp, offset) => Some(match self.function.temps[temp].constant {
                Some(bits) => Content::Constant((bits >> (32 * offset)) as u32),
                None => Content::Dword(temp, offset),
            }),
            Source::Const(bits) => Some(Content::Constant(bits as u32)),
            _ => None,
        }
    }

    fn expect(&self, state: &State, place: Place, wanted: Option<Content>) -> Result<(), String> {
        match state.get(&place).copied() {
            found if wanted.is_some() && found != wanted => {
                Err(format!("{place} should hold {wanted:?}, but holds {found:?}"))
            }
            _ => Ok(()),
        }
    }

    fn apply(&self, moves: &[Move], state: &mut State) {
        let is_own = |place: Place| match place {
            Place::Register(number) => Bank::of(rewave_isa::Reg::new(number, 1)) == self.bank,
            Place::Slot(_) => true,
        };
        for &step in moves {
            let get = |place| state.get(&place).copied();
            let writes = match step {
                Move::Copy { to, from } if is_own(to) && is_own(from) => vec![(to, get(from))],
                Move::Copy { .. } => vec![],
                Move::Set { to, bits } => {
                    vec![(Place::Register(to), Some(Content::Constant(bits)))]
                }
                Move::Swap(a, b) => [(a, b), (b, a)]
                    .map(|(to, from)| (Place::Register(to), get(Place::Register(from))))
                    .to_vec(),
            };
            for (place, content) in writes {
                set(state, place, content);
            }
        }
    }

    fn step(&self, inst: &Inst, state: &mut State) -> Result<(), String> {
        if let Kind::Moves(list) = inst.kind {
            self.apply(&self.function.moves[list as usize], state);
        }
        let is_own = |operand: &&Operand| operand.temp_in(self.bank).is_some();
        for operand in inst.operands.iter().filter(is_own).filter(|operand| !operand.is_fixed()) {
            let (first, dwords) = (operand.reg().index(), operand.dwords());
            if !first.is_multiple_of(self.bank.alignment(self.rules.target, dwords).into()) {
                return Err(format!("{} is not aligned", operand.reg()));
            }
        }
        for operand in inst.uses().iter().filter(is_own) {
            (0..).zip(places(operand)).try_for_each(|(dword, place)| {
                self.expect(state, place, self.content(operand, dword))
            })?;
        }
        (self.rules.clobbers)(&inst.kind)
            .iter()
            .for_each(|index| set(state, Place::Register(self.bank.base() + index), None));
        for operand in inst.definitions().iter().filter(is_own) {
            let is_updated = |other: &Operand| {
                inst.accumulator().is_some_and(|it| std::ptr::eq(it, other))
                    && other.reg() == operand.reg()
            };
            let overlaps = inst
                .uses()
                .iter()
                .filter(is_own)
                .any(|other| other.reg().overlaps(operand.reg()) && !is_updated(other));
            if !operand.is_fixed() && inst.clobbers_early() && overlaps {
                return Err(format!("{} is written before it is read", operand.reg()));
            }
            if !operand.is_fixed()
                && operand.reg().first != rewave_isa::Reg::VCC.first
                && !self.rules.allowed.has_run(operand.reg().index(), operand.dwords())
            {
                return Err(format!("{} is reserved or beyond the budget", operand.reg()));
            }
            (0..)
                .zip(places(operand))
                .for_each(|(dword, place)| set(state, place, self.content(operand, dword)));
        }
        Ok(())
    }

    fn pass_arguments(&self, edge: &Edge, state: &mut State) -> Result<(), String> {
        let links = self.function.blocks[edge.target].links(self.bank);
        let mut renamed = Vec::new();
        for (param, arg) in
            links.params.iter().zip(&edge.args).filter(|(param, _)| !param.is_last())
        {
            let slot = links
                .spilled_params
                .iter()
                .find(|entry| Some(entry.0) == param.temp())
                .map(|entry| entry.1);
            for (dword, register) in (0..).zip(places(param)) {
                let place = slot.map_or(register, |slot| Place::Slot(slot + u32::from(dword)));
                self.expect(state, place, self.content(arg, dword))?;
                renamed.push((place, self.content(param, dword)));
            }
        }
        renamed.into_iter().for_each(|(place, content)| set(state, place, content));
        Ok(())
    }
}

fn set(state: &mut State, place: Place, content: Option<Content>) {
    match content {
        Some(content) => state.insert(place, content),
        None => state.remove(&place),
    };
}

//! Registers that would make a later copy unnecessary.

use super::RegisterSet;
use crate::{
    index::Table,
    mir::{Bank, Function, Inst, Kind, Operand, Temp},
};

/// How many copies ahead a hint looks.
const CHAIN: usize = 6;

#[derive(Clone, Copy, Default)]
struct Hint {
    /// The register that it has, last had, or is meant to get.
    planned: Option<u16>,
    /// The temporary that it is copied into, and at which dword.
    copied_into: Option<(Temp, u8)>,
    /// For an argument of a call, how far all of that call's arguments reach.
    arguments_end: u8,
    /// For a parameter, whether it is set where lanes part.
    is_set_at_fork: bool,
}

pub(super) struct Hints(Table<Temp, Hint>);

struct Finder<'a> {
    function: &'a Function,
    bank: Bank,
    hints: Table<Temp, Hint>,
}

impl Finder<'_> {
    fn whole(&self, operand: &Operand) -> Option<Temp> {
        let (temp, _) = operand.temp_in(self.bank)?;
        (self.function.temps[temp].dwords == operand.dwords()).then_some(temp)
    }

    fn link(&mut self, from: &Operand, into: &Operand, offset: u8) {
        if let (Some(from), Some(into)) = (self.whole(from), self.whole(into)) {
            self.hints[from].copied_into = Some((into, offset));
        }
    }

    fn instruction(&mut self, inst: &Inst) {
        let dying = |operand: &&Operand| operand.is_last();
        match inst.kind {
            Kind::Collect => {
                let mut offset = 0;
                for operand in inst.uses() {
                    if operand.is_last() {
                        self.link(operand, &inst.operands[0], offset);
                    }
                    offset += operand.dwords();
                }
            }
            // The first piece stands for all of them.
            Kind::Split => self.link(&inst.uses()[0], &inst.operands[0], 0),
            Kind::Call { .. } | Kind::Return | Kind::Assembly(_) => {
                let own = |it: &&Operand| it.is_fixed() && it.temp_in(self.bank).is_some();
                let fixed = || inst.uses().iter().filter(own);
                let end = fixed().map(|it| it.reg().index() + u16::from(it.dwords())).max();
                for operand in fixed().filter(dying) {
                    let Some((temp, start)) = operand.temp_in(self.bank) else { continue };
                    self.hints[temp].planned = operand.reg().index().checked_sub(start.into());
                    self.hints[temp].arguments_end = end.unwrap_or(0).min(32) as u8;
                }
            }
            _ => inst
                .accumulator()
                .filter(dying)
                .iter()
                .for_each(|it| self.link(it, &inst.operands[0], 0)),
        }
    }
}

impl Hints {
    pub(super) fn find(function: &Function, bank: Bank) -> Hints {
        let hints = Table::filled(Hint::default(), function.temps.len());
        let mut finder = Finder { function, bank, hints };
        for data in function.blocks.iter() {
            data.insts
                .iter()
                .filter(|inst| inst.has_temps_in(bank))
                .for_each(|inst| finder.instruction(inst));
            let edges = &data.links(bank).edges;
            for edge in edges {
                for (arg, param) in
                    edge.args.iter().zip(&function.blocks[edge.target].links(bank).params)
                {
                    finder.link(arg, param, 0);
                    if let Some(param) =
                        param.temp().filter(|_| edges.len() > 1 && !arg.is_register())
                    {
                        finder.hints[param].is_set_at_fork = true;
                    }
                }
            }
        }
        Hints(finder.hints)
    }

    pub(super) fn has_any(&self, temp: Temp) -> bool {
        let hint = &self.0[temp];
        hint.planned.is_some() || hint.copied_into.is_some() || hint.arguments_end != 0
    }

    /// The temporary itself and those that it is copied into, each with its offset there.
    fn chain(&self, temp: Temp) -> impl Iterator<Item = (Temp, u16)> {
        let onward = |&(temp, offset): &(Temp, u16)| {
            self.0[temp].copied_into.map(|(into, at)| (into, offset + u16::from(at)))
        };
        std::iter::successors(Some((temp, 0)), onward).take(CHAIN)
    }

    pub(super) fn registers(&self, temp: Temp) -> impl Iterator<Item = u16> {
        self.chain(temp).filter_map(|(into, offset)| Some(self.0[into].planned? + offset))
    }

    /// The widest tuple that this will be part of, of those for which no place has been chosen.
    pub(super) fn unplanned_tuple(
        &self,
        temp: Temp,
        dwords: impl Fn(Temp) -> u8,
    ) -> Option<(Temp, u16)> {
        let open = self.chain(temp).skip(1).take_while(|&(into, _)| self.0[into].planned.is_none());
        open.filter(|&(into, _)| dwords(into) > dwords(temp)).max_by_key(|&(into, _)| dwords(into))
    }

    /// Registers that would stand in the way of other copies, if it cannot have one of its own.
    /// `on_entry` are those that were taken when the present block began.
    pub(super) fn better_avoided(&self, temp: Temp, on_entry: RegisterSet) -> RegisterSet {
        // The lanes that skip this block are given their values while the others still need those.
        let is_joined =
            self.chain(temp).skip(1).take(3).any(|(into, _)| self.0[into].is_set_at_fork);
        let arguments = RegisterSet::below(self.0[temp].arguments_end.into());
        if is_joined { arguments | on_entry } else { arguments }
    }

    /// Plans for the tuples that this is part of to be where it now is.
    #[inline]
    pub(super) fn record(&mut self, mut temp: Temp, mut register: u16) {
        self.0[temp].planned = Some(register);
        for _ in 1..CHAIN {
            let Some((into, offset)) = self.0[temp].copied_into else { return };
            let start = register.checked_sub(offset.into());
            let Some(start) = start.filter(|_| self.0[into].planned.is_none()) else { return };
            self.0[into].planned = Some(start);
            (temp, register) = (into, start);
        }
    }
}

//! Coalescing by hints: the registers that would make a later copy unnecessary.
//!
//! A temporary that is copied into a tuple, a block parameter or an accumulator is linked to it. The
//! links form chains. Whichever member of a chain gets a register first plans the same for those
//! after it, and the others then ask for that.

use super::register_set::RegisterSet;
use crate::{
    index::Table,
    mir::{Bank, Cfg, Edge, Function, Inst, Kind, Operand, Temp, TempData},
};

/// How many temporaries of a chain are looked at.
const CHAIN: usize = 8;
/// A tuple of this many dwords is worth planning for from the start of a loop.
const WIDE: u8 = 4;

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
    /// Whether it is a parameter of a loop's header, or a tuple that starts with one.
    is_carried: bool,
    /// Whether it is an accumulator that is updated in place.
    is_updated: bool,
}

pub(super) struct Hints(Table<Temp, Hint>);

struct Finder<'a> {
    function: &'a Function,
    bank: Bank,
    hints: Table<Temp, Hint>,
    /// Dying operands of arithmetic, each with the result that could take its place.
    replaced: Vec<(Temp, Temp)>,
    /// The accumulators that are updated in place, in order.
    updated: Vec<Temp>,
}

impl Finder<'_> {
    /// The operand's temporary, if it names all of one of this bank.
    fn whole(&self, operand: &Operand) -> Option<Temp> {
        let (temp, _) = operand.temp_in(self.bank)?;
        (self.function.temps[temp].dwords == operand.dwords()).then_some(temp)
    }

    fn link(&mut self, from: &Operand, into: &Operand, offset: u8) {
        if let Some(from) = self.whole(from)
            && let Some(into) = self.whole(into)
            // A copy in each iteration would cost more than one on leaving the loop.
            && self.hints[from].copied_into.is_none_or(|(old, _)| !self.hints[old].is_carried || self.hints[into].is_carried)
        {
            self.hints[from].copied_into = Some((into, offset));
        }
    }

    /// An operand that lives on needs its own registers, so mostly only dying ones are linked.
    fn instruction(&mut self, inst: &Inst) {
        match inst.kind {
            Kind::Collect => {
                let mut offset = 0;
                for piece in inst.uses() {
                    if piece.is_last() {
                        self.link(piece, &inst.operands[0], offset);
                    }
                    offset += piece.dwords();
                }
                if let Some(first) = self.whole(&inst.uses()[0])
                    && let Some(tuple) = self.whole(&inst.operands[0])
                {
                    self.hints[tuple].is_carried = self.hints[first].is_carried;
                }
            }
            // The first piece stands for all of them.
            Kind::Split => self.link(&inst.uses()[0], &inst.operands[0], 0),
            Kind::Call { .. } | Kind::Return | Kind::Assembly(_) => self.arguments(inst.uses()),
            _ => {
                if let Some(accumulator) = inst.accumulator()
                    && accumulator.is_last()
                {
                    self.link(accumulator, &inst.operands[0], 0);
                    if let Some(temp) = self.whole(accumulator) {
                        self.hints[temp].is_updated = true;
                        self.updated.push(temp);
                    }
                } else if self.bank == Bank::Vector {
                    self.note_replaced(inst);
                }
            }
        }
    }

    fn note_replaced(&mut self, inst: &Inst) {
        let [result] = inst.definitions() else { return };
        let dying = inst.uses().iter().filter(|it| it.is_last() && it.dwords() == result.dwords());
        if let Some(old) =
            dying.filter_map(|it| self.whole(it)).find(|&it| self.hints[it].is_carried)
            && let Some(new) = self.whole(result)
        {
            self.replaced.push((old, new));
        }
    }

    fn finish(self) -> Hints {
        let Finder { function, mut hints, replaced, updated, .. } = self;
        // A run of products is one link, so that a chain can reach its end.
        for &temp in updated.iter().rev() {
            if let Some((next, 0)) = hints[temp].copied_into
                && hints[next].is_updated
            {
                hints[temp].copied_into = hints[next].copied_into;
            }
        }
        // An accumulator that is scaled in each iteration should lie in order from the start.
        let mut hints = Hints(hints);
        for (old, new) in replaced {
            let is_in_tuple = hints
                .chain(new)
                .any(|(it, _)| hints.0[it].is_updated && function.temps[it].dwords >= WIDE);
            if is_in_tuple {
                hints.0[old].copied_into.get_or_insert((new, 0));
            }
        }
        hints
    }

    /// Plans for dying arguments to be computed where they are passed.
    fn arguments(&mut self, uses: &[Operand]) {
        let bank = self.bank;
        let arguments = uses.iter().filter(|it| it.is_precoloured() && it.temp_in(bank).is_some());
        let ends = arguments.clone().map(|it| it.reg().index() + u16::from(it.dwords()));
        let end = ends.max().unwrap_or(0).min(32) as u8;
        for argument in arguments.filter(|it| it.is_last()) {
            let Some((temp, offset)) = argument.temp_in(bank) else { continue };
            self.hints[temp].planned = argument.reg().index().checked_sub(offset.into());
            self.hints[temp].arguments_end = end;
        }
    }

    fn edge(&mut self, edge: &Edge, params: &[Operand], is_fork: bool) {
        for (arg, param) in edge.args.iter().zip(params) {
            self.link(arg, param, 0);
            if let Some(param) = param.temp()
                && is_fork
                && !arg.is_register()
            {
                self.hints[param].is_set_at_fork = true;
            }
        }
    }
}

impl Hints {
    pub(super) fn find(function: &Function, bank: Bank, cfg: Cfg) -> Hints {
        let hints = Table::filled(Hint::default(), function.temps.len());
        let mut finder =
            Finder { function, bank, hints, replaced: Vec::new(), updated: Vec::new() };
        for (block, data) in function.blocks.entries() {
            for edge in data.links(cfg).edges.iter().filter(|edge| edge.target <= block) {
                let params = &function.blocks[edge.target].links(cfg).params;
                for param in params.iter().filter_map(|param| param.temp()) {
                    finder.hints[param].is_carried = true;
                }
            }
        }
        for data in function.blocks.iter() {
            for inst in data.insts.iter().filter(|inst| inst.has_temps_in(bank)) {
                finder.instruction(inst);
            }
            let edges = &data.links(cfg).edges;
            for edge in edges {
                finder.edge(edge, &function.blocks[edge.target].links(cfg).params, edges.len() > 1);
            }
        }
        finder.finish()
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

    /// The registers that are planned for it, from the nearest copy to the furthest.
    pub(super) fn registers(&self, temp: Temp) -> impl Iterator<Item = u16> {
        self.chain(temp).filter_map(|(into, offset)| Some(self.0[into].planned? + offset))
    }

    /// The widest tuple that this will be part of, of those for which nothing is planned.
    pub(super) fn unplanned_tuple(
        &self,
        temp: Temp,
        temps: &Table<Temp, TempData>,
    ) -> Option<(Temp, u16)> {
        let onward = self.chain(temp).skip(1);
        let unplanned = onward.take_while(|&(into, _)| self.0[into].planned.is_none());
        let wider = unplanned.filter(|&(into, _)| temps[into].dwords > temps[temp].dwords);
        wider.max_by_key(|&(into, _)| temps[into].dwords)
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

    /// Plans for the rest of its chain to be where it now is.
    #[inline]
    pub(super) fn record(&mut self, mut temp: Temp, mut register: u16) {
        self.0[temp].planned = Some(register);
        for _ in 1..CHAIN {
            let Some((into, offset)) = self.0[temp].copied_into else { return };
            let Some(start) = register.checked_sub(offset.into()) else { return };
            if self.0[into].planned.is_some() {
                return;
            }
            self.0[into].planned = Some(start);
            temp = into;
            register = start;
        }
    }
}

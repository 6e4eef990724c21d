//! Finds a register for a temporary. In order of preference that is:
//!
//! 1. a free one that costs no wave, best of all one that makes a copy unnecessary;
//! 2. for a tuple, a run that is cleared by moving others into the gaps;
//! 3. the VGPR of a constant, which can be made again;
//! 4. one above the present limit, which costs a wave;
//! 5. one that is cleared by spilling what is needed latest.

use std::cmp::Reverse;

use rewave_isa::Reg;

use super::{
    constraints::Constraints, hints::Hints, next_use::NextUses, register_file::RegisterFile,
    register_set::RegisterSet,
};
use crate::{
    diagnostic::{Diagnostic, Result},
    index::Table,
    liveness::Liveness,
    mir::{Bank, Function, Temp, TempData},
};

/// Others are moved to keep the parts of a tuple of this many dwords together.
const WIDE_TUPLE: u8 = 8;

/// What is known of the instruction whose operands are being placed.
#[derive(Default)]
pub(super) struct Current {
    /// The registers of its definitions, precoloured operands and clobbers.
    pub(super) claimed: RegisterSet,
    /// Those of the operands that it reads for the last time, which its definitions may have.
    pub(super) dying: RegisterSet,
    /// The operands that may be in any register, but not in memory.
    pub(super) operands: Vec<Temp>,
    /// Each temporary that has moved for its sake, with the register that it had before.
    pub(super) moved: Vec<(Temp, Option<u16>)>,
}

impl Current {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.claimed = RegisterSet::EMPTY;
        self.dying = RegisterSet::EMPTY;
        self.operands.clear();
        self.moved.clear();
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Needs its register before the instruction.
    Operand,
    /// Needs it only once the operands have been read.
    Definition,
}

pub(super) struct Placer<'a> {
    temps: &'a Table<Temp, TempData>,
    constraints: &'a Constraints<'a>,
    liveness: &'a Liveness<'a>,
    pub(super) file: RegisterFile<'a>,
    pub(super) hints: Hints,
    pub(super) next_uses: NextUses<'a>,
    pub(super) current: Current,
    /// The registers that were occupied when the block began.
    pub(super) occupied_on_entry: RegisterSet,
    /// The registers that can be had without losing a wave. It rises only when moving cannot help.
    limit: RegisterSet,
    /// Whether constants give up their registers before that.
    drops_constants: bool,
    pub(super) is_spilled: Table<Temp, bool>,
}

impl<'a> Placer<'a> {
    pub(super) fn new(
        function: &'a Function,
        constraints: &'a Constraints<'a>,
        liveness: &'a Liveness<'a>,
    ) -> Self {
        let mut pressure = liveness.pressure.iter().copied().max().unwrap_or(0);
        // Tile code spends waves on a shorter loop.
        let drops_constants = constraints.bank == Bank::Vector && !function.has_products;
        if drops_constants {
            pressure = pressure.saturating_sub(function.vgprs_of_constants.into());
        }
        Placer {
            temps: &function.temps,
            constraints,
            liveness,
            file: RegisterFile::new(&function.temps),
            hints: Hints::find(function, constraints.bank, constraints.cfg),
            next_uses: NextUses::new(function, constraints.bank, liveness),
            current: Current::default(),
            occupied_on_entry: RegisterSet::EMPTY,
            limit: constraints.as_cheap_as(pressure.min(RegisterSet::CAPACITY.into())),
            drops_constants,
            is_spilled: Table::filled(false, function.temps.len()),
        }
    }

    /// Makes room for a temporary and gives its first register, which the caller then occupies.
    pub(super) fn place(&mut self, temp: Temp, role: Role, preferred: &[u16]) -> Result<u16> {
        if role == Role::Definition && preferred.is_empty() {
            self.clear_for_whole(temp);
        }
        loop {
            if let Some(register) = self.find_free(temp, role, preferred) {
                return Ok(register);
            }
            if let Some(register) = self.clear_by_moving(temp, role, RegisterSet::EMPTY, u32::MAX) {
                return Ok(register);
            }
            // Each round allows more registers or empties some, so this ends.
            if !self.drop_constant(role) && !self.raise_limit() && !self.spill_for(temp, role) {
                return Err(self.out_of_registers());
            }
        }
    }

    #[cold]
    fn out_of_registers(&self) -> Diagnostic {
        let count = self.constraints.allocatable.len();
        let kind = self.constraints.bank.name();
        Diagnostic::error(format!(
            "the operands of one instruction need more than the {count} {kind} that are available"
        ))
    }

    /// Moves a live temporary to a register, from another or from memory.
    pub(super) fn relocate(&mut self, temp: Temp, register: u16) {
        self.vacate(temp);
        self.file.occupy(temp, register);
    }

    /// Takes a live temporary out of the registers. Its store goes where it is defined.
    pub(super) fn spill(&mut self, temp: Temp) {
        self.vacate(temp);
        self.is_spilled[temp] |= self.temps[temp].constant.is_none();
    }

    fn vacate(&mut self, temp: Temp) {
        // All moves before an instruction are one parallel copy, so only the first source counts.
        if self.current.moved.iter().all(|&(moved, _)| moved != temp) {
            self.current.moved.push((temp, self.file.register(temp)));
        }
        self.file.release(temp);
    }

    fn dwords(&self, temp: Temp) -> u8 {
        self.temps[temp].dwords
    }

    /// The registers whose contents are in the way.
    #[inline(always)]
    fn in_the_way(&self, role: Role) -> RegisterSet {
        match role {
            Role::Operand => self.file.occupied,
            Role::Definition => self.file.occupied - self.current.dying,
        }
    }

    #[inline(always)]
    fn unavailable(&self, role: Role) -> RegisterSet {
        self.in_the_way(role) | self.current.claimed
    }

    /// The registers at which the temporary could start, if it must lie within these.
    #[inline(always)]
    fn starts(&self, temp: Temp, within: RegisterSet) -> RegisterSet {
        let dwords = self.dwords(temp);
        within.starts(dwords, self.constraints.alignment(dwords))
    }

    #[inline(always)]
    fn lowest_start(&self, temp: Temp, within: RegisterSet) -> Option<u16> {
        self.starts(temp, within).first()
    }

    fn fits(&self, temp: Temp, register: u16, within: RegisterSet) -> bool {
        let dwords = self.dwords(temp);
        let is_aligned = register & u16::from(self.constraints.alignment(dwords) - 1) == 0;
        is_aligned && within.has_run(register, dwords)
    }

    /// The free registers that cost it no wave, no save and no move round a call.
    #[inline(always)]
    fn suitable(&self, temp: Temp, role: Role) -> RegisterSet {
        let free = self.constraints.allocatable - self.unavailable(role);
        if self.liveness.crosses_call[temp] {
            free & self.constraints.callee_saved
        } else {
            // A register that has been used is saved anyway.
            (free & self.limit) - (self.constraints.costly - self.file.used)
        }
    }

    pub(super) fn suits_definition(&self, temp: Temp, register: u16) -> bool {
        self.fits(temp, register, self.suitable(temp, Role::Definition))
    }

    /// The best of the free registers, if there is one. Nothing else moves.
    pub(super) fn find_free(&mut self, temp: Temp, role: Role, preferred: &[u16]) -> Option<u16> {
        let crosses_call = self.liveness.crosses_call[temp];
        if self.temps[temp].prefers_vcc
            && !crosses_call
            && (self.unavailable(role) & RegisterSet::of(Reg::VCC)).is_empty()
            && self.hints.registers(temp).next().is_none()
        {
            return Some(Reg::VCC.index());
        }
        let suitable = self.suitable(temp, role);
        if let Some(&register) = preferred.iter().find(|&&it| self.fits(temp, it, suitable)) {
            return Some(register);
        }

        // These are of no more use to anything else.
        let mut unwanted = suitable - self.file.earmarked;
        if !crosses_call {
            unwanted -= self.constraints.costly;
        }
        if self.hints.has_any(temp)
            && let Some(register) = self.follow_hints(temp, suitable, unwanted)
        {
            return Some(register);
        }
        if let Some(register) = self.lowest_start(temp, unwanted) {
            return Some(register);
        }
        let free = self.constraints.allocatable - self.unavailable(role);
        let fallbacks = [suitable - self.file.earmarked, suitable, free & self.limit];
        fallbacks.into_iter().find_map(|within| self.lowest_start(temp, within))
    }

    /// A register that makes a later copy of the temporary unnecessary, or at least not harder.
    #[inline]
    fn follow_hints(
        &mut self,
        temp: Temp,
        suitable: RegisterSet,
        unwanted: RegisterSet,
    ) -> Option<u16> {
        if let Some(register) = self.hints.registers(temp).find(|&it| self.fits(temp, it, suitable))
        {
            return Some(register);
        }
        let best = unwanted - self.hints.better_avoided(temp, self.occupied_on_entry);
        // The first part of a tuple chooses the registers of the whole.
        if let Some((tuple, offset)) = self.hints.unplanned_tuple(temp, self.temps)
            && let Some(start) =
                self.lowest_start(tuple, best).or_else(|| self.lowest_start(tuple, unwanted))
            && self.fits(temp, start + offset, suitable)
        {
            self.file.earmarked |= RegisterSet::run(start, self.dwords(tuple));
            return Some(start + offset);
        }
        self.lowest_start(temp, best)
    }

    /// Frees the VGPRs of a constant, where the only other way costs a wave. Says whether it did.
    fn drop_constant(&mut self, role: Role) -> bool {
        let is_at_budget = (self.constraints.allocatable - self.limit).is_empty();
        if !self.drops_constants || is_at_budget {
            return false;
        }
        let residents = self.file.residents(self.in_the_way(role) - self.current.claimed);
        let is_idle_constant = |temp: &Temp| {
            self.temps[*temp].constant.is_some() && !self.current.operands.contains(temp)
        };
        let victim = residents.into_iter().find(is_idle_constant);
        victim.map(|constant| self.spill(constant)).is_some()
    }

    /// Says whether there was more to allow.
    fn raise_limit(&mut self) -> bool {
        let Some(next) = (self.constraints.allocatable - self.limit).first() else { return false };
        self.limit = self.constraints.as_cheap_as(u32::from(next) + 1);
        true
    }

    /// Before the first part of a wide tuple is placed, makes room for all of it if that takes fewer
    /// moves than gathering the parts would. They may be loads, which a move would have to wait for.
    #[inline]
    fn clear_for_whole(&mut self, part: Temp) {
        let Some((tuple, _)) = self.hints.unplanned_tuple(part, self.temps) else { return };
        let dwords = self.dwords(tuple);
        if dwords < WIDE_TUPLE || self.liveness.crosses_call[part] {
            return;
        }
        let suitable = self.suitable(part, Role::Definition);
        let has_plan = self.hints.registers(part).any(|it| self.fits(part, it, suitable));
        if !has_plan && self.lowest_start(tuple, suitable - self.file.earmarked).is_none() {
            self.clear_by_moving(
                tuple,
                Role::Definition,
                self.file.earmarked,
                u32::from(dwords) / 2,
            );
        }
    }

    /// Makes room for a tuple by moving as few dwords as possible into the gaps, and at most `most`.
    fn clear_by_moving(
        &mut self,
        temp: Temp,
        role: Role,
        avoided: RegisterSet,
        most: u32,
    ) -> Option<u16> {
        let dwords = self.dwords(temp);
        let usable = (self.constraints.allocatable & self.limit) - self.current.claimed - avoided;
        let in_the_way = self.in_the_way(role);
        if dwords == 1 || (usable - in_the_way).len() < dwords.into() {
            return None;
        }
        let mut starts: Vec<u16> = self.starts(temp, usable).iter().collect();
        starts.sort_by_key(|&start| (RegisterSet::run(start, dwords) & in_the_way).len());
        for start in starts {
            let window = RegisterSet::run(start, dwords);
            // The moves come before the instruction, when dying operands still have their registers.
            let gaps = usable - self.file.occupied - window;
            if (window & in_the_way).len() > most {
                break;
            }
            if let Some(moves) = self.fit_into_gaps(window & in_the_way, gaps)
                && moves.iter().map(|&(other, _)| u32::from(self.dwords(other))).sum::<u32>()
                    <= most
            {
                for (other, register) in moves {
                    self.relocate(other, register);
                }
                return Some(start);
            }
        }
        None
    }

    /// New registers for all that have any of `registers`, if the gaps hold them.
    fn fit_into_gaps(
        &self,
        registers: RegisterSet,
        mut gaps: RegisterSet,
    ) -> Option<Vec<(Temp, u16)>> {
        let mut displaced = self.file.residents(registers);
        // The widest are the hardest to fit.
        displaced.sort_by_key(|&temp| Reverse(self.dwords(temp)));
        let mut moves = Vec::new();
        for temp in displaced {
            let register = self.lowest_start(temp, gaps)?;
            gaps -= RegisterSet::run(register, self.dwords(temp));
            moves.push((temp, register));
        }
        Some(moves)
    }

    /// Spills what is needed latest, and says whether there was anything to spill.
    fn spill_for(&mut self, temp: Temp, role: Role) -> bool {
        let usable = self.constraints.allocatable - self.current.claimed;
        let in_the_way = self.in_the_way(role);
        let mut candidates = self.file.residents(usable & in_the_way);
        candidates.retain(|other| !self.current.operands.contains(other));
        if self.dwords(temp) == 1 {
            let best = candidates.into_iter().max_by_key(|&other| self.spill_benefit(other));
            let Some(victim) = best else { return false };
            self.spill(victim);
            return true;
        }
        let registers = self.best_window_to_spill(temp, &candidates, usable - in_the_way);
        let victims = self.file.residents(registers);
        for &victim in &victims {
            self.spill(victim);
        }
        !victims.is_empty()
    }

    /// The registers to clear for a tuple: the window whose most urgent resident is the least so.
    fn best_window_to_spill(
        &self,
        temp: Temp,
        candidates: &[Temp],
        free: RegisterSet,
    ) -> RegisterSet {
        let mut benefits = [u64::MAX; RegisterSet::CAPACITY as usize];
        let mut spillable = RegisterSet::EMPTY;
        for &other in candidates {
            let Some(register) = self.file.register(other) else { continue };
            let dwords = self.dwords(other);
            benefits[register.into()..][..dwords.into()].fill(self.spill_benefit(other));
            spillable |= RegisterSet::run(register, dwords);
        }
        let dwords = self.dwords(temp);
        let least_benefit = |&start: &u16| benefits[start.into()..][..dwords.into()].iter().min();
        match self.starts(temp, free | spillable).iter().max_by_key(least_benefit) {
            Some(start) => RegisterSet::run(start, dwords) & spillable,
            // Operands break up every window. Clearing all else leaves room to move them.
            None => spillable,
        }
    }

    /// How good a choice it is to spill: one that is needed late, and that costs no new store.
    pub(super) fn spill_benefit(&self, temp: Temp) -> u64 {
        let weight = if self.temps[temp].constant.is_some() {
            8
        } else if self.is_spilled[temp] || self.next_uses.is_defined_before_innermost_loop(temp) {
            2
        } else {
            1
        };
        weight * self.next_uses.distance(temp)
    }
}

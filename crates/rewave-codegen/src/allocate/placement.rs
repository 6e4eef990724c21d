//! The register file at one point, and finding room in it: a free place, else one made by moving
//! others, else one above the present limit, else one made by spilling.

use smallvec::SmallVec;

use super::{RegisterSet, assign::Assigner};
use crate::{
    Diagnostic,
    diagnostic::Result,
    mir::{Bank, Temp},
};

/// What the instruction at hand asks of the registers.
#[derive(Default)]
pub(super) struct Demands {
    /// Its definitions, prescribed operands and clobbers.
    pub(super) claimed: RegisterSet,
    /// Operands that it reads for the last time, whose registers its definitions may have.
    pub(super) dying: RegisterSet,
    /// Temporaries that must be in some register.
    pub(super) operands: Vec<Temp>,
    /// Each temporary that has changed its place, with the register that it had before.
    pub(super) moved: Vec<(Temp, Option<u16>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Needs its register before the instruction.
    Operand,
    Definition,
}

impl Assigner<'_> {
    pub(super) fn dwords(&self, temp: Temp) -> u8 {
        self.temps[temp].dwords
    }

    #[inline]
    pub(super) fn occupy(&mut self, temp: Temp, register: u16) {
        let run = RegisterSet::run(register, self.dwords(temp));
        match self.dwords(temp) {
            1 => self.owners[usize::from(register)] = temp,
            dwords => self.owners[register.into()..][..dwords.into()].fill(temp),
        }
        self.snapshot = None;
        self.homes[temp] = Some(register);
        self.occupied |= run;
        self.used |= run;
        self.set_aside -= run;
    }

    #[inline]
    pub(super) fn release(&mut self, temp: Temp) {
        if let Some(register) = self.homes[temp].take() {
            self.snapshot = None;
            self.occupied -= RegisterSet::run(register, self.dwords(temp));
        }
    }

    /// Moves a live temporary to another register, or without one to memory.
    pub(super) fn relocate(&mut self, temp: Temp, to: Option<u16>) {
        if self.demands.moved.iter().all(|&(moved, _)| moved != temp) {
            self.demands.moved.push((temp, self.homes[temp]));
        }
        self.release(temp);
        match to {
            Some(register) => self.occupy(temp, register),
            None => self.is_spilled[temp] |= self.temps[temp].constant.is_none(),
        }
    }

    pub(super) fn residents(&self, registers: RegisterSet) -> SmallVec<[Temp; 8]> {
        let mut residents: SmallVec<[Temp; 8]> =
            (registers & self.occupied).iter().map(|it| self.owners[usize::from(it)]).collect();
        residents.dedup();
        residents
    }

    /// The registers whose contents are in the way.
    #[inline(always)]
    fn taken(&self, role: Role) -> RegisterSet {
        if role == Role::Definition { self.occupied - self.demands.dying } else { self.occupied }
    }

    #[inline(always)]
    fn starts(&self, temp: Temp, free: RegisterSet) -> RegisterSet {
        free.starts(self.dwords(temp), self.bank.alignment(self.rules.target, self.dwords(temp)))
    }

    /// The free registers that cost it no wave, no save and no move round a call.
    #[inline(always)]
    fn suitable(&self, temp: Temp, role: Role) -> RegisterSet {
        let free = self.rules.allowed - (self.taken(role) | self.demands.claimed);
        match self.liveness.crosses_call[temp] {
            true => free & self.rules.survives_calls,
            false => (free & self.limit) - (self.rules.costs_a_save - self.used),
        }
    }

    fn fits(&self, temp: Temp, register: u16, within: RegisterSet) -> bool {
        let dwords = self.dwords(temp);
        register & u16::from(self.bank.alignment(self.rules.target, dwords) - 1) == 0
            && within.has_run(register, dwords)
    }

    pub(super) fn is_suitable(&self, temp: Temp, register: u16) -> bool {
        self.fits(temp, register, self.suitable(temp, Role::Definition))
    }

    /// The best of the free places, if there is one.
    pub(super) fn free_place(
        &mut self,
        temp: Temp,
        role: Role,
        suggestions: &[u16],
    ) -> Option<u16> {
        let blocked = || self.taken(role) | self.demands.claimed;
        let (suitable, crosses_call) =
            (self.suitable(temp, role), self.liveness.crosses_call[temp]);

        let vcc = rewave_isa::Reg::VCC;
        if self.temps[temp].prefers_vcc
            && !crosses_call
            && (blocked() & RegisterSet::of(vcc)).is_empty()
            && self.hints.registers(temp).next().is_none()
        {
            return Some(vcc.index());
        }
        let fits = |&register: &u16| self.fits(temp, register, suitable);
        if let Some(register) = suggestions.iter().copied().find(fits) {
            return Some(register);
        }
        let plain = if crosses_call { suitable } else { suitable - self.rules.costs_a_save }
            - self.set_aside;
        let first = |temp, free| self.starts(temp, free).first();
        if self.hints.has_any(temp) {
            if let Some(register) = self.hints.registers(temp).find(fits) {
                return Some(register);
            }
            let best = plain - self.hints.better_avoided(temp, self.on_entry);
            if let Some((tuple, offset)) = self.hints.unplanned_tuple(temp, |it| self.dwords(it))
                && let Some(start) = first(tuple, best).or_else(|| first(tuple, plain))
                && fits(&(start + offset))
            {
                self.set_aside |= RegisterSet::run(start, self.dwords(tuple));
                return Some(start + offset);
            }
            if let Some(register) = first(temp, best) {
                return Some(register);
            }
        }
        first(temp, plain).or_else(|| {
            let free = self.rules.allowed - blocked();
            let others = [suitable - self.set_aside, suitable, free & self.limit];
            others.into_iter().find_map(|free| first(temp, free))
        })
    }

    pub(super) fn place(&mut self, temp: Temp, role: Role, suggestions: &[u16]) -> Result<u16> {
        loop {
            if let Some(register) =
                self.free_place(temp, role, suggestions).or_else(|| self.shuffle(temp, role))
            {
                return Ok(register);
            }
            if !self.raise_limit() && !self.spill_for(temp, role) {
                let kind = if self.bank == Bank::Scalar { "SGPRs" } else { "VGPRs" };
                let count = self.rules.allowed.len();
                return Err(Diagnostic::error(format!(
                    "the operands of one instruction need more than the {count} {kind} that are available"
                )));
            }
        }
    }

    /// Says whether there was more to allow.
    pub(super) fn raise_limit(&mut self) -> bool {
        let Some(next) = (self.rules.allowed - self.limit).first() else { return false };
        self.limit = RegisterSet::below((self.rules.round_up)(u32::from(next) + 1) as u16);
        true
    }

    /// Makes room for a tuple by moving as few others as possible into the gaps.
    fn shuffle(&mut self, temp: Temp, role: Role) -> Option<u16> {
        let (dwords, usable) =
            (self.dwords(temp), (self.rules.allowed & self.limit) - self.demands.claimed);
        let taken = self.taken(role);
        if dwords == 1 || (usable - taken).len() < dwords.into() {
            return None;
        }
        let mut windows: Vec<_> = self
            .starts(temp, usable)
            .iter()
            .map(|start| (start, RegisterSet::run(start, dwords)))
            .collect();
        windows.sort_by_key(|&(_, window)| (window & taken).len());
        let (start, moves) = windows.into_iter().find_map(|(start, window)| {
            let mut gaps = usable - self.occupied - window;
            let mut displaced = self.residents(window & taken);
            displaced.sort_by_key(|&other| std::cmp::Reverse(self.dwords(other)));
            let find_gap = |other| {
                let register = self.starts(other, gaps).first()?;
                gaps -= RegisterSet::run(register, self.dwords(other));
                Some((other, register))
            };
            Some((start, displaced.into_iter().map(find_gap).collect::<Option<Vec<_>>>()?))
        })?;
        moves.into_iter().for_each(|(other, register)| self.relocate(other, Some(register)));
        Some(start)
    }

    /// Spills what is needed latest, and says whether there was anything to spill.
    fn spill_for(&mut self, temp: Temp, role: Role) -> bool {
        let (usable, taken) = (self.rules.allowed - self.demands.claimed, self.taken(role));
        let mut others = self.residents(usable & taken);
        others.retain(|other| !self.demands.operands.contains(other));
        let dwords = self.dwords(temp);
        if dwords == 1 {
            let victim = others.into_iter().max_by_key(|&other| self.spill_worth(other));
            return victim.inspect(|&victim| self.relocate(victim, None)).is_some();
        }
        let mut worth = [u64::MAX; RegisterSet::CAPACITY as usize];
        let mut spillable = RegisterSet::EMPTY;
        for other in others {
            let Some(home) = self.homes[other] else { continue };
            worth[home.into()..][..self.dwords(other).into()].fill(self.spill_worth(other));
            spillable |= RegisterSet::run(home, self.dwords(other));
        }
        let windows = self.starts(temp, (usable - taken) | spillable).iter();
        let best = windows
            .max_by_key(|&start| worth[start.into()..][..dwords.into()].iter().min().copied());
        // If operands break up every window, clearing all else leaves room to move them.
        let victims = self
            .residents(best.map_or(spillable, |start| RegisterSet::run(start, dwords) & spillable));
        victims.iter().for_each(|&victim| self.relocate(victim, None));
        !victims.is_empty()
    }

    /// How good a choice it is to spill: one that is needed late, and that costs no new store.
    pub(super) fn spill_worth(&self, temp: Temp) -> u64 {
        let distance = self.uses().distance(temp, self.position, &self.loops, self.liveness);
        let is_stored_outside =
            self.loops.last().is_some_and(|inner| self.liveness.extent[temp].start < inner.start);
        match self.temps[temp].constant {
            Some(_) => 8 * distance,
            None if self.is_spilled[temp] || is_stored_outside => 2 * distance,
            None => distance,
        }
    }
}

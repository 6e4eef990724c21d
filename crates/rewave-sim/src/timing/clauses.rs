//! Under XNACK, back-to-back memory instructions of one kind may be replayed as a group.

use std::collections::VecDeque;

use rewave_isa::Reg;

use super::registers::Registers;
use super::{Concern, Concerns};
use crate::usage::{Regs, Unit, Usage};

/// How many instructions of a clause are looked at together. LLVM checks no more than these, and
/// the code that it ships does break the rule at greater distances.
const WINDOW: usize = 6;

#[derive(Default)]
pub(super) struct Clause {
    unit: Option<Unit>,
    /// What each of the latest members reads, and writes.
    members: VecDeque<(Regs, Regs)>,
    /// The same for all members, however far back.
    read: Registers,
    written: Registers,
}

impl Clause {
    #[inline]
    pub(super) fn issue(&mut self, usage: &Usage, concerns: &mut Concerns) {
        match usage.unit {
            Unit::Smem => self.join(Unit::Smem, usage, concerns),
            Unit::Vmem | Unit::Flat => self.join(Unit::Vmem, usage, concerns),
            _ => self.unit = None,
        }
    }

    fn join(&mut self, unit: Unit, usage: &Usage, concerns: &mut Concerns) {
        if self.unit.replace(unit) != Some(unit) {
            self.members.clear();
            (self.read, self.written) = Default::default();
        } else if self.members.len() == WINDOW {
            self.members.pop_front();
        }
        usage.reads.iter().for_each(|&reg| self.read.insert(reg));
        usage.writes.iter().for_each(|&reg| self.written.insert(reg));
        let has_load = self.members.iter().any(|(_, writes)| !writes.is_empty());
        self.members.push_back((usage.reads.clone(), usage.writes.clone()));
        if has_load && usage.stored.is_some() {
            concerns
                .raise(Concern::hazard("a store joins a clause of loads that XNACK may replay"));
        } else if has_load && let register @ Some(_) = self.overwritten_source() {
            let what = "a clause that XNACK may replay overwrites a register that it reads";
            concerns.raise(Concern { register, ..Concern::hazard(what) });
        }
    }

    fn overwritten_source(&self) -> Option<Reg> {
        if !self.read.meets(&self.written) {
            return None;
        }
        let written = || self.members.iter().flat_map(|(_, writes)| writes);
        let mut read = self.members.iter().flat_map(|(reads, _)| reads);
        read.find(|source| written().any(|target| target.overlaps(**source))).copied()
    }
}

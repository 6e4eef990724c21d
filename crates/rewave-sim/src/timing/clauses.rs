//! Under XNACK, back-to-back memory instructions of one kind may be replayed as a group.

use arrayvec::ArrayVec;
use rewave_isa::Reg;

use super::{Concern, Concerns};
use crate::usage::{Regs, Unit, Usage};

/// How many instructions of a clause are looked at together. LLVM checks no more than these, and
/// the code that it ships does break the rule at greater distances.
const WINDOW: usize = 6;

#[derive(Default)]
pub(super) struct Clause {
    unit: Option<Unit>,
    /// What each of the latest members reads, and writes.
    members: ArrayVec<(Regs, Regs), WINDOW>,
}

impl Clause {
    pub(super) fn issue(&mut self, usage: &Usage, concerns: &mut Concerns) {
        let unit = match usage.unit {
            Unit::Smem => Unit::Smem,
            Unit::Vmem | Unit::Flat => Unit::Vmem,
            _ => return self.unit = None,
        };
        if self.unit.replace(unit) != Some(unit) {
            self.members.clear();
        } else if self.members.is_full() {
            self.members.remove(0);
        }
        let has_load = self.members.iter().any(|(_, writes)| !writes.is_empty());
        self.members.push((usage.reads.clone(), usage.writes.clone()));
        if has_load && usage.stored.is_some() {
            concerns
                .raise(Concern::hazard("a store joins a clause of loads that XNACK may replay"));
        } else if has_load && let register @ Some(_) = self.overwritten_source() {
            let what = "a clause that XNACK may replay overwrites a register that it reads";
            concerns.raise(Concern { register, ..Concern::hazard(what) });
        }
    }

    fn overwritten_source(&self) -> Option<Reg> {
        let written = || self.members.iter().flat_map(|(_, writes)| writes);
        let mut read = self.members.iter().flat_map(|(reads, _)| reads);
        read.find(|source| written().any(|target| target.overlaps(**source))).copied()
    }
}

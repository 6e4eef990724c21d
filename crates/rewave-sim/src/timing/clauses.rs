//! Under XNACK, back-to-back memory instructions of one kind may be replayed as a group.

use rewave_isa::Reg;

use super::{Concern, Concerns};
use crate::exec::{Unit, Usage};

#[derive(Default)]
struct RegisterSet([u64; Reg::COUNT / 64]);

impl RegisterSet {
    fn add(&mut self, regs: &[Reg]) {
        regs.iter().flat_map(|reg| reg.range()).for_each(|n| self.0[n / 64] |= 1 << (n % 64));
    }

    fn first_shared_with(&self, other: &RegisterSet) -> Option<Reg> {
        let mut words = self.0.iter().zip(other.0).map(|(a, b)| a & b).zip(0..);
        let (shared, word) = words.find(|&(shared, _)| shared != 0)?;
        Some(Reg::new(64 * word + shared.trailing_zeros() as u16, 1))
    }
}

#[derive(Default)]
pub(super) struct Clause {
    unit: Option<Unit>,
    has_load: bool,
    read: RegisterSet,
    written: RegisterSet,
}

impl Clause {
    pub(super) fn issue(&mut self, usage: &Usage, concerns: &mut Concerns) {
        let unit = match usage.unit {
            Unit::Smem => Unit::Smem,
            Unit::Vmem | Unit::Flat => Unit::Vmem,
            _ => return self.unit = None,
        };
        if self.unit != Some(unit) {
            *self = Clause { unit: Some(unit), ..Clause::default() };
        }
        self.read.add(&usage.reads);
        self.written.add(&usage.writes);
        if self.has_load {
            if usage.stored.is_some() {
                concerns.raise(Concern::hazard(
                    "a store joins a clause of loads that XNACK may replay",
                ));
            } else if let register @ Some(_) = self.read.first_shared_with(&self.written) {
                let what = "a clause that XNACK may replay overwrites a register that it reads";
                concerns.raise(Concern { register, ..Concern::hazard(what) });
            }
        }
        self.has_load |= !usage.writes.is_empty();
    }
}

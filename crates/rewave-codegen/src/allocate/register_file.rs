//! Which temporary is in which register, at one point of the walk.

use smallvec::SmallVec;

use super::{assignment::Snapshot, register_set::RegisterSet};
use crate::{
    index::Table,
    mir::{Temp, TempData},
};

pub(super) struct RegisterFile<'a> {
    temps: &'a Table<Temp, TempData>,
    /// The first register of each temporary that is in the file.
    registers: Table<Temp, Option<u16>>,
    /// It means nothing for a register that is not occupied.
    owners: [Temp; RegisterSet::CAPACITY as usize],
    pub(super) occupied: RegisterSet,
    /// All that have ever been written.
    pub(super) used: RegisterSet,
    /// Free registers that are being kept for the other parts of a tuple.
    pub(super) earmarked: RegisterSet,
    /// A snapshot of the present state, until that changes.
    snapshot: Option<Snapshot>,
}

impl<'a> RegisterFile<'a> {
    pub(super) fn new(temps: &'a Table<Temp, TempData>) -> Self {
        RegisterFile {
            temps,
            registers: Table::filled(None, temps.len()),
            owners: [Temp(0); RegisterSet::CAPACITY as usize],
            occupied: RegisterSet::EMPTY,
            used: RegisterSet::EMPTY,
            earmarked: RegisterSet::EMPTY,
            snapshot: None,
        }
    }

    /// The first register of a temporary, unless it is spilled or not live.
    #[inline]
    pub(super) fn register(&self, temp: Temp) -> Option<u16> {
        self.registers[temp]
    }

    #[inline]
    pub(super) fn occupy(&mut self, temp: Temp, register: u16) {
        let dwords = self.temps[temp].dwords;
        match dwords {
            1 => self.owners[usize::from(register)] = temp,
            _ => self.owners[register.into()..][..dwords.into()].fill(temp),
        }
        let run = RegisterSet::run(register, dwords);
        self.registers[temp] = Some(register);
        self.occupied |= run;
        self.used |= run;
        self.earmarked -= run;
        self.snapshot = None;
    }

    #[inline]
    pub(super) fn release(&mut self, temp: Temp) {
        if let Some(register) = self.registers[temp].take() {
            self.occupied -= RegisterSet::run(register, self.temps[temp].dwords);
            self.snapshot = None;
        }
    }

    /// The temporaries that have any of these registers, from the lowest up.
    pub(super) fn residents(&self, registers: RegisterSet) -> SmallVec<[Temp; 8]> {
        let occupied = registers & self.occupied;
        let mut residents: SmallVec<[Temp; 8]> =
            occupied.iter().map(|register| self.owners[usize::from(register)]).collect();
        residents.dedup();
        residents
    }

    /// Lists the present state at the end of `residents`, unless it stands there already.
    pub(super) fn snapshot(&mut self, residents: &mut Vec<(Temp, u16)>) -> Snapshot {
        if let Some(snapshot) = &self.snapshot {
            return snapshot.clone();
        }
        let start = residents.len();
        for register in self.occupied.iter() {
            let temp = self.owners[usize::from(register)];
            if self.registers[temp] == Some(register) {
                residents.push((temp, register));
            }
        }
        self.snapshot.insert(start..residents.len()).clone()
    }

    pub(super) fn restore(&mut self, snapshot: Snapshot, residents: &[(Temp, u16)]) {
        if self.snapshot.as_ref() == Some(&snapshot) {
            return;
        }
        for register in self.occupied.iter() {
            self.registers[self.owners[usize::from(register)]] = None;
        }
        self.occupied = RegisterSet::EMPTY;
        for &(temp, register) in &residents[snapshot.clone()] {
            self.occupy(temp, register);
        }
        self.snapshot = Some(snapshot);
    }
}

//! The wait counters. An operation is pending until a wait proves it done.

use std::collections::VecDeque;
use std::ops::Range;

use rewave_isa::target::Family;
use rewave_isa::{Opcode, Reg};

use super::{Concern, Concerns};
use crate::exec::{Unit, Usage};

/// The most operations whose addresses are remembered. The hardware's counters hold no more.
const MAX_PENDING: usize = 64;

/// Operations are numbered from 1 as they issue.
pub(super) struct Counter {
    issued: u64,
    done: u64,
    /// The last operation that may finish out of turn.
    last_unordered: u64,
    /// For each register, the last operation that writes it, and that operation's address.
    writers: Box<[(u64, u64)]>,
    /// The memory that pending operations reach behind the program's back, oldest first.
    reached: VecDeque<(u64, Range<u64>)>,
}

impl Default for Counter {
    fn default() -> Counter {
        let writers = vec![(0, 0); Reg::COUNT].into();
        Counter { issued: 0, done: 0, last_unordered: 0, writers, reached: VecDeque::new() }
    }
}

impl Counter {
    fn start(&mut self, writes: &[Reg], in_order: bool, at: u64) {
        self.issued += 1;
        if !in_order {
            self.last_unordered = self.issued;
        }
        writes.iter().for_each(|reg| self.writers[reg.range()].fill((self.issued, at)));
    }

    pub(super) fn wait(&mut self, allowed: u64) {
        if allowed == 0 || self.last_unordered <= self.done {
            self.done = self.done.max(self.issued.saturating_sub(allowed));
            self.reached.retain(|(operation, _)| *operation > self.done);
        }
    }

    fn check(&self, regs: &[Reg], what: &'static str, concerns: &mut Concerns) {
        if self.done == self.issued {
            return;
        }
        for number in regs.iter().flat_map(|reg| reg.range()) {
            let (operation, at) = self.writers[number];
            if operation > self.done {
                let register = Some(Reg::new(number as u16, 1));
                return concerns.raise(Concern {
                    register,
                    after: Some(at),
                    ..Concern::wait(what)
                });
            }
        }
    }

    /// Notes memory that the newest operation reaches.
    pub(super) fn reaches(&mut self, bytes: Range<u64>) {
        match self.reached.back_mut() {
            Some((operation, last)) if *operation == self.issued => last.end = bytes.end,
            _ => self.reached.push_back((self.issued, bytes)),
        }
        if self.reached.len() > MAX_PENDING {
            self.reached.pop_front();
        }
    }

    pub(super) fn is_reaching(&self, bytes: Range<u64>) -> bool {
        self.reached.iter().any(|(_, other)| other.start < bytes.end && bytes.start < other.end)
    }
}

#[derive(Default)]
pub(super) struct Counters {
    pub(super) vm: Counter,
    pub(super) lgkm: Counter,
}

impl Counters {
    /// How many operations each counter has seen start, and how many are known to be done.
    pub(super) fn progress(&self) -> [(u64, u64); 2] {
        [&self.vm, &self.lgkm].map(|counter| (counter.issued, counter.done))
    }

    pub(super) fn issue(
        &mut self,
        family: Family,
        opcode: Opcode,
        usage: &Usage,
        concerns: &mut Concerns,
    ) {
        let Usage { unit, reads, writes, .. } = usage;
        self.vm.check(reads, "a register is read while pending on vmcnt", concerns);
        self.lgkm.check(reads, "a register is read while pending on lgkmcnt", concerns);
        // Vector memory answers in order, so one load may overwrite another's target.
        if *unit != Unit::Vmem {
            self.vm.check(writes, "a register is overwritten while pending on vmcnt", concerns);
        }
        self.lgkm.check(writes, "a register is overwritten while pending on lgkmcnt", concerns);

        let at = concerns.at;
        let is_gfx9 = family == Family::Gfx9;
        // Later families count these on vscnt, which no register waits for.
        let is_apart = !is_gfx9 && writes.is_empty();
        match unit {
            Unit::Vmem if is_apart => {}
            Unit::Flat if is_apart => self.lgkm.start(writes, true, at),
            Unit::Vmem => self.vm.start(writes, true, at),
            Unit::Lds => self.lgkm.start(writes, true, at),
            Unit::Smem => self.lgkm.start(writes, false, at),
            Unit::Flat => {
                self.vm.start(writes, !is_gfx9, at);
                self.lgkm.start(writes, !is_gfx9, at);
            }
            _ if matches!(
                opcode,
                Opcode::s_sendmsg | Opcode::s_sendmsg_rtn_b32 | Opcode::s_sendmsg_rtn_b64
            ) =>
            {
                self.lgkm.start(writes, false, at)
            }
            Unit::Salu | Unit::Valu | Unit::Cache => {}
        }
    }

    /// `s_waitcnt`. A field at its maximum waits for nothing.
    pub(super) fn wait(&mut self, family: Family, fields: u16) {
        let (vm, lgkm, most_lgkm) = match family {
            Family::Gfx9 => (fields & 15 | fields >> 14 << 4, fields >> 8 & 15, 15),
            Family::Gfx11 => (fields >> 10, fields >> 4 & 63, 63),
        };
        if vm < 63 {
            self.vm.wait(vm.into());
        }
        if lgkm < most_lgkm {
            self.lgkm.wait(lgkm.into());
        }
    }
}

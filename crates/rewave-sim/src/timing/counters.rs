//! The wait counters. An operation is pending until a wait proves it done.

use std::collections::VecDeque;
use std::ops::Range;

use rewave_isa::target::Family;
use rewave_isa::{Erratum, Opcode, Reg};

use super::halves::{BOTH, HIGH, Halves, LOW};
use super::model::Model;
use super::registers::Registers;
use super::{Concern, Concerns};
use crate::usage::{Unit, Usage};

/// The most operations whose addresses are remembered. The hardware's counters hold no more.
const MAX_PENDING: usize = 64;

#[derive(Clone, Copy)]
struct Writer {
    reg: Reg,
    half: u8,
    operation: u64,
    address: u64,
}

/// Operations are numbered from 1 as they issue.
#[derive(Default)]
pub(super) struct Counter {
    issued: u64,
    done: u64,
    /// The last operation that may finish out of turn.
    last_unordered: u64,
    /// What pending operations write, oldest first.
    writers: Vec<Writer>,
    /// The registers of `writers`.
    pending: Registers,
    /// The memory that pending operations reach behind the program's back, oldest first.
    reached: VecDeque<(u64, Range<u64>)>,
}

impl Counter {
    fn start(&mut self, writes: &[Reg], halves: &Halves, in_order: bool, address: u64) {
        self.issued += 1;
        if !in_order {
            self.last_unordered = self.issued;
        }
        for &reg in writes {
            let half = halves.used_in(reg);
            if self.pending.overlaps(reg) {
                // Keeps the list short in a loop that never waits.
                self.writers.retain(|writer| (writer.reg, writer.half) != (reg, half));
            }
            self.writers.push(Writer { reg, half, operation: self.issued, address });
            self.pending.insert(reg);
        }
    }

    fn wait(&mut self, allowed: u64) {
        if allowed == 0 || self.last_unordered <= self.done {
            self.done = self.done.max(self.issued.saturating_sub(allowed));
            self.writers.retain(|writer| writer.operation > self.done);
            self.pending = self.writers.iter().map(|writer| writer.reg).collect();
            self.reached.retain(|(operation, _)| *operation > self.done);
        }
    }

    /// `keeps_order` says that the instruction completes in order with those on this counter.
    fn check(
        &self,
        regs: &[Reg],
        halves: &Halves,
        keeps_order: bool,
        what: &'static str,
        concerns: &mut Concerns,
    ) {
        let suspects = regs.iter().filter(|&&reg| self.pending.overlaps(reg));
        for number in suspects.flat_map(|reg| reg.range()) {
            let reg = Reg::new(number as u16, 1);
            let last_writer = |half: u8| {
                self.writers.iter().rfind(|it| it.half & half != 0 && it.reg.overlaps(reg))
            };
            let pending = |half: u8| last_writer(half & LOW).or_else(|| last_writer(half & HIGH));
            let Some(any) = pending(BOTH) else { continue };
            let (writer, concern) = match pending(halves.used_in(reg)) {
                Some(writer) => (writer, Concern::wait(what)),
                None if keeps_order => continue,
                None => {
                    let what = "half of a register is used while a load to the other is pending";
                    (any, Concern::erratum(Erratum::HalfLoadWritesWhole, what))
                }
            };
            return concerns.raise(Concern {
                register: Some(reg),
                after: Some(writer.address),
                ..concern
            });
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

/// What a counter's findings say of a read, and of a write.
type Complaints = [&'static str; 2];

macro_rules! complaints {
    ($($counter:literal),*) => {
        [$([
            concat!("a register is read while pending on ", $counter),
            concat!("a register is overwritten while pending on ", $counter),
        ]),*]
    };
}

pub(super) struct Counters {
    model: Model,
    pub(super) vm: Counter,
    lgkm: Counter,
    /// Only GFX12 counts scalar memory apart from LDS.
    km: Option<Counter>,
}

impl Counters {
    pub(super) fn new(model: Model) -> Counters {
        let km = model.has_kmcnt.then(Counter::default);
        Counters { model, vm: Counter::default(), lgkm: Counter::default(), km }
    }

    /// How many operations each counter has seen start, and how many are known to be done.
    pub(super) fn progress(&self) -> [(u64, u64); 3] {
        [Some(&self.vm), Some(&self.lgkm), self.km.as_ref()]
            .map(|counter| counter.map_or((0, 0), |counter| (counter.issued, counter.done)))
    }

    /// The counter of scalar memory and messages.
    pub(super) fn scalar(&mut self) -> &mut Counter {
        self.km.as_mut().unwrap_or(&mut self.lgkm)
    }

    /// Whether any of these registers is waiting for its load.
    pub(super) fn are_loading(&self, regs: &Registers) -> bool {
        let is_loading = |it: &Counter| !it.writers.is_empty() && it.pending.meets(regs);
        is_loading(&self.vm) || is_loading(&self.lgkm) || self.km.as_ref().is_some_and(is_loading)
    }

    pub(super) fn check(&self, usage: &Usage, halves: &Halves, concerns: &mut Concerns) {
        let Usage { unit, reads, writes, .. } = usage;
        let model = self.model;
        let complaints: &[Complaints] = if model.has_kmcnt {
            &complaints!("loadcnt", "dscnt", "kmcnt")
        } else {
            &complaints!("vmcnt", "lgkmcnt")
        };
        let counters = [&self.vm, &self.lgkm].into_iter().chain(&self.km).zip(complaints);
        for ((counter, [read, write]), owner) in counters.zip([Unit::Vmem, Unit::Lds, Unit::Smem]) {
            let keeps_order = *unit == owner || *unit == Unit::Flat && model.flat_keeps_order;
            counter.check(reads, halves, keeps_order, read, concerns);
            if !(*unit == Unit::Vmem && owner == Unit::Vmem && model.answers_in_order) {
                counter.check(writes, halves, keeps_order, write, concerns);
            }
        }
    }

    /// Whether [`Counters::issue`] or [`Counters::wait`] may have anything to do.
    pub(super) fn follow(opcode: Opcode, unit: Unit) -> bool {
        let is = |stem: &&str| opcode.name().starts_with(stem);
        !matches!(unit, Unit::Salu | Unit::Valu)
            || ["s_wait", "s_sendmsg", "s_barrier"].iter().any(is)
    }

    pub(super) fn issue(
        &mut self,
        opcode: Opcode,
        usage: &Usage,
        halves: &Halves,
        concerns: &mut Concerns,
    ) {
        let Usage { unit, writes, .. } = usage;
        let model = self.model;
        let is_pending = || self.progress().iter().any(|(issued, done)| issued != done);
        if opcode == Opcode::s_barrier && model.barrier_needs_idle && is_pending() {
            concerns.raise(Concern::wait("a barrier is entered while an access is pending"));
        }

        let at = concerns.at;
        let is_apart = model.counts_stores_apart && writes.is_empty();
        match unit {
            Unit::Vmem if is_apart => {}
            Unit::Flat if is_apart => self.lgkm.start(writes, halves, true, at),
            Unit::Vmem => self.vm.start(writes, halves, true, at),
            Unit::Lds => self.lgkm.start(writes, halves, true, at),
            Unit::Smem => self.scalar().start(writes, halves, false, at),
            Unit::Flat => {
                self.vm.start(writes, halves, model.flat_keeps_order, at);
                self.lgkm.start(writes, halves, model.flat_keeps_order, at);
            }
            Unit::Salu | Unit::Valu | Unit::Cache => match opcode {
                Opcode::s_sendmsg | Opcode::s_sendmsg_rtn_b32 | Opcode::s_sendmsg_rtn_b64 => {
                    self.scalar().start(writes, halves, false, at)
                }
                Opcode::global_inv => self.vm.start(writes, halves, true, at),
                _ => {}
            },
        }
    }

    /// Follows an instruction that waits, whose last operand is `fields`; any other changes nothing.
    pub(super) fn wait(&mut self, opcode: Opcode, fields: u16) {
        use Opcode::*;
        /// A field at its maximum waits for nothing.
        fn count(field: u16, most: u16) -> Option<u64> {
            (field & most != most).then_some((field & most).into())
        }
        let everything = (Some(0), Some(0), Some(0));
        let (vm, lgkm, km) = match opcode {
            s_wait_idle => everything,
            s_waitcnt => match self.model.family {
                Family::Gfx9 => {
                    (count(fields & 15 | fields >> 14 << 4, 63), count(fields >> 8, 15), None)
                }
                Family::Gfx10 => {
                    (count(fields & 15 | fields >> 14 << 4, 63), count(fields >> 8, 63), None)
                }
                Family::Gfx11 => (count(fields >> 10, 63), count(fields >> 4, 63), None),
                Family::Gfx12 => everything,
            },
            s_waitcnt_vmcnt | s_wait_loadcnt => (count(fields, 63), None, None),
            s_waitcnt_lgkmcnt | s_wait_dscnt | s_wait_storecnt_dscnt => {
                (None, count(fields, 63), None)
            }
            s_wait_loadcnt_dscnt => (count(fields >> 8, 63), count(fields, 63), None),
            s_wait_kmcnt => (None, None, count(fields, 31)),
            _ => return,
        };
        let counters = [&mut self.vm, &mut self.lgkm].into_iter().chain(&mut self.km);
        for (counter, allowed) in counters.zip([vm, lgkm, km]) {
            allowed.into_iter().for_each(|allowed| counter.wait(allowed));
        }
    }
}

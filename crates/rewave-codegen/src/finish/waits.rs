//! Waits for memory results, as late and as loosely as is safe.
//!
//! The state is a scoreboard: for each counter, the registers that a pending operation will write,
//! and how many operations have been issued since. An instruction that touches such a register waits
//! until only those later ones can be outstanding.

use rewave_isa::{Flags, Format, Inst, Opcode, Reg, Target, Waitcnt, target::Features};

use super::{
    counter::{ASYNC, Counter, Events, LDS, NO_WAIT},
    dataflow::{self, Lattice, join_flag},
    item::{Block, Item},
    padding::{Padding, Repair},
    rules::Rules,
};
use crate::lir::Async;

/// How many instructions in a row one wait may serve.
const SHARING_A_WAIT: usize = 4;

#[derive(Clone, Default)]
struct Scoreboard {
    vm: Counter,
    lgkm: Counter,
    /// Empty unless scalar memory has a counter of its own.
    km: Counter,
    /// The function has just been called, and knows nothing of what its caller left.
    is_unknown: bool,
    /// Where stores have a counter of their own.
    has_stores: bool,
    vccz_is_stale: bool,
    scalar_cache_is_dirty: bool,
    /// Holds only between an [`Async::Load`] and its instruction, so never across an edge.
    next_is_async: bool,
}

impl Lattice for Scoreboard {
    fn join(&mut self, other: &Scoreboard) -> bool {
        self.vm.join(&other.vm)
            | self.lgkm.join(&other.lgkm)
            | self.km.join(&other.km)
            | join_flag(&mut self.is_unknown, other.is_unknown)
            | join_flag(&mut self.has_stores, other.has_stores)
            | join_flag(&mut self.vccz_is_stale, other.vccz_is_stale)
            | join_flag(&mut self.scalar_cache_is_dirty, other.scalar_cache_is_dirty)
    }
}

pub(super) fn insert(
    target: Target,
    is_kernel: bool,
    blocks: &[Block],
    padding: &mut [Vec<Padding>],
) {
    // Neighbouring waits gather here, and are written before the next item that is no wait.
    let mut gathered = Waitcnt::NONE;
    let on_entry = Scoreboard {
        is_unknown: !is_kernel,
        has_stores: !is_kernel && target.has(Features::STORE_COUNTER),
        ..Scoreboard::default()
    };
    dataflow::solve(blocks, padding, on_entry, |scoreboard, items, padding| {
        let item = &items[0];
        if let Item::Inst(inst) = item
            && gathered == Waitcnt::NONE
            && scoreboard.lets_pass(inst)
        {
            padding.wait = Waitcnt::NONE;
            padding.repair = None;
            scoreboard.note_vcc(target, inst);
            return;
        }

        let mut wait = scoreboard.needed(target, items);
        if wait != Waitcnt::NONE {
            wait = scoreboard.with_next_waits(target, items, wait);
        }
        if scoreboard.is_unknown {
            wait = wait.and(Waitcnt::ALL);
            scoreboard.is_unknown = false;
        }
        scoreboard.wait(wait);
        gathered = gathered.and(wait);
        // Nothing is carried out of a block, as the next visit may be to any other.
        if is_only_a_wait(item) && items.len() > 1 {
            padding.wait = Waitcnt::NONE;
        } else {
            padding.wait = gathered;
            gathered = Waitcnt::NONE;
        }

        padding.repair = scoreboard.repair(item);
        match item {
            Item::Async(Async::Load) => scoreboard.next_is_async = true,
            Item::Async(Async::Mark) => scoreboard.vm.add_mark(),
            _ if let Some(inst) = item.inst() => scoreboard.issue(target, inst),
            _ => {}
        }
    });
}

fn is_only_a_wait(item: &Item) -> bool {
    match item {
        Item::Inst(inst) => inst.opcode == Opcode::s_waitcnt,
        Item::SoftWait(_) | Item::Async(_) => true,
        Item::Fixup(..) | Item::Branch(..) | Item::Asm(_) | Item::Align(_) => false,
    }
}

impl Scoreboard {
    /// Whether it is arithmetic that surely has nothing to wait for, as most instructions are.
    fn lets_pass(&self, inst: &Inst) -> bool {
        let opcode = inst.opcode;
        let format = opcode.format();
        let is_arithmetic = format.is_valu()
            || matches!(format, Format::Sop2 | Format::Sopc)
            || matches!(opcode, Opcode::s_mov_b32 | Opcode::s_mov_b64 | Opcode::s_movk_i32);
        let is_pending =
            |reg| self.vm.may_write(reg) || self.lgkm.may_write(reg) || self.km.may_write(reg);
        is_arithmetic
            && !opcode.is(Flags::CALL | Flags::NO_FALLTHROUGH)
            && !self.is_unknown
            && !is_pending(Reg::VCC)
            && !inst.operands.iter().any(|it| it.reg().is_some_and(is_pending))
    }

    fn note_vcc(&mut self, target: Target, inst: &Inst) {
        if !Rules::of(target).vccz_goes_stale {
            return;
        }
        for reg in inst.written().filter(|reg| reg.overlaps(Reg::VCC)) {
            self.vccz_is_stale = reg != Reg::VCC || inst.opcode.format() == Format::Smem;
        }
    }

    /// The wait before the first of `items`.
    fn needed(&self, target: Target, items: &[Item]) -> Waitcnt {
        match &items[0] {
            Item::Inst(inst) if inst.opcode == Opcode::s_waitcnt => {
                Waitcnt::of(target, inst).unwrap_or(Waitcnt::NONE)
            }
            &Item::SoftWait(wait) => {
                // What orders LDS orders the loads to it too.
                let to_lds = if wait.lgkm == 0 { self.vm.count_for(LDS) } else { NO_WAIT };
                let stores = if target.has(Features::STORE_COUNTER) { NO_WAIT } else { wait.vs };
                self.if_pending(Waitcnt { vm: wait.vm.min(stores).min(to_lds), ..wait })
            }
            _ if self.vm.is_idle() && self.lgkm.is_idle() && self.km.is_idle() => Waitcnt::NONE,
            Item::Branch(opcode, _) => self.implicit_operands(*opcode),
            &Item::Async(Async::Wait(pending)) => {
                Waitcnt { vm: self.vm.count_for_marks(pending), ..Waitcnt::NONE }
            }
            Item::Align(_) | Item::Async(_) => Waitcnt::NONE,
            // The fixups' addends count from here, so their waits come first.
            Item::Inst(inst) if inst.opcode == Opcode::s_getpc_b64 => {
                let run = items[1..].iter().take_while(|item| matches!(item, Item::Fixup(..)));
                run.filter_map(Item::inst).fold(self.before(target, inst), |wait, inst| {
                    wait.and(self.before(target, inst))
                })
            }
            // Selection makes it only right after the load of its register's low half, which has done
            // any waiting. Loads from LDS land in order, so as in LLVM 23 it need not wait for that one.
            Item::Inst(inst) if inst.opcode == Opcode::ds_read_u16_d16_hi => {
                let address = inst.sources().iter().filter_map(|it| it.reg());
                address.fold(Waitcnt::NONE, |wait, reg| wait.and(self.count_for(reg)))
            }
            Item::Inst(inst) | Item::Fixup(inst, ..) | Item::Asm(inst) => self.before(target, inst),
        }
    }

    /// Makes a wait serve the next few instructions too. That holds back only a little arithmetic.
    fn with_next_waits(&self, target: Target, items: &[Item], mut wait: Waitcnt) -> Waitcnt {
        let arithmetic = items.iter().take(SHARING_A_WAIT).map_while(|item| match item {
            Item::Inst(inst) if inst.opcode.format().is_valu() => {
                (!inst.opcode.is(Flags::MFMA | Flags::WMMA)).then_some(inst)
            }
            _ => None,
        });
        for inst in arithmetic.skip(1) {
            let next = self.before(target, inst);
            for (count, next) in [(&mut wait.vm, next.vm), (&mut wait.lgkm, next.lgkm)] {
                if *count != NO_WAIT {
                    *count = next.min(*count);
                }
            }
        }
        wait
    }

    /// The part of a wait that has something to wait for.
    fn if_pending(&self, wait: Waitcnt) -> Waitcnt {
        let count = |counter: &Counter, count| if counter.is_idle() { NO_WAIT } else { count };
        Waitcnt {
            vm: count(&self.vm, wait.vm),
            lgkm: count(&self.lgkm, wait.lgkm),
            km: count(&self.km, wait.km),
            vs: if self.has_stores { wait.vs } else { NO_WAIT },
            ..Waitcnt::NONE
        }
    }

    fn count_for(&self, reg: Reg) -> Waitcnt {
        Waitcnt {
            vm: self.vm.count_for(reg),
            lgkm: self.lgkm.count_for(reg),
            km: self.km.count_for(reg),
            ..Waitcnt::NONE
        }
    }

    /// Of the implicit operands, only `vcc` can be loaded.
    fn implicit_operands(&self, opcode: Opcode) -> Waitcnt {
        if opcode.is(Flags::READS_VCC) { self.count_for(Reg::VCC) } else { Waitcnt::NONE }
    }

    fn before(&self, target: Target, inst: &Inst) -> Waitcnt {
        let opcode = inst.opcode;
        let format = opcode.format();
        if opcode == Opcode::s_setpc_b64 {
            // Whoever comes next knows nothing of what is pending here.
            return self.if_pending(Waitcnt::ALL);
        }
        if opcode == Opcode::s_barrier && target.has(Features::UNINTERRUPTIBLE_BARRIER) {
            return self.if_pending(Waitcnt::ALL);
        }
        let mut wait = self.implicit_operands(opcode);
        for reg in inst.read() {
            wait = wait.and(self.count_for(reg));
        }
        for reg in inst.written() {
            let mut overwrite = self.count_for(reg);
            // A load that lands after the pending one may overwrite it without waiting.
            if format.is_vmem()
                && format != Format::Flat
                && self.vm.is_ordered()
                && Rules::of(target).loads_write_in_order
            {
                overwrite.vm = NO_WAIT;
            }
            wait = wait.and(overwrite);
        }
        if matches!(format, Format::Ds | Format::Flat) {
            wait = wait.and(self.count_for(LDS));
        }
        // Addresses are unknown here, so any store might overtake a scalar load of the same bytes.
        if opcode.is(Flags::STORE | Flags::ATOMIC)
            && !matches!(format, Format::Ds | Format::Scratch)
            && (self.lgkm.events | self.km.events).contains(Events::SCALAR)
        {
            wait = wait.and(Waitcnt::scalar(target));
        }
        wait
    }

    fn wait(&mut self, wait: Waitcnt) {
        self.vm.wait(wait.vm);
        self.lgkm.wait(wait.lgkm);
        self.km.wait(wait.km);
        self.has_stores &= wait.vs != 0;
    }

    fn repair(&mut self, item: &Item) -> Option<Repair> {
        match item {
            Item::Branch(opcode, _) if opcode.is(Flags::READS_VCC) => {
                let is_stale = std::mem::take(&mut self.vccz_is_stale);
                is_stale.then_some(Repair::RefreshVccz)
            }
            _ if self.scalar_cache_is_dirty && item.inst().is_some() && !item.falls_through() => {
                Some(Repair::WriteBackScalarCache)
            }
            _ => None,
        }
    }

    fn issue(&mut self, target: Target, inst: &Inst) {
        let opcode = inst.opcode;
        let format = opcode.format();
        let limits = Waitcnt::limits(target);
        self.note_vcc(target, inst);
        let written = || inst.written().next();
        match format {
            _ if format.is_vmem() => self.issue_vector_memory(target, inst),
            Format::Ds if opcode == Opcode::ds_nop => {}
            Format::Ds => {
                let event = if inst.modifiers.gds { Events::MESSAGE } else { Events::ORDERED };
                self.lgkm.issue(event, written(), limits.lgkm);
            }
            Format::Smem => {
                self.scalar_counter(target).issue(Events::SCALAR, written(), limits.lgkm);
                if opcode.is(Flags::STORE | Flags::ATOMIC) {
                    self.scalar_cache_is_dirty = true;
                } else if opcode == Opcode::s_dcache_wb {
                    self.scalar_cache_is_dirty = false;
                }
            }
            _ if sends_message(opcode) => {
                self.scalar_counter(target).issue(Events::MESSAGE, written(), limits.lgkm);
            }
            Format::Sopp | Format::Sopk if let Some(wait) = Waitcnt::of(target, inst) => {
                self.wait(wait);
            }
            // A callee drains the counters on its way in and on its way out, but for that of stores.
            _ if opcode.is(Flags::CALL) => {
                self.wait(Waitcnt::ALL);
                self.has_stores |= target.has(Features::STORE_COUNTER);
            }
            _ => {}
        }
    }

    fn scalar_counter(&mut self, target: Target) -> &mut Counter {
        if Rules::of(target).counts_scalar_memory_apart { &mut self.km } else { &mut self.lgkm }
    }

    fn issue_vector_memory(&mut self, target: Target, inst: &Inst) {
        let opcode = inst.opcode;
        let limits = Waitcnt::limits(target);
        let written = inst.written().next();
        let only_writes = opcode.is(Flags::STORE | Flags::ATOMIC) && written.is_none()
            || matches!(opcode, Opcode::global_wb | Opcode::global_wbinv);
        // A flat access may turn out to go to LDS, so it counts there too.
        if opcode.format() == Format::Flat {
            self.lgkm.issue(Events::FLAT, written, limits.lgkm);
        }
        match opcode.format() {
            _ if only_writes && target.has(Features::STORE_COUNTER) => self.has_stores = true,
            Format::Flat => self.vm.issue(Events::FLAT, written, limits.vm),
            // Cache maintenance is waited for, but does not surely move the counter.
            Format::Mubuf | Format::Global if inst.operands.is_empty() => {
                self.vm.events |= Events::ORDERED;
            }
            _ => {
                let lds = if std::mem::take(&mut self.next_is_async) { ASYNC } else { LDS };
                let goes_to_lds = opcode.is(Flags::LOADS_TO_LDS) || inst.modifiers.lds;
                self.vm.issue(
                    Events::ORDERED,
                    if goes_to_lds { Some(lds) } else { written },
                    limits.vm,
                );
            }
        }
    }
}

fn sends_message(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, s_sendmsg | s_sendmsghalt | s_sendmsg_rtn_b32 | s_sendmsg_rtn_b64)
        || opcode == s_get_barrier_state
}

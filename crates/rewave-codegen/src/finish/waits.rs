//! Waits for memory results, as late and as loosely as is safe.

use rewave_isa::target::Features;
use rewave_isa::{Flags, Format, Inst, Opcode, Reg, Target, Waitcnt};

use super::dataflow::{self, Debts, join_nearest};
use super::rules::Rules;
use super::{Async, Block, Item, Padding, Repair};

/// Stands for the contents of LDS, which a load to LDS writes. No register has its number.
const LDS: Reg = Reg::new(255, 1);
/// Likewise, what the newest asynchronous load writes, and what the newest before each mark does.
/// The marks go from new to old, and the last stands for all older ones too.
const ASYNC: Reg = Reg::new(254, 1);
const MARKS: Reg = Reg::new(208, 16);

/// Kinds of operation that a counter counts.
mod kind {
    /// Vector memory on `vmcnt`, and LDS on `lgkmcnt`: these complete in order.
    pub(super) const ORDERED: u8 = 1;
    pub(super) const FLAT: u8 = 2;
    pub(super) const SCALAR: u8 = 4;
    pub(super) const MESSAGE: u8 = 8;
}

#[derive(Clone, Default)]
struct Counter {
    /// The registers yet to be written, each with the fewest operations issued since.
    writes: Vec<(Reg, u8)>,
    /// The kinds that may be outstanding.
    kinds: u8,
}

impl Counter {
    fn is_ordered(&self) -> bool {
        self.kinds == kind::ORDERED
    }

    /// The count at which `reg` has its value.
    fn count_for(&self, reg: Reg) -> u8 {
        let later = self
            .writes
            .iter()
            .filter(|(written, _)| written.overlaps(reg))
            .map(|&(_, later)| later)
            .min();
        later.map_or(u8::MAX, |later| if self.is_ordered() { later } else { 0 })
    }

    fn wait(&mut self, count: u8) {
        if count == 0 {
            self.writes.clear();
            self.kinds = 0;
        } else if count != u8::MAX && self.is_ordered() {
            self.writes.retain(|&(_, later)| later < count);
        }
    }

    /// `limit` is the counter's largest value, for which one cannot wait.
    fn issue(&mut self, kind: u8, written: Option<Reg>, limit: u8) {
        self.kinds |= kind;
        self.writes.retain_mut(|(reg, later)| {
            *later = (*later + 1).min(limit - 1);
            Some(*reg) != written
        });
        self.writes.extend(written.map(|reg| (reg, 0)));
    }

    fn add_mark(&mut self) {
        let oldest = MARKS.dword(MARKS.dwords - 1).first;
        let aged = |&(reg, later): &(Reg, u8)| match reg {
            ASYNC => Some((MARKS.dword(0), later)),
            _ if reg.overlaps(MARKS) => Some((Reg::new((reg.first + 1).min(oldest), 1), later)),
            _ => None,
        };
        let marks: Vec<_> = self.writes.iter().filter_map(aged).collect();
        self.writes.retain(|(reg, _)| !reg.overlaps(MARKS));
        join_nearest(&mut self.writes, &marks);
    }

    /// The count at which only the newest `pending` marks can be incomplete.
    fn count_for_marks(&self, pending: u16) -> u8 {
        let skipped = pending.min(u16::from(MARKS.dwords) - 1);
        self.count_for(Reg::new(MARKS.first + skipped, MARKS.dwords - skipped as u8))
    }

    fn join(&mut self, other: &Counter) -> bool {
        let adds_kinds = other.kinds & !self.kinds != 0;
        self.kinds |= other.kinds;
        join_nearest(&mut self.writes, &other.writes) | adds_kinds
    }
}

#[derive(Clone, Default)]
struct Pending {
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

impl Debts for Pending {
    fn join(&mut self, other: &Pending) -> bool {
        let raise = |flag: &mut bool, other: bool| other && !std::mem::replace(flag, true);
        self.vm.join(&other.vm)
            | self.lgkm.join(&other.lgkm)
            | self.km.join(&other.km)
            | raise(&mut self.is_unknown, other.is_unknown)
            | raise(&mut self.has_stores, other.has_stores)
            | raise(&mut self.vccz_is_stale, other.vccz_is_stale)
            | raise(&mut self.scalar_cache_is_dirty, other.scalar_cache_is_dirty)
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
    let on_entry = Pending {
        is_unknown: !is_kernel,
        has_stores: !is_kernel && target.has(Features::STORE_COUNTER),
        ..Pending::default()
    };
    dataflow::solve(blocks, padding, on_entry, |pending, items, padding| {
        let item = &items[0];
        if let Item::Inst(inst) = item
            && gathered == Waitcnt::NONE
            && pending.lets_pass(inst)
        {
            (padding.wait, padding.repair) = (Waitcnt::NONE, None);
            return pending.note_vcc(target, inst);
        }
        let is_wait = item.inst().is_none()
            && matches!(item, Item::Inst(_) | Item::SoftWait(_) | Item::Async(_));
        let wait = if std::mem::take(&mut pending.is_unknown) {
            Waitcnt::ALL.and(pending.needed(target, items))
        } else {
            pending.needed(target, items)
        };
        pending.wait(wait);
        gathered = gathered.and(wait);
        padding.wait = if is_wait && items.len() > 1 {
            Waitcnt::NONE
        } else {
            std::mem::replace(&mut gathered, Waitcnt::NONE)
        };
        padding.repair = pending.repair(item);
        match item {
            Item::Async(Async::Load) => pending.next_is_async = true,
            Item::Async(Async::Mark) => pending.vm.add_mark(),
            _ => item.inst().into_iter().for_each(|inst| pending.issue(target, inst)),
        }
    });
}

impl Pending {
    /// Whether it is arithmetic that surely has nothing to wait for, as most instructions are.
    fn lets_pass(&self, inst: &Inst) -> bool {
        let (opcode, format) = (inst.opcode, inst.opcode.format());
        let is_arithmetic = format.is_valu()
            || matches!(format, Format::Sop2 | Format::Sopc)
            || matches!(opcode, Opcode::s_mov_b32 | Opcode::s_mov_b64 | Opcode::s_movk_i32);
        let is_named = |&(pending, _): &(Reg, u8)| {
            pending.overlaps(Reg::VCC)
                || inst.operands.iter().any(|it| it.reg().is_some_and(|reg| reg.overlaps(pending)))
        };
        is_arithmetic
            && !opcode.is(Flags::CALL | Flags::NO_FALLTHROUGH)
            && !self.is_unknown
            && ![&self.vm, &self.lgkm, &self.km].iter().any(|it| it.writes.iter().any(is_named))
    }

    fn note_vcc(&mut self, target: Target, inst: &Inst) {
        for reg in inst.written().filter(|reg| reg.overlaps(Reg::VCC)) {
            self.vccz_is_stale = Rules::of(target).vccz_goes_stale
                && (reg != Reg::VCC || inst.opcode.format() == Format::Smem);
        }
    }

    /// The wait before the first of `items`.
    fn needed(&self, target: Target, items: &[Item]) -> Waitcnt {
        match &items[0] {
            Item::Inst(inst) if inst.opcode == Opcode::s_waitcnt => {
                Waitcnt::of(target, inst).unwrap_or(Waitcnt::NONE)
            }
            &Item::SoftWait(wait) if target.has(Features::STORE_COUNTER) => self.if_pending(wait),
            &Item::SoftWait(wait) => {
                // What orders LDS orders the loads to it too.
                let to_lds = if wait.lgkm == 0 { self.vm.count_for(LDS) } else { u8::MAX };
                self.if_pending(Waitcnt { vm: wait.vm.min(wait.vs).min(to_lds), ..wait })
            }
            _ if self.vm.kinds | self.lgkm.kinds | self.km.kinds == 0 => Waitcnt::NONE,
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
            Item::Inst(inst) | Item::Fixup(inst, ..) | Item::Asm(inst) => self.before(target, inst),
        }
    }

    fn if_pending(&self, wait: Waitcnt) -> Waitcnt {
        let count = |counter: &Counter, count| if counter.kinds == 0 { u8::MAX } else { count };
        Waitcnt {
            vm: count(&self.vm, wait.vm),
            lgkm: count(&self.lgkm, wait.lgkm),
            km: count(&self.km, wait.km),
            vs: if self.has_stores { wait.vs } else { u8::MAX },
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
        let (opcode, format) = (inst.opcode, inst.opcode.format());
        if opcode == Opcode::s_setpc_b64 {
            return self.if_pending(Waitcnt::ALL);
        }
        let mut wait = inst
            .read()
            .fold(self.implicit_operands(opcode), |wait, reg| wait.and(self.count_for(reg)));
        for reg in inst.written() {
            let mut overwrite = self.count_for(reg);
            if format.is_vmem()
                && format != Format::Flat
                && self.vm.is_ordered()
                && Rules::of(target).loads_write_in_order
            {
                overwrite.vm = u8::MAX;
            }
            wait = wait.and(overwrite);
        }
        if matches!(format, Format::Ds | Format::Flat) {
            wait = wait.and(self.count_for(LDS));
        }
        // Addresses are unknown here, so any store might overtake a scalar load of the same bytes.
        if opcode.is(Flags::STORE | Flags::ATOMIC)
            && !matches!(format, Format::Ds | Format::Scratch)
            && (self.lgkm.kinds | self.km.kinds) & kind::SCALAR != 0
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
                std::mem::take(&mut self.vccz_is_stale).then_some(Repair::RefreshVccz)
            }
            _ if self.scalar_cache_is_dirty && item.inst().is_some() && !item.falls_through() => {
                Some(Repair::WriteBackScalarCache)
            }
            _ => None,
        }
    }

    fn issue(&mut self, target: Target, inst: &Inst) {
        let (opcode, format) = (inst.opcode, inst.opcode.format());
        let limits = Waitcnt::limits(target);
        self.note_vcc(target, inst);
        let written = || inst.written().next();
        let counts_apart = target.has(Features::STORE_COUNTER)
            && format.is_vmem()
            && (opcode.is(Flags::STORE | Flags::ATOMIC) && written().is_none()
                || matches!(opcode, Opcode::global_wb | Opcode::global_wbinv));
        self.has_stores |=
            counts_apart || opcode.is(Flags::CALL) && target.has(Features::STORE_COUNTER);
        let has_km = Rules::of(target).counts_scalar_memory_apart;
        let scalar = if has_km { &mut self.km } else { &mut self.lgkm };
        match format {
            Format::Flat if counts_apart => self.lgkm.issue(kind::FLAT, None, limits.lgkm),
            _ if counts_apart => {}
            Format::Flat => {
                self.vm.issue(kind::FLAT, written(), limits.vm);
                self.lgkm.issue(kind::FLAT, written(), limits.lgkm);
            }
            // Cache maintenance is waited for, but does not surely move the counter.
            Format::Mubuf | Format::Global if inst.operands.is_empty() => {
                self.vm.kinds |= kind::ORDERED
            }
            _ if format.is_vmem() => {
                let to_lds = opcode.is(Flags::LOADS_TO_LDS) || inst.modifiers.lds;
                let lds = if std::mem::take(&mut self.next_is_async) { ASYNC } else { LDS };
                self.vm.issue(kind::ORDERED, if to_lds { Some(lds) } else { written() }, limits.vm);
            }
            Format::Ds if opcode == Opcode::ds_nop => {}
            Format::Ds => self.lgkm.issue(
                if inst.modifiers.gds { kind::MESSAGE } else { kind::ORDERED },
                written(),
                limits.lgkm,
            ),
            Format::Smem => {
                scalar.issue(kind::SCALAR, written(), limits.lgkm);
                self.scalar_cache_is_dirty = opcode.is(Flags::STORE | Flags::ATOMIC)
                    || self.scalar_cache_is_dirty && opcode != Opcode::s_dcache_wb;
            }
            _ if matches!(
                opcode,
                Opcode::s_sendmsg
                    | Opcode::s_sendmsghalt
                    | Opcode::s_sendmsg_rtn_b32
                    | Opcode::s_sendmsg_rtn_b64
            ) =>
            {
                scalar.issue(kind::MESSAGE, written(), limits.lgkm)
            }
            Format::Sopp | Format::Sopk if let Some(wait) = Waitcnt::of(target, inst) => {
                self.wait(wait)
            }
            // A callee drains the counters on its way in and on its way out.
            _ if opcode.is(Flags::CALL) => self.wait(Waitcnt::ALL),
            _ => {}
        }
    }
}

//! Which counter an access is on, and in which order it completes.

use arrayvec::ArrayVec;
use rewave_isa::{Flags, Format, Opcode, Target, Waitcnt, target::Features};

use crate::{class::Class, code::Code, generation::Generation, op::Op};

/// The counters that a result can be waited for on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Counter {
    /// GFX12's `loadcnt`.
    Vm,
    /// GFX12's `dscnt`.
    Lgkm,
    Km,
}

/// An access's place on a counter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket {
    pub(super) counter: Counter,
    /// Whether it completes in order with the others on the counter that do. If not, only a count of
    /// zero proves it done, and it proves nothing of them.
    pub(super) is_in_order: bool,
}

pub(super) struct Counters {
    target: Target,
    /// Stores are on a counter that no register waits for.
    counts_stores_apart: bool,
    keeps_flat_in_order: bool,
    /// Each counter has an instruction of its own, and scalar memory has a counter of its own.
    is_split: bool,
}

impl Counters {
    pub(super) fn of(code: &Code<'_>) -> Counters {
        use Generation::*;
        let (is_rdna, is_split) = match code.generation {
            Vega | Cdna1 | Cdna2 | Cdna3 | Cdna4 => (false, false),
            Rdna1 | Rdna2 | Rdna3 | Gfx115 => (true, false),
            Rdna4 | Gfx125 => (true, true),
        };
        let target = code.target;
        Counters { target, counts_stores_apart: is_rdna, keeps_flat_in_order: is_rdna, is_split }
    }

    pub(super) fn scalar(&self) -> Counter {
        if self.is_split { Counter::Km } else { Counter::Lgkm }
    }

    pub(super) fn has_vgpr_banks(&self) -> bool {
        self.target.has(Features::VGPR_BANKS)
    }

    pub(super) fn tickets(&self, op: &Op<'_>) -> ArrayVec<Ticket, 2> {
        let mut tickets = ArrayVec::new();
        let mut add = |counter, is_in_order| tickets.push(Ticket { counter, is_in_order });
        let answers = !op.writes.is_empty() || op.opcode().is(Flags::LOAD);
        let is_texture = || op.opcode().samples() || op.opcode().traces_ray();
        let is_image = op.opcode().format() == Format::Image;
        if op.opcode().is(Flags::COUNTED_APART) || self.is_split && is_image && is_texture() {
            // These have counters of their own, which are not followed.
        } else if op.is(Class::VECTOR_MEMORY) {
            let is_in_order = !op.is(Class::FLAT) || self.keeps_flat_in_order;
            if answers || !self.counts_stores_apart {
                add(Counter::Vm, is_in_order);
            }
            if op.is(Class::FLAT) {
                add(Counter::Lgkm, is_in_order);
            }
        } else if op.is(Class::LDS) {
            add(Counter::Lgkm, !op.inst.modifiers.gds);
        } else if op.opcode() == Opcode::global_inv {
            add(Counter::Vm, true);
        } else if op.is(Class::SMEM)
            || matches!(op.opcode(), Opcode::s_sendmsg_rtn_b32 | Opcode::s_sendmsg_rtn_b64)
        {
            add(self.scalar(), false);
        }
        tickets
    }

    /// Whether `later` is sure to write its result after `earlier` has, with no wait between them.
    pub(super) fn writes_in_order(&self, earlier: &Op<'_>, later: &Op<'_>) -> bool {
        let both = earlier.class & later.class;
        let is_gds = earlier.inst.modifiers.gds || later.inst.modifiers.gds;
        both.contains(Class::LDS) && !is_gds || both.contains(Class::VMEM) && !self.is_split
    }

    /// The most accesses that a counter holds. One more does not issue until the oldest is done.
    pub(super) fn capacity(&self, counter: Counter) -> u8 {
        field(Waitcnt::limits(self.target), counter)
    }

    /// For an instruction that waits: how many accesses it leaves on each counter.
    pub(super) fn allowed_by(&self, op: &Op<'_>) -> Option<impl Fn(Counter) -> u8> {
        let wait = Waitcnt::of(self.target, op.inst)?;
        Some(move |counter| field(wait, counter))
    }

    /// The assembly that waits for all these counts.
    pub(super) fn spell(&self, counts: impl Iterator<Item = (Counter, u8)>) -> String {
        let none = Waitcnt::NONE;
        let waits = counts.map(|(counter, count)| match counter {
            Counter::Vm => Waitcnt { vm: count, ..none },
            Counter::Lgkm => Waitcnt { lgkm: count, ..none },
            Counter::Km => Waitcnt { km: count, ..none },
        });
        let instructions = waits.fold(none, Waitcnt::and).instructions(self.target);
        let texts = instructions.iter().map(|inst| inst.display(self.target).to_string());
        texts.collect::<Vec<_>>().join("` and `")
    }
}

fn field(wait: Waitcnt, counter: Counter) -> u8 {
    match counter {
        Counter::Vm => wait.vm,
        Counter::Lgkm => wait.lgkm,
        Counter::Km => wait.km,
    }
}

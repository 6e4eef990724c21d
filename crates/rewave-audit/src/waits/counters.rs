//! Which counter an access is on, and in which order it completes.

use arrayvec::ArrayVec;
use rewave_isa::{Flags, Format, Inst, Opcode, Operand, Target, Waitcnt, target::Features};

use crate::{class::Class, code::Code, generation::Generation, op::Op};

/// The counters that a result can be waited for on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Counter {
    /// GFX12's `loadcnt`.
    Vm,
    /// GFX12's `dscnt`.
    Lgkm,
    Km,
    Sample,
    Bvh,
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
        if op.opcode().is(Flags::COUNTED_APART) {
            // It writes no register.
        } else if self.is_split && queue(op) != Counter::Vm {
            add(queue(op), true);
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
        } else if op.is(Class::SMEM | Class::MESSAGE) {
            add(self.scalar(), false);
        }
        tickets
    }

    /// Whether `later` is sure to write its result after `earlier` has, with no wait between them.
    pub(super) fn writes_in_order(&self, earlier: &Op<'_>, later: &Op<'_>) -> bool {
        let both = earlier.class & later.class;
        let is_gds = earlier.inst.modifiers.gds || later.inst.modifiers.gds;
        let shares_queue = !self.is_split && queue(earlier) == queue(later);
        both.contains(Class::LDS) && !is_gds || both.contains(Class::VMEM) && shares_queue
    }

    /// The most accesses that a counter holds. One more does not issue until the oldest is done.
    pub(super) fn capacity(&self, counter: Counter) -> u8 {
        let limits = Waitcnt::limits(self.target);
        match counter {
            Counter::Vm | Counter::Sample => limits.vm,
            Counter::Lgkm => limits.lgkm,
            Counter::Km => limits.km,
            Counter::Bvh => 7,
        }
    }

    /// For an instruction that waits: how many accesses it leaves on each counter.
    pub(super) fn allowed_by(&self, op: &Op<'_>) -> Option<impl Fn(Counter) -> u8> {
        let (wait, sample, bvh) = match op.opcode() {
            Opcode::s_wait_samplecnt => (Waitcnt::NONE, op.immediate() as u8, u8::MAX),
            Opcode::s_wait_bvhcnt => (Waitcnt::NONE, u8::MAX, op.immediate() as u8),
            _ => {
                // On GFX12, only what waits for everything has a count of exports.
                let wait = Waitcnt::of(self.target, op.inst)?;
                (wait, wait.exp, wait.exp)
            }
        };
        Some(move |counter| match counter {
            Counter::Vm => wait.vm,
            Counter::Lgkm => wait.lgkm,
            Counter::Km => wait.km,
            Counter::Sample => sample,
            Counter::Bvh => bvh,
        })
    }

    /// The assembly that waits for all these counts.
    pub(super) fn spell(&self, counts: impl Iterator<Item = (Counter, u8)>) -> String {
        let mut wait = Waitcnt::NONE;
        let mut textures = [(Opcode::s_wait_samplecnt, u8::MAX), (Opcode::s_wait_bvhcnt, u8::MAX)];
        for (counter, count) in counts {
            let least = match counter {
                Counter::Vm => &mut wait.vm,
                Counter::Lgkm => &mut wait.lgkm,
                Counter::Km => &mut wait.km,
                Counter::Sample => &mut textures[0].1,
                Counter::Bvh => &mut textures[1].1,
            };
            *least = count.min(*least);
        }
        let textures = textures.into_iter().filter(|&(_, count)| count != u8::MAX);
        let textures = textures.map(|(opcode, it)| Inst::new(opcode, [Operand::Const(it.into())]));
        let instructions = wait.instructions(self.target).into_iter().chain(textures);
        let texts = instructions.map(|inst| inst.display(self.target).to_string());
        texts.collect::<Vec<_>>().join("` and `")
    }
}

/// Samples and rays write their results in order only among themselves. GFX12 counts them apart too.
fn queue(op: &Op<'_>) -> Counter {
    match op.opcode() {
        opcode if opcode.format() != Format::Image => Counter::Vm,
        opcode if opcode.traces_ray() => Counter::Bvh,
        opcode if opcode.samples() => Counter::Sample,
        _ => Counter::Vm,
    }
}

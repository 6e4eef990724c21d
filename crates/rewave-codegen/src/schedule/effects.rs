//! What an instruction does besides computing its results, which limits where it can go.

use rewave_isa::{Flags, Format, Opcode};

use crate::{
    lir::{Assembly, Directive},
    mir::{Inst, Kind, Operand, Temp},
};

bitflags::bitflags! {
    /// Memories that do not overlap each other.
    #[derive(Clone, Copy)]
    pub(super) struct Memories: u8 {
        const GLOBAL = 1 << 0;
        const LDS = 1 << 1;
        const SCRATCH = 1 << 2;
    }
}

impl Memories {
    pub(super) const COUNT: usize = Memories::all().bits().count_ones() as usize;

    pub(super) fn indices(self) -> impl Iterator<Item = usize> {
        (0..Memories::COUNT).filter(move |index| self.bits() >> index & 1 != 0)
    }
}

/// What an instruction must keep its order with, besides its operands and SCC.
#[derive(Clone, Copy)]
pub(super) enum Constraint {
    None,
    ScalarLoad,
    Reads(Memories),
    Writes(Memories),
    /// Arithmetic may pass it, but no access of memory.
    Fence,
    /// Only what the mask of a `sched.barrier` names may pass it.
    Barrier {
        lets_pass: u16,
    },
}

pub(super) fn constraint(inst: &Inst, assembly: &[Assembly]) -> Constraint {
    use Opcode::{s_barrier, s_barrier_signal, s_barrier_wait};
    if is_pure(inst) {
        return if is_scalar_load(inst) { Constraint::ScalarLoad } else { Constraint::None };
    }
    let memories = memories(inst);
    match inst.kind {
        Kind::Schedule(Directive::Barrier(lets_pass)) => Constraint::Barrier { lets_pass },
        Kind::Schedule(_) => Constraint::Barrier { lets_pass: u16::MAX },
        Kind::Wait(_) | Kind::Async(_) => Constraint::Fence,
        Kind::Machine(s_barrier | s_barrier_signal | s_barrier_wait) => Constraint::Fence,
        Kind::Assembly(site) if assembly[site as usize].is_async() => Constraint::Fence,
        // These write back or invalidate a cache.
        Kind::Machine(opcode) if opcode.format().is_vmem() && inst.operands.is_empty() => {
            Constraint::Fence
        }
        _ if memories.is_empty() => Constraint::Barrier { lets_pass: 0 },
        _ if inst.is_pinned => Constraint::Fence,
        _ if is_load(inst) => Constraint::Reads(memories),
        _ => Constraint::Writes(memories),
    }
}

/// Those that it can touch. A scalar load counts as touching none, since it is chosen only for what
/// no store can change.
pub(super) fn memories(inst: &Inst) -> Memories {
    match inst.kind {
        Kind::Machine(opcode) => match opcode.format() {
            Format::Global => Memories::GLOBAL,
            Format::Ds => Memories::LDS,
            Format::Scratch => Memories::SCRATCH,
            Format::Flat => Memories::all(),
            _ => Memories::empty(),
        },
        Kind::Buffer(..) => Memories::GLOBAL | Memories::SCRATCH,
        _ => Memories::empty(),
    }
}

/// Whether it is a load that may be moved: neither volatile nor atomic.
pub(super) fn is_load(inst: &Inst) -> bool {
    match inst.kind {
        Kind::Machine(opcode) | Kind::Buffer(opcode, _) => {
            opcode.is(Flags::LOAD) && !inst.is_pinned
        }
        _ => false,
    }
}

pub(super) fn is_scalar_load(inst: &Inst) -> bool {
    is_load(inst) && memories(inst).is_empty()
}

/// Whether it only computes temporaries from its operands. A scalar load does.
pub(super) fn is_pure(inst: &Inst) -> bool {
    let computes = match inst.kind {
        Kind::Machine(opcode) => {
            // One with no result, such as the invalidation of a cache, is there for its effect.
            let has_result = inst.definition_count > 0 || opcode.format() == Format::Sopc;
            has_result
                && !matches!(opcode.format(), Format::Sopp | Format::Sopk)
                && !opcode.is(Flags::WRITES_EXEC | Flags::WRITES_M0)
                && memories(inst).is_empty()
        }
        Kind::Collect
        | Kind::Split
        | Kind::Address(_)
        | Kind::Linked(_)
        | Kind::Accumulate(..)
        | Kind::MoveDpp(_) => true,
        _ => false,
    };
    computes && !inst.is_pinned && inst.definitions().iter().all(|it| !it.is_physical())
}

/// Whether not even arithmetic may pass it, as it may change `exec`, the mode or the flow of control.
pub(super) fn is_barrier(inst: &Inst) -> bool {
    !is_pure(inst) && memories(inst).is_empty()
}

/// Allocation mostly turns these into no instruction at all.
pub(super) fn is_copy(inst: &Inst) -> bool {
    matches!(inst.kind, Kind::Split | Kind::Collect)
}

pub(super) fn is_valu(inst: &Inst) -> bool {
    matches!(inst.kind, Kind::Machine(opcode) if opcode.format().is_valu())
}

pub(super) fn temps(operands: &[Operand]) -> impl Iterator<Item = Temp> {
    operands.iter().filter_map(|operand| operand.temp())
}

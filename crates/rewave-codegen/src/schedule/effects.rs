//! What an instruction does besides computing its results, which limits where it can go.

use rewave_isa::{Flags, Format};

use crate::mir::{Inst, Kind, Operand, Temp};

bitflags::bitflags! {
    /// Memories that do not overlap each other.
    #[derive(Clone, Copy)]
    pub(super) struct Memories: u8 {
        const GLOBAL = 1 << 0;
        const LDS = 1 << 1;
        const SCRATCH = 1 << 2;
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
            !matches!(opcode.format(), Format::Sopp | Format::Sopk) && memories(inst).is_empty()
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

pub(super) fn is_valu(inst: &Inst) -> bool {
    matches!(inst.kind, Kind::Machine(opcode) if opcode.format().is_valu())
}

pub(super) fn temps(operands: &[Operand]) -> impl Iterator<Item = Temp> {
    operands.iter().filter_map(|operand| operand.temp())
}

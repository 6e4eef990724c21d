//! Which operands of an instruction can be AGPRs.

use rewave_isa::{Accepts, Flags, Target, target::Features};

use crate::mir::{Inst, Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    OnlyVgpr,
    EitherFile,
    /// A product's accumulator, which must be in the same file as its result.
    Accumulator,
    /// The source of a copy. That works between the files, but vanishes only within one.
    Copied,
}

pub(super) fn is_mfma(inst: &Inst) -> bool {
    matches!(inst.kind, Kind::Accumulate(opcode, _) if opcode.is(Flags::MFMA))
}

/// One field chooses the file of all of an access's data, so only those with one such operand count.
fn is_plain_access(target: Target, inst: &Inst, direction: Flags) -> bool {
    let (Kind::Machine(opcode) | Kind::Buffer(opcode, _)) = inst.kind else { return false };
    let data = opcode.info().operands.iter().filter(|it| it.accepts.contains(Accepts::AGPR));
    target.has(Features::INTERCHANGEABLE_AGPRS)
        && opcode.is(direction)
        && !opcode.is(Flags::ATOMIC | Flags::TIED | Flags::LOADS_TO_LDS)
        && !inst.is_tied
        && data.count() == 1
}

pub(super) fn can_define_agprs(target: Target, inst: &Inst) -> bool {
    matches!(inst.kind, Kind::Collect | Kind::Split)
        || is_mfma(inst)
        || is_plain_access(target, inst, Flags::LOAD)
}

/// That of the operand with this index among its uses.
pub(super) fn role(target: Target, inst: &Inst, index: usize) -> Role {
    let is_last = index + 1 == inst.uses().len();
    let takes_either = match inst.kind {
        Kind::Collect | Kind::Split => return Role::Copied,
        _ if is_mfma(inst) && is_last => return Role::Accumulator,
        _ if is_mfma(inst) => index < 2,
        _ if !is_plain_access(target, inst, Flags::STORE) => false,
        Kind::Machine(opcode) => opcode.info().sources()[index].accepts.contains(Accepts::AGPR),
        _ => is_last,
    };
    if takes_either { Role::EitherFile } else { Role::OnlyVgpr }
}

//! Why an instruction cannot be encoded, or bytes decoded.

use crate::Opcode;

/// Operands are given by index, and counted from 1 in messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EncodeError {
    #[error("the target has no such instruction")]
    NotOnTarget,
    #[error("the instruction has no such encoding")]
    NoSuchEncoding,
    #[error("the instruction takes {expected} operands")]
    OperandCount { expected: usize },
    #[error("operand {} is of a kind that cannot stand there", .0 + 1)]
    WrongKind(usize),
    #[error("operand {} has the wrong width", .0 + 1)]
    WrongWidth(usize),
    #[error("operand {} is no register of the target", .0 + 1)]
    NoSuchRegister(usize),
    #[error("operand {} is a misaligned register tuple", .0 + 1)]
    Misaligned(usize),
    #[error("operand {} is a constant that does not fit", .0 + 1)]
    ConstantTooWide(usize),
    #[error("operand {} needs a literal, for which there is no room", .0 + 1)]
    NoRoomForLiteral(usize),
    /// Operands that share one bit for their file are not all VGPRs or all AGPRs.
    #[error("operand {} mixes VGPRs and AGPRs", .0 + 1)]
    MixedFiles(usize),
    #[error("operand {} overlaps only part of the destination", .0 + 1)]
    PartialOverlap(usize),
    /// The halves of a dual instruction use one bank of registers.
    #[error("operand {} is in the same bank as its counterpart", .0 + 1)]
    SameBank(usize),
    #[error("it reads too many scalar registers and literals")]
    ConstantBus,
    #[error("the offset is out of range")]
    OffsetOutOfRange,
    #[error("a modifier is out of range or does not apply")]
    Modifier,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("the code ends inside an instruction")]
    Truncated,
    /// With the instruction's first dword.
    #[error("unknown instruction {0:#010x}")]
    UnknownInstruction(u32),
    #[error("`{0}` has a reserved value in one of its fields")]
    Reserved(Opcode),
}

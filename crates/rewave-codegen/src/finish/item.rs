//! The code as the last passes see it.

use rewave_isa::{Flags, Inst, Opcode, Operand, Waitcnt, code::FixupKind};

use crate::lir::Async;

/// A block's items in layout order. Unless it ends in a jump, it falls through to the next block.
pub(crate) type Block = Vec<Item>;

#[derive(Clone, Debug)]
pub(crate) enum Item {
    /// Anything but a branch. `s_swappc_b64` is a call, and `s_setpc_b64` a return or a tail call.
    /// An `s_waitcnt` is always kept, but may be merged with a neighbour.
    Inst(Inst),
    /// An instruction whose [`Operand::Literal`] a fixup fills, with the fixup's addend. What
    /// stands between an `s_getpc_b64` and the relative fixups after it is added to theirs.
    Fixup(Inst, Box<FixupKind>, i64),
    /// A branch to the block with this index. A conditional one may stand anywhere in a block.
    /// SCC must not be live across it.
    Branch(Opcode, usize),
    /// An instruction of inline assembly, encoded as it is written.
    Asm(Inst),
    /// A wait that the memory model asks for. It is dropped if nothing can be pending. Where
    /// stores have no counter of their own, a wait for them is one on `vmcnt`.
    SoftWait(Waitcnt),
    /// Pads with `s_nop` to a multiple of this many bytes from the function's start.
    Align(u32),
    Async(Async),
}

impl Item {
    /// The instruction, unless this is a branch or no instruction at all.
    pub(super) fn inst(&self) -> Option<&Inst> {
        match self {
            Item::Inst(inst) if inst.opcode == Opcode::s_waitcnt => None,
            Item::Inst(inst) | Item::Fixup(inst, ..) | Item::Asm(inst) => Some(inst),
            Item::Branch(..) | Item::SoftWait(_) | Item::Align(_) | Item::Async(_) => None,
        }
    }

    pub(super) fn falls_through(&self) -> bool {
        match self {
            Item::Branch(opcode, _) => !opcode.is(Flags::NO_FALLTHROUGH),
            _ => self.inst().is_none_or(|inst| !inst.opcode.is(Flags::NO_FALLTHROUGH)),
        }
    }
}

/// The constant of an instruction such as `s_nop` or `s_waitcnt`.
pub(super) fn immediate(inst: &Inst) -> u16 {
    match inst.operands.first() {
        Some(&Operand::Const(bits)) => bits as u16,
        _ => 0,
    }
}

/// Whether it is a call, a tail call or a return.
pub(super) fn leaves_function(inst: &Inst) -> bool {
    inst.opcode.is(Flags::CALL) || inst.opcode == Opcode::s_setpc_b64
}

//! The last passes, on physical registers: shrinking, wait counts, hazard padding and encoding.

mod clauses;
mod dataflow;
mod delays;
mod dependencies;
mod hazards;
mod layout;
mod rules;
mod scalar_writes;
#[cfg(test)]
mod tests;
mod waits;

use std::fmt;

pub(crate) use layout::{inverse, program_counter};
use rules::{Cure, Rules};

use rewave_isa::code::{Fixup, FixupKind, Mentions};
use rewave_isa::{EncodeError, Flags, Inst, Opcode, Operand, Reg, Target, Waitcnt, depctr, shrink};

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Error {
    /// With the instruction as text.
    Encode(String, EncodeError),
    /// An instruction that cannot be the item that it is, as text: a branch with a fixed distance,
    /// a branch to no block, or a fixup with no literal.
    Misplaced(String),
    /// A branch needs more than 16 bits, and no registers were set aside for that.
    BranchTooFar,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Encode(text, problem) => write!(f, "cannot encode `{text}`: {problem}"),
            Error::Misplaced(text) => write!(f, "cannot place `{text}`"),
            Error::BranchTooFar => f.write_str("a branch is too far for 16 bits"),
        }
    }
}

impl std::error::Error for Error {}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finished {
    pub(crate) bytes: Vec<u8>,
    pub(crate) fixups: Vec<Fixup>,
    pub(crate) mentions: Mentions,
    /// For each block, where each item's padding starts. Jumps that were dropped have no entry.
    pub(crate) offsets: Vec<Vec<u32>>,
}

/// Turns a function's blocks into its bytes and fixups. `far_branch_pair` is an aligned SGPR pair
/// that is free at every branch.
pub(crate) fn finish(
    target: Target,
    is_kernel: bool,
    mut blocks: Vec<Block>,
    far_branch_pair: Option<Reg>,
) -> Result<Finished, Error> {
    prepare(target, &mut blocks)?;
    let mut padding: Vec<Vec<Padding>> =
        blocks.iter().map(|block| vec![Padding::NONE; block.len()]).collect();
    waits::insert(target, is_kernel, &blocks, &mut padding);
    let rules = Rules::of(target);
    match rules.cure {
        Cure::WaitStates => hazards::pad(target, &blocks, &mut padding),
        Cure::DependencyCounters => {
            dependencies::settle(rules, is_kernel, &blocks, &mut padding);
            if rules.has_sgpr_write_hazard {
                scalar_writes::settle(is_kernel, &blocks, &mut padding);
            }
            clauses::announce(&blocks, &mut padding);
            delays::announce(&blocks, &mut padding);
        }
    }
    if target.may_replay() {
        clauses::break_unsafe(&blocks, &mut padding);
    }
    layout::assemble(target, &blocks, &padding, far_branch_pair)
}

/// What goes before an item, in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Padding {
    wait: Waitcnt,
    /// The operand of an `s_waitcnt_depctr`.
    depctr: u16,
    repair: Option<Repair>,
    wait_states: u8,
    /// The operand of an `s_delay_alu`, unless it is 0.
    delay: u16,
    /// The operand of an `s_clause`, unless it is 0.
    clause: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Repair {
    /// Rewrites `vcc`, so that VCCZ follows it again.
    RefreshVccz,
    WriteBackScalarCache,
    VectorNop,
    /// A vector instruction that changes nothing, where `v_nop` would not count.
    MoveInPlace(Reg),
}

impl Padding {
    const NONE: Padding = Padding {
        wait: Waitcnt::NONE,
        depctr: depctr::NONE,
        repair: None,
        wait_states: 0,
        delay: 0,
        clause: 0,
    };
}

impl Item {
    /// The instruction, unless this is a branch or no instruction at all.
    fn inst(&self) -> Option<&Inst> {
        match self {
            Item::Inst(inst) if inst.opcode == Opcode::s_waitcnt => None,
            Item::Inst(inst) | Item::Fixup(inst, ..) | Item::Asm(inst) => Some(inst),
            Item::Branch(..) | Item::SoftWait(_) | Item::Align(_) | Item::Async(_) => None,
        }
    }

    fn falls_through(&self) -> bool {
        match self {
            Item::Branch(opcode, _) => !opcode.is(Flags::NO_FALLTHROUGH),
            _ => self.inst().is_none_or(|inst| !inst.opcode.is(Flags::NO_FALLTHROUGH)),
        }
    }
}

/// The constant of an instruction such as `s_nop` or `s_waitcnt`.
fn immediate(inst: &Inst) -> u16 {
    match inst.operands.first() {
        Some(&Operand::Const(bits)) => bits as u16,
        _ => 0,
    }
}

/// Shrinks instructions, drops jumps to the next instruction, and checks what the passes rely on.
fn prepare(target: Target, blocks: &mut [Block]) -> Result<(), Error> {
    let count = blocks.len();
    let mut next_filled = count;
    for (index, block) in blocks.iter_mut().enumerate().rev() {
        for item in block.iter_mut() {
            match item {
                Item::Branch(opcode, to)
                    if *to >= count
                        || layout::inverse(*opcode).is_none() && *opcode != Opcode::s_branch =>
                {
                    return Err(Error::Misplaced(format!("{opcode} {to}")));
                }
                Item::Inst(inst) | Item::Fixup(inst, ..) | Item::Asm(inst)
                    if inst.opcode.is(Flags::BRANCH) =>
                {
                    return Err(Error::Misplaced(inst.display(target).to_string()));
                }
                Item::Inst(inst) | Item::Fixup(inst, ..) => shrink(target, inst),
                _ => {}
            }
        }
        while matches!(block.last(), Some(&Item::Branch(_, to)) if index < to && to <= next_filled)
        {
            block.pop();
        }
        if !block.is_empty() {
            next_filled = index;
        }
    }
    Ok(())
}

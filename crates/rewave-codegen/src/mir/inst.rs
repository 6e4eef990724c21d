//! Machine instructions, and the pseudo-instructions that emission expands.

use rewave_isa::{Dpp, Opcode, SdwaSelect};
use smallvec::SmallVec;

use super::{bank::Bank, operand::Operand};
use crate::lir::{Async, BufferAccess, CachePolicy, Counters, Directive, Fields, Swizzle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Its operands are those of [`rewave_isa::Inst`]. One that is tied or implicit comes last.
    Machine(Opcode),
    /// Takes the source, and what a lane with no source keeps.
    MoveDpp(Dpp),
    Accumulate(Opcode, Fields),
    /// Takes what [`lir::Op::Buffer`](crate::lir::Op::Buffer) does.
    Buffer(Opcode, BufferAccess),
    /// Copies its operands, of either bank or constants, into one tuple.
    Collect,
    /// Copies consecutive pieces of its operand.
    Split,
    /// Defines the registers that hold something on entry.
    Entry,
    /// Takes the address, unless it has the fixups of one, and then the arguments.
    Call {
        address: Option<u32>,
        is_tail: bool,
    },
    Return,
    Assembly(u32),
    Address(u32),
    Linked(u32),
    Wait(Counters),
    Async(Async),
    Schedule(Directive),
    /// Where lanes part. The vector moves of both logical edges happen here, each in the lanes that
    /// the operand selects for it. It defines a scratch mask.
    Fork,
    /// Ends a block: to its second linear successor if the condition holds, else to its first.
    Branch(Opcode),
    /// An index into [`Function::moves`](super::Function::moves).
    Moves(u32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Modifiers {
    pub(crate) offset: i32,
    pub(crate) offset1: u8,
    pub(crate) neg: u8,
    pub(crate) abs: u8,
    pub(crate) clamp: bool,
    pub(crate) selection: Selection,
    pub(crate) dpp: Option<Dpp>,
    pub(crate) cache: CachePolicy,
}

/// Which bits of its sources an instruction reads. A mask has a bit for each source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Selection {
    #[default]
    Whole,
    Packed(Swizzle),
    /// The sources of `v_fma_mix_f32` that are halves, and those of them that are high ones.
    Mixed {
        halves: u8,
        high: u8,
    },
    /// Asks for the SDWA encoding.
    Sdwa {
        selects: [SdwaSelect; 2],
        signed: u8,
    },
    /// Asks for the SDWA encoding, to write the high half of the result and keep the low one.
    SdwaHighResult,
    /// The 16-bit sources that are high halves. Bit 3 stands for the result.
    HighHalves(u8),
    /// For a load of a high half: the low one is loaded too, from its last operand and this offset.
    WithLowHalf(u16),
    /// The truth table of `v_bitop3_b32`.
    Table(u8),
}

// Anything larger is moved by a call of `memcpy`.
const _: () = assert!(size_of::<Inst>() <= 128);

#[derive(Clone, Debug)]
pub(crate) struct Inst {
    pub(crate) kind: Kind,
    /// The definitions, and then what it reads.
    pub(crate) operands: SmallVec<[Operand; 4]>,
    pub(crate) definition_count: u8,
    /// Lets each bank's passes skip the instructions of the other.
    banks: u8,
    pub(crate) modifiers: Modifiers,
    /// Whether it must stay even if nothing reads what it defines.
    pub(crate) is_pinned: bool,
    /// Whether a fault of the hardware keeps its results apart from its operands.
    pub(crate) may_not_overlap: bool,
    /// Whether its one result updates its last operand, though its kind does not say so.
    pub(crate) is_tied: bool,
    pub(crate) origin: Option<rewave_ir::Value>,
}

impl Inst {
    /// With no operands yet.
    pub(crate) fn new(kind: Kind, origin: Option<rewave_ir::Value>) -> Inst {
        Inst {
            kind,
            operands: SmallVec::new(),
            definition_count: 0,
            banks: 0,
            modifiers: Modifiers::default(),
            is_pinned: false,
            may_not_overlap: false,
            is_tied: false,
            origin,
        }
    }

    #[inline]
    pub(crate) fn set_operands(&mut self, definitions: &[Operand], uses: &[Operand]) {
        self.definition_count = definitions.len() as u8;
        let off = Operand::OFF;
        let inline = SmallVec::from_buf_and_len;
        self.operands = match (definitions, uses) {
            (&[result], &[a]) => inline([result, a, off, off], 2),
            (&[result], &[a, b]) => inline([result, a, b, off], 3),
            (&[result], &[a, b, c]) => inline([result, a, b, c], 4),
            _ => {
                let mut all = SmallVec::with_capacity(definitions.len() + uses.len());
                definitions.iter().chain(uses).for_each(|&operand| all.push(operand));
                all
            }
        };
        self.banks = self.operands.iter().fold(0, |banks, operand| banks | operand.bank_bit());
    }

    /// Whether any operand is a temporary of this bank.
    pub(crate) fn has_temps_in(&self, bank: Bank) -> bool {
        self.banks & 1 << bank as u8 != 0
    }

    pub(crate) fn definitions(&self) -> &[Operand] {
        &self.operands[..self.definition_count.into()]
    }

    pub(crate) fn uses(&self) -> &[Operand] {
        &self.operands[self.definition_count.into()..]
    }

    pub(crate) fn split_mut(&mut self) -> (&mut [Operand], &mut [Operand]) {
        self.operands.split_at_mut(self.definition_count.into())
    }

    /// Whether it may write a definition before it has read all its operands.
    pub(crate) fn clobbers_early(&self) -> bool {
        matches!(self.kind, Kind::Assembly(_) | Kind::Fork)
            || self.may_not_overlap
            || self.accumulator().is_some()
    }

    /// The operand that the result updates. It alone may have the result's registers, and then
    /// exactly those.
    pub(crate) fn accumulator(&self) -> Option<&Operand> {
        let updates = match self.kind {
            Kind::MoveDpp(_) | Kind::Accumulate(..) | Kind::Machine(Opcode::v_writelane_b32) => {
                true
            }
            Kind::Buffer(opcode, _) => {
                opcode.is(rewave_isa::Flags::ATOMIC) && self.definition_count == 1
            }
            _ => self.is_tied,
        };
        self.operands.last().filter(|_| updates)
    }

    pub(crate) fn is(&self, flags: rewave_isa::Flags) -> bool {
        matches!(self.kind, Kind::Machine(opcode) | Kind::Branch(opcode) if opcode.is(flags))
    }
}

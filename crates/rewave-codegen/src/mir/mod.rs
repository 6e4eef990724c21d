//! Machine IR: the hardware's instructions on SSA temporaries, which allocation gives registers.
//!
//! The blocks carry two graphs. Scalar registers belong to the wave, so they live on the *linear*
//! graph, which is the path that the wave takes. A vector register is only written in active
//! lanes, so those live on the *logical* graph, which is the path that each lane takes. Blocks
//! stand in layout order, and a loop is a contiguous run in both graphs.

mod dead_code;
mod operand;
mod print;
mod wave;

use rewave_isa::{Dpp, Opcode, Reg, SdwaSelect, Target, target::Features};
use smallvec::SmallVec;

pub(crate) use self::{
    dead_code::remove_dead_code,
    operand::{Operand, Source},
    wave::Wave,
};
use crate::{
    finish::Async,
    index::{Table, id},
    lir::{BufferAccess, CachePolicy, Counters, Fields, Swizzle},
};

id!(Temp, "%");
id!(Block, "bb");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bank {
    Scalar,
    Vector,
}

impl Bank {
    pub(crate) const BOTH: [Bank; 2] = [Bank::Scalar, Bank::Vector];

    pub(crate) fn of(reg: Reg) -> Bank {
        if reg.is_scalar() { Bank::Scalar } else { Bank::Vector }
    }

    /// The flat number of its first register.
    pub(crate) fn base(self) -> u16 {
        if self == Bank::Scalar { 0 } else { Reg::FIRST_VGPR }
    }

    /// What the first register of a tuple must be a multiple of.
    pub(crate) fn alignment(self, target: Target, dwords: u8) -> u8 {
        match (self, dwords) {
            (_, 1) => 1,
            (Bank::Vector, _) if !target.has(Features::ALIGNED_VGPR_TUPLES) => 1,
            (Bank::Vector, _) | (Bank::Scalar, 2) => 2,
            (Bank::Scalar, _) => 4,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TempData {
    pub(crate) bank: Bank,
    pub(crate) dwords: u8,
    /// If it only holds a constant, it is made again instead of being spilled.
    pub(crate) constant: Option<u64>,
    /// A mask for which `vcc` allows a shorter encoding.
    pub(crate) prefers_vcc: bool,
}

/// A dword of storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    /// By its flat number.
    Register(u16),
    /// A dword of the bank's spill area.
    Slot(u32),
}

/// One step of the copying that allocation adds. At most one of its places is a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Copy { to: Place, from: Place },
    Set { to: u16, bits: u32 },
    Swap(u16, u16),
}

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
    /// Where lanes part. The vector moves of both logical edges happen here, each in the lanes that
    /// the operand selects for it. It defines a scratch mask.
    Fork,
    /// Ends a block: to its second linear successor if the condition holds, else to its first.
    Branch(Opcode),
    /// An index into [`Function::moves`].
    Moves(u32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Modifiers {
    pub(crate) offset: i32,
    pub(crate) offset1: u8,
    pub(crate) neg: u8,
    pub(crate) abs: u8,
    pub(crate) clamp: bool,
    pub(crate) swizzle: Option<Swizzle>,
    pub(crate) dpp: Option<Dpp>,
    /// Asks for the SDWA encoding, and reads this byte of the first source.
    pub(crate) source_byte: Option<SdwaSelect>,
    pub(crate) cache: CachePolicy,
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
            _ => false,
        };
        self.operands.last().filter(|_| updates)
    }

    pub(crate) fn is(&self, flags: rewave_isa::Flags) -> bool {
        matches!(self.kind, Kind::Machine(opcode) | Kind::Branch(opcode) if opcode.is(flags))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub(crate) target: Block,
    pub(crate) args: Vec<Operand>,
    /// After a [`Kind::Fork`], the value of the condition in the lanes that take it.
    pub(crate) when: bool,
    /// What allocation does on it.
    pub(crate) moves: Vec<Move>,
    /// After a fork, whether those moves would harm the lanes that go the other way.
    pub(crate) needs_mask: bool,
}

impl Edge {
    pub(crate) fn new(target: Block, args: Vec<Operand>) -> Edge {
        Edge { target, args, when: true, moves: Vec::new(), needs_mask: false }
    }
}

/// A block's part in one bank's graph.
#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    pub(crate) params: Vec<Operand>,
    /// For each parameter that has no register on entry, the slot that it arrives in.
    pub(crate) spilled_params: Vec<(Temp, u32)>,
    /// In the linear graph, a block with two edges passes nothing along them, and is the only
    /// predecessor of each target.
    pub(crate) edges: SmallVec<[Edge; 1]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BlockData {
    pub(crate) insts: Vec<Inst>,
    pub(crate) linear: Links,
    pub(crate) logical: Links,
}

impl BlockData {
    pub(crate) fn links(&self, bank: Bank) -> &Links {
        if bank == Bank::Scalar { &self.linear } else { &self.logical }
    }

    pub(crate) fn links_mut(&mut self, bank: Bank) -> &mut Links {
        if bank == Bank::Scalar { &mut self.linear } else { &mut self.logical }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    pub(crate) temps: Table<Temp, TempData>,
    pub(crate) blocks: Table<Block, BlockData>,
    pub(crate) moves: Vec<Vec<Move>>,
    /// Whether it makes a call that comes back.
    pub(crate) makes_calls: bool,
    /// Whether it has a frame pointer apart from the stack pointer.
    pub(crate) has_frame_pointer: bool,
}

impl Function {
    pub(crate) const ENTRY: Block = Block(0);

    pub(crate) fn new_temp(&mut self, bank: Bank, dwords: u8) -> Operand {
        let temp = self.temps.add(TempData { bank, dwords, constant: None, prefers_vcc: false });
        Operand::new(Source::Temp(temp, 0), Reg::new(bank.base(), dwords))
    }

    pub(crate) fn predecessors(&self, bank: Bank) -> crate::index::Groups<Block, Block> {
        let edges = self.blocks.entries().flat_map(|(block, data)| {
            data.links(bank).edges.iter().map(move |edge| (edge.target, block))
        });
        crate::index::Groups::new(self.blocks.len(), &edges.collect::<Vec<_>>())
    }
}

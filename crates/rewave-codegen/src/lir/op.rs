//! The operations of the low IR.

use rewave_ir::IntPredicate;
use rewave_isa::{Dpp, Opcode, Reg, Target};
use rewave_opt::alias::Memories;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Const(u64),
    Undef,
    Param,
    /// A register's value on entry.
    Input(Reg),
    /// Another name for a value, until dead code is next removed.
    Copy,
    Pack,
    Extract(u8),
    Result(u8),
    /// A value as each lane last saw it in a loop, for use after the loop.
    Escape,

    Int(IntOp),
    Compare(IntPredicate),
    Select,
    /// The low dword of its first two operands, high and low, shifted right by its third.
    FunnelRight,
    FNeg(Format),
    FAbs(Format),
    /// A vector instruction that gives equal results for equal operands.
    Valu(Opcode),
    /// The same, with its result saturated.
    Clamped(Opcode),
    /// The same operation on two halves, or two floats.
    Packed(Opcode, Swizzle),
    /// A vector instruction whose result depends on the lane.
    PerLane(Opcode),

    /// A matrix product, or another instruction across lanes that updates its last operand.
    Accumulate(Opcode, Fields),

    ReadFirstLane,
    /// Marks values that a later node will take to be uniform. It is no instruction.
    AssumeUniform,
    /// Moves a value to a scalar register if it is uniform, and else leaves it.
    PreferScalar,
    ReadLane,
    /// Takes the value, the lane, and what the other lanes keep.
    WriteLane,
    Ballot,
    InverseBallot,
    /// Takes what a lane with no source keeps, and the source.
    MoveDpp(Dpp),
    /// An LDS instruction that moves data between lanes, with its offset field.
    Permute(Opcode, u16),

    Load(Access),
    /// Takes the address and the data, or each half of the data if there is a gap between them.
    Store(Access),
    Atomic(Opcode, Access),
    /// Takes the index and offset, the resource, the scalar offset, and any data.
    Buffer(Opcode, BufferAccess),
    Wait(Counters),
    Async(Async),
    Schedule(Directive),
    CacheControl(Opcode, CachePolicy),
    /// A scalar instruction with an effect, or whose result changes with time.
    Salu(Opcode),
    /// Takes the message and the value of `m0`.
    SendMessage(Opcode),

    /// A symbol's address, or that of its slot in the offset table, by the fixups of its halves.
    Address(u32),
    /// A dword that is filled in when the module is written.
    Linked(u32),
    Aperture(Reg),
    FrameBase,
    /// The stack pointer as it was on entry.
    ArgumentBase,
    /// The end of the fixed frame, where the stack pointer stands unless an alloca has moved it.
    StackTop,
    SetStackPointer,
    Call(u32),
    Assembly(u32),
}

impl Op {
    /// Whether it must run even if nothing reads its result.
    pub(crate) fn has_effect(self) -> bool {
        match self {
            Op::Load(access) => access.ordered,
            Op::Buffer(_, access) => access.is_ordered,
            Op::Store(_)
            | Op::Atomic(..)
            | Op::Wait(_)
            | Op::Async(_)
            | Op::Schedule(_)
            | Op::CacheControl(..)
            | Op::Salu(_)
            | Op::SendMessage(_)
            | Op::SetStackPointer
            | Op::AssumeUniform
            | Op::Call(_)
            | Op::Assembly(_) => true,
            _ => false,
        }
    }

    /// Whether it only computes a lane's result from that lane's operands, and so can run anywhere.
    pub(crate) fn is_arithmetic(self) -> bool {
        matches!(
            self,
            Op::Pack
                | Op::Extract(_)
                | Op::Int(_)
                | Op::Compare(_)
                | Op::Select
                | Op::FunnelRight
                | Op::FNeg(_)
                | Op::FAbs(_)
                | Op::Valu(_)
                | Op::Clamped(_)
                | Op::Packed(..)
                | Op::Address(_)
                | Op::Linked(_)
                | Op::Aperture(_)
        )
    }

    /// Whether its result can depend on which other lanes are active.
    pub(crate) fn sees_other_lanes(self) -> bool {
        matches!(
            self,
            Op::PerLane(_)
                | Op::Accumulate(..)
                | Op::ReadFirstLane
                | Op::ReadLane
                | Op::WriteLane
                | Op::Ballot
                | Op::InverseBallot
                | Op::MoveDpp(_)
                | Op::Permute(..)
        )
    }

    /// Whether a second one in the same block, with the same operands, has the same result.
    pub(crate) fn is_pure(self) -> bool {
        match self {
            Op::Load(access) => access.stability == Stability::Invariant,
            Op::StackTop | Op::Buffer(..) => false,
            _ => !self.has_effect(),
        }
    }
}

/// Shifts take their amount as one dword and use its low bits. Only `Add`, `Sub` and the shifts
/// exist for 64 bits; `And`, `Or`, `Xor` and `Not` exist for booleans too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum IntOp {
    Add,
    Sub,
    Mul,
    MulHighUnsigned,
    /// Two dwords to their 64-bit product.
    MulWideUnsigned,
    MulWideSigned,
    And,
    Or,
    Xor,
    Not,
    Shl,
    LShr,
    AShr,
    UMin,
    UMax,
    SMin,
    SMax,
    /// Copies the top bit of this many low bits upwards.
    SignExtend(u8),
    CountOnes,
    ReverseBits,
    /// All ones for zero, as is `TrailingZeros`.
    LeadingZeros,
    TrailingZeros,
}

impl IntOp {
    pub(crate) fn commutes(self) -> bool {
        use IntOp::*;
        matches!(
            self,
            Add | Mul
                | MulHighUnsigned
                | MulWideUnsigned
                | MulWideSigned
                | And
                | Or
                | Xor
                | UMin
                | UMax
                | SMin
                | SMax
        )
    }
}

/// The floating-point formats that the hardware computes in. A half is the low half of a dword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Format {
    F16,
    F32,
    F64,
}

impl Format {
    pub(crate) fn bits(self) -> u32 {
        16 << self as u32
    }

    pub(crate) fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    pub(crate) fn ty(self) -> super::Ty {
        super::Ty::Dwords(self.bits().div_ceil(32) as u8)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Space {
    Flat,
    Global,
    Lds,
    Private,
}

impl Space {
    pub(crate) fn memories(self) -> Memories {
        match self {
            Space::Flat => Memories::all(),
            Space::Global => Memories::GLOBAL,
            Space::Lds => Memories::LDS,
            Space::Private => Memories::PRIVATE,
        }
    }

    /// The constant offsets that an instruction can hold.
    pub(crate) fn offsets(self, target: rewave_isa::Target) -> std::ops::Range<i64> {
        match self {
            Space::Flat => target.flat_offsets(),
            Space::Private => target.scratch_offsets(),
            Space::Lds => target.lds_offsets(),
            // Which unit does the access is decided later. A negative offset rules the scalar one out.
            Space::Global => target.global_offsets(),
        }
    }
}

/// Whether what a load reads can have changed since the kernel started. If it cannot, the scalar
/// cache, which stores do not update, may serve it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stability {
    Mutable,
    /// Nothing has written it yet.
    Unclobbered,
    Invariant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    pub(crate) space: Space,
    pub(crate) offset: i32,
    /// 1, 2, or whole dwords.
    pub(crate) bytes: u8,
    /// Whether a load of less than a dword extends it with its sign, rather than with zeros.
    pub(crate) is_signed: bool,
    /// For a pair in LDS, the bytes between its halves.
    pub(crate) gap: u16,
    /// Of the address with the offset added, in bytes, up to 16.
    pub(crate) align: u8,
    /// Volatile or atomic: never dropped, merged or moved.
    pub(crate) ordered: bool,
    pub(crate) stability: Stability,
    pub(crate) cache: CachePolicy,
}

impl Access {
    /// Whether a scalar load can do it, given a uniform address.
    pub(crate) fn suits_scalar_load(&self) -> bool {
        let is_whole_dwords = self.align >= 4 && self.bytes >= 4 && self.bytes.is_power_of_two();
        self.stability != Stability::Mutable
            && is_whole_dwords
            && self.offset >= 0
            && self.offset % 4 == 0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CachePolicy {
    pub(crate) sc0: bool,
    pub(crate) sc1: bool,
    pub(crate) nt: bool,
    pub(crate) scope: u8,
}

/// What a program says of the loads to LDS that it waits for by itself. None is an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Async {
    /// The next item is such a load.
    Load,
    /// Closes a group of them.
    Mark,
    /// Waits until at most this many groups are pending.
    Wait(u16),
}

/// What an author tells the scheduler. A mask names kinds of instruction, with LLVM's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Directive {
    /// Only what the mask names may pass it.
    Barrier(u16),
    /// This many of what the mask names come next in a pipeline.
    Group { mask: u16, size: u16 },
    /// This many of what the mask names come before each product.
    Interleave { mask: u16, size: u16 },
}

impl Directive {
    /// What `iglp.opt` asks for: the first two strategies are for GEMMs, and the others for attention.
    pub(crate) fn of_strategy(strategy: u32) -> Option<Directive> {
        const GLOBAL_READS: u16 = 0x20;
        const LDS_ACCESSES: u16 = 0x80;
        const TRANSCENDENTALS: u16 = 0x400;
        match strategy {
            0 => Some(Directive::Interleave { mask: LDS_ACCESSES, size: 2 }),
            1 => Some(Directive::Interleave { mask: LDS_ACCESSES | GLOBAL_READS, size: 1 }),
            2 | 3 => Some(Directive::Interleave { mask: TRANSCENDENTALS, size: 1 }),
            _ => None,
        }
    }
}

/// The wait counters that must reach zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Counters {
    pub(crate) vm: bool,
    pub(crate) lgkm: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BufferAccess {
    pub(crate) offset: u16,
    pub(crate) cache: CachePolicy,
    pub(crate) is_indexed: bool,
    /// A store, an atomic or a volatile load.
    pub(crate) is_ordered: bool,
}

/// For each source of an [`Op::Packed`], a bit of each mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Swizzle {
    /// Which half of it the low result reads, and which the high one.
    pub(crate) low: u8,
    pub(crate) high: u8,
    pub(crate) neg: u8,
}

impl Swizzle {
    /// For the first two sources in the other order.
    pub(crate) fn commuted(self) -> Swizzle {
        let swap = |mask: u8| mask & !0b11 | mask >> 1 & 1 | mask << 1 & 2;
        Swizzle { low: swap(self.low), high: swap(self.high), neg: swap(self.neg) }
    }
}

/// The modifiers of an [`Op::Accumulate`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Fields {
    pub(crate) neg: u8,
    pub(crate) op_sel: u8,
    /// For a scaled product, the byte of each of its two scales that it reads.
    pub(crate) scale_bytes: [u8; 2],
    pub(crate) clamp: bool,
    pub(crate) cbsz: u8,
    pub(crate) abid: u8,
    pub(crate) blgp: u8,
}

/// The scalar instruction that does what an [`Op::Valu`] does, if the target has scalar floats.
/// Comparisons stay with the vector unit, which gives their mask in one step.
pub(crate) fn scalar_twin(target: Target, opcode: Opcode) -> Option<Opcode> {
    use Opcode::*;
    let twin = match opcode {
        v_add_f32 => s_add_f32,
        v_sub_f32 => s_sub_f32,
        v_mul_f32 => s_mul_f32,
        v_fma_f32 => s_fmac_f32,
        v_min_f32 => s_min_f32,
        v_max_f32 => s_max_f32,
        v_minimum_f32 => s_minimum_f32,
        v_maximum_f32 => s_maximum_f32,
        v_ceil_f32 => s_ceil_f32,
        v_floor_f32 => s_floor_f32,
        v_trunc_f32 => s_trunc_f32,
        v_rndne_f32 => s_rndne_f32,
        v_cvt_f32_f16 => s_cvt_f32_f16,
        v_cvt_f32_i32 => s_cvt_f32_i32,
        v_cvt_f32_u32 => s_cvt_f32_u32,
        v_cvt_i32_f32 => s_cvt_i32_f32,
        v_cvt_u32_f32 => s_cvt_u32_f32,
        _ => return None,
    };
    target.forms(twin).map(|_| twin)
}

/// The buffer load and the store of this many bytes.
pub(crate) fn buffer_opcodes(bytes: u64) -> Option<[Opcode; 2]> {
    use Opcode::*;
    Some(match bytes {
        1 => [buffer_load_ubyte, buffer_store_byte],
        2 => [buffer_load_ushort, buffer_store_short],
        4 => [buffer_load_dword, buffer_store_dword],
        8 => [buffer_load_dwordx2, buffer_store_dwordx2],
        12 => [buffer_load_dwordx3, buffer_store_dwordx3],
        16 => [buffer_load_dwordx4, buffer_store_dwordx4],
        _ => return None,
    })
}

/// The loads and the stores of 1, 2, 4, 8, 12 and 16 bytes.
#[rustfmt::skip]
fn memory_opcodes(space: Space) -> [[Opcode; 6]; 2] {
    use Opcode::*;
    match space {
        Space::Flat => [
            [flat_load_ubyte, flat_load_ushort, flat_load_dword, flat_load_dwordx2, flat_load_dwordx3, flat_load_dwordx4],
            [flat_store_byte, flat_store_short, flat_store_dword, flat_store_dwordx2, flat_store_dwordx3, flat_store_dwordx4],
        ],
        Space::Global => [
            [global_load_ubyte, global_load_ushort, global_load_dword, global_load_dwordx2, global_load_dwordx3, global_load_dwordx4],
            [global_store_byte, global_store_short, global_store_dword, global_store_dwordx2, global_store_dwordx3, global_store_dwordx4],
        ],
        Space::Private => [
            [scratch_load_ubyte, scratch_load_ushort, scratch_load_dword, scratch_load_dwordx2, scratch_load_dwordx3, scratch_load_dwordx4],
            [scratch_store_byte, scratch_store_short, scratch_store_dword, scratch_store_dwordx2, scratch_store_dwordx3, scratch_store_dwordx4],
        ],
        Space::Lds => [
            [ds_read_u8, ds_read_u16, ds_read_b32, ds_read_b64, ds_read_b96, ds_read_b128],
            [ds_write_b8, ds_write_b16, ds_write_b32, ds_write_b64, ds_write_b96, ds_write_b128],
        ],
    }
}

pub(crate) fn memory_opcode(space: Space, bytes: u8, is_store: bool) -> Opcode {
    let size = if bytes < 4 { bytes - 1 } else { bytes / 4 + 1 };
    memory_opcodes(space)[usize::from(is_store)][usize::from(size)]
}

//! One machine instruction, with physical registers.

use arrayvec::ArrayVec;

use crate::{Opcode, Reg};

pub const MAX_OPERANDS: usize = 6;

/// An instruction. Operands stand in assembly order, definitions first, and are the same list in
/// every encoding of the opcode:
///
/// | Kind | Operands |
/// |---|---|
/// | `v_cmp_*`, `v_cmpx_*` | mask (`vcc` in the short form), a, b |
/// | `v_add_co_u32`, `v_addc_co_u32` | dst, carry out, a, b, and the carry in |
/// | `v_cndmask_b32` | dst, if false, if true, mask |
/// | `v_fmac_*` and other accumulators | dst, a, b: dst is also read |
/// | `s_load_*` | dst, base, SGPR offset or `Off`; the constant is [`Modifiers::offset`] |
/// | `global_*`, `scratch_*` load | dst, vaddr, saddr or `Off` (scratch: vaddr may be `Off` too) |
/// | `global_*`, `scratch_*` store | vaddr, data, saddr or `Off` |
/// | `global_atomic_*` | dst or `Off`, vaddr, data, saddr or `Off`; `sc0` is set if there is a dst |
/// | `flat_*` | as `global_*`, without saddr |
/// | `buffer_*` | data, vaddr or `Off`, resource, offset; an atomic with `sc0` also writes data |
/// | `ds_*` | those that it has of dst, address, data0, data1 |
/// | `s_waitcnt`, `s_nop`, branches, `s_movk_i32`... | the 16-bit field is a `Const` |
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    pub opcode: Opcode,
    pub encoding: Encoding,
    pub operands: ArrayVec<Operand, MAX_OPERANDS>,
    pub modifiers: Modifiers,
}

/// Which of an opcode's encodings an instruction takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// The opcode's own format: `_e32` for VOP1, VOP2 and VOPC, and the only one for the rest.
    Base,
    /// `_e64`: a VOP1, VOP2 or VOPC opcode in the VOP3 format.
    E64,
    Sdwa,
    Dpp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Reg(Reg),
    /// The bits that the operation sees, zero-extended from the operand's width. The encoder
    /// chooses between an inline constant and a literal.
    Const(u64),
    /// A 32-bit literal that keeps its slot whatever its value, so that a fixup can fill it. The
    /// decoder gives this only for a literal that `Const` would have encoded inline.
    Literal(u32),
    /// An optional register that is absent.
    Off,
}

impl Operand {
    pub fn reg(self) -> Option<Reg> {
        match self {
            Operand::Reg(reg) => Some(reg),
            _ => None,
        }
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Operand {
        Operand::Reg(reg)
    }
}

/// Everything about an instruction that is not an operand. In the masks, bit `i` belongs to
/// source `i`, counted after the definitions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    /// The constant byte offset of a memory access; `offset0`, in elements, of `ds_*2*`.
    pub offset: i32,
    pub offset1: u8,
    /// Negates a source; `neg_lo` of a packed operation.
    pub neg: u8,
    pub neg_hi: u8,
    pub abs: u8,
    /// Takes a source's high half. Bit 3 writes the destination's high half.
    pub op_sel: u8,
    /// For the high lane of a packed operation, takes a source's high half. Plain packed
    /// arithmetic has all bits set, as [`Inst::new`] leaves them. In `v_fma_mix*`, marks a source
    /// as f16.
    pub op_sel_hi: u8,
    pub clamp: bool,
    pub omod: Omod,
    /// `glc` on scalar memory and on older targets.
    pub sc0: bool,
    pub sc1: bool,
    pub nt: bool,
    /// A buffer access whose vaddr holds an offset.
    pub offen: bool,
    /// A buffer access whose vaddr holds an index (before the offset, if both).
    pub idxen: bool,
    /// A buffer load that writes LDS; its data operand is `Off`.
    pub lds: bool,
    pub gds: bool,
    /// The data format (bits 3:0) and numeric format (6:4) of a typed buffer access.
    pub format: u8,
    pub cbsz: u8,
    pub abid: u8,
    /// For f64 matrix operations, the mask of negated sources.
    pub blgp: u8,
    pub sdwa: Sdwa,
    pub dpp: Dpp,
}

/// Scales a floating-point result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Omod {
    #[default]
    None,
    Mul2,
    Mul4,
    Div2,
}

/// The fields of [`Encoding::Sdwa`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sdwa {
    pub dst_sel: SdwaSelect,
    pub dst_unused: SdwaUnused,
    pub src_sel: [SdwaSelect; 2],
    /// The mask of sign-extended sources.
    pub sext: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SdwaSelect {
    Byte0,
    Byte1,
    Byte2,
    Byte3,
    Word0,
    Word1,
    #[default]
    Dword,
}

/// What becomes of the destination's bits outside `dst_sel`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SdwaUnused {
    #[default]
    Pad,
    Sext,
    Preserve,
}

/// The fields of [`Encoding::Dpp`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dpp {
    /// The lane pattern as the hardware numbers it: below 0x100 a `quad_perm`, 0x101.. `row_shl`...
    pub ctrl: u16,
    pub row_mask: u8,
    pub bank_mask: u8,
    /// A lane with no source reads zero, instead of keeping its destination.
    pub bound_ctrl: bool,
}

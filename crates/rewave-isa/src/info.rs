//! What is known of an opcode on every target that has it.

use std::fmt;

/// Defines `Opcode`. Each group is a signature and the opcodes that share it:
///
/// ```text
/// (format [definitions] [sources] [flags]) opcode, opcode ~ its commuted twin, ...;
/// ```
///
/// An operand is its field, what it accepts, its type and its width in dwords.
macro_rules! opcodes {
    ($($signature:tt $($name:ident $(~ $twin:ident)?),+;)+) => {
        /// An instruction's mnemonic, on any target.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        #[allow(non_camel_case_types)]
        pub enum Opcode { $($($name,)+)+ }

        impl Opcode {
            pub const ALL: &[Opcode] = &[$($(Opcode::$name,)+)+];
        }

        static INFO: [OpcodeInfo; Opcode::ALL.len()] =
            [$($(opcodes!(@row $signature $name $($twin)?),)+)+];
    };
    (@row ($format:ident
        [$($d_field:ident $d_accepts:ident $d_ty:ident $d_dwords:literal),*]
        [$($field:ident $accepts:ident $ty:ident $dwords:literal),*]
        [$($flag:ident)*]) $name:ident $($twin:ident)?
    ) => {
        OpcodeInfo {
            name: stringify!($name),
            format: Format::$format,
            definitions: <[u8]>::len(&[$($d_dwords),*]) as u8,
            operands: &[
                $(OperandInfo { field: Field::$d_field, accepts: Accepts::$d_accepts, ty: OperandType::$d_ty, dwords: $d_dwords },)*
                $(OperandInfo { field: Field::$field, accepts: Accepts::$accepts, ty: OperandType::$ty, dwords: $dwords },)*
            ],
            flags: Flags::empty()$(.union(Flags::$flag))*,
            commuted: [$(Some(Opcode::$twin),)? None][0],
        }
    };
}

// The opcodes and their table refer to each other, so they are one module.
include!("generated/opcode.rs");

/// Which of an opcode's encodings an instruction takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// The opcode's own format: `_e32` for VOP1, VOP2 and VOPC, and the only one for the rest.
    Base,
    /// `_e64`: a VOP1, VOP2 or VOPC opcode in the VOP3 format.
    E64,
    Sdwa,
    Dpp,
    /// DPP in the VOP3 or VOP3P format.
    E64Dpp,
    /// Issued together with this second opcode: see [`Inst::dual`](crate::Inst::dual).
    Dual(Opcode),
}

impl Encoding {
    pub const fn is_dpp(self) -> bool {
        matches!(self, Encoding::Dpp | Encoding::E64Dpp)
    }
}

#[derive(Debug)]
pub struct OpcodeInfo {
    pub name: &'static str,
    pub format: Format,
    /// How many of the operands, from the first, are written.
    pub definitions: u8,
    pub operands: &'static [OperandInfo],
    pub flags: Flags,
    /// The opcode that gives the same result with the first two sources exchanged.
    pub commuted: Option<Opcode>,
}

impl OpcodeInfo {
    #[inline]
    pub fn sources(&self) -> &'static [OperandInfo] {
        &self.operands[usize::from(self.definitions)..]
    }

    /// The index of the operand that a field holds.
    pub fn position(&self, field: Field) -> Option<usize> {
        self.operands.iter().position(|operand| operand.field == field)
    }

    /// The bit of `op_sel` that belongs to the operand with this index, as a mask.
    pub(crate) fn op_sel_of(&self, index: usize) -> u8 {
        if index == 0 { 8 } else { 1 << index.saturating_sub(self.definitions.into()) & 7 }
    }
}

impl Opcode {
    #[inline]
    pub const fn info(self) -> &'static OpcodeInfo {
        &INFO[self as usize]
    }

    pub const fn name(self) -> &'static str {
        self.info().name
    }

    #[inline]
    pub const fn format(self) -> Format {
        self.info().format
    }

    /// Whether it has any of these flags.
    #[inline]
    pub const fn is(self, flags: Flags) -> bool {
        self.info().flags.intersects(flags)
    }

    /// Whether the SDWA form has `dst_sel` and `dst_unused`.
    pub(crate) fn has_dst_sel(self) -> bool {
        use Opcode::*;
        self.format() != Format::Vopc
            && !matches!(self, v_cvt_f32_fp8 | v_cvt_f32_bf8 | v_cvt_pk_f32_fp8 | v_cvt_pk_f32_bf8)
    }

    /// For a scaled matrix product, the same without scales.
    pub const fn unscaled(self) -> Option<Opcode> {
        match self {
            Opcode::v_mfma_scale_f32_16x16x128_f8f6f4 => Some(Opcode::v_mfma_f32_16x16x128_f8f6f4),
            Opcode::v_mfma_scale_f32_32x32x64_f8f6f4 => Some(Opcode::v_mfma_f32_32x32x64_f8f6f4),
            Opcode::v_wmma_scale_f32_16x16x128_f8f6f4
            | Opcode::v_wmma_scale16_f32_16x16x128_f8f6f4 => {
                Some(Opcode::v_wmma_f32_16x16x128_f8f6f4)
            }
            Opcode::v_wmma_scale_f32_32x16x128_f4 | Opcode::v_wmma_scale16_f32_32x16x128_f4 => {
                Some(Opcode::v_wmma_f32_32x16x128_f4)
            }
            _ => None,
        }
    }

    /// Whether `cbsz` and `blgp` give the formats of a matrix product's factors.
    pub const fn has_formats(self) -> bool {
        self.is(Flags::FORMATS)
    }

    pub const fn is_wide_shift(self) -> bool {
        matches!(self, Opcode::v_lshlrev_b64 | Opcode::v_lshrrev_b64 | Opcode::v_ashrrev_i64)
    }

    pub const fn permutes_rows(self) -> bool {
        use Opcode::*;
        matches!(
            self,
            v_permlane16_b32 | v_permlanex16_b32 | v_permlane16_var_b32 | v_permlanex16_var_b32
        )
    }

    pub(crate) const fn swaps_rows(self) -> bool {
        matches!(self, Opcode::v_permlane16_swap_b32 | Opcode::v_permlane32_swap_b32)
    }

    /// The bits of `op_sel` that it can have, in the order in which assembly lists them.
    pub(crate) fn op_sel_bits(self) -> &'static [u8] {
        let sources = self.info().sources().len().min(3);
        match self {
            _ if self.format() == Format::Vop3p => &[0, 1, 2][..sources],
            // These say whether to fetch from inactive lanes, and to write when there is no source.
            _ if self.permutes_rows() => &[0, 1],
            // These pick their destination byte with two bits.
            Opcode::v_cvt_sr_fp8_f32
            | Opcode::v_cvt_sr_bf8_f32
            | Opcode::v_cvt_scalef32_pk_fp4_f16
            | Opcode::v_cvt_scalef32_pk_fp4_bf16 => &[0, 1, 2, 3],
            _ => [&[3][..], &[0, 3], &[0, 1, 3], &[0, 1, 2, 3]][sources],
        }
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The format of an opcode's [base encoding](crate::Encoding::Base).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Sop1,
    Sop2,
    Sopc,
    Sopk,
    Sopp,
    Smem,
    Vop1,
    Vop2,
    Vopc,
    Vop3,
    Vop3p,
    Ds,
    Flat,
    Global,
    Scratch,
    Mubuf,
    Mtbuf,
    Image,
    /// A copy of a tile between memory and LDS, which scalar registers describe.
    Tensor,
    Export,
    /// Interpolation from LDS, before GFX11.
    Vintrp,
    /// Interpolation from registers.
    Vinterp,
    /// A load of a pixel's parameters from LDS.
    Ldsdir,
}

impl Format {
    pub(crate) const COUNT: usize = Format::Ldsdir as usize + 1;

    /// Scalar arithmetic and program control.
    #[inline]
    pub const fn is_salu(self) -> bool {
        matches!(self, Format::Sop1 | Format::Sop2 | Format::Sopc | Format::Sopk | Format::Sopp)
    }

    #[inline]
    pub const fn is_valu(self) -> bool {
        matches!(self, Format::Vop1 | Format::Vop2 | Format::Vopc | Format::Vop3 | Format::Vop3p)
            || matches!(self, Format::Vintrp | Format::Vinterp)
    }

    /// Flat, global, scratch, buffer and image accesses.
    #[inline]
    pub const fn is_vmem(self) -> bool {
        matches!(self, Format::Flat | Format::Global | Format::Scratch | Format::Image)
            || self.is_buffer()
    }

    pub const fn is_buffer(self) -> bool {
        matches!(self, Format::Mubuf | Format::Mtbuf)
    }
}

bitflags::bitflags! {
    /// An opcode's implicit operands and its class.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Flags: u32 {
        const READS_SCC = 1 << 0;
        const WRITES_SCC = 1 << 1;
        /// Reads `vcc` though it is no operand.
        const READS_VCC = 1 << 2;
        /// A scalar opcode that reads `exec`. Vector opcodes all do, and are not marked.
        const READS_EXEC = 1 << 3;
        const WRITES_EXEC = 1 << 4;
        const READS_M0 = 1 << 5;
        const WRITES_M0 = 1 << 6;
        /// Reads its destination, or keeps part of it.
        const TIED = 1 << 7;
        const LOAD = 1 << 8;
        const STORE = 1 << 9;
        const ATOMIC = 1 << 10;
        const LOADS_TO_LDS = 1 << 11;
        /// Has `offset0` and `offset1`.
        const TWO_OFFSETS = 1 << 12;
        const TRANS = 1 << 13;
        const DOT = 1 << 14;
        const MFMA = 1 << 15;
        /// Takes each source as f32 or f16, by `op_sel_hi`.
        const MIX = 1 << 16;
        /// Its last operand is a signed distance, in dwords, from the next instruction.
        const BRANCH = 1 << 17;
        const CALL = 1 << 18;
        const NO_FALLTHROUGH = 1 << 19;
        /// A VOP1, VOP2 or VOPC opcode that also exists in the VOP3 format.
        const HAS_E64 = 1 << 20;
        /// Synchronises waves across the device; always has `gds`.
        const GWS = 1 << 21;
        const WMMA = 1 << 22;
        /// See [`Inst::is_opaque`](crate::Inst::is_opaque).
        const OPAQUE = 1 << 23;
        /// It is counted on gfx1250's `asynccnt` or `tensorcnt`, or on nothing as a prefetch is.
        const COUNTED_APART = 1 << 24;
        /// A matrix product whose factors may have 8, 6 or 4 bits.
        const FORMATS = 1 << 25;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct OperandInfo {
    pub field: Field,
    /// In the opcode's most general encoding, leaving aside whether that has room for a literal.
    pub accepts: Accepts,
    /// The type of a constant here, and of each element if the register holds several.
    pub ty: OperandType,
    /// The register's width. A global address is one dword beside a saddr, a buffer address is
    /// two with both `idxen` and `offen`, and a mask is one in wave32.
    pub dwords: u8,
}

/// The part of an instruction that holds an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Sdst,
    Vdst,
    /// A comparison's result or a carry out.
    MaskDst,
    Src0,
    Src1,
    Src2,
    /// The scale of a matrix product's first factor.
    Scale0,
    Scale1,
    /// A selector or a carry in.
    MaskSrc,
    Imm4,
    Imm7,
    Imm8,
    Imm16,
    /// A literal that is always there.
    Imm32,
    Label,
    /// The signed offset of a scalar prefetch.
    Imm24,
    /// Four times the number of a pixel's attribute, and its channel.
    Attribute,
    /// Which of an attribute's three values `v_interp_mov_f32` takes.
    Parameter,
    /// Where an export goes.
    ExportTarget,
    Sampler,
    Sdata,
    /// The base address or the buffer resource.
    Sbase,
    Soffset,
    Saddr,
    Addr,
    Data0,
    Data1,
    Data2,
    Data3,
}

bitflags::bitflags! {
    /// The kinds of [`Operand`](crate::Operand) that may stand in a place.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Accepts: u8 {
        const SCALAR = 1 << 0;
        const VGPR = 1 << 1;
        const AGPR = 1 << 2;
        const INLINE = 1 << 3;
        const LITERAL = 1 << 4;
        /// A constant that its field holds as it is.
        const IMMEDIATE = 1 << 5;
        const OFF = 1 << 6;

        const VECTOR = Self::VGPR.bits() | Self::AGPR.bits();
        const VECTOR_INLINE = Self::VECTOR.bits() | Self::INLINE.bits();
        const SCALAR_INLINE = Self::SCALAR.bits() | Self::INLINE.bits();
        const SCALAR_SOURCE = Self::SCALAR_INLINE.bits() | Self::LITERAL.bits();
        const SOURCE = Self::SCALAR_SOURCE.bits() | Self::VGPR.bits();
        const REGISTER = Self::SCALAR.bits() | Self::VGPR.bits();
        const INLINE_SOURCE = Self::SCALAR_INLINE.bits() | Self::VGPR.bits();
        const OPTIONAL_SCALAR = Self::SCALAR.bits() | Self::OFF.bits();
        const OPTIONAL_VGPR = Self::VGPR.bits() | Self::OFF.bits();
        const OPTIONAL_VECTOR = Self::VECTOR.bits() | Self::OFF.bits();
    }
}

/// Decides what inline constants mean and how a literal is widened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OperandType {
    B16,
    F16,
    /// An inline float fills the low half and leaves the high half zero.
    PackedF16,
    Bf16,
    /// As `PackedF16`.
    PackedBf16,
    /// Any other 32 bits, packed integers too.
    B32,
    F32,
    /// A literal is zero-extended.
    B64,
    /// A literal is sign-extended.
    I64,
    /// A literal is the high half.
    F64,
    /// One bit per lane.
    Mask,
}

impl OperandType {
    pub const fn bits(self) -> u32 {
        match self {
            OperandType::B16 | OperandType::F16 | OperandType::Bf16 => 16,
            OperandType::PackedBf16
            | OperandType::PackedF16
            | OperandType::B32
            | OperandType::F32 => 32,
            OperandType::B64 | OperandType::I64 | OperandType::F64 | OperandType::Mask => 64,
        }
    }

    pub const fn is_float(self) -> bool {
        matches!(
            self,
            OperandType::F16 | OperandType::PackedF16 | OperandType::F32 | OperandType::F64
        )
    }
}

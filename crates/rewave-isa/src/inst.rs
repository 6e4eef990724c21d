//! One machine instruction, with physical registers.

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;

use crate::target::{Family, Features};
use crate::{Accepts, Encoding, Field, Flags, Format, Forms, Opcode, OperandInfo, Reg, Target};

pub const MAX_OPERANDS: usize = 6;
/// Where the operands of a dual instruction's second half start.
const SECOND_HALF: usize = 3;
/// Stands for the `vcc_lo` that a dual `v_cndmask_b32` reads without an operand.
const SELECTOR: usize = MAX_OPERANDS;

/// An instruction. Operands stand in assembly order, definitions first, and are the same list in
/// every encoding of the opcode:
///
/// | Kind | Operands |
/// |---|---|
/// | `v_cmp_*`, `v_cmpx_*` | mask (`vcc` in the short form; always `exec` for `v_cmpx_*` after GFX9), a, b |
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

impl Inst {
    /// An instruction in its opcode's most general encoding, with the modifiers that make it
    /// mean what its mnemonic says. That encoding may have no room for a literal:
    /// [`shrink`](crate::shrink) finds one that has.
    ///
    /// # Panics
    ///
    /// With more than [`MAX_OPERANDS`] operands.
    #[inline]
    pub fn new(opcode: Opcode, operands: impl IntoIterator<Item = impl Into<Operand>>) -> Inst {
        let operands: ArrayVec<Operand, MAX_OPERANDS> =
            operands.into_iter().map(Into::into).collect();
        let mut modifiers = Modifiers::default();
        match opcode.format() {
            Format::Vop3p if !opcode.is(Flags::MFMA | Flags::MIX) => modifiers.op_sel_hi = 7,
            Format::Flat | Format::Global if opcode.is(Flags::ATOMIC) => {
                modifiers.sc0 = matches!(operands.first(), Some(Operand::Reg(_)));
            }
            _ => {}
        }
        let encoding = if opcode.is(Flags::HAS_E64) { Encoding::E64 } else { Encoding::Base };
        Inst { opcode, encoding, operands, modifiers }
    }

    /// An instruction with no operands.
    #[inline]
    pub fn bare(opcode: Opcode) -> Inst {
        Inst::new(opcode, [Operand::Off; 0])
    }

    #[inline]
    pub fn definitions(&self) -> &[Operand] {
        &self.operands[..self.operands.len().min(self.opcode.info().definitions.into())]
    }

    #[inline]
    pub fn sources(&self) -> &[Operand] {
        &self.operands[self.definitions().len()..]
    }

    /// Whether `reader` names a register that this writes.
    #[inline]
    pub fn feeds(&self, reader: &Inst) -> bool {
        self.written().any(|written| reader.read().any(|read| read.overlaps(written)))
    }

    /// The operands that it writes: its definitions, or the data of an atomic that returns in place.
    #[inline]
    pub fn written(&self) -> impl Iterator<Item = Reg> {
        let mut mask = (1 << self.definitions().len()) - 1;
        if mask == 0 && self.modifiers.sc0 && self.opcode.is(Flags::ATOMIC) {
            mask = 1;
        }
        if self.second_of_dual().is_some() {
            mask |= 1 << SECOND_HALF;
        }
        self.registers(mask).filter(|reg| !reg.is_null())
    }

    /// The operands that it reads: its sources, and a destination whose old value matters.
    #[inline]
    pub fn read(&self) -> impl Iterator<Item = Reg> {
        let mut mask = (1 << self.operands.len()) - (1 << self.definitions().len());
        if self.reads_destination() {
            for (index, operand) in self.definitions().iter().enumerate() {
                // A carry out is written whole, even beside a destination that is not.
                mask |= u8::from(index == 0 || operand.reg().is_some_and(Reg::is_vector)) << index;
            }
        }
        if let Some(second) = self.second_of_dual() {
            mask &= !(u8::from(!second.is(Flags::TIED)) << SECOND_HALF);
            mask |= u8::from([self.opcode, second].contains(&Opcode::v_cndmask_b32)) << SELECTOR;
        }
        self.registers(mask)
    }

    /// The registers among the operands whose bits are set.
    #[inline]
    fn registers(&self, mut mask: u8) -> impl Iterator<Item = Reg> {
        std::iter::from_fn(move || {
            while mask != 0 {
                let index = mask.trailing_zeros() as usize;
                mask &= mask - 1;
                match self.operands.get(index) {
                    Some(&Operand::Reg(reg)) => return Some(reg),
                    None if index == SELECTOR => return Some(Reg::VCC_LO),
                    _ => {}
                }
            }
            None
        })
    }

    #[inline]
    pub fn reads_destination(&self) -> bool {
        self.opcode.is(Flags::TIED) || self.modifiers.sdwa.dst_unused == SdwaUnused::Preserve
    }

    /// For a branch, the bytes from the next instruction to its target.
    pub fn branch_distance(&self) -> Option<i32> {
        match self.operands.last() {
            Some(&Operand::Const(dwords)) if self.opcode.is(Flags::BRANCH) => {
                Some(i32::from(dwords as i16) * 4)
            }
            _ => None,
        }
    }

    /// An operand's width, where the target or a factor's format decides it. A format that means
    /// nothing gives 0.
    #[inline]
    pub fn operand_dwords(&self, target: Target, operand: &OperandInfo) -> u8 {
        // fp8, bf8, fp6, bf6 and fp4, for 32 elements.
        let by_format = |format: u8| [8, 8, 6, 6, 4].get(usize::from(format)).map_or(0, |&it| it);
        match operand.field {
            Field::Src0 if self.opcode.has_formats() => by_format(self.modifiers.cbsz),
            Field::Src1 if self.opcode.has_formats() => by_format(self.modifiers.blgp),
            _ => target.operand_dwords(self.opcode, operand),
        }
    }

    /// The bits of `op_sel_hi` that select nothing, and are set by convention.
    pub(crate) fn idle_op_sel_hi(&self, target: Target) -> u8 {
        if self.opcode.format() != Format::Vop3p || self.opcode.is(Flags::MFMA) {
            return 0;
        }
        let selects = target.forms(self.opcode).is_some_and(|forms| forms.contains(Forms::OP_SEL));
        if selects { 7 << self.opcode.info().sources().len() & 7 } else { 7 }
    }
}

impl Accepts {
    /// Whether an operand is of an accepted kind, whatever its value.
    pub fn admits(self, operand: Operand) -> bool {
        self.intersects(match operand {
            Operand::Reg(reg) if reg.is_scalar() => Accepts::SCALAR,
            Operand::Reg(reg) if reg.is_agpr() => Accepts::AGPR,
            Operand::Reg(_) => Accepts::VGPR,
            Operand::Const(_) => Accepts::INLINE | Accepts::IMMEDIATE,
            Operand::Literal(_) => Accepts::LITERAL | Accepts::IMMEDIATE,
            Operand::Off => Accepts::OFF,
        })
    }
}

impl Inst {
    /// Two short instructions as one, which reads the sources of both before it writes. Each has
    /// three operands in it: its destination and two sources, without `vcc_lo` and [its constant](Modifiers::dual_constant).
    /// `None` unless both have the shape for that.
    pub fn dual(halves: &[Inst; 2]) -> Option<Inst> {
        let mut dual =
            Inst { encoding: Encoding::Dual(halves[1].opcode), ..Inst::bare(halves[0].opcode) };
        for (half, end) in halves.iter().zip([3, 6]) {
            for (&operand, about) in half.operands.iter().zip(half.opcode.info().operands) {
                match (about.field, operand) {
                    (Field::Imm32, Operand::Const(bits)) => {
                        dual.modifiers.dual_constant = bits as u32
                    }
                    (Field::MaskSrc, _) => {}
                    _ => dual.operands.try_push(operand).ok()?,
                }
            }
            while dual.operands.len() < end {
                dual.operands.push(Operand::Off);
            }
        }
        (dual.halves().as_ref() == Some(halves)).then_some(dual)
    }

    /// The two instructions that a dual one stands for.
    pub fn halves(&self) -> Option<[Inst; 2]> {
        let half = |opcode: Opcode, held: &[Operand]| {
            let mut held = held.iter().copied();
            let operands = opcode.info().operands.iter().map(|about| match about.field {
                Field::Imm32 => Operand::Const(self.modifiers.dual_constant.into()),
                Field::MaskSrc => Reg::VCC_LO.into(),
                _ => held.next().unwrap_or(Operand::Off),
            });
            Inst { encoding: Encoding::Base, ..Inst::new(opcode, operands) }
        };
        let second = self.second_of_dual()?;
        let operands = self.operands.split_at(SECOND_HALF);
        Some([half(self.opcode, operands.0), half(second, operands.1)])
    }

    #[inline]
    fn second_of_dual(&self) -> Option<Opcode> {
        match self.encoding {
            Encoding::Dual(second) if self.operands.len() == 6 => Some(second),
            _ => None,
        }
    }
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
    #[inline]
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
    /// Scalar memory with a register offset, in the form that has no field for a constant one.
    pub no_offset: bool,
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
    /// `glc` on scalar memory and on older targets. In GFX12, `sc0`, `nt` and `sc1` are the bits of
    /// [`th`](Modifiers::temporal_hint).
    pub sc0: bool,
    /// `scc` on gfx90a, and `dlc` in GFX11.
    pub sc1: bool,
    /// `slc` on older targets.
    pub nt: bool,
    /// In GFX12, how far an access is coherent: 0 to 3 for compute unit, shader engine, device and system.
    pub scope: u8,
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
    /// The truth table of `v_bitop3_*`.
    pub bitop3: u8,
    /// The constant of `v_fmaak_f32` or `v_fmamk_f32` in a [dual](Inst::dual) instruction.
    pub dual_constant: u32,
    pub sdwa: Sdwa,
    pub dpp: Dpp,
}

impl Modifiers {
    /// Whether they are the default. It has no branch for each field, as `==` has.
    #[inline]
    #[rustfmt::skip]
    pub fn is_none(&self) -> bool {
        let &Modifiers {
            offset, offset1, no_offset, neg, neg_hi, abs, op_sel, op_sel_hi, clamp, omod, sc0, sc1, nt,
            scope, offen, idxen, lds, gds, format, cbsz, abid, blgp, bitop3, dual_constant, sdwa,
            dpp: Dpp { ctrl, row_mask, bank_mask, bound_ctrl, fetch_inactive },
        } = self;
        let flags = no_offset | clamp | sc0 | sc1 | nt | offen | idxen | lds | gds | bound_ctrl | fetch_inactive;
        let bytes = offset1 | neg | neg_hi | abs | op_sel | op_sel_hi | omod as u8 | scope | format
            | cbsz | abid | blgp | bitop3 | row_mask | bank_mask | u8::from(flags);
        offset as u32 | dual_constant | u32::from(ctrl) | u32::from(bytes) == 0 && sdwa == Sdwa::default()
    }

    /// GFX12's `th`. Its lowest bit makes an atomic return.
    pub fn temporal_hint(&self) -> u8 {
        u8::from(self.sc0) | u8::from(self.nt) << 1 | u8::from(self.sc1) << 2
    }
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
    /// Inactive lanes are sources too.
    pub fetch_inactive: bool,
}

impl Omod {
    /// In the hardware's order.
    pub const ALL: [Omod; 4] = [Omod::None, Omod::Mul2, Omod::Mul4, Omod::Div2];
}

impl SdwaSelect {
    /// In the hardware's order.
    pub const ALL: [SdwaSelect; 7] =
        [Self::Byte0, Self::Byte1, Self::Byte2, Self::Byte3, Self::Word0, Self::Word1, Self::Dword];
}

impl SdwaUnused {
    /// In the hardware's order.
    pub const ALL: [SdwaUnused; 3] = [Self::Pad, Self::Sext, Self::Preserve];
}

type Pattern = (&'static str, RangeInclusive<u16>, Option<u16>);

impl Dpp {
    /// The only patterns that 64-bit sources take.
    pub const ROW_NEWBCAST: RangeInclusive<u16> = 0x150..=0x15f;

    /// The patterns other than `quad_perm`: name, controls, and the argument of the first control.
    pub(crate) fn patterns(target: Target) -> impl Iterator<Item = &'static Pattern> {
        const COMMON: &[Pattern] = &[
            ("row_shl", 0x101..=0x10f, Some(1)),
            ("row_shr", 0x111..=0x11f, Some(1)),
            ("row_ror", 0x121..=0x12f, Some(1)),
            ("row_mirror", 0x140..=0x140, None),
            ("row_half_mirror", 0x141..=0x141, None),
        ];
        const GFX9: &[Pattern] = &[
            ("wave_shl", 0x130..=0x130, Some(1)),
            ("wave_rol", 0x134..=0x134, Some(1)),
            ("wave_shr", 0x138..=0x138, Some(1)),
            ("wave_ror", 0x13c..=0x13c, Some(1)),
            ("row_bcast", 0x142..=0x142, Some(15)),
            ("row_bcast", 0x143..=0x143, Some(31)),
        ];
        const CDNA2: &[Pattern] = &[("row_newbcast", Dpp::ROW_NEWBCAST, Some(0))];
        const RDNA: &[Pattern] =
            &[("row_share", Dpp::ROW_NEWBCAST, Some(0)), ("row_xmask", 0x160..=0x16f, Some(0))];
        let own: &[_] = match target.family() {
            Family::Gfx9 if target.has(Features::WIDE_DPP) => &[COMMON, GFX9, CDNA2],
            Family::Gfx9 => &[COMMON, GFX9],
            Family::Gfx10 | Family::Gfx11 | Family::Gfx12 => &[COMMON, RDNA],
        };
        own.iter().copied().flatten()
    }

    pub fn is_valid(self, target: Target) -> bool {
        self.ctrl < 0x100
            || Dpp::patterns(target).any(|(_, controls, _)| controls.contains(&self.ctrl))
    }
}

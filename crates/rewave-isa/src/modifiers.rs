//! Everything about an instruction that is not an operand.

use std::ops::RangeInclusive;

use crate::target::{Family, Features};
use crate::{Extras, Target};

/// In the masks, bit `i` belongs to source `i`, counted after the definitions.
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
    /// arithmetic has all bits set, as [`Inst::new`](crate::Inst::new) leaves them. In `v_fma_mix*`, marks a source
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
    /// The constant of `v_fmaak_f32` or `v_fmamk_f32` in a [dual](crate::Inst::dual) instruction.
    pub dual_constant: u32,
    pub sdwa: Sdwa,
    pub dpp: Dpp,
    pub extras: Extras,
}

impl Modifiers {
    /// Whether they are the default. It has no branch for each field, as `==` has.
    #[inline]
    #[rustfmt::skip]
    pub fn is_none(&self) -> bool {
        let &Modifiers {
            offset, offset1, no_offset, neg, neg_hi, abs, op_sel, op_sel_hi, clamp, omod, sc0, sc1, nt,
            scope, offen, idxen, lds, gds, format, cbsz, abid, blgp, bitop3, dual_constant, sdwa,
            dpp: Dpp { ctrl, row_mask, bank_mask, bound_ctrl, fetch_inactive, lanes }, extras,
        } = self;
        let flags = no_offset | clamp | sc0 | sc1 | nt | offen | idxen | lds | gds | bound_ctrl | fetch_inactive
            | lanes.is_some() | !extras.is_empty();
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

/// The fields of [`Encoding::Sdwa`](crate::Encoding::Sdwa).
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

/// The fields of [`Encoding::Dpp`](crate::Encoding::Dpp).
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
    /// DPP8, which has no pattern and no masks: three bits for each of eight lanes name its source
    /// among them.
    pub lanes: Option<[u8; 3]>,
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

    /// With DPP8, the source of each lane in a group of eight.
    pub fn lane_sources(self) -> Option<[u8; 8]> {
        let [low, middle, high] = self.lanes?;
        let bits = u32::from_le_bytes([low, middle, high, 0]);
        Some(std::array::from_fn(|lane| (bits >> (3 * lane)) as u8 & 7))
    }

    pub fn is_valid(self, target: Target) -> bool {
        self.ctrl < 0x100
            || Dpp::patterns(target).any(|(_, controls, _)| controls.contains(&self.ctrl))
    }
}

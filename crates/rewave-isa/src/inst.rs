//! One machine instruction, with physical registers.

use arrayvec::ArrayVec;

use crate::dual::SECOND_HALF;
use crate::{
    Encoding, Extra, Field, Flags, Format, Forms, Modifiers, Opcode, Operand, OperandInfo, Reg,
    SdwaUnused, Target,
};

pub const MAX_OPERANDS: usize = 6;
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
/// | `image_*` | data, address, resource, and the sampler if it has one |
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
            let selects = [self.opcode, second].contains(&Opcode::v_cndmask_b32);
            mask |= u8::from(selects && !self.is_long_dual()) << SELECTOR;
        }
        self.registers(mask)
    }

    /// The registers among the operands whose bits are set.
    #[inline]
    fn registers(&self, mut mask: u8) -> impl Iterator<Item = Reg> {
        let mut position = 0;
        std::iter::from_fn(move || {
            while mask != 0 {
                let index = mask.trailing_zeros() as usize;
                let operand = self.operands.get(index);
                if let Some(several @ (Operand::Pair(..) | Operand::Scattered(_))) = operand {
                    let reg = several.register_at(position);
                    position = if reg.is_some() { position + 1 } else { 0 };
                    if reg.is_some() {
                        return reg;
                    }
                }
                mask &= mask - 1;
                match operand {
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

    /// For `s_add_pc_i64` with a constant, the same.
    pub fn long_branch_distance(&self) -> Option<i32> {
        if self.opcode != Opcode::s_add_pc_i64 {
            return None;
        }
        let bits = self.operands.first()?.constant()?;
        i32::try_from(bits as i64).ok()
    }

    /// An operand's width, where the target or a factor's format decides it. A format that means
    /// nothing gives 0.
    #[inline]
    pub fn operand_dwords(&self, target: Target, operand: &OperandInfo) -> u8 {
        // The bits of fp8, bf8, fp6, bf6 and fp4. The signature's width is that of the first.
        const BITS: [u8; 5] = [8, 8, 6, 6, 4];
        let by_format =
            |format: u8| BITS.get(usize::from(format)).map_or(0, |bits| operand.dwords / 8 * bits);
        match operand.field {
            Field::Src0 if self.opcode.has_formats() => by_format(self.modifiers.cbsz),
            Field::Src1 if self.opcode.has_formats() => by_format(self.modifiers.blgp),
            _ => target.operand_dwords(self.opcode, operand),
        }
    }

    /// Whether rewave only reads it: neither the back end nor the simulator knows all that it
    /// touches, or what must wait for it.
    pub fn is_opaque(&self) -> bool {
        let m = &self.modifiers;
        self.opcode.is(Flags::OPAQUE)
            || self
                .operands
                .iter()
                .any(|it| it.reg().is_some_and(|reg| reg.first == Reg::LDS_DIRECT.first))
            || m.extras.has(Extra::Tfe)
            || m.gds && !self.opcode.is(Flags::GWS)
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

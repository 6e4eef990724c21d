//! What each processor's table says of an opcode.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use crate::numbering::{Forms, Numbering};
use crate::target::Features;
use crate::{Field, Flags, Format, Opcode, OperandInfo, Target, generated};

impl Target {
    #[inline]
    pub(crate) fn numbering(self) -> &'static Numbering {
        self.limits().numbering
    }

    /// What this target's assembly calls an opcode.
    pub fn spelling(self, opcode: Opcode) -> &'static str {
        self.numbering().spelling(opcode)
    }

    /// An operand's width on this target, where the wave size decides it.
    #[inline(always)]
    pub fn operand_dwords(self, opcode: Opcode, operand: &OperandInfo) -> u8 {
        match operand.field {
            Field::MaskDst | Field::MaskSrc => self.mask_dwords(),
            _ if opcode.is(Flags::WMMA) => self.matrix_dwords(opcode, operand),
            Field::Vdst
                if self.wide_waves
                    && matches!(
                        opcode,
                        Opcode::global_load_tr_b64 | Opcode::global_load_tr_b128
                    ) =>
            {
                operand.dwords / 2
            }
            _ => operand.dwords,
        }
    }

    /// A matrix is spread over all the lanes, except that GFX11 repeats the factors in every 16.
    #[cold]
    fn matrix_dwords(self, opcode: Opcode, operand: &OperandInfo) -> u8 {
        let is_factor = matches!(operand.field, Field::Src0 | Field::Src1);
        let narrow = if is_factor { Forms::NARROW_FACTORS } else { Forms::NARROW_RESULT };
        let is_narrow = self.forms(opcode).is_some_and(|forms| forms.contains(narrow));
        let is_spread = self.wide_waves && !(is_factor && self.repeats_wmma_factors());
        (operand.dwords >> is_narrow as u8 >> is_spread as u8).max(1)
    }

    /// Where assembly gives bits of `op_sel` as one number: its name, and those bits from the lowest.
    pub(crate) fn selector(self, opcode: Opcode) -> Option<(&'static str, &'static [u8])> {
        use Opcode::*;
        match opcode {
            _ if !self.has_operand_selectors() => None,
            v_cvt_f32_fp8 | v_cvt_f32_bf8 | v_cvt_f16_fp8 | v_cvt_f16_bf8 => {
                Some(("byte_sel", &[1, 0]))
            }
            _ if opcode.name().starts_with("v_cvt_scale_") => Some(("scale_sel", &[0, 1, 2, 3])),
            v_cvt_sr_fp8_f32 | v_cvt_sr_bf8_f32 | v_cvt_sr_fp8_f16 | v_cvt_sr_bf8_f16 => {
                Some(("byte_sel", &[2, 3]))
            }
            _ if opcode.is(Flags::WMMA) && opcode.is(Flags::TIED) => {
                // The index register holds as many sets of indices as fit.
                let sets = if opcode.name().ends_with("iu4") {
                    usize::from(self.wide_waves || opcode == v_swmmac_i32_16x16x32_iu4)
                } else {
                    1 + usize::from(self.wide_waves)
                };
                Some(("index_key", &[0, 1][..sets]))
            }
            _ => None,
        }
    }

    /// Whether an atomic operation can return the old value.
    pub fn returns_from(self, opcode: Opcode) -> bool {
        use Opcode::*;
        let adds_floats = matches!(opcode, global_atomic_add_f32 | global_atomic_pk_add_f16)
            || matches!(opcode, buffer_atomic_add_f32 | buffer_atomic_pk_add_f16);
        !adds_floats || !self.has(Features::ONE_WAY_FLOAT_ATOMICS)
    }

    /// Whether the opcode's first operand can only be `exec`, and is left out in assembly.
    pub(crate) fn implies_exec(self, opcode: Opcode) -> bool {
        opcode.format() == Format::Vopc
            && opcode.is(Flags::WRITES_EXEC)
            && self.cmpx_writes_only_exec()
    }

    pub(crate) fn half_mask(self, opcode: Opcode) -> u8 {
        self.forms(opcode).map_or(0, Forms::half_mask)
    }

    /// `None` if this target lacks the opcode.
    #[inline]
    pub fn forms(self, opcode: Opcode) -> Option<Forms> {
        self.numbering().number(opcode).map(|(_, forms)| forms)
    }
}

impl Opcode {
    /// Looks up a mnemonic that has no encoding suffix, as any target spells it.
    pub fn from_name(name: &str) -> Option<Opcode> {
        Opcode::all_named(name).first().copied()
    }

    /// The opcode that has this name, and those that some target spells so.
    pub(crate) fn all_named(name: &str) -> &'static [Opcode] {
        static BY_NAME: LazyLock<FxHashMap<&str, ArrayVec<Opcode, 4>>> = LazyLock::new(|| {
            let names = Opcode::ALL.iter().map(|&opcode| (opcode.name(), opcode));
            let others = generated::ALL.iter().flat_map(|table| table.other_spellings());
            let mut by_name = FxHashMap::<_, ArrayVec<_, _>>::default();
            for (name, opcode) in names.chain(others) {
                let opcodes = by_name.entry(name).or_default();
                if !opcodes.contains(&opcode) {
                    opcodes.push(opcode);
                }
            }
            by_name
        });
        BY_NAME.get(name).map_or(&[], |opcodes| opcodes)
    }
}

//! The shape of the generated tables: one of signatures, and one of numbers for each processor.

use crate::target::Processor;
use crate::{Encoding, Field, Flags, Format, Opcode, OperandInfo, Target, generated};

/// Defines `Opcode`. Each group is a signature and the opcodes that share it:
///
/// ```text
/// (format [definitions] [sources] [flags]) opcode, opcode ~ its commuted twin, ...;
/// ```
///
/// An operand is its field, what it accepts, its type and its width in dwords.
macro_rules! opcodes {
    ($($signature:tt $($name:ident $(~ $twin:ident)?),+;)+) => {
        use crate::{Accepts, Field, Flags, Format, OpcodeInfo, OperandInfo, OperandType};

        /// An instruction's mnemonic, on any target.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        #[allow(non_camel_case_types)]
        pub enum Opcode { $($($name,)+)+ }

        impl Opcode {
            pub const ALL: &[Opcode] = &[$($(Opcode::$name,)+)+];
        }

        pub(crate) static INFO: [OpcodeInfo; Opcode::ALL.len()] =
            [$($(crate::table::opcodes!(@row $signature $name $($twin)?),)+)+];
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

/// Defines a processor's `NUMBERING` from groups of `[forms] opcode = number as spelling, ...;`.
/// The spelling stands only where it is not the opcode's name.
macro_rules! numbering {
    ($([$($form:ident)*] $($name:ident = $number:literal $(as $spelling:ident)?),+;)+) => {
        use crate::table::Numbering;
        use crate::{Forms, Opcode};

        pub(crate) static NUMBERING: Numbering = Numbering::new(&[
            $((Forms::empty()$(.union(Forms::$form))*, &[$((Opcode::$name, $number, [$(stringify!($spelling),)? ""][0])),+]),)+
        ]);
    };
}

pub(crate) use {numbering, opcodes};

bitflags::bitflags! {
    /// The further encodings that a vector opcode has on a processor, and the modifiers that its
    /// most general one takes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Forms: u32 {
        const NEG0 = 1 << 0;
        const NEG1 = 1 << 1;
        const NEG2 = 1 << 2;
        /// Each source that takes `neg` takes `abs` too.
        const ABS = 1 << 3;
        const CLAMP = 1 << 4;
        const OMOD = 1 << 5;
        const OP_SEL = 1 << 6;
        const E64 = 1 << 7;
        const SDWA = 1 << 8;
        const DPP = 1 << 9;
        const E64_DPP = 1 << 10;
        /// The opcode has lost its short encoding, and its number is a VOP3 number.
        const E64_ONLY = 1 << 11;
        /// The operand is half a register, chosen by its bit of `op_sel` in every encoding.
        const HALF0 = 1 << 12;
        const HALF1 = 1 << 13;
        const HALF2 = 1 << 14;
        const HALF_DST = 1 << 15;
        /// A WMMA whose factors take half the registers that its signature says.
        const NARROW_FACTORS = 1 << 16;
        /// The same of its accumulator and result.
        const NARROW_RESULT = 1 << 17;
    }
}

impl Forms {
    /// Whether the opcode has an encoding. Which opcodes may be issued in pairs is not told here.
    pub const fn has(self, encoding: Encoding) -> bool {
        match encoding {
            Encoding::Base => !self.contains(Forms::E64_ONLY),
            Encoding::E64 => self.contains(Forms::E64),
            Encoding::Sdwa => self.contains(Forms::SDWA),
            Encoding::Dpp => self.contains(Forms::DPP),
            Encoding::E64Dpp => self.contains(Forms::E64_DPP),
            Encoding::Dual(_) => false,
        }
    }

    /// The bits of `op_sel` that choose register halves.
    pub const fn half_mask(self) -> u8 {
        (self.bits() >> 12) as u8 & 15
    }

    /// The mask of sources that take `neg`.
    pub const fn neg_mask(self) -> u8 {
        self.bits() as u8 & 7
    }

    /// The mask of sources that take `abs`.
    pub const fn abs_mask(self) -> u8 {
        if self.contains(Forms::ABS) { self.neg_mask() } else { 0 }
    }
}

/// No format has a wider opcode field than ten bits.
const NUMBERS: usize = 1024;

type Group = (Forms, &'static [(Opcode, u16, &'static str)]);

/// One processor's opcodes, indexed both ways.
pub(crate) struct Numbering {
    by_opcode: [Option<(u16, Forms)>; Opcode::ALL.len()],
    by_number: [[Option<Opcode>; NUMBERS]; Format::COUNT],
    groups: &'static [Group],
    /// Each opcode's group and row.
    rows: [[u16; 2]; Opcode::ALL.len()],
}

impl Numbering {
    pub(crate) const fn new(groups: &'static [Group]) -> Numbering {
        let mut table = Numbering {
            by_opcode: [None; _],
            by_number: [[None; _]; _],
            groups,
            rows: [[u16::MAX; 2]; _],
        };
        let mut group = 0;
        while group < groups.len() {
            let (forms, rows) = groups[group];
            let mut row = 0;
            while row < rows.len() {
                let (opcode, number, _) = rows[row];
                let format =
                    if forms.contains(Forms::E64_ONLY) { Format::Vop3 } else { opcode.format() };
                table.rows[opcode as usize] = [group as u16, row as u16];
                table.by_opcode[opcode as usize] = Some((number, forms));
                table.by_number[format as usize][number as usize] = Some(opcode);
                row += 1;
            }
            group += 1;
        }
        table
    }

    pub(crate) fn other_spellings(&self) -> impl Iterator<Item = (&'static str, Opcode)> {
        let rows = self.groups.iter().flat_map(|(_, rows)| *rows);
        rows.filter(|row| !row.2.is_empty()).map(|&(opcode, _, spelling)| (spelling, opcode))
    }

    pub(crate) fn number(&self, opcode: Opcode) -> Option<(u16, Forms)> {
        self.by_opcode[opcode as usize]
    }

    pub(crate) fn opcode(&self, format: Format, number: u32) -> Option<Opcode> {
        self.by_number[format as usize][number as usize]
    }
}

impl Target {
    #[inline]
    pub(crate) fn numbering(self) -> &'static Numbering {
        match self.processor {
            Processor::Gfx942 => &generated::gfx942::NUMBERING,
            Processor::Gfx90a => &generated::gfx90a::NUMBERING,
            Processor::Gfx950 => &generated::gfx950::NUMBERING,
            Processor::Gfx1100 | Processor::Gfx1101 | Processor::Gfx1102 | Processor::Gfx1103 => {
                &generated::gfx1100::NUMBERING
            }
            Processor::Gfx1200 | Processor::Gfx1201 => &generated::gfx1201::NUMBERING,
        }
    }

    /// What this target's assembly calls an opcode.
    pub fn spelling(self, opcode: Opcode) -> &'static str {
        let numbering = self.numbering();
        let [group, row] = numbering.rows[opcode as usize].map(usize::from);
        match numbering.groups.get(group).map(|(_, rows)| rows[row].2) {
            None | Some("") => opcode.name(),
            Some(other) => other,
        }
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
            v_cvt_f32_fp8 | v_cvt_f32_bf8 => Some(("byte_sel", &[1, 0])),
            v_cvt_sr_fp8_f32 | v_cvt_sr_bf8_f32 => Some(("byte_sel", &[2, 3])),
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

//! The shape of the generated tables: one of signatures, and one of numbers for each processor.

use crate::target::Processor;
use crate::{Encoding, Format, Opcode, Target, generated};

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

/// Defines a processor's `NUMBERING` from groups of `[forms] opcode = number, ...;`.
macro_rules! numbering {
    ($([$($form:ident)*] $($name:ident = $number:literal),+;)+) => {
        use crate::table::Numbering;
        use crate::{Forms, Opcode};

        pub(crate) static NUMBERING: Numbering = Numbering::new(&[
            $((Forms::empty()$(.union(Forms::$form))*, &[$((Opcode::$name, $number)),+]),)+
        ]);
    };
}

pub(crate) use {numbering, opcodes};

bitflags::bitflags! {
    /// The further encodings that a vector opcode has on a processor, and the modifiers that its
    /// most general one takes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Forms: u16 {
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
    }
}

impl Forms {
    /// What an opcode needs in order to have an encoding.
    pub const fn of(encoding: Encoding) -> Forms {
        match encoding {
            Encoding::Base => Forms::empty(),
            Encoding::E64 => Forms::E64,
            Encoding::Sdwa => Forms::SDWA,
            Encoding::Dpp => Forms::DPP,
        }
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

/// One processor's opcodes, indexed both ways.
pub(crate) struct Numbering {
    by_opcode: [Option<(u16, Forms)>; Opcode::ALL.len()],
    by_number: [[Option<Opcode>; NUMBERS]; Format::COUNT],
}

impl Numbering {
    pub(crate) const fn new(groups: &[(Forms, &[(Opcode, u16)])]) -> Numbering {
        let mut table = Numbering { by_opcode: [None; _], by_number: [[None; _]; _] };
        let mut group = 0;
        while group < groups.len() {
            let (forms, rows) = groups[group];
            let mut row = 0;
            while row < rows.len() {
                let (opcode, number) = rows[row];
                table.by_opcode[opcode as usize] = Some((number, forms));
                table.by_number[opcode.format() as usize][number as usize] = Some(opcode);
                row += 1;
            }
            group += 1;
        }
        table
    }

    pub(crate) fn number(&self, opcode: Opcode) -> Option<(u16, Forms)> {
        self.by_opcode[opcode as usize]
    }

    pub(crate) fn opcode(&self, format: Format, number: u32) -> Option<Opcode> {
        self.by_number[format as usize][number as usize]
    }
}

impl Target {
    pub(crate) fn numbering(self) -> &'static Numbering {
        match self.processor {
            Processor::Gfx942 => &generated::gfx942::NUMBERING,
        }
    }

    /// `None` if this target lacks the opcode.
    pub fn forms(self, opcode: Opcode) -> Option<Forms> {
        self.numbering().number(opcode).map(|(_, forms)| forms)
    }
}

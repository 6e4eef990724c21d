//! The shape of a processor's generated table: its opcodes' numbers, spellings and encodings.

use crate::{Encoding, Format, Opcode};

/// Defines a processor's `NUMBERING` from groups of `[forms] opcode = number as spelling, ...;`.
/// The spelling stands only where it is not the opcode's name. A table may start with
/// `as other without [opcode ...]`, and then lists only the rows that the other does not have.
macro_rules! numbering {
    (
        $(as $parent:ident without [$($lost:ident)*])?
        $([$($form:ident)*] $($name:ident = $number:literal $(as $spelling:ident)?),+;)*
    ) => {
        use crate::numbering::Numbering;

        pub(crate) static NUMBERING: Numbering = Numbering::new(
            [$(Some(&super::$parent::NUMBERING),)? None][0],
            &[$($(crate::Opcode::$lost),*)?],
            &[$((
                crate::Forms::empty()$(.union(crate::Forms::$form))*,
                &[$((crate::Opcode::$name, $number, [$(stringify!($spelling),)? ""][0])),+],
            ),)*],
        );
    };
}

pub(crate) use numbering;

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
    #[inline]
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
    #[inline]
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
    parent: Option<&'static Numbering>,
    groups: &'static [Group],
    /// Each opcode's group and row, unless its row is the parent's.
    rows: [[u16; 2]; Opcode::ALL.len()],
}

impl Numbering {
    pub(crate) const fn new(
        parent: Option<&'static Numbering>,
        lost: &[Opcode],
        groups: &'static [Group],
    ) -> Numbering {
        let mut table = Numbering {
            by_opcode: [None; _],
            by_number: [[None; _]; _],
            parent,
            groups,
            rows: [[u16::MAX; 2]; _],
        };
        if let Some(parent) = parent {
            table.by_opcode = parent.by_opcode;
            table.by_number = parent.by_number;
        }
        let mut index = 0;
        while index < lost.len() {
            table.remove(lost[index]);
            index += 1;
        }
        let mut group = 0;
        while group < groups.len() {
            let (forms, rows) = groups[group];
            let mut row = 0;
            while row < rows.len() {
                let (opcode, number, _) = rows[row];
                table.rows[opcode as usize] = [group as u16, row as u16];
                table.by_opcode[opcode as usize] = Some((number, forms));
                *table.slot(opcode, number, forms) = Some(opcode);
                row += 1;
            }
            group += 1;
        }
        table
    }

    const fn remove(&mut self, opcode: Opcode) {
        if let Some((number, forms)) = self.by_opcode[opcode as usize].take() {
            *self.slot(opcode, number, forms) = None;
        }
    }

    const fn slot(&mut self, opcode: Opcode, number: u16, forms: Forms) -> &mut Option<Opcode> {
        let format = if forms.contains(Forms::E64_ONLY) { Format::Vop3 } else { opcode.format() };
        &mut self.by_number[format as usize][number as usize]
    }

    pub(crate) fn spelling(&self, opcode: Opcode) -> &'static str {
        let [group, row] = self.rows[opcode as usize].map(usize::from);
        match self.groups.get(group).map(|(_, rows)| rows[row].2) {
            None => self.parent.map_or(opcode.name(), |parent| parent.spelling(opcode)),
            Some("") => opcode.name(),
            Some(other) => other,
        }
    }

    pub(crate) fn other_spellings(&self) -> impl Iterator<Item = (&'static str, Opcode)> {
        let rows = self.groups.iter().flat_map(|(_, rows)| *rows);
        rows.filter(|row| !row.2.is_empty()).map(|&(opcode, _, spelling)| (spelling, opcode))
    }

    #[inline]
    pub(crate) fn number(&self, opcode: Opcode) -> Option<(u16, Forms)> {
        self.by_opcode[opcode as usize]
    }

    pub(crate) fn opcode(&self, format: Format, number: u32) -> Option<Opcode> {
        self.by_number[format as usize][number as usize]
    }
}

//! The operands and definitions of machine instructions.

use std::fmt;

use rewave_isa::Reg;

use super::bank::Bank;
use crate::index::id;

id!(Temp, "%");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// A temporary, from this dword on.
    Temp(Temp, u8),
    Const(u64),
    Undef,
    /// A register that allocation does not manage, such as `exec`.
    Physical,
    Off,
}

/// Two words, so that it is passed in registers and compared at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Operand {
    /// A constant's bits, or a temporary with its offset above it.
    payload: u64,
    /// From the lowest byte: a tag, the flags, the size, a spare byte and the first register.
    details: u64,
}

/// The tag of a temporary is its bank.
const PHYSICAL: u8 = Bank::ALL.len() as u8;
const CONST: u8 = PHYSICAL + 1;
const UNDEF: u8 = PHYSICAL + 2;
const OFF: u8 = PHYSICAL + 3;

const IS_PRECOLOURED: u64 = 1 << 8;
const IS_LAST: u64 = 1 << 9;

impl Operand {
    pub(crate) const OFF: Operand = Operand::new(Source::Off, Reg::new(0, 0));

    #[inline]
    pub(crate) const fn new(source: Source, reg: Reg) -> Operand {
        let (tag, payload) = match source {
            Source::Temp(temp, offset) => {
                (Bank::of(reg) as u8, temp.0 as u64 | (offset as u64) << 32)
            }
            Source::Const(bits) => (CONST, bits),
            Source::Undef => (UNDEF, 0),
            Source::Physical => (PHYSICAL, 0),
            Source::Off => (OFF, 0),
        };
        let details = tag as u64 | (reg.dwords as u64) << 16 | (reg.first as u64) << 32;
        Operand { payload, details }
    }

    pub(crate) const fn physical(reg: Reg) -> Operand {
        Operand::new(Source::Physical, reg)
    }

    pub(crate) const fn constant(bits: u64, dwords: u8) -> Operand {
        Operand::new(Source::Const(bits), Reg::new(0, dwords))
    }

    pub(crate) fn dword(bits: u32) -> Operand {
        Operand::constant(bits.into(), 1)
    }

    fn tag(self) -> u8 {
        self.details as u8
    }

    #[inline]
    pub(crate) fn source(self) -> Source {
        match self.tag() {
            ..PHYSICAL => Source::Temp(Temp(self.payload as u32), (self.payload >> 32) as u8),
            PHYSICAL => Source::Physical,
            CONST => Source::Const(self.payload),
            UNDEF => Source::Undef,
            _ => Source::Off,
        }
    }

    /// Its size, and for a temporary its register once that is known.
    pub(crate) fn reg(self) -> Reg {
        Reg::new((self.details >> 32) as u16, self.dwords())
    }

    /// Gives a temporary its first register, which is of the same bank.
    pub(crate) fn assign(&mut self, first: u16) {
        debug_assert_eq!(Bank::of(self.reg()), Bank::of(Reg::new(first, 1)));
        self.details = u64::from(self.details as u32) | u64::from(first) << 32;
    }

    pub(crate) fn dwords(self) -> u8 {
        (self.details >> 16) as u8
    }

    /// Whether the instruction needs it in one particular register.
    pub(crate) fn is_precoloured(self) -> bool {
        self.details & IS_PRECOLOURED != 0
    }

    pub(crate) fn precoloured(self, reg: Reg) -> Operand {
        let moved = Operand::new(self.source(), reg);
        Operand { details: moved.details | IS_PRECOLOURED | self.details & IS_LAST, ..moved }
    }

    /// The same dwords of its temporary, in any register of a bank.
    pub(crate) fn in_bank(self, bank: Bank) -> Operand {
        Operand::new(self.source(), Reg::new(bank.base(), self.dwords()))
    }

    /// Whether the temporary is dead after this instruction.
    pub(crate) fn is_last(self) -> bool {
        self.details & IS_LAST != 0
    }

    pub(crate) fn set_last(&mut self, is_last: bool) {
        self.details = self.details & !IS_LAST | if is_last { IS_LAST } else { 0 };
    }

    pub(crate) fn temp(self) -> Option<Temp> {
        (self.tag() < PHYSICAL).then_some(Temp(self.payload as u32))
    }

    /// The temporary and the offset into it, if it is one of this bank.
    pub(crate) fn temp_in(self, bank: Bank) -> Option<(Temp, u8)> {
        (self.tag() == bank as u8)
            .then_some((Temp(self.payload as u32), (self.payload >> 32) as u8))
    }

    /// A bit that for a temporary is `1 << bank`, and for anything else a higher one.
    pub(super) fn bank_bit(self) -> u8 {
        1 << (self.tag() % 8)
    }

    pub(crate) fn as_constant(self) -> Option<u64> {
        (self.tag() == CONST).then_some(self.payload)
    }

    pub(crate) fn is_vector(self) -> bool {
        self.reg().is_vector()
    }

    pub(crate) fn is_register(self) -> bool {
        self.tag() <= PHYSICAL
    }

    pub(crate) fn is_physical(self) -> bool {
        self.tag() == PHYSICAL
    }

    pub(crate) fn is_undefined(self) -> bool {
        self.tag() == UNDEF
    }

    pub(crate) fn slice(self, start: u8, dwords: u8) -> Operand {
        let first = self.reg().first;
        match self.source() {
            Source::Temp(temp, offset) => {
                Operand::new(Source::Temp(temp, offset + start), Reg::new(first, dwords))
            }
            Source::Const(bits) if dwords == 1 => Operand::dword((bits >> (32 * start)) as u32),
            Source::Physical => Operand::physical(Reg::new(first + u16::from(start), dwords)),
            source => Operand::new(source, Reg::new(0, dwords)),
        }
    }

    pub(crate) fn halves(self) -> [Operand; 2] {
        [self.slice(0, 1), self.slice(1, 1)]
    }
}

impl fmt::Debug for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} in {}", self.source(), self.reg())
    }
}

//! The fields of an instruction, which is held as one number.

/// A run of bits in an instruction: its lowest bit and its width.
#[derive(Clone, Copy)]
pub(super) struct Bits(pub(super) u8, pub(super) u8);

/// No bits: reads as zero and holds nothing.
pub(super) const NONE: Bits = Bits(0, 0);

pub(super) const fn bit(at: u8) -> Bits {
    Bits(at, 1)
}

impl Bits {
    pub(super) fn get(self, word: u128) -> u32 {
        (word >> self.0) as u32 & self.max()
    }

    pub(super) fn put(self, value: u32) -> u128 {
        u128::from(value & self.max()) << self.0
    }

    pub(super) fn replace(self, word: u128, value: u32) -> u128 {
        word & !self.put(u32::MAX) | self.put(value)
    }

    pub(super) fn max(self) -> u32 {
        ((1u64 << self.1) - 1) as u32
    }
}

//! Sets of one bank's registers, by their index in the bank.

use std::{
    ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign},
    sync::LazyLock,
};

use rewave_isa::{Reg, Target, convention};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RegisterSet([u64; 4]);

impl RegisterSet {
    pub(crate) const EMPTY: RegisterSet = RegisterSet([0; 4]);
    pub(crate) const CAPACITY: u16 = 256;

    #[inline]
    pub(crate) fn below(end: u16) -> Self {
        static BELOW: [RegisterSet; RegisterSet::CAPACITY as usize + 1] = {
            let mut sets = [RegisterSet::EMPTY; _];
            let mut last = 0;
            while last < RegisterSet::CAPACITY as usize {
                sets[last + 1] = sets[last];
                sets[last + 1].0[last / 64] |= 1 << (last % 64);
                last += 1;
            }
            sets
        };
        BELOW[usize::from(end.min(Self::CAPACITY))]
    }

    #[inline]
    pub(crate) fn run(first: u16, len: u8) -> Self {
        Self::below(first + u16::from(len)) - Self::below(first)
    }

    pub(crate) fn of(reg: Reg) -> Self {
        Self::run(reg.index(), reg.dwords)
    }

    /// Those of these registers that are in the file that starts at the flat number `base`.
    pub(crate) fn in_file(base: u16, registers: impl IntoIterator<Item = Reg>) -> Self {
        let numbers = registers.into_iter().flat_map(Reg::range);
        let indices = numbers.filter_map(|number| (number as u16).checked_sub(base));
        indices.filter(|&index| index < Self::CAPACITY).collect()
    }

    /// The registers of the file that starts at `base` that a call leaves as they were.
    pub(crate) fn callee_saved(target: Target, base: u16) -> Self {
        static FILES: LazyLock<[RegisterSet; 3]> = LazyLock::new(|| {
            [0, Reg::FIRST_VGPR, Reg::FIRST_AGPR].map(|base| {
                let indices = 0..RegisterSet::CAPACITY;
                indices.filter(|&index| convention::is_callee_saved(base + index)).collect()
            })
        });
        if base == Reg::FIRST_AGPR && !convention::saves_agprs(target) {
            return RegisterSet::EMPTY;
        }
        FILES[usize::from(base / Self::CAPACITY)]
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub(crate) fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub(crate) fn contains(self, index: u16) -> bool {
        self.0[usize::from(index / 64)] >> (index % 64) & 1 == 1
    }

    pub(crate) fn has_run(self, first: u16, len: u8) -> bool {
        first + u16::from(len) <= Self::CAPACITY && (Self::run(first, len) - self).is_empty()
    }

    pub(crate) fn first(self) -> Option<u16> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word as u16 + self.0[word].trailing_zeros() as u16)
    }

    pub(crate) fn iter(mut self) -> impl Iterator<Item = u16> {
        let mut word = 0;
        std::iter::from_fn(move || {
            while *self.0.get(word)? == 0 {
                word += 1;
            }
            let bits = self.0[word];
            self.0[word] &= bits - 1;
            Some(64 * word as u16 + bits.trailing_zeros() as u16)
        })
    }

    /// The aligned registers at which `len` members of the set start.
    #[inline]
    pub(crate) fn starts(self, len: u8, alignment: u8) -> Self {
        const EVEN: u64 = u64::MAX / 3;
        match (len, alignment) {
            (1, _) => self,
            (2, 2) => Self(self.0.map(|word| word & word >> 1 & EVEN)),
            _ => self.long_starts(len, alignment),
        }
    }

    fn long_starts(self, len: u8, alignment: u8) -> Self {
        // Every bit whose index is a multiple of the alignment.
        let aligned = u64::MAX / ((1 << alignment) - 1);
        Self(std::array::from_fn(|word| {
            // A run may reach into the next word.
            let wide = u128::from(self.0[word])
                | u128::from(self.0.get(word + 1).copied().unwrap_or(0)) << 64;
            (0..len).fold(aligned, |starts, offset| starts & (wide >> offset) as u64)
        }))
    }
}

impl FromIterator<u16> for RegisterSet {
    fn from_iter<I: IntoIterator<Item = u16>>(indices: I) -> Self {
        let mut set = Self::EMPTY;
        for index in indices {
            set.0[usize::from(index / 64)] |= 1 << (index % 64);
        }
        set
    }
}

impl BitAnd for RegisterSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for RegisterSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Sub for RegisterSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}

impl BitOrAssign for RegisterSet {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl SubAssign for RegisterSet {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

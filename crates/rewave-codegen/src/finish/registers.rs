//! Sets of physical registers.

use rewave_isa::Reg;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Registers([u64; Reg::COUNT / 64]);

impl Registers {
    #[inline]
    pub(super) fn insert(&mut self, reg: Reg) {
        for number in numbers(reg) {
            self.0[number / 64] |= 1 << (number % 64);
        }
    }

    #[inline]
    pub(super) fn overlaps(&self, reg: Reg) -> bool {
        numbers(reg).any(|number| self.0[number / 64] & 1 << (number % 64) != 0)
    }

    pub(super) fn intersects(&self, other: &Registers) -> bool {
        self.0.iter().zip(other.0).any(|(a, b)| a & b != 0)
    }

    pub(super) fn insert_all(&mut self, other: &Registers) {
        self.0.iter_mut().zip(other.0).for_each(|(into, from)| *into |= from);
    }
}

impl Extend<Reg> for Registers {
    fn extend<I: IntoIterator<Item = Reg>>(&mut self, regs: I) {
        regs.into_iter().for_each(|reg| self.insert(reg));
    }
}

/// Numbers that no register has are left for the encoder to refuse.
#[inline]
fn numbers(reg: Reg) -> std::ops::Range<usize> {
    reg.range().start..reg.range().end.min(Reg::COUNT)
}

//! Sets of registers, which tell at a glance that an instruction breaks no rule.

use rewave_isa::Reg;

/// With one to spare, so that every register has two.
const WORDS: usize = Reg::COUNT.div_ceil(64) + 1;

/// A bit for each dword.
#[derive(Clone, Default)]
pub(super) struct Registers([u64; WORDS]);

/// A register as the bits that it has in two neighbouring words of a set.
#[derive(Clone, Copy)]
pub(super) struct Bits {
    word: usize,
    masks: [u64; 2],
}

impl From<Reg> for Bits {
    fn from(reg: Reg) -> Bits {
        let bits = ((1u128 << reg.dwords.min(64)) - 1) << (reg.first % 64);
        Bits { word: usize::from(reg.first / 64), masks: [bits as u64, (bits >> 64) as u64] }
    }
}

impl Registers {
    pub(super) fn insert(&mut self, reg: Reg) {
        let Bits { word, masks } = reg.into();
        if let Some([low, high]) = self.0.get_mut(word..word + 2) {
            *low |= masks[0];
            *high |= masks[1];
        }
    }

    pub(super) fn overlaps(&self, reg: impl Into<Bits>) -> bool {
        let Bits { word, masks } = reg.into();
        matches!(self.0.get(word..word + 2), Some([low, high]) if low & masks[0] | high & masks[1] != 0)
    }

    pub(super) fn meets(&self, other: &Registers) -> bool {
        self.0.iter().zip(&other.0).fold(0, |common, (a, b)| common | a & b) != 0
    }
}

impl FromIterator<Reg> for Registers {
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> Registers {
        let mut set = Registers::default();
        regs.into_iter().for_each(|reg| set.insert(reg));
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_meet_where_their_registers_overlap() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let near = rng.u16(..Reg::COUNT as u16 - 72);
            let [a, b] = [(); 2].map(|()| Reg::new(near + rng.u16(..=40), rng.u8(1..=32)));
            let set = Registers::from_iter([a]);
            assert_eq!(set.overlaps(b), a.overlaps(b), "{a} and {b}");
            assert_eq!(set.meets(&Registers::from_iter([b])), a.overlaps(b), "{a} and {b}");
        }
    }
}

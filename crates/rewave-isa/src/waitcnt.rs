//! The operand of `s_waitcnt`.

use crate::Target;
use crate::target::Processor;

/// For each counter, how many operations may still be outstanding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Waitcnt {
    pub vm: u8,
    pub exp: u8,
    pub lgkm: u8,
}

impl Waitcnt {
    /// Waits for nothing, on any target.
    pub const NONE: Waitcnt = Waitcnt { vm: u8::MAX, exp: u8::MAX, lgkm: u8::MAX };
    pub const ALL: Waitcnt = Waitcnt { vm: 0, exp: 0, lgkm: 0 };
    pub const VM: Waitcnt = Waitcnt { vm: 0, ..Waitcnt::NONE };
    pub const LGKM: Waitcnt = Waitcnt { lgkm: 0, ..Waitcnt::NONE };

    /// The largest value of each field, which means no wait.
    pub const fn limits(target: Target) -> Waitcnt {
        match target.processor {
            Processor::Gfx942 => Waitcnt { vm: 63, exp: 7, lgkm: 15 },
        }
    }

    /// The wait that satisfies both.
    pub fn and(self, other: Waitcnt) -> Waitcnt {
        Waitcnt {
            vm: self.vm.min(other.vm),
            exp: self.exp.min(other.exp),
            lgkm: self.lgkm.min(other.lgkm),
        }
    }

    pub fn to_bits(self, target: Target) -> u16 {
        let Waitcnt { vm, exp, lgkm } = self.and(Waitcnt::limits(target));
        let (vm, exp, lgkm) = (u16::from(vm), u16::from(exp), u16::from(lgkm));
        vm & 15 | exp << 4 | lgkm << 8 | vm >> 4 << 14
    }

    /// A field at its limit reads as in [`Waitcnt::NONE`].
    pub fn from_bits(target: Target, bits: u16) -> Waitcnt {
        let limits = Waitcnt::limits(target);
        let field = |value: u16, limit: u8| {
            Some(value as u8 & limit).filter(|&n| n < limit).unwrap_or(u8::MAX)
        };
        Waitcnt {
            vm: field(bits & 15 | bits >> 14 << 4, limits.vm),
            exp: field(bits >> 4, limits.exp),
            lgkm: field(bits >> 8, limits.lgkm),
        }
    }
}

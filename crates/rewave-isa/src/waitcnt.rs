//! The operand of `s_waitcnt`.

use crate::Target;
use crate::target::Family;

/// For each counter, how many operations may still be outstanding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Waitcnt {
    pub vm: u8,
    pub exp: u8,
    pub lgkm: u8,
    /// Stores, on a target that counts them apart. `s_waitcnt_vscnt` waits for these.
    pub vs: u8,
}

impl Waitcnt {
    /// Waits for nothing, on any target.
    pub const NONE: Waitcnt = Waitcnt { vm: u8::MAX, exp: u8::MAX, lgkm: u8::MAX, vs: u8::MAX };
    /// All that `s_waitcnt` can wait for.
    pub const ALL: Waitcnt = Waitcnt { vm: 0, exp: 0, lgkm: 0, ..Waitcnt::NONE };
    pub const STORES: Waitcnt = Waitcnt { vs: 0, ..Waitcnt::NONE };
    pub const VM: Waitcnt = Waitcnt { vm: 0, ..Waitcnt::NONE };
    pub const LGKM: Waitcnt = Waitcnt { lgkm: 0, ..Waitcnt::NONE };

    /// The largest value of each field, which means no wait.
    pub const fn limits(target: Target) -> Waitcnt {
        match target.family() {
            Family::Gfx9 => Waitcnt { vm: 63, exp: 7, lgkm: 15, vs: 63 },
            Family::Gfx11 => Waitcnt { vm: 63, exp: 7, lgkm: 63, vs: 63 },
        }
    }

    /// The wait that satisfies both.
    pub fn and(self, other: Waitcnt) -> Waitcnt {
        Waitcnt {
            vm: self.vm.min(other.vm),
            exp: self.exp.min(other.exp),
            lgkm: self.lgkm.min(other.lgkm),
            vs: self.vs.min(other.vs),
        }
    }

    pub fn to_bits(self, target: Target) -> u16 {
        let Waitcnt { vm, exp, lgkm, .. } = self.and(Waitcnt::limits(target));
        let (vm, exp, lgkm) = (u16::from(vm), u16::from(exp), u16::from(lgkm));
        match target.family() {
            Family::Gfx9 => vm & 15 | exp << 4 | lgkm << 8 | vm >> 4 << 14,
            Family::Gfx11 => exp | lgkm << 4 | vm << 10,
        }
    }

    /// A field at its limit reads as in [`Waitcnt::NONE`].
    pub fn from_bits(target: Target, bits: u16) -> Waitcnt {
        let limits = Waitcnt::limits(target);
        let field = |value: u16, limit: u8| {
            Some(value as u8 & limit).filter(|&n| n < limit).unwrap_or(u8::MAX)
        };
        let (vm, exp, lgkm) = match target.family() {
            Family::Gfx9 => (bits & 15 | bits >> 14 << 4, bits >> 4, bits >> 8),
            Family::Gfx11 => (bits >> 10, bits, bits >> 4),
        };
        Waitcnt {
            vm: field(vm, limits.vm),
            exp: field(exp, limits.exp),
            lgkm: field(lgkm, limits.lgkm),
            vs: u8::MAX,
        }
    }
}

/// Operands of `s_waitcnt_depctr`. The and of two waits for both.
pub mod depctr {
    pub const NONE: u16 = 0xff9f;
    /// Vector arithmetic has written its VGPRs.
    pub const VA_VDST: u16 = 0x0f9f;
    /// Vector arithmetic has written its SGPRs.
    pub const VA_SDST: u16 = 0xf19f;
    /// Vector arithmetic has written `vcc`.
    pub const VA_VCC: u16 = 0xff9d;
    /// Scalar arithmetic has written its SGPRs.
    pub const SA_SDST: u16 = 0xff9e;
}

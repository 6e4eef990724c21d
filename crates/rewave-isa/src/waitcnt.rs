//! Waits for memory, and the instructions that spell them.

use arrayvec::ArrayVec;

use crate::target::Family;
use crate::{Inst, Opcode, Operand, Reg, Target};

/// For each counter, how many operations may still be outstanding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Waitcnt {
    /// GFX12's `loadcnt`.
    pub vm: u8,
    /// In GFX12 this stands for all the graphics counters: exports, samples and rays.
    pub exp: u8,
    /// GFX12's `dscnt`.
    pub lgkm: u8,
    /// Stores, on a target that counts them apart.
    pub vs: u8,
    /// Scalar memory and messages, which only GFX12 counts apart from LDS.
    pub km: u8,
}

const ANY: u8 = u8::MAX;

impl Waitcnt {
    /// Waits for nothing, on any target.
    pub const NONE: Waitcnt = Waitcnt { vm: ANY, exp: ANY, lgkm: ANY, vs: ANY, km: ANY };
    /// Everything but stores that are counted apart.
    pub const ALL: Waitcnt = Waitcnt { vm: 0, exp: 0, lgkm: 0, km: 0, ..Waitcnt::NONE };
    pub const STORES: Waitcnt = Waitcnt { vs: 0, ..Waitcnt::NONE };

    /// Waits for scalar memory.
    pub const fn scalar(target: Target) -> Waitcnt {
        match target.family() {
            Family::Gfx9 | Family::Gfx10 | Family::Gfx11 => Waitcnt { lgkm: 0, ..Waitcnt::NONE },
            Family::Gfx12 => Waitcnt { km: 0, ..Waitcnt::NONE },
        }
    }

    /// The largest value of each field, which means no wait.
    pub const fn limits(target: Target) -> Waitcnt {
        let lgkm = match target.family() {
            Family::Gfx9 => 15,
            Family::Gfx10 | Family::Gfx11 | Family::Gfx12 => 63,
        };
        Waitcnt { vm: 63, exp: 7, lgkm, vs: 63, km: 31 }
    }

    /// What an instruction waits for, if it is a wait.
    pub fn of(target: Target, inst: &Inst) -> Option<Waitcnt> {
        use Opcode::*;
        let bits = match inst.operands.last() {
            Some(&Operand::Const(bits)) => bits as u16,
            _ => 0,
        };
        let limits = Waitcnt::limits(target);
        let none = Waitcnt::NONE;
        let low = |limit| field(bits, limit);
        let high = |limit| field(bits >> 8, limit);
        let everything = Waitcnt::ALL.and(Waitcnt::STORES);
        Some(match inst.opcode {
            s_wait_idle => everything,
            s_waitcnt => match target.family() {
                Family::Gfx9 | Family::Gfx10 | Family::Gfx11 => Waitcnt::from_bits(target, bits),
                // It keeps the opcode and ignores its operand.
                Family::Gfx12 => everything,
            },
            s_wait_loadcnt | s_waitcnt_vmcnt => Waitcnt { vm: low(limits.vm), ..none },
            s_wait_storecnt | s_waitcnt_vscnt => Waitcnt { vs: low(limits.vs), ..none },
            s_wait_dscnt | s_waitcnt_lgkmcnt => Waitcnt { lgkm: low(limits.lgkm), ..none },
            s_wait_kmcnt => Waitcnt { km: low(limits.km), ..none },
            s_wait_loadcnt_dscnt => Waitcnt { vm: high(limits.vm), lgkm: low(limits.lgkm), ..none },
            s_wait_storecnt_dscnt => {
                Waitcnt { vs: high(limits.vs), lgkm: low(limits.lgkm), ..none }
            }
            _ => return None,
        })
    }

    /// The fewest instructions that wait for this.
    pub fn instructions(self, target: Target) -> ArrayVec<Inst, 7> {
        match target.family() {
            Family::Gfx9 | Family::Gfx10 | Family::Gfx11 => self.combined_instructions(target),
            Family::Gfx12 => self.split_instructions(),
        }
    }

    /// `s_waitcnt` has a field for every counter but that of stores.
    fn combined_instructions(self, target: Target) -> ArrayVec<Inst, 7> {
        let mut insts = ArrayVec::new();
        if self.vm & self.exp & self.lgkm != ANY {
            insts.push(wait(Opcode::s_waitcnt, self.to_bits(target)));
        }
        if self.vs != ANY {
            let operands = [Reg::null(1).into(), Operand::Const(self.vs.into())];
            insts.push(Inst::new(Opcode::s_waitcnt_vscnt, operands));
        }
        insts
    }

    /// Each counter has an instruction of its own, and LDS can share one with loads or stores.
    fn split_instructions(mut self) -> ArrayVec<Inst, 7> {
        use Opcode::*;
        let mut insts = ArrayVec::new();
        for (opcode, count) in
            [(s_wait_loadcnt_dscnt, &mut self.vm), (s_wait_storecnt_dscnt, &mut self.vs)]
        {
            if *count != ANY && self.lgkm != ANY {
                insts.push(wait(opcode, u16::from_le_bytes([self.lgkm, *count])));
                (*count, self.lgkm) = (ANY, ANY);
            }
        }
        let alone = [
            (s_wait_loadcnt, self.vm),
            (s_wait_storecnt, self.vs),
            (s_wait_dscnt, self.lgkm),
            (s_wait_expcnt, self.exp),
            (s_wait_samplecnt, self.exp),
            (s_wait_bvhcnt, self.exp),
            (s_wait_kmcnt, self.km),
        ];
        let wanted = alone.into_iter().filter(|&(_, count)| count != ANY);
        insts.extend(wanted.map(|(opcode, count)| wait(opcode, count.into())));
        insts
    }

    /// The wait that satisfies both.
    #[inline]
    pub fn and(self, other: Waitcnt) -> Waitcnt {
        Waitcnt {
            vm: self.vm.min(other.vm),
            exp: self.exp.min(other.exp),
            lgkm: self.lgkm.min(other.lgkm),
            vs: self.vs.min(other.vs),
            km: self.km.min(other.km),
        }
    }

    /// The operand of `s_waitcnt`.
    pub fn to_bits(self, target: Target) -> u16 {
        let Waitcnt { vm, exp, lgkm, .. } = self.and(Waitcnt::limits(target));
        let vm = u16::from(vm);
        let exp = u16::from(exp);
        let lgkm = u16::from(lgkm);
        match target.family() {
            Family::Gfx9 | Family::Gfx10 => vm & 15 | exp << 4 | lgkm << 8 | vm >> 4 << 14,
            Family::Gfx11 | Family::Gfx12 => exp | lgkm << 4 | vm << 10,
        }
    }

    pub fn from_bits(target: Target, bits: u16) -> Waitcnt {
        let limits = Waitcnt::limits(target);
        let (vm, exp, lgkm) = match target.family() {
            Family::Gfx9 | Family::Gfx10 => (bits & 15 | bits >> 14 << 4, bits >> 4, bits >> 8),
            Family::Gfx11 | Family::Gfx12 => (bits >> 10, bits, bits >> 4),
        };
        Waitcnt {
            vm: field(vm, limits.vm),
            exp: field(exp, limits.exp),
            lgkm: field(lgkm, limits.lgkm),
            ..Waitcnt::NONE
        }
    }
}

fn wait(opcode: Opcode, bits: u16) -> Inst {
    Inst::new(opcode, [Operand::Const(bits.into())])
}

/// A field at its limit waits for nothing.
fn field(bits: u16, limit: u8) -> u8 {
    let count = bits as u8 & limit;
    if count < limit { count } else { ANY }
}

/// Operands of `s_waitcnt_depctr`, which GFX12 calls `s_wait_alu`. The and of two waits for both.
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

//! Which halves of its VGPRs an instruction uses, on the targets that have 16-bit registers.

use arrayvec::ArrayVec;
use rewave_isa::target::Features;
use rewave_isa::{Inst, Reg, Target};

use crate::usage::{Unit, Usage};

pub(super) const LOW: u8 = 1;
pub(super) const HIGH: u8 = 2;
pub(super) const BOTH: u8 = LOW | HIGH;

/// The registers of which only one half is used.
#[derive(Default)]
pub(super) struct Halves(ArrayVec<(Reg, u8), 6>);

impl Halves {
    pub(super) fn of(target: Target, inst: &Inst, usage: &Usage) -> Halves {
        let mut halves = Halves::default();
        if !target.has(Features::REGISTER_HALVES) || inst.halves().is_some() {
            return halves;
        }
        let vgprs = inst.operands.iter().enumerate().filter_map(|(index, operand)| {
            Some((index, operand.reg().filter(|reg| reg.is_vector())?))
        });
        let used: ArrayVec<(Reg, u8), 6> =
            vgprs.map(|(index, reg)| (reg, of_operand(target, inst, usage, index))).collect();
        for &(reg, _) in &used {
            let sharing = used.iter().filter(|(other, _)| other.overlaps(reg));
            let joined = sharing.fold(0, |all, (_, half)| all | half);
            halves.0.extend((joined != BOTH).then_some((reg, joined)));
        }
        halves
    }

    pub(super) fn used_in(&self, reg: Reg) -> u8 {
        self.0.iter().find(|(known, _)| *known == reg).map_or(BOTH, |&(_, half)| half)
    }
}

pub(super) fn of_operand(target: Target, inst: &Inst, usage: &Usage, index: usize) -> u8 {
    if usage.unit == Unit::Valu {
        let narrow = target.forms(inst.opcode).map_or(0, |forms| forms.half_mask());
        let bit = index.checked_sub(usage.definitions).map_or(8, |source| 1 << source);
        return match (narrow & bit != 0, inst.modifiers.op_sel & bit != 0) {
            (false, _) => BOTH,
            (true, false) => LOW,
            (true, true) => HIGH,
        };
    }
    let name = inst.opcode.name();
    let is_data = match usage.stored {
        Some(data) => {
            let is_last_mention = !inst.operands[index + 1..].contains(&data.into());
            inst.operands[index].reg() == Some(data) && is_last_mention
        }
        None => index == 0,
    };
    let stores_low_half = ["_byte", "_short", "_b8", "_b16"].iter().any(|it| name.ends_with(it));
    match name {
        _ if !is_data => BOTH,
        _ if name.ends_with("_d16_hi") => HIGH,
        _ if name.ends_with("_d16") || usage.stored.is_some() && stores_low_half => LOW,
        _ => BOTH,
    }
}

//! gfx1250's VGPRs beyond the 256 that an operand's field can name.

use crate::dual::SECOND_HALF;
use crate::{Field, Inst, Opcode, Operand, Reg};

/// The operand of the last `s_set_vgpr_msb`: two more bits of a VGPR's number for each of three
/// sources, and for the destination. A function starts with zero.
#[derive(Clone, Copy, Debug, Default)]
pub struct VgprBanks(u8);

const DESTINATION: u8 = 3;

impl VgprBanks {
    /// Replaces the next instruction's VGPRs by [those that they stand for](Reg::banked).
    pub fn resolve(&mut self, inst: &mut Inst) {
        if let (Opcode::s_set_vgpr_msb, &[Operand::Const(bits)]) = (inst.opcode, &inst.operands[..])
        {
            self.0 = bits as u8;
        }
        for index in 0..inst.operands.len() {
            let slot = slot(inst, index);
            inst.operands[index] = match inst.operands[index] {
                Operand::Reg(reg) => self.banked(reg, slot).into(),
                Operand::Pair(second, third) => {
                    Operand::Pair(self.banked(second, Some(1)), self.banked(third, Some(2)))
                }
                other => other,
            };
        }
    }

    fn banked(self, reg: Reg, slot: Option<u8>) -> Reg {
        let bank = slot.map_or(0, |slot| u16::from(self.0 >> (2 * slot) & 3));
        if reg.is_vgpr() { Reg::banked(256 * bank + reg.index(), reg.dwords) } else { reg }
    }
}

/// Which pair of bits belongs to an operand. A matrix product's scales have none.
fn slot(inst: &Inst, index: usize) -> Option<u8> {
    let (opcode, field) = match inst.second_of_dual() {
        Some(second) => {
            let opcode = if index < SECOND_HALF { inst.opcode } else { second };
            (opcode, [Field::Vdst, Field::Src0, Field::Src1][index % SECOND_HALF])
        }
        None => (inst.opcode, inst.opcode.info().operands.get(index)?.field),
    };
    Some(match field {
        Field::Vdst => DESTINATION,
        Field::Data0 if opcode.format().is_buffer() => DESTINATION,
        Field::Src0 | Field::Addr => 0,
        // Its second source is the constant.
        Field::Src1 if opcode.name().starts_with("v_fmamk") => 2,
        Field::Src1 | Field::Data0 => 1,
        Field::Src2 | Field::Data1 => 2,
        _ => return None,
    })
}

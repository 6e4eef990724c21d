//! Instructions that write the high half of a register and keep the low one, or store from it. They
//! save joining the halves, or taking them apart.

use rewave_isa::{Encoding, Opcode, OperandType, target::Features};

use super::{Selector, operands::Operands};
use crate::{
    lir::{Access, IntOp, Op, Space, Value},
    mir::{Bank, Kind, Modifiers, Operand, Selection},
};

/// The bit of [`Selection::HighHalves`] for the result.
const RESULT: u8 = 1 << 3;

/// Where a load of 16 bits from LDS was selected.
#[derive(Clone, Copy)]
pub(super) struct HalfLoad {
    /// That of a spare copy of its instruction, which is dead unless it is made to load both halves.
    index: usize,
    /// How many nodes with an effect came before it.
    effects: u32,
}

impl Selector<'_> {
    /// Notes a load that has just been selected, if it might come to fill half of a register.
    pub(super) fn note_half_load(&mut self, value: Value, access: Access) {
        // With SRAM ECC, such a load clears the other half.
        if access.bytes == 2
            && access.space == Space::Lds
            && !access.ordered
            && self.target.has(Features::REGISTER_HALVES)
        {
            let mut spare = self.last_inst().clone();
            spare.operands[0] = self.function.new_temp(Bank::Vector, 1);
            self.insts().push(spare);
            let load = HalfLoad { index: self.insts().len() - 1, effects: self.effects };
            self.half_loads.insert(value, load);
        }
    }

    /// Selects `high << 16 | low` by having the instruction that gives `high` write it in place.
    pub(super) fn join_halves(&mut self, shifted: Value, low: Value) -> Option<Operand> {
        let shift = self.operands_of(shifted, IntOp::Shl)?;
        if self.source.constant(shift[1]) != Some(16) {
            return None;
        }
        let high = shift[0];
        let low = match self.source.as_immediate(low, IntOp::And) {
            Some((bare, 0xffff)) if self.foldable(low).is_some() => bare,
            _ if self.source.nodes[low].known.fits_unsigned(16) => low,
            _ => return None,
        };
        // With other readers, the low half would have to be copied first.
        self.foldable(low)?;
        match self.foldable(high)?.op {
            Op::Load(_) => self.load_both_halves(high, low),
            Op::Valu(opcode) => self.compute_high_half(opcode, high, low),
            _ => None,
        }
    }

    /// Loads both halves where the later of two loads is.
    fn load_both_halves(&mut self, high: Value, low: Value) -> Option<Operand> {
        let high = *self.half_loads.get(&high)?;
        let low = *self.half_loads.get(&low)?;
        if high.effects != low.effects {
            return None;
        }
        let result = self.function.new_temp(Bank::Vector, 1);
        let insts = self.insts();
        let addresses = [high, low].map(|it| insts[it.index].uses()[0]);
        let [offset, low_offset] = [high, low].map(|it| insts[it.index].modifiers.offset);
        let both = &mut insts[high.index.max(low.index)];
        both.kind = Kind::Machine(Opcode::ds_read_u16_d16_hi);
        both.set_operands(&[result], &addresses);
        both.modifiers.offset = offset;
        both.modifiers.selection = Selection::WithLowHalf(low_offset as u16);
        // The first load may land before the second has read its address.
        both.may_not_overlap = true;
        Some(result)
    }

    fn compute_high_half(&mut self, opcode: Opcode, high: Value, low: Value) -> Option<Operand> {
        use Opcode::*;
        let is_conversion = matches!(opcode, v_cvt_f16_i16 | v_cvt_f16_u16 | v_cvt_f16_f32);
        let is_arithmetic = matches!(opcode, v_add_f16 | v_sub_f16 | v_mul_f16);
        // The instruction moves to here, where the mode must be the same.
        if !(is_conversion || is_arithmetic) || !self.mixes_precision {
            return None;
        }
        let forms = self.target.forms(opcode)?;
        let selection = match () {
            _ if forms.half_mask() & RESULT != 0 => Selection::HighHalves(RESULT),
            _ if forms.has(Encoding::Sdwa) => Selection::SdwaHighResult,
            _ => return None,
        };
        let args = &self.source.nodes[high].args;
        // Otherwise the instruction would have saved as much on an operand.
        let is_plain = |&arg: &Value| {
            self.locations[arg].is_vector()
                && !matches!(self.source.nodes[arg].op, Op::FNeg(_) | Op::FAbs(_))
                && (opcode.info().sources()[0].ty == OperandType::F32 || self.part(arg).is_none())
        };
        if !args.iter().chain([&low]).all(is_plain) {
            return None;
        }
        let operands: Operands = args.iter().chain([&low]).map(|&it| self.locations[it]).collect();
        let result = self.function.new_temp(Bank::Vector, 1);
        let inst = self.machine(opcode, &[result], &operands);
        inst.modifiers = Modifiers { selection, ..Modifiers::default() };
        inst.is_tied = true;
        Some(result)
    }

    /// The store that takes its byte or half from bit 16 on, and the dword that has `data` there.
    pub(super) fn store_of_high_half(&self, store: Opcode, data: Value) -> Option<(Opcode, Value)> {
        use Opcode::*;
        let opcode = match store {
            ds_write_b8 => ds_write_b8_d16_hi,
            ds_write_b16 => ds_write_b16_d16_hi,
            flat_store_byte => flat_store_byte_d16_hi,
            flat_store_short => flat_store_short_d16_hi,
            global_store_byte => global_store_byte_d16_hi,
            global_store_short => global_store_short_d16_hi,
            scratch_store_byte => scratch_store_byte_d16_hi,
            scratch_store_short => scratch_store_short_d16_hi,
            buffer_store_byte => buffer_store_byte_d16_hi,
            buffer_store_short => buffer_store_short_d16_hi,
            _ => return None,
        };
        self.target.forms(opcode)?;
        let (dword, 16) = self.source.as_immediate(data, IntOp::LShr)? else { return None };
        (self.homes[data] == Some(self.here) && self.locations[dword].is_vector())
            .then_some((opcode, dword))
    }
}

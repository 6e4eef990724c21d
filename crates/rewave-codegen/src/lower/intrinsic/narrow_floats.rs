//! Conversions to and from 8- and 4-bit floats. An intrinsic can choose the field of a dword that
//! it reads or replaces; the instruction always gets the lowest.

use rewave_ir::{self as ir, NarrowConversion};
use rewave_isa::Opcode;

use super::Site;
use crate::{
    diagnostic::Result,
    lir::{Ty, Value},
    lower::{Lowerer, Parts},
};

impl Lowerer<'_> {
    pub(super) fn narrow_float(
        &mut self,
        site: &Site,
        conversion: NarrowConversion,
    ) -> Result<Parts> {
        let NarrowConversion { narrows, field_bits, is_scaled } = conversion;
        let bits = field_bits.into();
        let opcode = self.named_instruction(site)?;
        let result = match *site.args {
            [old, ref sources @ .., field] if narrows && is_scaled => {
                let new = self.convert(site, opcode, sources, None)?;
                self.with_field(site, old, new, bits, field)?
            }
            [ref sources @ .., old, field] if narrows => {
                let new = self.convert(site, opcode, sources, None)?;
                self.with_field(site, old, new, bits, field)?
            }
            [old, source, scale, field, half] => {
                let new = self.convert(site, opcode, &[source, scale], Some((bits, field)))?;
                self.with_field(site, old, new, 16, half)?
            }
            [ref sources @ .., field] if !narrows => {
                self.convert(site, opcode, sources, Some((bits, field)))?
            }
            _ => return site.wrong_count(),
        };
        self.result_of(site, result)
    }

    /// `field` has the width and the number of the part of the first source that counts.
    fn convert(
        &mut self,
        site: &Site,
        opcode: Opcode,
        sources: &[ir::Value],
        field: Option<(u32, ir::Value)>,
    ) -> Result<Value> {
        if sources.len() != opcode.info().sources().len() {
            return site.wrong_count();
        }
        let mut operands = self.operands(site, opcode, sources)?;
        if let Some((bits, field)) = field {
            operands[0] = self.b.lshr(operands[0], bits * (self.immediate(site, field)? % 4) % 32);
            // An operand of half a register has no room for a wider constant.
            if self.b.as_constant(operands[0]).is_some() {
                operands[0] = self.b.zero_extend(operands[0], bits);
            }
        }
        Ok(self.b.valu(opcode, Ty::Dwords(opcode.info().operands[0].dwords), &operands))
    }

    fn with_field(
        &mut self,
        site: &Site,
        old: ir::Value,
        new: Value,
        bits: u32,
        field: ir::Value,
    ) -> Result<Value> {
        let shift = bits * (self.immediate(site, field)? % 4) % 32;
        let merged = [
            self.b.dword(((1 << bits) - 1) << shift),
            self.b.shl(new, shift),
            self.tuple(site, old, 1)?,
        ];
        Ok(self.b.valu(Opcode::v_bfi_b32, Ty::B32, &merged))
    }
}

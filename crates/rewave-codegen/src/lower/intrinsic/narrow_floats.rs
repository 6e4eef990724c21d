//! Conversions to and from 8- and 4-bit floats. An intrinsic can choose the field of a dword that
//! it reads or replaces; the instruction always gets the lowest.

use rewave_ir as ir;
use rewave_isa::Opcode;

use super::{Lowered, Site};
use crate::{
    diagnostic::Result,
    lir::{Ty, Value},
    lower::Lowerer,
};

impl Lowerer<'_> {
    pub(super) fn narrow_float_intrinsic(&mut self, site: &Site) -> Lowered {
        let name = &site.name["amdgcn.".len()..];
        let Some(rest) = name.strip_prefix("cvt.") else { return Ok(None) };
        let is_scaled = rest.starts_with("scalef32.");
        let (count, to, from) =
            match rest.trim_start_matches("scalef32.").split('.').collect::<Vec<_>>()[..] {
                ["pk", to, from] => (2, to, from),
                ["sr", to, from] if !is_scaled => (1, to, from),
                [to, from] => (1, to, from),
                _ => return Ok(None),
            };
        let bits = |ty| match ty {
            "fp8" | "bf8" => Some(8 * count),
            "fp4" => Some(4 * count),
            _ => None,
        };
        if bits(to).is_some() == bits(from).is_some() {
            return Ok(None);
        }
        let opcode = self.named_instruction(site, name)?;
        let result = match (bits(to), bits(from), site.args) {
            (Some(bits), _, &[old, ref sources @ .., field]) if is_scaled => {
                let new = self.convert(site, opcode, sources, None)?;
                self.with_field(site, old, new, bits, field)?
            }
            (Some(bits), _, &[ref sources @ .., old, field]) => {
                let new = self.convert(site, opcode, sources, None)?;
                self.with_field(site, old, new, bits, field)?
            }
            (_, Some(bits), &[old, source, scale, field, half]) => {
                let new = self.convert(site, opcode, &[source, scale], Some((bits, field)))?;
                self.with_field(site, old, new, 16, half)?
            }
            (_, Some(bits), &[ref sources @ .., field]) => {
                self.convert(site, opcode, sources, Some((bits, field)))?
            }
            _ => return site.wrong_count(),
        };
        self.result_of(site, result).map(Some)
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

//! Operations on vectors of bytes and 16-bit elements, a whole dword at a time.
//!
//! They apply only if every operand's elements already lie in their dwords, since bringing them
//! together costs more than it saves.

use rewave_ir::{self as ir, BinaryOp, Generic};
use rewave_isa::{Opcode, target::Features};
use smallvec::SmallVec;

use crate::{
    diagnostic::Result,
    lir::{Builder, Op, Ty, Value},
    lower::{Lowerer, Parts, shape},
};

/// The instruction that does a binary operation on two 16-bit integers, and whether it takes its
/// operands the other way round.
fn packed_binary(op: BinaryOp) -> Option<(Opcode, bool)> {
    Some(match op {
        BinaryOp::Add => (Opcode::v_pk_add_u16, false),
        BinaryOp::Sub => (Opcode::v_pk_sub_u16, false),
        BinaryOp::Mul => (Opcode::v_pk_mul_lo_u16, false),
        BinaryOp::Shl => (Opcode::v_pk_lshlrev_b16, true),
        BinaryOp::LShr => (Opcode::v_pk_lshrrev_b16, true),
        BinaryOp::AShr => (Opcode::v_pk_ashrrev_i16, true),
        _ => return None,
    })
}

fn packed_intrinsic(op: Generic) -> Option<Op> {
    Some(match op {
        Generic::SMin => Op::Valu(Opcode::v_pk_min_i16),
        Generic::SMax => Op::Valu(Opcode::v_pk_max_i16),
        Generic::UMin => Op::Valu(Opcode::v_pk_min_u16),
        Generic::UMax => Op::Valu(Opcode::v_pk_max_u16),
        Generic::SAddSat => Op::Clamped(Opcode::v_pk_add_i16),
        Generic::SSubSat => Op::Clamped(Opcode::v_pk_sub_i16),
        Generic::UAddSat => Op::Clamped(Opcode::v_pk_add_u16),
        Generic::USubSat => Op::Clamped(Opcode::v_pk_sub_u16),
        _ => return None,
    })
}

impl Builder {
    /// Two halves of which neither is a signalling NaN.
    fn quiet_pair(&mut self, pair: Value) -> Value {
        let is_result = matches!(
            self.op(pair),
            Op::Packed(..) | Op::Valu(Opcode::v_pk_min_f16 | Opcode::v_pk_max_f16)
        );
        let is_number = |bits: u64| !half::f16::from_bits(bits as u16).is_nan();
        let are_numbers = |bits| is_number(bits) && is_number(bits >> 16);
        if is_result || self.as_constant(pair).is_some_and(are_numbers) {
            return pair;
        }
        self.valu(Opcode::v_pk_max_f16, Ty::B32, &[pair, pair])
    }
}

impl Lowerer<'_> {
    /// Applies `f` to each dword of two vectors of one type, which the result has too.
    pub(in crate::lower) fn map_dwords(
        &mut self,
        operands: [ir::Value; 2],
        mut f: impl FnMut(&mut Builder, Value, Value) -> Value,
    ) -> Result<Option<Parts>> {
        let ty = self.source.ty(operands[0]);
        if !shape::crosses_edges_packed(self.types, ty) || self.source.ty(operands[1]) != ty {
            return Ok(None);
        }
        let bits = self.scalar_bits(operands[0]);
        let mut images = SmallVec::<[Parts; 2]>::new();
        for operand in operands {
            let parts = self.parts(operand)?;
            match self.b.image_at_hand(bits, &parts) {
                Some(image) if parts.len() > 1 => images.push(image),
                _ => return Ok(None),
            }
        }
        // Element by element, constants fold.
        if images.iter().flatten().all(|&dword| self.b.as_constant(dword).is_some()) {
            return Ok(None);
        }
        let dwords = images[0].iter().zip(&images[1]);
        let image: Parts = dwords.map(|(&x, &y)| f(&mut self.b, x, y)).collect();
        Ok(Some(self.b.read_image(self.types, ty, &image, 0)))
    }

    pub(in crate::lower) fn binary_on_pairs(
        &mut self,
        op: BinaryOp,
        operands: [ir::Value; 2],
    ) -> Result<Option<Parts>> {
        let Some((opcode, is_reversed)) = packed_binary(op) else { return Ok(None) };
        if self.scalar_bits(operands[0]) != 16 {
            return Ok(None);
        }
        self.map_dwords(operands, |b, x, y| {
            b.valu(opcode, Ty::B32, &if is_reversed { [y, x] } else { [x, y] })
        })
    }

    pub(in crate::lower) fn intrinsic_on_pairs(
        &mut self,
        op: Generic,
        operands: &[ir::Value],
    ) -> Result<Option<Parts>> {
        match (packed_intrinsic(op), operands) {
            (Some(op), &[x, y]) if self.scalar_bits(x) == 16 => {
                self.map_dwords([x, y], |b, x, y| b.emit(op, Ty::B32, &[x, y]))
            }
            _ => Ok(None),
        }
    }

    /// `minnum` and its relatives that pass over a NaN.
    pub(in crate::lower) fn extremum_of_pairs(
        &mut self,
        op: Generic,
        operands: &[ir::Value],
        flags: ir::Flags,
    ) -> Result<Option<Parts>> {
        let opcode = match op {
            Generic::MinNum | Generic::MinimumNum => Opcode::v_pk_min_f16,
            Generic::MaxNum | Generic::MaximumNum => Opcode::v_pk_max_f16,
            _ => return Ok(None),
        };
        let &[x, y] = operands else { return Ok(None) };
        if self.types.scalar(self.source.ty(x)) != ir::Type::HALF {
            return Ok(None);
        }
        let takes_any =
            flags.contains(ir::Flags::NNAN) || self.target.has(Features::FIXED_NAN_MODE);
        self.map_dwords([x, y], |b, x, y| {
            let operands = [x, y].map(|pair| if takes_any { pair } else { b.quiet_pair(pair) });
            b.valu(opcode, Ty::B32, &operands)
        })
    }
}

//! The `llvm.amdgcn` intrinsics that look across the lanes of a wave.

use rewave_ir::{
    self as ir,
    Amdgcn::{self, *},
    FloatPredicate, IntPredicate, Type,
};
use rewave_isa::{Dpp, Opcode};

use super::{Lowered, Site};
use crate::{
    Diagnostic,
    diagnostic::Result,
    lir::{Builder, IntOp, Op, Ty, Value},
    lower::{Lowerer, Parts, shape::one},
};

/// The predicates in the order of LLVM's numbers for them, which start at 32 for integers.
const INT_PREDICATES: [IntPredicate; 10] = {
    use IntPredicate::*;
    [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle]
};
const FLOAT_PREDICATES: [FloatPredicate; 16] = {
    use FloatPredicate::*;
    [False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True]
};

/// The operation of a `wave.reduce` intrinsic, and the value that it leaves unchanged.
fn reduction(op: Amdgcn) -> Option<(IntOp, u32)> {
    Some(match op {
        WaveReduceUMin => (IntOp::UMin, u32::MAX),
        WaveReduceUMax => (IntOp::UMax, 0),
        WaveReduceMin => (IntOp::SMin, i32::MAX as u32),
        WaveReduceMax => (IntOp::SMax, i32::MIN as u32),
        WaveReduceAdd => (IntOp::Add, 0),
        WaveReduceSub => (IntOp::Sub, 0),
        WaveReduceAnd => (IntOp::And, u32::MAX),
        WaveReduceOr => (IntOp::Or, 0),
        WaveReduceXor => (IntOp::Xor, 0),
        _ => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn lane_intrinsic(&mut self, site: &Site, op: Amdgcn) -> Lowered {
        let parts = match op {
            ReadFirstLane => self
                .each_dword(site.exactly::<1>()?, |b, x| b.emit(Op::ReadFirstLane, Ty::B32, &x))?,
            ReadLane => {
                let [value, lane] = site.exactly()?;
                let lane = self.scalar(lane)?;
                self.each_dword([value], |b, [x]| b.emit(Op::ReadLane, Ty::B32, &[x, lane]))?
            }
            WriteLane => {
                let [value, lane, rest] = site.exactly()?;
                let lane = self.scalar(lane)?;
                self.each_dword([value, rest], |b, [x, rest]| {
                    b.emit(Op::WriteLane, Ty::B32, &[x, lane, rest])
                })?
            }
            DsBpermute | DsPermute => {
                let opcode =
                    if op == DsPermute { Opcode::ds_permute_b32 } else { Opcode::ds_bpermute_b32 };
                self.each_dword(site.exactly::<2>()?, |b, x| {
                    b.emit(Op::Permute(opcode, 0), Ty::B32, &x)
                })?
            }
            DsSwizzle => {
                let [value, pattern] = site.exactly()?;
                let op = Op::Permute(Opcode::ds_swizzle_b32, self.immediate(site, pattern)? as u16);
                self.each_dword([value], |b, x| b.emit(op, Ty::B32, &x))?
            }
            UpdateDpp | MovDpp => {
                let (old, source, fields) = match *site.args {
                    [source, a, b, c, d] if op == MovDpp => (source, source, [a, b, c, d]),
                    _ => site
                        .exactly()
                        .map(|[old, source, a, b, c, d]| (old, source, [a, b, c, d]))?,
                };
                let [ctrl, row_mask, bank_mask, bound_ctrl] =
                    fields.map(|field| self.immediate(site, field));
                let dpp = Dpp {
                    lanes: None,
                    ctrl: ctrl? as u16,
                    row_mask: row_mask? as u8 & 0xf,
                    bank_mask: bank_mask? as u8 & 0xf,
                    bound_ctrl: bound_ctrl? != 0,
                    fetch_inactive: false,
                };
                if !dpp.is_valid(self.target) {
                    return Err(Diagnostic::error(format!(
                        "{} has no lane pattern {:#x} for `llvm.{}`",
                        self.target.name(),
                        dpp.ctrl,
                        site.name
                    )));
                }
                self.each_dword([old, source], |b, x| b.emit(Op::MoveDpp(dpp), Ty::B32, &x))?
            }
            Permlane64 => {
                let op = Op::PerLane(self.available(site, Opcode::v_permlane64_b32)?);
                self.each_dword(site.exactly::<1>()?, |b, x| b.emit(op, Ty::B32, &x))?
            }
            MbcntLo | MbcntHi => {
                let opcode = if op == MbcntLo {
                    Opcode::v_mbcnt_lo_u32_b32
                } else {
                    Opcode::v_mbcnt_hi_u32_b32
                };
                self.each_dword(site.exactly::<2>()?, |b, x| {
                    b.emit(Op::PerLane(opcode), Ty::B32, &x)
                })?
            }
            Ballot => {
                let condition = self.scalar(site.exactly::<1>()?[0])?;
                self.ballot(site, condition)
            }
            ICmp | FCmp => {
                let condition = self.numbered_comparison(site)?;
                self.ballot(site, condition)
            }
            InverseBallot => {
                let [mask] = site.exactly()?;
                if self.scalar_bits(mask) != self.target.wave_size() {
                    return site.unsupported_type(self.types, self.source.ty(mask));
                }
                let mask = self.scalar(mask)?;
                one(self.b.emit(Op::InverseBallot, Ty::Bool, &[mask]))
            }
            _ if let Some((op, identity)) = reduction(op) => {
                if site.ty != Type::I32 {
                    return site.unsupported_type(self.types, site.ty);
                }
                let value = self.scalar(site.exactly::<2>()?[0])?;
                one(self.b.reduce_lanes(op, value, identity))
            }
            _ => return Ok(None),
        };
        Ok(Some(parts))
    }

    /// Moves values of one type a dword at a time.
    pub(super) fn each_dword<const N: usize>(
        &mut self,
        operands: [ir::Value; N],
        mut f: impl FnMut(&mut Builder, [Value; N]) -> Value,
    ) -> Result<Parts> {
        let ty = self.source.ty(operands[0]);
        let mut images = Vec::new();
        for operand in operands {
            if self.source.ty(operand) != ty {
                return Err(Diagnostic::error("the operands of this intrinsic must have one type"));
            }
            let parts = self.parts(operand)?;
            images.push(self.b.image(self.types, ty, &parts));
        }
        let image: Parts = (0..images[0].len())
            .map(|at| f(&mut self.b, std::array::from_fn(|n| images[n][at])))
            .collect();
        Ok(self.b.read_image(self.types, ty, &image, 0))
    }

    fn ballot(&mut self, site: &Site, condition: Value) -> Parts {
        let condition = self.b.truth(condition);
        let mask = self.b.emit(Op::Ballot, Ty::B64, &[condition]);
        let limbs = self.b.dwords(mask);
        self.b.resize(&limbs, 64, self.types.bits(site.ty) as u32, false)
    }

    fn numbered_comparison(&mut self, site: &Site) -> Result<Value> {
        let [x, y, number] = site.exactly()?;
        let number = self.immediate(site, number)? as usize;
        let float = self.float_type(x);
        let bits = self.scalar_bits(x);
        let is_float = self.types.is_float(self.source.ty(x));
        let x = self.numbers(x)?;
        let y = self.numbers(y)?;
        match (FLOAT_PREDICATES.get(number), INT_PREDICATES.get(number.wrapping_sub(32))) {
            (Some(&predicate), _) if is_float => {
                let x = self.b.float_operand(float, &x);
                let y = self.b.float_operand(float, &y);
                Ok(self.b.fcmp(predicate, float.format(), x, y))
            }
            (_, Some(&predicate)) if !is_float => {
                Ok(self.b.compare_integers(predicate, bits, &x, &y))
            }
            _ => Err(Diagnostic::error(format!(
                "{number} is not a predicate of `llvm.{}`",
                site.name
            ))),
        }
    }
}

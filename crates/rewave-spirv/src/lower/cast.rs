//! Casts.

use rewave_ir::{CastOp, Constant, Value};
use rspirv::spirv::Op;

use super::{Lowering, lowering::Pointer, number::Number, types::Shape};
use crate::{
    Result, inexpressible,
    registry::{Entry, Storage},
    stream::operands,
};

impl Lowering<'_> {
    pub(super) fn cast(&mut self, value: Value, op: CastOp, operand: Value) -> Result<()> {
        use CastOp::*;
        match (op, self.storage(self.ty(value))?) {
            (Bitcast, Some(_)) => self.copy(value, operand),
            (Bitcast, None) => self.bitcast(value, operand),
            (AddrSpaceCast, Some(storage)) => self.change_storage(value, operand, storage),
            (IntToPtr, Some(storage)) => {
                let address = self.number(operand)?;
                let pointee = self.deduced_pointee(value);
                let address = self.resize(address, 64, false);
                let ty = self.pointer_type(storage, pointee);
                let id = self.emit(Op::ConvertUToPtr, ty, operands![address]);
                self.set_pointer(value, Pointer { id, storage, pointee });
                Ok(())
            }
            (PtrToInt, _) => {
                let address = self.address_of(operand)?;
                let shape = self.shape(self.ty(value))?;
                let result = self.resize(address, shape.bits, false);
                self.set(value, result.id)
            }
            _ => self.elementwise(value, [operand], |this, to, [a]| Ok(this.convert(op, a, to))),
        }
    }

    pub(super) fn convert(&mut self, op: CastOp, a: Number, to: Shape) -> Number {
        use CastOp::*;
        match op {
            FpTrunc | FpExt => self.compute(Op::FConvert, to, operands![a]),
            FpToUi | FpToSi => {
                let op = if op == FpToSi { Op::ConvertFToS } else { Op::ConvertFToU };
                let wide = self.compute(op, to.container(), operands![a]);
                self.resize(wide, to.bits, false)
            }
            UiToFp | SiToFp => {
                let wide = self.extend(a, op == SiToFp);
                let op = if op == SiToFp { Op::ConvertSToF } else { Op::ConvertUToF };
                self.compute(op, to, operands![wide])
            }
            _ => self.resize(a, to.bits, op == SExt),
        }
    }

    pub(super) fn address_of(&mut self, pointer: Value) -> Result<Number> {
        if self.ir.types.vector_len(self.ty(pointer)).is_some() {
            return inexpressible("a vector of pointers");
        }
        let pointer = self.pointer(pointer)?;
        Ok(self.compute(Op::ConvertPtrToU, Shape::I64, operands![pointer.id]))
    }

    fn change_storage(&mut self, value: Value, operand: Value, storage: Storage) -> Result<()> {
        use Storage::*;
        let from = self.pointer(operand)?;
        let ty = self.pointer_type(storage, from.pointee);
        let is_null = self.constant_of(operand) == Some(&Constant::Null);
        let id = match (from.storage, storage) {
            _ if is_null => self.intern(Entry::Null(ty)),
            (Function | CrossWorkgroup | Workgroup, Generic) => {
                self.emit(Op::PtrCastToGeneric, ty, operands![from.id])
            }
            (Generic, Function | CrossWorkgroup | Workgroup) => {
                self.emit(Op::GenericCastToPtr, ty, operands![from.id])
            }
            (from, to) => return inexpressible(format!("a cast from {from:?} to {to:?} memory")),
        };
        self.set_pointer(value, Pointer { id, storage, ..from });
        Ok(())
    }

    fn bitcast(&mut self, value: Value, operand: Value) -> Result<()> {
        let from = self.shape(self.ty(operand))?;
        let to = self.shape(self.ty(value))?;
        let is_legal = |shape: Shape| !shape.is_odd() && !shape.is_split();
        if is_legal(from) && is_legal(to) {
            let number = self.number(operand)?;
            let result = self.reinterpret(number, to);
            return self.set(value, result.id);
        }
        let lanes = self.lanes(operand)?;
        let lanes = self.repack(&lanes, to);
        self.set_lanes(value, &lanes);
        Ok(())
    }

    /// Cuts the bits of some scalars, lowest first, into the lanes of `to`. Missing bits are zero.
    pub(super) fn repack(&mut self, scalars: &[Number], to: Shape) -> Vec<Number> {
        let source_bits = scalars[0].shape.bits;
        let lane_bits = to.bits;
        let working_bits = Shape::int(source_bits.max(lane_bits)).container().bits;
        let widen = |&scalar: &Number| {
            let bits = self.bits_of(scalar);
            self.resize(bits, working_bits, false)
        };
        let sources: Vec<_> = scalars.iter().map(widen).collect();
        let lane = |lane: u32| {
            let start = lane * lane_bits;
            let mut sum = None;
            let overlapping = start / source_bits..(start + lane_bits).div_ceil(source_bits);
            for at in overlapping.filter(|&at| (at as usize) < sources.len()) {
                let source = sources[at as usize];
                let part = match i64::from(at * source_bits) - i64::from(start) {
                    0 => source,
                    up @ 1.. => self.binary_with(Op::ShiftLeftLogical, source, up as u64),
                    down => self.binary_with(Op::ShiftRightLogical, source, down.unsigned_abs()),
                };
                sum = Some(sum.map_or(part, |sum| self.binary(Op::BitwiseOr, sum, part)));
            }
            let bits =
                self.resize(sum.expect("each lane starts within the source"), lane_bits, false);
            self.reinterpret(bits, to.scalar())
        };
        (0..to.lanes).map(lane).collect()
    }
}

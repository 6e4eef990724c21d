//! LLVM's generic intrinsics on whole vectors: reductions, rearrangements and masked accesses.

use rewave_ir::{
    self as ir, BinaryOp,
    Generic::{self, *},
    Reduction,
};

use super::{Lowered, Site, float};
use crate::{
    diagnostic::Result,
    lir::{IntOp, Values},
    lower::{Lowerer, Parts, shape},
};

impl Lowerer<'_> {
    pub(super) fn vector_intrinsic(&mut self, site: &Site, op: Generic) -> Lowered {
        if let Some(step) = op.reduction() {
            return self.reduce(site, step);
        }
        let each = shape::part_count(self.types, self.types.scalar(site.ty));
        let count = shape::part_count(self.types, site.ty);
        Ok(Some(match op {
            VectorReverse => {
                self.parts(site.exactly::<1>()?[0])?.rchunks(each).flatten().copied().collect()
            }
            VectorExtract => {
                let [vector, start] = site.exactly()?;
                let start = self.immediate(site, start)? as usize * each;
                self.parts(vector)?.into_iter().skip(start).take(count).collect()
            }
            VectorInsert => {
                let [vector, piece, start] = site.exactly()?;
                let mut parts = self.parts(vector)?;
                let start = self.immediate(site, start)? as usize * each;
                parts
                    .iter_mut()
                    .skip(start)
                    .zip(self.parts(piece)?)
                    .for_each(|(slot, part)| *slot = part);
                parts
            }
            StepVector => {
                (0..(count / each) as u32).flat_map(|index| self.b.small(index, each)).collect()
            }
            MaskedLoad | MaskedGather => self.masked_access(site, true)?,
            MaskedStore | MaskedScatter => self.masked_access(site, false)?,
            _ => return Ok(None),
        }))
    }

    /// Folds from the first element to the last, which is the order that strict sums need.
    fn reduce(&mut self, site: &Site, step: Reduction) -> Lowered {
        use {BinaryOp::*, Reduction::*};
        let is_vector = |&&last: &&_| self.types.vector_len(self.source.ty(last)).is_some();
        let Some(&vector) = site.args.last().filter(is_vector) else { return Ok(None) };
        let bits = self.scalar_bits(vector);
        let float = self.float_type(vector);
        let each = self.element_size(vector);
        let mut parts = Parts::new();
        for &operand in site.args {
            let is_logical = matches!(step, Binary(And | Or | Xor));
            parts.extend(if is_logical { self.parts(operand)? } else { self.numbers(operand)? });
        }
        let b = &mut self.b;
        let mut total = Parts::from_slice(&parts[..each]);
        for element in parts.chunks(each).skip(1) {
            total = match step {
                Binary(Add) => b.add_limbs(&total, element),
                Binary(Mul) => b.mul_limbs(&total, element, each),
                Binary(And) => b.bitwise(IntOp::And, &total, element),
                Binary(Or) => b.bitwise(IntOp::Or, &total, element),
                Binary(Xor) => b.bitwise(IntOp::Xor, &total, element),
                Intrinsic(op) if let Some(predicate) = op.extremum_predicate() => {
                    b.pick(predicate, bits, &total, element)
                }
                _ => {
                    let format = float.format();
                    let x = b.float_operand(float, &total);
                    let y = b.float_operand(float, element);
                    let result = match step {
                        Binary(FAdd) => b.fadd(format, x, y),
                        Binary(FMul) => b.fmul(format, x, y),
                        Intrinsic(op) if let Some(extremum) = float::extremum(op) => {
                            extremum(b, format, x, y)
                        }
                        _ => return Ok(None),
                    };
                    b.float_result(float, result)
                }
            };
        }
        Ok(Some(self.as_type(site.ty, total)))
    }

    fn masked_access(&mut self, site: &Site, is_load: bool) -> Result<Parts> {
        // Before LLVM 22 the alignment was an argument, after the pointer. Each element is taken
        // as unaligned, which every address space allows.
        let (data, pointers, mask) = match (is_load, site.args) {
            (true, &[pointers, mask, data] | &[pointers, _, mask, data]) => (data, pointers, mask),
            (false, &[data, pointers, mask] | &[data, pointers, _, mask]) => (data, pointers, mask),
            _ => return site.exactly::<3>().map(|_| Parts::new()),
        };
        let types = self.types;
        let element = self.types.scalar(self.source.ty(data));
        let pointer_type = self.source.ty(pointers);
        if types.vector_len(self.source.ty(data)).is_none()
            || types.address_space(types.scalar(pointer_type)).is_none()
            || !types.bits(element).is_multiple_of(8)
            || types.scalar(self.source.ty(mask)) != ir::Type::I1
        {
            return site.unsupported_type(types, self.source.ty(data));
        }
        let bytes = types.store_size(element);
        let each = self.element_size(data);
        let values = self.parts(data)?;
        let addresses = self.parts(pointers)?;
        let mask = self.parts(mask)?;
        let addresses = addresses.chunks(self.element_size(pointers)).cycle();
        let stride = if types.vector_len(pointer_type).is_some() { 0 } else { bytes };
        let mut result = Parts::new();
        for (index, ((value, address), enabled)) in
            (0..).zip(values.chunks(each).zip(addresses).zip(mask))
        {
            let address = self.b.pack(address);
            let address = self.b.add_constant(address, (index * stride) as i64);
            let place = self.place_of(pointer_type, address, 1)?;
            result.extend(self.b.when(enabled, if is_load { value } else { &[] }, |b| {
                if is_load {
                    return b.load(place, bytes as u32).into_iter().collect();
                }
                b.store(place, value, bytes as u32);
                Values::new()
            }));
        }
        Ok(result)
    }
}

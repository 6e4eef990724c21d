//! LLVM's generic intrinsics on whole vectors: reductions, rearrangements and masked accesses.

use rewave_ir as ir;

use super::{Lowered, Site, float, integer};
use crate::{
    diagnostic::Result,
    lir::{IntOp, Values},
    lower::{Lowerer, Parts, shape},
};

impl Lowerer<'_> {
    pub(super) fn vector_intrinsic(&mut self, site: &Site) -> Lowered {
        if let Some(operation) = site.name.strip_prefix("vector.reduce.") {
            return self.reduce(site, operation);
        }
        let each = shape::part_count(self.types, self.types.scalar(site.ty));
        let count = shape::part_count(self.types, site.ty);
        Ok(Some(match site.name.trim_start_matches("experimental.") {
            "vector.reverse" => {
                self.parts(site.exactly::<1>()?[0])?.rchunks(each).flatten().copied().collect()
            }
            "vector.extract" => {
                let [vector, start] = site.exactly()?;
                let start = self.immediate(site, start)? as usize * each;
                self.parts(vector)?.into_iter().skip(start).take(count).collect()
            }
            "vector.insert" => {
                let [vector, piece, start] = site.exactly()?;
                let (mut parts, start) =
                    (self.parts(vector)?, self.immediate(site, start)? as usize * each);
                parts
                    .iter_mut()
                    .skip(start)
                    .zip(self.parts(piece)?)
                    .for_each(|(slot, part)| *slot = part);
                parts
            }
            "stepvector" => {
                (0..(count / each) as u32).flat_map(|index| self.b.small(index, each)).collect()
            }
            "masked.load" | "masked.gather" => self.masked_access(site, true)?,
            "masked.store" | "masked.scatter" => self.masked_access(site, false)?,
            _ => return Ok(None),
        }))
    }

    /// Folds from the first element to the last, which is the order that strict sums need.
    fn reduce(&mut self, site: &Site, operation: &str) -> Lowered {
        let is_vector = |&&last: &&_| self.types.vector_len(self.source.ty(last)).is_some();
        let Some(&vector) = site.args.last().filter(is_vector) else { return Ok(None) };
        let (bits, float, each) =
            (self.scalar_bits(vector), self.float_type(vector), self.element_size(vector));
        let mut parts = Parts::new();
        for &operand in site.args {
            let is_logical = matches!(operation, "and" | "or" | "xor");
            parts.extend(if is_logical { self.parts(operand)? } else { self.numbers(operand)? });
        }
        let b = &mut self.b;
        let mut total = Parts::from_slice(&parts[..each]);
        for element in parts.chunks(each).skip(1) {
            total = match operation {
                "add" => b.add_limbs(&total, element),
                "mul" => b.mul_limbs(&total, element, each),
                "and" => b.bitwise(IntOp::And, &total, element),
                "or" => b.bitwise(IntOp::Or, &total, element),
                "xor" => b.bitwise(IntOp::Xor, &total, element),
                _ if let Some(predicate) = integer::extremum_predicate(operation) => {
                    b.pick(predicate, bits, &total, element)
                }
                _ => {
                    let (format, x, y) = (
                        float.format(),
                        b.float_operand(float, &total),
                        b.float_operand(float, element),
                    );
                    let extremum = match operation {
                        "fmin" => "minnum",
                        "fmax" => "maxnum",
                        other => other.trim_start_matches('f'),
                    };
                    let result = match (operation, float::extremum(extremum)) {
                        ("fadd", _) => b.fadd(format, x, y),
                        ("fmul", _) => b.fmul(format, x, y),
                        (_, Some(extremum)) => extremum(b, format, x, y),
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
        let (types, element, pointer_type) =
            (self.types, self.types.scalar(self.source.ty(data)), self.source.ty(pointers));
        if types.vector_len(self.source.ty(data)).is_none()
            || types.address_space(types.scalar(pointer_type)).is_none()
            || !types.bits(element).is_multiple_of(8)
            || types.scalar(self.source.ty(mask)) != ir::Type::I1
        {
            return site.unsupported_type(types, self.source.ty(data));
        }
        let (bytes, each) = (types.store_size(element), self.element_size(data));
        let (values, addresses, mask) =
            (self.parts(data)?, self.parts(pointers)?, self.parts(mask)?);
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

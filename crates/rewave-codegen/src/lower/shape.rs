//! How a type is cut into parts, and how parts map to the type's bits in memory.

use rewave_ir::{Function, Type, TypeKind, Types};
use rewave_isa::Opcode;
use smallvec::{SmallVec, smallvec};

use crate::{
    diagnostic::{Result, unsupported},
    index::short_list,
    lir::{Builder, IntOp, Op, Ty, Value},
};

pub(super) type Parts = SmallVec<[Value; 8]>;

pub(super) fn one(value: Value) -> Parts {
    short_list(&[value])
}

/// The most dwords that one SSA value may take.
const MAX_VALUE_DWORDS: u64 = 4096;
const MAX_INTEGER_BITS: u64 = 4096;

pub(super) fn check_sizes(function: &Function) -> Result<()> {
    let types = &function.types;
    let check = |ty: Type| {
        if types.bits(ty) > 32 * MAX_VALUE_DWORDS || part_count(types, ty) as u64 > MAX_VALUE_DWORDS
        {
            let ty = types.display(ty);
            return unsupported(format_args!(
                "a value of type `{ty}`, with more than {MAX_VALUE_DWORDS} parts,"
            ));
        }
        if types.int_bits(types.scalar(ty)).is_some_and(|bits| u64::from(bits) > MAX_INTEGER_BITS) {
            return unsupported(format_args!("an integer of more than {MAX_INTEGER_BITS} bits"));
        }
        Ok(())
    };
    check(function.signature.result)?;
    let mut values =
        function.values.iter().filter(|(_, data)| !(1..=64).contains(&types.bits(data.ty)));
    values.try_for_each(|(value, data)| {
        check(data.ty).map_err(|error| error.at(function.instruction(value).map(|_| value)))
    })
}

#[inline]
pub(super) fn part_count(types: &Types, ty: Type) -> usize {
    match types.depth(ty) {
        0 => types.bits(ty).div_ceil(32) as usize,
        _ => compound_part_count(types, ty),
    }
}

fn compound_part_count(types: &Types, ty: Type) -> usize {
    match *types.kind(ty) {
        _ if types.bits(ty) == 0 => 0,
        TypeKind::Vector { element, len } => part_count(types, element) * len as usize,
        TypeKind::Array { element, len } => part_count(types, element) * len as usize,
        TypeKind::Struct { ref fields, .. } => {
            fields.iter().map(|&field| part_count(types, field)).sum()
        }
        _ => types.bits(ty).div_ceil(32) as usize,
    }
}

/// Visits the scalars and vectors in a type, each with its offset in bits.
pub(super) fn for_each_member(
    types: &Types,
    ty: Type,
    offset: u32,
    visit: &mut impl FnMut(Type, u32),
) {
    if types.bits(ty) == 0 {
    } else if types.is_aggregate(ty) {
        for (member, at) in (0..).map_while(|index| types.member(ty, index)) {
            for_each_member(types, member, offset + 8 * at as u32, visit);
        }
    } else {
        visit(ty, offset);
    }
}

/// Visits the scalars in a type, each with its offset in bits.
pub(super) fn for_each_scalar(types: &Types, ty: Type, mut visit: impl FnMut(Type, u32)) {
    for_each_member(types, ty, 0, &mut |member, offset| {
        let scalar = types.scalar(member);
        for index in 0..types.vector_len(member).unwrap_or(1) {
            visit(scalar, offset + index * types.bits(scalar) as u32);
        }
    });
}

/// A vector of bytes or halves crosses an edge as its image, which takes fewer registers.
pub(super) fn crosses_edges_packed(types: &Types, ty: Type) -> bool {
    types.vector_len(ty).is_some() && matches!(types.bits(types.scalar(ty)), 8 | 16)
}

/// The types in which a value crosses an edge. With `in_pairs`, a 64-bit scalar or two floats stay
/// whole, and so keep an aligned pair of registers.
pub(super) fn edge_types(types: &Types, ty: Type, in_pairs: bool) -> SmallVec<[Ty; 16]> {
    if crosses_edges_packed(types, ty) {
        return smallvec![Ty::B32; types.bits(ty).div_ceil(32) as usize];
    }
    if types.scalar(ty) == Type::FLOAT && types.bits(ty).is_multiple_of(64) && in_pairs {
        return smallvec![Ty::B64; types.bits(ty) as usize / 64];
    }
    let mut result = SmallVec::new();
    for_each_scalar(types, ty, |scalar, _| match types.bits(scalar) {
        1 => result.push(Ty::Bool),
        33..=64 if in_pairs => result.push(Ty::B64),
        bits => result.extend((0..bits.div_ceil(32)).map(|_| Ty::B32)),
    });
    result
}

/// Some bits of an image, held in the low bits of a dword.
#[derive(Clone, Copy)]
struct Field {
    value: Value,
    offset: u32,
    bits: u32,
}

impl Builder {
    /// A boolean as 0 or 1; anything else as it is.
    pub(super) fn number(&mut self, part: Value) -> Value {
        if self.ty(part) == Ty::Bool { self.select_constant(part, 1, 0) } else { part }
    }

    /// The lowest bit of a dword; a boolean as it is.
    pub(super) fn truth(&mut self, part: Value) -> Value {
        if self.ty(part) == Ty::Bool {
            return part;
        }
        let bit = self.and(part, 1);
        self.compare(rewave_ir::IntPredicate::Ne, bit, 0)
    }

    /// The dwords that hold a value in memory. Bytes past its end hold anything.
    pub(super) fn image(&mut self, types: &Types, ty: Type, parts: &[Value]) -> Parts {
        if !types.is_aggregate(ty) && types.bits(types.scalar(ty)).is_multiple_of(32) {
            return short_list(parts);
        }
        let total = 8 * types.store_size(ty) as u32;
        let mut fields = Vec::with_capacity(parts.len());
        for_each_scalar(types, ty, |scalar, offset| {
            let bits = types.bits(scalar) as u32;
            for low in (0..bits).step_by(32) {
                let value = self.number(parts[fields.len()]);
                fields.push(Field { value, offset: offset + low, bits: (bits - low).min(32) });
            }
        });
        let mut image = Parts::from_elem(self.undef(Ty::B32), total.div_ceil(32) as usize);
        fields.retain(|field| !matches!(self.op(field.value), Op::Undef));
        for group in fields.chunk_by(|a, b| a.offset / 32 == b.offset / 32) {
            let index = group[0].offset as usize / 32;
            if let [low, high] = *group
                && (low.bits, high.bits, high.offset % 32) == (16, 16, 16)
                && self.common_source(group).is_none()
                && let Some(both) = self.narrow_together([low.value, high.value])
            {
                image[index] = both;
                continue;
            }
            match self.common_source(group) {
                Some(source) if matches!(self.op(image[index]), Op::Undef) => image[index] = source,
                _ => group.iter().for_each(|&field| self.deposit(&mut image, field, total)),
            }
        }
        image
    }

    /// Two floats that were each rounded to 16 bits, rounded again by one instruction that also joins
    /// them.
    pub(super) fn narrow_together(&mut self, halves: [Value; 2]) -> Option<Value> {
        if self.changes_mode {
            return None;
        }
        let (opcode, low) = self.before_narrowing(halves[0])?;
        let (other, high) = self.before_narrowing(halves[1])?;
        if opcode != other {
            return None;
        }
        self.target.forms(opcode)?;
        Some(self.valu(opcode, Ty::B32, &[low, high]))
    }

    /// The instruction that rounds two floats as this half was rounded, and the float that it was.
    fn before_narrowing(&self, half: Value) -> Option<(Opcode, Value)> {
        use Opcode::{v_cvt_f16_f32, v_cvt_pk_bf16_f32, v_cvt_pk_f16_f32};
        let (dword, index) = match self.function.as_immediate(half, IntOp::LShr) {
            Some((dword, 16)) => (dword, 1),
            _ => (half, 0),
        };
        let opcode = match self.op(dword) {
            Op::Valu(v_cvt_f16_f32) if index == 0 => v_cvt_pk_f16_f32,
            Op::Valu(opcode @ (v_cvt_pk_f16_f32 | v_cvt_pk_bf16_f32)) => opcode,
            _ => return None,
        };
        Some((opcode, self.arg(dword, index)))
    }

    /// The image of elements of 8 or 16 bits, if making it takes no instruction.
    pub(super) fn image_at_hand(&mut self, bits: u32, elements: &[Value]) -> Option<Parts> {
        let dword = |elements: &[Value]| {
            let field = |(index, &value)| Field { value, offset: index * bits, bits };
            let fields: SmallVec<[Field; 4]> = (0..).zip(elements).map(field).collect();
            let constant = fields.iter().try_fold(0, |dword, field| {
                let element = self.as_constant(field.value)? & ((1 << bits) - 1);
                Some(dword | element << field.offset)
            });
            match constant {
                Some(constant) => Some(self.constant(constant, Ty::B32)),
                None => self.common_source(&fields),
            }
        };
        elements.chunks(32 / bits as usize).map(dword).collect()
    }

    /// The dword that these whole bytes were cut from, if they are going back to their places.
    fn common_source(&self, fields: &[Field]) -> Option<Value> {
        let source = |field: &Field| match field.offset % 32 {
            shift if !field.bits.is_multiple_of(8) || shift + field.bits > 32 => None,
            0 => Some(field.value),
            shift => {
                let (source, amount) = self.function.as_immediate(field.value, IntOp::LShr)?;
                (amount == shift.into()).then_some(source)
            }
        };
        source(&fields[0]).filter(|&first| fields.iter().all(|field| source(field) == Some(first)))
    }

    fn deposit(&mut self, image: &mut [Value], Field { value, offset, bits }: Field, total: u32) {
        let index = offset as usize / 32;
        let shift = offset % 32;
        let nothing_above = shift + bits == 32 || offset + bits == total;
        let value = if nothing_above { value } else { self.zero_extend(value, bits) };
        let mut merge = |b: &mut Self, index: usize, piece| {
            image[index] = if matches!(b.op(image[index]), Op::Undef) {
                piece
            } else {
                b.or(piece, image[index])
            };
        };
        let low = self.shl(value, shift);
        merge(self, index, low);
        if shift + bits > 32 {
            let high = self.lshr(value, 32 - shift);
            merge(self, index + 1, high);
        }
    }

    /// The parts of a value whose bits start `start` bits into an image.
    pub(super) fn read_image(
        &mut self,
        types: &Types,
        ty: Type,
        image: &[Value],
        start: u32,
    ) -> Parts {
        let mut parts = Parts::new();
        for_each_scalar(types, ty, |scalar, offset| {
            let bits = types.bits(scalar) as u32;
            for low in (0..bits).step_by(32) {
                let at = start + offset + low;
                let index = at as usize / 32;
                let shift = at % 32;
                let part = if shift + (bits - low).min(32) > 32 {
                    let amount = self.dword(shift);
                    self.funnel_right(image[index + 1], image[index], amount)
                } else {
                    self.lshr(image[index], shift)
                };
                parts.push(if bits == 1 { self.truth(part) } else { part });
            }
        });
        parts
    }

    /// The low dword of `high:low` shifted right by the low five bits of `amount`.
    pub(super) fn funnel_right(&mut self, high: Value, low: Value, amount: Value) -> Value {
        let is_constant = |value| self.as_constant(value).is_some();
        match self.as_constant(amount).map(|amount| amount as u32 % 32) {
            Some(0) => low,
            Some(shift) if is_constant(high) || is_constant(low) => {
                let high = self.shl(high, 32 - shift);
                let low = self.lshr(low, shift);
                self.or(high, low)
            }
            _ => self.emit(Op::FunnelRight, Ty::B32, &[high, low, amount]),
        }
    }
}

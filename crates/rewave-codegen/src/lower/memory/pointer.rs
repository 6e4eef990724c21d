//! Address arithmetic, arranged so that constants end up in an instruction's offset field.

use rewave_ir::{
    self as ir, Flags, Instruction, IntPredicate, Offsets, ParameterFlags, Type, ValueKind,
    address_space,
};
use rewave_isa::Reg;
use smallvec::SmallVec;

use super::Place;
use crate::{
    diagnostic::{Result, unsupported},
    lir::{Builder, IntOp, Op, Space, Stability, Ty, Value},
    lower::{Lowerer, Parts},
};

/// How far back through a chain of `getelementptr`s one access looks.
const LOOK_BACK: usize = 8;
/// LDS and private memory use address 0, so this is their null.
const SEGMENT_NULL: u32 = u32::MAX;

fn space_of(number: u32) -> Result<Space> {
    use address_space::*;
    Ok(match number {
        FLAT => Space::Flat,
        GLOBAL | CONSTANT | CONSTANT_32BIT => Space::Global,
        LDS => Space::Lds,
        PRIVATE => Space::Private,
        other => return unsupported(format_args!("a pointer into address space {other}")),
    })
}

fn aperture(space: Space) -> Option<Reg> {
    match space {
        Space::Lds => Some(Reg::SHARED_BASE),
        Space::Private => Some(Reg::PRIVATE_BASE),
        Space::Flat | Space::Global => None,
    }
}

impl Builder {
    /// Moves a constant term from the base into the offset, where the hardware allows it.
    pub(super) fn peel_offset(&mut self, place: Place) -> Place {
        let signed = |bits: u64| {
            if self.ty(place.base) == Ty::B32 { i64::from(bits as i32) } else { bits as i64 }
        };
        let (base, term) = match (
            self.as_constant(place.base),
            self.function.as_immediate(place.base, IntOp::Add),
        ) {
            (Some(address), _) if self.ty(place.base) == Ty::B32 => {
                let term = signed(address);
                (self.dword(0), term)
            }
            (_, Some((base, term))) => (base, signed(term)),
            _ => return place,
        };
        let allowed = match place.space {
            Space::Global | Space::Lds => true,
            Space::Private => self.known(base).fits_unsigned(31),
            Space::Flat => false,
        };
        if allowed {
            Place { base, offset: place.offset.wrapping_add(term), ..place }
        } else {
            place
        }
    }

    fn aperture_high(&mut self, aperture: Reg) -> Value {
        let base = self.emit(Op::Aperture(aperture), Ty::B64, &[]);
        self.extract(base, 1)
    }

    /// Whether a flat pointer points into LDS or private memory.
    pub(crate) fn points_into(&mut self, flat: Value, space: Space) -> Value {
        let Some(aperture) = aperture(space) else { return self.boolean(true) };
        let high = self.extract(flat, 1);
        let wanted = self.aperture_high(aperture);
        self.compare(IntPredicate::Eq, high, wanted)
    }

    pub(crate) fn flat_pointer(&mut self, pointer: Value, space: Space) -> Value {
        let Some(aperture) = aperture(space) else { return pointer };
        let high = self.aperture_high(aperture);
        let flat = self.pack(&[pointer, high]);
        if self.known(pointer).ones != SEGMENT_NULL.into() {
            return flat;
        }
        let is_null = self.compare(IntPredicate::Eq, pointer, SEGMENT_NULL);
        let null = self.constant(0, Ty::B64);
        self.select(is_null, null, flat)
    }

    /// The segment and offset that a flat pointer was just made from.
    fn segment_of(&mut self, flat: Value) -> Option<(Space, Value)> {
        let [low, high] = self.halves(flat);
        let source =
            (matches!(self.op(high), Op::Extract(1))).then(|| self.op(self.arg(high, 0)))?;
        let mut segments = [Space::Lds, Space::Private].into_iter();
        segments
            .find(|&space| aperture(space).map(Op::Aperture) == Some(source))
            .map(|space| (space, low))
    }

    fn segment_pointer(&mut self, flat: Value) -> Value {
        if let Some((_, offset)) = self.segment_of(flat) {
            return offset;
        }
        let is_null = self.compare(IntPredicate::Eq, flat, 0);
        let null = self.dword(SEGMENT_NULL);
        let offset = self.extract(flat, 0);
        self.select(is_null, null, offset)
    }
}

impl Lowerer<'_> {
    fn address_space(&self, ty: Type) -> u32 {
        self.types.address_space(self.types.scalar(ty)).unwrap_or(address_space::FLAT)
    }

    pub(in crate::lower) fn place(&mut self, mut pointer: ir::Value, align: u32) -> Result<Place> {
        let mut offset = 0i64;
        for _ in 0..LOOK_BACK {
            let Some(&Instruction::GetElementPtr { source, base, ref indices, flags }) =
                self.source.definition(pointer)
            else {
                break;
            };
            let offsets = Offsets::of(self.source, source, indices);
            if !offsets.scaled.is_empty() || !flags.intersects(Flags::INBOUNDS | Flags::NUW) {
                break;
            }
            pointer = base;
            offset = offset.wrapping_add(offsets.constant);
        }
        let base = self.scalar(pointer)?;
        Ok(Place { offset, ..self.place_of(self.source.ty(pointer), base, align)? })
    }

    pub(in crate::lower) fn place_of(
        &mut self,
        ty: Type,
        pointer: Value,
        align: u32,
    ) -> Result<Place> {
        let number = self.address_space(ty);
        let (space, base) = match space_of(number)? {
            Space::Flat => self.b.segment_of(pointer).unwrap_or((Space::Flat, pointer)),
            space => (space, self.widen_constant_pointer(number, pointer)),
        };
        let is_constant = matches!(number, address_space::CONSTANT | address_space::CONSTANT_32BIT);
        let stability = if is_constant { Stability::Invariant } else { Stability::Mutable };
        Ok(Place { stability, ..Place::new(space, base, align) })
    }

    fn widen_constant_pointer(&mut self, address_space: u32, pointer: Value) -> Value {
        if address_space != address_space::CONSTANT_32BIT {
            return pointer;
        }
        let high = self.source.attributes.get("amdgpu-32bit-address-high-bits").and_then(|text| {
            text.strip_prefix("0x")
                .map_or_else(|| text.parse(), |hex| u32::from_str_radix(hex, 16))
                .ok()
        });
        let high = self.b.dword(high.unwrap_or(0));
        self.b.pack(&[pointer, high])
    }

    /// Whether it points into a kernel argument's buffer that nothing writes.
    pub(super) fn is_read_only(&self, mut pointer: ir::Value) -> bool {
        for _ in 0..LOOK_BACK {
            match self.source[pointer].kind {
                ValueKind::Instruction(Instruction::GetElementPtr { base, .. }) => pointer = base,
                ValueKind::Parameter(index) if self.source.is_kernel() => {
                    let flags = self.source.signature.parameters[index as usize].attributes.flags;
                    return flags.contains(ParameterFlags::NOALIAS | ParameterFlags::READONLY);
                }
                _ => break,
            }
        }
        false
    }

    pub(in crate::lower) fn element_pointer(
        &mut self,
        ty: Type,
        source: Type,
        base: ir::Value,
        indices: &[ir::Value],
    ) -> Result<Parts> {
        space_of(self.address_space(ty))?;
        let width = self.scalar_bits(base);
        let Offsets { mut constant, scaled } = Offsets::of(self.source, source, indices);
        let mut operands = SmallVec::<[_; 4]>::from_slice(&[base]);
        let mut terms = SmallVec::<[_; 4]>::new();
        for (index, stride) in scaled {
            let sum = super::index::split(self.source, index, width);
            constant = constant.wrapping_add(sum.constant.wrapping_mul(stride as i64));
            for (term, factor) in sum.terms {
                operands.push(term);
                terms.push((
                    self.scalar_bits(term),
                    sum.is_signed,
                    stride.wrapping_mul(factor as u64),
                ));
            }
        }
        let parts = self.map_numbers(ty, &operands, |b, x| {
            let base = b.pack(x[0]);
            let (mut sum, outer) = b.function.as_immediate(base, IntOp::Add).unwrap_or((base, 0));
            for (limbs, &(bits, signed, stride)) in x[1..].iter().zip(&terms) {
                let index = b.resize(limbs, bits, width, signed);
                let index = b.pack(&index);
                let stride = b.constant(stride, b.ty(base));
                let term = b.mul(index, stride);
                sum = b.add(term, sum);
            }
            let sum = b.add_constant(sum, constant.wrapping_add(outer as i64));
            b.limbs(sum)
        })?;
        // A vector of equal constant indices still makes a vector of pointers.
        let count = crate::lower::shape::part_count(self.types, ty);
        Ok(parts.iter().copied().cycle().take(count).collect())
    }

    pub(in crate::lower) fn cast_address_space(
        &mut self,
        pointers: ir::Value,
        to: Type,
    ) -> Result<Parts> {
        let from = self.address_space(self.source.ty(pointers));
        let to = self.address_space(to);
        let spaces = (space_of(from)?, space_of(to)?);
        let mut result = Parts::new();
        for parts in self.parts(pointers)?.chunks(self.element_size(pointers)) {
            let pointer = self.b.pack(parts);
            let pointer = self.widen_constant_pointer(from, pointer);
            let cast = match spaces {
                (Space::Flat | Space::Global, Space::Flat | Space::Global) => pointer,
                (segment, Space::Flat) => self.b.flat_pointer(pointer, segment),
                (Space::Flat, _) => self.b.segment_pointer(pointer),
                _ => return unsupported(format_args!("a cast from address space {from} to {to}")),
            };
            result.extend(
                self.b.dwords(cast).into_iter().take(address_space::pointer_bits(to) as usize / 32),
            );
        }
        Ok(result)
    }
}

//! IR types as SPIR-V types: one for values, and one for memory.

use rewave_ir::{TargetType, Type, TypeKind};
use rspirv::spirv::Capability;

use super::{Lowering, lowering::Known};
use crate::{
    Result,
    id::Id,
    inexpressible,
    registry::{Entry, Image, Storage},
    unsupported,
};

/// Past this, splitting a vector would make too much code.
const MAX_LANES: u32 = 1024;
const MAX_FIELDS: usize = 16383;
/// A constant lists its members in one instruction, which leaves room for this many.
pub(super) const MAX_MEMBERS: u64 = crate::stream::MAX_WORDS as u64 - 3;

/// The type of a number or a vector of numbers, as the IR has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub(super) is_float: bool,
    pub(super) bits: u32,
    pub(super) lanes: u32,
}

impl Shape {
    pub(super) const BOOL: Self = Self::int(1);
    pub(super) const I8: Self = Self::int(8);
    pub(super) const I32: Self = Self::int(32);
    pub(super) const I64: Self = Self::int(64);

    pub(super) const fn int(bits: u32) -> Self {
        Self { is_float: false, bits, lanes: 1 }
    }

    pub(super) const fn float(bits: u32) -> Self {
        Self { is_float: true, bits, lanes: 1 }
    }

    pub(super) fn with_lanes(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }

    pub(super) fn scalar(self) -> Self {
        self.with_lanes(1)
    }

    /// Integers of this width, with as many lanes.
    pub(super) fn as_int(self, bits: u32) -> Self {
        Self::int(bits).with_lanes(self.lanes)
    }

    /// The legal integer that arithmetic on it is done in.
    pub(super) fn container(self) -> Self {
        Self { bits: self.bits.next_power_of_two().max(8), ..self }
    }

    pub(super) fn is_bool(self) -> bool {
        self.bits == 1
    }

    /// Whether it is narrower than its container, as `i1` is too.
    pub(super) fn is_odd(self) -> bool {
        self != self.container()
    }

    pub(super) fn is_split(self) -> bool {
        !matches!(self.lanes, 1..=4 | 8 | 16)
    }

    pub(super) fn all_ones(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    pub(super) fn sign_bit(self) -> u64 {
        1 << (self.bits - 1)
    }
}

impl Lowering<'_> {
    fn known(&mut self, ty: Type) -> &mut Known {
        let types = &mut self.type_cache.types;
        if types.len() <= ty.index() {
            types.resize(ty.index() + 1, Known::default());
        }
        &mut types[ty.index()]
    }

    /// `None` for anything but numbers that can be lowered.
    #[inline]
    pub(super) fn try_shape(&self, ty: Type) -> Option<Shape> {
        match ty {
            Type::I32 => Some(Shape::I32),
            Type::I64 => Some(Shape::I64),
            Type::FLOAT => Some(Shape::float(32)),
            _ => self.find_shape(ty),
        }
    }

    fn find_shape(&self, ty: Type) -> Option<Shape> {
        let types = self.ir.types;
        let (element, lanes) = match types.kind(ty) {
            &TypeKind::Vector { element, len } => (types.kind(element), len),
            scalar => (scalar, 1),
        };
        let scalar = match *element {
            TypeKind::Int(bits @ ..=64) => Shape::int(bits),
            TypeKind::Half => Shape::float(16),
            TypeKind::Float => Shape::float(32),
            TypeKind::Double => Shape::float(64),
            _ => return None,
        };
        (lanes <= MAX_LANES).then_some(scalar.with_lanes(lanes))
    }

    #[inline]
    pub(super) fn shape(&self, ty: Type) -> Result<Shape> {
        self.try_shape(ty).map_or_else(|| self.refuse_shape(ty), Ok)
    }

    #[cold]
    fn refuse_shape(&self, ty: Type) -> Result<Shape> {
        let types = self.ir.types;
        let name = types.display(ty);
        match *types.kind(types.scalar(ty)) {
            TypeKind::Int(65..) => inexpressible(format!("`{name}`: integers end at 64 bits")),
            TypeKind::Ptr(_) if types.vector_len(ty).is_some() => {
                inexpressible("a vector of pointers")
            }
            _ if types.vector_len(ty) > Some(MAX_LANES) => {
                unsupported(format!("a vector of more than {MAX_LANES} elements"))
            }
            _ => unsupported(format!("`{name}` here")),
        }
    }

    /// The type of values of this shape.
    pub(super) fn shape_type(&mut self, shape: Shape) -> Id {
        if shape.is_float && shape.bits == 16 {
            self.require(Capability::Float16);
        }
        self.stored_shape_type(shape)
    }

    /// Halves that are only pointed to need less of a device than those that are computed with.
    pub(super) fn stored_shape_type(&mut self, shape: Shape) -> Id {
        if shape.is_split() {
            let element = self.stored_shape_type(shape.scalar());
            return self.array_type(element, shape.lanes.into());
        }
        let bits = shape.container().bits;
        let kind = match shape {
            Shape { bits: 1, .. } => 0,
            Shape { is_float: false, .. } => bits.ilog2() - 2,
            Shape { is_float: true, .. } => bits.ilog2() + 1,
        };
        if let Some(id) = self.type_cache.shapes[kind as usize][shape.lanes as usize] {
            return id;
        }
        let entry = match shape {
            Shape { lanes: 2.., .. } => {
                Entry::Vector(self.stored_shape_type(shape.scalar()), shape.lanes)
            }
            Shape { bits: 1, .. } => Entry::Bool,
            Shape { is_float: false, .. } => Entry::Int(bits),
            Shape { is_float: true, .. } => Entry::Float(bits),
        };
        let id = self.intern(entry);
        self.type_cache.shapes[kind as usize][shape.lanes as usize] = Some(id);
        id
    }

    pub(super) fn array_type(&mut self, element: Id, len: u64) -> Id {
        let shape = if u32::try_from(len).is_ok() { Shape::I32 } else { Shape::I64 };
        let len = self.int(shape, len).id;
        self.intern(Entry::Array { element, len })
    }

    pub(super) fn pointer_type(&mut self, storage: Storage, pointee: Id) -> Id {
        self.intern(Entry::Pointer(storage, pointee))
    }

    pub(super) fn byte_type(&mut self) -> Id {
        self.stored_shape_type(Shape::I8)
    }

    /// `None` if it is no pointer.
    pub(super) fn storage(&self, ty: Type) -> Result<Option<Storage>> {
        let Some(space) = self.ir.types.address_space(ty) else { return Ok(None) };
        match Storage::of_address_space(space) {
            None => inexpressible(format!("a pointer into address space {space}")),
            storage => Ok(storage),
        }
    }

    /// The type of values, where nothing says what a pointer points to.
    pub(super) fn value_type(&mut self, ty: Type) -> Result<Id> {
        if let Some(id) = self.known(ty).value {
            return Ok(id);
        }
        let id = match *self.ir.types.kind(ty) {
            TypeKind::Void => self.intern(Entry::Void),
            TypeKind::Array { len: 0, .. } => {
                self.intern(Entry::Struct { fields: Box::default(), packed: false })
            }
            TypeKind::Array { element, len } => {
                let element = self.value_type(element)?;
                self.array_type(element, len)
            }
            TypeKind::Struct { ref fields, .. } if fields.len() > MAX_FIELDS => {
                return inexpressible(format!("a struct of more than {MAX_FIELDS} members"));
            }
            TypeKind::Struct { ref fields, packed } => {
                let fields = fields.iter().map(|&it| self.value_type(it)).collect::<Result<_>>()?;
                self.intern(Entry::Struct { fields, packed })
            }
            TypeKind::Target(ref target) => match self.handle_type(target) {
                Some(id) => id,
                None => return unsupported(format!("`{}`", self.ir.types.display(ty))),
            },
            _ => match self.storage(ty)? {
                Some(storage) => {
                    let byte = self.byte_type();
                    self.pointer_type(storage, byte)
                }
                None => self.shape_type(self.shape(ty)?),
            },
        };
        self.known(ty).value = Some(id);
        Ok(id)
    }

    fn handle_type(&mut self, target: &TargetType) -> Option<Id> {
        let entry = match target.name.as_str() {
            "spirv.Sampler" => Entry::Sampler,
            "spirv.Event" => Entry::Event,
            _ => Entry::Image { image: image(target)?, void: self.intern(Entry::Void) },
        };
        Some(self.intern(entry))
    }

    /// Whether its value type is laid out in memory as the IR type is, with the same members.
    pub(super) fn is_plain(&mut self, ty: Type) -> bool {
        if let Some(is_plain) = self.known(ty).is_plain {
            return is_plain;
        }
        let is_plain = match *self.ir.types.kind(ty) {
            TypeKind::Ptr(space) => Storage::of_address_space(space).is_some(),
            TypeKind::Target(ref target) => self.handle_type(target).is_some(),
            TypeKind::Array { element, len } => {
                (1..=MAX_MEMBERS).contains(&len) && self.is_plain(element)
            }
            TypeKind::Struct { ref fields, .. } => {
                fields.len() <= MAX_FIELDS && fields.iter().all(|&field| self.is_plain(field))
            }
            TypeKind::Vector { len: 1, .. } => false,
            _ => self.try_shape(ty).is_some_and(|shape| !shape.is_odd() && !shape.is_split()),
        };
        self.known(ty).is_plain = Some(is_plain);
        is_plain
    }

    /// What a pointer to this type points to. Memory that is not plain is just bytes.
    pub(super) fn memory_type(&mut self, ty: Type) -> Id {
        if let Some(id) = self.known(ty).memory {
            return id;
        }
        let is_plain = self.is_plain(ty);
        let id = match *self.ir.types.kind(ty) {
            _ if !is_plain => self.bytes_type(self.ir.types.alloc_size(ty)),
            TypeKind::Array { element, len } => {
                let element = self.memory_type(element);
                self.array_type(element, len)
            }
            TypeKind::Struct { ref fields, packed } => {
                let fields = fields.iter().map(|&field| self.memory_type(field)).collect();
                self.intern(Entry::Struct { fields, packed })
            }
            _ if let Some(shape) = self.try_shape(ty) => self.stored_shape_type(shape),
            _ => self.value_type(ty).expect("plain pointers and handles have types"),
        };
        self.known(ty).memory = Some(id);
        id
    }

    fn bytes_type(&mut self, size: u64) -> Id {
        let byte = self.byte_type();
        match byte_rows(size) {
            (1, 1) => byte,
            (1, len) => self.array_type(byte, len),
            (rows, len) => {
                let row = self.array_type(byte, len);
                self.array_type(row, rows)
            }
        }
    }
}

/// How many rows of what length hold this many bytes, such that a constant can list each row.
pub(super) fn byte_rows(size: u64) -> (u64, u64) {
    let size = size.max(1);
    let rows = size.div_ceil(MAX_MEMBERS);
    (rows, size.div_ceil(rows))
}

/// `None` for any target type but an image that OpenCL has.
pub(super) fn image(target: &TargetType) -> Option<Image> {
    match (target.name.as_str(), &*target.types, &*target.numbers) {
        (
            "spirv.Image",
            [Type::VOID],
            &[
                dim @ (0..=2 | 5),
                depth @ 0..=1,
                arrayed @ 0..=1,
                samples @ 0..=1,
                0,
                0,
                access @ 0..=2,
            ],
        ) => Some(Image {
            dim: dim as u8,
            depth: depth == 1,
            arrayed: arrayed == 1,
            multisampled: samples == 1,
            access: access as u8,
        }),
        _ => None,
    }
}

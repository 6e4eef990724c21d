//! Stack variables, addresses, loads and stores.
//!
//! A type that is not [plain](Lowering::is_plain) is addressed by byte offsets and moved in pieces.

use rewave_ir::{Access, Flags, MemoryFlags, Type, TypeKind, Value};
use rspirv::{
    dr::Operand,
    spirv::{Decoration, MemoryAccess, Op},
};

use super::{Lowering, lowering::Pointer, number::Number, types::Shape};
use crate::{
    Error, Result, id::Id, inexpressible, registry::Storage, stream::operands, unsupported,
};

/// The most members that an aggregate is taken apart into.
pub(super) const MAX_PIECES: u32 = 4096;

/// Some bytes past a pointer. `access` describes the pointer itself.
#[derive(Clone, Copy)]
struct Place {
    base: Pointer,
    offset: u64,
    access: Access,
}

impl Place {
    fn plus(self, bytes: u64) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }
}

impl Lowering<'_> {
    pub(super) fn alloca(
        &mut self,
        value: Value,
        ty: Type,
        count: Option<Value>,
        align: u32,
    ) -> Result<()> {
        let mut pointee = self.memory_type(ty);
        match count.map(|count| self.literal(count)) {
            None | Some(Some(0 | 1)) => {}
            Some(Some(count)) => pointee = self.array_type(pointee, count),
            Some(None) => return inexpressible("an `alloca` whose size is not a constant"),
        }
        let pointer = self.variable(pointee, align);
        self.set_pointer(value, pointer);
        Ok(())
    }

    pub(super) fn variable(&mut self, pointee: Id, align: u32) -> Pointer {
        let storage = Storage::Function;
        let id = self.fresh();
        let ty = self.pointer_type(storage, pointee);
        self.variables.push(Op::Variable, Some(ty), Some(id), operands![storage.class()]);
        self.decorate(id, operands![Decoration::Alignment, align]);
        Pointer { id, storage, pointee }
    }

    pub(super) fn element_pointer(
        &mut self,
        value: Value,
        source: Type,
        base: Value,
        indices: &[Value],
        flags: Flags,
    ) -> Result<()> {
        let types = self.ir.types;
        if types.vector_len(self.ty(value)).is_some() {
            return inexpressible("a vector of pointers");
        }
        if indices.is_empty() {
            return self.copy(value, base);
        }
        let is_plain = self.is_plain(source);
        let mut reached = source;
        let mut steps = Vec::with_capacity(indices.len());
        for (depth, &index) in indices.iter().enumerate() {
            if depth > 0 {
                reached = match *types.kind(reached) {
                    TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => element,
                    _ => {
                        let field = self.literal(index).expect("a struct's index is a constant");
                        let (ty, offset) = types.member(reached, field).expect("it is verified");
                        let step =
                            if is_plain { (Shape::I32, field) } else { (Shape::I64, offset) };
                        steps.push(self.int(step.0, step.1));
                        reached = ty;
                        continue;
                    }
                };
            }
            let index = self.number(index)?;
            steps.push(match (is_plain, index.shape.bits) {
                (true, 32 | 64) => index,
                (true, _) => self.resize(index, 64, true),
                (false, _) => {
                    let index = self.resize(index, 64, true);
                    self.binary_with(Op::IMul, index, types.alloc_size(reached))
                }
            });
        }
        if !is_plain {
            let offset =
                steps[1..].iter().fold(steps[0], |sum, &it| self.binary(Op::IAdd, sum, it));
            steps = vec![offset];
            reached = Type::I8;
        }
        let source = self.memory_type(if is_plain { source } else { Type::I8 });
        let base = self.pointer_to(base, source)?;
        let pointee = self.memory_type(reached);
        let pointer = self.chain(base, &steps, pointee, flags.contains(Flags::INBOUNDS));
        self.set_pointer(value, pointer);
        Ok(())
    }

    pub(super) fn chain(
        &mut self,
        base: Pointer,
        steps: &[Number],
        pointee: Id,
        in_bounds: bool,
    ) -> Pointer {
        let op = if in_bounds { Op::InBoundsPtrAccessChain } else { Op::PtrAccessChain };
        let operands = [base.id.into()].into_iter().chain(steps.iter().map(|&step| step.into()));
        let ty = self.pointer_type(base.storage, pointee);
        Pointer { id: self.emit(op, ty, operands.collect()), pointee, ..base }
    }

    pub(super) fn load(&mut self, value: Value, pointer: Value, access: Access) -> Result<()> {
        let ty = self.ty(value);
        let place = Place { base: self.pointer(pointer)?, offset: 0, access };
        if let Some(shape) = self.try_shape(ty).filter(|shape| shape.is_split()) {
            let lanes = self.load_lanes(place, shape);
            self.set_lanes(value, &lanes);
            return Ok(());
        }
        let id = self.load_from(place, ty, &mut { MAX_PIECES })?;
        self.set(value, id)
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value, access: Access) -> Result<()> {
        let ty = self.ty(value);
        let place = Place { base: self.writable(pointer)?, offset: 0, access };
        if self.try_shape(ty).is_some_and(Shape::is_split) {
            let lanes = self.lanes(value)?;
            self.store_lanes(place, &lanes);
            return Ok(());
        }
        let id = self.get(value)?;
        self.store_to(place, ty, id, &mut { MAX_PIECES })
    }

    pub(super) fn writable(&mut self, pointer: Value) -> Result<Pointer> {
        match self.pointer(pointer)? {
            Pointer { storage: Storage::UniformConstant | Storage::Input, .. } => {
                Err(Error::new("this writes to memory that is read-only"))
            }
            pointer => Ok(pointer),
        }
    }

    fn load_from(&mut self, place: Place, ty: Type, fuel: &mut u32) -> Result<Id> {
        let value_type = self.value_type(ty)?;
        if self.is_plain(ty) {
            return Ok(self.load_piece(place, value_type));
        }
        if let Some(shape) = self.try_shape(ty) {
            let lanes = self.load_lanes(place, shape);
            return Ok(self.join(&lanes).id);
        }
        let mut members = Vec::new();
        while let Some((member, offset)) = self.ir.types.member(ty, members.len() as u64) {
            spend(fuel)?;
            members.push(self.load_from(place.plus(offset), member, fuel)?);
        }
        Ok(self.composite(value_type, members.into()))
    }

    fn store_to(&mut self, place: Place, ty: Type, id: Id, fuel: &mut u32) -> Result<()> {
        if self.is_plain(ty) {
            let value_type = self.value_type(ty)?;
            self.store_piece(place, value_type, id);
        } else if let Some(shape) = self.try_shape(ty) {
            let lanes = self.scalars(Number { id, shape });
            self.store_lanes(place, &lanes);
        } else {
            let types = self.ir.types;
            let members = (0u32..).map_while(|at| Some((at, types.member(ty, at.into())?)));
            for (at, (member, offset)) in members {
                spend(fuel)?;
                let member_type = self.value_type(member)?;
                let part = self.emit(Op::CompositeExtract, member_type, operands![id, at]);
                self.store_to(place.plus(offset), member, part, fuel)?;
            }
        }
        Ok(())
    }

    fn load_lanes(&mut self, place: Place, shape: Shape) -> Vec<Number> {
        let pieces = in_memory(shape);
        let ty = self.shape_type(pieces.scalar());
        let size = u64::from(pieces.bits / 8);
        let loaded = (0..pieces.lanes.into()).map(|at: u64| Number {
            id: self.load_piece(place.plus(at * size), ty),
            shape: pieces.scalar(),
        });
        let loaded: Vec<_> = loaded.collect();
        if pieces == shape { loaded } else { self.repack(&loaded, shape) }
    }

    fn store_lanes(&mut self, place: Place, lanes: &[Number]) {
        let shape = lanes[0].shape.with_lanes(lanes.len() as u32);
        let pieces = in_memory(shape);
        let ty = self.shape_type(pieces.scalar());
        let size = u64::from(pieces.bits / 8);
        let stored = if pieces == shape { lanes.to_vec() } else { self.repack(lanes, pieces) };
        for (at, piece) in (0..).zip(stored) {
            self.store_piece(place.plus(at * size), ty, piece.id);
        }
    }

    fn load_piece(&mut self, place: Place, ty: Id) -> Id {
        let (pointer, access) = self.locate(place, ty);
        self.emit(Op::Load, ty, with_access(operands![pointer.id], access))
    }

    fn store_piece(&mut self, place: Place, ty: Id, id: Id) {
        let (pointer, access) = self.locate(place, ty);
        self.code.state(Op::Store, with_access(operands![pointer.id, id], access));
    }

    fn locate(
        &mut self,
        Place { mut base, offset, mut access }: Place,
        ty: Id,
    ) -> (Pointer, Access) {
        if offset != 0 {
            let byte = self.byte_type();
            let step = self.int(Shape::I64, offset);
            let bytes = self.cast_pointer(base, byte);
            base = self.chain(bytes, &[step], byte, true);
            access.align = 1 << access.align.trailing_zeros().min(offset.trailing_zeros());
        }
        (self.cast_pointer(base, ty), access)
    }
}

/// Odd integers are packed, and take no more bytes than their bits need.
fn in_memory(shape: Shape) -> Shape {
    if shape.is_odd() {
        Shape::I8.with_lanes((shape.bits * shape.lanes).div_ceil(8))
    } else {
        shape
    }
}

pub(super) fn spend(fuel: &mut u32) -> Result<()> {
    *fuel = fuel.saturating_sub(1);
    match fuel {
        0 => unsupported(format!("moving an aggregate in {MAX_PIECES} or more pieces")),
        _ => Ok(()),
    }
}

pub(super) fn with_access(
    mut operands: Vec<Operand>,
    Access { align, flags }: Access,
) -> Vec<Operand> {
    let mut mask = MemoryAccess::ALIGNED;
    mask.set(MemoryAccess::VOLATILE, flags.contains(MemoryFlags::VOLATILE));
    mask.set(MemoryAccess::NONTEMPORAL, flags.contains(MemoryFlags::NONTEMPORAL));
    operands.extend([mask.into(), align.into()]);
    operands
}

//! Loads and stores of any type.

mod atomic;
mod block;
mod contents;
mod index;
mod model;
mod pointer;
mod stack;
mod widen;

use rewave_ir::{self as ir, Atomicity, MemoryFlags};
use rewave_isa::Target;

pub(super) use self::contents::Contents;
use self::contents::Span;
use super::{Lowerer, Parts};
use crate::{
    convention::has_buffer_stack,
    diagnostic::{Result, unsupported},
    lir::{Access, Builder, CachePolicy, Op, Space, Stability, Ty, Value},
};

/// Where an access goes, and how.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) space: Space,
    /// In private and flat memory it must be a valid address by itself, as the hardware checks it
    /// before it adds the offset.
    pub(super) base: Value,
    pub(super) offset: i64,
    pub(super) align: u32,
    pub(super) stability: Stability,
    pub(super) ordered: bool,
    pub(super) cache: CachePolicy,
}

impl Place {
    pub(super) fn new(space: Space, base: Value, align: u32) -> Place {
        let stability = Stability::Mutable;
        let cache = CachePolicy::default();
        Place { space, base, offset: 0, align, stability, ordered: false, cache }
    }

    pub(super) fn constant(base: Value) -> Place {
        Place { stability: Stability::Invariant, ..Place::new(Space::Global, base, 4) }
    }

    pub(super) fn stack(base: Value) -> Place {
        Place::new(Space::Private, base, 4)
    }

    pub(super) fn at(self, offset: u64) -> Place {
        let align = if offset == 0 {
            self.align
        } else {
            self.align.min(1 << offset.trailing_zeros().min(31))
        };
        Place { offset: self.offset.wrapping_add(offset as i64), align, ..self }
    }

    /// Cuts an access into those that one instruction can do: each one's offset and size.
    fn chunks(self, target: Target, bytes: u32) -> impl Iterator<Item = (u32, u8)> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let offset = next;
            let align = self.at(next.into()).align;
            let fits = |&size: &u8| {
                let least_align = match (self.space, size) {
                    (Space::Lds, 16) => 8,
                    (Space::Lds, 12) => 16,
                    (Space::Lds, 8) => 4,
                    // Through a buffer, a lane's dwords do not lie next to each other.
                    (Space::Private, 5..) if has_buffer_stack(target) => return false,
                    (Space::Private, _) if has_buffer_stack(target) => size.into(),
                    _ => 1,
                };
                u32::from(size) <= bytes - offset && align >= least_align
            };
            let size = [16, 12, 8, 4, 2, 1].into_iter().find(fits)?;
            next += u32::from(size);
            Some((offset, size))
        })
    }
}

impl Builder {
    /// The address operand and the rest of one instruction's access.
    fn access(&mut self, place: Place, bytes: u8) -> (Value, Access) {
        let place = self.peel_offset(place);
        let reach = place.space.offsets(self.target);
        let known_align =
            1 << (self.known(place.base).ones | place.offset as u64 | 16).trailing_zeros();
        let offset = match place.offset {
            offset if reach.contains(&offset) => offset,
            offset @ 0.. => offset % reach.end,
            _ => 0,
        };
        let access = Access {
            space: place.space,
            offset: offset as i32,
            bytes,
            is_signed: false,
            gap: 0,
            align: place.align.clamp(known_align, 16) as u8,
            ordered: place.ordered,
            stability: place.stability,
            cache: place.cache,
        };
        (self.add_constant(place.base, place.offset - offset), access)
    }

    /// The image of `bytes` bytes of memory.
    pub(super) fn load(&mut self, place: Place, bytes: u32) -> Parts {
        let mut image = Parts::new();
        for (offset, size) in place.chunks(self.target, bytes) {
            let value = self.load_chunk(place.at(offset.into()), size);
            match image.last_mut() {
                Some(last) if !offset.is_multiple_of(4) => {
                    let shift = 8 * (offset % 4);
                    let high = self.shl(value, shift);
                    let low = self.zero_extend(*last, shift);
                    *last = self.or(high, low);
                }
                _ => image.extend(self.dwords(value)),
            }
        }
        image
    }

    /// An LDS read in which the lanes exchange elements. Like an atomic, it stays where it is.
    pub(super) fn transposing_load(&mut self, opcode: rewave_isa::Opcode, place: Place) -> Value {
        let dwords = opcode.info().operands[0].dwords;
        let (address, access) = self.access(place, 4 * dwords);
        self.emit(
            Op::Atomic(opcode, Access { align: 16, ..access }),
            Ty::Dwords(dwords),
            &[address],
        )
    }

    fn load_chunk(&mut self, place: Place, bytes: u8) -> Value {
        // The scalar unit loads only whole dwords, and the runtime's blocks are made of them.
        let peeled = self.peel_offset(place);
        let is_aligned_block =
            matches!(self.op(peeled.base), Op::Input(_)) && self.known(peeled.base).ones & 3 == 0;
        let skipped = peeled.offset & 3;
        if is_aligned_block
            && place.stability == Stability::Invariant
            && bytes < 4
            && skipped + i64::from(bytes) <= 4
        {
            let dword =
                self.load_chunk(Place { offset: peeled.offset - skipped, align: 4, ..peeled }, 4);
            return self.lshr(dword, 8 * skipped as u32);
        }
        let (address, access) = self.access(place, bytes);
        self.emit(Op::Load(access), Ty::Dwords(bytes.div_ceil(4)), &[address])
    }

    pub(super) fn store(&mut self, place: Place, image: &[Value], bytes: u32) {
        for (offset, size) in place.chunks(self.target, bytes) {
            let data = self.pack(&image[offset as usize / 4..][..size.div_ceil(4).into()]);
            let data = if size < 4 { self.lshr(data, 8 * (offset % 4)) } else { data };
            let (address, access) = self.access(place.at(offset.into()), size);
            self.effect(Op::Store(access), &[address, data]);
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn load(
        &mut self,
        ty: ir::Type,
        pointer: ir::Value,
        access: ir::Access,
        atomic: Option<Atomicity>,
    ) -> Result<Parts> {
        let bytes = self.types.store_size(ty) as u32;
        let mut place = self.place(pointer, access.align)?;
        if place.space == Space::Global && place.stability == Stability::Mutable {
            if access.flags.contains(MemoryFlags::INVARIANT) || self.is_read_only(pointer) {
                place.stability = Stability::Invariant;
            } else if self.clobbers.none_yet() || access.flags.contains(MemoryFlags::NO_CLOBBER) {
                place.stability = Stability::Unclobbered;
            }
        }
        check_atomic(atomic.is_some(), bytes, access.align)?;
        let load = |b: &mut Builder, bytes| {
            b.ordered_access(place, access.flags, atomic, true, |b, place| b.load(place, bytes))
        };
        let image = match &mut self.contents {
            Some(contents) if is_plain(access, atomic) => {
                let span = Span::new(&mut self.b, place, bytes);
                contents.recall(&mut self.b, span).unwrap_or_else(|| {
                    let narrow = widen::Load { pointer, access, bytes, space: place.space };
                    let widens = narrow.starts_loaded_dword(self.source, contents.following());
                    let bytes = if widens { 4 } else { bytes };
                    let image = load(&mut self.b, bytes);
                    contents.loaded(&self.b, span.with_bytes(bytes), &image);
                    image
                })
            }
            _ => load(&mut self.b, bytes),
        };
        Ok(self.b.read_image(self.types, ty, &image, 0))
    }

    pub(super) fn store(
        &mut self,
        pointer: ir::Value,
        value: ir::Value,
        access: ir::Access,
        atomic: Option<Atomicity>,
    ) -> Result<()> {
        let ty = self.source.ty(value);
        let parts = self.parts(value)?;
        let image = self.b.image(self.types, ty, &parts);
        let bytes = self.types.store_size(ty) as u32;
        let place = self.place(pointer, access.align)?;
        check_atomic(atomic.is_some(), bytes, access.align)?;
        self.b.ordered_access(place, access.flags, atomic, false, |b, place| {
            b.store(place, &image, bytes)
        });
        if let Some(contents) = &mut self.contents
            && is_plain(access, atomic)
        {
            let span = Span::new(&mut self.b, place, bytes);
            contents.stored(&self.b, span, &image);
        }
        Ok(())
    }
}

/// Whether an access is neither volatile nor atomic.
fn is_plain(access: ir::Access, atomic: Option<Atomicity>) -> bool {
    atomic.is_none() && !access.flags.contains(MemoryFlags::VOLATILE)
}

fn check_atomic(is_atomic: bool, bytes: u32, align: u32) -> Result<()> {
    match (is_atomic, bytes) {
        (true, 9..) => unsupported("an atomic access of more than 64 bits"),
        (true, _) if align < bytes || !bytes.is_power_of_two() => {
            unsupported("a misaligned atomic access")
        }
        _ => Ok(()),
    }
}

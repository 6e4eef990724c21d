//! A value's *image* is the dwords that hold it in memory, each an `i32`. Bytes past its end hold
//! anything.

use rewave_ir::{BinaryOp, Builder, CastOp, Constant, Generic, Type, TypeKind, Value};
use smallvec::{SmallVec, smallvec};

/// `None` where nothing is defined.
pub(super) type Dword = Option<Value>;
pub(super) type Image = SmallVec<[Dword; 4]>;

pub(super) fn undefined(bytes: u32) -> Image {
    smallvec![None; bytes.div_ceil(4) as usize]
}

/// `None` for `undef` and `poison`.
pub(super) fn defined(b: &mut Builder<'_, '_>, value: Value) -> Option<Value> {
    let value = b.resolve(value);
    match b.function().constant(value) {
        Some(Constant::Undef | Constant::Poison) => None,
        _ => Some(value),
    }
}

/// The image of `bytes` bytes from `offset` on.
pub(super) fn slice(b: &mut Builder<'_, '_>, image: &[Dword], offset: u32, bytes: u32) -> Image {
    let shift = u64::from(8 * (offset % 4));
    let dword = |start: u32| {
        let index = (offset + start) as usize / 4;
        let spills_over = offset % 4 + (bytes - start).min(4) > 4;
        match (image[index], if spills_over { image[index + 1] } else { None }) {
            (low, None) => Some(shifted(b, BinaryOp::LShr, low?, shift)),
            (None, Some(high)) => Some(shifted(b, BinaryOp::Shl, high, 32 - shift)),
            (Some(low), Some(high)) => {
                let amount = b.int(Type::I32, shift);
                Some(b.intrinsic(Generic::Fshr, &[high, low, amount]))
            }
        }
    };
    (0..bytes).step_by(4).map(dword).collect()
}

/// Replaces `bytes` bytes of `image`, from `offset` on, with those of `new`.
pub(super) fn splice(
    b: &mut Builder<'_, '_>,
    image: &mut [Dword],
    offset: u32,
    new: &[Dword],
    bytes: u32,
) {
    let mut done = 0;
    while done < bytes {
        let from = done % 4;
        let to = (offset + done) % 4;
        let len = (bytes - done).min(4 - from.max(to));
        let target = &mut image[(offset + done) as usize / 4];
        match new[done as usize / 4] {
            Some(source) => {
                let low = shifted(b, BinaryOp::LShr, source, (8 * from).into());
                *target = Some(insert_bytes(b, *target, low, to, len));
            }
            None if len == 4 => *target = None,
            // The bytes that are there will do for undefined ones.
            None => {}
        }
        done += len;
    }
}

/// Replaces `len` bytes of `old`, from byte `at` on, with the low bytes of `new`.
fn insert_bytes(b: &mut Builder<'_, '_>, old: Dword, new: Value, at: u32, len: u32) -> Value {
    let new = shifted(b, BinaryOp::Shl, new, (8 * at).into());
    let Some(old) = old else { return new };
    if len == 4 {
        return new;
    }
    let mask: u32 = ((1 << (8 * len)) - 1) << (8 * at);
    let new = b.binary_with(BinaryOp::And, new, mask.into());
    let kept = b.binary_with(BinaryOp::And, old, (!mask).into());
    b.binary(BinaryOp::Or, new, kept)
}

fn shifted(b: &mut Builder<'_, '_>, op: BinaryOp, value: Value, bits: u64) -> Value {
    if bits == 0 { value } else { b.binary_with(op, value, bits) }
}

/// The members of an aggregate that take room, each with its index, type and offset.
fn members(b: &Builder<'_, '_>, ty: Type) -> Vec<(u32, Type, u32)> {
    let types = &b.function().types;
    // An array of nothing can be very long.
    if types.bits(ty) == 0 {
        return Vec::new();
    }
    let all = (0..).map_while(|index| Some((index, types.member(ty, index.into())?)));
    let sized = all.filter(|&(_, (member, _))| types.bits(member) > 0);
    sized.map(|(index, (member, offset))| (index, member, offset as u32)).collect()
}

fn store_size(b: &Builder<'_, '_>, ty: Type) -> u32 {
    b.function().types.store_size(ty) as u32
}

/// The type, with integers for any pointers. It is the nearest that `bitcast` takes.
fn without_pointers(b: &mut Builder<'_, '_>, ty: Type) -> Type {
    let types = &b.function().types;
    let element = types.scalar(ty);
    if types.address_space(element).is_none() {
        return ty;
    }
    let integer = b.intern(TypeKind::Int(types.bits(element) as u32));
    b.in_shape_of(ty, integer)
}

fn dwords_type(b: &mut Builder<'_, '_>, len: u32) -> Type {
    if len == 1 { Type::I32 } else { b.intern(TypeKind::Vector { element: Type::I32, len }) }
}

/// Bytes of a value that lie in one dword of its image.
struct Run {
    /// The dword that has them, from its byte `from` on.
    source: Value,
    from: u32,
    /// In the image.
    offset: u32,
    len: u32,
}

/// The image of a value.
pub(super) fn of(b: &mut Builder<'_, '_>, value: Value) -> Image {
    let ty = b.ty(value);
    let mut image = undefined(store_size(b, ty));
    let Some(value) = defined(b, value) else { return image };
    if !b.function().types.is_aggregate(ty) {
        let dwords = widen(b, value);
        let dword =
            |index| Some(if image.len() == 1 { dwords } else { b.extract_element(dwords, index) });
        return (0..image.len() as u32).map(dword).collect();
    }
    let mut runs = Vec::new();
    collect_runs(b, value, 0, &mut runs);
    for runs in runs.chunk_by(|first, second| first.offset / 4 == second.offset / 4) {
        image[runs[0].offset as usize / 4] = Some(pack(b, runs));
    }
    image
}

/// Adds the runs of a value that lies at `offset`, in order.
fn collect_runs(b: &mut Builder<'_, '_>, value: Value, offset: u32, runs: &mut Vec<Run>) {
    let ty = b.ty(value);
    if b.function().types.is_aggregate(ty) {
        for (index, _, within) in members(b, ty) {
            let member = b.extract_value(value, index);
            collect_runs(b, member, offset + within, runs);
        }
        return;
    }
    let image = of(b, value);
    let bytes = store_size(b, ty);
    let mut done = 0;
    while done < bytes {
        let from = done % 4;
        let offset = offset + done;
        let len = (bytes - done).min(4 - from.max(offset % 4));
        runs.extend(image[done as usize / 4].map(|source| Run { source, from, offset, len }));
        done += len;
    }
}

/// The dword that holds some runs. It is built as a vector, in which lowering can see that bytes go
/// back to where they were loaded. Masks and shifts would hide that.
fn pack(b: &mut Builder<'_, '_>, runs: &[Run]) -> Value {
    if let [Run { source, from, offset, .. }] = *runs {
        let low = shifted(b, BinaryOp::LShr, source, (8 * from).into());
        return shifted(b, BinaryOp::Shl, low, (8 * (offset % 4)).into());
    }
    let are_halves = runs.iter().all(|run| (run.offset | run.len).is_multiple_of(2));
    let (element, bytes) = if are_halves { (Type::I16, 2) } else { (Type::I8, 1) };
    let ty = b.intern(TypeKind::Vector { element, len: 4 / bytes });
    let mut vector = b.constant(ty, Constant::Undef);
    for run in runs {
        for start in (0..run.len).step_by(bytes as usize) {
            let low = shifted(b, BinaryOp::LShr, run.source, (8 * (run.from + start)).into());
            let value = b.cast(CastOp::Trunc, low, element);
            vector = b.insert_element(vector, value, (run.offset + start) % 4 / bytes);
        }
    }
    b.cast(CastOp::Bitcast, vector, Type::I32)
}

/// A scalar or a vector as one dword, or a vector of them.
fn widen(b: &mut Builder<'_, '_>, value: Value) -> Value {
    let ty = without_pointers(b, b.ty(value));
    let mut value = b.cast(CastOp::PtrToInt, value, ty);
    let bits = b.function().types.bits(ty) as u32;
    if !bits.is_multiple_of(32) {
        let integer = b.intern(TypeKind::Int(bits));
        value = b.cast(CastOp::Bitcast, value, integer);
        value = if matches!(bits, 8 | 16) {
            // This leaves the other bits undefined, where `zext` would cost an instruction.
            let vector = b.intern(TypeKind::Vector { element: integer, len: 32 / bits });
            let rest = b.constant(vector, Constant::Undef);
            b.insert_element(rest, value, 0)
        } else {
            let whole = b.intern(TypeKind::Int(bits.next_multiple_of(32)));
            b.cast(CastOp::ZExt, value, whole)
        };
    }
    let dwords = dwords_type(b, bits.div_ceil(32));
    b.cast(CastOp::Bitcast, value, dwords)
}

/// The value that has an image.
pub(super) fn read(b: &mut Builder<'_, '_>, image: &[Dword], ty: Type) -> Value {
    if image.iter().all(Option::is_none) {
        return b.constant(ty, Constant::Undef);
    }
    if b.function().types.is_aggregate(ty) {
        let mut aggregate = b.constant(ty, Constant::Undef);
        for (index, member_type, offset) in members(b, ty) {
            let part = slice(b, image, offset, store_size(b, member_type));
            let member = read(b, &part, member_type);
            aggregate = b.insert_value(aggregate, member, index);
        }
        return aggregate;
    }
    let mut value = join(b, image);
    let bits = b.function().types.bits(ty) as u32;
    if !bits.is_multiple_of(32) {
        let whole = b.intern(TypeKind::Int(bits.next_multiple_of(32)));
        let integer = b.intern(TypeKind::Int(bits));
        value = b.cast(CastOp::Bitcast, value, whole);
        value = b.cast(CastOp::Trunc, value, integer);
    }
    let numbers = without_pointers(b, ty);
    let value = b.cast(CastOp::Bitcast, value, numbers);
    b.cast(CastOp::IntToPtr, value, ty)
}

/// One dword, or a vector of them.
fn join(b: &mut Builder<'_, '_>, image: &[Dword]) -> Value {
    if let [Some(only)] = *image {
        return only;
    }
    let ty = dwords_type(b, image.len() as u32);
    let mut vector = b.constant(ty, Constant::Undef);
    for (index, dword) in (0..).zip(image) {
        if let Some(dword) = *dword {
            vector = b.insert_element(vector, dword, index);
        }
    }
    vector
}

//! Chooses the allocas that live in registers: those whose address goes only to plain accesses.

use rewave_ir::{
    Callee, CastOp, Function, Generic, Instruction, Intrinsic, MemoryFlags, Offsets, Value,
};

use super::FrameObject;

/// How far back through casts and `getelementptr`s a pointer is followed.
const LOOK_BACK: usize = 8;
const MOST_BYTES: u64 = 256;
/// An index that is not a constant costs a comparison and a select for every element.
const MOST_INDEXED_BYTES: u64 = 64;
/// Placing phis takes up to the square of the blocks, and their product with the dwords.
const MOST_BLOCKS: usize = 2048;
const MOST_DWORDS: u64 = 512;

/// The alloca that a pointer points into, and where.
pub(crate) fn trace(function: &Function, mut pointer: Value) -> Option<(Value, Offsets)> {
    let mut sum = Offsets::default();
    function.types.address_space(function.ty(pointer))?;
    for _ in 0..LOOK_BACK {
        pointer = match *function.instruction(pointer)? {
            Instruction::Alloca { .. } => return Some((pointer, sum)),
            Instruction::Cast { op: CastOp::AddrSpaceCast, value, .. } => value,
            Instruction::GetElementPtr { source, base, ref indices, .. } => {
                let offsets = Offsets::of(function, source, indices);
                sum.constant = sum.constant.wrapping_add(offsets.constant);
                sum.scaled.extend(offsets.scaled);
                base
            }
            _ => return None,
        };
    }
    None
}

/// How an instruction uses one of its operands, if that is an alloca's address.
enum Use {
    Harmless,
    Access { bytes: u64 },
    Escape,
}

fn classify(function: &Function, user: Value, instruction: &Instruction, pointer: Value) -> Use {
    let size = |value| function.types.store_size(function.ty(value));
    match *instruction {
        Instruction::Load { access, atomic: None, .. }
            if !access.flags.contains(MemoryFlags::VOLATILE) =>
        {
            Use::Access { bytes: size(user) }
        }
        Instruction::Store { value, access, atomic: None, .. }
            if value != pointer && !access.flags.contains(MemoryFlags::VOLATILE) =>
        {
            Use::Access { bytes: size(value) }
        }
        Instruction::GetElementPtr { .. } | Instruction::Cast { .. }
            if trace(function, user).is_some() =>
        {
            Use::Harmless
        }
        Instruction::Call(ref call)
            if let Callee::Intrinsic(Intrinsic::Generic(intrinsic)) = &call.callee =>
        {
            match (intrinsic, &call.arguments[..]) {
                (Generic::LifetimeStart | Generic::LifetimeEnd, _) => Use::Harmless,
                (
                    Generic::Memcpy | Generic::Memmove | Generic::Memset,
                    [_, _, length, volatile],
                ) if function.int(volatile.value) == Some(0) => {
                    function.int(length.value).map_or(Use::Escape, |bytes| Use::Access { bytes })
                }
                _ => Use::Escape,
            }
        }
        _ => Use::Escape,
    }
}

/// Takes out of `objects`, which are sorted by alloca, those that can live in registers.
pub(super) fn choose(function: &Function, objects: &mut Vec<FrameObject>) -> Vec<FrameObject> {
    let mut is_fit: Vec<_> = objects.iter().map(|object| object.size <= MOST_BYTES).collect();
    if function.blocks.len() > MOST_BLOCKS || !is_fit.contains(&true) {
        return Vec::new();
    }
    for (user, instruction) in function.layout.iter().flat_map(|&it| function.instructions(it)) {
        instruction.for_each_operand(|pointer| {
            let Some((alloca, at)) = trace(function, pointer) else { return };
            let Ok(index) = objects.binary_search_by_key(&alloca, |it| it.alloca) else { return };
            let size = objects[index].size;
            is_fit[index] &= match classify(function, user, instruction, pointer) {
                Use::Harmless => true,
                Use::Escape => false,
                Use::Access { bytes } if at.scaled.is_empty() => {
                    at.constant >= 0 && (at.constant as u64).saturating_add(bytes) <= size
                }
                Use::Access { bytes } => {
                    let steps = at.scaled.iter().fold(at.constant as u64, |all, it| all | it.1);
                    size <= MOST_INDEXED_BYTES && bytes <= size && (steps | bytes).is_multiple_of(4)
                }
            };
        });
    }
    let (mut is_fit, mut dwords) = (is_fit.into_iter(), 0);
    let take = |object: &mut FrameObject| {
        let takes = is_fit.next() == Some(true) && dwords < MOST_DWORDS;
        if takes {
            object.offset = 4 * dwords;
            dwords += object.size.div_ceil(4);
        }
        takes
    };
    objects.extract_if(.., take).collect()
}

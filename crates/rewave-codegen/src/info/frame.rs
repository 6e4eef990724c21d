//! Places a function's allocas. Spill slots and the buffers of calls come after them.

use std::cmp::Reverse;

use rewave_ir::{Function, Instruction, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// The allocas of fixed size in the entry block.
    pub objects: Box<[FrameObject]>,
    /// Those of them that are in registers instead, sorted by alloca. Their offsets count from the
    /// first of these.
    pub promoted: Box<[FrameObject]>,
    pub bytes: u64,
    pub align: u32,
    /// Whether any other alloca exists.
    pub is_dynamic: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameObject {
    pub alloca: Value,
    pub offset: u64,
    pub size: u64,
    pub align: u32,
}

pub(super) fn lay_out(function: &Function, promotes: bool) -> Frame {
    let mut frame = Frame { align: 4, ..Frame::default() };
    let mut objects = Vec::new();
    for &block in &function.layout {
        for (alloca, instruction) in function.instructions(block) {
            let Instruction::Alloca { allocated, count, align } = *instruction else { continue };
            match count.map_or(Some(1), |count| function.int(count)) {
                Some(count) if block == function.entry() => {
                    let size = function.types.alloc_size(allocated).saturating_mul(count);
                    objects.push(FrameObject { alloca, offset: 0, size: size.max(1), align });
                }
                _ => frame.is_dynamic = true,
            }
        }
    }
    if promotes {
        objects.sort_by_key(|object| object.alloca);
        frame.promoted = super::promote::choose(function, &mut objects).into();
    }
    // Small objects go first, where an instruction's offset field reaches them.
    objects.sort_by_key(|object| (object.size > 64, Reverse(object.align), object.size));
    for object in &mut objects {
        object.offset = frame.bytes.next_multiple_of(object.align.into());
        frame.bytes = object.offset.saturating_add(object.size).min(u32::MAX.into());
        frame.align = frame.align.max(object.align);
    }
    frame.objects = objects.into();
    frame
}

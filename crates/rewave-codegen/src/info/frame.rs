//! Places a function's allocas. Spill slots and the buffers of calls come after them.

use std::cmp::Reverse;

use rewave_ir::{Function, Instruction, Rewritten, Value, ValueKind};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// The allocas of fixed size in the entry block that stay in memory.
    pub objects: Box<[FrameObject]>,
    /// Those that are in registers instead. They have no offsets.
    pub promoted: Box<[FrameObject]>,
    /// Those that a pass has added, and the source therefore lacks.
    pub(crate) temporaries: Box<[FrameObject]>,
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

pub(super) fn lay_out(source: &Function, rewritten: Option<&Rewritten>) -> Frame {
    let mut frame = Frame { align: 4, ..Frame::default() };
    let function = rewritten.map_or(source, |rewritten| &rewritten.function);
    let mut objects: Vec<_> = fixed_allocas(function).collect();
    let all = function.values.values();
    let allocas =
        all.filter(|data| matches!(data.kind, ValueKind::Instruction(Instruction::Alloca { .. })));
    frame.is_dynamic = allocas.count() > objects.len();

    // Small objects go first, where an instruction's offset field reaches them.
    objects.sort_by_key(|object| {
        (object.size > 64, Reverse(object.align), object.size, object.alloca)
    });
    for object in &mut objects {
        object.offset = frame.bytes.next_multiple_of(object.align.into());
        frame.bytes = object.offset.saturating_add(object.size).min(u32::MAX.into());
        frame.align = frame.align.max(object.align);
    }
    if let Some(rewritten) = rewritten {
        let is_gone = |object: &FrameObject| rewritten.successor(object.alloca).is_none();
        let is_new = |object: &mut FrameObject| rewritten.origin(object.alloca) != object.alloca;
        frame.promoted = fixed_allocas(source).filter(is_gone).collect();
        frame.temporaries = objects.extract_if(.., is_new).collect();
    }
    frame.objects = objects.into();
    frame
}

/// Those of the entry block whose size is a constant, not yet placed.
fn fixed_allocas(function: &Function) -> impl Iterator<Item = FrameObject> {
    function.instructions(function.entry()).filter_map(|(alloca, instruction)| {
        let Instruction::Alloca { allocated, count, align } = *instruction else { return None };
        let count = count.map_or(Some(1), |count| function.int(count))?;
        let size = function.types.alloc_size(allocated).saturating_mul(count).max(1);
        Some(FrameObject { alloca, offset: 0, size, align })
    })
}

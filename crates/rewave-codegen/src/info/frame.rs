//! Places a function's allocas. Spill slots and the buffers of calls come after them.

use std::cmp::Reverse;

use rewave_ir::{Function, Instruction, Rewritten, Value, ValueKind};
use rewave_opt::lifetimes::Overlaps;

use crate::{Pass, PassSet};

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
    /// The alloca, at least as large, in whose bytes it lies.
    pub host: Option<Value>,
}

/// The allocas that take turns in some bytes of the frame, the largest first.
struct Slot(Vec<FrameObject>);

impl Slot {
    fn of(object: FrameObject) -> Slot {
        Slot(vec![object])
    }

    fn size(&self) -> u64 {
        self.0[0].size
    }

    fn align(&self) -> u32 {
        self.0.iter().map(|object| object.align).fold(1, u32::max)
    }
}

pub(super) fn lay_out(passes: PassSet, source: &Function, rewritten: Option<&Rewritten>) -> Frame {
    let mut frame = Frame { align: 4, ..Frame::default() };
    let function = rewritten.map_or(source, |rewritten| &rewritten.function);
    let objects: Vec<_> = fixed_allocas(function).collect();
    let all = function.values.values();
    let allocas =
        all.filter(|data| matches!(data.kind, ValueKind::Instruction(Instruction::Alloca { .. })));
    frame.is_dynamic = allocas.count() > objects.len();

    let mut slots = if passes.contains(Pass::ShareSlots) && objects.len() > 1 {
        shared_slots(function, objects)
    } else {
        objects.into_iter().map(Slot::of).collect()
    };
    // Small objects go first, where an instruction's offset field reaches them.
    slots.sort_by_key(|slot| {
        (slot.size() > 64, Reverse(slot.align()), slot.size(), slot.0[0].alloca)
    });
    let mut objects = Vec::new();
    for slot in slots {
        let offset = frame.bytes.next_multiple_of(slot.align().into());
        frame.bytes = offset.saturating_add(slot.size()).min(u32::MAX.into());
        frame.align = frame.align.max(slot.align());
        objects.extend(slot.0.into_iter().map(|object| FrameObject { offset, ..object }));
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

/// From the largest on, each object joins the first slot where it meets no other.
fn shared_slots(function: &Function, mut objects: Vec<FrameObject>) -> Vec<Slot> {
    objects.sort_by_key(|object| (Reverse(object.size), object.alloca));
    let allocas: Vec<_> = objects.iter().take(Overlaps::CAPACITY).map(|it| it.alloca).collect();
    let overlaps = Overlaps::find(function, &allocas);
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for index in 0..allocas.len() {
        let has_room = |group: &&mut Vec<_>| group.iter().all(|&it| overlaps.take_turns(it, index));
        match groups.iter_mut().find(has_room) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    let shared = groups.into_iter().map(|group| {
        let mut objects: Vec<_> = group.into_iter().map(|index| objects[index]).collect();
        let host = objects[0].alloca;
        objects[1..].iter_mut().for_each(|guest| guest.host = Some(host));
        Slot(objects)
    });
    shared.chain(objects[allocas.len()..].iter().copied().map(Slot::of)).collect()
}

/// Those of the entry block whose size is a constant, not yet placed.
fn fixed_allocas(function: &Function) -> impl Iterator<Item = FrameObject> {
    function.instructions(function.entry()).filter_map(|(alloca, instruction)| {
        let Instruction::Alloca { allocated, count, align } = *instruction else { return None };
        let count = count.map_or(Some(1), |count| function.int(count))?;
        let size = function.types.alloc_size(allocated).saturating_mul(count).max(1);
        Some(FrameObject { alloca, offset: 0, size, align, host: None })
    })
}

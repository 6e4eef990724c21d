//! Finds the narrow loads that are better done as a dword, which the next ones then share.

use rewave_ir::{Access, Function, Instruction, Offsets, Value};
use rewave_opt::alias::clobbered;

use crate::lir::Space;

/// How many instructions, and how many narrow loads among them, are searched.
const WINDOW: usize = 64;
const MOST_LOADS: usize = 6;
/// How far back through a chain of `getelementptr`s a pointer is followed.
const LOOK_BACK: usize = 4;

/// A plain load.
#[derive(Clone, Copy)]
pub(super) struct Load {
    pub(super) pointer: Value,
    pub(super) access: Access,
    pub(super) bytes: u32,
    pub(super) space: Space,
}

impl Load {
    /// Whether it starts a dword of which the `following` instructions load the rest, and alike.
    /// If so, loading that whole reads no byte that the program does not.
    pub(super) fn starts_loaded_dword(self, function: &Function, following: &[Value]) -> bool {
        let Load { pointer, access: Access { align, flags }, bytes, space } = self;
        if !(1..4).contains(&bytes) || align < 4 && space != Space::Global {
            return false;
        }
        let (base, start) = base_and_offset(function, pointer);
        // A bit for each byte of the dword.
        let mut loaded = (1 << bytes) - 1;
        let mut loads = 0;
        for &value in following.iter().take(WINDOW) {
            let Some(instruction) = function.instruction(value) else { break };
            let is_clobbered = clobbered(function, value, instruction).intersects(space.memories());
            if is_clobbered || loads == MOST_LOADS {
                break;
            }
            let &Instruction::Load { pointer: other, access, atomic, .. } = instruction else {
                continue;
            };
            let size = function.types.store_size(function.ty(value));
            if size >= 4 || atomic.is_some() || access.flags != flags {
                continue;
            }
            loads += 1;
            let (other_base, offset) = base_and_offset(function, other);
            let skipped = offset.wrapping_sub(start);
            if other_base == base && (0..=4 - size as i64).contains(&skipped) {
                loaded |= ((1 << size) - 1) << skipped;
            }
            if loaded == 0b1111 {
                return true;
            }
        }
        false
    }
}

fn base_and_offset(function: &Function, mut pointer: Value) -> (Value, i64) {
    let mut offset = 0i64;
    for _ in 0..LOOK_BACK {
        let Some(&Instruction::GetElementPtr { source, base, ref indices, .. }) =
            function.definition(pointer)
        else {
            break;
        };
        let step = Offsets::of(function, source, indices);
        if !step.scaled.is_empty() {
            break;
        }
        pointer = base;
        offset = offset.wrapping_add(step.constant);
    }
    (pointer, offset)
}

//! The two arms of a divergent `if`, which run one after the other on lanes that they do not share.

use rewave_isa::{Opcode::*, Reg};

use crate::{code::Code, op::Op};

/// Instructions that lie further apart are taken to share lanes.
const FARTHEST: usize = 4096;
/// The same holds for those with more than this many other `else` arms in between.
const MOST_FLIPS: usize = 64;

fn may_start_else(op: &Op<'_>) -> bool {
    matches!(
        op.opcode(),
        s_andn2_saveexec_b32 | s_andn2_saveexec_b64 | s_or_saveexec_b32 | s_or_saveexec_b64
    )
}

/// Whether `earlier` is in a `then` and `later` in its `else`, as compilers lay those out.
pub(super) fn are_in_opposite_arms(code: &Code<'_>, earlier: &Op<'_>, later: &Op<'_>) -> bool {
    let between = code.ops.get(earlier.index + 1..later.index).filter(|it| it.len() <= FARTHEST);
    let between = between.unwrap_or_default();
    let flips = (0..between.len()).rev().filter(|&index| may_start_else(&between[index]));
    flips.take(MOST_FLIPS).any(|index| {
        let (then_arm, else_arm) = between.split_at(index);
        // The lanes of the `else` must have been set aside before `earlier`.
        waiting_lanes(else_arm).is_some_and(|mask| !then_arm.iter().any(|op| op.writes(mask)))
    })
}

/// If these instructions, from such a first one, are all in an `else`: the mask that held its lanes until then.
fn waiting_lanes(ops: &[Op<'_>]) -> Option<Reg> {
    let (first, rest) = ops.split_first()?;
    let mut uses_of_saved =
        rest.iter().filter(|op| op.writes(Reg::EXEC) && op.reads(first.operand(0)));
    let is_else = match first.opcode() {
        // This turns both arms on, and a second instruction turns the first arm off.
        s_or_saveexec_b32 | s_or_saveexec_b64 => {
            uses_of_saved.next().is_some_and(|op| matches!(op.opcode(), s_xor_b32 | s_xor_b64))
        }
        _ => true,
    };
    let sets_lanes = |op: &Op<'_>| op.writes(Reg::EXEC) && op.reads.is_empty();
    let stays = is_else && uses_of_saved.next().is_none() && !rest.iter().any(sets_lanes);
    first.operand(1).filter(|_| stays)
}

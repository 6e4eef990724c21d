//! Register allocation on SSA, a bank at a time.
//!
//! Scalar registers go first, on the linear graph, and spill to the lanes of vector registers. Those
//! are then taken from the budget of the vector bank. AGPRs come between the two, if the function has
//! any. They spill to scratch, and VGPRs to the AGPRs that are left and then to scratch.
//!
//! For each bank, `banks` states the constraints, and then:
//!
//! 1. `assign` walks the blocks once, and decides where each temporary is at each instruction. It
//!    asks `placement` for registers, which may split a live range or spill to find one.
//! 2. `rewrite` puts those registers in the operands, and inserts the moves and the spill code.
//! 3. `edges` adds the moves that make each edge agree with its target.
//! 4. `check` follows every value through the result, in builds with debug assertions.

mod assign;
mod assignment;
mod banks;
mod check;
mod constraints;
mod edges;
mod hints;
mod next_use;
mod parallel_copy;
mod placement;
mod register_file;
mod register_set;
mod rewrite;
mod slot_webs;
mod slots;

pub(crate) use self::{
    banks::{Allocation, Allocator},
    parallel_copy::{Input, fill_registers},
    register_set::RegisterSet,
};

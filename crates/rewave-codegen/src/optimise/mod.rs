//! Passes over the low IR that only make the code better.

mod branches;
mod dead_code;
mod merge_accesses;
mod motion;
mod narrow;
mod params;
mod trim_loads;

pub(crate) use self::{dead_code::remove_dead_code, motion::move_code};
use crate::{flow, lir::Function};

/// What needs no knowledge of loops or divergence. Expects the blocks in reverse postorder.
pub(crate) fn improve(target: rewave_isa::Target, function: &mut Function) {
    params::remove_constant_params(function);
    narrow::narrow(function);
    dead_code::sweep(function);
    if branches::turn_into_selects(function) {
        flow::join_blocks(function);
    }
    trim_loads::trim_loads(target, function);
    merge_accesses::merge_accesses(target, function);
}

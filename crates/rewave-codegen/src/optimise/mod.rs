//! Passes over the low IR that only make the code better.

mod branches;
mod dead_code;
mod merge_accesses;
mod motion;
mod narrow;
mod params;
mod trim_loads;

pub(crate) use self::{dead_code::remove_dead_code, motion::move_code};
use crate::{Pass, PassSet, flow, lir::Function};

/// What needs no knowledge of loops or divergence. Expects the blocks in reverse postorder.
pub(crate) fn improve(target: rewave_isa::Target, passes: PassSet, function: &mut Function) {
    if passes.contains(Pass::ConstantParams) {
        params::remove_constant_params(function);
    }
    if passes.contains(Pass::Narrow) {
        narrow::narrow(function);
    }
    // Dead code would count as a cost, or as a reader, in the passes that follow.
    if passes != PassSet::NONE {
        dead_code::sweep(function);
    }
    if passes.contains(Pass::IfConvert) && branches::turn_into_selects(function) {
        flow::join_blocks(function);
    }
    if passes.contains(Pass::TrimLoads) {
        trim_loads::trim_loads(target, function);
    }
    if passes.contains(Pass::MergeAccesses) {
        merge_accesses::merge_accesses(target, function);
    }
}

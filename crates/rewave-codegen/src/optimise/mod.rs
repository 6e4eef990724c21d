//! Passes over the low IR that only make the code better.

mod accesses;
mod branches;
mod dead_code;
mod induction;
mod motion;
mod narrow;
mod params;
mod trim_loads;

use rewave_opt::alias::AliasAnalysis;

pub(crate) use self::{dead_code::remove_dead_code, induction::reduce_strength, motion::move_code};
use crate::{
    flow,
    lir::Function,
    passes::{Pass, PassSet},
    verify,
};

/// What needs no knowledge of loops or divergence. Expects the blocks in reverse postorder.
pub(crate) fn improve(
    target: rewave_isa::Target,
    passes: PassSet,
    aliases: &AliasAnalysis,
    function: &mut Function,
) {
    if passes == PassSet::NONE {
        return;
    }
    let run = |pass: Pass, function: &mut Function, change: &dyn Fn(&mut Function)| {
        if passes.contains(pass) {
            change(function);
            verify::after(pass.name(), || verify::lir(target, function));
        }
    };
    run(Pass::ConstantParams, function, &params::remove_constant_params);
    dead_code::bypass_copies(function);
    run(Pass::Narrow, function, &narrow::narrow);
    // Dead code would count as a cost, or as a reader, in the passes that follow.
    dead_code::sweep(function);
    verify::after("remove dead code", || verify::lir(target, function));
    run(Pass::IfConvert, function, &|function| {
        if branches::turn_into_selects(function) {
            flow::join_blocks(function);
        }
    });
    run(Pass::DeadStores, function, &|function| accesses::remove_dead_stores(aliases, function));
    run(Pass::TrimLoads, function, &|function| trim_loads::trim_loads(target, function));
    run(Pass::MergeAccesses, function, &|function| {
        accesses::merge_accesses(target, aliases, function)
    });
}

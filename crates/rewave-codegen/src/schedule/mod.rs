//! Orders the instructions within each block: first for fewer registers, where that may gain a wave,
//! and then for less waiting, within the registers that cost none.
//!
//! Neither pass builds a dependence graph. Each walks a block in its present order and pulls later
//! instructions forward, which in SSA is sound once their operands exist, unless they touch memory,
//! SCC or a physical register. `effects` tells which do.

mod effects;
mod latency;
mod pressure;
mod stalls;

use rewave_isa::Target;

use self::effects::{is_load, is_scalar_load};
use crate::{
    index::Table,
    info::FunctionInfo,
    liveness::{LiveIn, Liveness},
    mir::{Bank, Block, BlockData, Function, Inst},
    passes::Pass,
    verify,
};

/// Alignment wastes some registers, and the allocator should not have to shuffle.
const SLACK: u32 = 4;
/// A callee's registers are its callers' too, and beyond these it has to save them.
const CALLEE_VGPRS: u32 = 40;
/// More dwords in flight than this hide little more, unless there is little else to do.
const IN_FLIGHT: u32 = 24;
const IN_FLIGHT_IF_MEMORY_BOUND: u32 = 48;

pub(crate) fn schedule(
    target: Target,
    source: &rewave_ir::Function,
    info: &FunctionInfo,
    live_in: &LiveIn,
    function: &mut Function,
) {
    let for_pressure = info.passes.contains(Pass::SchedulePressure);
    let for_latency = info.passes.contains(Pass::ScheduleLatency);
    if !for_pressure && !for_latency {
        return;
    }
    let mut pressure = vector_pressure(function, live_in);
    if for_pressure {
        let free_vgprs = target.vgprs_at_same_occupancy(1).min(info.budget.vgprs);
        if reduce_pressure(function, &pressure, free_vgprs) {
            verify::after(Pass::SchedulePressure.name(), || verify::mir(target, function));
            pressure = vector_pressure(function, live_in);
        }
    }
    if for_latency {
        let vgprs = vgprs_to_spend(target, info, &pressure) as i32;
        let limits = latency::Limits { vgprs, in_flight: dwords_in_flight(source, function) };
        hide_latency(target, function, &pressure, limits);
        verify::after(Pass::ScheduleLatency.name(), || verify::mir(target, function));
    }
}

/// The most VGPRs that are live at once in each block. Marks the last use of each.
fn vector_pressure(function: &mut Function, live_in: &LiveIn) -> Table<Block, u32> {
    Liveness::compute(function, Bank::Vector, live_in).pressure
}

/// Reorders the blocks that need more than the VGPRs that cost nothing. Says whether any changed.
fn reduce_pressure(function: &mut Function, pressure: &Table<Block, u32>, free_vgprs: u32) -> bool {
    // Most functions have no such block, and never fill this.
    let mut states = Table::default();
    let mut has_changed = false;
    for (data, &pressure) in function.blocks.iter_mut().zip(pressure.iter()) {
        if pressure + SLACK <= free_vgprs {
            continue;
        }
        states.resize(function.temps.len(), Default::default());
        if let Some(order) = pressure::reorder(&data.insts, &function.temps, &mut states) {
            permute(&mut data.insts, order);
            has_changed = true;
        }
    }
    has_changed
}

fn hide_latency(
    target: Target,
    function: &mut Function,
    pressure: &Table<Block, u32>,
    limits: latency::Limits,
) {
    let mut states = Table::filled(latency::State::READY, function.temps.len());
    for (data, &pressure) in function.blocks.iter_mut().zip(pressure.iter()) {
        if data.insts.iter().any(|inst| is_load(inst) || stalls::after(target, inst) > 0) {
            let profile = || pressure::profile(&data.insts, &function.temps, pressure);
            let order = latency::reorder(target, &data.insts, &mut states, &profile, limits);
            permute(&mut data.insts, order);
        }
    }
}

/// How many VGPRs may be live once instructions have moved: as many as cost no wave, or nearly as
/// many as the function needs anyway.
fn vgprs_to_spend(target: Target, info: &FunctionInfo, pressure: &Table<Block, u32>) -> u32 {
    let budget = info.budget.vgprs;
    let peak = pressure.iter().copied().max().unwrap_or(0);
    let free =
        if info.kernel.is_some() { target.vgprs_at_same_occupancy(peak) } else { CALLEE_VGPRS };
    let within_free = free.min(budget).saturating_sub(SLACK);
    let within_peak = peak.min(budget).saturating_sub(2);
    within_free.max(within_peak)
}

fn dwords_in_flight(source: &rewave_ir::Function, function: &Function) -> u32 {
    let loaded_dwords = |data: &BlockData| -> u32 {
        let loads = data.insts.iter().filter(|inst| is_load(inst) && !is_scalar_load(inst));
        loads.map(|inst| u32::from(inst.operands[0].dwords())).sum()
    };
    // The survey walks the whole IR, so it is left out where its answer cannot matter.
    if function.blocks.iter().all(|data| loaded_dwords(data) <= IN_FLIGHT) {
        return IN_FLIGHT;
    }
    let survey = rewave_ir::hints::survey(source);
    let is_memory_bound = survey.has_dense_block || survey.costs.is_memory_bound();
    if is_memory_bound { IN_FLIGHT_IF_MEMORY_BOUND } else { IN_FLIGHT }
}

/// Puts the instruction with the index `order[n]` in place `n`. Most stay where they are, so it
/// follows the cycles of the others.
fn permute(insts: &mut [Inst], mut order: Vec<usize>) {
    for start in 0..order.len() {
        let mut at = start;
        loop {
            // A place that is done points at itself.
            let from = std::mem::replace(&mut order[at], at);
            if from == start {
                break;
            }
            insts.swap(at, from);
            at = from;
        }
    }
}

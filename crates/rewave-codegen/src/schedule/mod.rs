//! Orders the instructions within each block: first for fewer registers, where that may gain a wave,
//! and then for less waiting, within the registers that cost none.

mod latency;
mod pressure;

use rewave_isa::{Flags, Format, Target};

use crate::{
    FunctionInfo, Pass,
    allocate::{LiveIn, occupancy_step, vector_demand},
    index::Table,
    mir::{Bank, BlockData, Function, Inst, Kind, Operand, Temp, TempData},
};

/// Alignment wastes some registers, and the allocator should not have to shuffle.
const SLACK: u32 = 4;
const CALLEE_VGPRS: u32 = 40;
/// More dwords in flight than this hide little more, unless there is little else to do.
const IN_FLIGHT: u32 = 24;
const IN_FLIGHT_IF_MEMORY_BOUND: u32 = 48;

/// A number of VGPRs.
type Level = i32;

pub(crate) fn schedule(
    target: Target,
    source: &rewave_ir::Function,
    info: &FunctionInfo,
    live_in: &[LiveIn; 2],
    function: &mut Function,
) {
    let for_pressure = info.passes.contains(Pass::SchedulePressure);
    let for_latency = info.passes.contains(Pass::ScheduleLatency);
    if !for_pressure && !for_latency {
        return;
    }
    let budget = info.budget.vgprs;
    let mut demand = vector_demand(function, live_in);
    let free = occupancy_step(target, 1).min(budget);
    let (mut usage, mut changed) = (Table::default(), false);
    for (data, _) in function
        .blocks
        .iter_mut()
        .zip(demand.iter())
        .filter(|it| for_pressure && it.1 + SLACK > free)
    {
        usage.resize(function.temps.len(), Default::default());
        if let Some(order) = pressure::reorder(&data.insts, &function.temps, &mut usage) {
            permute(&mut data.insts, order);
            changed = true;
        }
    }
    if !for_latency {
        return;
    }
    if changed {
        demand = vector_demand(function, live_in);
    }
    let peak = demand.iter().copied().max().unwrap_or(0);
    // A callee's registers are its callers' too, and beyond the first it has to save them.
    let step = if info.kernel.is_some() { occupancy_step(target, peak) } else { CALLEE_VGPRS };
    let most = step.min(budget).saturating_sub(SLACK).max(peak.min(budget).saturating_sub(2));
    let loaded = |data: &BlockData| -> u32 {
        let loads = data.insts.iter().filter(|inst| is_load(inst) && !is_scalar_load(inst));
        loads.map(|inst| u32::from(inst.operands[0].dwords())).sum()
    };
    let is_memory_bound = function.blocks.iter().any(|data| loaded(data) > IN_FLIGHT) && {
        let survey = rewave_ir::hints::survey(source);
        survey.has_dense_block || survey.costs.is_memory_bound()
    };
    let in_flight = if is_memory_bound { IN_FLIGHT_IF_MEMORY_BOUND } else { IN_FLIGHT };
    let limits = latency::Limits { vgprs: most as Level, in_flight };
    let mut states = Table::filled(latency::State::READY, function.temps.len());
    for (data, &demand) in function.blocks.iter_mut().zip(demand.iter()) {
        if data.insts.iter().any(|inst| latency::is_slow(target, inst)) {
            let levels = || levels(&data.insts, &function.temps, demand);
            let order = latency::reorder(target, &data.insts, &mut states, &levels, limits);
            permute(&mut data.insts, order);
        }
    }
}

/// The VGPRs that are live at each instruction of a block that needs `demand` at its worst.
fn levels(insts: &[Inst], data: &Table<Temp, TempData>, demand: u32) -> Vec<Level> {
    let mut level = 0;
    let step = |inst: &Inst| {
        let before = level;
        for (index, operand) in inst.operands.iter().enumerate() {
            let Some((temp, _)) = operand.temp_in(Bank::Vector) else { continue };
            let is_repeated = || temps(&inst.operands[..index]).any(|other| other == temp);
            level += match (index < inst.definition_count.into(), operand.is_last()) {
                (true, false) => Level::from(data[temp].dwords),
                (false, true) if !is_repeated() => -Level::from(data[temp].dwords),
                _ => 0,
            };
        }
        before.max(level)
    };
    let mut levels: Vec<_> = insts.iter().map(step).collect();
    let base = demand as Level - levels.iter().copied().max().unwrap_or(0);
    levels.iter_mut().for_each(|level| *level += base);
    levels
}

/// Most instructions stay where they are, so it follows the cycles of the others.
fn permute(insts: &mut [Inst], mut order: Vec<usize>) {
    for start in 0..order.len() {
        let mut at = start;
        while let from = std::mem::replace(&mut order[at], at)
            && from != start
        {
            insts.swap(at, from);
            at = from;
        }
    }
}

/// The memories that an access can touch, as bits.
fn memories(inst: &Inst) -> u8 {
    match inst.kind {
        Kind::Machine(opcode) => match opcode.format() {
            Format::Global => 1,
            Format::Ds => 2,
            Format::Scratch => 4,
            Format::Flat => 7,
            _ => 0,
        },
        Kind::Buffer(..) => 5,
        _ => 0,
    }
}

fn is_load(inst: &Inst) -> bool {
    let loads = matches!(inst.kind, Kind::Machine(opcode) | Kind::Buffer(opcode, _) if opcode.is(Flags::LOAD));
    loads && !inst.is_pinned
}

/// Such a load reads nothing that a store can change.
fn is_scalar_load(inst: &Inst) -> bool {
    is_load(inst) && memories(inst) == 0
}

/// Whether it only computes temporaries from its operands.
fn is_arithmetic(inst: &Inst) -> bool {
    let computes = match inst.kind {
        Kind::Machine(opcode) => {
            !matches!(opcode.format(), Format::Sopp | Format::Sopk) && memories(inst) == 0
        }
        Kind::Collect
        | Kind::Split
        | Kind::Address(_)
        | Kind::Linked(_)
        | Kind::Accumulate(..)
        | Kind::MoveDpp(_) => true,
        _ => false,
    };
    computes && !inst.is_pinned && inst.definitions().iter().all(|it| !it.is_physical())
}

fn temps(operands: &[Operand]) -> impl Iterator<Item = Temp> {
    operands.iter().filter_map(|operand| operand.temp())
}

//! Orders the instructions within each block: first for fewer registers, where that may gain a wave,
//! and then for less waiting, within the registers that cost none.

mod latency;
mod pressure;

use rewave_isa::{Flags, Format, Target};

use crate::{
    allocate::{occupancy_step, vector_demand},
    index::Table,
    mir::{Function, Inst, Kind, Operand, Source, Temp},
};

/// Alignment wastes some registers, and the allocator should not have to shuffle.
const SLACK: u32 = 4;

pub(crate) fn schedule(target: Target, budget: u32, function: &mut Function) {
    let has_two_loads = |insts: &[Inst]| insts.iter().filter(|inst| is_load(inst)).nth(1).is_some();
    if !function.blocks.iter().any(|data| has_two_loads(&data.insts)) {
        return;
    }
    let mut demand = vector_demand(function);
    let free = occupancy_step(target, 1).min(budget);
    if demand.iter().any(|&dwords| dwords + SLACK > free) {
        let mut usage = Table::filled(Default::default(), function.temps.len());
        for (data, _) in
            function.blocks.iter_mut().zip(demand.iter()).filter(|entry| entry.1 + SLACK > free)
        {
            if let Some(order) = pressure::reorder(&data.insts, &function.temps, &mut usage) {
                permute(&mut data.insts, order);
            }
        }
        demand = vector_demand(function);
    }
    let most = occupancy_step(target, demand.iter().copied().max().unwrap_or(0)).min(budget);
    let mut states = Table::filled(latency::State::Ready, function.temps.len());
    for (data, demand) in
        function.blocks.iter_mut().zip(demand.iter()).filter(|(data, _)| has_two_loads(&data.insts))
    {
        let order = latency::reorder(&data.insts, &mut states, most.saturating_sub(demand + SLACK));
        permute(&mut data.insts, order);
    }
}

fn permute(insts: &mut Vec<Inst>, order: Vec<usize>) {
    if !order.is_sorted() {
        let mut old: Vec<_> = std::mem::take(insts).into_iter().map(Some).collect();
        *insts = order.into_iter().filter_map(|index| old[index].take()).collect();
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
    loads && !inst.is_pinned && memories(inst) != 0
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
    computes && !inst.is_pinned && inst.definitions().iter().all(|it| it.source != Source::Physical)
}

fn temps(operands: &[Operand]) -> impl Iterator<Item = Temp> {
    operands.iter().filter_map(|operand| operand.temp())
}

//! Orders the instructions within each block: first for fewer registers, where that may gain a wave,
//! and then for less waiting, within the registers that cost none. `effects` tells what may pass what.
//!
//! | Goal | Most blocks | Those that are worth a dependence `graph` |
//! |---|---|---|
//! | Fewer registers | `pressure` | `pressure`, `sink`, and then `agprs` and `rematerialise` |
//! | Less waiting | `latency` | `list`, and then the author's `groups` |
//!
//! `pressure` and `latency` are quick: each walks a block in its present order and pulls a few later
//! instructions forward, which in SSA is sound once their operands exist, unless they touch memory,
//! SCC or a physical register.

mod agprs;
mod effects;
mod graph;
mod groups;
mod latency;
mod list;
mod pressure;
mod profile;
mod rematerialise;
mod sink;
mod stalls;
mod unit;

use rewave_isa::Target;

use self::{
    effects::{is_load, is_scalar_load},
    graph::Context,
    rematerialise::Plan,
};
use crate::{
    index::Table,
    info::{Budget, FunctionInfo},
    lir::{Assembly, Directive},
    liveness::{LiveIn, Liveness},
    mir::{self, Bank, Block, Function, Inst, Kind, Temp},
    passes::Pass,
    verify,
};

/// Alignment wastes some registers, and the allocator should not have to shuffle.
const SLACK: u32 = 4;
/// The wide tuples of products waste more.
const TILE_SLACK: u32 = 8;
/// Some SGPRs are reserved, and wide ones are aligned to four.
const SCALAR_SLACK: u32 = 24;
/// The VGPRs that tile code needs beyond its least, for loads to run ahead of products.
const ROOM_FOR_LOADS: u32 = 32;
/// Room for the operands of any product.
const LEAST_AGPRS: u32 = 96;
/// A callee's registers are its callers' too, and beyond these it has to save them.
const CALLEE_VGPRS: u32 = 40;
const CALLEE_SGPRS: u32 = 24;
/// More dwords in flight than this hide little more, unless there is little else to do.
const IN_FLIGHT: u32 = 24;
const IN_FLIGHT_IF_MEMORY_BOUND: u32 = 48;
/// The instructions from which a block is worth a graph in a tight function.
const SHORT_BLOCK: usize = 16;
/// In any other it needs this many, and this many loads among them.
const LONG_BLOCK: usize = 64;
const MANY_LOADS: usize = 4;

struct Scheduler<'a> {
    target: Target,
    source: &'a rewave_ir::Function,
    info: &'a FunctionInfo,
    assembly: &'a [Assembly],
    live_in: &'a mut LiveIn,
    function: &'a mut Function,
    /// The most VGPRs that are live at once in each block, in its present order.
    pressure: Table<Block, u32>,
}

pub(crate) fn schedule(
    target: Target,
    source: &rewave_ir::Function,
    info: &FunctionInfo,
    assembly: &[Assembly],
    live_in: &mut LiveIn,
    function: &mut Function,
) {
    let passes =
        [Pass::SchedulePressure, Pass::UseAgprs, Pass::Rematerialise, Pass::ScheduleLatency]
            .map(|pass| info.passes.contains(pass));
    let [for_pressure, may_use_agprs, may_recompute, for_latency] = passes;
    // This much is not optional: such a target's products write nothing but AGPRs.
    let needs_agprs = function.has_products && target.has_separate_agprs();
    if !passes.contains(&true) && !needs_agprs {
        return;
    }
    let pressure = Liveness::compute(function, Bank::Vector, live_in).pressure;
    let mut scheduler = Scheduler { target, source, info, assembly, live_in, function, pressure };
    if for_pressure {
        scheduler.hoist_what_frees();
    }
    let is_tight = scheduler.is_tight();
    if is_tight && for_pressure {
        scheduler.sink();
    }
    if needs_agprs {
        scheduler.confine_accumulators();
    } else if is_tight && may_use_agprs {
        scheduler.use_agprs();
    }
    if is_tight && may_recompute {
        scheduler.rematerialise();
    }
    if for_latency {
        let vgprs = if is_tight { scheduler.vgprs_for_tiles() } else { scheduler.vgprs_to_spend() };
        scheduler.hide_latency(is_tight, vgprs);
    }
}

impl Scheduler<'_> {
    fn peak(&self) -> u32 {
        self.pressure.iter().copied().max().unwrap_or(0)
    }

    /// Also marks the last use of each of the bank's temporaries.
    fn find_pressure(&mut self, bank: Bank) -> Table<Block, u32> {
        Liveness::compute(self.function, bank, self.live_in).pressure
    }

    fn verify(&self, pass: Pass) {
        verify::after(pass.name(), || verify::mir(self.target, self.function));
    }

    /// Whether it would spill, or is tile code. That is written as all loads and then all products,
    /// and leaves it to the compiler to mix them.
    fn is_tight(&self) -> bool {
        self.peak() > self.info.budget.vgprs || self.function.has_products
    }

    /// Reorders the blocks that need more than the VGPRs that cost nothing.
    fn hoist_what_frees(&mut self) {
        let free_vgprs = self.target.vgprs_at_same_occupancy(1).min(self.info.budget.vgprs);
        let Function { blocks, temps, .. } = &mut *self.function;
        // Most functions have no such block, and never fill this.
        let mut states = Table::default();
        let mut has_changed = false;
        for (data, &pressure) in blocks.iter_mut().zip(self.pressure.iter()) {
            if pressure + SLACK <= free_vgprs {
                continue;
            }
            states.resize(temps.len(), Default::default());
            if let Some(order) = pressure::reorder(&data.insts, temps, &mut states) {
                permute(&mut data.insts, order);
                has_changed = true;
            }
        }
        if has_changed {
            self.verify(Pass::SchedulePressure);
            self.pressure = self.find_pressure(Bank::Vector);
        }
    }

    fn sink(&mut self) {
        self.find_pressure(Bank::Scalar);
        // A block that needs fewer is unlikely to end up as the worst.
        let harmless = self.peak().min(self.info.budget.vgprs) / 2;
        let mut context = Context::new(self.target, &self.function.temps, self.assembly);
        for (data, &pressure) in self.function.blocks.iter_mut().zip(self.pressure.iter()) {
            if data.insts.len() >= SHORT_BLOCK && pressure > harmless {
                let order = sink::reorder(&context.graph(&data.insts));
                permute(&mut data.insts, order);
            }
        }
        self.verify(Pass::SchedulePressure);
        self.pressure = self.find_pressure(Bank::Vector);
    }

    fn use_agprs(&mut self) {
        let Budget { vgprs, agprs, .. } = self.info.budget;
        // A callee would have to save them. Inline assembly has its own plans for them.
        let are_free =
            self.info.kernel.is_some() && !self.assembly.iter().any(Assembly::names_agprs);
        if !are_free || agprs < LEAST_AGPRS || self.peak() + TILE_SLACK <= vgprs {
            return;
        }
        let limits = agprs::Limits {
            vgprs: vgprs.saturating_sub(ROOM_FOR_LOADS + TILE_SLACK),
            agprs: agprs - TILE_SLACK,
        };
        let liveness = Liveness::compute(self.function, Bank::Vector, self.live_in);
        let Some(chosen) = agprs::choose(self.target, self.function, &liveness, limits) else {
            return;
        };
        self.move_to_agprs(&chosen);
    }

    fn confine_accumulators(&mut self) {
        self.find_pressure(Bank::Vector);
        self.move_to_agprs(&agprs::accumulators(self.target, self.function));
    }

    fn move_to_agprs(&mut self, chosen: &Table<Temp, bool>) {
        agprs::rewrite(self.target, self.function, chosen);
        self.verify(Pass::UseAgprs);
        *self.live_in = LiveIn::find(self.function);
        self.pressure = self.find_pressure(Bank::Vector);
    }

    fn rematerialise(&mut self) {
        let budget = self.info.budget.vgprs;
        // Some are left for tuples and for loads to run ahead.
        let limit = budget - budget / 10;
        if self.peak() <= limit {
            return;
        }
        let liveness = Liveness::compute(self.function, Bank::Vector, self.live_in);
        let Some(plan) = Plan::choose(self.function, &liveness, limit) else { return };
        plan.apply(self.function);
        mir::remove_dead_code(self.function);
        self.verify(Pass::Rematerialise);
        *self.live_in = LiveIn::find(self.function);
        self.pressure = self.find_pressure(Bank::Vector);
    }

    fn hide_latency(&mut self, is_tight: bool, vgprs: u32) {
        let blocks = &self.function.blocks;
        let (detailed, plain): (Vec<_>, Vec<_>) =
            blocks.ids().partition(|&block| is_worth_a_graph(&blocks[block].insts, is_tight));
        self.pull_forward(&plain, vgprs);
        if !detailed.is_empty() {
            self.list_schedule(&detailed, vgprs);
        }
        self.verify(Pass::ScheduleLatency);
    }

    fn pull_forward(&mut self, chosen: &[Block], vgprs: u32) {
        let target = self.target;
        let in_flight = dwords_in_flight(self.source, self.function, chosen);
        let limits = latency::Limits { vgprs: vgprs as i32, in_flight };
        let Function { blocks, temps, .. } = &mut *self.function;
        let mut states = Table::filled(latency::State::READY, temps.len());
        for &block in chosen {
            let insts = &mut blocks[block].insts;
            if insts.iter().any(|inst| is_load(inst) || stalls::after(target, inst) > 0) {
                let profile = || pressure::profile(insts, temps, self.pressure[block]);
                let order = latency::reorder(target, insts, &mut states, &profile, limits);
                permute(insts, order);
            }
        }
    }

    fn list_schedule(&mut self, chosen: &[Block], vgprs: u32) {
        let info = self.info;
        let scalar_pressure = self.find_pressure(Bank::Scalar);
        let agpr_pressure = self.function.uses_agprs.then(|| self.find_pressure(Bank::Accumulator));
        let agpr_peak = agpr_pressure.iter().flat_map(|it| it.iter().copied()).max().unwrap_or(0);
        let spare_agprs = info.budget.agprs.saturating_sub(agpr_peak);
        let agprs = agpr_peak + (spare_agprs / 2).min(ROOM_FOR_LOADS);
        let free_sgprs = info.budget.sgprs.saturating_sub(SCALAR_SLACK);
        let sgprs = if info.kernel.is_some() { free_sgprs } else { free_sgprs.min(CALLEE_SGPRS) };
        let mut context = Context::new(self.target, &self.function.temps, self.assembly);
        for &block in chosen {
            let insts = &mut self.function.blocks[block].insts;
            let needed = self.pressure[block];
            let needed_agprs = agpr_pressure.as_ref().map_or(0, |pressure| pressure[block]);
            let peak = profile::dwords(scalar_pressure[block], needed, needed_agprs);
            let with_spills = vgprs_with_spills(info, spare_agprs, needed);
            let limits = profile::dwords(sgprs, vgprs.max(with_spills), agprs);
            let order = list::reorder(&context.graph(insts), peak, limits);
            permute(insts, order);
            if insts.iter().any(asks_for_pipeline) {
                let order = groups::reorder(&context.graph(insts));
                permute(insts, order);
            }
        }
    }

    /// The most VGPRs that cost no more waves than `needed` do, or than LDS does already.
    fn free_vgprs(&self, needed: u32) -> u32 {
        let Scheduler { target, info, .. } = *self;
        let waves = target.waves_for_workgroup(info.workgroup_size, info.lds.bytes);
        target.vgprs_at_same_occupancy(needed).max(target.vector_budget(waves))
    }

    /// How many VGPRs may be live once instructions have moved: as many as cost no wave, or nearly as
    /// many as the function needs anyway.
    fn vgprs_to_spend(&self) -> u32 {
        let budget = self.info.budget.vgprs;
        let peak = self.peak();
        let free = if self.info.kernel.is_some() { self.free_vgprs(peak) } else { CALLEE_VGPRS };
        let within_free = free.min(budget).saturating_sub(SLACK);
        let within_peak = peak.min(budget).saturating_sub(2);
        within_free.max(within_peak)
    }

    /// The same after sinking, which has left no load ahead of its reader. Room for some is worth a wave.
    fn vgprs_for_tiles(&self) -> u32 {
        let wanted = self.peak() + ROOM_FOR_LOADS;
        let free = if self.info.kernel.is_some() { self.free_vgprs(wanted) } else { wanted };
        let vgprs = free.min(self.info.budget.vgprs);
        vgprs.saturating_sub((vgprs / 12).clamp(SLACK, TILE_SLACK))
    }
}

/// A block that spills anyway may spill more, as long as that is only to AGPRs. Any other gets none.
fn vgprs_with_spills(info: &FunctionInfo, spare_agprs: u32, needed: u32) -> u32 {
    if needed <= info.budget.vgprs {
        return 0;
    }
    let both = info.budget.vgprs + spare_agprs;
    both.saturating_sub(ROOM_FOR_LOADS).min(needed + ROOM_FOR_LOADS - TILE_SLACK)
}

fn asks_for_pipeline(inst: &Inst) -> bool {
    matches!(inst.kind, Kind::Schedule(Directive::Group { .. } | Directive::Interleave { .. }))
}

fn is_vector_load(inst: &Inst) -> bool {
    is_load(inst) && !is_scalar_load(inst)
}

fn is_worth_a_graph(insts: &[Inst], is_tight: bool) -> bool {
    let is_directed =
        |inst: &Inst| matches!(inst.kind, Kind::Schedule(it) if it != Directive::Barrier(0));
    let has_many_loads = || insts.iter().filter(|it| is_vector_load(it)).count() >= MANY_LOADS;
    is_tight && insts.len() >= SHORT_BLOCK
        || insts.len() >= LONG_BLOCK && has_many_loads()
        || insts.iter().any(is_directed)
}

fn dwords_in_flight(source: &rewave_ir::Function, function: &Function, blocks: &[Block]) -> u32 {
    let loaded_dwords = |block: Block| -> u32 {
        let loads = function.blocks[block].insts.iter().filter(|inst| is_vector_load(inst));
        loads.map(|inst| u32::from(inst.operands[0].dwords())).sum()
    };
    // The survey walks the whole IR, so it is left out where its answer cannot matter.
    if blocks.iter().all(|&block| loaded_dwords(block) <= IN_FLIGHT) {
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

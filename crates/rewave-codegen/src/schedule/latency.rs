//! Gives a wave something to do while it would wait.
//!
//! Instructions are issued in their old order. Before one that needs a load, later loads are issued,
//! with the arithmetic that their addresses need. Before one that needs a slow instruction just
//! issued, later arithmetic is. Both tie up registers, so they go only as far as there are some to
//! spare at each point that they pass.

use rewave_isa::{Flags, Target};

use super::{
    effects::{
        Memories, is_barrier, is_copy, is_load, is_pure, is_scalar_load, is_valu, memories, temps,
    },
    stalls,
};
use crate::{
    index::Table,
    mir::{Bank, Inst, Kind, Temp},
};

/// How many instructions ahead loads are looked for, and how many arithmetic.
const LOAD_WINDOW: usize = 96;
const FILL_WINDOW: usize = 20;
/// The most instructions that are hoisted for one load, itself included.
const MOST_HOISTED: usize = 12;

/// When a temporary can be read. Between blocks all are ready.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// Defined by an instruction of this block that has not been issued, at this index.
    Unissued(u32),
    /// Being loaded.
    InFlight,
    /// It can be read without a stall once this many instructions have been issued.
    ReadyAt(u32),
}

impl State {
    pub(super) const READY: State = State::ReadyAt(0);
}

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) vgprs: i32,
    /// The dwords of one bank that may be loaded early.
    pub(super) in_flight: u32,
}

/// The dwords that have been loaded ahead of their place.
#[derive(Default)]
struct Early {
    vector: u32,
    scalar: u32,
}

impl Early {
    /// Gives the new total of the load's bank.
    fn add(&mut self, load: &Inst) -> u32 {
        let total = if is_scalar_load(load) { &mut self.scalar } else { &mut self.vector };
        *total += u32::from(load.operands[0].dwords());
        *total
    }
}

struct Scheduler<'a> {
    target: Target,
    insts: &'a [Inst],
    states: &'a mut Table<Temp, State>,
    /// The VGPRs that are live at each instruction, found when they are first needed.
    profile: Option<Vec<i32>>,
    find_profile: &'a dyn Fn() -> Vec<i32>,
    limits: Limits,
    is_issued: Vec<bool>,
    order: Vec<usize>,
    /// Counts the issued instructions that take time.
    clock: u32,
    /// The loads that have been issued, of those whose old place may still be ahead.
    loads: Vec<usize>,
}

/// Gives the new order.
pub(super) fn reorder(
    target: Target,
    insts: &[Inst],
    states: &mut Table<Temp, State>,
    find_profile: &dyn Fn() -> Vec<i32>,
    limits: Limits,
) -> Vec<usize> {
    let mut scheduler = Scheduler {
        target,
        insts,
        states,
        profile: None,
        find_profile,
        limits,
        is_issued: vec![false; insts.len()],
        order: Vec::with_capacity(insts.len()),
        clock: 0,
        loads: Vec::new(),
    };
    for (index, inst) in (0..).zip(insts) {
        scheduler.set_results(inst, State::Unissued(index));
    }
    for index in 0..insts.len() {
        if !scheduler.is_issued[index] {
            scheduler.fill_wait_before(index);
            scheduler.issue(index);
        }
    }
    for inst in insts {
        scheduler.set_results(inst, State::READY);
    }
    scheduler.order
}

fn vector_results(inst: &Inst) -> i32 {
    let results = inst.definitions().iter().filter(|it| it.temp_in(Bank::Vector).is_some());
    results.map(|it| i32::from(it.dwords())).sum()
}

impl Scheduler<'_> {
    #[inline]
    fn set_results(&mut self, inst: &Inst, state: State) {
        for temp in temps(inst.definitions()) {
            self.states[temp] = state;
        }
    }

    fn is_ready(&self, inst: &Inst) -> bool {
        temps(inst.uses())
            .all(|temp| matches!(self.states[temp], State::ReadyAt(at) if at <= self.clock))
    }

    fn issue(&mut self, index: usize) {
        let inst = &self.insts[index];
        let state = if is_load(inst) {
            self.loads.push(index);
            State::InFlight
        } else if is_copy(inst) {
            // Its results are ready when the last of its operands is.
            let later = |state, temp| match (state, self.states[temp]) {
                (State::ReadyAt(a), State::ReadyAt(b)) => State::ReadyAt(a.max(b)),
                _ => State::InFlight,
            };
            temps(inst.uses()).fold(State::READY, later)
        } else {
            self.clock += 1;
            State::ReadyAt(self.clock + stalls::after(self.target, inst))
        };
        self.set_results(inst, state);
        self.is_issued[index] = true;
        self.order.push(index);
    }

    /// Issues later instructions for as long as the one at `now` would wait.
    #[inline]
    fn fill_wait_before(&mut self, now: usize) {
        let inst = &self.insts[now];
        if is_copy(inst) {
            return;
        }
        if temps(inst.uses()).any(|temp| self.states[temp] == State::InFlight) {
            self.hoist_loads(now);
            // The wave waits here, and afterwards they have arrived.
            for temp in temps(inst.uses()) {
                if self.states[temp] == State::InFlight {
                    self.states[temp] = State::READY;
                }
            }
        }
        if matches!(inst.kind, Kind::Accumulate(..) | Kind::MoveDpp(_)) || is_valu(inst) {
            while !self.is_ready(inst) && self.hoist_arithmetic(now) {}
        }
    }

    /// Takes registers from the present instruction to `until`, if they are free all the way.
    fn reserve(&mut self, now: usize, until: usize, dwords: i32) -> bool {
        let passed = &mut self.profile.get_or_insert_with(self.find_profile)[now..until];
        if dwords > 0 && passed.iter().any(|&live| live + dwords > self.limits.vgprs) {
            return false;
        }
        for live in passed {
            *live += dwords;
        }
        true
    }

    /// Issues one later vector instruction that is ready. Says whether there was one.
    fn hoist_arithmetic(&mut self, now: usize) -> bool {
        for (index, inst) in self.insts.iter().enumerate().skip(now + 1).take(FILL_WINDOW) {
            // Whatever has been hoisted is arithmetic or a load, and so no barrier.
            if self.is_issued[index] {
                continue;
            }
            if !is_pure(inst) {
                if is_barrier(inst) {
                    return false;
                }
                continue;
            }
            // A second mask would not get `vcc`, and so would take longer encodings.
            let is_candidate = is_valu(inst)
                && inst.definitions().iter().all(|it| it.is_vector() || it.is_last())
                && self.is_ready(inst);
            if is_candidate
                && self.reserve(now, index, vector_results(inst) - self.freed(now, index))
            {
                self.issue(index);
                return true;
            }
        }
        false
    }

    /// The VGPRs of a later instruction's last operand, if nothing that it would pass reads them.
    fn freed(&self, now: usize, index: usize) -> i32 {
        let Some(operand) = self.insts[index].uses().last() else { return 0 };
        if !operand.is_last() || !operand.is_vector() {
            return 0;
        }
        let passed = (now..index).filter(|&at| !self.is_issued[at]);
        let mut read = passed.flat_map(|at| temps(self.insts[at].uses()));
        if read.any(|temp| Some(temp) == operand.temp()) { 0 } else { operand.dwords().into() }
    }

    /// Issues the later loads that can go before the instruction at `now`.
    fn hoist_loads(&mut self, now: usize) {
        self.loads.retain(|&load| load > now);
        let mut early = Early::default();
        for &load in &self.loads {
            early.add(&self.insts[load]);
        }
        // Topping up one load at a time would put a wait between every two.
        if early.vector > self.limits.in_flight / 3 {
            return;
        }

        // The memories that the instructions passed so far may write.
        let mut written = Memories::empty();
        let mut hoisted = Vec::new();
        for (index, inst) in self.insts.iter().enumerate().skip(now).take(LOAD_WINDOW) {
            if self.is_issued[index] {
                continue;
            }
            if !is_load(inst) {
                if inst.is_pinned || is_barrier(inst) {
                    return;
                }
                written |= memories(inst);
                continue;
            }
            if index == now
                || memories(inst).intersects(written)
                || !self.collect_inputs(index, &mut hoisted)
            {
                continue;
            }
            // The address takes its registers only for a moment, and the result for longer.
            let cost = vector_results(inst) + i32::from(hoisted.len() > 2);
            if early.add(inst) > self.limits.in_flight
                || self.is_scc_live_before(now)
                || !self.reserve(now, index, cost)
            {
                return;
            }
            // The old order has each definition before its uses.
            hoisted.sort_unstable();
            for &input in &hoisted {
                self.issue(input);
            }
        }
    }

    /// Fills `hoisted` with a load and the unissued instructions that it depends on. Says whether
    /// they can all go now, without waiting for anything.
    fn collect_inputs(&self, load: usize, hoisted: &mut Vec<usize>) -> bool {
        hoisted.clear();
        hoisted.push(load);
        let mut next = 0;
        while let Some(&index) = hoisted.get(next) {
            next += 1;
            for temp in temps(self.insts[index].uses()) {
                let input = match self.states[temp] {
                    State::ReadyAt(_) => continue,
                    State::InFlight => return false,
                    State::Unissued(input) => input as usize,
                };
                if hoisted.contains(&input) {
                    continue;
                }
                if hoisted.len() >= MOST_HOISTED || !self.can_hoist_input(input) {
                    return false;
                }
                hoisted.push(input);
            }
        }
        true
    }

    fn can_hoist_input(&self, index: usize) -> bool {
        let inst = &self.insts[index];
        // What takes part in passing SCC has to stay with its neighbours.
        let passes_scc = inst.is(Flags::READS_SCC)
            || inst.is(Flags::WRITES_SCC) && self.is_scc_live_before(index + 1);
        let is_slow = is_load(inst) || matches!(inst.kind, Kind::Accumulate(..));
        is_pure(inst) && !is_slow && !passes_scc
    }

    /// Only scalar instructions stand between a write of SCC and its read, so no others are searched.
    fn is_scc_live_before(&self, index: usize) -> bool {
        let is_scalar = |inst: &&Inst| match inst.kind {
            Kind::Machine(opcode) | Kind::Branch(opcode) => opcode.format().is_salu(),
            _ => false,
        };
        let mut following = self.insts[index..].iter().take_while(is_scalar).take(LOAD_WINDOW);
        let next_access = following.find(|next| next.is(Flags::READS_SCC | Flags::WRITES_SCC));
        next_access.is_some_and(|next| next.is(Flags::READS_SCC))
    }
}

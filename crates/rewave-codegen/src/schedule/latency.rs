//! Gives a wave something to do while it would wait.
//!
//! Before an instruction that needs a load, later loads are issued, with the arithmetic that their
//! addresses need. Before one that needs a slow instruction just issued, later arithmetic is. Both
//! tie up registers, so they go only as far as there are some to spare at each point.

use rewave_isa::{Flags, Format, Target, target::Family};

use super::{Level, is_arithmetic, is_load, is_scalar_load, memories, temps};
use crate::{
    index::Table,
    mir::{Bank, Inst, Kind, Temp},
};

/// How many instructions ahead loads are looked for, and how many arithmetic.
const LOAD_WINDOW: usize = 96;
const FILL_WINDOW: usize = 20;
/// The most instructions that are moved up along with a load.
const MOST_INPUTS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// Defined by an instruction of this block that has not been issued, at this index.
    Unissued(u32),
    InFlight,
    /// It can be read without a stall once this many instructions have been issued.
    ReadyAt(u32),
}

impl State {
    pub(super) const READY: State = State::ReadyAt(0);
}

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) vgprs: Level,
    /// The dwords of one bank that may be loaded early.
    pub(super) in_flight: u32,
}

struct Scheduler<'a> {
    target: Target,
    insts: &'a [Inst],
    states: &'a mut Table<Temp, State>,
    /// The VGPRs that are live at each instruction, found when they are first needed.
    levels: Option<Vec<Level>>,
    find_levels: &'a dyn Fn() -> Vec<Level>,
    limits: Limits,
    is_issued: Vec<bool>,
    order: Vec<usize>,
    /// Counts the issued instructions that take time.
    clock: u32,
    /// The loads that no instruction has waited for, oldest first.
    in_flight: Vec<usize>,
}

pub(super) fn reorder(
    target: Target,
    insts: &[Inst],
    states: &mut Table<Temp, State>,
    find_levels: &dyn Fn() -> Vec<Level>,
    limits: Limits,
) -> Vec<usize> {
    let (is_issued, order) = (vec![false; insts.len()], Vec::with_capacity(insts.len()));
    let in_flight = Vec::new();
    Scheduler {
        target,
        insts,
        states,
        levels: None,
        find_levels,
        limits,
        is_issued,
        order,
        clock: 0,
        in_flight,
    }
    .run()
}

/// How many other instructions it pays to issue before a reader of this one.
fn gap_after(target: Target, inst: &Inst) -> u32 {
    match inst.kind {
        Kind::Accumulate(opcode, _) if opcode.is(Flags::MFMA | Flags::WMMA) => 4,
        Kind::Machine(opcode) if opcode.format().is_valu() => match target.family() {
            Family::Gfx9
                if inst.definitions().iter().any(|it| !it.is_vector() && !it.is_last()) =>
            {
                2
            }
            Family::Gfx9 => (opcode.is(Flags::TRANS) || opcode.format() == Format::Vop3p).into(),
            Family::Gfx11 | Family::Gfx12 if opcode.is(Flags::TRANS) => 6,
            Family::Gfx11 | Family::Gfx12 => 4,
        },
        _ => 0,
    }
}

pub(super) fn is_slow(target: Target, inst: &Inst) -> bool {
    is_load(inst) || gap_after(target, inst) > 0
}

fn vector_results(inst: &Inst) -> Level {
    let results = inst.definitions().iter().filter(|it| it.temp_in(Bank::Vector).is_some());
    results.map(|it| Level::from(it.dwords())).sum()
}

impl Scheduler<'_> {
    fn run(mut self) -> Vec<usize> {
        for (index, inst) in (0..).zip(self.insts) {
            temps(inst.definitions()).for_each(|temp| self.states[temp] = State::Unissued(index));
        }
        for (index, inst) in self.insts.iter().enumerate() {
            if self.is_issued[index] {
                continue;
            }
            if !matches!(inst.kind, Kind::Split | Kind::Collect) {
                if temps(inst.uses()).any(|temp| self.states[temp] == State::InFlight) {
                    self.issue_later_loads(index);
                    self.wait_for(inst);
                }
                if matches!(inst.kind, Kind::Accumulate(..) | Kind::MoveDpp(_)) || is_valu(inst) {
                    while !self.is_ready(inst) && self.issue_later_arithmetic(index) {}
                }
            }
            self.issue(index);
        }
        for inst in self.insts {
            temps(inst.definitions()).for_each(|temp| self.states[temp] = State::READY);
        }
        self.order
    }

    fn is_ready(&self, inst: &Inst) -> bool {
        temps(inst.uses())
            .all(|it| matches!(self.states[it], State::ReadyAt(at) if at <= self.clock))
    }

    fn issue(&mut self, index: usize) {
        let inst = &self.insts[index];
        let state = if is_load(inst) {
            self.in_flight.push(index);
            State::InFlight
        } else if matches!(inst.kind, Kind::Split | Kind::Collect) {
            // These are mostly no instructions at all.
            let later = |state, temp| match (state, self.states[temp]) {
                (State::ReadyAt(a), State::ReadyAt(b)) => State::ReadyAt(a.max(b)),
                _ => State::InFlight,
            };
            temps(inst.uses()).fold(State::READY, later)
        } else {
            self.clock += 1;
            State::ReadyAt(self.clock + gap_after(self.target, inst))
        };
        temps(inst.definitions()).for_each(|temp| self.states[temp] = state);
        self.is_issued[index] = true;
        self.order.push(index);
    }

    fn wait_for(&mut self, inst: &Inst) {
        for temp in temps(inst.uses()) {
            if self.states[temp] == State::InFlight {
                self.states[temp] = State::READY;
            }
        }
    }

    /// Takes registers from the present instruction to `until`, if they are free all the way.
    fn reserve(&mut self, now: usize, until: usize, dwords: Level) -> bool {
        let levels = &mut self.levels.get_or_insert_with(self.find_levels)[now..until];
        let fits = dwords <= 0 || levels.iter().all(|&level| level + dwords <= self.limits.vgprs);
        levels.iter_mut().filter(|_| fits).for_each(|level| *level += dwords);
        fits
    }

    /// The VGPRs of a later instruction's last operand, if nothing else still reads it.
    fn freed(&self, now: usize, index: usize) -> Level {
        let last = self.insts[index].uses().last().filter(|it| it.is_last() && it.is_vector());
        let is_read = |temp| {
            let mut waiting = (now..index).filter(|&it| !self.is_issued[it]);
            waiting.any(|it| temps(self.insts[it].uses()).any(|other| other == temp))
        };
        last.filter(|it| !it.temp().is_some_and(is_read)).map_or(0, |it| it.dwords().into())
    }

    fn issue_later_arithmetic(&mut self, waiting: usize) -> bool {
        for (index, inst) in self.insts.iter().enumerate().skip(waiting + 1).take(FILL_WINDOW) {
            // Whatever has been moved up is arithmetic or a load.
            if self.is_issued[index] {
                continue;
            }
            let computes = is_arithmetic(inst);
            if !computes && memories(inst) == 0 {
                return false;
            }
            // A second mask would not get `vcc`, and so would take longer encodings.
            let fills = computes
                && is_valu(inst)
                && inst.definitions().iter().all(|it| it.is_vector() || it.is_last())
                && self.is_ready(inst);
            if fills
                && self.reserve(waiting, index, vector_results(inst) - self.freed(waiting, index))
            {
                self.issue(index);
                return true;
            }
        }
        false
    }

    fn issue_later_loads(&mut self, waiting: usize) {
        // Those that were moved up past this point are still early. Topping them up one at a time
        // would put a wait between every two loads.
        self.in_flight.retain(|&load| load > waiting);
        let mut early = [0; 2];
        for inst in self.in_flight.iter().map(|&load| &self.insts[load]) {
            early[usize::from(is_scalar_load(inst))] += u32::from(inst.operands[0].dwords());
        }
        if early[0] > self.limits.in_flight / 3 {
            return;
        }
        let (mut written, mut needed) = (0, Vec::new());
        for (index, inst) in self.insts.iter().enumerate().skip(waiting).take(LOAD_WINDOW) {
            if self.is_issued[index] || is_arithmetic(inst) && !is_load(inst) {
                continue;
            }
            if !is_load(inst) {
                match memories(inst) {
                    touched @ 1.. if !inst.is_pinned => written |= touched,
                    _ => return,
                }
                continue;
            }
            needed.clear();
            if index == waiting
                || memories(inst) & written != 0
                || !self.find_inputs(index, &mut needed)
            {
                continue;
            }
            let early = &mut early[usize::from(is_scalar_load(inst))];
            *early += u32::from(inst.operands[0].dwords());
            // The address takes its registers only for a moment, and the result for longer.
            let cost = vector_results(inst) + Level::from(needed.len() > 2);
            if *early > self.limits.in_flight
                || self.passes_scc(waiting)
                || !self.reserve(waiting, index, cost)
            {
                return;
            }
            needed.sort_unstable();
            needed.iter().for_each(|&input| self.issue(input));
        }
    }

    /// Collects a load and the unissued instructions that it depends on. Says whether they can all
    /// go now, without waiting for anything.
    fn find_inputs(&self, load: usize, needed: &mut Vec<usize>) -> bool {
        needed.push(load);
        let mut next = 0;
        while let Some(&index) = needed.get(next) {
            next += 1;
            for temp in temps(self.insts[index].uses()) {
                match self.states[temp] {
                    State::ReadyAt(_) => {}
                    State::Unissued(input) if needed.contains(&(input as usize)) => {}
                    State::Unissued(input)
                        if self.can_move(input as usize) && needed.len() < MOST_INPUTS =>
                    {
                        needed.push(input as usize)
                    }
                    _ => return false,
                }
            }
        }
        true
    }

    /// Whether SCC holds something just before this instruction.
    fn passes_scc(&self, index: usize) -> bool {
        let is_scalar = |inst: &&Inst| matches!(inst.kind, Kind::Machine(it) | Kind::Branch(it) if it.format().is_salu());
        let mut following = self.insts[index..].iter().take_while(is_scalar).take(LOAD_WINDOW);
        let next_use = following.find(|next| next.is(Flags::READS_SCC | Flags::WRITES_SCC));
        next_use.is_some_and(|next| next.is(Flags::READS_SCC))
    }

    /// What takes part in passing SCC has to stay with its neighbours.
    fn can_move(&self, index: usize) -> bool {
        let inst = &self.insts[index];
        let shares_scc =
            inst.is(Flags::READS_SCC) || inst.is(Flags::WRITES_SCC) && self.passes_scc(index + 1);
        let is_long = is_load(inst) || matches!(inst.kind, Kind::Accumulate(..));
        is_arithmetic(inst) && !is_long && !shares_scc
    }
}

fn is_valu(inst: &Inst) -> bool {
    matches!(inst.kind, Kind::Machine(opcode) if opcode.format().is_valu())
}

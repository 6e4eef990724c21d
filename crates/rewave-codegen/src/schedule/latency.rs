//! Issues loads early, so that their latencies overlap.
//!
//! Where an instruction would wait for a load, later loads are moved up before it, with the
//! arithmetic that their addresses need. That ties up registers, so it goes only as far as the block
//! has them to spare below the next occupancy step.

use rewave_isa::Flags;

use super::{is_arithmetic, is_load, memories, temps};
use crate::{
    index::Table,
    mir::{Inst, Kind, Temp},
};

/// How many instructions ahead loads are looked for.
const WINDOW: usize = 64;
/// More dwords in flight than this hide little more.
const MOST_IN_FLIGHT: u32 = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// Defined by an instruction of this block that has not been issued, at this index.
    Unissued(u32),
    InFlight,
    Ready,
}

struct Scheduler<'a> {
    insts: &'a [Inst],
    states: &'a mut Table<Temp, State>,
    is_issued: Vec<bool>,
    order: Vec<usize>,
    /// Each instruction that has been moved up, with the VGPRs that this costs until its old place.
    early: Vec<(usize, u32)>,
    spare: u32,
}

/// `spare` is how many more VGPRs the block may take.
pub(super) fn reorder(insts: &[Inst], states: &mut Table<Temp, State>, spare: u32) -> Vec<usize> {
    let (is_issued, spare) = (vec![false; insts.len()], spare.min(MOST_IN_FLIGHT));
    Scheduler {
        insts,
        states,
        is_issued,
        order: Vec::with_capacity(insts.len()),
        early: Vec::new(),
        spare,
    }
    .run()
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
            if inst.kind != Kind::Split
                && temps(inst.uses()).any(|temp| self.states[temp] == State::InFlight)
            {
                self.early.retain(|&(place, _)| place > index);
                self.issue_later_loads(index);
                temps(inst.uses()).for_each(|temp| self.states[temp] = State::Ready);
            }
            self.issue(index);
        }
        self.insts
            .iter()
            .flat_map(|inst| temps(inst.definitions()))
            .for_each(|temp| self.states[temp] = State::Ready);
        self.order
    }

    fn issue(&mut self, index: usize) {
        let inst = &self.insts[index];
        let is_piece = inst.kind == Kind::Split
            && temps(inst.uses()).any(|temp| self.states[temp] == State::InFlight);
        let state = if is_load(inst) || is_piece { State::InFlight } else { State::Ready };
        temps(inst.definitions()).for_each(|temp| self.states[temp] = state);
        self.is_issued[index] = true;
        self.order.push(index);
    }

    fn issue_later_loads(&mut self, waiting: usize) {
        let (mut written, mut needed) = (0, Vec::new());
        let mut tied_up: u32 = self.early.iter().map(|entry| entry.1).sum();
        for (index, inst) in self.insts.iter().enumerate().skip(waiting).take(WINDOW) {
            if self.is_issued[index] || is_arithmetic(inst) {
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
            // The address takes its registers only for a moment, and the result for longer.
            let cost = u32::from(inst.operands[0].dwords()) + u32::from(needed.len() > 2);
            tied_up += cost;
            if tied_up > self.spare {
                return;
            }
            needed.sort_unstable();
            needed.iter().for_each(|&input| self.issue(input));
            self.early.push((index, cost));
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
                    State::Ready => {}
                    State::Unissued(input) if needed.contains(&(input as usize)) => {}
                    State::Unissued(input)
                        if self.can_move(input as usize) && needed.len() < 12 =>
                    {
                        needed.push(input as usize)
                    }
                    _ => return false,
                }
            }
        }
        true
    }

    /// What takes part in passing SCC has to stay with its neighbours.
    fn can_move(&self, index: usize) -> bool {
        let inst = &self.insts[index];
        let following = self.insts[index + 1..].iter().take_while(|next| matches!(next.kind, Kind::Machine(it) | Kind::Branch(it) if it.format().is_salu()));
        let next_use =
            || following.take(WINDOW).find(|next| next.is(Flags::READS_SCC | Flags::WRITES_SCC));
        let passes_scc =
            inst.is(Flags::WRITES_SCC) && next_use().is_some_and(|next| next.is(Flags::READS_SCC));
        is_arithmetic(inst)
            && !inst.is(Flags::READS_SCC)
            && !passes_scc
            && !matches!(inst.kind, Kind::Accumulate(..))
    }
}

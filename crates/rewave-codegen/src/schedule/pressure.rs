//! Lowers a block's need for vector registers.
//!
//! Instructions are issued in their old order. But when one makes a later one ready, and that is
//! vector arithmetic which frees at least as many registers as it takes, that one goes at once. The
//! new order is kept only if its peak is lower. Operands must be marked as last uses.

use super::effects::{is_barrier, is_pure, temps};
use crate::{
    index::{Groups, Table, id},
    mir::{Bank, Inst, Kind, Temp, TempData},
};

id!(
    /// Numbers the definitions of one block.
    Definition,
    "d"
);

/// What is known of a temporary within one block. Between blocks it is the default.
#[derive(Clone, Copy, Default)]
pub(super) struct State {
    definition: Option<Definition>,
    reads_left: u32,
    dies_here: bool,
}

/// Which instructions of a block wait for which.
struct Dependences {
    /// The instructions that read each definition, once for each operand.
    readers: Groups<Definition, usize>,
    /// For each instruction, how many of its operands have not been computed yet.
    missing: Vec<u32>,
    /// The most VGPRs that the old order needs, beyond those that are live at the start.
    old_peak: i32,
}

struct Scheduler<'a> {
    insts: &'a [Inst],
    temps: &'a Table<Temp, TempData>,
    states: &'a mut Table<Temp, State>,
}

/// Gives the new order, if it needs fewer registers.
pub(super) fn reorder(
    insts: &[Inst],
    temp_data: &Table<Temp, TempData>,
    states: &mut Table<Temp, State>,
) -> Option<Vec<usize>> {
    let mut scheduler = Scheduler { insts, temps: temp_data, states };
    let mut dependences = scheduler.survey();
    let (order, peak) = scheduler.schedule(&mut dependences);
    for temp in insts.iter().flat_map(|inst| temps(&inst.operands)) {
        states[temp] = State::default();
    }
    (peak < dependences.old_peak).then_some(order)
}

impl Scheduler<'_> {
    fn survey(&mut self) -> Dependences {
        let mut reads = Vec::with_capacity(2 * self.insts.len());
        let mut missing = vec![0; self.insts.len()];
        let mut definitions = 0;
        let mut live = 0;
        let mut old_peak = 0;
        for (index, inst) in self.insts.iter().enumerate() {
            for operand in inst.uses() {
                let Some(temp) = operand.temp() else { continue };
                let state = &mut self.states[temp];
                state.reads_left += 1;
                if operand.is_last() && operand.is_vector() && !state.dies_here {
                    state.dies_here = true;
                    live -= i32::from(self.temps[temp].dwords);
                }
                if let Some(definition) = state.definition {
                    reads.push((definition, index));
                    missing[index] += 1;
                }
            }
            for temp in temps(inst.definitions()) {
                self.states[temp].definition = Some(Definition(definitions));
                definitions += 1;
            }
            live += live_results(inst);
            old_peak = old_peak.max(live);
        }
        Dependences { readers: Groups::new(definitions as usize, &reads), missing, old_peak }
    }

    /// Gives the order and its peak.
    fn schedule(&mut self, dependences: &mut Dependences) -> (Vec<usize>, i32) {
        let insts = self.insts;
        let mut order = Vec::with_capacity(insts.len());
        let mut is_issued = vec![false; insts.len()];
        let mut live = 0;
        let mut peak = 0;
        let mut barrier = 0;
        let mut worklist = Vec::new();
        for next in 0..insts.len() {
            if barrier <= next {
                barrier =
                    (next..insts.len()).find(|&at| is_barrier(&insts[at])).unwrap_or(insts.len());
            }
            worklist.push(next);
            while let Some(index) = worklist.pop() {
                if is_issued[index] {
                    continue;
                }
                let growth = self.growth(&insts[index]);
                if index != next && growth > 0 {
                    continue;
                }
                live += growth;
                peak = peak.max(live);
                is_issued[index] = true;
                order.push(index);
                self.issue(&insts[index], dependences, barrier, &mut worklist);
            }
        }
        (order, peak)
    }

    /// Adds to `worklist` the instructions before `barrier` that could now follow this one.
    #[inline]
    fn issue(
        &mut self,
        inst: &Inst,
        dependences: &mut Dependences,
        barrier: usize,
        worklist: &mut Vec<usize>,
    ) {
        for temp in temps(inst.uses()) {
            self.states[temp].reads_left -= 1;
        }
        // SCC may be live after a scalar instruction, so nothing is put there.
        let is_scalar = matches!(inst.kind, Kind::Machine(opcode) if opcode.format().is_salu());
        for definition in temps(inst.definitions()).filter_map(|temp| self.states[temp].definition)
        {
            // Backwards, so that the first reader comes off the worklist first.
            for &reader in dependences.readers[definition].iter().rev() {
                dependences.missing[reader] -= 1;
                if dependences.missing[reader] == 0
                    && reader < barrier
                    && !is_scalar
                    && is_vector_arithmetic(&self.insts[reader])
                {
                    worklist.push(reader);
                }
            }
        }
    }

    /// The registers that an instruction takes, less those that it frees if it goes now.
    fn growth(&self, inst: &Inst) -> i32 {
        let mut growth = live_results(inst);
        let uses = inst.uses();
        for (index, operand) in uses.iter().enumerate() {
            let Some((temp, _)) = operand.temp_in(Bank::Vector) else { continue };
            let state = self.states[temp];
            let reads_left = state.reads_left as usize;
            // It is freed if all the reads that are left are here. Counting them from this operand
            // on makes that true of only the first.
            let rest = &uses[index..];
            if state.dies_here
                && reads_left <= rest.len()
                && reads_left == temps(rest).filter(|&other| other == temp).count()
            {
                growth -= i32::from(self.temps[temp].dwords);
            }
        }
        growth
    }
}

fn is_vector_arithmetic(inst: &Inst) -> bool {
    let is_vector = match inst.kind {
        Kind::Machine(opcode) => opcode.format().is_valu(),
        _ => inst.definitions().iter().all(|it| it.is_vector()),
    };
    is_vector && is_pure(inst)
}

/// The VGPRs of those results that something reads.
fn live_results(inst: &Inst) -> i32 {
    let results = inst.definitions().iter().filter(|it| it.temp_in(Bank::Vector).is_some());
    results.filter(|it| !it.is_last()).map(|it| i32::from(it.dwords())).sum()
}

/// The VGPRs that are live at each instruction of a block that needs `peak` at its worst.
pub(super) fn profile(insts: &[Inst], temp_data: &Table<Temp, TempData>, peak: u32) -> Vec<i32> {
    let mut profile = Vec::with_capacity(insts.len());
    let mut live = 0;
    for inst in insts {
        let before = live;
        live += live_results(inst);
        let uses = inst.uses();
        for (index, operand) in uses.iter().enumerate().filter(|(_, it)| it.is_last()) {
            if let Some((temp, _)) = operand.temp_in(Bank::Vector)
                && temps(&uses[..index]).all(|earlier| earlier != temp)
            {
                live -= i32::from(temp_data[temp].dwords);
            }
        }
        profile.push(before.max(live));
    }
    // So far it counts from the start of the block. The peak tells what was live there.
    let on_entry = peak as i32 - profile.iter().copied().max().unwrap_or(0);
    for live in &mut profile {
        *live += on_entry;
    }
    profile
}

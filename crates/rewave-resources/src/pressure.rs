//! Which registers hold a value at each instruction.
//!
//! A register is live where some path has written it and some path still reads it. Machine code does
//! not say what a call or a return passes, so that is taken to be the argument registers that its
//! block writes and does not read. No count exceeds the registers that the function uses.

use std::collections::BTreeSet;

use rewave_isa::convention::{PASSED_BANKED_VGPRS, PASSED_VGPRS};
use rewave_isa::{Flags, Opcode, Reg};

use crate::Flow;

/// The registers that are live on entry to an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Live {
    pub vgprs: u32,
    pub agprs: u32,
    pub sgprs: u32,
}

/// Consecutive live registers with one origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LiveRun {
    pub registers: Reg,
    /// The nearest instruction before, in the order of the code, that writes them.
    pub writer: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pressure {
    /// One for each instruction.
    pub live: Vec<Live>,
    /// The first instruction with the most vector registers, and among those the most SGPRs.
    pub peak: usize,
    pub at_peak: Vec<LiveRun>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Set([u64; Reg::COUNT_WITH_BANKS / 64]);

impl Set {
    fn of(registers: impl IntoIterator<Item = Reg>) -> Set {
        let mut set = Set::default();
        for number in registers.into_iter().flat_map(Reg::range) {
            set.0[number / 64] |= 1 << (number % 64);
        }
        set
    }

    fn with(self, other: Set, combine: impl Fn(u64, u64) -> u64) -> Set {
        Set(std::array::from_fn(|word| combine(self.0[word], other.0[word])))
    }

    fn or(self, other: Set) -> Set {
        self.with(other, |a, b| a | b)
    }

    fn and(self, other: Set) -> Set {
        self.with(other, |a, b| a & b)
    }

    fn without(self, other: Set) -> Set {
        self.with(other, |a, b| a & !b)
    }

    fn counts(self) -> Live {
        let count = |words: &[u64]| words.iter().map(|word| word.count_ones()).sum();
        let numbered = [self.0[0], self.0[1] & ((1 << (Reg::SGPR_COUNT - 64)) - 1)];
        Live {
            vgprs: count(&self.0[4..8]) + count(&self.0[12..]),
            agprs: count(&self.0[8..12]),
            sgprs: count(&numbered),
        }
    }
}

/// Each instruction's reads, the writes that end a value, and all that it may write.
fn effects(flow: &Flow, block: usize) -> Vec<[Set; 3]> {
    let arguments = Set::of([PASSED_VGPRS, PASSED_BANKED_VGPRS]);
    let mut unread = Set::default();
    let effect = |step: &crate::Step| {
        let mut reads = Set::of(step.inst.read());
        let writes = Set::of(step.inst.written());
        let leaves = step.inst.opcode == Opcode::s_setpc_b64 && step.target.is_none();
        if leaves || step.inst.opcode.is(Flags::CALL) {
            reads = reads.or(unread.and(arguments));
            let passed = std::mem::take(&mut unread).and(arguments);
            return [reads, writes.or(passed), writes.or(arguments)];
        }
        unread = unread.without(reads).or(writes);
        [reads, writes, writes]
    };
    flow.steps[flow.blocks[block].steps.clone()].iter().map(effect).collect()
}

impl Pressure {
    pub fn measure(flow: &Flow, is_kernel: bool) -> Pressure {
        let blocks = &flow.blocks;
        let summarise = |block| {
            effects(flow, block).iter().rev().fold(
                [Set::default(); 3],
                |sum, &[reads, ends, writes]| {
                    [sum[0].without(ends).or(reads), sum[1].or(ends), sum[2].or(writes)]
                },
            )
        };
        let summaries: Vec<_> = (0..blocks.len()).map(summarise).collect();

        let mut needed_after = vec![Set::default(); blocks.len()];
        let mut pending: BTreeSet<_> = (0..blocks.len()).collect();
        while let Some(block) = pending.pop_last() {
            let needed = needed_after[block].without(summaries[block][1]).or(summaries[block][0]);
            spread(needed, &blocks[block].predecessors, &mut needed_after, &mut pending);
        }
        let inputs = match is_kernel {
            true => [Reg::sgpr(0, 20), Reg::vgpr(0, 1), Reg::banked(0, 1)],
            false => [Reg::sgpr(0, Reg::SGPR_COUNT as u8), PASSED_VGPRS, PASSED_BANKED_VGPRS],
        };
        let mut written_before = vec![Set::of(inputs); blocks.len()];
        pending.extend(0..blocks.len());
        while let Some(block) = pending.pop_first() {
            let written = written_before[block].or(summaries[block][2]);
            spread(written, &blocks[block].successors, &mut written_before, &mut pending);
        }

        let mut pressure = Pressure::default();
        let mut at_peak = Set::default();
        let rank = |live: Live| (live.vgprs + live.agprs, live.sgprs);
        for block in 0..blocks.len() {
            let mut effects = effects(flow, block);
            let mut needed = needed_after[block];
            for [reads, ends, _] in effects.iter_mut().rev() {
                needed = needed.without(*ends).or(*reads);
                *reads = needed;
            }
            let mut written = written_before[block];
            for [needed, _, writes] in effects {
                let live = needed.and(written);
                if rank(live.counts()) > rank(at_peak.counts()) {
                    (pressure.peak, at_peak) = (pressure.live.len(), live);
                }
                pressure.live.push(live.counts());
                written = written.or(writes);
            }
        }
        pressure.at_peak = runs(flow, pressure.peak, at_peak);
        pressure
    }
}

fn spread(set: Set, to: &[usize], sets: &mut [Set], pending: &mut BTreeSet<usize>) {
    for &block in to {
        if sets[block].or(set) != sets[block] {
            sets[block] = sets[block].or(set);
            pending.insert(block);
        }
    }
}

/// Vector registers first.
fn runs(flow: &Flow, at: usize, live: Set) -> Vec<LiveRun> {
    let mut writers = [None; Reg::COUNT_WITH_BANKS];
    for (index, step) in flow.steps[..at].iter().enumerate() {
        let written = step.inst.written().flat_map(Reg::range);
        written.for_each(|number| writers[number] = Some(index));
    }
    let numbers = (Reg::FIRST_VGPR..Reg::COUNT_WITH_BANKS as u16).chain(0..Reg::SGPR_COUNT);
    let mut runs: Vec<LiveRun> = Vec::new();
    for number in numbers.filter(|&it| live.0[usize::from(it / 64)] >> (it % 64) & 1 == 1) {
        let writer = writers[usize::from(number)];
        match runs.last_mut() {
            Some(run)
                if (run.registers.range().end, run.writer) == (number.into(), writer)
                    && number != Reg::FIRST_AGPR
                    && run.registers.dwords < u8::MAX =>
            {
                run.registers.dwords += 1;
            }
            _ => runs.push(LiveRun { registers: Reg::new(number, 1), writer }),
        }
    }
    runs
}

//! A function's decoded instructions, its blocks and its loops.

use std::ops::Range;

use rewave_graph::{Graph, loop_depths};
use rewave_isa::code::Mentions;
use rewave_isa::{Flags, Inst, Opcode, Operand, Reg, Target, VgprBanks, decode, target::Features};

use crate::UndecodableCode;

pub struct Flow {
    pub steps: Vec<Step>,
    /// In the order of the code.
    pub blocks: Vec<Block>,
}

pub struct Step {
    pub offset: u32,
    pub inst: Inst,
    /// For a branch within the function, long ones included, the index of its target.
    pub target: Option<usize>,
}

pub struct Block {
    pub steps: Range<usize>,
    pub successors: Vec<usize>,
    pub(crate) predecessors: Vec<usize>,
}

/// The bits of a constant operand.
pub(crate) fn constant(operand: Operand) -> Option<u32> {
    operand.constant().map(|bits| bits as u32)
}

impl Flow {
    pub fn new(target: Target, bytes: &[u8]) -> Result<Flow, UndecodableCode> {
        let mut steps = Vec::with_capacity(bytes.len() / 6);
        let mut offset = 0;
        while offset < bytes.len() {
            let (inst, size) = decode(target, &bytes[offset..])
                .map_err(|cause| UndecodableCode { offset, cause })?;
            steps.push(Step { offset: offset as u32, inst, target: None });
            offset += size;
        }
        let mut starts = vec![0, steps.len()];
        for index in 0..steps.len() {
            if steps[index].inst.opcode.is(Flags::BRANCH | Flags::NO_FALLTHROUGH) {
                let next = steps.get(index + 1).map_or(bytes.len() as u32, |step| step.offset);
                steps[index].target = destination(&steps[..=index], next)
                    .and_then(|to| steps.binary_search_by_key(&to, |step| step.offset).ok());
                starts.extend(steps[index].target.into_iter().chain([index + 1]));
            }
        }
        starts.sort_unstable();
        starts.dedup();

        let block = |ends: &[usize]| {
            let last = &steps[ends[1] - 1];
            let next =
                if last.inst.opcode.is(Flags::NO_FALLTHROUGH) { None } else { Some(ends[1]) };
            let successors = next.into_iter().chain(last.target).filter(|&to| to < steps.len());
            let successors = successors.map(|to| starts.partition_point(|&start| start < to));
            Block {
                steps: ends[0]..ends[1],
                successors: successors.collect(),
                predecessors: vec![],
            }
        };
        let mut blocks: Vec<_> = starts.windows(2).map(block).collect();
        for from in 0..blocks.len() {
            for to in blocks[from].successors.clone() {
                blocks[to].predecessors.push(from);
            }
        }
        let mut flow = Flow { steps, blocks };
        if target.has(Features::VGPR_BANKS) {
            flow.resolve_banks();
        }
        Ok(flow)
    }

    /// A block starts with the banks of the first path that is found to reach it.
    fn resolve_banks(&mut self) {
        let mut is_resolved = vec![false; self.blocks.len()];
        let unreached = (0..self.blocks.len()).rev().map(|block| (block, VgprBanks::default()));
        let mut pending: Vec<_> = unreached.collect();
        while let Some((index, mut banks)) = pending.pop() {
            if std::mem::replace(&mut is_resolved[index], true) {
                continue;
            }
            let block = &self.blocks[index];
            for step in &mut self.steps[block.steps.clone()] {
                banks.resolve(&mut step.inst);
            }
            pending.extend(block.successors.iter().map(|&next| (next, banks)));
        }
    }

    pub(crate) fn mentions(&self) -> Mentions {
        let mut mentions = Mentions::default();
        self.steps.iter().for_each(|step| mentions.add(&step.inst));
        mentions
    }

    /// For each instruction, how many loops it is in.
    pub fn loop_depths(&self) -> Vec<u16> {
        if self.blocks.is_empty() {
            return Vec::new();
        }
        let mut depths = vec![0; self.steps.len()];
        for (block, &depth) in self.blocks.iter().zip(loop_depths(self, 0).iter()) {
            depths[block.steps.clone()].fill(depth.try_into().unwrap_or(u16::MAX));
        }
        depths
    }
}

impl Graph for Flow {
    type Node = usize;

    fn node_count(&self) -> usize {
        self.blocks.len()
    }

    fn successors(&self, block: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.blocks[block].successors.iter().copied()
    }
}

/// The offset that the last of these instructions jumps to, where `next` is the one after it. A long
/// branch adds a distance to the program counter just before; a distance
/// of zero is one that a relocation has yet to fill in.
fn destination(steps: &[Step], next: u32) -> Option<u32> {
    const LONG_BRANCH_STEPS: usize = 10;
    let (last, before) = steps.split_last()?;
    if last.inst.opcode != Opcode::s_setpc_b64 {
        if last.inst.opcode.is(Flags::CALL) {
            return None;
        }
        let distance = last.inst.branch_distance().or_else(|| last.inst.long_branch_distance())?;
        return next.checked_add_signed(distance);
    }
    let pair = last.inst.operands[0].reg()?;
    let mut writers = before.iter().rev().take(LONG_BRANCH_STEPS);
    let mut writer =
        || writers.find(|step| step.inst.written().any(|it| it.overlaps(pair.dword(0))));
    let add = writer()?;
    let counter = writer()?;
    let is_pattern = counter.inst.opcode == Opcode::s_getpc_b64
        && matches!(add.inst.opcode, Opcode::s_add_u32 | Opcode::s_add_u64);
    let distance = match *add.inst.operands.get(2)? {
        Operand::Reg(term) => constant_in(term, before.iter().rev().take(LONG_BRANCH_STEPS)),
        term => constant(term),
    };
    let distance = distance.filter(|&it| is_pattern && it != 0)?;
    Some((counter.offset + 4).wrapping_add(distance)).filter(|&offset| offset != 0)
}

/// What the first of these instructions to write a register puts there, if it adds two constants.
/// That is how hand-written code forms a distance.
fn constant_in<'a>(reg: Reg, mut steps: impl Iterator<Item = &'a Step>) -> Option<u32> {
    let writer = &steps.find(|step| step.inst.written().any(|it| it.overlaps(reg)))?.inst;
    let (Opcode::s_add_i32, &[distance, excess]) = (writer.opcode, writer.sources()) else {
        return None;
    };
    Some(constant(distance).filter(|&it| it != 0)?.wrapping_add(constant(excess)?))
}

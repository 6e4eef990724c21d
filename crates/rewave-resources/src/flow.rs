//! A function's decoded instructions, its blocks and its loops.

use std::ops::Range;

use rewave_isa::{Flags, Inst, Opcode, Operand, Reg, Target, decode};

use crate::UndecodableCode;

/// Where the calling convention keeps the return address.
pub(crate) const RETURN_ADDRESS: Reg = Reg::sgpr(30, 2);

pub struct Flow {
    pub steps: Vec<Step>,
    /// In the order of the code.
    pub(crate) blocks: Vec<Block>,
}

pub struct Step {
    pub offset: u32,
    pub inst: Inst,
    /// For a branch within the function, long ones included, the index of its target.
    pub(crate) target: Option<usize>,
}

pub(crate) struct Block {
    pub(crate) steps: Range<usize>,
    pub(crate) successors: Vec<usize>,
    pub(crate) predecessors: Vec<usize>,
}

/// The bits of a constant operand.
pub(crate) fn constant(operand: Operand) -> Option<u32> {
    match operand {
        Operand::Const(bits) => Some(bits as u32),
        Operand::Literal(bits) => Some(bits),
        _ => None,
    }
}

impl Flow {
    pub fn new(target: Target, bytes: &[u8]) -> Result<Flow, UndecodableCode> {
        let (mut steps, mut offset) = (Vec::with_capacity(bytes.len() / 6), 0);
        while offset < bytes.len() {
            let (inst, size) = decode(target, &bytes[offset..])
                .map_err(|cause| UndecodableCode { offset, cause })?;
            steps.push(Step { offset: offset as u32, inst, target: None });
            offset += size;
        }
        let mut starts = vec![0, steps.len()];
        for index in 0..steps.len() {
            if steps[index].inst.opcode.is(Flags::BRANCH | Flags::NO_FALLTHROUGH) {
                steps[index].target = destination(&steps[..=index])
                    .and_then(|to| steps.binary_search_by_key(&to, |step| step.offset).ok());
                starts.extend(steps[index].target.into_iter().chain([index + 1]));
            }
        }
        starts.sort_unstable();
        starts.dedup();

        let block = |ends: &[usize]| {
            let last = &steps[ends[1] - 1];
            let next = Some(ends[1]).filter(|_| !last.inst.opcode.is(Flags::NO_FALLTHROUGH));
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
        Ok(Flow { steps, blocks })
    }

    /// For each instruction, how many loops it is in.
    pub fn loop_depths(&self) -> Vec<u16> {
        let count = self.blocks.len();
        // A block descends from another if its time of entry is within the other's span.
        let (mut spans, mut latches) = (vec![0..0; count], vec![Vec::new(); count]);
        let mut path = Vec::from_iter((count > 0).then_some((0, 0)));
        let mut time = 0;
        while let Some((block, next)) = path.pop() {
            if next == 0 {
                time += 1;
                spans[block] = time..usize::MAX;
            }
            let Some(&successor) = self.blocks[block].successors.get(next) else {
                spans[block].end = time + 1;
                continue;
            };
            path.push((block, next + 1));
            match spans[successor].end {
                0 => path.push((successor, 0)),
                usize::MAX => latches[successor].push(block),
                _ => {}
            }
        }

        // Inner loops come first, and each is then passed as one block: its header.
        let mut headers: Vec<_> = (0..count).filter(|&it| !latches[it].is_empty()).collect();
        headers.sort_unstable_by_key(|&header| std::cmp::Reverse(spans[header].start));
        let (mut outermost, mut parents) = (Vec::from_iter(0..count), vec![None; count]);
        for &header in &headers {
            let mut pending = latches[header].clone();
            while let Some(mut block) = pending.pop() {
                while outermost[block] != block {
                    outermost[block] = outermost[outermost[block]];
                    block = outermost[block];
                }
                if block != header && spans[header].contains(&spans[block].start) {
                    (outermost[block], parents[block]) = (header, Some(header));
                    pending.extend(&self.blocks[block].predecessors);
                }
            }
        }
        let mut depths = vec![0u16; count];
        for block in headers.into_iter().rev().chain(0..count) {
            let around = parents[block].map_or(0, |header| depths[header]);
            depths[block] = around.saturating_add((!latches[block].is_empty()).into());
        }
        let blocks = self.blocks.iter().zip(depths);
        blocks.flat_map(|(block, depth)| block.steps.clone().map(move |_| depth)).collect()
    }
}

/// The offset that the last of these instructions jumps to. A long branch adds a distance to the
/// program counter just before; a distance of zero is one that a relocation has yet to fill in.
fn destination(steps: &[Step]) -> Option<u32> {
    const LONG_BRANCH_STEPS: usize = 10;
    let (last, before) = steps.split_last()?;
    if last.inst.opcode != Opcode::s_setpc_b64 {
        let distance = last.inst.branch_distance().filter(|_| !last.inst.opcode.is(Flags::CALL))?;
        return (last.offset + 4).checked_add_signed(distance);
    }
    let pair = last.inst.operands[0].reg()?;
    let mut writers = before.iter().rev().take(LONG_BRANCH_STEPS);
    let mut writer =
        || writers.find(|step| step.inst.written().any(|it| it.overlaps(pair.dword(0))));
    let (add, counter) = (writer()?, writer()?);
    let is_pattern =
        (counter.inst.opcode, add.inst.opcode) == (Opcode::s_getpc_b64, Opcode::s_add_u32);
    let distance = constant(*add.inst.operands.get(2)?).filter(|&it| is_pattern && it != 0)?;
    Some((counter.offset + 4).wrapping_add(distance)).filter(|&offset| offset != 0)
}

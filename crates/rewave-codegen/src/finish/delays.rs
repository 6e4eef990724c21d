//! `s_delay_alu` lets other waves run while a vector instruction's source is still being computed.
//! It changes only the speed, so no more than the block itself is looked at.

use std::collections::VecDeque;

use rewave_isa::{Flags, Format, Inst};

use super::{Block, Item, Padding};

const VALU_DEP_1: usize = 1;
const TRANS32_DEP_1: usize = 5;
const SALU_CYCLE_1: usize = 9;
/// How many instructions on a delay's second half can apply.
const REACH: usize = 5;

pub(super) fn announce(blocks: &[Block], padding: &mut [Vec<Padding>]) {
    for (block, padding) in blocks.iter().zip(padding) {
        // The newest first.
        let (mut plain, mut transcendental) = (VecDeque::<&Inst>::new(), VecDeque::<&Inst>::new());
        // The last delay, while its second half is free and only instructions have followed.
        let mut open: Option<usize> = None;
        for (index, item) in block.iter().enumerate() {
            let Item::Inst(inst) = item else {
                open = None;
                continue;
            };
            let format = inst.opcode.format();
            if padding[index] != Padding::NONE || item.inst().is_none() {
                open = None;
            }
            if format.is_vmem() || format == Format::Ds || padding[index].depctr >> 12 == 0 {
                plain.clear();
                transcendental.clear();
            }
            if !format.is_valu() {
                continue;
            }
            let feeds = |producer: &&Inst| {
                producer.written().any(|reg| inst.read().any(|read| read.overlaps(reg)))
            };
            let previous = block[..index]
                .last()
                .and_then(Item::inst)
                .filter(|it| it.opcode.format().is_salu());
            // What is older than the awaited instruction is then done too.
            let await_in = |recent: &mut VecDeque<&Inst>, first: usize| {
                let age = recent.iter().position(feeds)?;
                recent.truncate(age);
                Some(first + age)
            };
            let delay = await_in(&mut transcendental, TRANS32_DEP_1)
                .or_else(|| await_in(&mut plain, VALU_DEP_1))
                .or_else(|| previous.filter(feeds).map(|_| SALU_CYCLE_1));
            if let Some(delay) = delay {
                match open.take().filter(|first| index - first <= REACH) {
                    Some(first) => {
                        padding[first].delay |= ((index - first) << 4 | delay << 7) as u16
                    }
                    None => (padding[index].delay, open) = (delay as u16, Some(index)),
                }
            }
            let (recent, depth) = if inst.opcode.is(Flags::TRANS) {
                (&mut transcendental, 3)
            } else {
                (&mut plain, 4)
            };
            recent.push_front(inst);
            recent.truncate(depth);
        }
    }
}

//! `s_delay_alu` lets other waves run while a vector instruction's source is still being computed.
//! It changes only the speed, so no more than the block itself is looked at.
//!
//! A delay names its producer by how many instructions of its kind have been issued since. One
//! `s_delay_alu` has room for two delays, the second for an instruction a little further on.

use std::collections::VecDeque;

use rewave_isa::{Flags, Format, Inst};

use super::{
    item::{Block, Item},
    padding::Padding,
};

/// The codes for the newest producer of each kind. Those of older ones follow.
const VALU_DEP_1: usize = 1;
const TRANS32_DEP_1: usize = 5;
const SALU_CYCLE_1: usize = 9;
/// How many instructions on a delay's second half can apply.
const REACH: usize = 5;

/// The results of one pipeline that may not be ready, the newest first.
struct InFlight<'a> {
    producers: VecDeque<&'a Inst>,
    depth: usize,
    first_code: usize,
}

impl<'a> InFlight<'a> {
    fn new(depth: usize, first_code: usize) -> Self {
        InFlight { producers: VecDeque::new(), depth, first_code }
    }

    fn issue(&mut self, inst: &'a Inst) {
        self.producers.push_front(inst);
        self.producers.truncate(self.depth);
    }

    /// The code of the newest that `reader` needs. It and all before it are then done.
    fn wait_for(&mut self, reader: &Inst) -> Option<usize> {
        let age = self.producers.iter().position(|producer| producer.feeds(reader))?;
        self.producers.truncate(age);
        Some(self.first_code + age)
    }
}

pub(super) fn insert(blocks: &[Block], padding: &mut [Vec<Padding>]) {
    for (block, padding) in blocks.iter().zip(padding) {
        insert_in_block(block, padding);
    }
}

fn insert_in_block(block: &Block, padding: &mut [Padding]) {
    let mut plain = InFlight::new(4, VALU_DEP_1);
    let mut transcendental = InFlight::new(3, TRANS32_DEP_1);
    // The last delay, while its second half is free and only instructions have followed.
    let mut half_full: Option<usize> = None;
    for (index, item) in block.iter().enumerate() {
        // Anything else may be any number of instructions, so the distance would not be known.
        let Item::Inst(inst) = item else {
            half_full = None;
            continue;
        };
        if padding[index] != Padding::NONE || item.inst().is_none() {
            half_full = None;
        }
        // These wait for all vector results anyway.
        let format = inst.opcode.format();
        if format.is_vmem() || format == Format::Ds || padding[index].depctr >> 12 == 0 {
            plain.producers.clear();
            transcendental.producers.clear();
        }
        if !format.is_valu() {
            continue;
        }

        let after_scalar = || {
            let previous = block[..index].last()?.inst()?;
            (previous.opcode.format().is_salu() && previous.feeds(inst)).then_some(SALU_CYCLE_1)
        };
        let delay =
            transcendental.wait_for(inst).or_else(|| plain.wait_for(inst)).or_else(after_scalar);
        if let Some(delay) = delay {
            match half_full.take() {
                Some(first) if index - first <= REACH => {
                    padding[first].delay |= ((index - first) << 4 | delay << 7) as u16;
                }
                _ => {
                    padding[index].delay = delay as u16;
                    half_full = Some(index);
                }
            }
        }
        if inst.opcode.is(Flags::TRANS) {
            transcendental.issue(inst);
        } else {
            plain.issue(inst);
        }
    }
}

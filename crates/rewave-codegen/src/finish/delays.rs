//! `s_delay_alu` lets other waves run while a vector instruction's source is still being computed.
//! It changes only the speed, so no more than the block itself is looked at.
//!
//! A delay names its producer by how many instructions of its kind have been issued since. One
//! `s_delay_alu` has room for two delays, the second for an instruction a little further on.

use std::collections::VecDeque;

use rewave_isa::{Flags, Format, Inst, Waitcnt};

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

struct Producer<'a> {
    inst: &'a Inst,
    /// Its place in the block.
    index: usize,
}

/// The results of one pipeline that may not be ready, the newest first.
struct InFlight<'a> {
    producers: VecDeque<Producer<'a>>,
    /// How many of them a delay can name.
    depth: usize,
    /// This many instructions on, a reader stalls for no longer than a delay takes to issue.
    latency: usize,
    first_code: usize,
}

impl<'a> InFlight<'a> {
    fn plain() -> Self {
        InFlight { producers: VecDeque::new(), depth: 4, latency: 4, first_code: VALU_DEP_1 }
    }

    fn transcendental() -> Self {
        InFlight { producers: VecDeque::new(), depth: 3, latency: 10, first_code: TRANS32_DEP_1 }
    }

    fn issue(&mut self, inst: &'a Inst, index: usize) {
        self.producers.push_front(Producer { inst, index });
        self.producers.truncate(self.depth);
    }

    /// The code of the newest that `reader` needs. It and all before it are then done.
    fn wait_for(&mut self, reader: &Inst, index: usize) -> Option<usize> {
        let mut pending = self.producers.iter().take_while(|it| index - it.index < self.latency);
        let age = pending.position(|it| it.inst.feeds(reader))?;
        self.producers.truncate(age);
        Some(self.first_code + age)
    }
}

pub(super) fn insert(blocks: &[Block], padding: &mut [Vec<Padding>]) {
    for (block, padding) in blocks.iter().zip(padding) {
        insert_in_block(block, padding);
    }
}

/// How many instructions the padding is, if that is plain.
fn instructions_in(padding: Padding) -> Option<usize> {
    let only_waits = |wait| padding == Padding { wait, ..Padding::NONE };
    let Waitcnt { vm, lgkm, .. } = padding.wait;
    let has_one_counter = only_waits(Waitcnt { vm, ..Waitcnt::NONE })
        || only_waits(Waitcnt { lgkm, ..Waitcnt::NONE });
    has_one_counter.then_some(usize::from(padding != Padding::NONE))
}

fn insert_in_block(block: &Block, padding: &mut [Padding]) {
    let mut plain = InFlight::plain();
    let mut transcendental = InFlight::transcendental();
    // The last delay, while its second half is free, and how many instructions on this one is.
    let mut half_full: Option<(usize, usize)> = None;
    for (index, item) in block.iter().enumerate() {
        // Anything else may be any number of instructions, so the distance would not be known.
        let Item::Inst(inst) = item else {
            half_full = None;
            continue;
        };
        let added = instructions_in(padding[index]);
        half_full = half_full.zip(added).map(|((first, gap), added)| (first, gap + added + 1));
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
        let delay = transcendental
            .wait_for(inst, index)
            .or_else(|| plain.wait_for(inst, index))
            .or_else(after_scalar);
        if let Some(delay) = delay {
            match half_full.take() {
                Some((first, gap)) if gap <= REACH => {
                    padding[first].delay |= (gap << 4 | delay << 7) as u16;
                }
                _ => {
                    padding[index].delay = delay as u16;
                    half_full = Some((index, 0));
                }
            }
        }
        if inst.opcode.is(Flags::TRANS) {
            transcendental.issue(inst, index);
        } else {
            plain.issue(inst, index);
        }
    }
}

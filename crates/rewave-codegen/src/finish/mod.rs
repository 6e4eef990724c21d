//! The last passes, on physical registers: shrinking, wait counts, hazard padding and encoding.
//!
//! No pass inserts an instruction. Each adds to the [`Padding`] that goes before an item, and may
//! count on what the passes before it have put there. `assemble` writes it all out at the end.

mod assemble;
mod clauses;
mod counter;
mod dataflow;
mod delays;
mod dependencies;
mod item;
mod padding;
mod registers;
mod rules;
mod scalar_writes;
#[cfg(test)]
mod tests;
mod wait_states;
mod waits;

use rewave_isa::{Flags, Opcode, Reg, Target, shrink};

pub(crate) use self::{
    assemble::{Error, Finished, inverse, program_counter},
    item::{Block, Item},
};
use self::{
    padding::Padding,
    rules::{Cure, Rules},
};

/// Turns a function's blocks into its bytes and fixups. `far_branch_pair` is an aligned SGPR pair
/// that is free at every branch.
pub(crate) fn finish(
    target: Target,
    is_kernel: bool,
    mut blocks: Vec<Block>,
    far_branch_pair: Option<Reg>,
) -> Result<Finished, Error> {
    prepare(target, &mut blocks)?;
    let mut padding: Vec<Vec<Padding>> =
        blocks.iter().map(|block| vec![Padding::NONE; block.len()]).collect();
    waits::insert(target, is_kernel, &blocks, &mut padding);
    let rules = Rules::of(target);
    match rules.cure {
        Cure::WaitStates => wait_states::insert(target, &blocks, &mut padding),
        Cure::DependencyCounters => {
            dependencies::insert(rules, is_kernel, &blocks, &mut padding);
            if rules.has_sgpr_write_hazard {
                scalar_writes::insert(is_kernel, &blocks, &mut padding);
            }
        }
    }
    if rules.announces_clauses {
        clauses::announce(&blocks, &mut padding);
    }
    if rules.announces_delays {
        delays::insert(&blocks, &mut padding);
    }
    if target.may_replay() {
        clauses::break_unsafe(&blocks, &mut padding);
    }
    assemble::assemble(target, &blocks, &padding, far_branch_pair)
}

/// Shrinks instructions, drops jumps to the next instruction, and checks what the passes rely on.
fn prepare(target: Target, blocks: &mut [Block]) -> Result<(), Error> {
    let count = blocks.len();
    // The first later block that has something in it.
    let mut next_filled = count;
    for (index, block) in blocks.iter_mut().enumerate().rev() {
        for item in block.iter_mut() {
            check(target, item, count)?;
            if let Item::Inst(inst) | Item::Fixup(inst, ..) = item {
                shrink(target, inst);
            }
        }
        while let Some(&Item::Branch(_, to)) = block.last()
            && (index + 1..=next_filled).contains(&to)
        {
            block.pop();
        }
        if !block.is_empty() {
            next_filled = index;
        }
    }
    Ok(())
}

/// Every branch must be known as one, lead to a block, and have a far form.
#[inline]
fn check(target: Target, item: &Item, block_count: usize) -> Result<(), Error> {
    match *item {
        Item::Branch(opcode, to) => {
            let has_far_form = opcode == Opcode::s_branch || inverse(opcode).is_some();
            if to >= block_count || !has_far_form {
                return Err(Error::Misplaced(format!("{opcode} {to}")));
            }
        }
        Item::Inst(ref inst) | Item::Fixup(ref inst, ..) | Item::Asm(ref inst) => {
            if inst.opcode.is(Flags::BRANCH) {
                return Err(Error::Misplaced(inst.display(target).to_string()));
            }
        }
        Item::SoftWait(_) | Item::Align(_) | Item::Async(_) => {}
    }
    Ok(())
}

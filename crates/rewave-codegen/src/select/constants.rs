//! The constants that instructions cannot hold. One is put in its register before its loop, and one
//! in SGPRs also serves the blocks that follow.

use super::Selector;
use crate::{
    lir,
    mir::{self, Bank, Operand},
};

/// The dwords of constants that one loop keeps in each bank, on top of what `move-code` hoists.
const CONSTANT_VGPRS: u8 = 2;
const CONSTANT_SGPRS: u8 = 8;

/// How many scalar constants are remembered, and for how many nodes after their last use.
const RECENT_CONSTANTS: usize = 24;
const CONSTANT_REACH: u32 = 1024;
/// How far up the dominator tree they are looked for.
const CLIMB: usize = 8;

/// A constant that a block has put in SGPRs.
pub(super) struct ScalarConstant {
    constant: Operand,
    copy: Operand,
    home: lir::Block,
    last_use: u32,
}

/// The block before the loop that was entered last.
pub(super) struct Preheader {
    header: lir::Block,
    block: mir::Block,
    /// Where its own work ends.
    end: usize,
    kept: Vec<Kept>,
}

struct Kept {
    constant: Operand,
    copy: Operand,
}

impl Selector<'_> {
    /// Called between a block's body and its terminator.
    pub(super) fn note_preheader(&mut self) {
        let header = lir::Block(self.here.0 + 1);
        if (header.0 as usize) < self.source.blocks.len()
            && self.order.forest.headed_by(header).is_some()
        {
            // A copy must not come between SCC and its reader.
            self.scc = None;
            let end = self.insts().len();
            self.preheader = Some(Preheader { header, block: self.current, end, kept: Vec::new() });
        }
    }

    /// A constant in SGPRs. Allocation makes it again sooner than spill it, so it can be kept long.
    pub(super) fn scalar_constant(&mut self, constant: Operand) -> Operand {
        let now = self.clock;
        let serves = |it: &ScalarConstant| {
            it.constant == constant
                && now - it.last_use <= CONSTANT_REACH
                && self.can_read_from(it.home)
        };
        let known = match self.scalar_constants.iter().rposition(serves) {
            Some(index) => self.scalar_constants.remove(index),
            None => {
                let copy = self.copy(Bank::Scalar, constant);
                ScalarConstant { constant, copy, home: self.here, last_use: now }
            }
        };
        if self.scalar_constants.len() == RECENT_CONSTANTS {
            self.scalar_constants.remove(0);
        }
        self.scalar_constants.push_mut(ScalarConstant { last_use: now, ..known }).copy
    }

    /// Whether the wave has surely run `home`, in this iteration of their loop.
    fn can_read_from(&self, home: lir::Block) -> bool {
        let innermost = &self.order.forest.innermost;
        let mut dominators = self.order.dominators(self.here).take(CLIMB);
        innermost[home] == innermost[self.here] && dominators.any(|it| it == home)
    }

    /// A copy of a constant from before the present loop, if that has a register to spare.
    pub(super) fn kept_constant(&mut self, bank: Bank, constant: Operand) -> Option<Operand> {
        let forest = &self.order.forest;
        let data = &forest.loops[forest.innermost[self.here]?];
        let preheader = self.preheader.as_ref().filter(|it| it.header == data.header)?;
        let kept = || preheader.kept.iter().filter(|it| Bank::of(it.copy.reg()) == bank);
        if let Some(known) = kept().find(|it| it.constant == constant) {
            return Some(known.copy);
        }
        let taken: u8 = kept().map(|it| it.copy.dwords()).sum();
        let spare = if bank == Bank::Scalar { CONSTANT_SGPRS } else { CONSTANT_VGPRS };
        // What a call would overwrite is better made again.
        if taken + constant.dwords() > spare || self.function.makes_calls {
            return None;
        }
        let copy = self.copy(bank, constant);
        if bank == Bank::Vector {
            let most = &mut self.function.vgprs_of_constants;
            *most = (taken + constant.dwords()).max(*most);
        }
        let inst = self.insts().pop().expect("the copy was just added");
        let preheader = self.preheader.as_mut().expect("it was just read");
        self.function.blocks[preheader.block].insts.insert(preheader.end, inst);
        preheader.kept.push(Kept { constant, copy });
        Some(copy)
    }
}

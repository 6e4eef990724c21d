//! Pads each hazard for the shortest path from its cause.

use rewave_isa::hazard::{self, Cause, Hazard, Uses};
use rewave_isa::{Flags, Inst, Opcode, Target, Waitcnt};

use super::dataflow::{self, Debts, join_nearest};
use super::{Block, Item, Padding, immediate};

/// A hazard, with what the target makes of it.
#[derive(Clone, Copy, PartialEq)]
struct Open {
    hazard: Hazard,
    duration: u8,
    concerns: Uses,
}

/// The hazards that have not settled, each with the wait states since.
#[derive(Clone, Default)]
struct Unsettled(Vec<(Open, u8)>);

impl Debts for Unsettled {
    fn join(&mut self, other: &Unsettled) -> bool {
        join_nearest(&mut self.0, &other.0)
    }
}

pub(super) fn pad(target: Target, blocks: &[Block], padding: &mut [Vec<Padding>]) {
    dataflow::solve(blocks, padding, Unsettled::default(), |unsettled, items, padding| {
        let item = &items[0];
        let inserted = u8::from(padding.wait != Waitcnt::NONE) + u8::from(padding.repair.is_some());
        let Some(inst) = item.inst() else {
            return unsettled.pass(inserted + u8::from(matches!(item, Item::Branch(..))));
        };
        padding.wait_states = unsettled.owed_before(target, inst).saturating_sub(inserted);
        let own = match item {
            Item::Asm(_) => 0,
            _ if inst.opcode == Opcode::s_nop => (immediate(inst) & 15) as u8 + 1,
            _ => 1,
        };
        unsettled.pass(inserted + padding.wait_states + own);
        hazard::hazards_left_by(inst, |hazard| unsettled.add(target, hazard));
        match item {
            _ if inst.opcode.is(Flags::CALL) => unsettled.0.clear(),
            Item::Asm(_) => {
                let results = inst.written().filter(|reg| reg.is_vector());
                results.for_each(|reg| {
                    unsettled.add(target, Hazard { cause: Cause::PartialWrite, reg })
                });
            }
            _ => {}
        }
    });
}

impl Unsettled {
    fn owed_before(&self, target: Target, inst: &Inst) -> u8 {
        if self.0.is_empty() {
            return 0;
        }
        if inst.opcode.is(Flags::CALL) || inst.opcode == Opcode::s_setpc_b64 {
            // The other function knows of none of this. The jump is a wait state, and so is the
            // `s_waitcnt` that every callee starts with.
            let free = if inst.opcode.is(Flags::CALL) { 2 } else { 1 };
            let longest = self.0.iter().map(|&(open, since)| open.duration - since).max();
            return longest.unwrap_or(0).saturating_sub(free);
        }
        let possible = hazard::possible_uses(inst);
        if !self.0.iter().any(|(open, _)| open.concerns.intersects(possible)) {
            return 0;
        }
        let mut owed = 0;
        for &(reg, uses) in &hazard::touches(inst) {
            for &(open, since) in self.0.iter().filter(|(open, _)| open.hazard.reg.overlaps(reg)) {
                let wait_states = open.hazard.wait_states(target, inst, reg, uses);
                owed = owed.max(wait_states.saturating_sub(since));
            }
        }
        owed
    }

    fn pass(&mut self, wait_states: u8) {
        self.0.retain_mut(|(open, since)| {
            *since += wait_states;
            *since < open.duration
        });
    }

    #[inline(always)]
    fn add(&mut self, target: Target, hazard: Hazard) {
        let is_same = |known: Hazard| known.reg == hazard.reg && known.cause == hazard.cause;
        match self.0.iter_mut().find(|(open, _)| is_same(open.hazard)) {
            Some((_, since)) => *since = 0,
            None => {
                let (duration, concerns) = (hazard.duration(target), hazard.concerns(target));
                self.0.push((Open { hazard, duration, concerns }, 0));
            }
        }
    }
}

//! Hazards that wait states cure. Each is padded for the shortest path from its cause.
//!
//! The state lists the hazards whose window is still open. Every instruction ages them, and one that
//! touches a hazard's register is preceded by the wait states that are missing.

use rewave_isa::{
    Flags, Inst, Opcode, Target, Waitcnt,
    hazard::{self, Cause, Hazard, Uses},
};

use super::{
    dataflow::{self, Lattice, join_nearest},
    item::{Block, Item, immediate, leaves_function},
    padding::Padding,
};

/// A hazard, with what the target makes of it.
#[derive(Clone, Copy, PartialEq)]
struct Window {
    hazard: Hazard,
    /// The most wait states that anything needs after it.
    duration: u8,
    /// The uses that need any.
    concerns: Uses,
}

/// The open windows, each with the wait states since its cause.
#[derive(Clone, Default)]
struct Hazards(Vec<(Window, u8)>);

impl Lattice for Hazards {
    fn join(&mut self, other: &Hazards) -> bool {
        join_nearest(&mut self.0, &other.0)
    }
}

pub(super) fn insert(target: Target, blocks: &[Block], padding: &mut [Vec<Padding>]) {
    dataflow::solve(blocks, padding, Hazards::default(), |hazards, items, padding| {
        hazards.step(target, &items[0], padding);
    });
}

impl Hazards {
    #[inline]
    fn step(&mut self, target: Target, item: &Item, padding: &mut Padding) {
        // The instructions that earlier passes put here are wait states too.
        let inserted = u8::from(padding.wait != Waitcnt::NONE) + u8::from(padding.repair.is_some());
        let Some(inst) = item.inst() else {
            self.elapse(inserted + u8::from(matches!(item, Item::Branch(..))));
            return;
        };
        padding.wait_states = self.needed_before(target, inst).saturating_sub(inserted);

        let is_assembly = matches!(item, Item::Asm(_));
        let own = match inst.opcode {
            _ if is_assembly => 0,
            Opcode::s_nop => (immediate(inst) & 15) as u8 + 1,
            _ => 1,
        };
        self.elapse(inserted + padding.wait_states + own);
        hazard::hazards_left_by(inst, |hazard| self.open(target, hazard));
        if inst.opcode.is(Flags::CALL) {
            // A callee closes its windows before it returns.
            self.0.clear();
        } else if is_assembly {
            for reg in inst.written().filter(|reg| reg.is_vector()) {
                self.open(target, Hazard { cause: Cause::PartialWrite, reg });
            }
        }
    }

    fn needed_before(&self, target: Target, inst: &Inst) -> u8 {
        if self.0.is_empty() {
            return 0;
        }
        if leaves_function(inst) {
            // The other function knows of none of this. The jump is a wait state, and so is the
            // `s_waitcnt` that every callee starts with.
            let free = if inst.opcode.is(Flags::CALL) { 2 } else { 1 };
            let longest = self.0.iter().map(|&(window, since)| window.duration - since).max();
            return longest.unwrap_or(0).saturating_sub(free);
        }
        // Most instructions are ruled out by their kind, before their operands are looked at.
        let possible = hazard::possible_uses(inst);
        if !self.0.iter().any(|(window, _)| window.concerns.intersects(possible)) {
            return 0;
        }
        let mut needed = 0;
        for &(reg, uses) in &hazard::touches(inst) {
            for &(Window { hazard, .. }, since) in &self.0 {
                if hazard.reg.overlaps(reg) {
                    let wait_states = hazard.wait_states(target, inst, reg, uses);
                    needed = needed.max(wait_states.saturating_sub(since));
                }
            }
        }
        needed
    }

    fn elapse(&mut self, wait_states: u8) {
        self.0.retain_mut(|(window, since)| {
            *since += wait_states;
            *since < window.duration
        });
    }

    #[inline(always)]
    fn open(&mut self, target: Target, hazard: Hazard) {
        let is_same = |known: Hazard| known.reg == hazard.reg && known.cause == hazard.cause;
        match self.0.iter_mut().find(|(window, _)| is_same(window.hazard)) {
            Some((_, since)) => *since = 0,
            None => {
                let duration = hazard.duration(target);
                if duration > 0 {
                    let concerns = hazard.concerns(target);
                    self.0.push((Window { hazard, duration, concerns }, 0));
                }
            }
        }
    }
}

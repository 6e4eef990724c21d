//! The branches that gfx10.1 would get wrong, and that an `s_nop` lengthens.

use rewave_isa::{Target, target::Features};
use rustc_hash::FxHashSet;

use crate::Result;

/// In dwords.
const FAULTY_DISTANCE: i16 = 0x3f;
/// Each round assembles the whole file.
const MOST_ROUNDS: usize = 16;

/// What one round of assembling leaves for the next. A branch is known by the index of its fixup.
#[derive(Default)]
pub(crate) struct Padding {
    branches: FxHashSet<usize>,
    has_grown: bool,
    rounds: usize,
}

impl Padding {
    pub(crate) fn follows(&self, fixup: usize) -> bool {
        self.branches.contains(&fixup)
    }

    pub(crate) fn note(&mut self, target: Target, fixup: usize, distance: i16) -> Result<()> {
        if distance != FAULTY_DISTANCE || !target.has(Features::FAULTY_BRANCH_DISTANCE) {
            return Ok(());
        }
        if self.rounds == MOST_ROUNDS || !self.branches.insert(fixup) {
            return Err(format!("a branch over 63 dwords goes astray on {}", target.name()));
        }
        self.has_grown = true;
        Ok(())
    }

    /// Whether the last round found more to pad.
    pub(crate) fn start_over(&mut self) -> bool {
        self.rounds += 1;
        std::mem::take(&mut self.has_grown)
    }
}

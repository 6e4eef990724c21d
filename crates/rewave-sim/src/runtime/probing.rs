//! Finds out whether reads of storage that nothing has written change a launch's result.
//!
//! The launch is run again with other values there. If its result differs, halving the set of reads
//! leads to those that matter. So every finding is shown by two runs, and none is a guess.

use std::sync::Arc;

use super::grid::{Run, Start};
use crate::RunError;
use crate::fault::Cause;
use crate::memory::Role;
use crate::sanitizer::{Checks, Probe};

/// Junk is mostly a finite number that is not zero. These are a NaN, and zero.
const FILLS: [u8; 2] = [0xff, 0];
/// Each costs several runs.
const MAX_DEPENDENCES: usize = 4;

/// The first thing that a probe changes.
#[derive(Clone, Copy)]
pub(super) enum Difference {
    Memory(u64),
    Output,
    Fault,
}

pub(super) struct Dependence {
    /// The instruction that reads.
    pub(super) at: u32,
    pub(super) difference: Difference,
}

pub(super) fn dependences(start: &Start<'_>, run: &Run) -> Result<Vec<Dependence>, RunError> {
    let suspects: Vec<u32> = run.unwritten_reads.keys().copied().collect();
    let is_endless = run
        .failure
        .as_ref()
        .is_some_and(|failure| matches!(failure.cause, Cause::Runaway(_) | Cause::Deadlock { .. }));
    let mut found = Vec::new();
    if suspects.is_empty() || is_endless {
        return Ok(found);
    }
    for fill in FILLS {
        Prober { start, run, fill }.search(&suspects, &mut found)?;
        if !found.is_empty() {
            break;
        }
    }
    Ok(found)
}

struct Prober<'a> {
    start: &'a Start<'a>,
    run: &'a Run,
    fill: u8,
}

impl Prober<'_> {
    fn search(&self, suspects: &[u32], found: &mut Vec<Dependence>) -> Result<(), RunError> {
        if found.len() == MAX_DEPENDENCES {
            return Ok(());
        }
        let Some(difference) = self.probe(suspects)? else { return Ok(()) };
        let known = found.len();
        if suspects.len() > 1 {
            let (first, second) = suspects.split_at(suspects.len() / 2);
            self.search(first, found)?;
            self.search(second, found)?;
        }
        // One is left, or it takes some of each half to make a difference.
        if found.len() == known {
            found.push(Dependence { at: suspects[0], difference });
        }
        Ok(())
    }

    fn probe(&self, suspects: &[u32]) -> Result<Option<Difference>, RunError> {
        let probe = Arc::new(Probe { fill: self.fill, instructions: suspects.to_vec() });
        // The fill may become the count of a loop, and a run that is far longer differs already.
        let patience = self.run.longest.saturating_mul(16).max(1 << 20);
        let limit = self.start.dispatch.launch.max_instructions.min(patience);
        Ok(difference(self.run, &self.start.run(Checks::Probe(&probe), limit)?))
    }
}

fn difference(run: &Run, probe: &Run) -> Option<Difference> {
    let fault = |run: &Run| {
        let failure = run.failure.as_ref()?;
        Some((failure.workgroup, failure.at, failure.cause.to_string()))
    };
    if run.failure.is_some() {
        // Only what bears on the fault is of interest.
        return (fault(run) != fault(probe)).then_some(Difference::Fault);
    }
    if probe.failure.is_some() {
        return Some(Difference::Fault);
    }
    let mut results = run.memory.regions().iter().filter(|region| region.role == Role::Data);
    let changed = results.find_map(|region| {
        let other = probe.memory.read(region.base, region.bytes.len()).ok()?;
        if std::ptr::eq(other, &region.bytes[..]) || other == &region.bytes[..] {
            return None;
        }
        let offset = region.bytes.iter().zip(other).position(|(a, b)| a != b)?;
        Some(Difference::Memory(region.base + offset as u64))
    });
    changed.or((run.output != probe.output).then_some(Difference::Output))
}

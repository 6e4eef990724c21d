//! Finds out whether a suspect read changes a launch's result.
//!
//! The launch is run again with other values there. If its result differs, halving the set of reads
//! leads to those that matter. So every finding is shown by two runs, and none is a guess.

use std::sync::Arc;

use super::grid::{Run, Start};
use crate::RunError;
use crate::fault::Cause;
use crate::memory::Role;
use crate::sanitizer::{Checks, Probe, Subject};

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
    let mut found = Vec::new();
    if suspects.is_empty() || is_endless(run) {
        return Ok(found);
    }
    for fill in FILLS {
        Prober { start, run, subject: Subject::Unwritten, fill }
            .search(suspects.clone(), &mut found)?;
        if !found.is_empty() {
            break;
        }
    }
    Ok(found)
}

/// The loads that race within their workgroups, but whose values there go nowhere. Where a Triton block
/// is smaller than its workgroup, every wave loads it, and one of them stores it.
pub(super) fn spare_loads(start: &Start<'_>, run: &Run) -> Result<Vec<u32>, RunError> {
    let are_spare = |loads: &[u32]| {
        for fill in FILLS {
            let subject = Subject::Contested(run.contested.clone());
            if (Prober { start, run, subject, fill }).probe(loads)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    };
    let suspects = run.global_races.loads_within_groups();
    if suspects.is_empty() || is_endless(run) {
        return Ok(Vec::new());
    }
    if are_spare(&suspects)? {
        return Ok(suspects);
    }
    // Some race is real, and the others are sorted out only while that is cheap.
    let mut spare = Vec::new();
    if (2..=MAX_DEPENDENCES).contains(&suspects.len()) {
        for load in suspects {
            if are_spare(&[load])? {
                spare.push(load);
            }
        }
    }
    Ok(spare)
}

fn is_endless(run: &Run) -> bool {
    let cause = run.failure.as_ref().map(|failure| &failure.cause);
    matches!(cause, Some(Cause::Runaway(_) | Cause::Deadlock { .. }))
}

struct Prober<'a> {
    start: &'a Start<'a>,
    run: &'a Run,
    subject: Subject,
    fill: u8,
}

impl Prober<'_> {
    fn search(&self, mut suspects: Vec<u32>, found: &mut Vec<Dependence>) -> Result<(), RunError> {
        while found.len() < MAX_DEPENDENCES
            && !suspects.is_empty()
            && let Some(mut difference) = self.probe(&suspects)?
        {
            // Filling the first `enough` makes a difference, and filling the first `too_few` none.
            let mut too_few = 0;
            let mut enough = suspects.len();
            while enough - too_few > 1 {
                let middle = too_few.midpoint(enough);
                match self.probe(&suspects[..middle])? {
                    Some(shown) => (enough, difference) = (middle, shown),
                    None => too_few = middle,
                }
            }
            found.push(Dependence { at: suspects.remove(too_few), difference });
        }
        Ok(())
    }

    fn probe(&self, suspects: &[u32]) -> Result<Option<Difference>, RunError> {
        let probe = Arc::new(Probe {
            subject: self.subject.clone(),
            fill: self.fill,
            instructions: suspects.to_vec(),
        });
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

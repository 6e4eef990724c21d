//! Runs a launch's workgroups, on all cores, as if one came after another.
//!
//! A batch of workgroups runs ahead (see [`crate::port`]), each until it ends or first communicates.
//! Then each takes its turn: its log is committed, and it goes on by itself. One that waits for
//! another workgroup is parked. None of this depends on the number of threads.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{DefaultHasher, Hasher};
use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, LazyLock};
use std::thread;

use rewave_isa::Erratum;
use rewave_isa::target::Features;

use super::dispatch::Dispatch;
use super::host::{Account, Host};
use super::standstill::Standstill;
use super::workgroup::{Failure, Pause, Workgroup};
use crate::exec::Alu;
use crate::fault::Cause;
use crate::memory::GlobalMemory;
use crate::port::{Log, Port, Shared};
use crate::sanitizer::{Checks, Contested, GlobalRaces, Knowledge, Races, Storage};
use crate::timing::Concerns;
use crate::{RunError, Stats};

/// How many workgroups run ahead together.
const BATCH: u32 = 64;
/// No more workgroups start while this many waves are parked. The largest GPUs hold about as many.
const MAX_RESIDENT_WAVES: usize = 10_240;

/// How a launch is simulated.
#[derive(Clone, Debug)]
pub struct Options {
    /// Whether to look for races, divergent barriers and uninitialised values.
    pub sanitize: bool,
    /// One for each core, unless given.
    pub threads: Option<NonZero<usize>>,
    /// Setting it stops the launch.
    pub interrupt: Arc<AtomicBool>,
}

impl Default for Options {
    fn default() -> Options {
        Options { sanitize: true, threads: None, interrupt: Arc::default() }
    }
}

/// A launch before its first instruction. It can be run any number of times.
pub(super) struct Start<'a> {
    pub(super) dispatch: &'a Dispatch<'a>,
    memory: GlobalMemory,
    host: Host,
    interrupt: &'a AtomicBool,
    threads: usize,
}

/// What one run has left and found.
#[derive(Default)]
pub(super) struct Run {
    pub(super) memory: GlobalMemory,
    pub(super) output: String,
    pub(super) failure: Option<Box<Failure>>,
    pub(super) stats: Stats,
    /// The most instructions that any workgroup has executed.
    pub(super) longest: u64,
    pub(super) concerns: Concerns,
    pub(super) lds_races: Races,
    pub(super) global_races: Races,
    pub(super) contested: Arc<Contested>,
    pub(super) unwritten_reads: BTreeMap<u32, Storage>,
}

impl<'a> Start<'a> {
    pub(super) fn new(
        dispatch: &'a Dispatch<'a>,
        memory: GlobalMemory,
        host: Host,
        options: &'a Options,
    ) -> Self {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
        let threads = options.threads.map_or_else(|| *CORES, NonZero::get);
        Start { dispatch, memory, host, interrupt: &options.interrupt, threads }
    }

    /// Fails only if it is interrupted.
    pub(super) fn run(&self, checks: Checks<'_>, max_instructions: u64) -> Result<Run, RunError> {
        let dispatch = self.dispatch;
        let has_write_back = dispatch.simulator.target.has(Features::SCOPED_CACHE_POLICY);
        let races = matches!(checks, Checks::All).then(|| GlobalRaces::new(has_write_back));
        let mut grid = Grid {
            start: self,
            checks,
            max_instructions,
            shared: Shared::new(self.memory.clone(), races),
            host: self.host.clone(),
            parked: VecDeque::new(),
            run: Run::default(),
        };
        if dispatch.has_too_few_sgprs() {
            let what = "the kernel asks for fewer than 16 user and system SGPRs";
            grid.run.concerns.at = dispatch.entry.wrapping_sub(dispatch.base);
            grid.run.concerns.raise_erratum(Erratum::FewInitialSgprs, what);
        }
        let mut failure = match grid.run_all() {
            Ok(()) => None,
            Err(Halt::Failed(failure)) => Some(failure),
            Err(Halt::Interrupted) => return Err(RunError::Interrupted),
        };
        while let Some(resident) = grid.parked.pop_front() {
            grid.retire(resident.workgroup);
        }
        let Grid { mut shared, host, run, .. } = grid;
        let cause = failure.as_mut().map(|failure| &mut failure.cause);
        let Account { output, damage } = host.finish(&mut shared.memory, cause);
        let failure = failure.or_else(|| Some(grid_failure(dispatch, damage?)));
        let found = shared.races.map(|it| (it.races, Arc::new(it.contested)));
        let (global_races, contested) = found.unwrap_or_default();
        Ok(Run { memory: shared.memory, output, failure, global_races, contested, ..run })
    }
}

/// For a fault that no one instruction can be blamed for.
fn grid_failure(dispatch: &Dispatch<'_>, cause: Cause) -> Box<Failure> {
    let at = dispatch.entry.wrapping_sub(dispatch.base);
    Box::new(Failure { workgroup: 0, wave: 0, lane: None, at, cause })
}

enum Halt {
    Failed(Box<Failure>),
    Interrupted,
}

/// A workgroup that has run ahead.
struct Ahead<'a> {
    workgroup: Workgroup<'a>,
    log: Log,
    failure: Option<Box<Failure>>,
}

/// A workgroup whose turn has come.
struct Resident<'a> {
    workgroup: Workgroup<'a>,
    knowledge: Knowledge,
}

impl<'a> Resident<'a> {
    fn new(workgroup: Workgroup<'a>) -> Self {
        Resident { knowledge: Knowledge::new(workgroup.number, workgroup.size), workgroup }
    }
}

struct Grid<'a> {
    start: &'a Start<'a>,
    checks: Checks<'a>,
    max_instructions: u64,
    shared: Shared,
    host: Host,
    parked: VecDeque<Resident<'a>>,
    run: Run,
}

impl<'a> Grid<'a> {
    fn run_all(&mut self) -> Result<(), Halt> {
        let count = self.start.dispatch.workgroups();
        if count == 1 {
            self.resume(Resident::new(self.workgroup(0)))?;
        } else {
            for first in (0..count).step_by(BATCH as usize) {
                self.run_batch(first..first.saturating_add(BATCH).min(count))?;
            }
        }
        self.await_fewer_waves(1)
    }

    fn run_batch(&mut self, numbers: Range<u32>) -> Result<(), Halt> {
        self.shared.settle();
        for ahead in self.run_ahead(numbers) {
            self.take_turn(ahead)?;
        }
        self.resume_parked()?;
        self.await_fewer_waves(MAX_RESIDENT_WAVES)
    }

    /// Runs the parked workgroups until they have fewer waves than this.
    fn await_fewer_waves(&mut self, limit: usize) -> Result<(), Halt> {
        let mut standstill = Standstill::default();
        while self.parked.iter().map(|it| it.workgroup.size).sum::<usize>() >= limit {
            let resident = self.parked.len();
            let changes = self.shared.changes;
            self.resume_parked()?;
            if self.shared.changes != changes || self.parked.len() < resident {
                standstill = Standstill::default();
            } else if standstill.repeats(|| self.parked_state()) {
                let failure = self.parked[0].workgroup.deadlock(Cause::Deadlock { resident });
                return Err(Halt::Failed(failure));
            }
        }
        Ok(())
    }

    fn parked_state(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.parked.iter().for_each(|resident| resident.workgroup.hash_state(&mut hasher));
        hasher.finish()
    }

    fn workgroup(&self, number: u32) -> Workgroup<'a> {
        Workgroup::new(self.start.dispatch, number, self.checks, self.max_instructions)
    }

    fn is_interrupted(&self) -> bool {
        self.start.interrupt.load(Relaxed)
    }

    /// Threads are made for each batch, since a pool would not survive a fork of the process.
    fn run_ahead(&self, numbers: Range<u32>) -> Vec<Ahead<'a>> {
        let next = AtomicU32::new(0);
        let first_failed = AtomicU32::new(u32::MAX);
        let work = || {
            let taken =
                std::iter::from_fn(|| numbers.clone().nth(next.fetch_add(1, Relaxed) as usize));
            taken.map(|number| self.run_one_ahead(number, &first_failed)).collect::<Vec<_>>()
        };
        let helpers = self.start.threads.min(numbers.len()) - 1;
        let mut batch = thread::scope(|scope| {
            // Where no thread can be had, this one does all the work.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (0..helpers).filter_map(spawn).collect();
            let mut batch = work();
            for helper in helpers {
                batch
                    .extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            batch
        });
        batch.sort_by_key(|ahead| ahead.workgroup.number);
        batch
    }

    fn run_one_ahead(&self, number: u32, first_failed: &AtomicU32) -> Ahead<'a> {
        let mut ahead =
            Ahead { workgroup: self.workgroup(number), log: Log::default(), failure: None };
        let mut alu = Alu::default();
        // A workgroup that stops early only leaves more to do in its turn.
        while !ahead.log.is_full() && number < first_failed.load(Relaxed) && !self.is_interrupted()
        {
            let mut port = Port::Ahead(&self.shared, &mut ahead.log);
            match ahead.workgroup.advance(&mut port, &mut alu) {
                Pause::TurnEnded => {}
                Pause::Stalled | Pause::Suspended | Pause::Finished => break,
                Pause::Failed(failure) => {
                    first_failed.fetch_min(number, Relaxed);
                    ahead.failure = Some(failure);
                }
            }
        }
        ahead
    }

    fn take_turn(&mut self, Ahead { workgroup, log, failure }: Ahead<'a>) -> Result<(), Halt> {
        let mut resident = Resident::new(workgroup);
        if !self.shared.commit(&log, &mut resident.knowledge) {
            return self.resume(Resident::new(self.workgroup(resident.workgroup.number)));
        }
        let Some(failure) = failure else { return self.resume(resident) };
        self.retire(resident.workgroup);
        Err(Halt::Failed(failure))
    }

    /// Runs a workgroup until it ends or must be parked.
    fn resume(&mut self, mut resident: Resident<'a>) -> Result<(), Halt> {
        let mut alu = Alu::default();
        let mut is_answered = false;
        let end = loop {
            if self.is_interrupted() {
                return Err(Halt::Interrupted);
            }
            let mut port = Port::InTurn(&mut self.shared, &mut resident.knowledge);
            let pause = resident.workgroup.advance(&mut port, &mut alu);
            match self.host.serve(&mut self.shared.memory) {
                Ok(has_answered) => {
                    is_answered |= has_answered;
                    self.shared.changes += u64::from(has_answered);
                }
                Err(_) if matches!(pause, Pause::Failed(_)) => {}
                Err(cause) => break Err(Halt::Failed(resident.workgroup.after_turn(cause))),
            }
            match pause {
                Pause::TurnEnded | Pause::Suspended => {}
                Pause::Stalled if is_answered => is_answered = false,
                Pause::Stalled => {
                    self.parked.push_back(resident);
                    return Ok(());
                }
                Pause::Finished => break Ok(()),
                Pause::Failed(failure) => break Err(Halt::Failed(failure)),
            }
        };
        self.retire(resident.workgroup);
        end
    }

    /// Gives each parked workgroup another turn.
    fn resume_parked(&mut self) -> Result<(), Halt> {
        for _ in 0..self.parked.len() {
            self.parked.pop_front().map_or(Ok(()), |resident| self.resume(resident))?;
        }
        Ok(())
    }

    fn retire(&mut self, workgroup: Workgroup<'a>) {
        let run = &mut self.run;
        run.stats += workgroup.stats;
        run.longest = run.longest.max(workgroup.stats.instructions);
        run.concerns.merge(&workgroup.concerns);
        let Some(watch) = workgroup.watch else { return };
        for (at, storage) in watch.unwritten_reads {
            run.unwritten_reads.entry(at).or_insert(storage);
        }
        watch.lds.into_iter().for_each(|lds| run.lds_races.merge(lds.races, workgroup.number));
    }
}

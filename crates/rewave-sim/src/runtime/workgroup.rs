//! One workgroup, whose waves take turns. It can be stopped between any two instructions.

use std::hash::{Hash, Hasher};

use super::dispatch::Dispatch;
use crate::Stats;
use crate::exec::{self, Alu, Machine};
use crate::fault::{Cause, Stop};
use crate::memory::Lds;
use crate::port::Port;
use crate::program::Step;
use crate::sanitizer::{Checks, Progress, Watch};
use crate::timing::{Concern, Concerns};
use crate::wave::{Status, Wave};

/// Long enough that a wave keeps its registers in the host's cache, and short enough that one that
/// spins is no burden.
const TURN: u64 = 4096;

/// A fault, and where it happened.
pub(super) struct Failure {
    pub(super) workgroup: u32,
    pub(super) wave: usize,
    pub(super) lane: Option<usize>,
    pub(super) at: u64,
    pub(super) cause: Cause,
}

/// Why a workgroup has stopped for now.
pub(super) enum Pause {
    TurnEnded,
    /// All waves have had a turn, and one of them waits for global memory to change.
    Stalled,
    /// It cannot go on ahead of its turn.
    Suspended,
    Finished,
    Failed(Box<Failure>),
}

pub(super) struct Workgroup<'a> {
    dispatch: &'a Dispatch<'a>,
    pub(super) number: u32,
    pub(super) size: usize,
    /// Empty once all have ended.
    waves: Vec<Wave>,
    lds: Lds,
    /// The wave whose turn it is, and the count of instructions at which that turn ends.
    current: usize,
    turn_ends: u64,
    max_instructions: u64,
    pub(super) watch: Option<Watch>,
    pub(super) concerns: Concerns,
    pub(super) stats: Stats,
}

impl<'a> Workgroup<'a> {
    pub(super) fn new(
        dispatch: &'a Dispatch<'a>,
        number: u32,
        checks: Checks<'_>,
        max_instructions: u64,
    ) -> Self {
        let mut waves = dispatch.waves(dispatch.workgroup_id(number));
        let watch = checks.watch(number, waves.len(), dispatch.lds.bytes.len());
        if watch.is_some() {
            waves.iter_mut().for_each(|wave| wave.written = dispatch.written.clone());
        }
        let mut concerns = Concerns::default();
        concerns.at = dispatch.entry.wrapping_sub(dispatch.base);
        Workgroup {
            dispatch,
            number,
            size: waves.len(),
            waves,
            lds: dispatch.lds.clone(),
            current: 0,
            turn_ends: TURN,
            max_instructions,
            watch,
            concerns,
            stats: Stats::default(),
        }
    }

    /// Gives one wave its turn, or what is left of it.
    pub(super) fn advance(&mut self, port: &mut Port<'_>, alu: &mut Alu) -> Pause {
        if self.waves.is_empty() {
            return Pause::Finished;
        }
        match self.take_turn(port, alu) {
            Ok(()) => {}
            Err(Stop::Suspend) => return Pause::Suspended,
            Err(Stop::Fault { cause, lane }) => return Pause::Failed(self.failure(*cause, lane)),
        }
        self.turn_ends = self.stats.instructions + TURN;
        self.current = (self.current + 1) % self.waves.len();
        if self.current == 0 { self.end_round() } else { Pause::TurnEnded }
    }

    fn take_turn(&mut self, global: &mut Port<'_>, alu: &mut Alu) -> Result<(), Stop> {
        let Workgroup { dispatch, waves, lds, watch, concerns, stats, .. } = self;
        let program = &dispatch.simulator.program;
        let wave = &mut waves[self.current];
        let index = self.current as u8;
        let watch = watch.as_mut();
        let mut machine = Machine { wave, index, lds, global, alu, concerns, watch, polls: false };
        while machine.wave.status == Status::Running {
            let address = machine.wave.pc.wrapping_sub(dispatch.base);
            // A wild jump is blamed on the instruction that made it, so no turn ends on one.
            if !program.contains(address) {
                return Err(Cause::NoCode(machine.wave.pc).into());
            }
            if !machine.wave.is_issued {
                if stats.instructions == self.turn_ends {
                    break;
                }
                machine.concerns.at = address;
                if stats.instructions == self.max_instructions {
                    return Err(Cause::Runaway(self.max_instructions).into());
                }
                stats.instructions += 1;
            }
            let step = program.step(address)?;
            match exec::indexed(machine.wave, &step.inst, &step.behaviour.usage) {
                Some(inst) => {
                    Step::new(program.target(), inst, step.size)?.execute(&mut machine)?
                }
                None => step.execute(&mut machine)?,
            }
        }
        Ok(())
    }

    fn end_round(&mut self) -> Pause {
        // A barrier waits only for the waves that have not ended.
        let live = self.waves.iter().filter(|wave| wave.status != Status::Ended);
        let Some(completed) = live.map(|wave| wave.barriers.signalled).min() else {
            self.finish();
            return Pause::Finished;
        };
        let mut pause = Pause::TurnEnded;
        for index in 0..self.waves.len() {
            let wave = &self.waves[index];
            match wave.status {
                Status::AtBarrier if wave.barriers.awaited <= completed => self.pass_barrier(index),
                Status::Stalled => pause = Pause::Stalled,
                _ => continue,
            }
            self.waves[index].status = Status::Running;
        }
        pause
    }

    fn pass_barrier(&mut self, index: usize) {
        let Some(watch) = &mut self.watch else { return };
        let barriers = self.waves[index].barriers;
        let has_arrived = |wave: &Wave| wave.barriers.signalled >= barriers.awaited;
        if !self.waves.iter().all(has_arrived) {
            self.concerns.at = barriers.at;
            let what = "some waves of the workgroup end without reaching this barrier";
            self.concerns.raise(Concern::barrier(what));
        }
        let arrival = |wave: &Wave| match has_arrived(wave) {
            true => wave.barriers.arrivals[barriers.awaited as usize % 2],
            false => Progress::ENDED,
        };
        if let Some(races) = &mut watch.lds {
            races.pass_barrier(index, self.waves.iter().map(arrival));
        }
    }

    /// Gives up all that is large, since the workgroup may have to wait for its turn.
    fn finish(&mut self) {
        for wave in std::mem::take(&mut self.waves) {
            self.stats.estimated_cycles += wave.timing.estimate.cycles;
            self.stats.estimated_issue_cycles += wave.timing.estimate.issue_cycles;
        }
        self.lds = Lds::default();
        if let Some(races) = self.watch.as_mut().and_then(|watch| watch.lds.as_mut()) {
            races.forget_accesses();
        }
    }

    fn failure(&self, cause: Cause, lane: Option<usize>) -> Box<Failure> {
        let (workgroup, wave, at) = (self.number, self.current, self.concerns.at);
        Box::new(Failure { workgroup, wave, lane, at, cause })
    }

    /// Blames the wave whose turn has just ended.
    pub(super) fn after_turn(&self, cause: Cause) -> Box<Failure> {
        let wave = (self.current + self.size - 1) % self.size;
        Box::new(Failure { wave, ..*self.failure(cause, None) })
    }

    pub(super) fn hash_state(&self, hasher: &mut impl Hasher) {
        self.lds.bytes.hash(hasher);
        self.waves.iter().for_each(|wave| wave.hash_state(hasher));
    }

    /// Blames the load that the workgroup last waited on.
    pub(super) fn deadlock(&self, cause: Cause) -> Box<Failure> {
        let polls =
            self.waves.iter().enumerate().filter(|(_, wave)| wave.status == Status::Running);
        let mut polls = polls.filter_map(|(index, wave)| Some((index, wave.last_poll?.into())));
        let (wave, at) = polls.next().unwrap_or((0, self.concerns.at));
        Box::new(Failure { workgroup: self.number, wave, lane: None, at, cause })
    }
}

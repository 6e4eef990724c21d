//! Runs one workgroup at a time, its waves in turns.

use rewave_isa::Erratum;

use super::dispatch::Dispatch;
use super::image::Image;
use crate::exec::{self, Alu, Machine};
use crate::fault::{Cause, Fault, Stop};
use crate::memory::{GlobalMemory, Lds};
use crate::program::{Program, Step};
use crate::timing::Concerns;
use crate::wave::{Status, Wave};
use crate::{Finding, Stats};

/// Long enough that a missing barrier shows, and short enough that a spinning wave is no burden.
const TURN: u64 = 4096;

pub(super) struct Runner<'a, 'image> {
    dispatch: &'a Dispatch<'a>,
    program: &'a mut Program,
    image: &'a Image,
    global: &'a mut GlobalMemory<'image>,
    alu: Alu,
    concerns: Concerns,
    stats: Stats,
}

impl<'a, 'image> Runner<'a, 'image> {
    pub(super) fn new(
        dispatch: &'a Dispatch<'a>,
        program: &'a mut Program,
        image: &'a Image,
        global: &'a mut GlobalMemory<'image>,
    ) -> Self {
        let (alu, stats) = Default::default();
        let mut concerns = Concerns::default();
        concerns.at = dispatch.entry;
        if dispatch.has_too_few_sgprs() {
            let what = "the kernel asks for fewer than 16 user and system SGPRs";
            concerns.raise_erratum(Erratum::FewInitialSgprs, what);
        }
        Runner { dispatch, program, image, global, alu, concerns, stats }
    }

    pub(super) fn run(&mut self, id: [u32; 3]) -> Result<(), Box<Fault>> {
        let mut waves = self.dispatch.waves(id);
        let mut lds = Lds::new(self.dispatch.lds_bytes);
        let limit = self.stats.instructions.saturating_add(self.dispatch.launch.max_instructions);
        while waves.iter().any(|wave| wave.status != Status::Ended) {
            // A barrier waits only for the waves that have not ended.
            let live = waves.iter().filter(|wave| wave.status != Status::Ended);
            let completed = live.map(|wave| wave.barriers.signalled).min().unwrap_or(0);
            for (index, wave) in waves.iter_mut().enumerate() {
                if wave.status == Status::AtBarrier && wave.barriers.awaited <= completed {
                    wave.status = Status::Running;
                }
                self.take_turn(wave, &mut lds, limit)
                    .map_err(|stop| self.fault(id, index, stop))?;
            }
        }
        for estimate in waves.iter().map(|wave| &wave.timing.estimate) {
            self.stats.estimated_cycles += estimate.cycles;
            self.stats.estimated_issue_cycles += estimate.issue_cycles;
        }
        Ok(())
    }

    fn take_turn(&mut self, wave: &mut Wave, lds: &mut Lds, limit: u64) -> Result<(), Stop> {
        let Runner { program, global, alu, concerns, stats, .. } = self;
        let mut machine = Machine { wave, lds, global, alu, concerns };
        let target = program.target();
        let turn_ends = stats.instructions + TURN;
        while machine.wave.status == Status::Running {
            let address = machine.wave.pc;
            // A wild jump is blamed on the instruction that made it, so no turn ends on one.
            if !program.contains(address) {
                return Err(Cause::NoCode(address).into());
            }
            if stats.instructions == turn_ends {
                break;
            }
            machine.concerns.at = address;
            if stats.instructions == limit {
                return Err(Cause::Runaway(self.dispatch.launch.max_instructions).into());
            }
            stats.instructions += 1;
            let step = program.step(address)?;
            match exec::indexed(machine.wave, &step.inst, &step.behaviour.usage) {
                Some(inst) => Step::new(target, inst, step.size)?.execute(&mut machine)?,
                None => step.execute(&mut machine)?,
            }
        }
        Ok(())
    }

    fn fault(&self, workgroup: [u32; 3], wave: usize, stop: Stop) -> Box<Fault> {
        Box::new(Fault {
            kernel: self.dispatch.launch.kernel.clone(),
            workgroup,
            wave,
            lane: stop.lane,
            site: self.program.site(self.concerns.at),
            cause: self.image.explain(*stop.cause),
            after: self.findings().next(),
        })
    }

    fn findings(&self) -> impl Iterator<Item = Finding> {
        self.concerns.in_order().into_iter().map(|(address, concern)| Finding {
            kind: concern.kind,
            erratum: concern.erratum.map(Erratum::name),
            message: concern.message(),
            site: self.program.site(address),
            after: concern.after.map(|address| self.program.site(address)),
        })
    }

    pub(super) fn finish(self) -> (Vec<Finding>, Stats) {
        (self.findings().collect(), self.stats)
    }
}

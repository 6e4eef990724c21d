//! One instruction, ready to execute.

use rewave_isa::{Inst, Operand, OperandType, Target};

use super::polling::has_scope;
use super::registers::Flow;
use crate::exec::{self, Behaviour, Machine};
use crate::fault::{Cause, Stop};
use crate::sanitizer::Fence;
use crate::timing::Profile;
use crate::usage::{Allocation, Unit};

pub(crate) struct Step {
    pub(crate) inst: Inst,
    pub(crate) size: usize,
    pub(crate) behaviour: Behaviour,
    /// It is a load that was atomic or volatile in the source.
    polls: bool,
    profile: Profile,
    needs: Allocation,
    fence: Option<Fence>,
    flow: Flow,
}

impl Step {
    pub(crate) fn new(target: Target, mut inst: Inst, size: usize) -> Result<Step, Cause> {
        for (index, operand) in inst.operands.iter_mut().enumerate() {
            if let Operand::Literal(literal) = *operand {
                // The second half of a dual instruction has only 32-bit operands.
                let ty =
                    inst.opcode.info().operands.get(index).map_or(OperandType::B32, |it| it.ty);
                *operand = Operand::Const(rewave_isa::literal_value(literal, ty));
            }
        }
        let behaviour =
            exec::behaviour(target, &inst).ok_or(Cause::Unsupported("this instruction"))?;
        let profile = Profile::new(target, &inst, &behaviour.usage);
        let needs = behaviour.usage.registers().fold(Allocation::default(), Allocation::including);
        let fence = exec::fence(target, &inst);
        let flow = Flow::new(&inst, &behaviour.usage);
        Ok(Step { inst, size, behaviour, polls: false, profile, needs, fence, flow })
    }

    pub(super) fn polling(self) -> Step {
        // A poll of LDS, or one with the device's scope, is followed exactly.
        let is_followed = self.behaviour.usage.unit == Unit::Lds || has_scope(&self.inst);
        let fence = if is_followed { self.fence } else { Some(Fence::Local) };
        Step { polls: true, fence, ..self }
    }

    #[inline]
    pub(crate) fn execute(&self, machine: &mut Machine<'_, '_>) -> Result<(), Stop> {
        if !std::mem::take(&mut machine.wave.is_issued) {
            self.issue(machine)?;
        }
        machine.polls = self.polls;
        machine.wave.pc += self.size as u64;
        let done = (self.behaviour.action)(machine, &self.inst);
        if let Err(Stop::Suspend) = done {
            machine.wave.pc -= self.size as u64;
            machine.wave.is_issued = true;
        }
        done
    }

    /// All that happens once, even if the instruction is then suspended.
    fn issue(&self, machine: &mut Machine<'_, '_>) -> Result<(), Stop> {
        let usage = &self.behaviour.usage;
        let wave = &mut *machine.wave;
        if !wave.allocation.covers(self.needs)
            && let Some(reg) = usage.registers().find(|&reg| !wave.allocation.holds(reg))
        {
            return Err(Cause::RegisterBeyondDescriptor(reg).into());
        }
        wave.timing.issue(
            self.inst.opcode,
            usage,
            &self.profile,
            wave.allocation,
            machine.concerns,
        );
        if machine.watch.is_some() {
            self.flow.follow(usage, machine);
            self.fence.iter().for_each(|&fence| machine.global.fence(machine.origin(), fence));
        }
        Ok(())
    }
}

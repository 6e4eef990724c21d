//! One instruction, ready to execute.

use rewave_isa::{Inst, Opcode, Operand, OperandType, Reg, Target};

use crate::exec::{self, Behaviour, Machine};
use crate::fault::{Cause, Stop};
use crate::sanitizer::{Fence, Storage};
use crate::timing::Profile;
use crate::usage::{Allocation, Regs, Unit, Usage};

pub(crate) struct Step {
    pub(crate) inst: Inst,
    pub(crate) size: usize,
    pub(crate) behaviour: Behaviour,
    /// It is a load that a loop repeats until its value changes.
    polls: bool,
    profile: Profile,
    needs: Allocation,
    fence: Option<Fence>,
    /// The lanes that it reaches are not those of EXEC.
    ignores_exec: bool,
    /// The registers whose values it can pass on.
    sources: Regs,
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
        let name = inst.opcode.name();
        let ignores_exec = matches!(inst.opcode, Opcode::v_readlane_b32 | Opcode::v_writelane_b32)
            || ["v_mfma", "v_smfmac", "v_wmma"].iter().any(|family| name.starts_with(family));
        let sources = sources(&inst, &behaviour.usage);
        Ok(Step {
            inst,
            size,
            behaviour,
            polls: false,
            profile,
            needs,
            fence,
            ignores_exec,
            sources,
        })
    }

    pub(super) fn polling(self) -> Step {
        // One with the device's scope is followed exactly.
        let modifiers = &self.inst.modifiers;
        let has_scope = modifiers.sc0 || modifiers.sc1 || modifiers.scope != 0;
        let may_reach_lds = self.behaviour.usage.unit != Unit::Vmem;
        let fence = if has_scope && !may_reach_lds { self.fence } else { Some(Fence::Local) };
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
            self.follow_registers(machine);
            self.fence.iter().for_each(|&fence| machine.global.fence(machine.origin(), fence));
        }
        Ok(())
    }

    fn follow_registers(&self, machine: &mut Machine<'_, '_>) {
        let usage = &self.behaviour.usage;
        let exec = machine.wave.exec();
        for &reg in &self.sources {
            // Where the lanes are not known, only a register with none written is suspect.
            let is_whole = self.ignores_exec || !reg.is_vector();
            let is_suspect =
                |&missing: &u64| if is_whole { missing == u64::MAX } else { missing & exec != 0 };
            if machine.wave.written.missing(reg).iter().any(is_suspect) {
                note_unwritten(machine, reg, is_suspect);
            }
        }
        let lanes = if self.ignores_exec { u64::MAX } else { exec };
        usage.writes.iter().for_each(|&reg| machine.wave.written.write(reg, lanes));
    }
}

/// Leaves out what compilers often leave unset, since each suspect costs further runs of the launch.
fn sources(inst: &Inst, usage: &Usage) -> Regs {
    use Opcode::*;
    match inst.opcode {
        s_sendmsg => Regs::new(),
        v_pk_add_f32 | v_pk_mul_f32 | v_pk_fma_f32 => {
            let pairs = inst.operands[1..].iter().enumerate();
            let used = pairs.filter_map(|(index, operand)| {
                let pair = operand.reg().filter(|reg| reg.dwords == 2)?;
                let [low, high] =
                    [inst.modifiers.op_sel, inst.modifiers.op_sel_hi].map(|it| it >> index & 1);
                Some(if low == high { pair.dword(low) } else { pair })
            });
            used.collect()
        }
        _ => usage.reads.clone(),
    }
}

#[cold]
fn note_unwritten(machine: &mut Machine<'_, '_>, tuple: Reg, is_suspect: impl Fn(&u64) -> bool) {
    let at = machine.origin().at;
    let Some(watch) = &mut machine.watch else { return };
    for reg in (0..tuple.dwords).map(|dword| tuple.dword(dword)) {
        let missing = machine.wave.written.missing(reg)[0];
        if is_suspect(&missing) {
            let fill = watch.unwritten.note(at, Storage::Register(reg));
            machine.wave.refill(reg, missing, fill);
        }
    }
}

//! Follows an instruction's registers, to find reads of those that nothing has written.

use rewave_isa::{Inst, Opcode, Reg};

use crate::exec::Machine;
use crate::sanitizer::Storage;
use crate::usage::{Regs, Usage};

pub(super) struct Flow {
    /// The registers whose values it can pass on.
    sources: Regs,
    /// The lanes that it reaches are not those of EXEC.
    ignores_exec: bool,
}

impl Flow {
    pub(super) fn new(inst: &Inst, usage: &Usage) -> Flow {
        let name = inst.opcode.name();
        let ignores_exec = matches!(inst.opcode, Opcode::v_readlane_b32 | Opcode::v_writelane_b32)
            || ["v_mfma", "v_smfmac", "v_wmma"].iter().any(|family| name.starts_with(family));
        Flow { sources: sources(inst, usage), ignores_exec }
    }

    #[inline]
    pub(super) fn follow(&self, usage: &Usage, machine: &mut Machine<'_, '_>) {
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
            let fill = watch.note_unwritten(at, Storage::Register(reg));
            if watch.probe.is_some() {
                machine.wave.refill(reg, missing, fill);
            }
        }
    }
}

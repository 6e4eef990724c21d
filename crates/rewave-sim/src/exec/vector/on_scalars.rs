//! Floating-point instructions on SGPRs, each of which is one lane of a vector instruction.

use arrayvec::ArrayVec;
use rewave_isa::{Inst, Opcode, Target};

use super::operands::{Source, ZEROES};
use super::operation::Task;
use crate::exec::{Behaviour, Unit, Usage, register};

/// `name` is the mnemonic without `s_` or `v_s_`.
pub(in crate::exec) fn behaviour(target: Target, inst: &Inst, name: &str) -> Option<Behaviour> {
    let is_float = name.split('_').any(|word| matches!(word, "f16" | "f32"));
    let twin =
        Opcode::from_name(&format!("v_{}", name.replace("_hi_", "_"))).filter(|_| is_float)?;
    let operation = super::operation(target, twin)?;
    let dst = if operation.sets_flags { None } else { Some(register(inst, 0)?) };
    let unit = if inst.opcode.format().is_valu() { Unit::Valu } else { Unit::Salu };
    let mut usage = Usage::new(unit, inst, usize::from(dst.is_some()));

    let mut selecting = inst.clone();
    selecting.modifiers.op_sel |= u8::from(inst.opcode == Opcode::s_cvt_hi_f32_f16);
    let mut sources: ArrayVec<Source, 3> = ArrayVec::new();
    for index in 0..operation.source_widths.len() {
        // A source that is not written out is the destination.
        let written = inst.operands.get(usage.definitions + index).copied();
        usage = usage.reading(dst.filter(|_| written.is_none()));
        let operand = written.unwrap_or(inst.operands[0]);
        sources.push(Source::new(&selecting, &operation, index, operand, false, 0));
    }
    usage.fallible(move |machine, inst| {
        let wave = &mut *machine.wave;
        let alu = &mut *machine.alu;
        let mut task = Task {
            host: alu.host,
            mode: wave.mode,
            modifiers: &inst.modifiers,
            sources: [[&ZEROES; 2]; 4],
            lanes: 1,
        };
        for ((source, buffer), seen) in sources.iter().zip(&mut alu.sources).zip(&mut task.sources)
        {
            source.fetch(wave, buffer);
            source.adjust(wave.mode, buffer);
            *seen = buffer.each_ref();
        }
        let flags = (operation.compute)(&task, &mut alu.result);
        match dst {
            Some(dst) => wave.set_scalar(dst, alu.result[0][0].into()),
            None => wave.scc = flags != 0,
        }
        Ok(())
    })
}

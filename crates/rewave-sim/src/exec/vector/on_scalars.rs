//! Floating-point instructions on SGPRs, each of which is one lane of a vector instruction.

use arrayvec::ArrayVec;
use rewave_isa::{Inst, Opcode, Target};

use super::operands::Source;
use super::operation::Context;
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
        for (source, values) in sources.iter().zip(&mut alu.sources) {
            source.fetch(wave, &mut values[..1]);
            source.adjust(wave.mode, &mut values[..1]);
        }
        (operation.compute)(
            alu,
            Context { mode: wave.mode, modifiers: &inst.modifiers, lane: 0 },
            1,
        );
        match dst {
            Some(dst) => wave.set_scalar(dst, alu.result[0]),
            None => wave.scc = alu.flags != 0,
        }
        Ok(())
    })
}

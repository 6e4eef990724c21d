//! The vector ALU. An instruction gathers its sources, computes each lane, and scatters the result;
//! the three steps know nothing of one another.

mod compare;
mod convert;
mod cross_lane;
mod dpp;
mod floating;
mod host;
mod integer;
mod matrix;
mod on_scalars;
mod operands;
mod operation;
mod scaled;
#[cfg(test)]
mod tests;

use arrayvec::ArrayVec;
use rewave_isa::{Encoding, Inst, Opcode, Operand, Reg, SdwaSelect, SdwaUnused, Target};

use super::{Behaviour, Unit, Usage, register};
use crate::wave::{LANES, Row, Wave};
pub(super) use compare::Relation;
use dpp::Sharing;
use host::Host;
pub(super) use on_scalars::behaviour as on_scalars;
use operands::{Destination, Source, ZEROES};
use operation::{Layout, Operation, Task};

/// The buffers that operands pass through, aligned for the host's vectors.
#[repr(C, align(64))]
pub(crate) struct Alu {
    sources: [[Row; 2]; 4],
    result: [Row; 2],
    matrix: matrix::Buffers,
    host: Host,
}

impl Default for Alu {
    fn default() -> Alu {
        let (matrix, host) = Default::default();
        Alu { sources: [[ZEROES; 2]; 4], result: [ZEROES; 2], matrix, host }
    }
}

pub(super) fn behaviour(target: Target, inst: &Inst) -> Option<Behaviour> {
    if let Some(halves) = inst.halves() {
        return dual(target, halves);
    }
    if let Some(name) = inst.opcode.name().strip_prefix("v_s_") {
        return on_scalars(target, inst, name);
    }
    let Some(mut operation) = operation(target, inst.opcode) else {
        return matrix::behaviour(target, inst).or_else(|| cross_lane::behaviour(inst));
    };
    if target.half_results_keep_other_half()
        && operation.layout == Layout::Plain
        && operation.result_width == 16
    {
        operation = operation.keeping_half();
    }
    let halves = target.forms(inst.opcode)?.half_mask();
    let has_result = operation.result_width != 0;
    let definitions = usize::from(has_result) + usize::from(operation.sets_flags);
    let mut usage = Usage::new(Unit::Valu, inst, definitions);

    // A source that is not written out is VCC if it is a mask, and otherwise the destination.
    let mut operands: ArrayVec<Operand, 4> = ArrayVec::new();
    for (index, &width) in operation.source_widths.iter().enumerate() {
        operands.push(match inst.operands.get(definitions + index) {
            Some(&operand) => operand,
            None => {
                let implied = if width == 1 { target.vcc() } else { register(inst, 0)? };
                usage.reads.push(implied);
                implied.into()
            }
        });
    }

    let sources = |high| {
        let source =
            |(index, &operand)| Source::new(inst, &operation, index, operand, high, halves);
        operands.iter().enumerate().map(source).collect()
    };
    let sets_exec = inst.opcode.name().starts_with("v_cmpx");
    let plan = Plan {
        passes: if operation.layout == Layout::Packed {
            [sources(false), sources(true)].into()
        } else {
            [sources(false)].into()
        },
        sharing: inst
            .encoding
            .is_dpp()
            .then(|| Box::new(Sharing::new(inst.modifiers.dpp, target.wave_size() as usize))),
        destination: if has_result { Some(destination(inst, &operation)?) } else { None },
        flags: if operation.sets_flags { Some(register(inst, definitions - 1)?) } else { None },
        exec: sets_exec.then_some(target.exec()),
        operation,
    };
    // What is left of a destination's old value counts as read.
    let merged = plan.destination.as_ref().filter(|to| to.merges() || inst.encoding.is_dpp());
    let usage = usage.reading(merged.map(|to| to.reg)).writing(plan.exec);
    usage.fallible(move |machine, inst| {
        machine.alu.host.run(
            #[inline(always)]
            |host| plan.run(host, machine.wave, machine.alu, inst),
        );
        Ok(())
    })
}

/// Both halves see the registers as they were before either.
fn dual(target: Target, halves: [Inst; 2]) -> Option<Behaviour> {
    let first = behaviour(target, &halves[0])?;
    let second = behaviour(target, &halves[1])?;
    let dst = register(&halves[0], 0)?;
    let mut usage = first.usage;
    usage.reads.extend(second.usage.reads);
    usage.writes.extend(second.usage.writes);
    usage.fallible(move |machine, _| {
        let mut row = machine.wave.rows(dst)[0];
        (first.action)(machine, &halves[0])?;
        std::mem::swap(&mut row, &mut machine.wave.rows_mut(dst)[0]);
        (second.action)(machine, &halves[1])?;
        machine.wave.rows_mut(dst)[0] = row;
        Ok(())
    })
}

fn operation(target: Target, opcode: Opcode) -> Option<Operation> {
    integer::operation(opcode)
        .or_else(|| floating::operation(opcode))
        .or_else(|| convert::operation(target, opcode))
        .or_else(|| scaled::operation(target, opcode))
        .or_else(|| compare::operation(opcode))
        .or_else(|| {
            let half = half_of(opcode)
                .map_or_else(|| floating::packed(opcode), |it| operation(target, it));
            Some(half?.laid_out(Layout::Packed))
        })
}

/// What a packed instruction does to each half.
fn half_of(opcode: Opcode) -> Option<Opcode> {
    use Opcode::*;
    Some(match opcode {
        v_pk_add_f32 => v_add_f32,
        v_pk_mul_f32 => v_mul_f32,
        v_pk_fma_f32 => v_fma_f32,
        v_pk_add_u16 => v_add_u16,
        v_pk_add_i16 => v_add_i16,
        v_pk_sub_u16 => v_sub_u16,
        v_pk_sub_i16 => v_sub_i16,
        v_pk_mul_lo_u16 => v_mul_lo_u16,
        v_pk_mad_u16 => v_mad_u16,
        v_pk_mad_i16 => v_mad_i16,
        v_pk_min_u16 => v_min_u16,
        v_pk_min_i16 => v_min_i16,
        v_pk_max_u16 => v_max_u16,
        v_pk_max_i16 => v_max_i16,
        v_pk_lshlrev_b16 => v_lshlrev_b16,
        v_pk_lshrrev_b16 => v_lshrrev_b16,
        v_pk_ashrrev_i16 => v_ashrrev_i16,
        _ => return None,
    })
}

fn destination(inst: &Inst, operation: &Operation) -> Option<Destination> {
    let half =
        |high| (if high { SdwaSelect::Word1 } else { SdwaSelect::Word0 }, SdwaUnused::Preserve);
    let (select, unused) = match operation.layout {
        _ if inst.encoding == Encoding::Sdwa => {
            (inst.modifiers.sdwa.dst_sel, inst.modifiers.sdwa.dst_unused)
        }
        Layout::KeepsHalf => half(inst.modifiers.op_sel & 8 != 0),
        Layout::Mixed { high } if operation.result_width == 16 => half(high),
        _ => (SdwaSelect::Dword, SdwaUnused::Pad),
    };
    Some(Destination { reg: register(inst, 0).filter(|reg| reg.is_vector())?, select, unused })
}

struct Plan {
    operation: Operation,
    /// The sources; for a packed operation, those of the lower half and then of the upper.
    passes: Box<[ArrayVec<Source, 4>]>,
    sharing: Option<Box<Sharing>>,
    destination: Option<Destination>,
    flags: Option<Reg>,
    exec: Option<Reg>,
}

impl Plan {
    #[inline(always)]
    fn run(&self, host: Host, wave: &mut Wave, alu: &mut Alu, inst: &Inst) {
        let exec = wave.exec();
        let lanes = LANES - exec.leading_zeros() as usize;
        let mut written = exec;
        let mut flags = 0;
        for (pass, sources) in self.passes.iter().enumerate() {
            let modifiers = &inst.modifiers;
            let mut task =
                Task { host, mode: wave.mode, modifiers, sources: [[&ZEROES; 2]; 4], lanes };
            let mut sharing = self.sharing.as_deref();
            for ((source, buffer), seen) in
                sources.iter().zip(&mut alu.sources).zip(&mut task.sources)
            {
                if sharing.is_none()
                    && let Some(rows) = source.in_place(wave)
                {
                    *seen = rows;
                    continue;
                }
                source.fetch(wave, buffer);
                if let Some(sharing) = sharing.take() {
                    let dwords = self.operation.source_widths[0].div_ceil(32) as usize;
                    written = sharing.apply(exec, &mut buffer[..dwords]);
                }
                source.adjust(wave.mode, buffer);
                *seen = buffer.each_ref();
            }
            flags = (self.operation.compute)(&task, &mut alu.result[pass..]);
        }
        if self.passes.len() == 2 && self.operation.result_width == 16 {
            let [low, high] = &mut alu.result;
            for (low, high) in low.iter_mut().zip(high) {
                *low |= *high << 16;
            }
        }
        if let Some(destination) = &self.destination {
            destination.store(wave, &mut alu.result, written);
        }
        for mask in [self.flags, self.exec].into_iter().flatten() {
            wave.set_scalar(mask, flags & written);
        }
    }
}

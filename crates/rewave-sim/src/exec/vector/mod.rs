//! The vector ALU. An instruction gathers its sources, computes each lane, and scatters the result;
//! the three steps know nothing of one another.

mod compare;
mod convert;
mod cross_lane;
mod floating;
mod integer;
mod matrix;
mod on_scalars;
mod operands;
mod operation;
mod scaled;

use arrayvec::ArrayVec;
use rewave_isa::{Encoding, Inst, Opcode, Operand, Reg, SdwaSelect, SdwaUnused, Target};

use super::bits::ones;
use super::{Behaviour, Unit, Usage, register};
use crate::wave::{LANES, Wave};
pub(super) use compare::Relation;
pub(super) use on_scalars::behaviour as on_scalars;
use operands::{Destination, Source};
pub(crate) use operation::Alu;
use operation::{Context, Layout, Operation};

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
        sources: sources(false),
        high_sources: (operation.layout == Layout::Packed).then(|| sources(true)),
        destination: if has_result { Some(destination(inst, &operation)?) } else { None },
        flags: if operation.sets_flags { Some(register(inst, definitions - 1)?) } else { None },
        exec: sets_exec.then_some(target.exec()),
        operation,
    };
    // What is left of a destination's old value counts as read.
    let merged = plan.destination.as_ref().filter(|to| to.merges() || inst.encoding.is_dpp());
    let usage = usage.reading(merged.map(|to| to.reg)).writing(plan.exec);
    usage.fallible(move |machine, inst| {
        plan.run(machine.wave, machine.alu, inst);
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
    sources: ArrayVec<Source, 4>,
    /// For the upper half of a packed operation.
    high_sources: Option<ArrayVec<Source, 4>>,
    destination: Option<Destination>,
    flags: Option<Reg>,
    exec: Option<Reg>,
}

impl Plan {
    fn run(&self, wave: &mut Wave, alu: &mut Alu, inst: &Inst) {
        let is_dpp = inst.encoding.is_dpp();
        let mut written = wave.exec();
        let lanes = if is_dpp { wave.lanes } else { LANES - written.leading_zeros() as usize };
        let context = Context { mode: wave.mode, modifiers: &inst.modifiers, lane: 0 };
        let mut compute = |alu: &mut Alu, sources: &[Source]| {
            for (index, (source, values)) in sources.iter().zip(&mut alu.sources).enumerate() {
                source.fetch(wave, &mut values[..lanes]);
                if is_dpp && index == 0 {
                    written = cross_lane::share(inst.modifiers.dpp, wave.exec(), values);
                }
                source.adjust(wave.mode, &mut values[..lanes]);
            }
            (self.operation.compute)(alu, context, lanes);
        };

        compute(alu, &self.sources);
        if let Some(high_sources) = &self.high_sources {
            let low = alu.result;
            let width = self.operation.result_width;
            compute(alu, high_sources);
            for (both, low) in alu.result[..lanes].iter_mut().zip(low) {
                *both = *both << width | low & ones(width);
            }
        }
        if let Some(destination) = &self.destination {
            destination.store(wave, &mut alu.result[..lanes], written);
        }
        for mask in self.flags.into_iter().chain(self.exec) {
            wave.set_scalar(mask, alu.flags & written);
        }
    }
}

//! The operands that each kind of machine instruction takes: how many, how wide, and of which bank.

use rewave_isa::{Accepts, Field, Flags, Format, Opcode, OperandInfo, Target};

use super::Verdict;
use crate::mir::{Bank, Function, Inst, Kind, Operand, Selection, Source};

/// Expects the temporaries to exist.
pub(super) fn check(target: Target, function: &Function, inst: &Inst) -> Verdict {
    let definitions = inst.definitions();
    let uses = inst.uses();
    let is_mask =
        |operand: &Operand| !operand.is_vector() && operand.dwords() == target.mask_dwords();
    let is_precoloured = |operand: &Operand| operand.is_precoloured();
    let is_well_formed = match inst.kind {
        Kind::Machine(opcode) => return machine(target, function, opcode, inst),
        Kind::Collect | Kind::Split => return copy(function, inst),
        Kind::MoveDpp(_) => {
            let is_vgpr = |operand: &Operand| operand.reg().is_vgpr() && operand.dwords() == 1;
            definitions.len() == 1 && uses.len() == 2 && inst.operands.iter().all(is_vgpr)
        }
        Kind::Accumulate(..) => match (definitions, uses) {
            ([result], [.., accumulator]) => {
                let is_alike = accumulator.dwords() == result.dwords()
                    && Bank::of(accumulator.reg()) == Bank::of(result.reg());
                result.is_vector() && (!accumulator.is_register() || is_alike)
            }
            _ => false,
        },
        Kind::Buffer(..) => match uses {
            [address, resource, offset, data @ ..] => {
                (address.reg().is_vgpr() || !address.is_register())
                    && resource.is_register()
                    && !resource.is_vector()
                    && resource.dwords() == 4
                    && !offset.is_vector()
                    && data.iter().chain(definitions).all(|it| it.is_vector())
            }
            _ => false,
        },
        Kind::Entry => uses.is_empty() && definitions.iter().all(is_precoloured),
        Kind::Return => definitions.is_empty() && uses.iter().all(is_precoloured),
        Kind::Call { address: None, is_tail: false } => {
            matches!(uses, [address, ..] if !address.is_vector() && address.dwords() == 2)
                && definitions.iter().chain(&uses[1..]).all(is_precoloured)
        }
        Kind::Call { .. } => inst.operands.iter().all(is_precoloured),
        Kind::Assembly(_) => true,
        Kind::Address(_) | Kind::Linked(_) => {
            let dwords = if matches!(inst.kind, Kind::Address(_)) { 2 } else { 1 };
            uses.is_empty()
                && matches!(definitions, [it] if !it.is_vector() && it.dwords() == dwords)
        }
        Kind::Fork => {
            definitions.len() == 1 && uses.len() == 1 && inst.operands.iter().all(is_mask)
        }
        Kind::Moves(list) => inst.operands.is_empty() && function.moves.len() > list as usize,
        Kind::Wait(_) | Kind::Async(_) | Kind::Schedule(_) | Kind::Branch(_) => {
            inst.operands.is_empty()
        }
    };
    require!(is_well_formed, "it cannot define {definitions:?} from {uses:?}");
    Ok(())
}

fn copy(function: &Function, inst: &Inst) -> Verdict {
    let dwords =
        |operands: &[Operand]| operands.iter().map(|it| u32::from(it.dwords())).sum::<u32>();
    let written = dwords(inst.definitions());
    let read = dwords(inst.uses());
    require!(written == read, "it makes {written} dwords of {read}");
    let reads_vgprs = inst.uses().iter().any(|operand| operand.is_vector());
    for definition in inst.definitions() {
        require!(definition.is_vector() || !reads_vgprs, "no move goes from a VGPR to an SGPR");
        // Such a temporary is made again from its constant, in place of a reload.
        if let Some(bits) = definition.temp().and_then(|temp| function.temps[temp].constant) {
            let is_true = matches!(inst.uses(), [only] if only.as_constant() == Some(bits));
            require!(is_true, "its result is taken for the constant {bits:#x}");
        }
    }
    Ok(())
}

fn machine(target: Target, function: &Function, opcode: Opcode, inst: &Inst) -> Verdict {
    // Emission spells a barrier in the way of each target.
    let exists = target.forms(opcode).is_some() || opcode == Opcode::s_barrier;
    require!(exists, "{} has no such instruction", target.name());
    let info = opcode.info();
    let defined = inst.definition_count;
    let wanted = info.definitions;
    require!(defined == wanted, "it has {defined} results, and needs {wanted}");
    let is_implicit = opcode.is(Flags::READS_VCC)
        || inst.accumulator().is_some()
        || matches!(inst.modifiers.selection, Selection::WithLowHalf(_));
    let wanted = info.operands.len() + usize::from(is_implicit);
    let count = inst.operands.len();
    require!(count == wanted, "it has {count} operands, and needs {wanted}");
    for (index, (operand, about)) in inst.operands.iter().zip(info.operands).enumerate() {
        machine_operand(target, opcode, operand, about)
            .map_err(|it| format!("operand {index} {it}"))?;
    }
    for temp in inst.definitions().iter().filter_map(|it| it.temp()) {
        require!(function.temps[temp].constant.is_none(), "its result is taken for a constant");
    }
    Ok(())
}

fn machine_operand(
    target: Target,
    opcode: Opcode,
    operand: &Operand,
    about: &OperandInfo,
) -> Verdict {
    let offset = match operand.source() {
        Source::Temp(_, offset) => offset,
        Source::Physical => 0,
        // The encoder knows which constants fit, and which operands may be left out.
        Source::Const(_) | Source::Undef | Source::Off => return Ok(()),
    };
    let bank = Bank::of(operand.reg());
    let class = match bank {
        Bank::Scalar => Accepts::SCALAR,
        Bank::Vector => Accepts::VGPR,
        Bank::Accumulator => Accepts::AGPR,
    };
    require!(about.accepts.contains(class), "cannot be {bank:?}");

    let dwords = operand.dwords();
    let wanted = target.operand_dwords(opcode, about);
    // The width of these addresses depends on the other operands.
    let varies =
        about.field == Field::Addr && matches!(opcode.format(), Format::Global | Format::Mubuf);
    require!(dwords == wanted || varies, "has {dwords} dwords, and needs {wanted}");
    // Allocation aligns only whole temporaries.
    require!(
        offset.is_multiple_of(bank.alignment(target, dwords)),
        "is a misaligned part of a tuple"
    );
    Ok(())
}

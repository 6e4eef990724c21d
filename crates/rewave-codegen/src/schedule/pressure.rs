//! Lowers a block's need for vector registers: arithmetic that frees as many as it takes goes as
//! soon as its operands exist.

use super::{is_arithmetic, memories, temps};
use crate::{
    index::{Groups, Table},
    mir::{Bank, Inst, Kind, Operand, Temp, TempData},
};

/// What is known of a temporary within one block.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    /// Its number among the block's definitions.
    definition: Option<u32>,
    reads_left: u32,
    dies_here: bool,
}

crate::index::id!(Definition, "d");

fn is_movable(inst: &Inst) -> bool {
    let is_vector = match inst.kind {
        Kind::Machine(opcode) => opcode.format().is_valu(),
        _ => inst.definitions().iter().all(|it| it.is_vector()),
    };
    is_vector && is_arithmetic(inst)
}

fn taken(inst: &Inst) -> i32 {
    let is_read = |it: &&Operand| it.temp_in(Bank::Vector).is_some() && !it.is_last();
    inst.definitions().iter().filter(is_read).map(|it| i32::from(it.dwords())).sum()
}

/// Gives the new order, if it needs fewer registers. Expects operands to be marked as last uses.
pub(super) fn reorder(
    insts: &[Inst],
    data: &Table<Temp, TempData>,
    usage: &mut Table<Temp, Usage>,
) -> Option<Vec<usize>> {
    let (mut readers, mut missing, mut count) =
        (Vec::with_capacity(2 * insts.len()), vec![0u32; insts.len()], 0);
    let (mut old_level, mut old_peak) = (0, 0);
    for (index, inst) in insts.iter().enumerate() {
        for operand in inst.uses() {
            let Some(temp) = operand.temp() else { continue };
            usage[temp].reads_left += 1;
            if operand.is_last() && operand.is_vector() && !usage[temp].dies_here {
                usage[temp].dies_here = true;
                old_level -= i32::from(data[temp].dwords);
            }
            if let Some(definition) = usage[temp].definition {
                readers.push((Definition(definition), index));
                missing[index] += 1;
            }
        }
        for temp in temps(inst.definitions()) {
            usage[temp].definition = Some(count);
            count += 1;
        }
        old_level += taken(inst);
        old_peak = old_peak.max(old_level);
    }
    let readers = Groups::new(count as usize, &readers);
    // The registers that an instruction takes, less those that it frees if it goes now.
    let growth = |inst: &Inst, usage: &Table<Temp, Usage>| {
        let mut growth = taken(inst);
        let uses = inst.uses();
        for (index, operand) in uses.iter().enumerate() {
            // Of several reads of one temporary, only the first can have that many from it on.
            if let Some((temp, _)) = operand.temp_in(Bank::Vector)
                && let Usage { dies_here: true, reads_left, .. } = usage[temp]
                && reads_left as usize <= uses.len() - index
                && reads_left as usize == temps(&uses[index..]).filter(|&it| it == temp).count()
            {
                growth -= i32::from(data[temp].dwords);
            }
        }
        growth
    };

    let (mut order, mut is_issued) = (Vec::with_capacity(insts.len()), vec![false; insts.len()]);
    let (mut level, mut peak, mut barrier, mut ready) = (0, 0, 0, Vec::new());
    for next in 0..insts.len() {
        if barrier <= next {
            let is_barrier = |inst: &Inst| !is_arithmetic(inst) && memories(inst) == 0;
            barrier = insts[next..]
                .iter()
                .position(is_barrier)
                .map_or(insts.len(), |distance| next + distance);
        }
        ready.push(next);
        while let Some(index) = ready.pop() {
            let inst = &insts[index];
            let growth = (!is_issued[index]).then(|| growth(inst, usage));
            let Some(growth) = growth.filter(|&it| index == next || it <= 0) else { continue };
            level += growth;
            peak = peak.max(level);
            is_issued[index] = true;
            order.push(index);
            temps(inst.uses()).for_each(|temp| usage[temp].reads_left -= 1);
            // SCC may be live after a scalar instruction, so nothing is put there.
            let is_scalar = matches!(inst.kind, Kind::Machine(opcode) if opcode.format().is_salu());
            for definition in temps(inst.definitions()).filter_map(|temp| usage[temp].definition) {
                for &reader in readers[Definition(definition)].iter().rev() {
                    missing[reader] -= 1;
                    if missing[reader] == 0
                        && reader < barrier
                        && !is_scalar
                        && is_movable(&insts[reader])
                    {
                        ready.push(reader);
                    }
                }
            }
        }
    }

    insts
        .iter()
        .flat_map(|inst| temps(&inst.operands))
        .for_each(|temp| usage[temp] = Usage::default());
    (peak < old_peak).then_some(order)
}

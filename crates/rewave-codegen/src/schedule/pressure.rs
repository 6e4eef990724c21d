//! Lowers a block's need for vector registers: arithmetic that frees as many as it takes goes as
//! soon as its operands exist.

use super::{is_arithmetic, memories, temps};
use crate::{
    index::{Groups, Table},
    mir::{Bank, Inst, Kind, Temp, TempData},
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

/// Gives the new order, if it needs fewer registers. Expects operands to be marked as last uses.
pub(super) fn reorder(
    insts: &[Inst],
    data: &Table<Temp, TempData>,
    usage: &mut Table<Temp, Usage>,
) -> Option<Vec<usize>> {
    let (mut readers, mut missing, mut count) = (Vec::new(), vec![0u32; insts.len()], 0);
    for (index, inst) in insts.iter().enumerate() {
        for operand in inst.uses() {
            let Some(temp) = operand.temp() else { continue };
            usage[temp].reads_left += 1;
            usage[temp].dies_here |= operand.is_last && operand.is_vector();
            if let Some(definition) = usage[temp].definition {
                readers.push((Definition(definition), index));
                missing[index] += 1;
            }
        }
        for temp in temps(inst.definitions()) {
            usage[temp].definition = Some(count);
            count += 1;
        }
    }
    let readers = Groups::new(count as usize, &readers);
    // The registers that an instruction takes, less those that it frees if it goes now.
    let growth = |inst: &Inst, usage: &Table<Temp, Usage>| {
        let taken = inst
            .definitions()
            .iter()
            .filter(|it| it.temp_in(Bank::Vector).is_some() && !it.is_last);
        let mut read: smallvec::SmallVec<[Temp; 4]> =
            temps(inst.uses()).filter(|&temp| usage[temp].dies_here).collect();
        read.sort_unstable();
        let freed = read
            .chunk_by(|a, b| a == b)
            .filter(|same| usage[same[0]].reads_left == same.len() as u32);
        taken.map(|it| i32::from(it.dwords())).sum::<i32>()
            - freed.map(|same| i32::from(data[same[0]].dwords)).sum::<i32>()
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
            if is_issued[index] || index != next && growth(inst, usage) > 0 {
                continue;
            }
            level += growth(inst, usage);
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

    insts.iter().flat_map(|inst| temps(inst.uses())).for_each(|temp| usage[temp].reads_left += 1);
    let (mut level, mut old_peak) = (0, 0);
    for inst in insts {
        level += growth(inst, usage);
        old_peak = old_peak.max(level);
        temps(inst.uses()).for_each(|temp| usage[temp].reads_left -= 1);
    }
    insts
        .iter()
        .flat_map(|inst| temps(&inst.operands))
        .for_each(|temp| usage[temp] = Usage::default());
    (peak < old_peak).then_some(order)
}

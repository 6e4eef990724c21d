//! Removes the instructions that selection folded into others, and masks that nothing reads.

use rewave_isa::{Flags, Format};

use super::{Function, Inst, Kind, Operand, Temp};
use crate::index::Table;

fn must_stay(inst: &Inst) -> bool {
    let only_compares =
        || matches!(inst.kind, Kind::Machine(opcode) if opcode.format() == Format::Sopc);
    let writes_register = inst.definitions().iter().any(|it| it.is_physical());
    inst.is_pinned || writes_register || inst.definitions().is_empty() && !only_compares()
}

pub(crate) fn remove_dead_code(function: &mut Function) {
    // Dead parameters were removed in the low IR, so every argument counts as read, and all other
    // reads come after their definitions.
    let mut is_read = Table::<Temp, bool>::filled(false, function.temps.len());
    let edges =
        function.blocks.iter().flat_map(|data| data.linear.edges.iter().chain(&data.logical.edges));
    edges
        .flat_map(|edge| &edge.args)
        .filter_map(|arg| arg.temp())
        .for_each(|temp| is_read[temp] = true);

    let mut dead = Vec::new();
    for data in function.blocks.iter_mut().rev() {
        let mut scc_is_read = false;
        for (index, inst) in data.insts.iter().enumerate().rev() {
            let is_needed = |operand: &Operand| operand.temp().is_some_and(|temp| is_read[temp]);
            let stays = inst.definitions().iter().any(is_needed)
                || must_stay(inst)
                || scc_is_read && inst.is(Flags::WRITES_SCC);
            if !stays {
                dead.push(index);
            } else {
                scc_is_read =
                    inst.is(Flags::READS_SCC) || scc_is_read && !inst.is(Flags::WRITES_SCC);
                inst.uses()
                    .iter()
                    .filter_map(|operand| operand.temp())
                    .for_each(|temp| is_read[temp] = true);
            }
        }
        if let Some(&first) = dead.last() {
            let mut indices = first..;
            let is_dead = |_: &mut Inst| {
                let index = indices.next();
                dead.pop_if(|it| Some(*it) == index).is_some()
            };
            data.insts.extract_if(first.., is_dead).for_each(drop);
        }
    }
}

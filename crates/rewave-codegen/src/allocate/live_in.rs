//! The temporaries that are live where each block starts. Neither the order within a block nor the
//! other bank's allocation changes them, so they are found once.

use crate::{
    index::{Groups, Table},
    mir::{Bank, Block, Function, Temp},
};

/// For one bank, on that bank's graph.
pub(crate) struct LiveIn {
    pub(super) predecessors: Groups<Block, Block>,
    /// Sorted, and without the block's parameters.
    pub(super) temps: Groups<Block, Temp>,
}

impl LiveIn {
    /// In the order of [`Bank::BOTH`].
    pub(crate) fn find(function: &Function) -> [LiveIn; 2] {
        let mut homes = Table::<Temp, Block>::filled(Function::ENTRY, function.temps.len());
        let mut far_uses = [Vec::new(), Vec::new()];
        for (block, data) in function.blocks.entries() {
            let params = data.linear.params.iter().chain(&data.logical.params);
            params.filter_map(|param| param.temp()).for_each(|temp| homes[temp] = block);
            for inst in &data.insts {
                for (index, operand) in inst.operands.iter().enumerate() {
                    let Some(temp) = operand.temp() else { continue };
                    if index < inst.definition_count.into() {
                        homes[temp] = block;
                    } else if homes[temp] != block {
                        far_uses[Bank::of(operand.reg()) as usize].push((temp, block));
                    }
                }
            }
            for bank in Bank::BOTH {
                let args = data.links(bank).edges.iter().flat_map(|edge| &edge.args);
                let far = args.filter_map(|arg| arg.temp()).filter(|&temp| homes[temp] != block);
                far_uses[bank as usize].extend(far.map(|temp| (temp, block)));
            }
        }
        Bank::BOTH.map(|bank| {
            LiveIn::spread(function, bank, &homes, std::mem::take(&mut far_uses[bank as usize]))
        })
    }

    /// Walks up from each use to the definition, a temporary at a time, so that the work is that of
    /// the answer.
    fn spread(
        function: &Function,
        bank: Bank,
        homes: &Table<Temp, Block>,
        mut far_uses: Vec<(Temp, Block)>,
    ) -> LiveIn {
        let (predecessors, blocks) = (function.predecessors(bank), function.blocks.len());
        far_uses.dedup();
        far_uses.sort_unstable_by_key(|&(temp, _)| temp);
        let mut last_seen = Table::<Block, Option<Temp>>::filled(None, blocks);
        let (mut live_in, mut pending) = (Vec::with_capacity(4 * far_uses.len()), Vec::new());
        for (temp, block) in far_uses {
            pending.push(block);
            while let Some(block) = pending.pop() {
                if block != homes[temp] && last_seen[block].replace(temp) != Some(temp) {
                    let before = &predecessors[block];
                    assert!(
                        !before.is_empty(),
                        "{temp:?} is read on a path that does not define it"
                    );
                    live_in.push((block, temp));
                    before.iter().for_each(|&from| pending.push(from));
                }
            }
        }
        LiveIn { predecessors, temps: Groups::new(blocks, &live_in) }
    }
}

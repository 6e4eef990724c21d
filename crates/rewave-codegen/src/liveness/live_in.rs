//! The temporaries that are live where each block starts. Neither the order within a block nor
//! another bank's allocation changes them.
//!
//! In SSA a temporary is live on exactly the paths that lead back from a use to its definition. So
//! no fixed point is needed: each is followed by itself, and the work is that of the answer.

use crate::{
    index::{Groups, Table},
    mir::{Bank, Block, Function, Temp},
};

/// For one bank, on the graph that it lives on.
pub(super) struct BankLiveIn {
    pub(super) predecessors: Groups<Block, Block>,
    /// Sorted, and without the block's parameters.
    pub(super) temps: Groups<Block, Temp>,
}

/// In the order of [`Function::banks`].
pub(crate) struct LiveIn(Vec<BankLiveIn>);

impl LiveIn {
    pub(crate) fn find(function: &Function) -> LiveIn {
        // A definition comes before its uses in the layout, so one pass finds both.
        let mut defined_in = Table::<Temp, Block>::filled(Function::ENTRY, function.temps.len());
        let mut outside_uses = Bank::ALL.map(|_| Vec::new());
        for (block, data) in function.blocks.entries() {
            let params = data.linear.params.iter().chain(&data.logical.params);
            for temp in params.filter_map(|param| param.temp()) {
                defined_in[temp] = block;
            }
            for inst in &data.insts {
                for (index, operand) in inst.operands.iter().enumerate() {
                    let Some(temp) = operand.temp() else { continue };
                    if index < inst.definition_count.into() {
                        defined_in[temp] = block;
                    } else if defined_in[temp] != block {
                        outside_uses[Bank::of(operand.reg()) as usize].push((temp, block));
                    }
                }
            }
            for &bank in function.banks() {
                let args = data.links(bank.cfg()).edges.iter().flat_map(|edge| &edge.args);
                for (temp, _) in args.filter_map(|arg| arg.temp_in(bank)) {
                    if defined_in[temp] != block {
                        outside_uses[bank as usize].push((temp, block));
                    }
                }
            }
        }
        let of_bank = |&bank: &Bank| {
            let uses = std::mem::take(&mut outside_uses[bank as usize]);
            walk_to_definitions(function.predecessors(bank.cfg()), function, &defined_in, uses)
        };
        LiveIn(function.banks().iter().map(of_bank).collect())
    }

    pub(super) fn of(&self, bank: Bank) -> &BankLiveIn {
        &self.0[bank as usize]
    }
}

/// `uses` are those outside the block that defines the temporary.
fn walk_to_definitions(
    predecessors: Groups<Block, Block>,
    function: &Function,
    defined_in: &Table<Temp, Block>,
    mut uses: Vec<(Temp, Block)>,
) -> BankLiveIn {
    uses.dedup();
    // With each temporary's uses together, one mark for each block tells whether it was visited.
    uses.sort_unstable_by_key(|&(temp, _)| temp);
    let mut last_visitor = Table::<Block, Temp>::filled(Temp(u32::MAX), function.blocks.len());
    // What has been found is also the worklist, from `followed` on.
    let mut live_in = Vec::with_capacity(4 * uses.len());
    let mut followed = 0;
    for (temp, block) in uses {
        last_visitor[defined_in[temp]] = temp;
        let mut blocks = std::slice::from_ref(&block);
        loop {
            for &block in blocks {
                if std::mem::replace(&mut last_visitor[block], temp) != temp {
                    live_in.push((block, temp));
                }
            }
            let Some(&(block, _)) = live_in.get(followed) else { break };
            followed += 1;
            blocks = &predecessors[block];
            assert!(!blocks.is_empty(), "{temp:?} is read on a path that does not define it");
        }
    }
    BankLiveIn { predecessors, temps: Groups::new(function.blocks.len(), &live_in) }
}

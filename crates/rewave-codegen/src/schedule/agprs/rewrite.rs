//! Changes the bank of the chosen temporaries, and copies each value that is wanted in the other file.

use rewave_isa::Target;
use rustc_hash::FxHashMap;

use super::roles::{Role, role};
use crate::{
    index::Table,
    mir::{Bank, Function, Inst, Kind, Operand, Source, Temp},
    schedule::effects::is_barrier,
};

/// A copy serves the readers within this many instructions of the last.
const REACH: usize = 128;

/// Both ends of an edge must be chosen alike, unless its argument comes from arithmetic.
pub(in crate::schedule) fn rewrite(
    target: Target,
    function: &mut Function,
    is_chosen: &Table<Temp, bool>,
) {
    for (data, _) in function.temps.iter_mut().zip(is_chosen.iter()).filter(|(_, chosen)| **chosen)
    {
        data.bank = Bank::Accumulator;
    }
    function.uses_agprs = true;
    let passed = rewrite_edges(function);
    let mut rewriter =
        Rewriter { target, function, passed, copies: FxHashMap::default(), insts: Vec::new() };
    for block in rewriter.function.blocks.ids() {
        for inst in std::mem::take(&mut rewriter.function.blocks[block].insts) {
            rewriter.instruction(inst);
        }
        rewriter.copies = FxHashMap::default();
        rewriter.function.blocks[block].insts = std::mem::take(&mut rewriter.insts);
    }
}

/// The operand, in the bank that its temporary now has. One that is precoloured stays as it is wanted.
fn moved(function: &Function, operand: Operand) -> Operand {
    match operand.temp() {
        Some(temp)
            if function.temps[temp].bank == Bank::Accumulator && !operand.is_precoloured() =>
        {
            operand.in_bank(Bank::Accumulator)
        }
        _ => operand,
    }
}

/// Gives the VGPRs that are passed to AGPRs, each with the copy that is passed instead.
fn rewrite_edges(function: &mut Function) -> FxHashMap<Temp, Operand> {
    let mut passed = FxHashMap::default();
    for block in function.blocks.ids() {
        let mut params = std::mem::take(&mut function.blocks[block].logical.params);
        params.iter_mut().for_each(|param| *param = moved(function, *param));
        function.blocks[block].logical.params = params;
    }
    for block in function.blocks.ids() {
        let mut edges = std::mem::take(&mut function.blocks[block].logical.edges);
        for edge in &mut edges {
            for (index, arg) in edge.args.iter_mut().enumerate() {
                *arg = moved(function, *arg);
                let param = function.blocks[edge.target].logical.params[index];
                if let Some((temp, offset)) = arg.temp_in(Bank::Vector)
                    && param.temp_in(Bank::Accumulator).is_some()
                {
                    let data = function.temps[temp];
                    let whole = match data.constant {
                        Some(bits) => Operand::constant(bits, data.dwords),
                        None => *passed
                            .entry(temp)
                            .or_insert_with(|| function.new_temp(Bank::Accumulator, data.dwords)),
                    };
                    *arg = whole.slice(offset, arg.dwords());
                }
            }
        }
        function.blocks[block].logical.edges = edges;
    }
    passed
}

struct Rewriter<'a> {
    target: Target,
    function: &'a mut Function,
    passed: FxHashMap<Temp, Operand>,
    /// Those of this block, by what they copy, each with where it was last read.
    copies: FxHashMap<(Temp, u8, u8), (Operand, usize)>,
    /// The present block so far.
    insts: Vec<Inst>,
}

impl Rewriter<'_> {
    fn instruction(&mut self, mut inst: Inst) {
        let count = usize::from(inst.definition_count);
        let mut operands = inst.operands.clone();
        for at in 0..operands.len() {
            let operand = moved(self.function, operands[at]);
            let bank = match at.checked_sub(count).map(|index| role(self.target, &inst, index)) {
                Some(Role::OnlyVgpr) => Some(Bank::Vector),
                Some(Role::Accumulator) => Some(Bank::of(operands[0].reg())),
                Some(Role::EitherFile | Role::Copied) | None => None,
            };
            operands[at] = bank.map_or(operand, |bank| self.in_bank(bank, operand, &inst));
        }
        let (definitions, uses) = operands.split_at(count);
        inst.set_operands(definitions, uses);
        // Other lanes may be active after it.
        if is_barrier(&inst) && !self.copies.is_empty() {
            self.copies = FxHashMap::default();
        }
        let origin = inst.origin;
        self.insts.push(inst);

        for &result in definitions {
            if let Some(&copy) = result.temp().and_then(|temp| self.passed.get(&temp)) {
                self.push_copy(copy, result.slice(0, result.dwords()), origin);
            }
        }
    }

    /// A vector operand of `reader`, or a near copy of it if it is in the other file.
    fn in_bank(&mut self, bank: Bank, operand: Operand, reader: &Inst) -> Operand {
        let Source::Temp(temp, offset) = operand.source() else { return operand };
        if [bank, Bank::Scalar].contains(&self.function.temps[temp].bank) {
            return operand;
        }
        let dwords = operand.dwords();
        let key = (temp, offset, dwords);
        let copy = match self.copies.get(&key) {
            Some(&(copy, last_read)) if self.insts.len() - last_read <= REACH => copy,
            _ => {
                let copy = self.function.new_temp(bank, dwords);
                let source = operand.in_bank(self.function.temps[temp].bank);
                self.push_copy(copy, source, reader.origin);
                copy
            }
        };
        self.copies.insert(key, (copy, self.insts.len()));
        if operand.is_precoloured() { copy.precoloured(operand.reg()) } else { copy }
    }

    fn push_copy(&mut self, to: Operand, from: Operand, origin: Option<rewave_ir::Value>) {
        let mut copy = Inst::new(Kind::Collect, origin);
        copy.set_operands(&[to], &[from]);
        self.insts.push(copy);
    }
}

//! Registers that would make a later copy unnecessary.

use crate::{
    index::Table,
    mir::{Bank, Function, Kind, Temp},
};

/// How many copies ahead a hint looks.
const CHAIN: usize = 4;

pub(super) struct Hints {
    /// The register that each temporary has, last had, or is meant to get.
    planned: Table<Temp, Option<u16>>,
    /// The temporary that each is copied into, and at which dword.
    copied_into: Table<Temp, Option<(Temp, u8)>>,
}

impl Hints {
    pub(super) fn find(function: &Function, bank: Bank) -> Hints {
        let count = function.temps.len();
        let mut hints =
            Hints { planned: Table::filled(None, count), copied_into: Table::filled(None, count) };
        let whole = |operand: &crate::mir::Operand| {
            operand
                .temp_in(bank)
                .map(|(temp, _)| temp)
                .filter(|&temp| function.temps[temp].dwords == operand.dwords())
        };
        for data in function.blocks.iter() {
            for inst in &data.insts {
                let tuple =
                    (inst.kind == Kind::Collect).then(|| whole(&inst.operands[0])).flatten();
                let mut offset = 0;
                for operand in inst.uses() {
                    if let Some((temp, start)) =
                        operand.temp_in(bank).filter(|_| operand.is_fixed && operand.is_last)
                    {
                        hints.planned[temp] = operand.reg.index().checked_sub(start.into());
                    }
                    if let Some(tuple) = tuple {
                        if let Some(temp) = whole(operand).filter(|_| operand.is_last) {
                            hints.copied_into[temp] = Some((tuple, offset));
                        }
                        offset += operand.dwords();
                    }
                }
            }
            for edge in &data.links(bank).edges {
                for (arg, param) in
                    edge.args.iter().zip(&function.blocks[edge.target].links(bank).params)
                {
                    if let Some(temp) = whole(arg) {
                        hints.copied_into[temp] = param.temp().map(|param| (param, 0));
                    }
                }
            }
        }
        hints
    }

    /// The temporary itself and those that it is copied into, each with its offset there.
    fn chain(&self, temp: Temp) -> impl Iterator<Item = (Temp, u16)> {
        let onward = |&(temp, offset): &(Temp, u16)| {
            self.copied_into[temp].map(|(into, at)| (into, offset + u16::from(at)))
        };
        std::iter::successors(Some((temp, 0)), onward).take(CHAIN)
    }

    pub(super) fn registers(&self, temp: Temp) -> impl Iterator<Item = u16> {
        self.chain(temp).filter_map(|(into, offset)| Some(self.planned[into]? + offset))
    }

    /// The tuple that this will be part of, if no place has been chosen for it yet.
    pub(super) fn unplanned_tuple(&self, temp: Temp) -> Option<(Temp, u8)> {
        self.copied_into[temp].filter(|&(tuple, _)| self.planned[tuple].is_none())
    }

    pub(super) fn record(&mut self, temp: Temp, register: u16) {
        self.planned[temp] = Some(register);
        if let Some((into, offset)) = self.unplanned_tuple(temp) {
            self.planned[into] = register.checked_sub(offset.into());
        }
    }
}

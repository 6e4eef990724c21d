//! Phis and terminators.

use rewave_ir::{self as ir, BinaryOp, Instruction, IntPredicate};

use super::{Lowerer, Parts, arithmetic::packs_floats, lowerer::Outgoing, shape};
use crate::{
    diagnostic::Result,
    index::Table,
    lir::{Edge, Value, Values},
};

/// Up to this many cases are tested one after another; more are halved first.
const LINEAR_CASES: usize = 4;

/// The values `low..=low + span` of a switch, which all go to one block.
struct Case {
    low: Parts,
    span: u32,
    edge: Edge,
}

impl Lowerer<'_> {
    /// Whether a phi's dwords are best kept in pairs, as the instructions round it will want them.
    fn keeps_pairs(&self, phi: ir::Value, incoming: &[(ir::Block, ir::Value)]) -> bool {
        let is_bitwise = |&(_, value): &(_, ir::Value)| {
            let instruction = self.source.instruction(value);
            matches!(
                instruction,
                Some(Instruction::Binary { op: BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, .. })
            )
        };
        match self.types.scalar(self.source.ty(phi)) {
            ir::Type::FLOAT => packs_floats(self.target),
            _ => !incoming.iter().any(is_bitwise),
        }
    }

    pub(super) fn declare_phis(&mut self) {
        let mut last_phi = Table::filled(None, self.source.blocks.len());
        for (block, _) in self.source.blocks.iter() {
            for (phi, instruction) in self.source.instructions(block) {
                let Instruction::Phi { incoming, .. } = instruction else { break };
                let mut parts = Parts::new();
                let in_pairs = self.keeps_pairs(phi, incoming);
                for ty in shape::edge_types(self.types, self.source.ty(phi), in_pairs) {
                    let param = self.b.param(self.blocks[block], ty);
                    parts.extend(self.b.dwords(param));
                }
                if shape::crosses_edges_packed(self.types, self.source.ty(phi)) {
                    self.b.switch_to(self.blocks[block]);
                    parts = self.b.read_image(self.types, self.source.ty(phi), &parts, 0);
                    self.b.switch_to(crate::lir::Function::ENTRY);
                }
                self.define(phi, &parts);
                for &(predecessor, value) in incoming {
                    if last_phi[predecessor].replace(phi) != Some(phi) {
                        self.outgoing[predecessor].push(Outgoing { to: block, value, in_pairs });
                    }
                }
            }
        }
    }

    fn edge(&mut self, from: ir::Block, to: ir::Block) -> Result<Edge> {
        let mut args = Values::new();
        let mut next = self.outgoing[from].partition_point(|it| it.to < to);
        while let Some(&Outgoing { value, in_pairs, .. }) =
            self.outgoing[from].get(next).filter(|entry| entry.to == to)
        {
            let mut parts = self.parts(value)?;
            if shape::crosses_edges_packed(self.types, self.source.ty(value)) {
                parts = self.b.image(self.types, self.source.ty(value), &parts);
            }
            let mut rest = &parts[..];
            for ty in shape::edge_types(self.types, self.source.ty(value), in_pairs) {
                let (taken, left) = rest.split_at(if ty == crate::lir::Ty::B64 { 2 } else { 1 });
                args.push(self.b.pack(taken));
                rest = left;
            }
            next += 1;
        }
        Ok(Edge { target: self.blocks[to], args })
    }

    pub(super) fn terminator(&mut self, block: ir::Block, terminator: &Instruction) -> Result<()> {
        match *terminator {
            Instruction::Jump { target } => {
                let edge = self.edge(block, target)?;
                self.b.jump(edge.target, &edge.args);
            }
            Instruction::Branch { condition, if_true, if_false } => {
                let condition = self.scalar(condition)?;
                let yes = self.edge(block, if_true)?;
                let no = self.edge(block, if_false)?;
                self.b.branch(condition, yes, no);
            }
            Instruction::Switch { value, default, ref cases } => {
                self.switch(block, value, default, cases)?
            }
            Instruction::Return { value } => self.leave(value)?,
            _ => self.leave(None)?,
        }
        Ok(())
    }

    fn switch(
        &mut self,
        block: ir::Block,
        value: ir::Value,
        mut default: ir::Block,
        cases: &[(ir::Value, ir::Block)],
    ) -> Result<()> {
        let only_unreachable = self.source[default].instructions.len() == 1
            && *self.source.terminator(default) == Instruction::Unreachable;
        if let (true, Some(&(_, last))) = (only_unreachable, cases.last()) {
            default = last;
        }
        let bits = self.types.bits(self.source.ty(value)) as u32;
        let selector = self.numbers(value)?;
        let selector = self.b.extend(&selector, bits, false);

        let mut sorted = Vec::with_capacity(cases.len());
        for &(case, target) in cases.iter().filter(|&&(_, target)| target != default) {
            let low = self.numbers(case)?;
            let key: Vec<_> = low.iter().rev().map(|&limb| self.b.as_constant(limb)).collect();
            sorted.push((key, low, target));
        }
        sorted.sort_by(|a, b| a.0.cmp(&b.0));
        let mut ranges = Vec::new();
        for run in
            sorted.chunk_by(|a, b| bits <= 32 && a.2 == b.2 && a.0[0].map(|low| low + 1) == b.0[0])
        {
            let (_, low, target) = &run[0];
            ranges.push(Case {
                low: low.clone(),
                span: run.len() as u32 - 1,
                edge: self.edge(block, *target)?,
            });
        }
        let default = self.edge(block, default)?;
        self.search(&selector, &ranges, &default);
        Ok(())
    }

    fn search(&mut self, selector: &[Value], cases: &[Case], default: &Edge) {
        if cases.len() > LINEAR_CASES {
            let (below, above) = cases.split_at(cases.len() / 2);
            let is_below = self.b.compare_limbs(IntPredicate::Ult, selector, &above[0].low);
            let first = self.b.new_block();
            let second = self.b.new_block();
            self.b.branch(is_below, first, second);
            for (block, cases) in [(first, below), (second, above)] {
                self.b.switch_to(block);
                self.search(selector, cases, default);
            }
            return;
        }
        for case in cases {
            let matches = if case.span == 0 {
                self.b.compare_limbs(IntPredicate::Eq, selector, &case.low)
            } else {
                let distance = self.b.sub(selector[0], case.low[0]);
                self.b.compare(IntPredicate::Ule, distance, case.span)
            };
            let next = self.b.new_block();
            self.b.branch(matches, case.edge.clone(), next);
            self.b.switch_to(next);
        }
        self.b.jump(default.target, &default.args);
    }
}

//! Blocks, branches and phis, and the loops that lowering makes of its own.

use rewave_graph::Table;
use rewave_ir::{Block, Function, Instruction, Value};
use rspirv::{dr::Operand, spirv::Op};
use rustc_hash::FxHashMap;

use super::{Lowering, lowering::Pointer, number::Number};
use crate::{Result, id::Id, inexpressible, registry::Entry, stream::operands};

const MAX_CASES: usize = 16383;

struct Flow {
    labels: Table<Block, Id>,
    /// For each block, how many reachable blocks branch to it.
    predecessors: Table<Block, u32>,
    /// For each block, the inputs that it gives to phis.
    outgoing: Table<Block, Vec<Input>>,
    phis: Vec<Phi>,
    result_type: Id,
}

struct Input {
    target: Block,
    phi: usize,
    value: Value,
}

/// One `OpPhi`, or one for each lane of a split vector. It is written before all inputs are known.
struct Phi {
    value: Value,
    /// Settled by the first input.
    ty: Option<Id>,
    /// For each edge in turn, each lane's id and the edge's source.
    inputs: Vec<(Id, Id)>,
    /// Where each lane's operands are in the code.
    positions: Vec<usize>,
}

impl<'a> Lowering<'a> {
    pub(super) fn body(
        &mut self,
        function: &'a Function,
        entry: Id,
        result_type: Id,
    ) -> Result<()> {
        let order = rewave_graph::reverse_postorder(function, function.entry());
        let predecessors = count_predecessors(function, &order);
        let blocks = function.blocks.len();
        let labels = Table::filled(entry, blocks);
        let outgoing = (0..blocks).map(|_| Vec::new()).collect();
        let mut flow = Flow { labels, predecessors, outgoing, phis: Vec::new(), result_type };
        for &block in &order[1..] {
            flow.labels[block] = self.fresh();
            for (value, instruction) in function.instructions(block) {
                let Instruction::Phi { incoming, .. } = instruction else { break };
                let phi = flow.phis.len();
                flow.phis.push(Phi { value, ty: None, inputs: Vec::new(), positions: Vec::new() });
                for &(source, value) in incoming {
                    // Several edges from one block are one edge in SPIR-V.
                    let inputs = &mut flow.outgoing[source];
                    if inputs.last().is_none_or(|last| last.phi != phi) {
                        inputs.push(Input { target: block, phi, value });
                    }
                }
            }
        }

        self.label = entry;
        let mut next_phi = 0;
        for &block in &order {
            self.module.poll_cancelled();
            let is_entry = block == function.entry();
            if !is_entry {
                self.start_block(flow.labels[block]);
            }
            for (value, instruction) in function.instructions(block) {
                let result = match *instruction {
                    Instruction::Phi { .. } => {
                        next_phi += 1;
                        self.phi(&mut flow.phis[next_phi - 1], flow.predecessors[block])
                    }
                    Instruction::Alloca { allocated, count, align } if is_entry => {
                        self.alloca(value, allocated, count, align)
                    }
                    _ if instruction.is_terminator() => self.leave(&mut flow, block, instruction),
                    _ => self.instruction(value, instruction),
                };
                result.map_err(|error| error.placed(value))?;
            }
        }

        for Phi { inputs, positions, .. } in &flow.phis {
            for (edge, lanes) in inputs.chunks(positions.len()).enumerate() {
                for (&(id, source), position) in lanes.iter().zip(positions) {
                    self.code.words[position + 2 * edge..][..2].copy_from_slice(&[id.0, source.0]);
                }
            }
        }
        Ok(())
    }

    pub(super) fn start_block(&mut self, label: Id) {
        self.code.push(Op::Label, None, Some(label), vec![]);
        self.label = label;
    }

    fn phi(&mut self, phi: &mut Phi, edges: u32) -> Result<()> {
        let ty = phi.ty.expect("a predecessor comes first");
        let split = self.try_shape(self.ty(phi.value)).filter(|shape| shape.is_split());
        let mut ids = Vec::new();
        for _ in 0..split.map_or(1, |shape| shape.lanes) {
            ids.push(self.emit(Op::Phi, ty, vec![ty.into(); 2 * edges as usize]));
            phi.positions.push(self.code.words.len() - 2 * edges as usize);
        }
        match (split, self.registry.get(ty)) {
            (Some(shape), _) => {
                let lane = |id| Number { id, shape: shape.scalar() };
                self.set_lanes(phi.value, &ids.into_iter().map(lane).collect::<Vec<_>>());
            }
            (_, Some(&Entry::Pointer(storage, pointee))) => {
                self.set_pointer(phi.value, Pointer { id: ids[0], storage, pointee });
            }
            _ => self.set(phi.value, ids[0])?,
        }
        Ok(())
    }

    /// Gives a phi its input for the edge from the block `source`.
    fn feed(&mut self, phi: &mut Phi, input: Value, source: Id) -> Result<()> {
        let ty = self.ty(input);
        if let Some(shape) = self.try_shape(ty).filter(|shape| shape.is_split()) {
            phi.ty = Some(self.shape_type(shape.scalar()));
            phi.inputs.extend(self.lanes(input)?.iter().map(|lane| (lane.id, source)));
            return Ok(());
        }
        let ty = match (phi.ty, self.storage(ty)?) {
            (Some(ty), _) => ty,
            (None, Some(storage)) => {
                let pointee = self.merged_pointee(phi.value, input)?;
                self.pointer_type(storage, pointee)
            }
            (None, None) => self.value_type(ty)?,
        };
        phi.ty = Some(ty);
        phi.inputs.push((self.get_as(input, ty)?, source));
        Ok(())
    }

    fn leave(&mut self, flow: &mut Flow, block: Block, terminator: &Instruction) -> Result<()> {
        let inputs = std::mem::take(&mut flow.outgoing[block]);
        // Consumers that go back to LLVM need a phi input for each case, and SPIR-V allows one for
        // each block. So cases that share a block with phis reach it through a block of their own.
        let mut detours = Vec::new();
        let mut detour_of = FxHashMap::default();
        if let Instruction::Switch { .. } = terminator {
            let mut edges = FxHashMap::<Block, u32>::default();
            terminator.successors().into_iter().for_each(|it| *edges.entry(it).or_default() += 1);
            for input in inputs.iter().filter(|input| edges[&input.target] > 1) {
                detour_of.entry(input.target).or_insert_with(|| {
                    detours.push(input.target);
                    self.fresh()
                });
            }
        }
        for Input { target, phi, value } in inputs {
            let source = detour_of.get(&target).copied();
            let phi = &mut flow.phis[phi];
            self.feed(phi, value, source.unwrap_or(self.label))?;
        }

        let label = |to: Block| detour_of.get(&to).copied().unwrap_or(flow.labels[to]);
        let (op, operands) = match *terminator {
            Instruction::Return { value: None } => (Op::Return, vec![]),
            Instruction::Return { value: Some(value) } => {
                (Op::ReturnValue, operands![self.get_as(value, flow.result_type)?])
            }
            Instruction::Jump { target } => (Op::Branch, operands![label(target)]),
            Instruction::Branch { if_true, if_false, .. } if if_true == if_false => {
                (Op::Branch, operands![label(if_true)])
            }
            Instruction::Branch { condition, if_true, if_false } => {
                let condition = self.get(condition)?;
                (Op::BranchConditional, operands![condition, label(if_true), label(if_false)])
            }
            Instruction::Switch { ref cases, .. } if cases.len() > MAX_CASES => {
                return inexpressible(format!("a switch of more than {MAX_CASES} cases"));
            }
            Instruction::Switch { value, default, ref cases } => {
                let selector = self.number(value)?;
                let selector = self.unsigned(selector);
                let mut operands = operands![selector, label(default)];
                for &(case, target) in cases {
                    let case = self.literal(case).expect("the selector has at most 64 bits");
                    let is_long = selector.shape.bits == 64;
                    let case = if is_long { Operand::from(case) } else { (case as u32).into() };
                    operands.extend([case, label(target).into()]);
                }
                (Op::Switch, operands)
            }
            _ => (Op::Unreachable, vec![]),
        };
        self.code.state(op, operands);
        for target in detours {
            self.start_block(detour_of[&target]);
            self.code.state(Op::Branch, operands![flow.labels[target]]);
        }
        Ok(())
    }

    /// A loop over one value. `step` gives its next value and whether to stop, within one block.
    /// The result is the last value that `step` gave.
    pub(super) fn iterate(
        &mut self,
        first: Number,
        step: impl FnOnce(&mut Self, Number) -> (Number, Number),
    ) -> Number {
        let before = self.label;
        let head = self.fresh();
        let after = self.fresh();
        self.code.state(Op::Branch, operands![head]);
        self.start_block(head);
        let current = self.compute(Op::Phi, first.shape, operands![first, before, first, head]);
        let back_edge = self.code.words.len() - 2;
        let (next, is_done) = step(self, current);
        self.code.words[back_edge] = next.id.0;
        self.code.state(Op::BranchConditional, operands![is_done, after, head]);
        self.start_block(after);
        next
    }

    /// For the types that `OpSelect` does not take.
    pub(super) fn choose_by_branch(&mut self, condition: Number, ty: Id, [yes, no]: [Id; 2]) -> Id {
        let before = self.label;
        let mut inside = self.label;
        self.only_if(condition, |this| inside = this.label);
        self.emit(Op::Phi, ty, operands![yes, inside, no, before])
    }

    pub(super) fn only_if(&mut self, condition: Number, then: impl FnOnce(&mut Self)) {
        let inside = self.fresh();
        let after = self.fresh();
        self.code.state(Op::BranchConditional, operands![condition, inside, after]);
        self.start_block(inside);
        then(self);
        self.code.state(Op::Branch, operands![after]);
        self.start_block(after);
    }
}

/// For each block, how many of the reachable blocks branch to it.
fn count_predecessors(function: &Function, reachable: &[Block]) -> Table<Block, u32> {
    let mut counts = Table::filled(0, function.blocks.len());
    let mut last_source = Table::filled(None, function.blocks.len());
    for &block in reachable {
        for next in function.terminator(block).successors() {
            counts[next] += u32::from(last_source[next].replace(block) != Some(block));
        }
    }
    counts
}

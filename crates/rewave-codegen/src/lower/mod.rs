//! LLVM IR to the low IR. Vectors and aggregates become their scalars, scalars become dwords, and
//! every operation that the hardware lacks is expanded.
//!
//! A value's *parts* are its scalars in order: a boolean for an `i1`, and dwords, lowest first, for
//! anything else. The bits of the last dword above the scalar's width hold anything.
//!
//! `shape.rs` and `lowerer.rs` are the base. `arithmetic/` and `memory/` build on it, `intrinsic/` and
//! the calls on those, and `instruction.rs` sends each instruction to one of them.

mod arithmetic;
mod assembly;
mod call;
mod clobbers;
mod constant;
mod control;
mod elementwise;
mod entry;
mod instruction;
mod intrinsic;
mod lowerer;
mod memory;
mod passing;
mod requirements;
mod shape;
mod uniform;
mod vector;
mod wave_state;

use rewave_graph::Dominators;
use rewave_ir::{self as ir, Instruction};
use rewave_isa::Target;
use rustc_hash::FxHashSet;

use self::{lowerer::Lowerer, shape::Parts};
use crate::{
    Diagnostic, FunctionInfo, ModuleFacts,
    diagnostic::Result,
    lir::{self, Value},
};

pub(crate) fn lower(
    target: Target,
    source: &ir::Function,
    info: &FunctionInfo,
    module: &dyn ModuleFacts,
    divergent_operands: &FxHashSet<ir::Value>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<lir::Function> {
    Ok(lower_with_parts(target, source, info, module, divergent_operands, warnings, None)?.0)
}

/// Also gives the parts that one value became. Like `divergent_operands`, and like the places of
/// diagnostics and nodes, it is a value of `source` as it was before any pass.
pub(crate) fn lower_with_parts(
    target: Target,
    source: &ir::Function,
    info: &FunctionInfo,
    module: &dyn ModuleFacts,
    divergent_operands: &FxHashSet<ir::Value>,
    warnings: &mut Vec<Diagnostic>,
    watched: Option<ir::Value>,
) -> Result<(lir::Function, Parts)> {
    requirements::check(target, source)?;
    shape::check_sizes(source)?;
    let rewritten = info.rewritten.as_deref();
    let source = rewritten.map_or(source, |rewritten| &rewritten.function);
    let watched = watched.and_then(|value| rewritten.map_or(Some(value), |it| it.successor(value)));
    let mut lowerer = Lowerer::new(target, source, info, module, divergent_operands, warnings);
    lowerer.declare_phis();
    let dominators = source.dominators();
    lowerer.enter()?;
    lowerer.blocks(&dominators)?;
    lowerer.check_va_lists(dominators.preorder());
    let parts = watched.map(|value| lowerer.parts(value)).transpose()?;
    Ok((lowerer.b.function, parts.unwrap_or_default()))
}

impl Lowerer<'_> {
    /// Goes down the dominator tree, so that a block sees the values of those above.
    fn blocks(&mut self, dominators: &Dominators<ir::Block>) -> Result<()> {
        let mut path = Vec::new();
        for &block in dominators.preorder() {
            while let Some(left) = path.pop_if(|above| *above != dominators.immediate(block)) {
                self.b.set_dominates(self.blocks[left], false);
            }
            path.push(block);
            self.b.set_dominates(self.blocks[block], true);
            if let Some(contents) = &mut self.contents {
                contents.enter(&self.b, dominators, block);
            }
            self.block(block)?;
            if let Some(contents) = &mut self.contents {
                contents.leave(block);
            }
        }
        Ok(())
    }

    fn block(&mut self, block: ir::Block) -> Result<()> {
        let expected = 2 * self.source[block].instructions.len() + 8;
        self.b.function.blocks[self.blocks[block]].body.reserve(expected);
        if block != self.source.entry() {
            self.b.switch_to(self.blocks[block]);
        }
        self.clobbers.enter(block);
        for (value, instruction) in self.source.instructions(block) {
            let origin = Some(self.info.origin(value));
            self.b.origin = origin;
            self.first_node = Value(self.b.function.nodes.len() as u32);
            let lowered = match instruction {
                Instruction::Phi { .. } => Ok(()),
                _ if instruction.is_terminator() => self.terminator(block, instruction),
                _ => self.instruction(value, instruction).map(|parts| self.define(value, &parts)),
            };
            lowered.map_err(|error| error.at(origin))?;
            self.clobbers.step(self.source, instruction);
            if let Some(contents) = &mut self.contents {
                contents.step(value, instruction);
            }
        }
        Ok(())
    }
}

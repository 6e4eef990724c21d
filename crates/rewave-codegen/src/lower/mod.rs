//! LLVM IR to the low IR. Vectors and aggregates become their scalars, scalars become dwords, and
//! every operation that the hardware lacks is expanded.
//!
//! A value's *parts* are its scalars in order: a boolean for an `i1`, and dwords, lowest first, for
//! anything else. The bits of the last dword above the scalar's width hold anything.

mod arithmetic;
mod assembly;
mod call;
mod constant;
mod control;
mod entry;
mod instruction;
mod intrinsic;
mod memory;
mod passing;
mod requirements;
mod shape;
mod uniform;
mod vector;
mod wave_state;

use std::ops::Range;

use rewave_graph::Dominators;
use rewave_ir::{self as ir, Instruction, ValueKind};
use rewave_isa::Target;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use smol_str::SmolStr;

use self::{entry::Inputs, memory::Clobbers};
use crate::{
    Diagnostic, FunctionInfo, ModuleFacts,
    diagnostic::Result,
    index::short_list,
    lir::{self, Block, Builder, Value, Values},
};

type Parts = SmallVec<[Value; 8]>;

struct Lowerer<'a> {
    target: Target,
    source: &'a ir::Function,
    types: &'a ir::Types,
    info: &'a FunctionInfo,
    module: &'a dyn ModuleFacts,
    /// The instructions whose scalar operands have turned out to differ by lane.
    divergent_operands: &'a FxHashSet<ir::Value>,
    b: Builder,
    /// For each IR value, where its parts are in `pool`.
    ranges: Vec<Range<u32>>,
    pool: Vec<Value>,
    use_counts: Vec<u32>,
    /// For each IR block, the block that it starts with.
    blocks: Vec<Block>,
    /// For each IR block, what it gives to the phis of its successors, sorted by successor.
    outgoing: Vec<Vec<control::Outgoing>>,
    inputs: Inputs,
    clobbers: Clobbers,
    /// The latest `musttail` call, and its result as it came in registers.
    forwarded: Option<(ir::Value, Values)>,
    /// The first node of the instruction that is being lowered.
    first_node: Value,
    /// For each symbol that has been mentioned, the first of its fixups.
    fixups: FxHashMap<SmolStr, u32>,
    /// The fixups that belong to no global.
    links: Vec<u32>,
    warnings: &'a mut Vec<Diagnostic>,
}

fn index<T>(id: la_arena::Idx<T>) -> usize {
    id.into_raw().into_u32() as usize
}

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
    let mut b = Builder::new(target, 2 * source.values.len());
    let mut use_counts = vec![0; source.values.len()];
    for data in source.values.values() {
        if let ValueKind::Instruction(instruction) = &data.kind {
            instruction.for_each_operand(|operand| use_counts[index(operand)] += 1);
        }
    }
    let blocks = source
        .blocks
        .iter()
        .map(|(block, _)| if block == source.entry() { b.current() } else { b.new_block() })
        .collect();
    let mut lowerer = Lowerer {
        target,
        source,
        types: &source.types,
        info,
        module,
        divergent_operands,
        b,
        ranges: vec![0..0; source.values.len()],
        pool: Vec::with_capacity(2 * source.values.len()),
        use_counts,
        blocks,
        outgoing: vec![Vec::new(); source.blocks.len()],
        inputs: Inputs::default(),
        clobbers: Clobbers::find(source),
        forwarded: None,
        first_node: Value(0),
        fixups: FxHashMap::default(),
        links: Vec::new(),
        warnings,
    };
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
                self.b.set_dominates(self.blocks[index(left)], false);
            }
            path.push(block);
            self.b.set_dominates(self.blocks[index(block)], true);
            self.block(block)?;
        }
        Ok(())
    }

    fn block(&mut self, block: ir::Block) -> Result<()> {
        let expected = 2 * self.source[block].instructions.len() + 8;
        self.b.function.blocks[self.blocks[index(block)]].body.reserve(expected);
        if block != self.source.entry() {
            self.b.switch_to(self.blocks[index(block)]);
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
        }
        Ok(())
    }

    fn define(&mut self, value: ir::Value, parts: &[Value]) {
        debug_assert_eq!(parts.len(), shape::part_count(self.types, self.source.ty(value)));
        let start = self.pool.len() as u32;
        parts.iter().for_each(|&part| self.pool.push(part));
        self.ranges[index(value)] = start..self.pool.len() as u32;
    }

    fn parts(&mut self, value: ir::Value) -> Result<Parts> {
        match self.source.constant(value) {
            Some(constant) => self.constant(value, constant),
            None => {
                let Range { start, end } = self.ranges[index(value)];
                Ok(short_list(&self.pool[start as usize..end as usize]))
            }
        }
    }

    /// A scalar as one value of the low IR.
    fn scalar(&mut self, value: ir::Value) -> Result<Value> {
        let parts = self.parts(value)?;
        Ok(self.b.pack(&parts))
    }

    fn is_used(&self, value: ir::Value) -> bool {
        self.use_counts[index(value)] > 0
    }

    /// Adds an object to the frame, and gives its address.
    fn stack_object(&mut self, bytes: u64, align: u32) -> Result<Value> {
        self.reserve_stack(bytes, align).map(|offset| self.frame_address(offset))
    }

    /// Gives the offset in the frame.
    fn reserve_stack(&mut self, bytes: u64, align: u32) -> Result<u32> {
        let align = align.min(crate::convention::STACK_ALIGN);
        let offset = u64::from(self.b.function.stack.bytes).next_multiple_of(align.into());
        self.grow_frame(offset.saturating_add(bytes))?;
        Ok(offset as u32)
    }

    fn grow_frame(&mut self, bytes: u64) -> Result<()> {
        let limit = self.target.limits().max_frame_bytes;
        if bytes > limit.into() {
            return Err(crate::diagnostic::frame_too_large(self.target, bytes));
        }
        self.b.function.stack.bytes = bytes as u32;
        Ok(())
    }

    fn frame_address(&mut self, offset: u32) -> Value {
        match self.inputs.frame_base {
            Some(base) => self.b.add(base, offset),
            None => self.b.dword(offset),
        }
    }
}

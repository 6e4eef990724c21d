//! The state of lowering one function: what each value has become, and how large the frame is.

use std::ops::Range;

use rewave_ir::{self as ir, ValueKind};
use rewave_isa::Target;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{
    clobbers::Clobbers,
    memory::Contents,
    shape::{self, Parts},
};
use crate::{
    Diagnostic, FunctionInfo, ModuleFacts,
    diagnostic::Result,
    index::{Table, short_list},
    info::Input,
    lir::{Block, Builder, Value, Values},
};

pub(super) struct Lowerer<'a> {
    pub(super) target: Target,
    pub(super) source: &'a ir::Function,
    pub(super) types: &'a ir::Types,
    pub(super) info: &'a FunctionInfo,
    pub(super) module: &'a dyn ModuleFacts,
    /// The instructions whose scalar operands have turned out to differ by lane.
    pub(super) divergent_operands: &'a FxHashSet<ir::Value>,
    pub(super) b: Builder,
    /// For each IR value, where its parts are in `pool`.
    pub(super) ranges: Table<ir::Value, Range<u32>>,
    pub(super) pool: Vec<Value>,
    pub(super) use_counts: Table<ir::Value, u32>,
    /// For each IR block, the block that it starts with.
    pub(super) blocks: Table<ir::Block, Block>,
    /// For each IR block, what it gives to the phis of its successors, sorted by successor.
    pub(super) outgoing: Table<ir::Block, Vec<Outgoing>>,
    pub(super) inputs: Inputs,
    pub(super) clobbers: Clobbers,
    /// `None` if loads are not to be shared.
    pub(super) contents: Option<Contents<'a>>,
    /// The latest `musttail` call, and its result as it came in registers.
    pub(super) forwarded: Option<(ir::Value, Values)>,
    /// The first node of the instruction that is being lowered.
    pub(super) first_node: Value,
    /// For each symbol that has been mentioned, the first of its fixups.
    pub(super) fixups: FxHashMap<SmolStr, u32>,
    /// The fixups that belong to no global.
    pub(super) links: Vec<u32>,
    pub(super) warnings: &'a mut Vec<Diagnostic>,
}

/// Values that are made once, in the entry block.
#[derive(Default)]
pub(super) struct Inputs {
    pub(super) implicit: Vec<(Input, Value)>,
    pub(super) kernarg: Option<Value>,
    /// A kernel's work-item ids from x on, where each arrives in a register of its own.
    pub(super) separate_workitem_ids: Vec<Value>,
    /// Where the ids are in trap temporaries: the workgroup's x, its y and z together, and the wave's.
    pub(super) trap_temporaries: Option<[Value; 3]>,
    /// In a callable function, which kernel is running.
    pub(super) kernel_id: Option<Value>,
    pub(super) lds_offsets: FxHashMap<SmolStr, u32>,
    /// A kernel's frame starts at zero and has none.
    pub(super) frame_base: Option<Value>,
    pub(super) lane_stack_top: Option<Value>,
    /// Where a result that is too large for registers goes.
    pub(super) result_pointer: Option<Value>,
    pub(super) variadic_arguments: Option<Value>,
}

/// What a block gives to one phi of a successor.
#[derive(Clone, Copy)]
pub(super) struct Outgoing {
    pub(super) to: ir::Block,
    pub(super) value: ir::Value,
    pub(super) in_pairs: bool,
}

impl<'a> Lowerer<'a> {
    pub(super) fn new(
        target: Target,
        source: &'a ir::Function,
        info: &'a FunctionInfo,
        module: &'a dyn ModuleFacts,
        divergent_operands: &'a FxHashSet<ir::Value>,
        warnings: &'a mut Vec<Diagnostic>,
    ) -> Self {
        let mut b = Builder::new(target, 2 * source.values.len());
        b.changes_mode = info.changes_mode;
        let mut use_counts = Table::filled(0, source.values.len());
        for data in source.values.values() {
            if let ValueKind::Instruction(instruction) = &data.kind {
                instruction.for_each_operand(|operand| use_counts[operand] += 1);
            }
        }
        let blocks = source
            .blocks
            .iter()
            .map(|(block, _)| if block == source.entry() { b.current() } else { b.new_block() })
            .collect();
        Lowerer {
            target,
            source,
            types: &source.types,
            info,
            module,
            divergent_operands,
            b,
            ranges: Table::filled(0..0, source.values.len()),
            pool: Vec::with_capacity(2 * source.values.len()),
            use_counts,
            blocks,
            outgoing: Table::filled(Vec::new(), source.blocks.len()),
            inputs: Inputs::default(),
            clobbers: Clobbers::find(source),
            contents: info
                .passes
                .contains(crate::Pass::ShareLoads)
                .then(|| Contents::new(source, info.aliases(source, module))),
            forwarded: None,
            first_node: Value(0),
            fixups: FxHashMap::default(),
            links: Vec::new(),
            warnings,
        }
    }

    pub(super) fn define(&mut self, value: ir::Value, parts: &[Value]) {
        debug_assert_eq!(parts.len(), shape::part_count(self.types, self.source.ty(value)));
        let start = self.pool.len() as u32;
        parts.iter().for_each(|&part| self.pool.push(part));
        self.ranges[value] = start..self.pool.len() as u32;
    }

    pub(super) fn parts(&mut self, value: ir::Value) -> Result<Parts> {
        match self.source.constant(value) {
            Some(constant) => self.constant(value, constant),
            None => {
                let Range { start, end } = self.ranges[value];
                Ok(short_list(&self.pool[start as usize..end as usize]))
            }
        }
    }

    /// A scalar as one value of the low IR.
    pub(super) fn scalar(&mut self, value: ir::Value) -> Result<Value> {
        let parts = self.parts(value)?;
        Ok(self.b.pack(&parts))
    }

    pub(super) fn is_used(&self, value: ir::Value) -> bool {
        self.use_counts[value] > 0
    }

    /// Adds an object to the frame, and gives its address.
    pub(super) fn stack_object(&mut self, bytes: u64, align: u32) -> Result<Value> {
        self.reserve_stack(bytes, align).map(|offset| self.frame_address(offset))
    }

    /// Gives the offset in the frame.
    pub(super) fn reserve_stack(&mut self, bytes: u64, align: u32) -> Result<u32> {
        let align = align.min(crate::convention::STACK_ALIGN);
        let offset = u64::from(self.b.function.stack.bytes).next_multiple_of(align.into());
        self.grow_frame(offset.saturating_add(bytes))?;
        Ok(offset as u32)
    }

    pub(super) fn grow_frame(&mut self, bytes: u64) -> Result<()> {
        let limit = self.target.limits().max_frame_bytes;
        if bytes > limit.into() {
            return Err(crate::diagnostic::frame_too_large(self.target, bytes));
        }
        self.b.function.stack.bytes = bytes as u32;
        Ok(())
    }

    pub(super) fn frame_address(&mut self, offset: u32) -> Value {
        match self.inputs.frame_base {
            Some(base) => self.b.add(base, offset),
            None => self.b.dword(offset),
        }
    }
}

//! Finds where a kernel has not yet written global memory, nor synchronised with a thread that has.

use rewave_ir::{self as ir, Callee, Instruction, MemoryEffect, address_space};

use crate::index::Table;

pub(super) struct Clobbers {
    on_entry: Table<ir::Block, bool>,
    here: bool,
}

fn clobbers(function: &ir::Function, instruction: &Instruction) -> bool {
    let may_be_global = |pointer| {
        let space = function.types.address_space(function.types.scalar(function.ty(pointer)));
        space.is_some_and(|space| ![address_space::LDS, address_space::PRIVATE].contains(&space))
    };
    match instruction {
        Instruction::Store { pointer, .. } => may_be_global(*pointer),
        Instruction::Load { atomic, .. } => atomic.is_some(),
        Instruction::AtomicRmw { .. } | Instruction::CmpXchg { .. } | Instruction::Fence { .. } => {
            true
        }
        Instruction::VaArg { .. } => true,
        Instruction::Call(call) => match &call.callee {
            Callee::Intrinsic(intrinsic) => match intrinsic.memory_effect() {
                MemoryEffect::None => false,
                MemoryEffect::WritesArgument(index) => {
                    call.arguments.get(index).is_none_or(|argument| may_be_global(argument.value))
                }
                MemoryEffect::Any => true,
            },
            _ => true,
        },
        _ => false,
    }
}

impl Clobbers {
    pub(super) fn find(function: &ir::Function) -> Clobbers {
        // Anything may have happened before a call.
        let mut on_entry = Table::filled(!function.is_kernel(), function.blocks.len());
        if function.is_kernel() {
            let writes = |&block: &ir::Block| {
                function.instructions(block).any(|(_, it)| clobbers(function, it))
            };
            let mut worklist: Vec<_> = function.layout.iter().copied().filter(writes).collect();
            while let Some(block) = worklist.pop() {
                let successors = function.terminator(block).successors().into_iter();
                worklist.extend(
                    successors.filter(|&next| !std::mem::replace(&mut on_entry[next], true)),
                );
            }
        }
        Clobbers { on_entry, here: true }
    }

    pub(super) fn enter(&mut self, block: ir::Block) {
        self.here = self.on_entry[block];
    }

    pub(super) fn step(&mut self, function: &ir::Function, instruction: &Instruction) {
        self.here = self.here || clobbers(function, instruction);
    }

    pub(super) fn none_yet(&self) -> bool {
        !self.here
    }
}

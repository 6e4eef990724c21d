//! Finds where a kernel has not yet written global memory, nor synchronised with a thread that has.

use rewave_ir::{self as ir, Callee, Instruction, MemoryEffect, address_space};

use crate::lower::index;

pub(crate) struct Clobbers {
    on_entry: Vec<bool>,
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
    pub(crate) fn find(function: &ir::Function) -> Clobbers {
        // Anything may have happened before a call.
        let mut on_entry = vec![!function.is_kernel(); function.blocks.len()];
        if function.is_kernel() {
            let writes = |&block: &ir::Block| {
                function.instructions(block).any(|(_, it)| clobbers(function, it))
            };
            let mut pending: Vec<_> = function.layout.iter().copied().filter(writes).collect();
            while let Some(block) = pending.pop() {
                let successors = function.terminator(block).successors().into_iter();
                pending.extend(
                    successors.filter(|&next| !std::mem::replace(&mut on_entry[index(next)], true)),
                );
            }
        }
        Clobbers { on_entry, here: true }
    }

    pub(crate) fn enter(&mut self, block: ir::Block) {
        self.here = self.on_entry[index(block)];
    }

    pub(crate) fn step(&mut self, function: &ir::Function, instruction: &Instruction) {
        self.here = self.here || clobbers(function, instruction);
    }

    pub(crate) fn none_yet(&self) -> bool {
        !self.here
    }
}

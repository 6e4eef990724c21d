//! Chooses the allocas to promote, and lists the accesses to them.

use std::ops::Range;

use rewave_graph::Table;
use rewave_ir::{Block, Function, Generic, Instruction, Intrinsic, MemoryFlags, Role, Type, Value};

use super::address::{Offset, trace};

/// Placing phis takes up to the square of the blocks, and their product with the pieces.
const MOST_BLOCKS: usize = 2048;

/// How much of a function's stack may become registers.
#[derive(Clone, Copy, Debug)]
pub struct PromotionBudget {
    /// For one alloca.
    pub bytes: u32,
    /// For one with an index that is not a constant, which costs a comparison and a select for
    /// every element.
    pub indexed_bytes: u32,
    /// No further alloca is taken once this many dwords have been.
    pub dwords: u32,
}

pub(super) struct Variable {
    pub(super) alloca: Value,
    pub(super) bytes: u32,
    /// Its place among the dwords of all variables. Empty if it stays in memory.
    pub(super) dwords: Range<usize>,
    is_fit: bool,
}

pub(super) struct Access {
    pub(super) instruction: Value,
    /// An index into [`Variables::all`].
    pub(super) variable: usize,
    pub(super) offset: Offset,
    pub(super) bytes: u32,
    /// `None` for a copy or a fill, which moves bytes of no type.
    pub(super) ty: Option<Type>,
    pub(super) is_write: bool,
}

impl Access {
    /// In bytes, unless it has an index that is not a constant.
    pub(super) fn fixed_offset(&self) -> Option<u32> {
        self.offset.terms.is_empty().then_some(self.offset.constant as u32)
    }
}

pub(super) struct Variables {
    /// The small allocas, sorted.
    pub(super) all: Vec<Variable>,
    /// Each block's accesses to the promoted ones, in order. A copy reads before it writes.
    pub(super) accesses: Table<Block, Vec<Access>>,
    /// The other instructions that use an address, each with its variable.
    idle_users: Vec<(Value, usize)>,
}

/// What an instruction does with an operand that points into an alloca.
enum Use {
    /// It derives another such pointer, or marks a lifetime.
    Idle,
    Access {
        bytes: u64,
        ty: Option<Type>,
        is_write: bool,
    },
    Escape,
}

impl Variables {
    /// `None` if there is nothing to promote.
    pub(super) fn choose(function: &Function, budget: PromotionBudget) -> Option<Self> {
        let all = small_allocas(function, budget);
        if all.is_empty() || function.blocks.len() > MOST_BLOCKS {
            return None;
        }
        let accesses = function.blocks.iter().map(|_| Vec::new()).collect();
        let mut this = Self { all, accesses, idle_users: Vec::new() };
        for &block in &function.layout {
            this.survey(function, block, budget);
        }

        let mut taken = 0;
        for variable in this.all.iter_mut().filter(|variable| variable.is_fit) {
            if taken < budget.dwords as usize {
                variable.dwords = taken..taken + variable.bytes.div_ceil(4) as usize;
                taken = variable.dwords.end;
            }
        }
        let is_promoted = |variable: usize| !this.all[variable].dwords.is_empty();
        this.idle_users.retain(|&(_, variable)| is_promoted(variable));
        for accesses in this.accesses.iter_mut() {
            accesses.retain(|access| is_promoted(access.variable));
        }
        (taken > 0).then_some(this)
    }

    fn survey(&mut self, function: &Function, block: Block, budget: PromotionBudget) {
        for (user, instruction) in function.instructions(block) {
            let first = self.accesses[block].len();
            let mut position = 0;
            instruction.for_each_operand(|pointer| {
                position += 1;
                let Some((alloca, offset)) = trace(function, pointer) else { return };
                let Ok(index) = self.all.binary_search_by_key(&alloca, |it| it.alloca) else {
                    return;
                };
                let variable = &mut self.all[index];
                match classify(function, user, instruction, position - 1) {
                    Use::Idle => self.idle_users.push((user, index)),
                    Use::Access { bytes, ty, is_write }
                        if variable.allows(&offset, bytes, budget) =>
                    {
                        let bytes = bytes as u32;
                        let access = Access {
                            instruction: user,
                            variable: index,
                            offset,
                            bytes,
                            ty,
                            is_write,
                        };
                        self.accesses[block].push(access);
                    }
                    Use::Access { .. } | Use::Escape => variable.is_fit = false,
                }
            });
            self.accesses[block][first..].sort_by_key(|access| access.is_write);
        }
    }

    pub(super) fn promoted(&self) -> impl Iterator<Item = &Variable> {
        self.all.iter().filter(|variable| !variable.dwords.is_empty())
    }

    /// The promoted allocas, and every instruction that uses their addresses.
    pub(super) fn users(&self) -> impl Iterator<Item = Value> {
        let allocas = self.promoted().map(|variable| variable.alloca);
        let accesses = self.accesses.iter().flatten().map(|access| access.instruction);
        allocas.chain(accesses).chain(self.idle_users.iter().map(|&(user, _)| user))
    }
}

impl Variable {
    fn allows(&self, offset: &Offset, bytes: u64, budget: PromotionBudget) -> bool {
        let size = u64::from(self.bytes);
        if offset.terms.is_empty() {
            return u64::try_from(offset.constant)
                .is_ok_and(|start| start.saturating_add(bytes) <= size);
        }
        // An indexed access moves whole dwords.
        let steps = offset.terms.iter().fold(offset.constant as u64, |all, term| all | term.stride);
        self.bytes <= budget.indexed_bytes && bytes <= size && (steps | bytes).is_multiple_of(4)
    }
}

/// Those that are made once, and that the budget allows.
fn small_allocas(function: &Function, budget: PromotionBudget) -> Vec<Variable> {
    let variable = |(alloca, instruction): (Value, &Instruction)| {
        let Instruction::Alloca { allocated, count, .. } = *instruction else { return None };
        let count = count.map_or(Some(1), |count| function.int(count))?;
        let bytes = function.types.alloc_size(allocated).saturating_mul(count).max(1);
        let bytes = u32::try_from(bytes).ok().filter(|&bytes| bytes <= budget.bytes)?;
        Some(Variable { alloca, bytes, dwords: 0..0, is_fit: true })
    };
    let mut all: Vec<_> = function.instructions(function.entry()).filter_map(variable).collect();
    all.sort_by_key(|variable| variable.alloca);
    all
}

/// `position` is the pointer's among the operands.
fn classify(function: &Function, user: Value, instruction: &Instruction, position: usize) -> Use {
    let typed = |value, is_write| {
        let ty = function.ty(value);
        Use::Access { bytes: function.types.store_size(ty), ty: Some(ty), is_write }
    };
    let is_plain = |access: rewave_ir::Access| !access.flags.contains(MemoryFlags::VOLATILE);
    match *instruction {
        Instruction::Load { access, atomic: None, .. } if is_plain(access) => typed(user, false),
        // The first operand is what is stored.
        Instruction::Store { value, access, atomic: None, .. }
            if position == 1 && is_plain(access) =>
        {
            typed(value, true)
        }
        Instruction::GetElementPtr { .. } | Instruction::Cast { .. }
            if trace(function, user).is_some() =>
        {
            Use::Idle
        }
        _ => match instruction.as_intrinsic() {
            Some((Intrinsic::Generic(Generic::LifetimeStart | Generic::LifetimeEnd), _)) => {
                Use::Idle
            }
            Some((intrinsic, call))
                if intrinsic.role() == Role::Block
                    && let [_, _, length, volatile] = &call.arguments[..]
                    && function.int(volatile.value) == Some(0)
                    && let Some(bytes) = function.int(length.value) =>
            {
                Use::Access { bytes, ty: None, is_write: position == 0 }
            }
            _ => Use::Escape,
        },
    }
}

//! Which registers each bank may use, given the budget, the calling convention and the spills of
//! the bank before it.

use rewave_isa::{Reg, Target, convention};

use super::{
    assign::assign, check::check, constraints::Constraints, edges::resolve_edges,
    register_set::RegisterSet, rewrite::rewrite, slots::Slots,
};
use crate::{
    diagnostic::{Diagnostic, Result},
    footprint::Footprint,
    info::FunctionInfo,
    lir,
    liveness::{LiveIn, Liveness},
    mir::{Bank, Function},
    verify,
};

/// However many lanes the scalar spills take, this many VGPRs must be left.
const LEAST_VGPRS: u32 = 12;

/// More values than this may not fit below the first VGPR that a function has to save.
const UNSAVED_PRESSURE: u32 = 36;
/// A leaf that needs no stack otherwise spreads up to this many values over the VGPRs that it need
/// not save, rather than make its kernel use scratch.
const FRAMELESS_PRESSURE: u32 = 76;
const FRAMELESS_VGPRS: u32 = 128;

pub(crate) struct Allocator<'a> {
    pub(crate) target: Target,
    pub(crate) info: &'a FunctionInfo,
    pub(crate) source: &'a lir::Function,
    pub(crate) live_in: &'a LiveIn,
    /// Reserved for branches that are too far for their own field.
    pub(crate) far_branch_pair: Option<Reg>,
    /// That of all its calls, if it is known.
    pub(crate) footprint: Option<Footprint>,
}

/// What one bank's allocation came to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub(crate) used: RegisterSet,
    /// The size of its spill area, in dwords.
    pub(crate) slots: u32,
    pub(crate) spilled_dwords: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct ScalarAllocation {
    pub(crate) usage: Usage,
    /// The SGPRs that the function must give back as it got them. Their lanes follow the spills'.
    pub(crate) saved: RegisterSet,
}

#[derive(Clone, Debug)]
pub(crate) struct Allocation {
    pub(crate) scalar: ScalarAllocation,
    pub(crate) vector: Usage,
    pub(crate) accumulator: Usage,
    /// The AGPRs that nothing else writes and that need no saving, so that they can hold VGPRs.
    pub(crate) spare_agprs: RegisterSet,
    /// Left free for the moves that an AGPR cannot take part in directly.
    pub(crate) staging_vgprs: Vec<Reg>,
    /// Says that the budget was raised, if spilled SGPRs need more lanes than it has.
    pub(crate) warning: Option<Diagnostic>,
    /// The VGPRs whose lanes hold SGPRs.
    pub(crate) lane_vgprs: Vec<Reg>,
}

impl Allocator<'_> {
    /// A pair that no input arrives in, and that is clear of the stack pointer.
    pub(crate) fn choose_far_branch_pair(info: &FunctionInfo) -> Reg {
        if info.kernel.is_none() {
            return Reg::sgpr(36, 2);
        }
        let mut pairs = (0..info.budget.sgprs as u16 / 2).map(|index| Reg::sgpr(2 * index, 2));
        let last = pairs.rfind(|pair| !pair.overlaps(convention::STACK_POINTER));
        last.expect("a budget has several pairs")
    }

    fn is_callable(&self) -> bool {
        self.info.kernel.is_none()
    }

    /// Those of the bank's registers that inline assembly names.
    fn named(&self, bank: Bank) -> RegisterSet {
        RegisterSet::in_file(bank.base(), self.source.named_registers())
    }

    /// Those of the bank's registers in which inline assembly wants an operand.
    fn assembly_operands(&self, bank: Bank) -> RegisterSet {
        let operands = self.source.assembly.iter().flat_map(|it| it.operand_registers());
        RegisterSet::in_file(bank.base(), operands)
    }

    /// Those of the bank's registers that the function's calls leave as they were.
    fn preserved_by_calls(&self, bank: Bank) -> RegisterSet {
        let by_convention = RegisterSet::callee_saved(self.target, bank.base());
        let all = RegisterSet::below(RegisterSet::CAPACITY);
        match (bank, self.footprint) {
            (Bank::Scalar, _) | (_, None) => by_convention,
            (Bank::Vector, Some(Footprint(end))) => by_convention | (all - RegisterSet::below(end)),
            (Bank::Accumulator, Some(_)) => all,
        }
    }

    pub(crate) fn scalar(&self, function: &mut Function) -> Result<ScalarAllocation> {
        let overwritten = self.overwritten_sgprs(function);
        let mut reserved = overwritten;
        if convention::has_buffer_stack(self.target) {
            reserved |= RegisterSet::of(convention::STACK_BUFFER);
        }
        if self.is_callable() || function.makes_calls || self.source.stack.is_dynamic {
            reserved |= RegisterSet::of(convention::RETURN_ADDRESS);
            reserved |= RegisterSet::of(convention::STACK_POINTER);
        }
        if !(self.assembly_operands(Bank::Scalar) & reserved).is_empty() {
            let message = "an operand of inline assembly is in a reserved register";
            return Err(Diagnostic::error(message));
        }

        let extras = self.target.extra_sgprs(true, true);
        let round_up = |count: u32| {
            let most = self.target.sgpr_budget(self.target.waves_for_sgprs(count + extras));
            let is_limited = most < self.target.limits().addressable_sgprs;
            if is_limited { most.max(count) } else { RegisterSet::CAPACITY.into() }
        };
        let allocatable = RegisterSet::below(self.info.budget.sgprs as u16) - reserved;
        let usage = self.allocate(function, Bank::Scalar, allocatable, &round_up)?;

        let mut saved = RegisterSet::EMPTY;
        if self.is_callable() {
            // The epilogue needs the return address back, and works the stack pointer out.
            let mut preserved = RegisterSet::callee_saved(self.target, 0);
            preserved |= RegisterSet::of(convention::RETURN_ADDRESS);
            preserved -= RegisterSet::of(convention::STACK_POINTER);
            saved = (usage.used | overwritten | self.named(Bank::Scalar)) & preserved;
        }
        Ok(ScalarAllocation { usage, saved })
    }

    /// The SGPRs that the frame, calls and far branches write behind the allocator's back.
    fn overwritten_sgprs(&self, function: &Function) -> RegisterSet {
        let mut overwritten = self.far_branch_pair.map_or(RegisterSet::EMPTY, RegisterSet::of);
        if function.makes_calls {
            overwritten |= RegisterSet::of(convention::RETURN_ADDRESS);
        }
        if function.has_frame_pointer {
            overwritten |= RegisterSet::of(convention::FRAME_POINTER);
        }
        if self.source.stack.realign.is_some() {
            overwritten |= RegisterSet::of(convention::BASE_POINTER);
        }
        overwritten
    }

    pub(crate) fn vector(
        &self,
        function: &mut Function,
        scalar: ScalarAllocation,
    ) -> Result<Allocation> {
        let lanes_needed = scalar.usage.slots + scalar.saved.len();
        let lane_count = lanes_needed.div_ceil(self.target.wave_size());
        let budget = self.vector_budget(function, lane_count, scalar.usage.slots)?;

        // Around calls the lowest candidates are the best. In a leaf they are taken from the top for
        // now, and moved down once it is known how far the others reach.
        let candidates = self.lane_candidates(function, budget);
        let skipped = if function.makes_calls { 0 } else { candidates.len() - lane_count };
        let mut lane_vgprs: RegisterSet =
            candidates.iter().skip(skipped as usize).take(lane_count as usize).collect();

        let is_frameless = self.is_callable()
            && !function.makes_calls
            && lane_count == 0
            && self.source.stack.bytes == 0;
        let round_up = |count: u32| {
            let spreads = is_frameless && count > UNSAVED_PRESSURE && count <= FRAMELESS_PRESSURE;
            self.target.vgprs_at_same_occupancy(if spreads { FRAMELESS_VGPRS } else { count })
        };
        let mut staging = RegisterSet::EMPTY;
        if function.uses_agprs {
            staging = self.choose_staging(function, budget - lane_vgprs)?;
        }
        let (accumulator, spare_agprs) = self.accumulator(function)?;
        let allocatable = budget - lane_vgprs - staging;
        let vector = self.allocate(function, Bank::Vector, allocatable, &round_up)?;
        if !function.makes_calls {
            // A VGPR in which a value is really passed is among those used.
            let unused = budget - self.named(Bank::Vector) - vector.used - staging;
            lane_vgprs = unused.iter().take(lane_count as usize).collect();
        }

        let asked = self.info.budget.vgprs;
        let given = budget.len();
        let warning = (given > asked).then(|| {
            Diagnostic::warning(format!(
                "a budget of {asked} VGPRs cannot be met: the function is given {given} to hold its spilled SGPRs"
            ))
        });
        let lane_vgprs = lane_vgprs.iter().map(|index| Reg::vgpr(index, 1)).collect();
        let staging_vgprs = staging.iter().map(|index| Reg::vgpr(index, 1)).collect();
        Ok(Allocation {
            scalar,
            vector,
            accumulator,
            spare_agprs,
            staging_vgprs,
            warning,
            lane_vgprs,
        })
    }

    /// A staging VGPR holds nothing from one move to the next, so inline assembly may clobber it.
    fn choose_staging(&self, function: &Function, free: RegisterSet) -> Result<RegisterSet> {
        let operands = self.assembly_operands(Bank::Vector);
        let mut candidates = free - self.passed_vgprs(function) - operands;
        if self.is_callable() {
            candidates -= RegisterSet::callee_saved(self.target, Reg::FIRST_VGPR);
        }
        // No move goes from one separate AGPR to another, so a swap takes two. And while a function
        // with unified AGPRs has all its VGPRs anyway, here a high one could cost waves.
        let (count, skipped) = if self.target.has_separate_agprs() {
            (2, 0)
        } else {
            (1, candidates.len().saturating_sub(1))
        };
        if candidates.len() < count {
            let message = "the operands of inline assembly leave too few VGPRs for moves to AGPRs";
            return Err(Diagnostic::error(message));
        }
        Ok(candidates.iter().skip(skipped as usize).take(count as usize).collect())
    }

    /// Also gives the AGPRs that are spare.
    fn accumulator(&self, function: &mut Function) -> Result<(Usage, RegisterSet)> {
        let bank = Bank::Accumulator;
        let mut agprs = RegisterSet::below(self.info.budget.agprs as u16) - self.named(bank);
        let mut usage = Usage::default();
        if function.uses_agprs {
            let round_up = |count| match self.target.has_separate_agprs() {
                true => self.target.vgprs_at_same_occupancy(count),
                // A function that needs them has no wave left to lose.
                false => RegisterSet::CAPACITY.into(),
            };
            usage = self.allocate(function, bank, agprs, &round_up)?;
        }
        if function.makes_calls {
            agprs = agprs & self.preserved_by_calls(bank);
        }
        if self.is_callable() {
            // Saving one in order to spill to it would gain nothing.
            agprs -= RegisterSet::callee_saved(self.target, bank.base());
        }
        Ok((usage, agprs - usage.used))
    }

    /// The smallest budget, from the one that was asked for up, with room for `lane_count` VGPRs
    /// that hold SGPRs. It gives way as far as a workgroup still fits.
    fn vector_budget(
        &self,
        function: &Function,
        lane_count: u32,
        spilled_sgprs: u32,
    ) -> Result<RegisterSet> {
        let asked = self.info.budget;
        let waves = self.target.min_waves_for_workgroup(self.info.workgroup_size.1);
        let taken = if self.target.has_separate_agprs() { 0 } else { asked.agprs };
        let most = self.target.vector_budget(waves).saturating_sub(taken);
        let most = most.clamp(asked.vgprs, self.target.limits().addressable_vgprs);
        for size in asked.vgprs..=most {
            let budget = RegisterSet::below(size as u16);
            if size >= LEAST_VGPRS + lane_count
                && self.lane_candidates(function, budget).len() >= lane_count
            {
                return Ok(budget);
            }
        }
        Err(Diagnostic::error(format!(
            "{spilled_sgprs} spilled SGPRs do not fit in the lanes of a budget of {most} VGPRs"
        )))
    }

    /// The VGPRs of a budget that nothing else is bound to, and so can hold SGPRs throughout.
    fn lane_candidates(&self, function: &Function, budget: RegisterSet) -> RegisterSet {
        let unbound = budget - self.named(Bank::Vector) - self.passed_vgprs(function);
        if function.makes_calls {
            unbound & RegisterSet::callee_saved(self.target, Reg::FIRST_VGPR)
        } else {
            unbound
        }
    }

    /// Those in which values arrive or leave, whether or not the allocator may use them.
    fn passed_vgprs(&self, function: &Function) -> RegisterSet {
        if self.is_callable() || function.makes_calls {
            RegisterSet::of(convention::PASSED_VGPRS)
        } else {
            RegisterSet::of(convention::kernel_workitem_ids(self.target))
        }
    }

    fn allocate(
        &self,
        function: &mut Function,
        bank: Bank,
        allocatable: RegisterSet,
        round_up: &dyn Fn(u32) -> u32,
    ) -> Result<Usage> {
        let callee_saved = self.preserved_by_calls(bank);
        let are_scarce = function.makes_calls && (bank == Bank::Scalar || self.footprint.is_none());
        let constraints = Constraints {
            target: self.target,
            bank,
            cfg: bank.cfg(),
            allocatable,
            callee_saved,
            costly: if self.is_callable() || are_scarce {
                callee_saved
            } else {
                RegisterSet::EMPTY
            },
            assembly: &self.source.assembly,
            round_up,
        };
        let liveness = Liveness::compute(function, bank, self.live_in);
        let assignment = assign(function, &constraints, &liveness)?;
        let mut slots = Slots::assign(function, &constraints, &liveness, &assignment);
        rewrite(function, &constraints, &liveness, &assignment, &mut slots);
        resolve_edges(function, bank, &liveness, &assignment, &mut slots);
        let pass = match bank {
            Bank::Scalar => "allocate SGPRs",
            Bank::Vector => "allocate VGPRs",
            Bank::Accumulator => "allocate AGPRs",
        };
        verify::after(pass, || verify::mir(self.target, function));
        verify::after(pass, || check(function, &constraints));
        Ok(Usage {
            used: assignment.used,
            slots: slots.len(),
            spilled_dwords: slots.spilled_dwords,
        })
    }
}

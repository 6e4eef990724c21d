//! Register allocation on SSA, a bank at a time.
//!
//! Scalar registers go first, on the linear graph, and spill to the lanes of vector registers. Those
//! are then taken from the budget of the vector bank, which spills to AGPRs or scratch.

mod assign;
mod check;
mod hints;
mod live_in;
mod liveness;
mod next_use;
mod placement;
mod register_set;
mod rewrite;
mod sequence;

use std::sync::LazyLock;

use rewave_isa::{Reg, Target};

pub(crate) use self::{
    live_in::LiveIn,
    register_set::RegisterSet,
    rewrite::Usage,
    sequence::{Input, fill_registers},
};
use crate::{
    Diagnostic, FunctionInfo, convention,
    diagnostic::Result,
    index::Table,
    lir::{self, Constraint},
    mir::{Bank, Block, Function, Kind},
};

/// However many lanes the scalar spills take, this many VGPRs must be left.
const LEAST_VGPRS: u32 = 12;

/// More values than this may not fit below the first VGPR that a function has to save.
const UNSAVED_DEMAND: u32 = 36;
/// A leaf that needs no stack otherwise spreads up to this many values over the VGPRs that it need
/// not save, rather than make its kernel use scratch.
const FRAMELESS_DEMAND: u32 = 76;
const FRAMELESS_VGPRS: u32 = 128;

/// What one bank's allocation must respect.
struct Rules<'a> {
    target: Target,
    allowed: RegisterSet,
    survives_calls: RegisterSet,
    /// Registers that the function would have to save in order to use.
    costs_a_save: RegisterSet,
    clobbers: &'a dyn Fn(&Kind) -> RegisterSet,
    /// The most registers that leave room for as many waves as this many do.
    round_up: &'a dyn Fn(u32) -> u32,
}

pub(crate) struct Allocator<'a> {
    pub(crate) target: Target,
    pub(crate) info: &'a FunctionInfo,
    pub(crate) source: &'a lir::Function,
    pub(crate) live_in: &'a [LiveIn; 2],
    /// Set aside for branches that are too far for their own field.
    pub(crate) far_branch_pair: Option<Reg>,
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
    /// Says that the budget was raised, if spilled SGPRs need more lanes than it has.
    pub(crate) warning: Option<Diagnostic>,
    /// The VGPRs whose lanes hold SGPRs.
    pub(crate) lane_vgprs: Vec<Reg>,
}

/// The most VGPRs that leave room for as many waves as this many do.
pub(crate) fn occupancy_step(target: Target, count: u32) -> u32 {
    target.vector_budget(target.waves_for_vgprs(count.max(1))).max(count)
}

/// The most VGPRs that are live at once in each block. Marks the last use of each.
pub(crate) fn vector_demand(function: &mut Function, live_in: &[LiveIn; 2]) -> Table<Block, u32> {
    liveness::Liveness::compute(function, Bank::Vector, &live_in[Bank::Vector as usize]).demand
}

/// The registers of the file that starts at `base` that a call leaves as they were.
pub(crate) fn callee_saved(base: u16) -> RegisterSet {
    static FILES: LazyLock<[(u16, RegisterSet); 3]> = LazyLock::new(|| {
        [0, Reg::FIRST_VGPR, Reg::FIRST_AGPR].map(|base| {
            let indices = 0..RegisterSet::CAPACITY;
            (base, indices.filter(|&index| convention::is_callee_saved(base + index)).collect())
        })
    });
    FILES.iter().find(|file| file.0 == base).expect("a file starts there").1
}

/// Those of these registers that are in the file that starts at `base`.
pub(crate) fn in_file(base: u16, registers: impl IntoIterator<Item = Reg>) -> RegisterSet {
    let numbers = registers.into_iter().flat_map(Reg::range).map(|number| number as u16);
    numbers
        .filter_map(|number| {
            number.checked_sub(base).filter(|&index| index < RegisterSet::CAPACITY)
        })
        .collect()
}

impl lir::Assembly {
    fn prescribed(&self) -> impl Iterator<Item = Reg> {
        self.outputs.iter().chain(&self.inputs).filter_map(|constraint| match constraint {
            Constraint::Fixed(reg) | Constraint::Staged(reg) if *reg != Reg::M0 => Some(*reg),
            _ => None,
        })
    }
}

impl lir::Function {
    /// Every register that inline assembly names in a constraint.
    pub(crate) fn named_registers(&self) -> impl Iterator<Item = Reg> {
        self.assembly
            .iter()
            .flat_map(|assembly| assembly.prescribed().chain(assembly.clobbers.iter().copied()))
    }
}

impl Allocator<'_> {
    /// A pair that no input arrives in.
    pub(crate) fn choose_far_branch_pair(info: &FunctionInfo) -> Reg {
        Reg::sgpr(
            if info.kernel.is_some() { (info.budget.sgprs as u16 - 2) / 2 * 2 } else { 36 },
            2,
        )
    }

    pub(crate) fn scalar(&self, function: &mut Function) -> Result<ScalarAllocation> {
        let (is_callable, stack) = (self.info.kernel.is_none(), self.source.stack);
        let overwritten = [
            function.makes_calls.then_some(convention::RETURN_ADDRESS),
            function.has_frame_pointer.then_some(convention::FRAME_POINTER),
            stack.realign.map(|_| convention::BASE_POINTER),
            self.far_branch_pair,
        ];
        let overwritten = in_file(0, overwritten.into_iter().flatten());
        let mut reserved = overwritten
            | in_file(
                0,
                convention::has_buffer_stack(self.target).then_some(convention::STACK_BUFFER),
            );
        if is_callable || function.makes_calls || stack.is_dynamic {
            reserved |= in_file(0, [convention::RETURN_ADDRESS, convention::STACK_POINTER]);
        }
        if !(in_file(0, self.source.assembly.iter().flat_map(|it| it.prescribed())) & reserved)
            .is_empty()
        {
            return Err(Diagnostic::error(
                "an operand of inline assembly is in a reserved register",
            ));
        }
        let extra = self.target.extra_sgprs(true, true);
        let round_up = |count: u32| {
            let waves = self.target.waves_for_sgprs(count + extra);
            match self.target.sgpr_budget(waves) {
                most if most < self.target.limits().addressable_sgprs => most.max(count),
                _ => RegisterSet::CAPACITY.into(),
            }
        };
        let usage = self.bank(
            function,
            Bank::Scalar,
            RegisterSet::below(self.info.budget.sgprs as u16) - reserved,
            &round_up,
        )?;

        let written = usage.used | overwritten | in_file(0, self.source.named_registers());
        let preserved = (callee_saved(0) | RegisterSet::of(convention::RETURN_ADDRESS))
            - RegisterSet::of(convention::STACK_POINTER);
        Ok(ScalarAllocation {
            usage,
            saved: if is_callable { written & preserved } else { RegisterSet::EMPTY },
        })
    }

    pub(crate) fn vector(
        &self,
        function: &mut Function,
        scalar: ScalarAllocation,
    ) -> Result<Allocation> {
        let count =
            (scalar.usage.slots + scalar.saved.len()).div_ceil(self.target.wave_size()) as usize;
        let unnamed = |all| all - in_file(Reg::FIRST_VGPR, self.source.named_registers());
        let may_hold_lanes = |all| match unnamed(all) {
            free if function.makes_calls => free & callee_saved(Reg::FIRST_VGPR),
            free if self.info.kernel.is_none() => {
                free - RegisterSet::below(convention::RESULT_VGPRS as u16)
            }
            free => free,
        };
        let has_room = |all: &RegisterSet| {
            may_hold_lanes(*all).len() as usize >= count && all.len() >= LEAST_VGPRS + count as u32
        };
        // A budget that was only asked for gives way, as far as a workgroup still fits.
        let waves = self.target.min_waves_for_workgroup(self.info.workgroup_size.1);
        let most = self.target.vector_budget(waves).saturating_sub(self.info.budget.agprs);
        let most = most.clamp(self.info.budget.vgprs, self.target.limits().addressable_vgprs);
        let mut sizes = (self.info.budget.vgprs..=most).map(|size| RegisterSet::below(size as u16));
        let Some(budget) = sizes.find(has_room) else {
            let slots = scalar.usage.slots;
            return Err(Diagnostic::error(format!(
                "{slots} spilled SGPRs do not fit in the lanes of a budget of {most} VGPRs"
            )));
        };
        let candidates = may_hold_lanes(budget);
        // Around calls the lowest are the best. In a leaf they are taken from the top for now, and
        // moved down once it is known how far the others reach.
        let skipped = if function.makes_calls { 0 } else { candidates.len() as usize - count };
        let mut lanes: RegisterSet = candidates.iter().skip(skipped).take(count).collect();
        let has_no_frame = self.info.kernel.is_none()
            && !function.makes_calls
            && count == 0
            && self.source.stack.bytes == 0;
        let round_up = |count| match has_no_frame && count <= FRAMELESS_DEMAND {
            true if count > UNSAVED_DEMAND => occupancy_step(self.target, FRAMELESS_VGPRS),
            _ => occupancy_step(self.target, count),
        };
        let vector = self.bank(function, Bank::Vector, budget - lanes, &round_up)?;
        if !function.makes_calls {
            lanes = (unnamed(budget) - vector.used).iter().take(count).collect();
        }
        let (asked, given) = (self.info.budget.vgprs, budget.len());
        let warning = (given > asked).then(|| {
            Diagnostic::warning(format!(
                "a budget of {asked} VGPRs cannot be met: the function is given {given} to hold its spilled SGPRs"
            ))
        });
        Ok(Allocation {
            scalar,
            vector,
            warning,
            lane_vgprs: lanes.iter().map(|index| Reg::vgpr(index, 1)).collect(),
        })
    }

    fn bank(
        &self,
        function: &mut Function,
        bank: Bank,
        allowed: RegisterSet,
        round_up: &dyn Fn(u32) -> u32,
    ) -> Result<Usage> {
        let survives_calls = callee_saved(bank.base());
        let clobbers = |kind: &Kind| match *kind {
            Kind::Call { .. } => RegisterSet::below(RegisterSet::CAPACITY) - survives_calls,
            Kind::Assembly(site) => {
                in_file(bank.base(), self.source.assembly[site as usize].clobbers.iter().copied())
            }
            _ => RegisterSet::EMPTY,
        };
        let costs_a_save = if self.info.kernel.is_none() || function.makes_calls {
            survives_calls
        } else {
            RegisterSet::EMPTY
        };
        let rules = Rules {
            target: self.target,
            allowed,
            survives_calls,
            costs_a_save,
            clobbers: &clobbers,
            round_up,
        };
        let liveness = liveness::Liveness::compute(function, bank, &self.live_in[bank as usize]);
        let assignment = assign::assign(function, bank, &rules, &liveness)?;
        let usage = rewrite::rewrite(function, bank, &rules, &liveness, &assignment);
        if cfg!(debug_assertions) {
            check::check(function, bank, &rules).map_err(|error| {
                Diagnostic::error(format!("internal error: wrong allocation: {error}"))
            })?;
        }
        Ok(usage)
    }
}

//! The passes, in order.

use std::fmt::Display;

use rewave_ir::Function;
use rewave_isa::{
    Reg, Target,
    code::{Address, FixupKind, MachineCode},
};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::{
    allocate::{Allocation, Allocator},
    diagnostic::{Diagnostic, Result},
    emit::emit,
    facts::ModuleFacts,
    finish::{self, finish},
    flow::{self, Divergence, Order},
    footprint::Footprints,
    info::FunctionInfo,
    lir,
    liveness::LiveIn,
    lower::lower,
    mir::{self, Bank},
    optimise,
    origin::Origin,
    passes::Pass,
    schedule::schedule,
    select::{check_required_tail_calls, select},
    verify,
};

/// A point in the pipeline at which the function can be printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Lower,
    Optimise,
    Order,
    Select,
    AllocateSgprs,
    AllocateVgprs,
}

/// Called after each stage with the function as it then is.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(Stage, &dyn Display);

type Output = (MachineCode, Box<[Origin]>);

/// The low IR as selection takes it.
struct Ordered {
    low: lir::Function,
    order: Order,
    divergence: Divergence,
}

struct Pipeline<'a> {
    target: Target,
    function: &'a Function,
    info: &'a FunctionInfo,
    module: &'a dyn ModuleFacts,
    footprints: &'a Footprints,
    warnings: &'a mut Vec<Diagnostic>,
    observe: Observer<'a>,
}

pub(crate) fn run(
    target: Target,
    function: &Function,
    info: &FunctionInfo,
    module: &dyn ModuleFacts,
    footprints: &Footprints,
    warnings: &mut Vec<Diagnostic>,
    observe: Observer,
) -> Result<Output> {
    let mut pipeline = Pipeline { target, function, info, module, footprints, warnings, observe };

    // Lowering takes call targets and buffer resources to be uniform until they turn out not to be.
    // Only a function with such a one goes round again.
    let mut divergent_operands = FxHashSet::default();
    let earlier_warnings = pipeline.warnings.len();
    let ordered = loop {
        let ordered = pipeline.low_passes(&divergent_operands)?;
        let known = divergent_operands.len();
        divergent_operands.extend(ordered.divergence.broken_assumptions(&ordered.low));
        if divergent_operands.len() == known {
            break ordered;
        }
        pipeline.warnings.truncate(earlier_warnings);
    };
    check_required_tail_calls(&ordered.low, &ordered.divergence)?;

    // Only a very large function goes round again, with two registers set aside for its branches.
    if let Some(output) = pipeline.machine_passes(&ordered, None)? {
        return Ok(output);
    }
    let far_branch_pair = Allocator::choose_far_branch_pair(info);
    let output = pipeline.machine_passes(&ordered, Some(far_branch_pair))?;
    output.ok_or_else(|| Diagnostic::error(finish::Error::BranchTooFar.to_string()))
}

impl Pipeline<'_> {
    fn reach(&mut self, stage: Stage, pass: &'static str, state: &dyn Display) {
        (self.observe)(stage, state);
        self.module.after_pass(pass);
    }

    fn low_passes(&mut self, divergent_operands: &FxHashSet<rewave_ir::Value>) -> Result<Ordered> {
        let Pipeline { target, function, info, module, .. } = *self;

        let mut low = lower(target, function, info, module, divergent_operands, self.warnings)?;
        flow::simplify(&mut low);
        self.reach(Stage::Lower, "lower", &low);
        verify::after("lower", || verify::lir(target, &low));

        let rewritten = info.rewritten.as_ref().map_or(function, |it| &it.function);
        let aliases = info.aliases(rewritten, module);
        optimise::improve(target, info.passes, &aliases, &mut low);
        self.reach(Stage::Optimise, "optimise", &low);

        let order = flow::put_in_order(&mut low);
        optimise::remove_dead_code(&mut low);
        let mut divergence = flow::analyse(target, &mut low, &order);
        divergence.check_nesting(&low)?;
        verify::after("order", || verify::ordered_lir(target, &low, &order, &divergence));

        if info.passes.contains(Pass::MoveCode) {
            optimise::move_code(&mut low, &order, &divergence);
            verify::after(Pass::MoveCode.name(), || {
                verify::ordered_lir(target, &low, &order, &divergence)
            });
        }
        if info.passes.contains(Pass::ReduceStrength) {
            optimise::reduce_strength(&mut low, &order, &mut divergence);
            verify::after(Pass::ReduceStrength.name(), || {
                verify::ordered_lir(target, &low, &order, &divergence)
            });
        }
        self.reach(Stage::Order, "order", &low);
        Ok(Ordered { low, order, divergence })
    }

    /// Gives `None` if a branch is too far for its field.
    fn machine_passes(
        &mut self,
        ordered: &Ordered,
        far_branch_pair: Option<Reg>,
    ) -> Result<Option<Output>> {
        let Pipeline { target, function, info, module, .. } = *self;
        let Ordered { low, order, divergence } = ordered;

        let mut machine =
            select(target, low, order, divergence, function.is_kernel(), info.mixes_precision);
        mir::remove_dead_code(&mut machine);
        verify::after("select", || verify::mir(target, &machine));
        let mut live_in = LiveIn::find(&machine);
        module.after_pass("select");

        schedule(target, function, info, &low.assembly, &mut live_in, &mut machine);
        self.reach(Stage::Select, "schedule", &machine.display(&[]));

        let footprint = self.footprints.of_calls(low);
        let allocator =
            Allocator { target, info, source: low, live_in: &live_in, far_branch_pair, footprint };
        let scalar = allocator.scalar(&mut machine)?;
        self.reach(Stage::AllocateSgprs, "allocate SGPRs", &machine.display(&[Bank::Scalar]));
        let allocation = allocator.vector(&mut machine, scalar)?;
        self.reach(Stage::AllocateVgprs, "allocate VGPRs", &machine.display(&Bank::ALL));

        self.last_passes(low, &machine, allocation, far_branch_pair)
    }

    fn last_passes(
        &mut self,
        low: &lir::Function,
        machine: &mir::Function,
        allocation: Allocation,
        far_branch_pair: Option<Reg>,
    ) -> Result<Option<Output>> {
        let Pipeline { target, function, info, module, .. } = *self;

        let emitted = emit(target, info, low, machine, &allocation)?;
        module.after_pass("emit");

        let finished = match finish(target, function.is_kernel(), emitted.blocks, far_branch_pair) {
            Ok(finished) => finished,
            Err(finish::Error::BranchTooFar) => return Ok(None),
            Err(error) => return Err(Diagnostic::error(error.to_string())),
        };
        module.after_pass("finish");

        self.warnings.extend(allocation.warning);
        self.warnings.extend(large_frame(function, emitted.frame_bytes));
        let lds_variables =
            distinct(finished.fixups.iter().filter_map(|fixup| match &fixup.kind {
                FixupKind::RelLo(Address::LdsTable(variable)) => Some(variable),
                _ => None,
            }));
        let code = MachineCode {
            bytes: finished.bytes.into(),
            fixups: finished.fixups.into(),
            callees: distinct(low.live_calls().filter_map(|site| site.callee.as_ref())),
            has_indirect_call: low.live_calls().any(|site| site.callee.is_none()),
            frame_bytes: emitted.frame_bytes,
            has_dyn_sized_stack: low.stack.is_dynamic,
            vgpr_spills: allocation.vector.spilled_dwords + allocation.accumulator.spilled_dwords,
            sgpr_spills: allocation.scalar.usage.spilled_dwords,
            implicit_registers: emitted.implicit_registers,
            mentions: Some(finished.mentions),
            lds_variables,
        };
        Ok(Some((code, emitted.causes.locate(&finished.offsets))))
    }
}

/// What `-Wframe-larger-than` asks for.
fn large_frame(function: &Function, bytes: u32) -> Option<Diagnostic> {
    let limit: u32 = function.attributes.get("warn-stack-size")?.parse().ok()?;
    let message =
        || format!("the stack frame has {bytes} bytes, over the `warn-stack-size` of {limit}");
    (bytes > limit).then(|| Diagnostic::warning(message()))
}

fn distinct<'a>(names: impl Iterator<Item = &'a SmolStr>) -> Box<[SmolStr]> {
    let mut names: Vec<_> = names.cloned().collect();
    names.sort_unstable();
    names.dedup();
    names.into()
}

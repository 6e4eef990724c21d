//! The passes, in order.

use rewave_ir::Function;
use rewave_isa::{
    Target,
    code::{Address, FixupKind, MachineCode},
};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::{
    Diagnostic, FunctionInfo, ModuleFacts, Origin, Pass,
    allocate::{Allocator, LiveIn},
    diagnostic::Result,
    emit::emit,
    finish::{self, Finished, finish},
    flow, lir,
    lower::lower,
    mir::{self, Bank},
    optimise,
    schedule::schedule,
    select::{check_required_tail_calls, select},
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
pub(crate) type Observer<'a> = &'a mut dyn FnMut(Stage, &dyn std::fmt::Display);

pub(crate) fn run(
    target: Target,
    function: &Function,
    info: &FunctionInfo,
    module: &dyn ModuleFacts,
    warnings: &mut Vec<Diagnostic>,
    observe: Observer,
) -> Result<(MachineCode, Box<[Origin]>)> {
    let mut after = |pass, stage: Stage, state: &dyn std::fmt::Display| {
        observe(stage, state);
        module.after_pass(pass);
    };
    let is_kernel = function.is_kernel();

    // Only a function with a divergent call target or buffer resource has to go round again.
    let (mut divergent_operands, earlier_warnings) = (FxHashSet::default(), warnings.len());
    let (low, order, divergence) = loop {
        warnings.truncate(earlier_warnings);
        let mut low = lower(target, function, info, module, &divergent_operands, warnings)?;
        flow::simplify(&mut low);
        after("lower", Stage::Lower, &low);

        optimise::improve(target, info.passes, &mut low);
        after("optimise", Stage::Optimise, &low);

        let order = flow::put_in_order(&mut low);
        optimise::remove_dead_code(&mut low);
        let divergence = flow::analyse(&mut low, &order);
        divergence.check_nesting(&low)?;
        if info.passes.contains(Pass::MoveCode) {
            optimise::move_code(&mut low, &order, &divergence);
        }
        after("order", Stage::Order, &low);

        let known = divergent_operands.len();
        divergent_operands.extend(divergence.broken_assumptions(&low));
        if divergent_operands.len() == known {
            break (low, order, divergence);
        }
    };

    check_required_tail_calls(&low, &divergence)?;

    // Only a very large function has to go round again, with two registers set aside.
    let mut far_branch_pair = None;
    loop {
        let mut machine = select(target, &low, &order, &divergence, is_kernel);
        mir::remove_dead_code(&mut machine);
        let live_in = LiveIn::find(&machine);
        module.after_pass("select");
        schedule(target, function, info, &live_in, &mut machine);
        after("schedule", Stage::Select, &machine.display(&[]));

        let allocator =
            Allocator { target, info, source: &low, live_in: &live_in, far_branch_pair };
        let scalar = allocator.scalar(&mut machine)?;
        after("allocate SGPRs", Stage::AllocateSgprs, &machine.display(&[Bank::Scalar]));
        let allocation = allocator.vector(&mut machine, scalar)?;
        after("allocate VGPRs", Stage::AllocateVgprs, &machine.display(&Bank::BOTH));

        let emitted = emit(target, info, &low, &machine, &allocation)?;
        module.after_pass("emit");
        let Finished { bytes, fixups, mentions, offsets } =
            match finish(target, is_kernel, emitted.blocks, far_branch_pair) {
                Err(finish::Error::BranchTooFar) if far_branch_pair.is_none() => {
                    far_branch_pair = Some(Allocator::choose_far_branch_pair(info));
                    continue;
                }
                result => result.map_err(|error| Diagnostic::error(error.to_string()))?,
            };
        module.after_pass("finish");
        warnings.extend(allocation.warning);
        warnings.extend(large_frame(function, emitted.frame_bytes));
        let lds_variables = distinct(fixups.iter().filter_map(|fixup| match &fixup.kind {
            FixupKind::RelLo(Address::LdsTable(variable)) => Some(variable),
            _ => None,
        }));
        let origins = emitted.causes.locate(&offsets);
        let code = MachineCode {
            bytes: bytes.into(),
            fixups: fixups.into(),
            callees: distinct(low.live_calls().filter_map(|site| site.callee.as_ref())),
            has_indirect_call: low.live_calls().any(|site| site.callee.is_none()),
            frame_bytes: emitted.frame_bytes,
            has_dyn_sized_stack: low.stack.is_dynamic,
            vgpr_spills: allocation.vector.spilled_dwords,
            sgpr_spills: allocation.scalar.usage.spilled_dwords,
            implicit_registers: emitted.implicit_registers,
            mentions: Some(mentions),
            lds_variables,
        };
        return Ok((code, origins));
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

impl lir::Function {
    fn live_calls(&self) -> impl Iterator<Item = &lir::CallSite> {
        let nodes =
            self.blocks.iter().flat_map(|data| &data.body).take_while(|_| !self.calls.is_empty());
        nodes.filter_map(|&value| match self.nodes[value].op {
            lir::Op::Call(site) => Some(&self.calls[site as usize]),
            _ => None,
        })
    }
}

//! The native back end: one function's IR to its machine code. `pipeline.rs` reads top to bottom.
//!
//! This crate is internal to rewave and has no stable API.

pub mod finish;

mod allocate;
mod diagnostic;
mod emit;
mod flow;
mod index;
mod info;
mod lir;
mod lower;
mod mir;
mod optimise;
mod origin;
mod passes;
mod pipeline;
mod schedule;
mod select;
mod uniformity;

use rewave_ir::{Function, SymbolFacts};
use rewave_isa::{Target, code::MachineCode, convention};

pub use self::{
    diagnostic::{Diagnostic, Severity},
    info::*,
    lower::substitutes,
    origin::{Cause, Origin, Purpose},
    passes::{Pass, PassSet, UnknownPass},
    pipeline::Stage,
    uniformity::is_uniform,
};

/// All that the back end may learn of the rest of the module.
pub trait ModuleFacts {
    fn symbol(&self, name: &str) -> Option<&SymbolFacts>;

    /// Called as each pass ends, with its name. Unwinds if the result is no longer wanted.
    fn after_pass(&self, pass: &'static str);
}

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Compiled {
    /// `None` if any diagnostic is an error.
    pub code: Option<MachineCode>,
    /// In the order of their offsets.
    pub origins: Box<[Origin]>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Expects a function that has passed the verifier.
pub fn compile(
    target: Target,
    function: &Function,
    info: &FunctionInfo,
    module: &dyn ModuleFacts,
) -> Compiled {
    let mut diagnostics = info.warnings.clone();
    let result = pipeline::run(target, function, info, module, &mut diagnostics, &mut |_, _| {});
    let (code, origins) = result.map_err(|error| diagnostics.push(error)).ok().unzip();
    Compiled { code, origins: origins.unwrap_or_default(), diagnostics }
}

/// The function as text after a stage, unless an error stops it sooner.
pub fn dump(
    target: Target,
    function: &Function,
    info: &FunctionInfo,
    module: &dyn ModuleFacts,
    stage: Stage,
) -> Option<String> {
    let mut text = None;
    let result =
        pipeline::run(target, function, info, module, &mut Vec::new(), &mut |reached, state| {
            if reached == stage {
                text = Some(state.to_string());
            }
        });
    // An error in a later stage does not matter here.
    drop(result);
    text
}

fn frame_too_large(target: Target, bytes: u64) -> Diagnostic {
    let limit = target.limits().max_frame_bytes;
    Diagnostic::error(format!(
        "the stack frame needs {bytes} bytes per lane, and {} allows {limit}",
        target.name()
    ))
}

fn musttail_is_lost(reason: &str) -> Diagnostic {
    Diagnostic::error(format!("this `musttail` call cannot be made a jump: {reason}"))
}

//! The native back end: one function's IR to its machine code. `pipeline.rs` reads top to bottom.
//!
//! This crate is internal to rewave and has no stable API.

mod allocate;
mod diagnostic;
mod emit;
mod facts;
mod finish;
mod flow;
mod footprint;
mod index;
mod info;
mod lir;
mod liveness;
mod lower;
mod mir;
mod optimise;
mod origin;
mod passes;
mod pipeline;
mod schedule;
mod select;
mod uniformity;
mod verify;

use rewave_ir::Function;
use rewave_isa::{Target, code::MachineCode, convention};

pub use rewave_opt::substitutes;

pub use self::{
    diagnostic::{Diagnostic, Severity},
    facts::ModuleFacts,
    footprint::{Footprint, Footprints},
    info::*,
    origin::{Cause, Origin, Purpose},
    passes::{Pass, PassSet, UnknownPass},
    pipeline::Stage,
    uniformity::is_uniform,
};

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
    footprints: &Footprints,
) -> Compiled {
    let mut diagnostics = info.warnings.clone();
    let result =
        pipeline::run(target, function, info, module, footprints, &mut diagnostics, &mut |_, _| {});
    match result {
        Ok((code, origins)) => Compiled { code: Some(code), origins, diagnostics },
        Err(error) => {
            diagnostics.push(error);
            Compiled { diagnostics, ..Compiled::default() }
        }
    }
}

/// The function as text after a stage, unless an error stops it sooner.
pub fn dump(
    target: Target,
    function: &Function,
    info: &FunctionInfo,
    module: &dyn ModuleFacts,
    footprints: &Footprints,
    stage: Stage,
) -> Option<String> {
    let mut text = None;
    let result = pipeline::run(
        target,
        function,
        info,
        module,
        footprints,
        &mut Vec::new(),
        &mut |reached, state| {
            if reached == stage {
                text = Some(state.to_string());
            }
        },
    );
    // An error in a later stage does not matter here.
    drop(result);
    text
}

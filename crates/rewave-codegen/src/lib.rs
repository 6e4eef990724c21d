//! The native back end: one function's IR to its machine code.
//!
//! This crate is internal to rewave and has no stable API.

mod diagnostic;
pub mod finish;
mod info;

use rewave_ir::{Function, SymbolFacts};
use rewave_isa::{Target, code::MachineCode};

pub use self::{
    diagnostic::{Diagnostic, Severity},
    info::*,
};

/// All that the back end may learn of the rest of the module.
pub trait ModuleFacts {
    fn symbol(&self, name: &str) -> Option<&SymbolFacts>;

    /// Called between passes. Unwinds if the result is no longer wanted.
    fn poll_cancelled(&self);
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compiled {
    /// `None` if any diagnostic is an error.
    pub code: Option<MachineCode>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn compile(_: Target, _: &Function, info: &FunctionInfo, _: &dyn ModuleFacts) -> Compiled {
    let mut diagnostics = info.warnings.clone();
    diagnostics
        .extend(diagnostic::unsupported::<()>("generating code").map_err(|e| e.at(None)).err());
    Compiled { code: None, diagnostics }
}

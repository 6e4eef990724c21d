//! The choice of who generates code.

pub use rewave_tools::{Llc, LlcNotFound};

use crate::Effort;

/// Who generates code from IR.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// rewave's own back end.
    #[default]
    Native,
    /// llc, run on one part of the module at a time. The figures are those of the whole module.
    Llvm(Llc),
}

impl Engine {
    /// With the effort among llc's flags, unless they name a level themselves.
    pub(crate) fn with_effort(&self, effort: Effort) -> Engine {
        match self {
            Engine::Llvm(llc) if effort == Effort::Minimal && !llc.has_level() => {
                Engine::Llvm(llc.clone().with_flags(["-O0"]))
            }
            _ => self.clone(),
        }
    }
}

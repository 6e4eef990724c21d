//! What lowering is told: the consumer's limits, and the rest of the module.

use crate::fragment::Interface;

/// What the consumer of the module accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Environment {
    /// The 4 of SPIR-V 1.4.
    pub minor_version: u8,
    /// `SPV_INTEL_inline_assembly`
    pub inline_assembly: bool,
    /// `SPV_KHR_linkonce_odr`
    pub linkonce_odr: bool,
}

/// All that lowering may learn of the rest of the module.
pub trait ModuleFacts {
    /// `None` for an alias, and for a symbol whose type SPIR-V cannot express.
    fn interface(&self, name: &str) -> Option<&Interface>;

    /// Whether the module has a body for this function, which is then no built-in.
    fn defines(&self, name: &str) -> bool;

    /// Whether this function is marked `dontcall-error`.
    fn forbids_calls(&self, name: &str) -> bool;

    /// Called between blocks. Unwinds if the result is no longer wanted.
    fn poll_cancelled(&self);
}

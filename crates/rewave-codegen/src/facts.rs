//! The back end's one way to the world outside a function.

use rewave_ir::SymbolFacts;

/// All that the back end may learn of the rest of the module.
pub trait ModuleFacts {
    fn symbol(&self, name: &str) -> Option<&SymbolFacts>;

    /// Called as each pass ends, with its name. Unwinds if the result is no longer wanted.
    fn after_pass(&self, pass: &'static str);
}

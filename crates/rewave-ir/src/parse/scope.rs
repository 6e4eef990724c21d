//! The rest of the module, as the parser sees it.

use crate::{Architecture, Attributes};

/// What an item may read of the rest of its module. Definitions are whole items, as split.
pub trait ModuleScope {
    fn type_definition(&self, name: &str) -> Option<&str>;
    fn metadata_definition(&self, id: u32) -> Option<&str>;
    fn attribute_group(&self, id: u32) -> Option<&Attributes>;
    fn architecture(&self) -> Architecture;
}

/// A module with nothing in it.
pub(super) struct EmptyScope;

impl ModuleScope for EmptyScope {
    fn type_definition(&self, _: &str) -> Option<&str> {
        None
    }

    fn metadata_definition(&self, _: u32) -> Option<&str> {
        None
    }

    fn attribute_group(&self, _: u32) -> Option<&Attributes> {
        None
    }

    fn architecture(&self) -> Architecture {
        Architecture::default()
    }
}

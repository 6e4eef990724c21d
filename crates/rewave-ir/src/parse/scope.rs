//! The rest of the module, as the parser sees it.

use crate::{Architecture, Attributes};

/// What an item may read of the rest of its module. Definitions are whole items, as split.
pub trait ModuleScope {
    fn type_definition(&self, name: &str) -> Option<&str>;
    fn metadata_definition(&self, id: u32) -> Option<&str>;
    fn attribute_group(&self, id: u32) -> Option<&Attributes>;
    fn architecture(&self) -> Architecture;
}

//! The rest of the module, as the parser of one item sees it.

use std::cell::RefCell;

use rewave_ir::{Architecture, Attributes, ModuleScope, split::Key};
use rustc_hash::FxHashSet;

use crate::{database::Db, inputs::Item};

/// Reads items one by one, so that salsa records just those that were looked at.
pub(crate) struct Scope<'db>(pub(crate) &'db dyn Db);

impl<'db> Scope<'db> {
    pub(crate) fn text(&self, key: Key) -> Option<&'db str> {
        let text = self.0.item(key).text(self.0);
        (!text.is_empty()).then_some(text)
    }
}

impl ModuleScope for Scope<'_> {
    fn type_definition(&self, name: &str) -> Option<&str> {
        self.text(Key::Type(name.into()))
    }

    fn metadata_definition(&self, id: u32) -> Option<&str> {
        self.text(Key::Metadata(id))
    }

    fn attribute_group(&self, id: u32) -> Option<&Attributes> {
        attribute_group(self.0, self.0.item(Key::AttributeGroup(id)))
    }

    fn architecture(&self) -> Architecture {
        architecture(self.0)
    }
}

/// A scope that also lists what is looked at, for the disk cache.
pub(super) struct RecordingScope<'db> {
    scope: Scope<'db>,
    reads: RefCell<FxHashSet<Key>>,
}

impl<'db> RecordingScope<'db> {
    pub(super) fn new(db: &'db dyn Db) -> Self {
        Self { scope: Scope(db), reads: RefCell::default() }
    }

    pub(super) fn into_reads(self) -> Box<[Item]> {
        let db = self.scope.0;
        self.reads.into_inner().into_iter().map(|key| db.item(key)).collect()
    }
}

impl ModuleScope for RecordingScope<'_> {
    fn type_definition(&self, name: &str) -> Option<&str> {
        self.reads.borrow_mut().insert(Key::Type(name.into()));
        self.scope.type_definition(name)
    }

    fn metadata_definition(&self, id: u32) -> Option<&str> {
        self.reads.borrow_mut().insert(Key::Metadata(id));
        self.scope.metadata_definition(id)
    }

    fn attribute_group(&self, id: u32) -> Option<&Attributes> {
        self.reads.borrow_mut().insert(Key::AttributeGroup(id));
        self.scope.attribute_group(id)
    }

    fn architecture(&self) -> Architecture {
        self.scope.architecture()
    }
}

#[salsa::tracked(returns(as_ref))]
pub(crate) fn attribute_group(db: &dyn Db, group: Item) -> Option<Attributes> {
    rewave_ir::parse_attribute_group(group.text(db), &Scope(db))
}

#[salsa::tracked(returns(copy))]
pub(crate) fn architecture(db: &dyn Db) -> Architecture {
    let triple = rewave_ir::parse_triple(db.item(Key::Triple).text(db));
    Architecture::of_triple(&triple.unwrap_or_default())
}

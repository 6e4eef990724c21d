//! Runs of neighbouring items, through which every fold over the module goes.
//!
//! A fold that read each function would have salsa check each after any edit. With a query for each
//! page in between, it checks one answer a page, and looks into only those that the edit reaches.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::{database::Db, inputs::Item};

/// On average.
const PAGE_LENGTH: u64 = 64;

#[salsa::tracked]
pub(crate) struct Page<'db> {
    #[returns(deref)]
    pub(crate) items: Vec<Item>,
}

#[salsa::tracked(returns(deref))]
pub(crate) fn symbol_pages(db: &dyn Db) -> Vec<Page<'_>> {
    paginate(db, db.module().symbols(db))
}

/// Those of the types, metadata and other items that are not symbols.
#[salsa::tracked(returns(deref))]
pub(crate) fn other_pages(db: &dyn Db) -> Vec<Page<'_>> {
    paginate(db, db.module().other_items(db))
}

/// Whether a page ends after an item depends on its name alone, so an insertion changes one page.
fn paginate<'db>(db: &'db dyn Db, items: &[Item]) -> Vec<Page<'db>> {
    let ends_page = |item: &Item| FxBuildHasher.hash_one(item.key(db)).is_multiple_of(PAGE_LENGTH);
    items.split_inclusive(ends_page).map(|items| Page::new(db, items.to_vec())).collect()
}

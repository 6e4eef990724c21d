//! Each item's errors and warnings, placed within its own text so that moving it changes none.

mod finding;
mod foreign;
mod launch;
mod settings;
mod spirv;
mod symbols;

use rewave_ir::split::Key;

pub(crate) use self::{finding::Finding, settings::check_engine};
use crate::{
    database::Db,
    inputs::Item,
    queries::source::{Page, Scope, other_pages, producer, symbol_pages},
};

#[salsa::tracked(returns(deref))]
pub(super) fn module_findings(db: &dyn Db) -> Vec<(Item, Finding)> {
    let of_symbols = symbol_pages(db).iter().flat_map(|&page| page_findings(db, page));
    of_symbols.chain(findings_outside_symbols(db)).cloned().collect()
}

/// Debug information has very many nodes. This spares an edit of a body checking their pages.
#[salsa::tracked(returns(deref))]
fn findings_outside_symbols(db: &dyn Db) -> Vec<(Item, Finding)> {
    other_pages(db).iter().flat_map(|&page| page_findings(db, page)).cloned().collect()
}

#[salsa::tracked(returns(deref))]
pub(crate) fn page_findings<'db>(db: &'db dyn Db, page: Page<'db>) -> Vec<(Item, Finding)> {
    let of_item = |&item: &Item| item_findings(db, item).into_iter().map(move |it| (item, it));
    page.items(db).iter().flat_map(of_item).collect()
}

/// Sorted by offset.
fn item_findings(db: &dyn Db, item: Item) -> Vec<Finding> {
    let mut found = Vec::new();
    // llc is the judge of its own input.
    match (item.key(db), producer(db).is_foreign()) {
        (Key::Symbol(_), false) => symbols::check(db, item, &mut found),
        (Key::Symbol(_), true) => foreign::check(db, item, &mut found),
        (key, false) => {
            let errors = rewave_ir::check_item(item.text(db), &Scope(db));
            found.extend(errors.iter().map(Finding::unreadable));
            found.extend(settings::check_setting(db, key));
            found.extend(settings::check_metadata(db, key));
        }
        (key, true) => found.extend(settings::check_setting(db, key)),
    }
    found.sort_by_key(|finding| finding.offset);
    found
}

//! The queries, and those of them that a host can build its own on.
//!
//! A host's query is a `#[salsa::tracked]` function of a [`Db`] and, if it is about one function, an
//! [`Item`]. It is memoized and cancelled as rewave's are, and runs again only when an answer that it
//! read has changed. [`Snapshot::query`](crate::Snapshot::query) asks it.
//!
//! ```
//! use rewave_db::{Db, FileId, Host, Item, Options, queries};
//!
//! #[salsa::tracked(returns(copy))]
//! fn is_leaf(db: &dyn Db, function: Item) -> bool {
//!     queries::function_report(db, function).callees.is_empty()
//! }
//!
//! let mut host = Host::new(Options::default());
//! host.set_text(FileId(0), "define void @f() { ret void }".into());
//! let snapshot = host.snapshot(FileId(0));
//! assert!(snapshot.query(|db| queries::functions(db).iter().all(|&it| is_leaf(db, it)))?);
//! # Ok::<(), rewave_db::Cancelled>(())
//! ```

// Each layer uses only those above it. A query is a few lines around a pure function of another
// crate. One with a large or volatile result is followed by small ones that pick from it, since an
// equal result stops an edit there.
pub(crate) mod source;

pub(crate) mod code;

pub(crate) mod resources;

pub(crate) mod answers;

pub use self::{
    answers::{
        diagnostics::diagnostics,
        explain::{explanation, listing, local_listing, start},
        report::{function_report, report},
    },
    source::functions,
};
use crate::{database::Db, inputs::Item};

/// The function of this name, without `@`, if the module defines one.
pub fn function(db: &dyn Db, name: &str) -> Option<Item> {
    let symbol = db.symbol(name);
    source::is_function(db, symbol).then_some(symbol)
}

/// An item's IR as it is written. It is empty for a function of assembly or of a binary.
pub fn text(db: &dyn Db, item: Item) -> &str {
    item.text(db)
}

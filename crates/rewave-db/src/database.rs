//! The salsa database and its inputs.

use std::{
    cell::RefCell,
    num::NonZeroUsize,
    sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard},
};

use rewave_ir::split::Key;
use rewave_isa::Target;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::{
    Cache, Progress,
    excerpt::Excerpt,
    ledger::Ledger,
    queries::{recall::Memento, settled::Settled},
    timings::Stopwatch,
};

/// A top-level item of the module, or a name that something mentions and nothing defines.
///
/// Inputs are never freed, so there is one for each key that was ever seen, and it is reused.
#[salsa::input(debug)]
pub(crate) struct Item {
    pub(crate) key: Key,
    /// Empty while the module has no such item.
    #[returns(deref)]
    pub(crate) text: Excerpt,
    /// The function of this name, while the module is assembly or a binary.
    #[default]
    pub(crate) imported: Option<Arc<rewave_resources::recover::Recovered>>,
}

impl Item {
    /// A symbol's name; empty for any other item.
    pub(crate) fn name(self, db: &dyn Db) -> &SmolStr {
        static NONE: SmolStr = SmolStr::new_static("");
        match self.key(db) {
            Key::Symbol(name) => name,
            _ => &NONE,
        }
    }
}

#[salsa::input(singleton)]
pub(crate) struct Module {
    /// In the order of the text.
    #[returns(deref)]
    pub(crate) symbols: Vec<Item>,
    #[returns(copy)]
    pub(crate) requested_target: Option<Target>,
    /// The node of the call graph that stands for whatever a pointer may lead to.
    #[returns(copy)]
    pub(crate) indirect: Item,
    #[default]
    pub(crate) engine: crate::Engine,
    #[default]
    #[returns(copy)]
    pub(crate) effort: crate::Effort,
    #[default]
    pub(crate) spirv: crate::SpirvOptions,
    /// `None` while the module is IR.
    #[default]
    pub(crate) imported: Option<crate::import::Contents>,
}

#[salsa::db]
pub(crate) trait Db: salsa::Database {
    fn item(&self, key: Key) -> Item;

    fn symbol(&self, name: &str) -> Item {
        self.item(Key::Symbol(name.into()))
    }

    /// Records that the back end has run on a function.
    fn note_compiled(&self, function: Item);

    /// No result depends on it, so it is no input.
    fn cache(&self) -> Option<&Cache>;

    /// What this thread has just been offered for a function, if anything.
    fn take_offer(&self, function: Item) -> Option<Arc<Memento>>;

    fn stopwatch(&self) -> &Stopwatch;

    /// Queries read it through [`crate::queries::settled`], and none runs while it is held.
    fn settled(&self) -> RwLockReadGuard<'_, Settled>;

    fn settled_mut(&self) -> RwLockWriteGuard<'_, Settled>;
}

#[salsa::db]
#[derive(Clone)]
pub(crate) struct Database {
    shared: Arc<Shared>,
    pub(crate) cache: Option<Arc<Cache>>,
    pub(crate) jobs: Option<NonZeroUsize>,
    pub(crate) stopwatch: Stopwatch,
    /// Only a snapshot's database is offered anything, so no offer outlives its revision.
    offer: RefCell<Option<(Item, Arc<Memento>)>>,
    storage: salsa::Storage<Self>,
}

#[derive(Default)]
struct Shared {
    items: RwLock<FxHashMap<Key, Item>>,
    compiled: Mutex<rustc_hash::FxHashSet<Item>>,
    ledger: Mutex<Ledger>,
    settled: RwLock<Settled>,
    progress: Progress,
}

impl Database {
    pub(crate) fn new(storage: salsa::Storage<Self>) -> Self {
        let (shared, cache, jobs, stopwatch, offer) = Default::default();
        let db = Self { shared, cache, jobs, stopwatch, offer, storage };
        let indirect = Item::new(&db, Key::Symbol("<indirect call>".into()), Excerpt::default());
        Module::new(&db, Vec::new(), None, indirect);
        db.ledger().forget_all();
        db
    }

    /// A cancelled analysis poisons the lock, but leaves the ledger sound.
    pub(crate) fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.shared.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A new item is born with its text, since setting that would take a revision.
    pub(crate) fn item_or_new(&self, key: Key, text: impl FnOnce() -> Excerpt) -> Item {
        let mut items = self.shared.items.write().unwrap_or_else(PoisonError::into_inner);
        *items.entry(key).or_insert_with_key(|key| Item::new(self, key.clone(), text()))
    }

    pub(crate) fn offer(&self, function: Item, memento: Memento) {
        self.offer.replace(Some((function, Arc::new(memento))));
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.shared.progress
    }

    pub(crate) fn take_compiled(&self) -> impl Iterator<Item = Item> {
        let mut compiled = self.shared.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::take(&mut *compiled).into_iter()
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn item(&self, key: Key) -> Item {
        let known =
            self.shared.items.read().unwrap_or_else(PoisonError::into_inner).get(&key).copied();
        known.unwrap_or_else(|| self.item_or_new(key, Excerpt::default))
    }

    fn note_compiled(&self, function: Item) {
        self.shared.compiled.lock().unwrap_or_else(PoisonError::into_inner).insert(function);
    }

    fn cache(&self) -> Option<&Cache> {
        self.cache.as_deref()
    }

    fn take_offer(&self, function: Item) -> Option<Arc<Memento>> {
        Some(self.offer.borrow_mut().take_if(|offer| offer.0 == function)?.1)
    }

    fn stopwatch(&self) -> &Stopwatch {
        &self.stopwatch
    }

    fn settled(&self) -> RwLockReadGuard<'_, Settled> {
        self.shared.settled.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn settled_mut(&self) -> RwLockWriteGuard<'_, Settled> {
        self.shared.settled.write().unwrap_or_else(PoisonError::into_inner)
    }
}

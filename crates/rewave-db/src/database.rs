//! The salsa database, and the services that queries take from it.
//!
//! None of those can make an answer differ. The table of items only interns names, the cache is
//! addressed by content, and the rest is written to but never read by a query.

use std::{
    cell::Cell,
    hash::Hash,
    sync::{Arc, Mutex, PoisonError, RwLock},
};

use rewave_cache::Cache;
use rewave_ir::split::Key;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    inputs::{Document, Item, ItemText, Module},
    timings::{QUERIES, Stopwatch},
};

/// The database of one file, as a query sees it. See [`queries`](crate::queries).
#[salsa::db]
pub trait Db: salsa::Database {
    #[doc(hidden)]
    fn services(&self) -> &Services;
}

/// Hosts cannot name this, and so cannot implement [`Db`].
#[derive(Clone, Default)]
pub struct Services {
    /// Inputs are never freed, so there is one for each key that was ever seen, and it is reused.
    items: Arc<RwLock<FxHashMap<Key, Item>>>,
    compiled: Arc<Mutex<FxHashSet<Item>>>,
    pub(crate) cache: Option<Arc<Cache>>,
    pub(crate) stopwatch: Stopwatch,
}

#[salsa::db]
#[derive(Clone)]
pub(crate) struct Database {
    pub(crate) services: Services,
    storage: salsa::Storage<Self>,
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn services(&self) -> &Services {
        &self.services
    }
}

impl Database {
    pub(crate) fn new(storage: salsa::Storage<Self>) -> Self {
        let db = Self { services: Services::default(), storage };
        Module::create(&db);
        db
    }

    pub(crate) fn view(&self) -> &dyn Db {
        self
    }
}

impl dyn Db + '_ {
    pub(crate) fn module(&self) -> Module {
        Module::get(self)
    }

    pub(crate) fn document(&self) -> &Document {
        self.module().document(self)
    }

    pub(crate) fn indirect(&self) -> Item {
        self.module().indirect(self)
    }

    /// The item of a key, even if the module has none, so that a query can depend on its absence.
    pub(crate) fn item(&self, key: Key) -> Item {
        let items = self.services().items.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(&item) = items.get(&key) {
            return item;
        }
        drop(items);
        self.item_or_insert_with(key, |key| Item::create(self, key, ItemText::default(), None))
    }

    pub(crate) fn item_or_insert_with(&self, key: Key, create: impl FnOnce(Key) -> Item) -> Item {
        let mut items = self.services().items.write().unwrap_or_else(PoisonError::into_inner);
        *items.entry(key).or_insert_with_key(|key| create(key.clone()))
    }

    pub(crate) fn symbol(&self, name: &str) -> Item {
        self.item(Key::Symbol(name.into()))
    }

    pub(crate) fn stopwatch(&self) -> &Stopwatch {
        &self.services().stopwatch
    }

    /// Records that code has been generated for a function.
    pub(crate) fn note_compiled(&self, function: Item) {
        self.services().compiled.lock().unwrap_or_else(PoisonError::into_inner).insert(function);
    }

    pub(crate) fn take_compiled(&self) -> FxHashSet<Item> {
        let mut compiled = self.services().compiled.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::take(&mut *compiled)
    }

    /// How every query uses the disk cache, if the host has one.
    ///
    /// `inputs` must read through salsa all that `compute` would, so that the calling query has the
    /// same reasons to run again either way. If it gives `None`, the cache is passed by.
    pub(crate) fn cached<K: Hash, T: Serialize + DeserializeOwned>(
        &self,
        inputs: impl FnOnce() -> Option<K>,
        is_usable: impl Fn(&T) -> bool,
        compute: impl FnOnce() -> T,
    ) -> T {
        self.cached_in(self.services().cache.as_deref(), inputs, is_usable, compute)
    }

    /// [`Self::cached`] without the server, for what is computed sooner than a request is answered.
    pub(crate) fn cached_locally<K: Hash, T: Serialize + DeserializeOwned>(
        &self,
        inputs: impl FnOnce() -> Option<K>,
        is_usable: impl Fn(&T) -> bool,
        compute: impl FnOnce() -> T,
    ) -> T {
        let cache = self.services().cache.as_deref().map(Cache::local);
        self.cached_in(cache.as_ref(), inputs, is_usable, compute)
    }

    fn cached_in<K: Hash, T: Serialize + DeserializeOwned>(
        &self,
        cache: Option<&Cache>,
        inputs: impl FnOnce() -> Option<K>,
        is_usable: impl Fn(&T) -> bool,
        compute: impl FnOnce() -> T,
    ) -> T {
        let Some(cache) = cache else { return compute() };
        let Some(inputs) = inputs() else { return compute() };
        let stopwatch = self.stopwatch();
        let stage = Cell::new("read the cache");
        stopwatch.lap(QUERIES);
        let value = rewave_cache::memoize(cache, inputs, is_usable, || {
            stopwatch.lap(stage.replace("write the cache"));
            let value = compute();
            stopwatch.lap(QUERIES);
            value
        });
        stopwatch.lap(stage.get());
        value
    }
}

//! One file of a host.
//!
//! Each has a salsa database of its own. Modules share no symbols, and in one database a change to
//! any would cancel the work on all.

use std::{
    ops::Range,
    sync::{Arc, atomic::AtomicBool},
};

use salsa::{Database as _, Setter};

use crate::{
    Options, Snapshot, Text,
    database::{Database, Module},
    import::Import,
    source::Source,
};

pub(crate) struct File {
    pub(crate) db: Database,
    source: Arc<Source>,
    is_analysed: Arc<AtomicBool>,
}

impl File {
    pub(crate) fn new(options: &Options) -> Self {
        Self::with_storage(options, salsa::Storage::new(None))
    }

    pub(crate) fn with_storage(options: &Options, storage: salsa::Storage<Database>) -> Self {
        let db = Database::new(storage);
        let mut file = Self { db, source: Arc::default(), is_analysed: Arc::default() };
        file.set_options(options);
        file
    }

    pub(crate) fn text(&self) -> &Text {
        &self.source.text
    }

    pub(crate) fn set_text(&mut self, text: String) {
        self.begin_change();
        Arc::make_mut(&mut self.source).replace(&mut self.db, text);
        self.db.stopwatch.lap("split");
    }

    pub(crate) fn set_assembly(&mut self, text: String) {
        self.begin_change();
        let target = Module::get(&self.db).requested_target(&self.db);
        Arc::make_mut(&mut self.source).import_assembly(&mut self.db, text, target);
        self.db.stopwatch.lap("assemble");
    }

    pub(crate) fn set_binary(&mut self, binary: Import) {
        self.begin_change();
        Arc::make_mut(&mut self.source).import(&mut self.db, String::new(), binary);
    }

    /// Expects a range that the text has checked.
    pub(crate) fn edit(&mut self, range: Range<usize>, text: &str) {
        if self.is_assembly() {
            let old = self.text();
            return self.set_assembly([&old[..range.start], text, &old[range.end..]].concat());
        }
        self.begin_change();
        Arc::make_mut(&mut self.source).edit(&mut self.db, range, text);
        self.db.stopwatch.lap("split");
    }

    pub(crate) fn set_options(&mut self, options: &Options) {
        self.begin_change();
        let (module, target) = (Module::get(&self.db), options.target.map(|target| target.0));
        let engine = options.engine.with_effort(options.effort);
        if (module.engine(&self.db), module.effort(&self.db)) != (&engine, options.effort) {
            module.set_engine(&mut self.db).to(engine);
            module.set_effort(&mut self.db).to(options.effort);
            self.db.ledger().forget_all();
        }
        if *module.spirv(&self.db) != options.spirv {
            module.set_spirv(&mut self.db).to(options.spirv.clone());
            self.db.ledger().forget_all();
        }
        if module.requested_target(&self.db) != target {
            module.set_requested_target(&mut self.db).to(target);
            self.db.ledger().forget_all();
            if self.is_assembly() {
                self.set_assembly(self.text().to_string());
            }
        }
        (self.db.cache, self.db.jobs) = (options.cache.clone().map(Arc::new), options.jobs);
        self.db.stopwatch.set_running(options.records_timings);
    }

    fn is_assembly(&self) -> bool {
        self.source.import.as_ref().is_some_and(|import| import.is_assembly())
    }

    /// Cancels the snapshots that exist, and waits for them.
    pub(crate) fn begin_change(&mut self) {
        self.db.synthetic_write(salsa::Durability::LOW);
        self.is_analysed = Arc::default();
        self.db.stopwatch.restart();
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        let (source, is_analysed) = (self.source.clone(), self.is_analysed.clone());
        Snapshot { source, is_analysed, db: self.db.clone() }
    }

    pub(crate) fn take_compiled(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.db.take_compiled().map(|item| item.name(&self.db).to_string()).collect();
        names.sort_unstable();
        names
    }
}

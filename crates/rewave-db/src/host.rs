//! The side of the database that takes changes.

use std::{
    ops::Range,
    sync::{Arc, atomic::AtomicBool},
};

use salsa::{Database as _, Setter};

use crate::{
    BadRange, Options, Progress, Snapshot, Text,
    database::{Database, Module},
    source::Source,
};

/// One module and all that has been computed about it.
///
/// A change cancels the snapshots that exist, and waits until they are dropped. So a thread must
/// drop its own snapshots before it makes a change.
pub struct Host {
    pub(crate) db: Database,
    options: Options,
    source: Arc<Source>,
    is_analysed: Arc<AtomicBool>,
}

impl Host {
    /// A host with an empty module.
    pub fn new(options: Options) -> Self {
        Self::with_storage(options, salsa::Storage::new(None))
    }

    pub(crate) fn with_storage(options: Options, storage: salsa::Storage<Database>) -> Self {
        let mut db = Database::new(storage, options.target.map(|target| target.0));
        db.cache = options.cache.clone().map(Arc::new);
        Module::get(&db).set_engine(&mut db).to(options.engine.clone());
        Self { db, options, source: Arc::default(), is_analysed: Arc::default() }
    }

    /// The module's text.
    pub fn text(&self) -> &Text {
        &self.source.text
    }

    /// Replaces the module's text. Only the part that differs is read again.
    ///
    /// Text over [`MAX_MODULE_BYTES`](crate::MAX_MODULE_BYTES) is dropped, with a diagnostic.
    pub fn set_text(&mut self, text: String) {
        self.begin_change();
        Arc::make_mut(&mut self.source).replace(&mut self.db, text);
    }

    /// Replaces the module by AMDGPU assembly. The whole text is read again, and only the
    /// functions that differ are analysed again.
    pub fn set_assembly(&mut self, text: String) {
        self.begin_change();
        let target = self.options.target.map(|target| target.0);
        Arc::make_mut(&mut self.source).import_assembly(&mut self.db, text, target);
    }

    /// Replaces the module by the code objects in a file: a code object, a relocatable object, an
    /// offload bundle, or a program or library that embeds them. The target of the options, as they
    /// are now, picks among several. After an error the module is as it was.
    pub fn set_binary(&mut self, bytes: &[u8]) -> Result<(), crate::BinaryError> {
        let binary = crate::import::Import::binary(bytes, self.options.target.map(|it| it.0))?;
        self.begin_change();
        Arc::make_mut(&mut self.source).import(&mut self.db, String::new(), binary);
        Ok(())
    }

    /// Replaces a range of bytes. In IR, an edit within a function's body costs what that function
    /// and its moved callers do, however large the module is. Assembly is read again whole.
    pub fn edit(&mut self, range: Range<usize>, text: &str) -> Result<(), BadRange> {
        self.source.text.check(&range)?;
        if self.is_assembly() {
            let old = self.text();
            self.set_assembly([&old[..range.start], text, &old[range.end..]].concat());
            return Ok(());
        }
        self.begin_change();
        Arc::make_mut(&mut self.source).edit(&mut self.db, range, text);
        Ok(())
    }

    /// Cancels the snapshots that exist and waits for them, as a change does.
    pub fn cancel(&mut self) {
        self.begin_change();
    }

    /// A handle on how far the analysis has come.
    pub fn progress(&self) -> Progress {
        self.db.progress().clone()
    }

    /// Replaces the options.
    pub fn set_options(&mut self, options: Options) {
        if options.target != self.options.target {
            self.begin_change();
            let target = options.target.map(|target| target.0);
            Module::get(&self.db).set_requested_target(&mut self.db).to(target);
            self.db.ledger().forget_all();
        }
        if options.engine != self.options.engine {
            self.begin_change();
            Module::get(&self.db).set_engine(&mut self.db).to(options.engine.clone());
            self.db.ledger().forget_all();
        }
        self.db.cache = options.cache.clone().map(Arc::new);
        let before = std::mem::replace(&mut self.options, options);
        if self.is_assembly() && before.target != self.options.target {
            self.set_assembly(self.text().to_string());
        }
    }

    fn is_assembly(&self) -> bool {
        self.source.import.as_ref().is_some_and(|import| import.is_assembly())
    }

    fn begin_change(&mut self) {
        self.db.synthetic_write(salsa::Durability::LOW);
        self.is_analysed = Arc::default();
    }

    /// A view of the module as it is now.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            source: self.source.clone(),
            is_analysed: self.is_analysed.clone(),
            jobs: self.options.jobs,
            db: self.db.clone(),
        }
    }

    /// The functions whose machine code was generated since the last call, sorted by name.
    pub fn take_compiled(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.db.take_compiled().map(|item| item.name(&self.db).to_string()).collect();
        names.sort_unstable();
        names
    }
}

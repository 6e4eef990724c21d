//! One file of a host.
//!
//! Each has a salsa database of its own. Modules share no symbols, and in one database a change to
//! any would cancel the work on all.

use std::{ops::Range, sync::Arc};

use rewave_ir::limits::MODULE_BYTES;
use rewave_source::Generated;
use salsa::{Database as _, Setter};

use super::{
    changes::Change,
    scheduler::{Scheduler, Stale},
    snapshot::Snapshot,
};
use crate::{
    database::Database,
    inputs::{Document, FOCUS, Format, Import, Item},
    model::{BadFunction, Options, Target},
    text::Text,
};

pub(super) struct File {
    pub(super) db: Database,
    scheduler: Scheduler,
    own_target: Option<Target>,
    /// The function whose text has the durability [`FOCUS`].
    focus: Option<Item>,
}

impl File {
    pub(super) fn new(options: &Options) -> Self {
        Self::with_storage(options, salsa::Storage::new(None))
    }

    pub(super) fn with_storage(options: &Options, storage: salsa::Storage<Database>) -> Self {
        let db = Database::new(storage);
        let mut file = Self { db, scheduler: Scheduler::default(), own_target: None, focus: None };
        file.set_options(options);
        file
    }

    pub(super) fn text(&self) -> &Text {
        &self.db.view().document().text
    }

    fn format(&self) -> Format {
        self.db.view().module().format(&self.db)
    }

    pub(super) fn set_text(&mut self, text: String) {
        self.change("split", |change| change.replace_ir(text));
    }

    pub(super) fn set_text_and_code(&mut self, text: String, code: Generated) {
        self.change("split", |change| change.replace_ir_and_code(text, code));
    }

    pub(super) fn set_assembly(&mut self, text: String) {
        if text.len() > MODULE_BYTES {
            return self.set_text(text);
        }
        let target = self.db.view().module().requested_target(&self.db);
        self.change("assemble", |change| {
            let import = Import::assembly(&text, target);
            change.import(Format::Assembly(import.target()), text, import);
        });
    }

    pub(super) fn set_binary(&mut self, binary: Import) {
        let format = Format::Binary(binary.target());
        self.change("split", |change| change.import(format, String::new(), binary));
    }

    /// Expects a range that the text has checked.
    pub(super) fn edit(&mut self, range: Range<usize>, text: &str) {
        if let Format::Assembly(_) = self.format() {
            let old = self.text();
            self.set_assembly([&old[..range.start], text, &old[range.end..]].concat());
        } else {
            self.change("split", |change| change.edit_ir(range, text));
        }
    }

    pub(super) fn set_symbol(&mut self, name: &str, text: &str) -> Result<(), BadFunction> {
        if self.format() != Format::Ir {
            return Err(BadFunction::NotIr);
        }
        let db = self.db.view();
        let document = db.document();
        match document.piece_of.get(&db.symbol(name)) {
            Some(&piece) => self.edit(document.range(piece), text),
            None => {
                let end = document.text.len();
                self.edit(end..end, &format!("\n{text}\n"));
            }
        }
        Ok(())
    }

    /// Takes the document out of the database while it changes, which spares a copy.
    fn change(&mut self, stage: &'static str, apply: impl FnOnce(&mut Change<'_>)) {
        let module = self.db.view().module();
        let document = module.set_document(&mut self.db).to(Document::default());
        self.db.services.stopwatch.restart();
        let mut change = Change::new(&mut self.db, document, &mut self.focus);
        apply(&mut change);
        let document = change.finish(&self.scheduler);
        module.set_document(&mut self.db).to(document);
        self.db.services.stopwatch.lap(stage);
    }

    pub(super) fn own_target(&self) -> Option<Target> {
        self.own_target
    }

    pub(super) fn set_own_target(&mut self, target: Option<Target>, options: &Options) {
        self.own_target = target;
        self.set_options(options);
    }

    pub(super) fn set_options(&mut self, options: &Options) {
        self.cancel();
        self.scheduler.invalidate(Stale::Anything);
        self.scheduler.jobs = options.jobs;
        let db = &mut self.db;
        db.services.cache = options.cache.clone().map(Arc::new);
        db.services.stopwatch.set_running(options.records_timings);

        let module = db.view().module();
        let llc = options.llc();
        if module.llc(db) != llc.as_ref() {
            module.set_llc(db).to(llc);
        }
        if module.passes(db) != options.passes() {
            module.set_passes(db).to(options.passes());
        }
        if *module.spirv(db) != options.spirv {
            module.set_spirv(db).to(options.spirv.clone());
        }
        let target = self.own_target.or(options.target).map(Into::into);
        if module.requested_target(db) != target {
            module.set_requested_target(db).to(target);
            if let Format::Assembly(_) = self.format() {
                self.set_assembly(self.text().to_string());
            }
        }
    }

    /// Cancels the snapshots that exist, and waits for them.
    pub(super) fn cancel(&mut self) {
        self.db.synthetic_write(FOCUS);
        self.scheduler.invalidate(Stale::Focus);
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.db.clone(), self.scheduler.clone())
    }

    pub(super) fn take_compiled(&self) -> Vec<String> {
        let compiled = self.db.view().take_compiled();
        let mut names = Vec::from_iter(compiled.iter().map(|item| item.name(&self.db).to_string()));
        names.sort_unstable();
        names
    }
}

//! Chooses what to ask, in which order and on which thread. It never supplies an answer.
//!
//! It runs before the first question about a changed file, and drops all that it is told. Any query
//! would give the same answer without it, but on one thread, and on a stack as deep as the calls.

use std::{
    cmp::Reverse,
    num::NonZeroUsize,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use rustc_hash::FxHashSet;

use super::threads;
use crate::{
    database::{Database, Db},
    inputs::{Batch, Item},
    progress::Progress,
    queries::{
        answers::{
            audit::audit_defects, findings::page_findings, output::page_resources,
            report::page_figures,
        },
        code::{batches::batch_code, llc, slices, spirv},
        resources::{
            hints,
            local::{local_usage, page_summaries},
            reach::reach,
            regions::checkpoints,
        },
        source::{Page, Producer, declaration, function_ir, functions, producer, symbol_pages},
    },
};

/// Functions are ranked by their text's size in steps of this.
const LARGE_BYTES: usize = 1 << 14;
/// Roughly what the small queries about one item take, and a run of llc.
const QUERY_MICROS: usize = 3;
const LLC_MICROS: usize = 50_000;

/// What may have changed since the scheduler last finished.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stale {
    #[default]
    Nothing,
    /// At most the body that is being edited, which is too little to share among threads.
    Focus,
    /// The same, but it is another body than before. So salsa must check them all.
    NewFocus,
    Anything,
}

#[derive(Default)]
struct Pending {
    stale: Stale,
    /// Whether all functions' figures are to be checked, once a report is asked for.
    are_figures_stale: bool,
    /// The same for their resource symbols, and a build.
    are_symbols_stale: bool,
    /// Items that the module no longer has, and whose results may still take memory.
    removed: FxHashSet<Item>,
}

#[derive(Clone, Default)]
pub(super) struct Scheduler {
    pending: Arc<Mutex<Pending>>,
    pub(super) jobs: Option<NonZeroUsize>,
    pub(super) progress: Progress,
}

impl Scheduler {
    /// A cancelled run poisons the lock, and leaves the file as stale as it was.
    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn invalidate(&self, what: Stale) {
        let mut pending = self.pending();
        pending.stale = pending.stale.max(what);
    }

    pub(super) fn release(&self, removed: Vec<Item>) {
        self.pending().removed.extend(removed);
    }

    /// Other threads that ask meanwhile wait for it.
    pub(super) fn run(&self, db: &Database) {
        let mut pending = self.pending();
        // salsa frees a function's IR and code when it learns that there are none.
        for &item in pending.removed.iter().filter(|item| !item.name(db).is_empty()) {
            function_ir(db, item);
        }
        match pending.stale {
            Stale::Nothing => {}
            // With any other producer, one body can bear on the code of others.
            Stale::Focus if producer(db) == Producer::Native => join_callees_first(db),
            Stale::NewFocus => {
                self.for_each_page(db, |db, page| _ = page_summaries(db, page));
                self.check_by_page(db, &mut pending);
            }
            Stale::Focus | Stale::Anything => {
                self.generate_code(db);
                self.check_by_page(db, &mut pending);
            }
        }
        pending.stale = Stale::Nothing;
        pending.removed = FxHashSet::default();
    }

    fn generate_code(&self, db: &Database) {
        let symbols = db.view().module().symbols(db);
        let declare = |db: &dyn Db, &symbol: &Item| _ = declaration(db, symbol);
        threads::for_each(db, self.jobs, symbols, |_| QUERY_MICROS, declare);

        match producer(db) {
            Producer::Native => self.load_batches(db),
            Producer::Spirv => {
                return self.for_each_by_size(db, symbols, |db, symbol| {
                    if spirv::is_definition(db, symbol) {
                        spirv::fragment(db, symbol);
                    }
                });
            }
            Producer::Llc => {
                let slices = slices::largest_first(db);
                self.count(db, &slices, |_| LLC_MICROS, |db, &slice| _ = llc::output(db, slice));
            }
            Producer::Clang | Producer::Assembly | Producer::Binary => {}
        }
        self.for_each_by_size(db, functions(db), |db, function| _ = local_usage(db, function));
    }

    /// A batch that the cache lacks compiles its functions, so each is one task.
    fn load_batches(&self, db: &Database) {
        let slots = functions(db).iter().filter_map(|function| function.batch(db));
        let mut batches: Vec<_> = slots.map(|(batch, _)| batch).collect();
        batches.dedup();
        let micros = |batch: &Batch| {
            batch.functions(db).iter().map(|&function| micros_to_compile(db, function)).sum()
        };
        batches.sort_by_cached_key(|batch| Reverse::<usize>(micros(batch)));
        self.count(db, &batches, micros, |db, &batch| _ = batch_code(db, batch));
    }

    fn check_by_page(&self, db: &Database, pending: &mut Pending) {
        join_callees_first(db);
        self.for_each_page(db, |db, page| _ = page_findings(db, page));
        pending.are_figures_stale = true;
        pending.are_symbols_stale = true;
    }

    /// A build has no need of these, and each lists all the unknown functions that it reaches.
    pub(super) fn prepare_report(&self, db: &Database) {
        let mut pending = self.pending();
        if pending.are_figures_stale {
            if producer(db).is_foreign() {
                self.audit(db);
            }
            self.for_each_page(db, |db, page| _ = page_figures(db, page));
            pending.are_figures_stale = false;
        }
    }

    pub(super) fn prepare_output(&self, db: &Database) {
        let mut pending = self.pending();
        if pending.are_symbols_stale {
            self.for_each_page(db, |db, page| _ = page_resources(db, page));
            pending.are_symbols_stale = false;
        }
    }

    fn for_each_page(&self, db: &Database, ask: impl for<'db> Fn(&'db dyn Db, Page<'db>) + Sync) {
        let pages = symbol_pages(db);
        let micros = |&number: &usize| QUERY_MICROS * pages[number].items(db).len();
        // A page is bound to the handle that gave it, so each thread looks its own up.
        let numbers = Vec::from_iter(0..pages.len());
        threads::for_each(db, self.jobs, &numbers, micros, |db, &number| {
            ask(db, symbol_pages(db)[number]);
        });
    }

    pub(super) fn audit(&self, db: &Database) {
        let micros = |&function: &Item| micros_to_compile(db, function);
        threads::for_each(db, self.jobs, functions(db), micros, |db, &function| {
            audit_defects(db, function);
        });
    }

    /// Surveys every function for performance hints, which few questions need.
    pub(super) fn survey(&self, db: &Database) {
        let micros = |&function: &Item| micros_to_compile(db, function) / 10;
        threads::for_each(db, self.jobs, functions(db), micros, |db, &function| {
            function_ir(db, function).inspect(|&ir| _ = hints::survey(db, ir));
        });
    }

    /// The largest go first, so that no thread is left alone with one at the end. The rest keep the
    /// order in which their results lie in memory.
    fn for_each_by_size(&self, db: &Database, items: &[Item], ask: impl Fn(&dyn Db, Item) + Sync) {
        let mut items = items.to_vec();
        items.sort_by_cached_key(|item| Reverse(item.text(db).len() / LARGE_BYTES));
        self.count(db, &items, |&item| micros_to_compile(db, item), |db, &item| ask(db, item));
    }

    /// [`threads::for_each`], with each task as a step of the progress.
    fn count<T: Sync>(
        &self,
        db: &Database,
        tasks: &[T],
        micros: impl Fn(&T) -> usize,
        ask: impl Fn(&dyn Db, &T) + Sync,
    ) {
        self.progress.start(tasks.len());
        threads::for_each(db, self.jobs, tasks, micros, |db, task| {
            ask(db, task);
            self.progress.advance();
        });
    }
}

/// A function's resources are a query that asks for its callees', and salsa nests them on the stack.
fn join_callees_first(db: &dyn Db) {
    for node in checkpoints(db) {
        reach(db, node);
    }
}

/// About how long it takes to compile a function, in microseconds.
fn micros_to_compile(db: &dyn Db, function: Item) -> usize {
    let bytes_per_micro = if producer(db) == Producer::Spirv { 100 } else { 24 };
    let imported = function.imported(db).as_ref().map_or(0, |it| it.code.bytes.len());
    10 + (function.text(db).len() + imported) / bytes_per_micro
}

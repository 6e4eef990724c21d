//! The side of the database that answers.

use std::{ops::Range, panic::AssertUnwindSafe, sync::Arc};

use salsa::Database as _;

use super::scheduler::Scheduler;
use crate::{
    database::{Database, Db},
    model::{
        BuildError, Cancelled, Definition, Diagnostic, DumpError, Emit, Explanation,
        FunctionReport, Listing, Namespace, Occupancy, Parameter, Report, SourceLine, Stage,
        ValueFacts, WhatIf,
    },
    progress::Progress,
    queries::{
        self,
        answers::{dump, explain, outline, output, report},
        source::{Producer, producer},
    },
    text::Text,
    timings::{QUERIES, Timing},
};

/// A view of one file of a [`Host`](crate::Host). It can be cloned and sent to other threads.
#[derive(Clone)]
pub struct Snapshot {
    scheduler: Scheduler,
    db: Database,
}

impl Snapshot {
    pub(super) fn new(db: Database, scheduler: Scheduler) -> Self {
        Self { scheduler, db }
    }

    /// Asks any of rewave's [`queries`], or a host's own. Every other answer comes this way too.
    pub fn query<'a, T>(&'a self, question: impl FnOnce(&'a dyn Db) -> T) -> Result<T, Cancelled> {
        catch_cancellation(|| {
            self.db.unwind_if_revision_cancelled();
            let stopwatch = &self.db.services.stopwatch;
            stopwatch.restart();
            self.scheduler.run(&self.db);
            stopwatch.time(QUERIES, || question(&self.db))
        })
    }

    /// The module's text.
    pub fn text(&self) -> &Text {
        &self.db.view().document().text
    }

    /// A handle on how far the analysis of this file has come, now and after later changes.
    pub fn progress(&self) -> Progress {
        self.scheduler.progress.clone()
    }

    /// Where the time spent on this file has gone, in the order in which the stages were first
    /// reached. Empty unless [`Options::records_timings`](crate::Options::records_timings) is set.
    pub fn timings(&self) -> Vec<Timing> {
        self.db.services.stopwatch.totals()
    }

    /// Whether the module is `spirv64` IR, which is built as SPIR-V and has no resource figures.
    /// It waits for no analysis.
    pub fn is_spirv(&self) -> Result<bool, Cancelled> {
        catch_cancellation(|| producer(&self.db) == Producer::Spirv)
    }

    /// Errors and warnings, in the order of the text.
    pub fn diagnostics(&self) -> Result<Vec<Diagnostic>, Cancelled> {
        self.query(|db| queries::diagnostics(db).to_vec())
    }

    /// The resource usage of every function. One with errors is listed without figures.
    pub fn report(&self) -> Result<Report, Cancelled> {
        self.query(|db| {
            self.scheduler.prepare_report(&self.db);
            queries::report(db).clone()
        })
    }

    /// [`report`](Self::report), whose [`Defect`](crate::Defect)s have the audit's findings even
    /// for rewave's own code. Other code is audited for any report.
    pub fn audited_report(&self) -> Result<Report, Cancelled> {
        self.query(|db| {
            self.scheduler.audit(&self.db);
            self.scheduler.prepare_report(&self.db);
            report::audited_report(db).clone()
        })
    }

    /// [`audited_report`](Self::audited_report), with the [`Hints`](crate::Hints) of each function
    /// that has IR.
    pub fn report_with_hints(&self) -> Result<Report, Cancelled> {
        self.query(|db| {
            self.scheduler.audit(&self.db);
            self.scheduler.prepare_report(&self.db);
            self.scheduler.survey(&self.db);
            explain::report_with_hints(db).clone()
        })
    }

    /// What a function takes. `None` if it has no IR.
    pub fn parameters(&self, name: &str) -> Result<Option<Vec<Parameter>>, Cancelled> {
        self.query(|db| outline::parameters(db, queries::function(db, name)?))
    }

    /// One function's part of the report, by its name without `@`.
    pub fn function(&self, name: &str) -> Result<Option<FunctionReport>, Cancelled> {
        self.query(|db| Some(queries::function_report(db, queries::function(db, name)?).clone()))
    }

    /// The compiled module.
    pub fn build(&self, emit: Emit) -> Result<Vec<u8>, BuildError> {
        self.build_shared(emit).map(Arc::unwrap_or_clone)
    }

    /// [`build`](Self::build) without a copy of the bytes, which the database also holds.
    pub fn build_shared(&self, emit: Emit) -> Result<Arc<Vec<u8>>, BuildError> {
        self.query(|db| {
            self.scheduler.prepare_output(&self.db);
            output::output(db, db.module(), emit).clone()
        })?
    }

    /// What limits a function's occupancy and what fills its scratch. `None` if the module defines
    /// no function of this name.
    pub fn why(&self, function: &str, what_if: WhatIf) -> Result<Option<Explanation>, Cancelled> {
        self.query(|db| {
            let function = queries::function(db, function)?;
            let mut explanation = queries::explanation(db, function).clone();
            explanation.occupancy = explain::occupancy(db, function, what_if);
            Some(explanation)
        })
    }

    /// A kernel's occupancy in some launch: the part of [`why`](Self::why) that takes no time.
    /// `None` if the module defines no such kernel, or it has errors.
    pub fn occupancy(&self, kernel: &str, what_if: WhatIf) -> Result<Option<Occupancy>, Cancelled> {
        self.query(|db| explain::occupancy(db, queries::function(db, kernel)?, what_if))
    }

    /// A function's instructions, with their places and the registers that are live at each.
    /// `None` if the module defines no such function, or it has no code.
    pub fn listing(&self, function: &str) -> Result<Option<Listing>, Cancelled> {
        self.query(|db| queries::listing(db, queries::function(db, function)?).cloned())
    }

    /// One function as text, at a stage of the native back end.
    pub fn dump(&self, function: &str, stage: Stage) -> Result<String, DumpError> {
        self.query(|db| {
            let unknown = || DumpError::NoSuchFunction(function.to_owned());
            let function = queries::function(db, function).ok_or_else(unknown)?;
            dump::dump(db, function, stage).ok_or(DumpError::NotReached)
        })?
    }

    /// The definitions that touch a range of bytes, in order. It waits for no analysis.
    pub fn definitions(&self, range: Range<usize>) -> Vec<Definition> {
        outline::definitions(self.db.view().document(), range)
    }

    /// The first definition of a name. It waits for no analysis.
    pub fn definition(&self, namespace: Namespace, name: &str) -> Option<Definition> {
        outline::definition(&self.db, namespace, name)
    }

    /// Where the line of IR at an offset comes from, by its debug information or else its function's:
    /// the place itself, then each call that it was inlined through.
    pub fn source_lines(&self, offset: usize) -> Result<Vec<SourceLine>, Cancelled> {
        self.query(|db| outline::source_lines(db, offset))
    }

    /// The IR value whose definition is the last to start at or before an offset, such as that of its
    /// `%name`. `None` if its function has errors.
    pub fn value(&self, offset: usize) -> Result<Option<ValueFacts>, Cancelled> {
        self.query(|db| outline::value(db, offset))
    }
}

fn catch_cancellation<T>(work: impl FnOnce() -> T) -> Result<T, Cancelled> {
    salsa::Cancelled::catch(AssertUnwindSafe(work)).map_err(|_| Cancelled)
}

//! The report, a page of functions at a time.

use std::sync::Arc;

use rewave_report::analysis::{self, Launch, OwnCode, ReportPage, Totals, Unknowns};

use super::audit::audit_defects;
use crate::{
    database::Db,
    inputs::Item,
    model::{Defect, FunctionReport, Report},
    queries::{
        resources::{
            foreign::{defects, unknowns},
            kernels::reached_lds,
            launch::launch,
            local::{Spills, Summary, page_summaries},
            totals::{maxima, spill_totals, spills},
        },
        source::{Page, Producer, Scope, functions, producer, symbol_pages, target},
    },
};

/// The resource usage of every function.
#[salsa::tracked]
pub fn report(db: &dyn Db) -> Report {
    let pages = symbol_pages(db).iter().map(|&page| page_report(db, page).clone());
    analysis::report(target(db), producer(db).generator(), maxima(db), pages.collect())
}

/// The report, with what the audit finds even in rewave's own code. That is left out of [`report`],
/// which every edit waits for.
#[salsa::tracked]
pub(crate) fn audited_report(db: &dyn Db) -> Report {
    if producer(db) != Producer::Native {
        return report(db).clone();
    }
    let defects = functions(db).iter().map(|&function| audit_defects(db, function));
    analysis::with_defects(report(db), defects)
}

/// One function's part of the report. It changes only when one of its figures does.
#[salsa::tracked]
pub fn function_report(db: &dyn Db, function: Item) -> FunctionReport {
    with_spills(figures(db, &Summary::of(db, function)), spills(db, function))
}

/// Spill totals depend on every body, so they are added last, where they cost one check a page.
#[salsa::tracked]
fn page_report<'db>(db: &'db dyn Db, page: Page<'db>) -> ReportPage {
    let totals = spill_totals(db);
    let complete = |(function, figures): &(Item, Arc<FunctionReport>)| match totals.get(function) {
        Some(&spills) => Arc::new(with_spills((**figures).clone(), spills)),
        None => figures.clone(),
    };
    page_figures(db, page).iter().map(complete).collect()
}

#[salsa::tracked(returns(deref))]
pub(crate) fn page_figures<'db>(
    db: &'db dyn Db,
    page: Page<'db>,
) -> Box<[(Item, Arc<FunctionReport>)]> {
    let summaries = page_summaries(db, page).iter();
    summaries.map(|summary| (summary.function, Arc::new(figures(db, summary)))).collect()
}

fn with_spills(report: FunctionReport, spills: Spills) -> FunctionReport {
    analysis::with_spills(report, spills.vgprs, spills.sgprs)
}

/// A function's report, but for its spills.
fn figures(db: &dyn Db, summary: &Summary) -> FunctionReport {
    let code = summary.code.as_ref().zip(summary.node.as_ref()).map(|(code, node)| OwnCode {
        bytes: code.bytes.len() as u32,
        usage: summary.usage(),
        callees: &node.callees,
    });
    analysis::function_report(&Scope(db), summary.function, summary.is_kernel, code)
}

impl Totals for Scope<'_> {
    fn reached_lds(&self, function: Item) -> impl Iterator<Item = u64> {
        reached_lds(self.0, function).map(|variable| variable.size)
    }

    fn unknowns(&self, function: Item) -> Unknowns {
        unknowns(self.0, function)
    }

    fn defects(&self, kernel: Item) -> &[Defect] {
        defects(self.0, kernel)
    }

    fn audit_defects(&self, function: Item) -> &[Defect] {
        audit_defects(self.0, function)
    }

    fn launch(&self, kernel: Item) -> Option<Launch> {
        launch(self.0, kernel)
    }
}

//! Folds over the whole module: its maxima, its spills, and the LDS that needs tables.

use rewave_resources::{Maxima, NameSet};
use rustc_hash::FxHashMap;

use super::{
    graph::call_graph,
    local::{Spills, Summary, page_summaries},
};
use crate::{
    database::Db,
    inputs::Item,
    queries::source::{Page, symbol_pages},
};

#[derive(PartialEq, Eq)]
struct Totals {
    maxima: Option<Maxima>,
    /// The functions that spill.
    spills: Vec<(Item, Spills)>,
    lds_variables: NameSet,
}

#[salsa::tracked]
fn page_totals<'db>(db: &'db dyn Db, page: Page<'db>) -> Totals {
    let summaries = page_summaries(db, page);
    let callable = summaries.iter().filter(|summary| !summary.is_kernel);
    let usages: Option<Vec<_>> = callable.map(Summary::usage).collect();
    let spilling = summaries.iter().filter(|summary| summary.spills() != Spills::default());
    let lds = summaries.iter().filter_map(Summary::usage).flat_map(|it| it.lds_variables.iter());
    Totals {
        maxima: usages.map(|usages| rewave_resources::maxima(usages.into_iter())),
        spills: spilling.map(|summary| (summary.function, summary.spills())).collect(),
        lds_variables: lds.cloned().collect(),
    }
}

fn totals(db: &dyn Db) -> impl Iterator<Item = &Totals> {
    symbol_pages(db).iter().map(move |&page| page_totals(db, page))
}

/// The largest register counts of the functions that are not kernels. `None` if one has no code.
#[salsa::tracked(returns(copy))]
pub(crate) fn maxima(db: &dyn Db) -> Option<Maxima> {
    let mut most = Maxima::default();
    for page in totals(db) {
        let page = page.maxima?;
        most.num_vgpr = most.num_vgpr.max(page.num_vgpr);
        most.num_agpr = most.num_agpr.max(page.num_agpr);
        most.numbered_sgpr = most.numbered_sgpr.max(page.numbered_sgpr);
    }
    Some(most)
}

/// The LDS variables that any function finds through tables.
#[salsa::tracked]
pub(super) fn tabled_lds_variables(db: &dyn Db) -> NameSet {
    totals(db).flat_map(|page| page.lds_variables.iter()).cloned().collect()
}

#[salsa::tracked(returns(deref))]
fn local_spills(db: &dyn Db) -> Vec<(Item, Spills)> {
    totals(db).flat_map(|page| &page.spills).copied().collect()
}

/// Spills, summed over all that each function reaches. Most reach none, and have no entry.
///
/// A function that is reached along two paths counts once, so this is no join of callees' totals.
#[salsa::tracked]
pub(crate) fn spill_totals(db: &dyn Db) -> FxHashMap<Item, Spills> {
    let local = local_spills(db);
    if local.is_empty() {
        return FxHashMap::default();
    }
    let graph = call_graph(db);
    let sums = |count: fn(&Spills) -> u32| {
        let spilling = local.iter().filter(|(_, spills)| count(spills) > 0);
        let weights = spilling.filter_map(|(it, spills)| Some((graph.number(*it)?, count(spills))));
        graph.components.sums_over_reach(&Vec::from_iter(weights))
    };
    let vgprs = sums(|spills| spills.vgprs);
    let sgprs = sums(|spills| spills.sgprs);
    let mut totals = FxHashMap::default();
    for (number, &node) in (0..).zip(&graph.nodes) {
        let component = graph.components.of(number) as usize;
        let spills = Spills { vgprs: vgprs[component], sgprs: sgprs[component] };
        if spills != Spills::default() {
            totals.insert(node, spills);
        }
    }
    totals
}

pub(crate) fn spills(db: &dyn Db, function: Item) -> Spills {
    spill_totals(db).get(&function).copied().unwrap_or_default()
}

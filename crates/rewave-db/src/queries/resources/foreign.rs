//! Code that rewave did not generate: what it does not tell, and what its kernels declare wrongly.

use rewave_report::analysis::{self, Unknowns};
use rustc_hash::FxHashMap;

use super::graph::call_graph;
use crate::{database::Db, inputs::Item, model::Defect, queries::source::Scope};

/// What is unknown of a function or of anything that it reaches.
pub(crate) fn unknowns(db: &dyn Db, function: Item) -> Unknowns {
    module_unknowns(db).get(&function).copied().unwrap_or_default()
}

/// Functions of which all is known have no entry.
#[salsa::tracked]
fn module_unknowns(db: &dyn Db) -> FxHashMap<Item, Unknowns> {
    let graph = call_graph(db);
    let by_component = analysis::unknowns_by_component(&Scope(db), &graph.nodes, &graph.components);
    let mut by_function = FxHashMap::default();
    for (component, unknowns) in (0..).zip(by_component) {
        if unknowns != Unknowns::default() {
            by_function.extend(graph.members(component).map(|member| (member, unknowns)));
        }
    }
    by_function
}

#[salsa::tracked(returns(deref))]
pub(crate) fn defects(db: &dyn Db, kernel: Item) -> Vec<Defect> {
    analysis::defects(&Scope(db), kernel)
}

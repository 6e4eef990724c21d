//! Facts about the whole module, as the [ledger](crate::ledger) has settled them.
//!
//! Each query here is a lookup that runs again in every revision and depends on nothing, so that
//! checking a result which used it stops here instead of visiting every function. The ledger settles
//! a fact before it asks anything that reads it.

use std::sync::Arc;

use rewave_ir::TargetRequest;
use rewave_resources::{Maxima, Reach};
use rustc_hash::FxHashMap;

use super::{
    calls::CallGraph,
    settings::target_request,
    symbols::{declaration, is_emitted_function},
};
use crate::database::{Db, Item, Module};

#[derive(Default)]
pub(crate) struct Settled {
    pub(crate) outline: Arc<Outline>,
    pub(crate) graph: Arc<CallGraph>,
    pub(crate) reach: FxHashMap<Item, Reach>,
    /// Most functions reach no spills, and have no entry.
    pub(crate) spills: FxHashMap<Item, [u32; 2]>,
    pub(crate) maxima: Option<Maxima>,
}

/// What the declarations say, which no edit of a body changes.
#[derive(Default, PartialEq, Eq)]
pub(crate) struct Outline {
    pub(crate) functions: Vec<Item>,
    pub(crate) named_target: Option<(Item, TargetRequest)>,
}

impl Outline {
    pub(crate) fn find(db: &dyn Db) -> Self {
        if let Some(contents) = Module::get(db).imported(db) {
            return Self { functions: contents.functions.clone(), named_target: None };
        }
        let mut functions = Module::get(db).symbols(db).to_vec();
        functions.retain(|&symbol| declaration(db, symbol).is_some_and(is_emitted_function));
        let request_of = |&function| Some((function, target_request(db, function)?));
        let requests = functions.iter().filter_map(request_of);
        let naming = requests.clone().find(|(_, request)| request.processor.is_some());
        let named_target = naming.or_else(|| requests.clone().next());
        let named_target = named_target.map(|(function, request)| {
            let xnack = requests.clone().find_map(|(_, it)| it.xnack);
            let sramecc = requests.clone().find_map(|(_, it)| it.sramecc);
            (function, TargetRequest { xnack, sramecc, ..request.clone() })
        });
        Self { functions, named_target }
    }
}

fn read<T>(db: &dyn Db, pick: impl FnOnce(&Settled) -> T) -> T {
    db.report_untracked_read();
    pick(&db.settled())
}

#[salsa::tracked]
pub(super) fn outline(db: &dyn Db) -> Arc<Outline> {
    read(db, |settled| settled.outline.clone())
}

#[salsa::tracked]
pub(crate) fn call_graph(db: &dyn Db) -> Arc<CallGraph> {
    read(db, |settled| settled.graph.clone())
}

/// The resource symbols of a node, which all members of its component share.
#[salsa::tracked]
pub(crate) fn reach(db: &dyn Db, node: Item) -> Reach {
    let reach = read(db, |settled| settled.reach.get(&node).cloned());
    reach.unwrap_or_else(|| Reach::unknown(node.name(db).clone()))
}

/// Spilled VGPRs and SGPRs, summed over all that a function reaches.
#[salsa::tracked(returns(copy))]
pub(crate) fn spills(db: &dyn Db, function: Item) -> [u32; 2] {
    read(db, |settled| settled.spills.get(&function).copied().unwrap_or_default())
}

/// `None` if a function that would count has no code.
#[salsa::tracked(returns(copy))]
pub(crate) fn maxima(db: &dyn Db) -> Option<Maxima> {
    read(db, |settled| settled.maxima)
}

//! What a function uses itself, and what it calls.

use rewave_isa::code::{MachineCode, RegisterCounts};
use rewave_resources::{LocalUsage, UndecodableCode};
use rustc_hash::FxHashSet;

use crate::{
    database::Db,
    inputs::Item,
    queries::{
        code::{
            alignment,
            batches::batched,
            code,
            native::{info, register_budget},
            recovered,
        },
        source::{Page, Producer, follow, is_defined, is_function, is_kernel, producer, target},
    },
};

/// A function's node in the call graph. Most edits leave it equal, and so stop here.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Node {
    pub(crate) usage: Result<LocalUsage, UndecodableCode>,
    /// Distinct, with aliases followed. Calls through pointers all lead to the module's `indirect`,
    /// which keeps the graph linear.
    pub(crate) callees: Box<[Item]>,
    /// Whether it is the function that is being edited, for the reason that `Joined` gives.
    pub(super) is_focus: bool,
}

/// `None` if there is no code.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn local_usage(db: &dyn Db, function: Item) -> Option<Node> {
    if !is_function(db, function) {
        return None;
    }
    let code = code(db, function)?;
    let target = target(db)?;
    let budget = budget(db, function)?;
    let mut callees = distinct(code.callees.iter().map(|name| follow(db, name)));
    let measure = || LocalUsage::measure(target, code, budget);
    let mut usage = db.stopwatch().time("count registers", measure);
    if let Ok(LocalUsage { resources, .. }) = &mut usage {
        resources.has_indirect_call |= callees.iter().any(|&callee| !is_defined(db, callee));
        resources.has_recursion = callees.contains(&function);
    }
    if code.has_indirect_call {
        callees.push(db.indirect());
    }
    Some(Node { usage, callees: callees.into(), is_focus: function.is_focus(db) })
}

/// The registers that a function was allowed. Its IR tells best, whoever compiled it.
fn budget(db: &dyn Db, function: Item) -> Option<RegisterCounts> {
    if producer(db) == Producer::Native
        && let Some(batched) = batched(db, function)
    {
        return Some(batched.budget);
    }
    match info(db, function) {
        Some(info) => Some(register_budget(info)),
        None => Some(recovered(db, function)?.budget(target(db)?)),
    }
}

pub(crate) fn usage(db: &dyn Db, function: Item) -> Option<&LocalUsage> {
    local_usage(db, function)?.usage.as_ref().ok()
}

pub(super) fn distinct(items: impl Iterator<Item = Item>) -> Vec<Item> {
    let mut seen = FxHashSet::default();
    items.filter(|&item| seen.insert(item)).collect()
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Spills {
    pub(crate) vgprs: u32,
    pub(crate) sgprs: u32,
}

/// All that the folds over a module take from one function.
#[derive(PartialEq, Eq)]
pub(crate) struct Summary {
    pub(crate) function: Item,
    pub(crate) is_kernel: bool,
    pub(crate) node: Option<Node>,
    pub(crate) code: Option<MachineCode>,
    /// What the IR asks for, if rewave compiled it.
    pub(crate) align: Option<u32>,
}

impl Summary {
    pub(crate) fn of(db: &dyn Db, function: Item) -> Summary {
        Summary {
            function,
            is_kernel: is_kernel(db, function),
            node: local_usage(db, function).cloned(),
            code: code(db, function).cloned(),
            align: alignment(db, function),
        }
    }

    pub(super) fn spills(&self) -> Spills {
        let spills =
            |code: &MachineCode| Spills { vgprs: code.vgpr_spills, sgprs: code.sgpr_spills };
        self.code.as_ref().map(spills).unwrap_or_default()
    }

    pub(crate) fn usage(&self) -> Option<&LocalUsage> {
        self.node.as_ref()?.usage.as_ref().ok()
    }
}

/// Those of a page's functions.
#[salsa::tracked(returns(deref))]
pub(crate) fn page_summaries<'db>(db: &'db dyn Db, page: Page<'db>) -> Box<[Summary]> {
    let functions = page.items(db).iter().filter(|&&symbol| is_function(db, symbol));
    functions.map(|&function| Summary::of(db, function)).collect()
}

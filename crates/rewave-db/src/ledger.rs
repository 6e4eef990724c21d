//! Brings a module up to date by asking only for what an edit can reach.
//!
//! salsa learns that a result still holds by visiting all that it depends on, so one question about
//! the whole module costs as much as the module is large. The ledger keeps each function's last
//! answers instead, and follows an edit from the function to its callers for as long as they move.
//! What it works out about the whole module, queries read back from [`Settled`].
//!
//! Any query may unwind, since the next edit cancels it. So work leaves a list only when it is done.

mod reports;

use std::{cmp::Reverse, collections::BTreeSet, sync::Arc};

use rewave_ir::Declaration;
use rewave_isa::code::MachineCode;
use rewave_resources::LocalUsage;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::reports::Reports;
use crate::{
    Snapshot,
    database::{Db, Item, Module},
    queries::{
        calls::{self, CallGraph, Callees},
        code,
        findings::{Finding, findings},
        foreign::is_foreign,
        kernels::is_kernel,
        llvm,
        recall::{self, recalled},
        report::function_report,
        settled::Outline,
        spirv::is_spirv,
        symbols::{declaration, function_ir},
    },
    snapshot::micros_to_compile,
};

/// Functions are ranked by their text's size in steps of this.
const LARGE_BYTES: usize = 1 << 14;
/// Roughly what the small queries about one item take, and a run of llc.
const QUERY_MICROS: usize = 3;
const LLC_MICROS: usize = 50_000;

#[derive(Default)]
pub(crate) struct Ledger {
    pending: Pending,
    /// Boxed, since a table has room for up to twice its entries.
    pub(crate) functions: FxHashMap<Item, Box<Known>>,
    /// Where a function pointer may lead, once a call has made that matter.
    pointer_targets: Option<Box<[Item]>>,
    /// Only of the items that have any.
    pub(crate) findings: FxHashMap<Item, Box<[Finding]>>,
    pub(crate) reports: Reports,
}

/// In the order in which it is done.
#[derive(Default)]
struct Pending {
    /// Something other than a function's body has changed, which may affect anything.
    everything: bool,
    edited: FxHashSet<Item>,
    rewired: FxHashSet<Item>,
    to_join: FxHashSet<Item>,
    spills: bool,
    maxima: bool,
    to_report: FxHashSet<Item>,
}

/// What the output and other functions' answers take from a function, as it last was.
pub(crate) struct Known {
    position: usize,
    pub(crate) declaration: Option<Declaration>,
    pub(crate) is_kernel: bool,
    pub(crate) usage: Option<LocalUsage>,
    /// With its alignment. Only if rewave generated it.
    pub(crate) code: Option<(MachineCode, u32)>,
    spills: [u32; 2],
    callees: Callees,
    addresses_taken: Box<[Item]>,
}

impl Ledger {
    pub(crate) fn note_edit(&mut self, item: Item) {
        self.pending.edited.insert(item);
    }

    pub(crate) fn forget_all(&mut self) {
        self.pending.everything = true;
    }

    pub(crate) fn update(&mut self, snapshot: &Snapshot) {
        let db = &snapshot.db;
        let is_body_edit = |item: &Item| {
            let known = self.functions.get(item);
            known.is_some_and(|known| known.declaration.as_ref() == declaration(db, *item))
        };
        if is_spirv(db) {
            // An edit can move a deduced signature, or close a circle of calls anywhere.
            self.pending.everything = true;
            crate::spirv::lower_all(snapshot);
        }
        // In code from elsewhere, an edit to one function can change any other.
        self.pending.everything = self.pending.everything
            || is_foreign(db)
            || !self.pending.edited.iter().all(is_body_edit);
        if self.pending.everything {
            self.survey(snapshot);
        } else {
            self.follow_edits(snapshot);
        }
        if self.pending.everything || !self.pending.rewired.is_empty() {
            self.rewire(db);
        }
        self.join(db);
        self.total(db);
        self.report(snapshot);
        self.pending = Pending::default();
    }

    fn survey(&mut self, snapshot: &Snapshot) {
        let db = &snapshot.db;
        snapshot.in_parallel(
            Module::get(db).symbols(db),
            |_| QUERY_MICROS,
            |db, &symbol| _ = declaration(db, symbol),
        );
        let outline = Arc::new(Outline::find(db));
        db.settled_mut().outline = outline.clone();
        let slices = llvm::slices_by_size(db);
        db.progress().start(slices.len());
        snapshot.in_parallel(
            &slices,
            |_| LLC_MICROS,
            |db, &slice| {
                llvm::output(db, slice);
                db.progress().advance();
            },
        );
        // Later surveys find nearly everything in memory.
        let is_fresh = self.functions.is_empty() && !is_foreign(db) && !is_spirv(db);
        let missed = if is_fresh { recall::load(snapshot, &outline.functions) } else { Vec::new() };
        let known = compile(snapshot, outline.functions.iter().copied().enumerate().collect());
        recall::store(snapshot, &missed);
        self.functions = known.into_iter().collect();
        self.pointer_targets = None;
        self.pending.maxima = true;
    }

    fn follow_edits(&mut self, snapshot: &Snapshot) {
        let edited = self.pending.edited.iter().filter_map(|&it| Some((self.position(it)?, it)));
        for (function, now) in compile(snapshot, edited.collect()) {
            let Some(known) = self.functions.get_mut(&function) else { continue };
            let pending = &mut self.pending;
            if now.usage != known.usage {
                pending.to_join.insert(function);
                pending.maxima = true;
            }
            if now.callees != known.callees {
                pending.rewired.insert(function);
            }
            if now.addresses_taken != known.addresses_taken && self.pointer_targets.take().is_some()
            {
                pending.rewired.insert(Module::get(&snapshot.db).indirect(&snapshot.db));
            }
            pending.spills |= now.spills != known.spills;
            pending.to_report.insert(function);
            pending.edited.remove(&function);
            *known = now;
        }
    }

    fn rewire(&mut self, db: &dyn Db) {
        let (indirect, outline) = (Module::get(db).indirect(db), db.settled().outline.clone());
        let has_pointer = || self.functions.values().any(|known| known.callees.through_pointer);
        if self.pointer_targets.is_none() && has_pointer() {
            self.pointer_targets = Some(calls::indirect_targets(db).into());
        }
        let graph = Arc::new(CallGraph::new(&outline.functions, |node| {
            let (direct, pointer) = match self.functions.get(&node).map(Box::as_ref) {
                Some(Known { callees, .. }) => (Some(&callees.direct), callees.through_pointer),
                None => (self.pointer_targets.as_ref().filter(|_| node == indirect), false),
            };
            direct.into_iter().flatten().copied().chain(pointer.then_some(indirect))
        }));

        let (mut settled, pending) = (db.settled_mut(), &mut self.pending);
        let before = std::mem::replace(&mut settled.graph, graph.clone());
        // A cycle is made or broken only through a node whose own edges have changed.
        for node in pending.rewired.drain() {
            pending.to_join.extend(before.cycle_through(node).chain(graph.cycle_through(node)));
        }
        // The nodes after the functions come and go with the calls to them.
        let outside =
            |graph: &CallGraph| graph.nodes.get(outline.functions.len()..).map(<[_]>::to_vec);
        if pending.everything {
            settled.reach.clear();
            pending.to_join.extend(&graph.nodes);
        } else {
            pending.to_join.extend(outside(&graph).into_iter().flatten());
            for gone in outside(&before).into_iter().flatten() {
                if graph.component_of(gone).is_none() {
                    settled.reach.remove(&gone);
                }
            }
        }
        pending.spills = true;
    }

    /// Joins usage from callees to callers, and stops wherever it comes out as before.
    fn join(&mut self, db: &dyn Db) {
        let (graph, pending) = (db.settled().graph.clone(), &mut self.pending);
        if !pending.to_join.is_empty() {
            // A message may name a callee as its cause, and that can change while no figure does.
            pending.to_report.extend(
                self.findings
                    .keys()
                    .filter(|item| self.functions.get(item).is_some_and(|known| known.is_kernel)),
            );
        }
        let mut queue: BTreeSet<_> =
            pending.to_join.iter().filter_map(|&node| graph.component_of(node)).collect();
        while let Some(component) = queue.pop_first() {
            let reach = calls::joined(db, graph.leader(component));
            let mut settled = db.settled_mut();
            for member in graph.members(component) {
                pending.to_join.remove(&member);
                if settled.reach.insert(member, reach.clone()).as_ref() == Some(reach)
                    || pending.everything
                {
                    continue;
                }
                pending.to_report.insert(member);
                for (caller, above) in graph.callers(member).filter(|it| it.1 != component) {
                    pending.to_join.insert(caller);
                    queue.insert(above);
                }
            }
        }
    }

    /// The sums of spills and the module's maxima.
    fn total(&mut self, db: &dyn Db) {
        let (mut settled, pending) = (db.settled_mut(), &mut self.pending);
        if std::mem::take(&mut pending.spills) {
            let local = self.functions.values().map(|known| (known.position as u32, known.spills));
            let totals = settled.graph.spill_totals(local.filter(|it| it.1 != [0, 0]).collect());
            let either = totals.keys().chain(settled.spills.keys());
            pending.to_report.extend(either.filter(|it| totals.get(it) != settled.spills.get(it)));
            settled.spills = totals;
        }
        if std::mem::take(&mut pending.maxima) {
            let callable = self.functions.values().filter(|known| !known.is_kernel);
            let usages: Option<Vec<_>> = callable.map(|known| known.usage.as_ref()).collect();
            settled.maxima = usages.map(|usages| rewave_resources::maxima(usages.into_iter()));
        }
    }

    fn report(&mut self, snapshot: &Snapshot) {
        let db = &snapshot.db;
        let items: Vec<_> = if snapshot.source.import.is_some() {
            db.settled().outline.functions.clone()
        } else if self.pending.everything {
            snapshot.source.items.iter().flatten().copied().collect()
        } else {
            self.pending
                .to_report
                .iter()
                .copied()
                .filter(|it| self.functions.contains_key(it))
                .collect()
        };
        let answers = snapshot.in_parallel(
            &items,
            |_| QUERY_MICROS,
            |db, &item| {
                if self.functions.contains_key(&item) {
                    function_report(db, item);
                }
                (item, Box::<[_]>::from(findings(db, item)))
            },
        );
        if self.pending.everything {
            let outline = db.settled().outline.clone();
            self.reports =
                outline.functions.iter().map(|&each| function_report(db, each).clone()).collect();
            self.findings.clear();
        }
        for (item, found) in answers {
            match *found {
                [] => self.findings.remove(&item),
                _ => self.findings.insert(item, found),
            };
            if !self.pending.everything
                && let Some(position) = self.position(item)
            {
                self.reports.set(position, function_report(db, item));
            }
        }
    }

    /// A function's place in the report.
    pub(crate) fn position(&self, function: Item) -> Option<usize> {
        Some(self.functions.get(&function)?.position)
    }
}

impl Known {
    fn ask(db: &dyn Db, function: Item, position: usize) -> Self {
        Self {
            position,
            declaration: declaration(db, function).cloned(),
            is_kernel: is_kernel(db, function),
            usage: code::usage(db, function).cloned(),
            code: code::code(db, function).filter(|_| !is_foreign(db)).and_then(|code| {
                let align = match recalled(db, function) {
                    Some(memento) => memento.align,
                    None => function_ir(db, function)?.align,
                };
                Some((code.clone(), align.unwrap_or(0)))
            }),
            spills: code::local_spills(db, function),
            callees: calls::callees(db, function).clone(),
            addresses_taken: calls::addresses_taken(db, function).into(),
        }
    }
}

/// Takes functions with their positions.
fn compile(snapshot: &Snapshot, mut functions: Vec<(usize, Item)>) -> Vec<(Item, Box<Known>)> {
    // The largest go first, so that no thread is left alone with one at the end. The rest keep the
    // order in which their results lie in memory.
    functions.sort_by_cached_key(|(_, it)| Reverse(it.text(&snapshot.db).len() / LARGE_BYTES));
    let progress = snapshot.db.progress();
    progress.start(functions.len());
    let micros = |&(_, function): &_| micros_to_compile(&snapshot.db, function);
    snapshot.in_parallel(&functions, micros, |db, &(position, function)| {
        let known = Box::new(Known::ask(db, function, position));
        progress.advance();
        (function, known)
    })
}

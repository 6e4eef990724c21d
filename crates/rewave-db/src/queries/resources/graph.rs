//! The call graph, exactly as the code has it.

use rewave_graph::Components;
use rewave_ir::{DeclarationKind, Initializer, mentions::Use};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::local::{distinct, local_usage, page_summaries};
use crate::{
    database::Db,
    inputs::Item,
    queries::{
        code::{batches::batched, llc},
        source::{
            Ir, Page, Producer, declaration, follow, function_ir, is_callable, is_directive,
            is_function, producer, symbol_pages,
        },
    },
};

/// Some nodes, with the components that the edges among them form.
#[derive(PartialEq, Eq)]
pub(super) struct Graph {
    pub(super) nodes: Vec<Item>,
    numbers: FxHashMap<Item, u32>,
    pub(super) components: Components,
}

impl Graph {
    /// Takes each node's successors, in the order of the nodes. Edges that leave them are dropped.
    pub(super) fn new(
        nodes: Vec<Item>,
        successors: impl Iterator<Item = impl AsRef<[Item]>>,
    ) -> Graph {
        let numbers: FxHashMap<_, _> = nodes.iter().copied().zip(0..).collect();
        let numbered =
            |row: &[Item]| row.iter().filter_map(|it| numbers.get(it).copied()).collect();
        let edges: Vec<Vec<u32>> = successors.map(|row| numbered(row.as_ref())).collect();
        Graph { components: Components::new(&edges), nodes, numbers }
    }

    pub(super) fn number(&self, node: Item) -> Option<u32> {
        self.numbers.get(&node).copied()
    }

    pub(super) fn component(&self, node: Item) -> Option<u32> {
        Some(self.components.of(self.number(node)?))
    }

    /// In the order of the nodes.
    pub(super) fn members(&self, component: u32) -> impl ExactSizeIterator<Item = Item> {
        self.components.members(component).iter().map(|&member| self.nodes[member as usize])
    }

    /// The first member, which stands for a component as the key of queries.
    pub(super) fn leader(&self, component: u32) -> Item {
        self.nodes[self.components.members(component)[0] as usize]
    }

    /// The leader of a node's component, unless the node is alone in it.
    pub(super) fn shared_leader(&self, node: Item) -> Option<Item> {
        let component = self.component(node)?;
        (self.members(component).len() > 1).then(|| self.leader(component))
    }

    /// A node with the rest of its component.
    pub(super) fn component_members(&self, node: Item) -> Vec<Item> {
        self.component(node).into_iter().flat_map(|component| self.members(component)).collect()
    }
}

/// A node's edges.
pub(crate) fn callees(db: &dyn Db, node: Item) -> &[Item] {
    if node == db.indirect() {
        return &indirect_targets(db).functions;
    }
    local_usage(db, node).map_or(&[], |node| &node.callees)
}

/// Whether a node's edges depend on the function that is being edited.
pub(super) fn edges_have_focus(db: &dyn Db, node: Item) -> bool {
    if node == db.indirect() {
        return indirect_targets(db).has_focus;
    }
    local_usage(db, node)
        .map_or_else(|| is_function(db, node) && node.is_focus(db), |it| it.is_focus)
}

/// The graph of the whole module. Only sums that count each reachable function once need it, and
/// any edit that adds or removes a call builds it again.
#[salsa::tracked]
pub(super) fn call_graph(db: &dyn Db) -> Graph {
    let calls = symbol_pages(db).iter().flat_map(|&page| page_calls(db, page));
    let (mut nodes, mut callees): (Vec<_>, Vec<_>) =
        calls.map(|(function, callees)| (*function, &**callees)).unzip();
    nodes.push(db.indirect());
    callees.push(&indirect_targets(db).functions);
    Graph::new(nodes, callees.into_iter())
}

#[salsa::tracked(returns(deref))]
fn page_calls<'db>(db: &'db dyn Db, page: Page<'db>) -> Vec<(Item, Box<[Item]>)> {
    let summaries = page_summaries(db, page).iter();
    summaries.filter_map(|it| Some((it.function, it.node.as_ref()?.callees.clone()))).collect()
}

#[derive(PartialEq, Eq)]
struct IndirectTargets {
    functions: Vec<Item>,
    /// Whether they depend on the function that is being edited.
    has_focus: bool,
}

/// Where a function pointer may lead.
#[salsa::tracked]
fn indirect_targets(db: &dyn Db) -> IndirectTargets {
    let mut has_focus = false;
    let functions = match producer(db) {
        Producer::Native => {
            let takers = possible_address_takers(db);
            has_focus = takers.iter().any(|taker| taker.is_focus(db));
            distinct(takers.iter().flat_map(|&symbol| addresses_taken(db, symbol)))
        }
        Producer::Spirv => Vec::new(),
        Producer::Llc => llc::addresses_taken(db).into(),
        Producer::Clang => {
            let names = db.document().generated.iter().flat_map(|it| it.address_taken());
            names.map(|name| db.symbol(name)).collect()
        }
        Producer::Assembly | Producer::Binary => {
            let names = db.document().import.iter().flat_map(|it| &it.program.address_taken);
            names.map(|name| db.symbol(name)).collect()
        }
    };
    IndirectTargets { functions, has_focus }
}

/// It reads no body, so a module without function pointers has none to check for them.
#[salsa::tracked(returns(deref))]
pub(super) fn possible_address_takers(db: &dyn Db) -> Vec<Item> {
    let symbols = db.module().symbols(db).iter().copied();
    symbols.filter(|&symbol| possible_addresses_taken(db, symbol).next().is_some()).collect()
}

/// At least the [`addresses_taken`], without reading a body.
pub(super) fn possible_addresses_taken(db: &dyn Db, symbol: Item) -> impl Iterator<Item = Item> {
    let mentions = symbol.mentions(db).iter().filter(|(_, usage)| *usage == Use::Any);
    let names = mentions.map(|(name, _)| name.as_str());
    callable(db, names.chain(pointers_in_data(db, symbol)))
}

/// The callable functions whose address a function or variable takes.
fn addresses_taken(db: &dyn Db, symbol: Item) -> impl Iterator<Item = Item> {
    let in_body = match batched(db, symbol) {
        Some(batched) => &batched.addresses_taken[..],
        None => function_ir(db, symbol).map(|ir| addresses_in(db, ir)).unwrap_or_default(),
    };
    let names = in_body.iter().map(SmolStr::as_str);
    callable(db, names.chain(pointers_in_data(db, symbol)))
}

#[salsa::tracked(returns(deref))]
fn addresses_in<'db>(db: &'db dyn Db, ir: Ir<'db>) -> Vec<SmolStr> {
    ir.function(db).addresses_taken().into_iter().cloned().collect()
}

/// The symbols that a variable's initialiser points to.
fn pointers_in_data(db: &dyn Db, symbol: Item) -> impl Iterator<Item = &str> {
    let emitted = declaration(db, symbol).filter(|it| !is_directive(symbol.name(db), it));
    let relocations = match emitted.map(|declaration| &declaration.kind) {
        Some(DeclarationKind::Variable {
            initializer: Some(Initializer::Data { relocations, .. }),
            ..
        }) => &**relocations,
        _ => &[],
    };
    relocations.iter().map(|relocation| relocation.symbol.as_str())
}

fn callable<'a>(db: &dyn Db, names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = Item> {
    names.map(|name| follow(db, name)).filter(|&symbol| is_callable(db, symbol))
}

//! The call graph, and usage joined over it.

use rewave_graph::Components;
use rewave_ir::{Declaration, DeclarationKind, Initializer};
use rewave_resources::Reach;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use super::settled::{maxima, reach, spills};
use super::{
    code::{code, usage},
    recall::recalled,
    settings::target,
    settled::call_graph,
    symbols::{declaration, facts, follow, function_ir},
};
use crate::database::{Db, Item, Module};

#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Callees {
    /// Distinct, with aliases followed.
    pub(crate) direct: Box<[Item]>,
    pub(crate) through_pointer: bool,
}

#[salsa::tracked]
pub(crate) fn callees(db: &dyn Db, function: Item) -> Callees {
    let Some(code) = code(db, function) else { return Callees::default() };
    let direct = distinct(code.callees.iter().map(|name| follow(db, name)));
    Callees { direct, through_pointer: code.has_indirect_call }
}

fn distinct(items: impl Iterator<Item = Item>) -> Box<[Item]> {
    let mut seen = FxHashSet::default();
    items.filter(|&item| seen.insert(item)).collect()
}

/// Whether a variable only instructs the compiler, as `llvm.used` does, and is not emitted.
pub(crate) fn is_directive(name: &str, declaration: &Declaration) -> bool {
    name.starts_with("llvm.") || declaration.section.as_deref() == Some("llvm.metadata")
}

/// The callable functions whose address a function or variable takes.
#[salsa::tracked(returns(deref))]
pub(crate) fn addresses_taken(db: &dyn Db, symbol: Item) -> Box<[Item]> {
    let names = match declaration(db, symbol) {
        Some(
            variable @ Declaration {
                kind:
                    DeclarationKind::Variable {
                        initializer: Some(Initializer::Data { relocations, .. }),
                        ..
                    },
                ..
            },
        ) if !is_directive(symbol.name(db), variable) => {
            relocations.iter().map(|each| &each.symbol).collect()
        }
        _ if let Some(memento) = recalled(db, symbol) => memento.addresses_taken.iter().collect(),
        _ => function_ir(db, symbol).map(|ir| ir.addresses_taken()).unwrap_or_default(),
    };
    let is_callable =
        |&item: &Item| facts(db, item).is_some_and(|it| it.is_function() && !it.is_kernel());
    distinct(names.into_iter().map(|name| follow(db, name)).filter(is_callable))
}

/// Where a function pointer may lead.
#[salsa::tracked(returns(deref))]
pub(crate) fn indirect_targets(db: &dyn Db) -> Box<[Item]> {
    if let Some(targets) = super::foreign::addresses_taken(db) {
        return targets;
    }
    let symbols = Module::get(db).symbols(db).iter();
    distinct(symbols.flat_map(|&symbol| addresses_taken(db, symbol)).copied())
}

/// A node's edges. Calls through pointers all pass through one node, which keeps the graph linear.
pub(crate) fn edges(db: &dyn Db, node: Item, indirect: Item) -> impl Iterator<Item = Item> {
    let (direct, through_pointer) = if node == indirect {
        (indirect_targets(db), false)
    } else {
        let callees = callees(db, node);
        (&*callees.direct, callees.through_pointer)
    };
    direct.iter().copied().chain(through_pointer.then_some(indirect))
}

#[derive(Default, PartialEq, Eq)]
pub(crate) struct CallGraph {
    /// The module's functions, then whatever else they reach.
    pub(crate) nodes: Vec<Item>,
    numbers: FxHashMap<Item, u32>,
    /// Each edge as callee and caller, sorted.
    backwards: Vec<(u32, u32)>,
    components: Components,
}

impl CallGraph {
    pub(crate) fn new<I: Iterator<Item = Item>>(
        functions: &[Item],
        edges: impl Fn(Item) -> I,
    ) -> Self {
        let mut nodes = functions.to_vec();
        let mut numbers: FxHashMap<_, _> = nodes.iter().copied().zip(0..).collect();
        let mut rows: Vec<Vec<u32>> = Vec::with_capacity(nodes.len());
        while let Some(&node) = nodes.get(rows.len()) {
            let number = |callee| {
                *numbers.entry(callee).or_insert_with(|| {
                    nodes.push(callee);
                    nodes.len() as u32 - 1
                })
            };
            rows.push(edges(node).map(number).collect());
        }
        let calls = (0..).zip(&rows).flat_map(|(from, row)| row.iter().map(move |&to| (to, from)));
        let mut backwards: Vec<_> = calls.collect();
        backwards.sort_unstable();
        Self { nodes, numbers, backwards, components: Components::new(&rows) }
    }

    /// The member that stands for a component as the key of queries.
    pub(crate) fn leader(&self, component: u32) -> Item {
        self.nodes[self.components.members(component)[0] as usize]
    }

    pub(crate) fn component_of(&self, node: Item) -> Option<u32> {
        Some(self.components.of(*self.numbers.get(&node)?))
    }

    pub(crate) fn members(&self, component: u32) -> impl Iterator<Item = Item> {
        self.components.members(component).iter().map(|&member| self.nodes[member as usize])
    }

    /// A node with the rest of its component.
    pub(crate) fn cycle_through(&self, node: Item) -> impl Iterator<Item = Item> {
        self.component_of(node).into_iter().flat_map(|component| self.members(component))
    }

    /// The nodes that call a node, with their components.
    pub(crate) fn callers(&self, node: Item) -> impl Iterator<Item = (Item, u32)> {
        let number = self.numbers.get(&node).copied().unwrap_or(u32::MAX);
        let edges = &self.backwards[self.backwards.partition_point(|edge| edge.0 < number)..];
        let edges = edges.iter().take_while(move |edge| edge.0 == number);
        edges.map(|&(_, caller)| (self.nodes[caller as usize], self.components.of(caller)))
    }

    /// Sums the spills of some nodes, given by number, over all that each node reaches.
    pub(crate) fn spill_totals(&self, local: Vec<(u32, [u32; 2])>) -> FxHashMap<Item, [u32; 2]> {
        let [vgprs, sgprs] = [0, 1].map(|file| {
            let weights = local.iter().map(|&(node, spills)| (node, spills[file]));
            self.components.sums_over_reach(&Vec::from_iter(weights.filter(|it| it.1 > 0)))
        });
        let components = (0..).map(|node| self.components.of(node) as usize);
        let totals = components.map(|at| [vgprs[at], sgprs[at]]);
        self.nodes.iter().copied().zip(totals).filter(|&(_, spills)| spills != [0, 0]).collect()
    }
}

/// A node's share of the call graph. It stays equal while edges change elsewhere.
#[derive(PartialEq, Eq)]
struct Component {
    members: Box<[Item]>,
    exits: Box<[Item]>,
    is_cycle: bool,
}

#[salsa::tracked(returns(as_ref))]
fn component(db: &dyn Db, node: Item) -> Option<Component> {
    let graph = call_graph(db);
    let (components, number) = (&graph.components, graph.component_of(node)?);
    let mut exits: Box<_> =
        components.exits(number).iter().map(|&exit| graph.leader(exit)).collect();
    // Components are renumbered by edits elsewhere.
    exits.sort_unstable_by_key(salsa::plumbing::AsId::as_id);
    let members = graph.members(number).collect();
    Some(Component { members, exits, is_cycle: components.is_cycle(number) })
}

/// The resource symbols of the component that a node leads. Those of its callees must have been
/// settled, so it never nests, however deep the calls go.
#[salsa::tracked]
pub(crate) fn joined(db: &dyn Db, leader: Item) -> Reach {
    let unknown = || Reach::unknown(leader.name(db).clone());
    let (Some(Component { members, exits, is_cycle }), Some(target)) =
        (component(db, leader), target(db))
    else {
        return unknown();
    };
    let members: Vec<_> = members.iter().filter_map(|&member| usage(db, member)).collect();
    let exits: Vec<_> = exits.iter().map(|&exit| reach(db, exit)).collect();
    let is_pointer = || leader == Module::get(db).indirect(db) && !exits.is_empty();
    if members.is_empty() && !is_pointer() {
        return unknown();
    }
    rewave_resources::join(target, &members, *is_cycle, &exits)
}

/// For each function, the flags of all that it reaches, if there are any.
pub(crate) fn flags_over_reach(db: &dyn Db, own: impl Fn(Item) -> u8) -> FxHashMap<Item, u8> {
    let CallGraph { nodes, components, .. } = &**call_graph(db);
    let mut flags: Vec<u8> = Vec::new();
    for component in 0..components.count() {
        let members = components.members(component).iter().map(|&it| own(nodes[it as usize]));
        let exits = components.exits(component).iter().map(|&exit| flags[exit as usize]);
        flags.push(members.chain(exits).fold(0, |all, each| all | each));
    }
    let joined = (0..).map(|node| flags[components.of(node) as usize]);
    nodes.iter().copied().zip(joined).filter(|&(_, flags)| flags != 0).collect()
}
